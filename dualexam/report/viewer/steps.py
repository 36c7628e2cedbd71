"""An episode's record, sorted by step into what its page shows."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pydantic import JsonValue

from ...core import Image, Record, Verdict
from ...core.grade import Grade, StepGrade
from ...core.record import Briefed, Event, Failed, Generated, Move, Observed, Ordered, Replied, Stepped
from ...core.shots import shot_of
from ...grading.judge import Verdict as Answer
from ...grading.timeline import Timeline, turns
from ...grading.trace import Trace
from ...vision.reader import FrameReading
from ..outlines import FailingFrame, failing_frames
from ..transcript import state_changes

Points = list[tuple[float, float]]
"""As shares of a frame's width and height."""


@dataclass
class Step:
    number: int
    stepped: Stepped | None = None
    """None for a turn that was begun and not taken."""
    observed: list[Observed] = field(default_factory=list)
    replied: list[Replied] = field(default_factory=list)
    failed: list[Failed] = field(default_factory=list)
    ordered: list[Ordered] = field(default_factory=list)
    generated: list[Generated] = field(default_factory=list)
    changes: list[tuple[str, JsonValue, JsonValue]] = field(default_factory=list)
    pointed: Points = field(default_factory=list)
    """Where its action pointed on a screen: one point, or a drag's two."""
    turned: dict[str, Verdict] = field(default_factory=dict)
    frame: Image | None = None
    has_clip: bool = False
    reading: FrameReading | None = None
    grade: StepGrade | None = None
    failing: FailingFrame | None = None
    """The frame that ends the step, if something is wrong in it."""
    failing_in_clip: list[FailingFrame] = field(default_factory=list)
    votes: dict[str, list[Answer]] = field(default_factory=dict)
    """By question."""


def steps_of(record: Record, grade: Grade | None, trace: Trace | None, verdicts: dict[str, Timeline]) -> list[Step]:
    """Return what the page shows of each step, from step 0."""
    steps = [Step(number) for number in range(max(event.step for event in record.events) + 1)]
    for event in record.events:
        _file(event, steps[event.step])
    for before, after in zip(record.steps, record.steps[1:], strict=False):
        steps[after.step].changes = list(state_changes(before.state, after.state))
        if size := record.of(Briefed)[0].screen:
            steps[after.step].pointed = [point for move in after.moves.values() for point in _pointed(move, size)]
    for step, frame in zip(steps, record.frames, strict=False):
        step.frame, step.has_clip = frame, shot_of(record, step.number) is not None
    for check, timeline in verdicts.items():
        for number, verdict in turns(timeline).items():
            steps[number].turned[check] = verdict
    for step_grade in grade.steps if grade else ():
        steps[step_grade.step].grade = step_grade
    for failing in failing_frames(grade, trace):
        if failing.index is None:
            steps[failing.step].failing = failing
        else:
            steps[failing.step].failing_in_clip.append(failing)
    if trace:
        for number, reading in trace.readings.frames.items():
            steps[number].reading = reading
        for (question, number), votes in trace.readings.votes.items():
            steps[number].votes[question] = votes
    return steps


def _file(event: Event, step: Step) -> None:
    if isinstance(event, Stepped):
        step.stepped = event
    elif isinstance(event, Observed | Replied | Failed | Ordered | Generated):
        getattr(step, event.kind).append(event)


def _pointed(move: Move, size: tuple[int, int]) -> Iterator[tuple[float, float]]:
    action = move.action or {}
    for x, y in ((action.get("x"), action.get("y")), (action.get("to_x"), action.get("to_y"))):
        if isinstance(x, int) and isinstance(y, int):
            yield x / size[0], y / size[1]
