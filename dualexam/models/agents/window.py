"""Tells what a full context window means: the model's own ending, a wrong setting, or a prompt that was cut."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from ...core import Conversation, Reply, Text
from ..failures import PromptCutError, SetupError
from .context import estimate_tokens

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
_RESERVED = 16
"""Windows are mostly a power of two, of which a server may keep this many tokens for itself."""
_OTHER_TOKENIZER = 0.15
"""Two backends of one gateway may count the same prompt this differently."""


def check_overflow(message: str, max_tokens: int | None, *, is_first_call: bool) -> None:
    """Raise `SetupError` if a server's overflow is caused by `max_tokens`, so that the prompt itself would fit."""
    if not _NAMES_THE_CAP.search(message) or "must be at least 1" in message:  # vLLM worked that cap out itself.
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
    """Each request extends the one before, so its count must grow. One small dip may be a gateway's other backend."""
    replies = [turn.reply for turn in sent.turns]
    counts = [reply.usage.input_tokens for reply in replies if reply.usage and reply.usage.input_tokens]
    if len(counts) < max(2, len(replies)):
        return False
    window = 1 << (max(counts) - 1).bit_length()
    if max(counts) == counts[0] and counted == counts[-1]:
        return counted >= max(_SMALLEST_WINDOW, window - _RESERVED) and _estimated_size(sent) > counted
    if counted == counts[-1]:
        return True
    reasoning = [_reasoning_in(reply) for reply in replies]
    if counted <= counts[-2] and _has_dipped(counts, reasoning[:-1]):
        return True
    growth = max(later - earlier for earlier, later in pairwise(counts))
    is_telling = counts[-1] + growth > window or counted < (1 - _OTHER_TOKENIZER) * counts[-1]
    return is_telling and _has_dipped([*counts, counted], reasoning)


def _has_dipped(counts: Sequence[int], reasoning: Sequence[int]) -> bool:
    """Whether the last count fell, and not because the server dropped earlier reasoning.

    `reasoning` is that of the reply to each count but the last. A server drops all that it kept, or all but the latest.
    """
    *growths, change = (later - earlier for earlier, later in pairwise(counts))
    if change >= 0 or not growths or max(counts) == counts[0]:
        return False
    latest_first = zip(reversed(growths), reversed(reasoning[:-1]), strict=True)
    kept = sum(tokens for _, tokens in takewhile(lambda pair: pair[0] >= 0.8 * pair[1], latest_first))
    return not (kept / 2 - max(growths) <= -change <= kept or -change <= reasoning[-2] - reasoning[-1])


def _reasoning_in(reply: Reply) -> int:
    return reply.usage.reasoning_tokens or reply.usage.output_tokens if reply.usage and _has_reasoning(reply) else 0


def _estimated_size(sent: Conversation) -> int:
    observations = (*(turn.observation for turn in sent.turns), sent.observation)
    return estimate_tokens([Text(text=sent.briefing)]) + sum(map(estimate_tokens, observations))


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
