"""The evidence of an episode: a list of events, which are appended and never changed."""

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
    """The base of all events."""

    step: int
    """The step that it belongs to, from 1. The start is step 0."""
    time: datetime = Field(default_factory=partial(datetime.now, UTC))


class Began(_Event):
    """The episode was started or resumed."""

    kind: Literal["began"] = "began"
    versions: dict[str, str]


class Briefed(_Event):
    """The seats were told their task, and were offered their tools."""

    kind: Literal["briefed"] = "briefed"
    briefings: dict[str, str]
    """The briefing of each seat."""
    tools: tuple[Tool, ...]
    frame: Image | None = None
    """The first frame, when a generator answers."""
    screen: tuple[int, int] | None = Field(default=None, exclude_if=lambda size: size is None)
    """The size of the screen in pixels, which the coordinates of moves refer to."""


class Observed(_Event):
    """A seat was shown an observation."""

    kind: Literal["observed"] = "observed"
    seat: str
    observation: Observation


class Replied(_Event):
    """An agent replied for a seat."""

    kind: Literal["replied"] = "replied"
    seat: str
    reply: Reply


class Move(Frozen):
    """What one seat did in one step."""

    action: JsonObject | None = None
    """The action as JSON, or None if the seat gave nothing that parses as an allowed action."""
    refused: str | None = None
    """Why the action was not taken, if it was not."""


class Stepped(_Event):
    """A joint action, and the true state after it. Step 0 has only the state."""

    kind: Literal["stepped"] = "stepped"
    moves: dict[str, Move] = {}
    state: JsonObject
    cue: Cue | None = None
    intent: Intent | None = Field(default=None, exclude_if=lambda intent: intent is None)
    """What the agent meant by its action, when a generator answers an agent."""
    view: View | None = None
    reference: Reference | None = Field(default=None, exclude_if=lambda reference: reference is None)
    """How the step truly looks. It is recorded with every view, except in records older than whole-frame grading."""
    said: dict[str, str] = Field(default={}, exclude_if=lambda said: not said)
    """The facts in view that have changed since they were last in view, in words and by path."""
    seconds: float = 0.0
    """The time that the episode has taken so far."""


class Replayed(_Event):
    """The step was taken again, to record what its `Stepped` event lacks. These values replace that event's."""

    kind: Literal["replayed"] = "replayed"
    view: View | None
    reference: Reference | None


class Ordered(_Event):
    """A job was submitted for this step. It must be paid for whether or not it is collected."""

    kind: Literal["ordered"] = "ordered"
    job: str


class Generated(_Event):
    """A generator drew an image or a clip."""

    kind: Literal["generated"] = "generated"
    generation: Generation
    frames: tuple[Image, ...]
    """The last frame of each step that it covers, from `step` on."""
    midway: Image | None = Field(default=None, exclude_if=lambda frame: frame is None)
    """The last frame of a clip that stops short of its step's end, and so has no `frames`."""
    seam: bool = Field(default=False, exclude_if=lambda seam: not seam)
    """Whether it was generated from the last frame of the clip before it."""
    lag: float = Field(default=0.0, exclude_if=lambda lag: not lag)
    """The seconds by which the clip ran behind the script, if its steps were realigned. It is negative if early."""


class Judged(_Event):
    """A judge replied. The reply is kept for its cost and for review, while the verdict is stored as a reading."""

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


class Noted(_Event):
    """An agent wrote notes for a seat, from its earlier try at the same case."""

    kind: Literal["noted"] = "noted"
    seat: str
    notes: str
    reply: Reply


class Failed(_Event):
    """A call gave no answer."""

    kind: Literal["failed"] = "failed"
    reason: str
    usage: Usage | None = None
    job: str | None = None
    """The id of the job that this failure ended, if any."""


class Ended(_Event, WithReasonCode):
    """The episode ended. Unless its outcome is `scored`, a resumed run may continue it."""

    kind: Literal["ended"] = "ended"
    ending: Ending
    outcome: Outcome = "scored"
    reason: str | None = None
    reason_code: ReasonCode | None = Field(default=None, exclude_if=lambda code: code is None)
    files: dict[str, Blob] = {}
    """The files that the environment left as evidence, by name."""


Event = Annotated[
    Began
    | Briefed
    | Observed
    | Replied
    | Stepped
    | Replayed
    | Ordered
    | Generated
    | Judged
    | Revised
    | Noted
    | Failed
    | Ended,
    Field(discriminator="kind"),
]

E = TypeVar("E", bound=_Event)


class Record:
    """A case and its events, including those that it shares with a parent."""

    def __init__(self, case: Case, events: Iterable[Event] = ()) -> None:
        self.case = case
        self.events: list[Event] = []
        self.steps: list[Stepped] = []
        """The steps in order. `steps[0]` is the start."""
        self.frames: list[Image] = []
        """The last frame of each step, when a generator answers. `frames[0]` is the true first frame."""
        self.ended: Ended | None = None
        self.tokens = 0
        self._by_kind: dict[type, list[Any]] = {}
        for event in events:
            self.add(event)

    def add(self, event: Event) -> None:
        """Append an event in memory. This does not store it."""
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
        """Return all events of one kind, oldest first."""
        return list(self._by_kind.get(kind, ()))

    def since(self, step: int, kind: type[E]) -> list[E]:
        """Return the latest events of one kind, newest first, as far back as they belong to a step after `step`."""
        return list(takewhile(lambda event: event.step > step, reversed(self._by_kind.get(kind, ()))))

    @property
    def seams(self) -> list[int]:
        """The step at which each clip starts that was generated from the last frame of another."""
        return [event.step for event in self.of(Generated) if event.seam]

    def prefix(self, steps: int) -> list[Event]:
        """Return the events that a child episode inherits if it shares the first `steps` steps."""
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
        """Store the events before returning. Either all of them are stored or none."""


class StoredReading(Frozen):
    """A reading that `audit verify` accepts as it was stored, since it cannot be repeated from a bundle alone."""


class Reader(Protocol[Input, Reading]):
    """Something that turns evidence into a reading. The reading is stored under the evidence's hash and the version."""

    @property
    def version(self) -> str:
        """The reader's name and version. Change it whenever the same evidence could get another reading."""

    @property
    def reading(self) -> type[Reading]:
        """The type of its readings."""

    def read(self, evidence: Input) -> Reading:
        """Return the reading of this evidence."""


class Shot(NamedTuple):
    """The part of a generated clip that shows one step."""

    clip: Clip
    first: int
    last: int
    """The index of the step's last frame. The frames `first` and `last` are both included."""


def shot_of(record: Record, step: int) -> Shot | None:
    """Return the part of a clip that shows a step, or None if the step was drawn as a still image or not at all."""
    first, clip = 0, None
    for event in record.of(Generated):
        # A clip that is read in parts continues where the part before ended. Any other starts at its first frame.
        continues = event.generation.clip == clip and event.generation.ends[:1] >= (first,)
        first, clip = first if continues else 0, event.generation.clip
        for covered, last in enumerate(event.generation.ends[: len(event.frames)], event.step):
            if covered == step and isinstance(clip, Clip):
                return Shot(clip, min(first, last), last)
            first = last + 1
    return None
