"""Keeps a long conversation within a provider's context window, and detects when it did not fit.

A conversation only grows, which keeps caches warm and reasoning blocks valid. When the next request would exceed a
limit, all earlier turns are folded into one text log with the latest few images, and the conversation grows again from
there. Nothing is ever edited in the middle. Each reply stores the number of folded turns as `folded`.

A full window may be the model's own doing, a wrong `max_tokens`, or a prompt that the server truncated. The checks here
tell these apart.
"""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import Any

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from ..core import Clip, Conversation, Frozen, Image, Observation, Reply, Text, Turn, UnsupportedError, Usage
from ..core.observations import Part
from ..core.plugins import prompt
from ..media.images import sendable, upright
from .errors import PromptCutError, SetupError

_CHARACTERS_PER_TOKEN = 3
_IMAGE_PATCH_PIXELS = 28
"""An image is estimated at one token for each square of this many pixels a side."""
REPLY_TOKENS = 500
"""The tokens that one reply is assumed to use, until the model has given some replies."""
_CLIP_TOKENS = 10_000
_REASONING_KEYS = ("reasoning_content", "reasoning", "thinking")
_MAX_LOG_ENTRY_CHARACTERS = 2000
"""The most characters that one text keeps in the log."""

_WINDOW_SIZE = re.compile(
    r"(?:context (?:length|window|size)(?: is| of)?|must be <=|model length of|token limit:|max_\w+_len ?=) ?\(?(\d+)"
    r"|\d+ \+ \d+ > (\d+)"
)
_PROMPT_SIZE = re.compile(
    r"(\d+) (?:input tokens|`inputs` tokens|tokens from the input|in (?:the messages|your prompt)|of text input)"
    r"|(\d+) \+ \d+ > \d+"
)
_MENTIONS_REPLY_CAP = re.compile(r"max_\w*tokens|output tokens|(?:in|for) the (?:completion|output)")
_LARGE_CAP_SHARE = 0.25
"""If the cap on replies takes this share of the window, an overflow is due to the cap, not the conversation."""
_WORD = re.compile(r"[^\W_]+")
_MAX_CHARACTERS_PER_TOKEN = 5
_MIN_WINDOW_TOKENS = 1016
"""A smaller count that never changes is a placeholder, and does not mean that the window is full."""
_RESERVED_TOKENS = 16
"""Most windows are a power of two, and a server may keep this many of their tokens for itself."""
_TOKENIZER_TOLERANCE = 0.15
"""Two backends of one gateway may count the same prompt differently, by up to this share."""


class Context(Frozen):
    """The limits on one request to a chat model."""

    images: PositiveInt = Field(default=32, description="The most images in one request.")
    tokens: PositiveInt = Field(default=100_000, description="The most input tokens in one request.")
    megabytes: PositiveFloat = Field(default=20.0, description="The most encoded image data in one request.")
    keep_images: NonNegativeInt = Field(default=4, description="The latest images that survive a fold.")
    image_side: PositiveInt | None = Field(default=None, description="Larger images are shrunk to this.")
    clip_fps: PositiveFloat = Field(default=1.0, description="The rate at which clips are sent as frames.")


UNFOLDED_LIMITS = Context(images=500)
"""The limits for an agent that is handed one observation at a time, and is never sent a whole conversation."""


def with_context_defaults(settings: Any, defaults: Context) -> Any:
    """Return raw settings with the provider's own limits filled in wherever `context` sets none."""
    if isinstance(settings, dict) and isinstance(settings.get("context"), dict):
        return settings | {"context": defaults.model_dump() | settings["context"]}
    return settings


def fit(conversation: Conversation, limits: Context) -> tuple[Conversation, int]:
    """Return the conversation to send, with clips as frames, and the number of turns that are folded.

    Raises `UnsupportedError` if the latest observation alone exceeds the limits on images.
    """
    turns = [_turn_as_sent(turn, limits) for turn in conversation.turns]
    latest = as_sent(conversation.observation, limits)
    if not _media_fit(latest, limits):
        images = [part for part in latest if isinstance(part, Image)]
        needs = f"{len(images)} images of {_base64_bytes(images) / 1e6:.1f} MB"
        raise UnsupportedError(f"one observation holds {needs}, which is more than `context` allows in a request")
    folded = turns[-1].reply.folded if turns else 0
    kept, observation = _fold(turns, latest, folded, limits)
    if kept and not _fits(conversation, kept, observation, limits):
        folded = len(turns)
        kept, observation = _fold(turns, latest, folded, limits)
    if (tuple(kept), observation) != (conversation.turns, conversation.observation):
        conversation = conversation.model_copy(update={"turns": tuple(kept), "observation": observation})
    return conversation, folded


def as_sent(observation: Observation, limits: Context) -> Observation:
    """Return an observation as it is sent: clips become frames, images are made sendable, and blank text is dropped."""
    clips = sum(isinstance(part, Clip) for part in observation)
    room = limits.images - sum(isinstance(part, Image) for part in observation)
    parts: list[Part] = []
    for part in observation:
        if isinstance(part, Clip):
            frames = _sampled_frames(part, limits.clip_fps, max(1, room // clips))
            parts.append(Text(text=f"A clip, as frames at {', '.join(f'{time:.1f}' for time, _ in frames)} seconds:"))
            parts += [sendable(frame, limits.image_side) for _, frame in frames]
        elif isinstance(part, Image):
            parts.append(sendable(part, limits.image_side))
        elif part.text.strip():
            parts.append(part)
    return tuple(parts)


def reply_tokens(reply: Reply) -> int:
    """Estimate the tokens of a reply, with the reasoning that a server keeps beside its text."""
    characters = len(reply.text) + sum(len(call.name) + len(call.arguments) for call in reply.calls)
    blocks = reply.raw if isinstance(reply.raw, list) else [reply.raw]
    for block in (each for each in blocks if isinstance(each, dict)):
        reasoning = [block.get(name) for name in _REASONING_KEYS] + [block.get("thought") and block.get("text")]
        characters += max((len(text) for text in reasoning if isinstance(text, str)), default=0)
    return math.ceil(characters / _CHARACTERS_PER_TOKEN)


def likely_usage(conversation: Conversation, limits: Context) -> Usage:
    """Guess what the next call of a conversation will use, from the server's last count if there is one."""
    turns, latest = conversation.turns, conversation.observation
    if turns and (reported := turns[-1].reply.usage) and reported.tokens:
        earlier = reported.tokens
    else:
        earlier = _briefing_and_tool_tokens(conversation)
        earlier += sum(estimate_tokens(turn.observation) + reply_tokens(turn.reply) for turn in turns)
    clips = _CLIP_TOKENS * sum(isinstance(part, Clip) for part in latest)
    return Usage(input_tokens=min(earlier, limits.tokens) + estimate_tokens(latest) + clips, output_tokens=REPLY_TOKENS)


def with_upright_images(conversation: Conversation) -> Conversation:
    """Turn the latest images upright, for any kind of agent: many servers ignore the tag of a sideways photo."""
    parts = tuple(upright(part) if isinstance(part, Image) else part for part in conversation.observation)
    return conversation if parts == conversation.observation else conversation.model_copy(update={"observation": parts})


def estimate_tokens(parts: Sequence[Part]) -> int:
    """Estimate the tokens of text and images, on the high side of what the providers document."""
    text = sum(len(part.text) for part in parts if part.type == "text") / _CHARACTERS_PER_TOKEN
    return math.ceil(text) + sum(image_tokens(part.width, part.height) for part in parts if part.type == "image")


def image_tokens(width: int, height: int) -> int:
    """Estimate the tokens of an image of this size."""
    return math.ceil(width / _IMAGE_PATCH_PIXELS) * math.ceil(height / _IMAGE_PATCH_PIXELS)


def check_overflow(message: str, max_tokens: int | None, *, is_first_call: bool) -> None:
    """Raise `SetupError` if a server's overflow is caused by `max_tokens`, so that the prompt itself would fit."""
    # With "must be at least 1", vLLM worked out the cap itself.
    if not _MENTIONS_REPLY_CAP.search(message) or "must be at least 1" in message:
        return
    window, prompt = _first_number(_WINDOW_SIZE, message), _first_number(_PROMPT_SIZE, message)
    if window and prompt and prompt >= window:
        return
    if max_tokens and window:
        is_cause = max_tokens >= _LARGE_CAP_SHARE * window
    else:
        is_cause = is_first_call and re.search(r"max_\w*tokens", message) is not None
    if is_cause:
        raise SetupError(f"`max_tokens` leaves the prompt no room. Lower it, and start a new run. {message}")


def check_not_truncated(sent: Conversation, reply: Reply) -> None:
    """Raise `PromptCutError` if the server counted fewer tokens than it was sent, as Ollama does past its window."""
    if reply.usage is None or not (counted := reply.usage.input_tokens):
        return
    if _has_stopped_growing(sent, counted) or (counted >= _MIN_WINDOW_TOKENS and _holds_more_than(sent, counted)):
        error = PromptCutError(
            f"the server truncated the prompt: it counted only {counted:,} tokens. Enlarge its window (for Ollama, "
            f"OLLAMA_CONTEXT_LENGTH) and resume, or set `context: {{tokens: {counted * 3 // 4}}}` and start a new run"
        )
        error.usage = reply.usage
        raise error


def _turn_as_sent(turn: Turn, limits: Context) -> Turn:
    """Return a turn as it is sent. An unchanged turn is not copied, because every call sends every turn again."""
    for part in turn.observation:
        if part.type == "clip" or (
            not part.text.strip() if part.type == "text" else sendable(part, limits.image_side) is not part
        ):
            return Turn(observation=as_sent(turn.observation, limits), reply=turn.reply)
    return turn


@lru_cache(maxsize=128)
def _sampled_frames(clip: Clip, fps: float, most: int) -> list[tuple[float, Image]]:
    """Return the frames to send for a clip. They are cached, because every later turn sends them again."""
    from ..media.video import every_frame, sample

    return every_frame(clip) if clip.whole else sample(clip, fps, most)


def _fold(turns: list[Turn], latest: Observation, cut: int, limits: Context) -> tuple[list[Turn], Observation]:
    """Return the turns and the latest observation, with the first `cut` turns folded into a log."""
    if cut == 0:
        return turns, latest
    if cut == len(turns):
        return [], _as_log(turns, latest, limits)
    first = Turn(observation=_as_log(turns[:cut], turns[cut].observation, limits), reply=turns[cut].reply)
    return [first, *turns[cut + 1 :]], latest


def _as_log(turns: Sequence[Turn], following: Observation, limits: Context) -> Observation:
    """Return a log of these turns, and then the observation that follows them.

    The log is built from the newest part backwards. It takes at most a quarter of the tokens, so that the conversation
    has room to grow.
    """
    room = limits.tokens // 4
    images: list[Part] = []
    parts: list[Part] = []
    for part in (
        part for turn in reversed(turns) for part in reversed((*turn.observation, Text(text=_action_text(turn))))
    ):
        if isinstance(part, Text):
            part = Text(text=part.text[:_MAX_LOG_ENTRY_CHARACTERS])
            if estimate_tokens([part]) > room:
                break
        elif (
            len(images) < limits.keep_images
            and estimate_tokens([part]) < room / 2
            and _leaves_room(images, part, limits)
        ):
            if not _media_fit([*images, part, *following], limits):
                continue
            images.append(part)
        else:
            continue
        room -= estimate_tokens([part])
        parts.append(part)
    return (*_joined([Text(text=prompt("agent", "log")), *reversed(parts)]), *following)


def _leaves_room(images: Sequence[Part], another: Part, limits: Context) -> bool:
    """Return whether the log's images would still take at most half of the limits with one more."""
    return _media_fit([*images, another] * 2, limits)


def _action_text(turn: Turn) -> str:
    calls = "; ".join([f"{call.name} {call.arguments}" for call in turn.reply.calls])
    return f"You did: {calls}" if calls else f"You said: {turn.reply.text}"


def _joined(parts: Sequence[Part]) -> list[Part]:
    joined: list[Part] = []
    for part in parts:
        if joined and isinstance(part, Text) and isinstance(last := joined[-1], Text):
            joined[-1] = Text(text=f"{last.text}\n{part.text}")
        else:
            joined.append(part)
    return joined


def _fits(conversation: Conversation, turns: Sequence[Turn], latest: Observation, limits: Context) -> bool:
    earlier = [part for turn in turns for part in turn.observation]
    estimated = (
        _briefing_and_tool_tokens(conversation)
        + estimate_tokens(earlier)
        + sum(reply_tokens(turn.reply) for turn in turns)
    )
    reported = turns[-1].reply.usage
    so_far = max(estimated, reported.tokens if reported else 0)
    return so_far + estimate_tokens(latest) <= limits.tokens and _media_fit([*earlier, *latest], limits)


def _briefing_and_tool_tokens(conversation: Conversation) -> int:
    tools = sum(len(tool.name + tool.description + str(tool.parameters)) for tool in conversation.tools)
    return math.ceil((len(conversation.briefing) + tools) / _CHARACTERS_PER_TOKEN)


def _media_fit(parts: Sequence[Part], limits: Context) -> bool:
    images = [part for part in parts if part.type == "image"]
    return len(images) <= limits.images and _base64_bytes(images) <= limits.megabytes * 1e6


def _base64_bytes(images: Sequence[Image]) -> float:
    return sum(len(image.read()) for image in images) * 4 / 3


def _has_stopped_growing(sent: Conversation, counted: int) -> bool:
    """Return whether the server's count of input tokens has stopped growing.

    Each request extends the one before, so its count must grow. One small dip is allowed, because a gateway may have
    used another backend.
    """
    replies = [turn.reply for turn in sent.turns]
    counts = [reply.usage.input_tokens for reply in replies if reply.usage and reply.usage.input_tokens]
    if len(counts) < max(2, len(replies)):
        return False
    window = 1 << (max(counts) - 1).bit_length()
    if max(counts) == counts[0] and counted == counts[-1]:
        return counted >= max(_MIN_WINDOW_TOKENS, window - _RESERVED_TOKENS) and _estimated_size(sent) > counted
    if counted == counts[-1]:
        return True
    reasoning = [_reasoning_in(reply) for reply in replies]
    if counted <= counts[-2] and _has_dipped(counts, reasoning[:-1]):
        return True
    growth = max(later - earlier for earlier, later in pairwise(counts))
    is_significant = counts[-1] + growth > window or counted < (1 - _TOKENIZER_TOLERANCE) * counts[-1]
    return is_significant and _has_dipped([*counts, counted], reasoning)


def _has_dipped(counts: Sequence[int], reasoning: Sequence[int]) -> bool:
    """Return whether the last count fell, for a reason other than the server dropping earlier reasoning.

    `reasoning` holds the reasoning tokens of the reply to each request but the last. A server drops either all the
    reasoning that it kept, or all but the latest.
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
    """Return whether the text alone has more than `counted` tokens for any tokenizer, by both words and characters."""
    texts = list(_texts(sent))
    is_longer = sum(map(len, texts)) > counted * _MAX_CHARACTERS_PER_TOKEN
    return is_longer and sum(len(_WORD.findall(text)) for text in texts) > counted


def _texts(sent: Conversation) -> Iterator[str]:
    yield sent.briefing
    for observation in (*(turn.observation for turn in sent.turns), sent.observation):
        yield from (part.text for part in observation if isinstance(part, Text))


def _first_number(pattern: re.Pattern[str], message: str) -> int | None:
    found = pattern.search(re.sub(r"(?<=\d),(?=\d{3})", "", message))
    return int(next(filter(None, found.groups()))) if found else None
