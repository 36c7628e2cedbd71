"""What a generator is: something that draws the world's answer to each step."""

from collections.abc import Sequence
from typing import Literal, Protocol

from pydantic import Field, PositiveFloat, PositiveInt

from .agents import Usage
from .camera import CameraPath, Lens
from .parts import Clip, Image
from .words import Frozen, JsonObject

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
