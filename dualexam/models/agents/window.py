"""Tells what a full context window means: the model's own ending, a wrong setting, or a prompt that was cut."""

import re
from collections.abc import Iterator

from ...core import Conversation, Reply, Text
from ..failures import PromptCutError, SetupError

_WINDOW = re.compile(
    r"(?:context (?:length|window|size)(?: is| of)?|must be <=|model length of|token limit:|max_\w+_len ?=) ?\(?(\d+)"
    r"|\d+ \+ \d+ > (\d+)"
)
_PROMPT = re.compile(
    r"(\d+) (?:input tokens|`inputs` tokens|tokens from the input|in (?:the messages|your prompt)|of text input)"
    r"|(\d+) \+ \d+ > \d+"
)
_NAMES_THE_CAP = re.compile(r"max_\w*tokens|output tokens|(?:in|for) the (?:completion|output)")
_LARGE_SHARE = 0.25
"""A cap on replies that takes this much of the window is what leaves no room, and not the conversation."""
_WORD = re.compile(r"[^\W_]+")
_MOST_CHARACTERS_PER_TOKEN = 5
_SMALLEST_WINDOW = 1016
"""A count below this that never changes is a placeholder, and is not a full window."""


def check_overflow(message: str, max_tokens: int | None, *, is_first_call: bool) -> None:
    """Raise `SetupError` if a server's overflow is caused by `max_tokens`, so that the prompt itself would fit."""
    if not _NAMES_THE_CAP.search(message):
        return
    window, prompt = _first_number(_WINDOW, message), _first_number(_PROMPT, message)
    if window and prompt and prompt >= window:
        return
    if max_tokens and window:
        is_cause = max_tokens >= _LARGE_SHARE * window
    else:
        is_cause = is_first_call and re.search(r"max_\w*tokens", message) is not None
    if is_cause:
        raise SetupError(f"`max_tokens` leaves the prompt no room. Lower it, and start a new run. {message}")


def check_whole(sent: Conversation, reply: Reply) -> None:
    """Raise `PromptCutError` if the server counted fewer tokens than it was sent, as Ollama does past its window."""
    if reply.usage is None or not (counted := reply.usage.input_tokens):
        return
    if _has_stopped_growing(sent, counted) or (counted >= _SMALLEST_WINDOW and _holds_more_than(sent, counted)):
        error = PromptCutError(
            f"the server truncated the prompt: it counted only {counted:,} tokens. Enlarge its window (for Ollama, "
            f"OLLAMA_CONTEXT_LENGTH) and resume, or set `context: {{tokens: {counted * 3 // 4}}}` and start a new run"
        )
        error.usage = reply.usage
        raise error


def _has_stopped_growing(sent: Conversation, counted: int) -> bool:
    """Each request extends the one before, so a count that has been growing must go on growing."""
    replies = [turn.reply for turn in sent.turns]
    counts = [reply.usage.input_tokens for reply in replies if reply.usage and reply.usage.input_tokens]
    if len(counts) < max(2, len(replies)) or counts[-1] <= counts[0] or counted > counts[-1]:
        return False
    # A server may drop the reasoning of earlier turns, which is no cut.
    reasoning = sum(reply.usage.output_tokens for reply in replies[:-1] if reply.usage and _has_reasoning(reply))
    return counted == counts[-1] or counted < counts[-1] - reasoning


def _has_reasoning(reply: Reply) -> bool:
    if (reply.usage and reply.usage.reasoning_tokens) or "</think>" in reply.text:
        return True
    return re.search(r"'(?:reasoning|thinking|thought)\w*'", str(reply.raw)) is not None


def _holds_more_than(sent: Conversation, counted: int) -> bool:
    """Whether the text alone has more tokens than that for any tokenizer: both in words and in characters."""
    texts = list(_texts(sent))
    is_longer = sum(map(len, texts)) > counted * _MOST_CHARACTERS_PER_TOKEN
    return is_longer and sum(len(_WORD.findall(text)) for text in texts) > counted


def _texts(sent: Conversation) -> Iterator[str]:
    yield sent.briefing
    for observation in (*(turn.observation for turn in sent.turns), sent.observation):
        yield from (part.text for part in observation if isinstance(part, Text))


def _first_number(pattern: re.Pattern[str], message: str) -> int | None:
    found = pattern.search(re.sub(r"(?<=\d),(?=\d{3})", "", message))
    return int(next(filter(None, found.groups()))) if found else None
