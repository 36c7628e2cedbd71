"""The evidence of an episode: events, appended and never changed.

The part of a generated clip that shows one step.
"""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import partial
from itertools import takewhile
from typing import Annotated, Any, Literal, NamedTuple, Protocol, TypeVar

from pydantic import BaseModel, Field

from .base import Ending, Frozen, JsonObject, Outcome, ReasonCode, WithReasonCode
from .case import Case
from .environment import Intent
from .models import Cue, Generation, Reply, Tool, Usage
from .observations import Blob, Clip, Image, Observation
from .probes import Reference, View

Input = TypeVar("Input", bound=BaseModel, contravariant=True)
Reading = TypeVar("Reading", bound=BaseModel, covariant=True)


class _Event(Frozen):
    step: int
    """The step that it belongs to, from 1. The start is step 0."""
    time: datetime = Field(default_factory=partial(datetime.now, UTC))


class Began(_Event):
    """The episode was started, or taken up again."""

    kind: Literal["began"] = "began"
    versions: dict[str, str]


class Briefed(_Event):
    kind: Literal["briefed"] = "briefed"
    briefings: dict[str, str]
    """By seat."""
    tools: tuple[Tool, ...]
    frame: Image | None = None
    """The first frame, when a generator answers."""
    screen: tuple[int, int] | None = Field(default=None, exclude_if=lambda size: size is None)
    """The size of the screen whose pixels the moves point at."""


class Observed(_Event):
    kind: Literal["observed"] = "observed"
    seat: str
    observation: Observation


class Replied(_Event):
    kind: Literal["replied"] = "replied"
    seat: str
    reply: Reply


class Move(Frozen):
    action: JsonObject | None = None
    """None if the seat gave nothing that parses as an allowed action."""
    refused: str | None = None


class Stepped(_Event):
    """A joint action, and the true state after it. Step 0 has only the state."""

    kind: Literal["stepped"] = "stepped"
    moves: dict[str, Move] = {}
    state: JsonObject
    cue: Cue | None = None
    intent: Intent | None = Field(default=None, exclude_if=lambda intent: intent is None)
    """Of an agent's action behind a generator."""
    view: View | None = None
    reference: Reference | None = Field(default=None, exclude_if=lambda reference: reference is None)
    """Recorded with every view. A record from before the grader read whole frames has none."""
    said: dict[str, str] = Field(default={}, exclude_if=lambda said: not said)
    """In words, by path: each fact in view that is not as it was when it was last in view."""
    seconds: float = 0.0
    """Episode time so far."""


class Replayed(_Event):
    """The step was taken again, to record what its `Stepped` event lacks. These values replace that event's."""

    kind: Literal["replayed"] = "replayed"
    view: View | None
    reference: Reference | None


class Ordered(_Event):
    """A job was ordered for this step, and must be paid for whether or not it is collected."""

    kind: Literal["ordered"] = "ordered"
    job: str


class Generated(_Event):
    kind: Literal["generated"] = "generated"
    generation: Generation
    frames: tuple[Image, ...]
    """The last frame of each step that it covers, from `step` on."""
    midway: Image | None = Field(default=None, exclude_if=lambda frame: frame is None)
    """The last frame of a clip that stops short of its step's end, and so has no `frames`."""
    seam: bool = Field(default=False, exclude_if=lambda seam: not seam)
    """Whether it was chained to the clip before by that one's last frame."""
    lag: float = Field(default=0.0, exclude_if=lambda lag: not lag)
    """Seconds by which the clip ran behind the script, if its steps were matched to other frames. Early is negative."""


class Judged(_Event):
    """A judge's reply. It is kept for its cost and for review; the verdict is a reading."""

    kind: Literal["judged"] = "judged"
    question: str
    reply: Reply


class Revised(_Event):
    """A reviser wrote this step's prompt."""

    kind: Literal["revised"] = "revised"
    prompt: str
    reply: Reply = Reply()
    """Empty if no model was asked."""
    notes: JsonObject = {}


class Failed(_Event):
    """A call that gave no answer."""

    kind: Literal["failed"] = "failed"
    reason: str
    usage: Usage | None = None
    job: str | None = None
    """The job that is over with it, if any."""


class Ended(_Event, WithReasonCode):
    kind: Literal["ended"] = "ended"
    ending: Ending
    outcome: Outcome = "scored"
    reason: str | None = None
    reason_code: ReasonCode | None = Field(default=None, exclude_if=lambda code: code is None)
    files: dict[str, Blob] = {}


Event = Annotated[
    Began | Briefed | Observed | Replied | Stepped | Replayed | Ordered | Generated | Judged | Revised | Failed | Ended,
    Field(discriminator="kind"),
]

E = TypeVar("E", bound=_Event)


class Record:
    """A case and its events, including those that it shares with a parent."""

    def __init__(self, case: Case, events: Iterable[Event] = ()) -> None:
        self.case = case
        self.events: list[Event] = []
        self.steps: list[Stepped] = []
        """By step; `steps[0]` is the start."""
        self.frames: list[Image] = []
        """By step, when a generator answers; `frames[0]` is the true first frame."""
        self.ended: Ended | None = None
        self.tokens = 0
        self._by_kind: dict[type, list[Any]] = {}
        for event in events:
            self.add(event)

    def add(self, event: Event) -> None:
        self.events.append(event)
        self._by_kind.setdefault(type(event), []).append(event)
        match event:
            case Began():
                self.ended = None
            case Briefed(frame=Image() as frame):
                self.frames.append(frame)
            case Replied(reply=Reply(usage=usage)) if usage:
                self.tokens += usage.tokens
            case Stepped():
                self.steps.append(event)
            case Replayed():
                fresh = {"view": event.view, "reference": event.reference}
                self.steps = [each.model_copy(update=fresh) if each.step == event.step else each for each in self.steps]
            case Generated():
                self.frames.extend(event.frames)
            case Ended():
                self.ended = event

    def of(self, kind: type[E]) -> list[E]:
        return list(self._by_kind.get(kind, ()))

    def since(self, step: int, kind: type[E]) -> list[E]:
        """The latest events of a kind, as far back as they belong to a later step. Newest first."""
        return list(takewhile(lambda event: event.step > step, reversed(self._by_kind.get(kind, ()))))

    @property
    def seams(self) -> list[int]:
        """For each clip that was chained to another, the step in which it starts."""
        return [event.step for event in self.of(Generated) if event.seam]

    def prefix(self, steps: int) -> list[Event]:
        """What a child that shares the first `steps` steps inherits."""
        return [
            event.model_copy(update={"frames": event.frames[: steps - event.step + 1]})
            if isinstance(event, Generated)
            else event
            for event in self.events
            if event.step <= steps and not isinstance(event, Began | Ordered | Judged | Failed | Ended)
        ]


class Journal(Protocol):
    """Where one episode's events go."""

    def append(self, *events: Event) -> None:
        """Stores all of the events or none, before it returns."""


class StoredReading(Frozen):
    """A reading that `audit verify` takes as it was stored, since it cannot be made again from a bundle alone."""


class Reader(Protocol[Input, Reading]):
    """Turns evidence into a reading, which is stored under the evidence's hash and the reader's version."""

    @property
    def version(self) -> str: ...

    @property
    def reading(self) -> type[Reading]: ...

    def read(self, evidence: Input) -> Reading: ...


class Shot(NamedTuple):
    clip: Clip
    first: int
    last: int
    """Indices of frames, both included."""


def shot_of(record: Record, step: int) -> Shot | None:
    """None if the step was drawn as a still, or not at all."""
    first, clip = 0, None
    for event in record.of(Generated):
        # Clips that are read in parts go on where the part before ended; any other starts anew.
        goes_on = event.generation.clip == clip and event.generation.ends[:1] >= (first,)
        first, clip = first if goes_on else 0, event.generation.clip
        for covered, last in enumerate(event.generation.ends[: len(event.frames)], event.step):
            if covered == step and isinstance(clip, Clip):
                return Shot(clip, min(first, last), last)
            first = last + 1
    return None
