"""What an agent is: a function from a conversation to its next reply.

What a generator is: something that draws the world's answer to each step.

What a config says about one agent, generator or judge.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, Protocol, Self

from pydantic import Field, JsonValue, NonNegativeFloat, PositiveFloat, PositiveInt

from .base import Ending, Frozen, JsonObject
from .camera import CameraPath, Lens
from .observations import Clip, Image, Observation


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


NOTHING = "none"
"""The name of a cue's action when nothing is done."""


class Cue(Frozen):
    """One step, as a generator is told it."""

    step: int
    prompt: str
    setting: str | None = Field(default=None, exclude_if=lambda setting: setting is None)
    """The end of `prompt`, which is the same for every step. It is None if the instruction opens the prompt instead."""
    action: JsonObject
    seconds: float
    controls: JsonObject = {}
    """The action as keys or pointer."""
    camera: CameraPath | None = Field(default=None, exclude_if=lambda camera: camera is None)
    """Never None for a generator that takes poses or keys."""
    part: tuple[int, int] | None = Field(default=None, exclude_if=lambda part: part is None)
    """(2, 3) for the second third of a step that is longer than the generator's clip."""

    def camera_path(self, first_frame: Image) -> CameraPath:
        """A case that states no camera has one that stands still."""
        return self.camera or CameraPath(lens=Lens.of(first_frame.width, first_frame.height))


class Start(Frozen):
    case: str
    seed: int
    frame: Image
    earlier: tuple[tuple[Cue, Image], ...] = ()
    """Steps already drawn, when an episode is resumed or continues a parent."""


class Generation(Frozen):
    """The first steps of those asked for: one step as an image, or one or more as a clip."""

    clip: Image | Clip
    ends: tuple[int, ...] = ()
    """The index of each step's last frame. Left empty, all steps asked for share the clip by their seconds."""
    usage: Usage | None = None
    model: str | None = None
    notes: JsonObject = {}
    """Whatever else it takes to repeat the call, such as the sampling seed."""


class Abilities(Frozen):
    modality: Literal["image", "video"]
    span: Literal["step", "script"] = "step"
    """Whether `generate` is given one step at a time, or all that are left."""
    inputs: frozenset[Literal["text", "keys", "poses", "pointer"]] = frozenset({"text"})
    restorable: bool = True
    """Whether a session opened with `Start.earlier` goes on as the original would have."""
    jobs: bool = False
    """Whether its sessions are `JobSession`s."""
    clip_seconds: PositiveFloat | None = None
    """Its longest clip. A longer script or step is drawn in several, each from the last frame of the one before."""
    sessions: PositiveInt | None = None
    """The most episodes that it can hold at once."""


class Session(Protocol):
    """It may have a `close()`, which is called when its episode ends or a call is given up."""

    def generate(self, cues: Sequence[Cue]) -> Generation:
        """Draws from the session's own earlier output. May raise a `CallError`."""


class JobSession(Protocol):
    """For a service that is paid when a job is ordered. It is opened for each job, so it keeps no state."""

    def order(self, cues: Sequence[Cue]) -> str:
        """Starts a job, and gives its id without waiting for it. May raise a `CallError`."""

    def collect(self, job: str, cues: Sequence[Cue]) -> Generation | None:
        """Asks once, and gives None while the job runs. Raises `JobFailedError` if it will never give anything."""


class Generator(Protocol):
    @property
    def abilities(self) -> Abilities: ...

    def open(self, start: Start) -> Session | JobSession: ...


OPERATIONAL = frozenset({"api_key_env", "timeout", "retries", "price", "stream"})
"""The settings that cannot change what a model answers."""


class Price(Frozen):
    """In dollars per million tokens, per call, and per second of video made."""

    input: NonNegativeFloat = 0.0
    output: NonNegativeFloat = 0.0
    cached_input: NonNegativeFloat | None = None
    cache_write: NonNegativeFloat | None = None
    call: NonNegativeFloat = 0.0
    second: NonNegativeFloat = 0.0


class Settings(Frozen):
    """A provider that takes settings subclasses this, names the subclass in its `Settings`, and is built with it."""

    free: ClassVar[bool] = False
    """Whether its calls are known to cost nothing."""
    parallel: ClassVar[bool] = True
    """Whether it can take several calls at once."""
    price_form: ClassVar[str] = "`price: {input: N, output: N}` in dollars per million tokens"
    """What to ask for when it has no price."""

    provider: str
    model: str = ""
    timeout: PositiveFloat | None = Field(default=3600.0, description="Seconds to wait for one call.")
    retries: int = Field(default=5, ge=0, le=20, description="Further tries after a call fails.")
    price: Price | None = Field(default=None, description="Replaces the built-in price.")

    @property
    def ranked_apart_as(self) -> str | None:
        """A label, if these settings make a run's scores unfit to rank beside those of other runs."""
        return None

    def resolved(self, beside: Path) -> Self:
        """With paths made absolute from the config's folder, and anything taken from the environment written out."""
        return self


class ControlSettings(Settings):
    free = True

    model: Literal["", "video"] = ""
    timeout: None = None
