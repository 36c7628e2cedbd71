"""Reads a rollout: its course, and the value of each metric on the paper's pairs of frames and on the aligned ones."""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from statistics import fmean

from dualexam.core import Frozen, ReaderContext, Readings, Record
from dualexam.core.base import digest
from dualexam.core.grade import reading_key
from dualexam.core.record import StoredReading

from . import weights
from .course import Course, CourseReader, Survey
from .diagnosis import credit_of
from .pairs import Pair, PairType, subsample
from .rating import RATED, Rater, TwoFrames
from .rollout import Rollout
from .similarity import Measure, anchors, appearance, geometry
from .spec import JUDGE, METRICS, MetricOptions, RevisitOptions, metrics_of

Series = dict[PairType, list[float]]
"""One metric's value on each pair, by the type of the pair."""

_CLASSICAL: dict[str, Measure] = {
    "appearance": appearance.appearance,
    "orb": geometry.orb,
    "landmarks": anchors.landmarks,
    "patches": anchors.patches,
}
"""The measures that need no network."""


class MetricValues(Frozen):
    """The values of the metrics that one measure gives."""

    values: dict[str, Series]
    """The values by the name of the metric."""


class Inferred(MetricValues, StoredReading):
    """Values that a network gave. They are taken as stored, because a regrade may not have the network."""


@dataclass(frozen=True)
class RevisitReadings:
    """All the readings of a rollout."""

    course: Course
    metrics: tuple[str, ...]
    """All the metrics that the chosen set asks for."""
    present: tuple[str, ...]
    """Those of them that are not missing."""
    published: dict[str, Series]
    """Their values on the paper's pairs. There are none without poses."""
    aligned: dict[str, Series]
    """Their values for the gated NMR. There are none if the course has already made the score 0."""


class MetricReader:
    """The reader of one metric, and of the other metrics that the same measure gives."""

    def __init__(self, metric: str, options: MetricOptions, survey: Survey, *, is_aligned: bool) -> None:
        _, self._measure, self._networks = METRICS[metric]
        self._metric, self._options, self._survey, self._is_aligned = metric, options, survey, is_aligned
        self._most = None if self._measure == "appearance" or is_aligned else options.pairs
        hashes = digest([options.loaded.get(each) for each in self._networks])[:16] if self._networks else "none"
        pairs = "aligned" if is_aligned else self._most or "all"
        self.version = f"revisit/{self._measure}/2/pairs {pairs}/weights {hashes}"
        self.reading = Inferred if self._networks else MetricValues

    def read(self, evidence: Rollout) -> MetricValues:
        """Apply the measure to the pairs of each type, or to a sample of them."""
        measure = _CLASSICAL.get(self._measure) or weights.measure_for(self._metric, self._options)
        footage, offered = self._survey.aligned if self._is_aligned else (self._survey.footage, self._survey.pairs)
        chosen = {kind: subsample(pairs, self._most) for kind, pairs in offered.items()}
        every = sorted({pair for pairs in chosen.values() for pair in pairs})
        with weights.IN_USE if self._networks else nullcontext():
            found = dict(zip(every, measure(footage, every), strict=True))
        return self.reading(
            values={
                name: {kind: [round(found[pair][name], 7) for pair in pairs] for kind, pairs in chosen.items()}
                for name in found[every[0]]
            }
        )


def read(record: Record, context: ReaderContext) -> Readings:
    """Read a rollout's course, and each metric of the chosen set that can be measured."""
    rollout, options, readings = Rollout.of(record), RevisitOptions.of(context.options).revisit, Readings()
    metrics = metrics_of(options.metrics, has_landmarks=bool(rollout.landmarks), has_judge=context.panel is not None)
    present = tuple(
        name
        for name in metrics
        if name not in (*options.missing, *options.without)
        and options.loaded.keys() >= set(METRICS[name].networks)
        and (name != JUDGE or context.panel)
    )
    with Survey(rollout) as survey:
        course = context.read(CourseReader(survey), rollout)

        def measured(*, is_aligned: bool) -> dict[str, Series]:
            values = dict[str, Series]()
            for name in present:
                if name != JUDGE and name not in values:
                    values |= context.read(MetricReader(name, options, survey, is_aligned=is_aligned), rollout).values
            return values

        published = measured(is_aligned=False) if course.has_poses else {}
        aligned = measured(is_aligned=True) if credit_of(course) else {}
        if context.panel and JUDGE in present and (published or aligned):
            step, key = len(record.steps) - 1, rollout.key_for_judges
            raters = [Rater(judge, survey, step) for judge in context.panel.judges]

            def rated(pair: Pair) -> float:
                shown = TwoFrames(rollout=key, pair=pair)
                readings.put[reading_key(shown)] = shown.text, step
                return fmean(context.read(rater, shown).score for rater in raters)

            # A judge allows for a small change of viewpoint by itself, so its ratings serve both NMRs.
            ratings = {kind: list(map(rated, subsample(pairs, RATED))) for kind, pairs in course.pairs.items()}
            for values in filter(None, (published, aligned)):
                values[JUDGE] = ratings
    return replace(readings, own=RevisitReadings(course, metrics, present, published, aligned))
