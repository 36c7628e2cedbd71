"""Checks one attempt of a bundle: its evidence must be whole, and must get the grade that was recorded."""

import hashlib
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel

from ..core import Grade, Image, InvalidError, Record
from ..core.grade import reading_key
from ..core.observations import BlobsIn
from ..core.record import Began, Ended, Generated, StoredReading
from ..core.runs import RunInfo
from ..grading.files import Findings
from ..grading.readings import frame_in_view
from ..grading.versions import current_version, is_current
from ..media import images
from ..media.images import decode
from ..report import wording
from ..runtime.gradings import grade_record
from . import layout
from .layout import Flags

M = TypeVar("M", bound=BaseModel)

_METRIC_TOLERANCE = 0.002
"""The tolerance for metrics, because alignment differs in its last digits from one machine to the next."""
_PIXEL_TOLERANCE = 12
"""The tolerance for pixels after smoothing, out of 255. Decoders and renderers differ by a few levels."""
_REQUIRED_METRICS = ("effect", "preservation", "lost_frames", "valid_actions")
"""The metrics that a recorded grading must have. It may lack others, which were added after it was made."""


class Flagger:
    """Finds generated frames that have exactly the pixels of the true frame, or of the frame before."""

    def __init__(self) -> None:
        self._pixels: dict[str, bytes] = {}

    def flags(self, record: Record, truth: Sequence[Image | None]) -> Flags:
        """Return the steps of a record that have such a frame. `truth` has the true frames by step."""
        frames, steps = record.frames, range(1, len(record.frames))
        true = {step: frame for step, frame in enumerate(truth) if frame}
        same = tuple(step for step in steps if step in true and self._same(frames[step], true[step]))
        carried = tuple(step for step in steps if self._same(frames[step], frames[step - 1]))
        return Flags(same_as_truth=same if true or not steps else None, carried_over=carried)

    def learn(self, frame: Image) -> bytes:
        """Return the hash of a frame's pixels, and remember it so that the frame's bytes are not needed again."""
        if frame.sha256 not in self._pixels:
            self._pixels[frame.sha256] = hashlib.sha256(decode(frame).tobytes()).digest()
        return self._pixels[frame.sha256]

    def _same(self, one: Image, other: Image) -> bool:
        has_its_size = (one.width, one.height) == (other.width, other.height)
        return one == other or (has_its_size and self.learn(one) == self.learn(other))


class FreshReadings:
    """A reading store that takes judges' and examiners' readings from the trace, and has all else read again."""

    def __init__(self, trace: layout.TraceFile, made: dict[tuple[str, str], Any]) -> None:
        """Keep new readings in `made`, which episodes share because they often have frames in common."""
        self._stored, self._made = {(each.evidence, each.reader): each.reading for each in trace.readings}, made

    def reading(self, evidence: str, reader: str, kind: type[M]) -> M | None:
        """Return a reading, or None if it has to be made. Raises `InvalidError` if findings are not stored."""
        if issubclass(kind, StoredReading):
            stored = self._stored.get((evidence, reader))
            # Making findings would start an environment that the bundle names.
            if stored is None and issubclass(kind, Findings):
                raise InvalidError("its findings are not stored")
            return None if stored is None else kind.model_validate(stored)
        made: M | None = self._made.get((evidence, reader))
        return made

    def add_reading(self, evidence: str, reader: str, reading: M) -> M:
        """Keep a new reading in memory, and return it."""
        self._made[evidence, reader] = reading
        return reading


def broken_blobs(trace: layout.TraceFile, unsound: Mapping[str, str], present: Mapping[str, str]) -> Iterator[str]:
    """Yield a fault for each blob of a trace that is missing or was replaced.

    Both mappings give file names by hash: `unsound` for the blobs whose contents have another hash, and `present` for
    all blobs.
    """
    places: list[tuple[str, BaseModel]] = []
    for event in trace.events:
        frames = event.frames if isinstance(event, Generated) else ()
        places += [(f"the frame of step {step}", frame) for step, frame in enumerate(frames, event.step)]
        places.append((f"a file of step {event.step}", event))
    places += [(f"the true frame of step {step}", frame) for step, frame in enumerate(trace.truth) if frame]
    told: set[str] = set()
    for place, value in places:
        for sha256 in BlobsIn(value).keys() - told:
            if sha256 in unsound or sha256 not in present:
                told.add(sha256)
                yield f"{place} was replaced: {unsound[sha256]}" if sha256 in unsound else f"{place} is missing"


def inconsistencies(record: Record) -> Iterator[str]:
    """Yield a fault if a graded frame is not what the generator gave, or if a finished episode was resumed."""
    has_ended = False
    for each in record.events:
        if has_ended and isinstance(each, Began):
            yield "it was played to its end, and then taken up again"
        has_ended = has_ended or (isinstance(each, Ended) and each.outcome == "scored")
    for event in record.of(Generated):
        clip, ends = event.generation.clip, event.generation.ends[: len(event.frames)]
        if not event.frames:
            continue
        if isinstance(clip, Image):
            given = [clip]
        else:
            from ..media.video import frames_at

            given = frames_at(clip, ends)
        for step, (frame, source) in enumerate(zip(event.frames, given, strict=True), event.step):
            if not look_the_same(frame, source):
                yield f"the frame of step {step} is not the one that the generator gave"


def look_the_same(one: Image, other: Image) -> bool:
    """Return whether two images differ by no more than two decoders or renderers do."""
    if one == other:
        return True
    first, second = images.decode(one), images.decode(other)
    if first.shape != second.shape:
        return False
    size = max(first.shape[1] // 4, 1), max(first.shape[0] // 4, 1)
    return bool(abs(images.resize(first, *size).astype(int) - images.resize(second, *size)).max() <= _PIXEL_TOLERANCE)


def regrade(
    readings: FreshReadings,
    info: RunInfo,
    attempt: layout.Attempt,
    record: Record,
    trace: layout.TraceFile,
    bundle_format: int,
) -> tuple[Grade, str | None]:
    """Return the grade that the evidence gets now, and how the recorded grade differs from it, if it does."""
    recorded, now = attempt.gradings[-1], grade_record(readings, info, attempt.key, record)
    then, is_ours = recorded.grade, is_current(recorded.grader, info.exam)
    if bundle_format == 1:  # Format 1 stored 0 for a metric that needs an answer which the agent did not give.
        absent = record.case.spec.metrics.keys() - now.metrics.keys()
        kept = {name: value for name, value in then.metrics.items() if value or name not in absent}
        then = then.model_copy(update={"metrics": kept})
    if _headline(then) != _headline(now) or abs((then.score or 0) - (now.score or 0)) > 1e-9:
        ours = current_version(info.exam)
        by = "" if is_ours else f" by grader {recorded.grader}, which may grade otherwise than {ours}"
        problem = f"was recorded as {_headline(then)}{by}, and its evidence grades as {_headline(now)}"
        problem += f" ({now.reason})" if now.score is None else ""
    elif _by_probes(then) != _by_probes(now):
        problem = f"the probes were recorded to give {_by_probes(then)}, and they give {_by_probes(now)}"
    elif is_ours and _verdicts(then) != _verdicts(now):
        problem = "its recorded verdicts are not those that its evidence gets"
    elif is_ours and not _are_close(_figures(then), _figures(now)):
        problem = "its recorded metrics are not those that its evidence gets"
    elif is_ours and not _have_same_steps(then, now):
        problem = "its recorded rewards or verdicts of single steps are not those that its evidence gets"
    elif is_ours and _failure_types(then) != _failure_types(now):
        problem = "its recorded failures are not those that its evidence gets"
    else:
        return (now if now.outcome == "scored" else then), None
    if not is_ours or now.outcome != "scored":
        return now, problem
    stored = {each.evidence for each in trace.readings}
    in_view = {step: each for step in range(len(record.frames)) if (each := frame_in_view(record, step))}
    unread = [str(step) for step, evidence in in_view.items() if reading_key(evidence) not in stored]
    if 0 < len(unread) < len(in_view):
        problem += f". The frame of step {', '.join(unread)} is not the one that was read"
    return now, problem


def _headline(grade: Grade) -> str:
    if grade.score is None:
        return grade.outcome
    return wording.score(grade.score) + (" with success" if grade.success else "")


def _by_probes(grade: Grade) -> str:
    return wording.score(grade.by_probes.score) if grade.by_probes else "nothing"


def _verdicts(grade: Grade) -> object:
    words = {path: value for path, value in _leaves(grade.details) if not isinstance(value, float)}
    checks = [(each.check, each.step, each.verdict, each.type) for each in grade.checks]
    return grade.ending, grade.labels, words, checks


def _have_same_steps(then: Grade, now: Grade) -> bool:
    return len(then.steps) == len(now.steps) and all(
        (one.step, one.requests_change, one.verdicts) == (other.step, other.requests_change, other.verdicts)
        and math.isclose(one.accuracy, other.accuracy, abs_tol=_METRIC_TOLERANCE)
        and math.isclose(one.reward, other.reward, abs_tol=_METRIC_TOLERANCE)
        for one, other in zip(then.steps, now.steps, strict=True)
    )


def _failure_types(grade: Grade) -> set[tuple[int, str, str | None]]:
    """Return each failure's step, type and fact. Its regions and note depend on the last digits of an alignment."""
    return {(each.step, each.type, each.fact) for each in grade.failures}


def _leaves(value: object, path: str = "") -> Iterator[tuple[str, object]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, f"{path}/{key}")
    else:
        yield path, value


def _figures(grade: Grade) -> dict[str, float]:
    probed = (grade.by_probes.score, *grade.by_probes.verdicts) if grade.by_probes else ()
    numbers = {path: value for path, value in _leaves(grade.details) if isinstance(value, float)}
    return grade.metrics | numbers | {f"by_probes {index}": value for index, value in enumerate(probed)}


def _are_close(then: Mapping[str, float], now: Mapping[str, float]) -> bool:
    names = then.keys() | (now.keys() & _REQUIRED_METRICS)
    return all(
        math.isclose(then.get(name, math.nan), now.get(name, math.nan), abs_tol=_METRIC_TOLERANCE) for name in names
    )
