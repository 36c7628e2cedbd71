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
Outline = tuple[tuple[float, float], ...]
"""A polygon, in shares of a frame's width and height."""


def _is_none(value: object) -> bool:
    return value is None


class CheckResult(Frozen):
    check: str
    step: int | None = None
    """The step that settled the verdict."""
    verdict: Verdict
    fact: str | None = Field(default=None, exclude_if=_is_none)
    """The first fact that was read wrong, with `expected` and `seen`."""
    expected: JsonValue = Field(default=None, exclude_if=_is_none)
    seen: JsonValue = Field(default=None, exclude_if=_is_none)
    note: str | None = Field(default=None, exclude_if=_is_none)
    type: FailureType | None = Field(default=None, exclude_if=_is_none)
    """What kind of failure it is, where a generator's frame failed the check."""


class Failure(Frozen):
    """One thing that is wrong in a generated frame or clip, and where it is."""

    type: FailureType
    step: int
    note: str
    """What is wrong, as a phrase that can follow the type: `cups.red shows mat, expected left tray`."""
    fact: str | None = Field(default=None, exclude_if=_is_none)
    """The path of the fact, if a probe read it."""
    regions: tuple[Outline, ...] = ()
    """Where it is in the generated frame."""
    true_regions: tuple[Outline, ...] = ()
    """The same places in the true frame."""
    frame: int | None = Field(default=None, exclude_if=_is_none)
    """The index in the step's clip of the frame that shows it. None means the frame that ends the step."""


class StepGrade(Frozen):
    """How one step of a world-model case went."""

    step: int
    requests_change: bool
    accuracy: float
    reward: float
    """From 0 to 1. A step that requests no change has its accuracy as its reward, and is not part of `effect`."""
    verdicts: dict[str, Verdict] = {}
    """By check. A check that says nothing about this step is absent."""


class ByProbes(Frozen):
    """What the probes make of an episode that a judge graded in their place."""

    score: float
    verdicts: tuple[int, int, int, int]
    """At how many steps of its checks both pass it, the probes alone, the judge alone, and neither."""


class Grade(WithReasonCode):
    outcome: Outcome
    ending: Ending
    reason: str | None = None
    reason_code: ReasonCode | None = Field(default=None, exclude_if=_is_none)
    score: float | None = None
    success: bool | None = None
    metrics: dict[str, float] = {}
    labels: dict[str, str] = Field(default={}, exclude_if=lambda labels: not labels)
    """Such as a `diagnosis`."""
    details: JsonObject = Field(default={}, exclude_if=lambda details: not details)
    """Whatever else its exam's report needs."""
    checks: tuple[CheckResult, ...] = ()
    steps: tuple[StepGrade, ...] = Field(default=(), exclude_if=lambda steps: not steps)
    """Each step of a world-model case, from 1."""
    failures: tuple[Failure, ...] = Field(default=(), exclude_if=lambda failures: not failures)
    """All that is wrong in the generated frames, in order of step. A fault that lasts is listed at each step."""
    by_probes: ByProbes | None = Field(default=None, exclude_if=_is_none)

    @property
    def failed(self) -> list[CheckResult]:
        """The checks that did not pass, earliest first."""
        missed = [result for result in self.checks if result.verdict in ("fail", "unknown")]
        return sorted(missed, key=lambda result: result.step or 0)


WHOLE_FRAME: Outline = ((0, 0), (1, 0), (1, 1), (0, 1))


class Finding(Frozen):
    type: FailureType
    note: str
    regions: tuple[Outline, ...] = ()
    """In the true frame."""
    tiles: tuple[int, ...] = ()
    """Of the grid, row by row, for an added object or changed scenery."""
    paths: tuple[str, ...] = ()
    """The facts that probes read from the same thing. If one of them is wrong, this may be the same fault again."""
    frame: int | None = Field(default=None, exclude_if=lambda frame: frame is None)
    """Its index in the clip, if it is not the step's last frame that shows it."""


Warp = tuple[float, ...]
"""The homography, row by row, from the scenery to a frame, with both as unit squares."""


class FrameReading(Frozen):
    lost: bool = False
    """The scene was not found in the frame."""
    facts: dict[str, JsonValue] = {}
    """By path. A fact that could not be read is absent."""
    drift: float | None = None
    warp: Warp = ()
    findings: tuple[Finding, ...] = Field(default=(), exclude_if=lambda findings: not findings)
    """What is wrong besides the facts."""
    outlines: dict[str, tuple[Outline, ...]] = Field(default={}, exclude_if=lambda outlines: not outlines)
    """For a picture of your own: where each object lies, in the picture's geometry."""

    def locate(self, x: float, y: float) -> tuple[float, float]:
        """Return where a point of the true frame lies in the one that was read, as shares of their sides."""
        a, b, c, d, e, f, g, h, i = self.warp if len(self.warp) == 9 else (1, 0, 0, 0, 1, 0, 0, 0, 1)
        depth = g * x + h * y + i or 1.0
        return (a * x + b * y + c) / depth, (d * x + e * y + f) / depth


class Moment(Frozen):
    """The facts of one frame within a clip."""

    frame: int
    facts: dict[str, JsonValue]
    outlines: dict[str, tuple[Outline, ...]] = {}


class ClipReading(Frozen):
    findings: tuple[Finding, ...] = ()
    """Breaks of continuity, and what is added or redrawn before the last frame."""
    moments: tuple[Moment, ...] = ()
    """For a picture of your own: each different set of facts that the clip passes through."""
    warps: dict[int, Warp] = {}
    """For the frames that the findings and the moments name."""


class FileReading(Frozen):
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


Asked = tuple[str, int]
"""A question, and the step that it is about."""


class Rubric(Frozen):
    version: int
    briefing: str
    frames_during: int = 0
    """How many frames of a step's clip are shown before its last."""
    change: str = ""
    """This and the next three are the questions that stand for `facts`, with `$facts` to fill in."""
    stay: str = ""
    kept: str = ""
    rest: str = ""


class ReadingStore(Protocol):
    def reading(self, evidence: str, reader: str, kind: type[R]) -> R | None: ...

    def add_reading(self, evidence: str, reader: str, reading: R) -> R: ...


@dataclass(frozen=True)
class Readings:
    frames: dict[int, FrameReading] = field(default_factory=dict)
    """By step, from 0."""
    clips: dict[int, ClipReading] = field(default_factory=dict)
    """By step, for those that are clips."""
    files: dict[str, FileReading] = field(default_factory=dict)
    answers: dict[Asked, JudgeAnswer] = field(default_factory=dict)
    votes: dict[Asked, list[JudgeAnswer]] = field(default_factory=dict)
    """Each judge's own answer."""
    put: dict[str, Asked] = field(default_factory=dict)
    """By the key of its evidence, each question of a memory suite: these choose the frames that a judge is shown."""
    rubric: Rubric | None = None
    findings: JsonObject | None = None
    own: Any = None
    """Those of an exam that has its own readers."""


def reading_key(evidence: BaseModel) -> str:
    """Stored readings hang on it, so a field that is added to evidence must leave its JSON as it was."""
    return digest(evidence.model_dump_json())


AskJudge = Callable[[Asked, Conversation], Reply]
"""Sends a conversation to a judge, and records the reply under the question and its step."""


class Judge(NamedTuple):
    """One judge of one episode."""

    version: str
    """The version under which its answers are stored."""
    ask: AskJudge | None
    """None if only its stored answers may be used."""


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
