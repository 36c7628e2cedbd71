"""What an agent is: a function from a conversation to its next reply."""

from typing import Any, Protocol

from pydantic import Field, JsonValue

from .parts import Observation
from .words import Ending, Frozen


class Usage(Frozen):
    """Tokens of one call. The cached, written and image counts are parts of the input; the rest, of the output."""

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    image_tokens: int = 0
    reasoning_tokens: int = 0
    output_image_tokens: int = 0
    output_video_tokens: int = 0
    video_seconds: float = 0.0
    """Of the video that was made, for services that bill by the second."""
    service_tier: str | None = Field(default=None, exclude_if=lambda tier: tier is None)
    """Such as `flex` or `priority`, if the provider served the call at other prices than its standard ones."""
    usd: float | None = None
    """None if unknown. The engine fills it in where it has a price."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


class Tool(Frozen):
    name: str
    description: str
    parameters: dict[str, Any]


class ToolCall(Frozen):
    name: str
    arguments: str = "{}"
    """JSON as the model wrote it, which may be broken."""
    id: str = ""


class Reply(Frozen):
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    ending: Ending | None = None
    """Set when the model cannot go on: `output_limit`, `context_overflow` or `refusal`."""
    raw: JsonValue = None
    """The provider's own form of the reply, reasoning included, to send back as it was received."""
    usage: Usage | None = None
    model: str | None = None
    """The name that the server gave."""
    folded: int = 0
    """How many earlier turns the context policy had folded into a log when this was asked."""


class Turn(Frozen):
    observation: Observation
    reply: Reply


class Conversation(Frozen):
    """All that one seat has seen and said. It is rebuilt from the record, so an agent needs no state of its own."""

    id: str
    briefing: str
    tools: tuple[Tool, ...]
    turns: tuple[Turn, ...] = ()
    observation: Observation
    structured: bool = False
    """Whether the one tool in `tools` is the form of the answer. The reply is a call to it all the same."""


class Agent(Protocol):
    def reply(self, conversation: Conversation) -> Reply:
        """Answers the latest observation with one tool call. Called from many threads; may raise a `CallError`."""
