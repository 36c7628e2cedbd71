"""What grading takes and gives: the readings of an episode's evidence, and its grade."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple, Protocol, TypeVar

from pydantic import BaseModel, Field, JsonValue, field_validator

from .actions import Action
from .base import Ending, Frozen, JsonObject, Outcome, ReasonCode, Verdict, WithReasonCode, digest
from .errors import InvalidError
from .models import Conversation, Reply
from .record import Reader, StoredReading

R = TypeVar("R", bound=BaseModel)
E = TypeVar("E", bound=BaseModel)

FailureType = Literal[
    "missed change",
    "unrequested change",
    "added object",
    "missing object",
    "identity",
    "scenery",
    "continuity",
    "rule",
    "lost scene",
    "late",
]
"""The kinds of mistake that a generated frame or clip can have."""
Outline = tuple[tuple[float, float], ...]
"""A polygon, in fractions of a frame's width and height."""

WHOLE_FRAME: Outline = ((0, 0), (1, 0), (1, 1), (0, 1))

Warp = tuple[float, ...]
"""The homography from the scenery to a frame, row by row. Both images are taken as unit squares."""

Asked = tuple[str, int]
"""A question, and the step that it is about."""

AskJudge = Callable[[Asked, Conversation], Reply]
"""A function that sends a conversation to a judge, and records the reply under the question and its step."""


def _is_none(value: object) -> bool:
    return value is None


class CheckResult(Frozen):
    """The verdict of one goal or constraint on an episode."""

    check: str
    step: int | None = None
    """The step that decided the verdict."""
    verdict: Verdict
    fact: str | None = Field(default=None, exclude_if=_is_none)
    """The path of the first fact that was read as wrong. `expected` and `seen` are its true and its read value."""
    expected: JsonValue = Field(default=None, exclude_if=_is_none)
    seen: JsonValue = Field(default=None, exclude_if=_is_none)
    note: str | None = Field(default=None, exclude_if=_is_none)
    type: FailureType | None = Field(default=None, exclude_if=_is_none)
    """The kind of failure, if a generator's frame failed the check."""


class Failure(Frozen):
    """One thing that is wrong in a generated frame or clip, and where it is."""

    type: FailureType
    step: int
    note: str
    """What is wrong, as a phrase that can follow the type: `cups.red shows mat, expected left tray`."""
    fact: str | None = Field(default=None, exclude_if=_is_none)
    """The path of the fact, if a probe read it."""
    regions: tuple[Outline, ...] = ()
    """Where the failure is in the generated frame."""
    true_regions: tuple[Outline, ...] = ()
    """The same places in the true frame."""
    frame: int | None = Field(default=None, exclude_if=_is_none)
    """The index in the step's clip of the frame that shows it. None means the frame that ends the step."""


class StepGrade(Frozen):
    """The grade of one step of a world-model case."""

    step: int
    requests_change: bool
    accuracy: float
    reward: float
    """A number from 0 to 1.

    A step that requests no change is rewarded with its accuracy, and is not part of `effect`.
    """
    verdicts: dict[str, Verdict] = {}
    """The verdicts by check. A check that says nothing about this step is absent."""


class ByProbes(Frozen):
    """How the probes would have graded an episode that a judge graded in their place."""

    score: float
    verdicts: tuple[int, int, int, int]
    """How many step verdicts were passed by both, by the probes alone, by the judge alone, and by neither."""


class Grade(WithReasonCode):
    """The result of one episode: its score and the verdicts behind it, or the reason why it has no score."""

    outcome: Outcome
    ending: Ending
    reason: str | None = None
    reason_code: ReasonCode | None = Field(default=None, exclude_if=_is_none)
    score: float | None = None
    """A number from 0 to 100, or None unless the outcome is `scored`."""
    success: bool | None = None
    metrics: dict[str, float] = {}
    labels: dict[str, str] = Field(default={}, exclude_if=lambda labels: not labels)
    """Named classifications of the episode, such as a `diagnosis`."""
    details: JsonObject = Field(default={}, exclude_if=lambda details: not details)
    """Any other data that its exam's report needs."""
    checks: tuple[CheckResult, ...] = ()
    steps: tuple[StepGrade, ...] = Field(default=(), exclude_if=lambda steps: not steps)
    """The grade of each step of a world-model case, from step 1."""
    failures: tuple[Failure, ...] = Field(default=(), exclude_if=lambda failures: not failures)
    """Everything that is wrong in the generated frames, in order of step. A lasting fault is listed at each step."""
    by_probes: ByProbes | None = Field(default=None, exclude_if=_is_none)

    @property
    def failed(self) -> list[CheckResult]:
        """The checks that did not pass, earliest first."""
        missed = [result for result in self.checks if result.verdict in ("fail", "unknown")]
        return sorted(missed, key=lambda result: result.step or 0)


class Finding(Frozen):
    """One thing that a reader found wrong in a frame or clip, other than the value of a fact."""

    type: FailureType
    note: str
    regions: tuple[Outline, ...] = ()
    """Where it is, in the coordinates of the true frame."""
    tiles: tuple[int, ...] = ()
    """The tiles of the frame's grid that an added object or changed scenery touches, numbered row by row."""
    paths: tuple[str, ...] = ()
    """The facts that probes read from the same object. If one of them is wrong, this may be the same fault again."""
    frame: int | None = Field(default=None, exclude_if=lambda frame: frame is None)
    """The index in the clip of the frame that shows it, if that is not the step's last frame."""


class FrameReading(Frozen):
    """What the probes read from one frame."""

    lost: bool = False
    """Whether the scene could not be found in the frame."""
    facts: dict[str, JsonValue] = {}
    """The values that were read, by path. A fact that could not be read is absent."""
    drift: float | None = None
    warp: Warp = ()
    findings: tuple[Finding, ...] = Field(default=(), exclude_if=lambda findings: not findings)
    """What is wrong besides the facts."""
    outlines: dict[str, tuple[Outline, ...]] = Field(default={}, exclude_if=lambda outlines: not outlines)
    """Where each object lies, in the photo's coordinates. It is set only for a spec that has its own photo."""

    def locate(self, x: float, y: float) -> tuple[float, float]:
        """Return where a point of the true frame lies in the frame that was read.

        Both are in fractions of the sides.
        """
        a, b, c, d, e, f, g, h, i = self.warp if len(self.warp) == 9 else (1, 0, 0, 0, 1, 0, 0, 0, 1)
        depth = g * x + h * y + i or 1.0
        return (a * x + b * y + c) / depth, (d * x + e * y + f) / depth


class Moment(Frozen):
    """The facts of one frame within a clip."""

    frame: int
    facts: dict[str, JsonValue]
    outlines: dict[str, tuple[Outline, ...]] = {}


class ClipReading(Frozen):
    """What the probes read from the frames within one step's clip."""

    findings: tuple[Finding, ...] = ()
    """The breaks of continuity, and whatever is added or redrawn before the last frame."""
    moments: tuple[Moment, ...] = ()
    """Each different set of facts that the clip passes through. It is set only for a spec that has its own photo."""
    warps: dict[int, Warp] = {}
    """The warp of each frame that a finding or a moment names, by the frame's index."""


class FileReading(Frozen):
    """The parsed content of a file that an episode left."""

    readable: bool = True
    value: JsonValue = None


class JudgeAnswer(Action, StoredReading):
    """Give your answer to the question."""

    name: ClassVar[str] = "verdict"

    reason: str
    answer: Literal["yes", "no", "unknown"]

    @field_validator("answer", mode="before")
    @classmethod
    def _in_any_case(cls, answer: object) -> object:
        word = answer.strip().lower() if isinstance(answer, str) else None
        return {"pass": "yes", "fail": "no"}.get(word, word) if word else answer


class Rubric(Frozen):
    """The wording that judges are given, besides a spec's own questions."""

    version: int
    briefing: str
    frames_during: int = 0
    """How many frames of a step's clip are shown before its last."""
    change: str = ""
    """The first of four questions that a judge is asked for a `facts` check. `$facts` is filled in with the facts."""
    stay: str = ""
    kept: str = ""
    rest: str = ""


class ReadingStore(Protocol):
    """A cache of readings, keyed by the hash of the evidence and the version of the reader."""

    def reading(self, evidence: str, reader: str, kind: type[R]) -> R | None:
        """Return the stored reading, or None if there is none."""

    def add_reading(self, evidence: str, reader: str, reading: R) -> R:
        """Store a reading and return it. If another was stored first, return that one instead."""


@dataclass(frozen=True)
class Readings:
    """Everything that was read from one episode's evidence. The grade is computed from this and the record."""

    frames: dict[int, FrameReading] = field(default_factory=dict)
    """The reading of each step's last frame, by step from 0."""
    clips: dict[int, ClipReading] = field(default_factory=dict)
    """The reading of each step's clip, for the steps that have one."""
    files: dict[str, FileReading] = field(default_factory=dict)
    answers: dict[Asked, JudgeAnswer] = field(default_factory=dict)
    """The majority's answer to each question."""
    votes: dict[Asked, list[JudgeAnswer]] = field(default_factory=dict)
    """Each judge's own answer."""
    put: dict[str, Asked] = field(default_factory=dict)
    """The questions by the key of their evidence, in an exam that chooses for itself what judges are shown."""
    rubric: Rubric | None = None
    findings: JsonObject | None = None
    """What the environment's `examine` measured."""
    own: Any = None
    """The readings of an exam that has its own readers."""


def reading_key(evidence: BaseModel) -> str:
    """Return the hash under which readings of this evidence are stored.

    Stored readings depend on it, so a new field of the evidence must leave the JSON of older evidence unchanged.
    """
    return digest(evidence.model_dump_json())


class Judge(NamedTuple):
    """One judge of one episode."""

    version: str
    """The version under which its answers are stored."""
    ask: AskJudge | None
    """The function that asks it, or None if only its stored answers may be used."""


@dataclass(frozen=True)
class Panel:
    """One judge, or several that vote, with the rubric that they are given."""

    rubric: Rubric
    judges: Sequence[Judge]


@dataclass(frozen=True)
class ReaderContext:
    """What an exam is given to read a record with: stored readings, the run's judges and its options."""

    store: ReadingStore | None = None
    panel: Panel | None = None
    """The judges that vote, if the run has any."""
    options: JsonObject = field(default_factory=dict)
    second: Panel | None = None
    """The second judge, which has no vote."""

    def needed_panel(self) -> Panel:
        """Return the judges that vote. Raises `InvalidError` if the run has none."""
        if self.panel is None:
            raise InvalidError("this case needs a judge")
        return self.panel

    def read(self, reader: Reader[E, R], evidence: E) -> R:
        """Return the stored reading of this evidence, or else have the reader make one and store it."""
        if self.store is None:
            return reader.read(evidence)
        key = reading_key(evidence)
        stored = self.store.reading(key, reader.version, reader.reading)
        return stored or self.store.add_reading(key, reader.version, reader.read(evidence))
