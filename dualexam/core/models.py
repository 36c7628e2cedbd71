"""The models under test: the protocols of agents and generators, what they exchange, and their settings.

An agent maps a conversation to its next reply. A generator draws how the world answers each step. A judge is an agent
that is asked about frames.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, Protocol, Self

from pydantic import Field, JsonValue, NonNegativeFloat, PositiveFloat, PositiveInt

from .base import Ending, Frozen, JsonObject
from .camera import CameraPath, Lens
from .observations import Clip, Image, Observation

NOTHING = "none"
"""The name of a cue's action when nothing is done."""

OPERATIONAL = frozenset({"api_key_env", "timeout", "retries", "price", "stream"})
"""The settings that cannot change what a model answers, and so may change when a run is resumed."""


class Usage(Frozen):
    """The tokens and the cost of one call.

    The cached, cache-write and image tokens are included in `input_tokens`. The other counts are included in
    `output_tokens`.
    """

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    image_tokens: int = 0
    reasoning_tokens: int = 0
    output_image_tokens: int = 0
    output_video_tokens: int = 0
    video_seconds: float = 0.0
    """The length of the video that was made, for services that bill by the second."""
    service_tier: str | None = Field(default=None, exclude_if=lambda tier: tier is None)
    """The tier, such as `flex` or `priority`, if the provider served the call at other than its standard prices."""
    usd: float | None = None
    """The cost in dollars, or None if it is unknown. The engine fills it in if it has a price."""

    @property
    def tokens(self) -> int:
        """The sum of the input and output tokens."""
        return self.input_tokens + self.output_tokens


class Tool(Frozen):
    """An action as it is offered to an agent. `parameters` is a JSON Schema."""

    name: str
    description: str
    parameters: dict[str, Any]


class ToolCall(Frozen):
    """An agent's call of one tool."""

    name: str
    arguments: str = "{}"
    """The JSON as the model wrote it, which may be invalid."""
    id: str = ""


class Reply(Frozen):
    """An agent's answer to one observation."""

    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    ending: Ending | None = None
    """Why the model cannot continue, if it cannot: `output_limit`, `context_overflow` or `refusal`."""
    raw: JsonValue = None
    """The reply in the provider's own format, including any reasoning, so that it can be sent back unchanged."""
    usage: Usage | None = None
    model: str | None = None
    """The model name that the server reported."""
    folded: int = 0
    """How many earlier turns the context policy had folded into a log when this reply was requested."""


class Turn(Frozen):
    """One observation, and the agent's reply to it."""

    observation: Observation
    reply: Reply


class Conversation(Frozen):
    """Everything that one seat has seen and said.

    It is rebuilt from the record, so an agent needs no state of its own.
    """

    id: str
    briefing: str
    """The system prompt."""
    tools: tuple[Tool, ...]
    turns: tuple[Turn, ...] = ()
    observation: Observation
    """The latest observation, which the agent must answer."""
    structured: bool = False
    """Whether the one tool in `tools` is a schema for structured output. The reply is still a call to that tool."""
    plain: bool = False
    """Whether a reply in plain text is the answer, so that a chat model needs none of the tools."""
    case: str = ""
    """The id of the case, when an agent plays one. It is never sent to a model."""
    repeat: int = 1


class Agent(Protocol):
    """A model that chooses actions, or that answers questions as a judge."""

    def reply(self, conversation: Conversation) -> Reply:
        """Answer the latest observation with one tool call.

        It is called from many threads, and may raise `CallError`.
        """


class Cue(Frozen):
    """One step, as it is described to a generator."""

    step: int
    prompt: str
    setting: str | None = Field(default=None, exclude_if=lambda setting: setting is None)
    """The end of `prompt`, which is the same for every step. It is None if the instruction opens the prompt instead."""
    action: JsonObject
    seconds: float
    controls: JsonObject = {}
    """The action as key presses or pointer input."""
    numbers: dict[str, float] = Field(default={}, exclude_if=lambda numbers: not numbers)
    """The action as numbers, with the same keys in every step of an environment. It is empty if they do not suffice."""
    camera: CameraPath | None = Field(default=None, exclude_if=lambda camera: camera is None)
    """The camera's path during the step. It is never None for a generator that takes poses or keys."""
    part: tuple[int, int] | None = Field(default=None, exclude_if=lambda part: part is None)
    """Which part this is of a step that is longer than the generator's clip. (2, 3) is the second of three."""

    def camera_path(self, first_frame: Image) -> CameraPath:
        """Return the camera's path. If the case states no camera, it stands still."""
        return self.camera or CameraPath(lens=Lens.of(first_frame.width, first_frame.height))


class Start(Frozen):
    """What a generator is given when a session opens: the case's id, a seed and the first frame."""

    case: str
    seed: int
    frame: Image
    earlier: tuple[tuple[Cue, Image], ...] = ()
    """The steps that were already drawn, if the episode is resumed or continues a parent."""


class Generation(Frozen):
    """A generator's output: one step as an image, or one or more steps as a clip.

    It may cover only the first of the steps that were asked for.
    """

    clip: Image | Clip
    ends: tuple[int, ...] = ()
    """The index of each step's last frame. If it is empty, all requested steps share the clip by their durations."""
    usage: Usage | None = None
    model: str | None = None
    notes: JsonObject = {}
    """Anything else that is needed to repeat the call, such as the sampling seed."""


class Abilities(Frozen):
    """What a generator takes and produces. The engine calls it accordingly."""

    modality: Literal["image", "video"]
    span: Literal["step", "script"] = "step"
    """Whether `generate` is given one step at a time, or all the remaining steps."""
    inputs: frozenset[Literal["text", "keys", "poses", "pointer", "numbers"]] = frozenset({"text"})
    restorable: bool = True
    """Whether a session that is opened with `Start.earlier` continues as the original would have."""
    jobs: bool = False
    """Whether its sessions are `JobSession`s."""
    clip_seconds: PositiveFloat | None = None
    """The length of its longest clip.

    A longer script or step is drawn as several clips, each from the last frame of the one before.
    """
    sessions: PositiveInt | None = None
    """The most episodes that it can hold at once."""


class Session(Protocol):
    """A generator's state during one episode.

    It may have a `close()` method, which is called when the episode ends or a call is abandoned.
    """

    def generate(self, cues: Sequence[Cue]) -> Generation:
        """Draw these steps, continuing from the session's own earlier output. It may raise `CallError`."""


class JobSession(Protocol):
    """A session of a service that charges when a job is submitted. It is opened for each job, so it keeps no state."""

    def order(self, cues: Sequence[Cue]) -> str:
        """Submit a job, and return its id without waiting for it. It may raise `CallError`."""

    def collect(self, job: str, cues: Sequence[Cue]) -> Generation | None:
        """Poll a job once, and return its result, or None while it runs. Raises `JobFailedError` if it has failed."""


class Generator(Protocol):
    """A world model: it draws the frames that follow from a first frame and a sequence of steps."""

    @property
    def abilities(self) -> Abilities:
        """What it takes and produces."""

    def open(self, start: Start) -> Session | JobSession:
        """Return a session that continues from `start`."""


class Price(Frozen):
    """In dollars per million tokens, per call, and per second of video made."""

    input: NonNegativeFloat = 0.0
    """Dollars per million input tokens."""
    output: NonNegativeFloat = 0.0
    """Dollars per million output tokens."""
    cached_input: NonNegativeFloat | None = None
    """Dollars per million input tokens that were read from the prompt cache."""
    cache_write: NonNegativeFloat | None = None
    """Dollars per million input tokens that were written to the prompt cache."""
    call: NonNegativeFloat = 0.0
    """Dollars per call."""
    second: NonNegativeFloat = 0.0
    """Dollars per second of generated video."""


class Settings(Frozen):
    """What a config says about one agent, generator or judge.

    A provider that takes settings subclasses this, and names the subclass in its `Settings` attribute. It is then built
    with an instance of that subclass.
    """

    free: ClassVar[bool] = False
    """Whether its calls are known to cost nothing."""
    parallel: ClassVar[bool] = True
    """Whether it can take several calls at once."""
    price_form: ClassVar[str] = "`price: {input: N, output: N}` in dollars per million tokens"
    """The form of `price` that an error message asks for when the model has no price."""

    provider: str
    """The name of a provider or a control, or `my_file.py:MyClass`."""
    model: str = ""
    """The provider's name for the model."""
    timeout: PositiveFloat | None = Field(default=3600.0, description="The seconds to wait for one call.")
    retries: int = Field(default=5, ge=0, le=20, description="The number of retries after a call fails.")
    price: Price | None = Field(default=None, description="The price, in place of the built-in one.")

    @property
    def ranked_apart_as(self) -> str | None:
        """A label, if these settings make a run's scores unfit to rank beside those of other runs."""
        return None

    def resolved(self, beside: Path) -> Self:
        """Return the settings with absolute paths, and with any values from environment variables written out.

        `beside` is the config's folder, against which paths are resolved.
        """
        return self


class ControlSettings(Settings):
    """The settings of a control: a built-in agent or generator that behaves in a known way and costs nothing."""

    free = True

    model: Literal["", "video"] = ""
    timeout: None = None
