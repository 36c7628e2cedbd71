"""What is outlined on an episode's frames, for the viewer and for picture files."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..core import Image, InvalidError, Record
from ..core.grade import Grade, Outline
from ..core.shots import shot_of
from ..grading.timeline import wrong_facts
from ..grading.trace import Trace
from . import wording

_MOST_NAMED = 4
"""A frame with more failures than this labels each with its number alone, so that the labels do not hide it."""


@dataclass(frozen=True)
class Outlined:
    """One thing that is wrong in a frame, and where it is."""

    type: str
    """The type of the failure. A grade that stores no failures has only `wrong fact` and `unreadable`."""
    note: str
    fact: str | None
    regions: tuple[Outline, ...]
    true_regions: tuple[Outline, ...]


@dataclass(frozen=True)
class FailingFrame:
    """A generated frame, with all that is wrong in it."""

    step: int
    index: int | None
    """Its index in the step's clip, or None for the frame that ends the step."""
    failures: list[Outlined]

    def label(self, number: int) -> str:
        """Return the words to write beside the outline of a failure. Failures are numbered from 1."""
        if len(self.failures) > _MOST_NAMED:
            return str(number)
        name = self.failures[number - 1].type
        return name if len(self.failures) == 1 else f"{number}. {name}"


def stores_failures(grade: Grade) -> bool:
    """Return whether the grade itself says what is wrong in each frame, so that no reading is needed to show it."""
    return bool(grade.steps or grade.failures)


def failing_frames(grade: Grade | None, trace: Trace | None) -> list[FailingFrame]:
    """Return the frames in which something is wrong, in the order in which they play.

    The grade's stored failures are used if it has them, and otherwise the facts that the trace's readings got wrong.
    """
    found: dict[tuple[int, int | None], list[Outlined]] = {}
    if grade and stores_failures(grade):
        for failure in grade.failures:
            outlined = Outlined(failure.type, failure.note, failure.fact, failure.regions, failure.true_regions)
            found.setdefault((failure.step, failure.frame), []).append(outlined)
    elif trace:
        found = {(step, None): list(_wrong_facts(trace, step)) for step in trace.readings.frames if step > 0}
    frames = [FailingFrame(step, index, failures) for (step, index), failures in found.items() if failures]
    return sorted(frames, key=lambda frame: (frame.step, frame.index is None, frame.index or 0))


def generated_frame(record: Record, step: int, index: int | None) -> Image:
    """Return the frame that ends a step, or the one at `index` in the clip that holds the step.

    Raises `InvalidError` if there is no such frame.
    """
    if index is None and 0 <= step < len(record.frames):
        return record.frames[step]
    shot = shot_of(record, step)
    if shot is None or index is None or index < 0:
        raise InvalidError(f"step {step} has no such frame")
    from ..media.video import frames_at

    try:
        return frames_at(shot.clip, [index])[0]
    except ValueError as error:
        raise InvalidError(f"step {step}: {error}") from None


def _wrong_facts(trace: Trace, step: int) -> Iterator[Outlined]:
    view, reading = trace.record.steps[step].view, trace.readings.frames[step]
    if reading.lost:
        yield Outlined("lost scene", "the scene was not found in the frame", None, (), ())
    for fact in wrong_facts(trace, step):
        assert view is not None
        width, height = view.scenery.width, view.scenery.height
        places = view.places(fact.path, fact.expected, fact.seen)
        true_regions = tuple(tuple((x / width, y / height) for x, y in place) for place in places)
        regions = tuple(tuple(reading.locate(x, y) for x, y in region) for region in true_regions)
        seen = f"shows {wording.value(fact.seen)}" if fact.is_readable else "is unreadable"
        note = f"{fact.path} {seen}, expected {wording.value(fact.expected)}"
        yield Outlined("wrong fact" if fact.is_readable else "unreadable", note, fact.path, regions, true_regions)
