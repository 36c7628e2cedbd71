"""Reads a rollout: where its camera went, and the value of each metric on its pairs of frames."""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from statistics import fmean

from dualexam.core import Frozen, ReaderContext, Readings, Record
from dualexam.core.base import digest
from dualexam.core.grade import reading_key
from dualexam.core.record import StoredReading

from . import weights
from .motion import Return, Travel, compare_visits, measure_travel, replayed_share
from .pairs import Pair, PairType, subsample
from .rating import RATED, Rater, TwoFrames
from .rollout import Decoding, Rollout
from .similarity import Measure, anchors, appearance, geometry
from .spec import JUDGE, METRICS, MetricOptions, RevisitOptions, metrics_of

Series = dict[PairType, list[float]]
"""One metric's value on each pair, by the type of the pair."""
_MOST_VISITS = 7
_CLASSICAL: dict[str, Measure] = {
    "appearance": appearance.appearance,
    "orb": geometry.orb,
    "landmarks": anchors.landmarks,
    "patches": anchors.patches,
}
"""The measures that need no network."""


class Course(Frozen):
    """What the camera of a rollout did, and what it found when it came back. No network is needed to read it."""

    frames: int
    pairs: dict[PairType, list[Pair]]
    is_thinned: bool
    travel: Travel
    replayed: float
    """The share of the frames that are earlier ones, played backward."""
    longest: Pair
    """The revisit pair with the longest absence."""
    home: Return
    """What the camera found at that revisit."""
    visits: tuple[Return, ...]
    """What it found at other revisits, evenly spaced among those whose poses are closest."""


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
    values: dict[str, Series]
    """The values of those metrics that are not missing."""


class CourseReader:
    """The reader of a rollout's `Course`."""

    version = "revisit/course/1"
    reading = Course

    def __init__(self, decoding: Decoding) -> None:
        self._decoding = decoding

    def read(self, evidence: Rollout) -> Course:
        """Measure the camera's travel and any replay, and compare the frames of some revisits."""
        mined, footage, greys = self._decoding.mined, self._decoding.footage, self._decoding.spools[1]
        chosen = [mined.home, *subsample(mined.closest, _MOST_VISITS)]
        home, *visits = (compare_visits(footage.frames[first], footage.frames[last]) for first, last in chosen)
        return Course(
            frames=len(greys),
            pairs=mined.pairs,
            is_thinned=mined.is_thinned,
            travel=measure_travel(greys, footage.poses, mined.legs, footage.lens, evidence.depth),
            replayed=replayed_share(greys),
            longest=mined.home,
            home=home,
            visits=tuple(visits),
        )


class MetricReader:
    """The reader of one metric, and of the other metrics that the same measure gives."""

    def __init__(self, metric: str, options: MetricOptions, decoding: Decoding) -> None:
        _, self._measure, self._networks = METRICS[metric]
        self._metric, self._options, self._decoding = metric, options, decoding
        self._most = None if self._measure == "appearance" else options.pairs
        hashes = digest([options.loaded.get(each) for each in self._networks])[:16] if self._networks else "none"
        self.version = f"revisit/{self._measure}/1/pairs {self._most or 'all'}/weights {hashes}"
        self.reading = Inferred if self._networks else MetricValues

    def read(self, evidence: Rollout) -> MetricValues:
        """Apply the measure to the pairs of each type, or to a sample of them."""
        measure = _CLASSICAL.get(self._measure) or weights.measure_for(self._metric, self._options)
        chosen = {kind: subsample(pairs, self._most) for kind, pairs in self._decoding.mined.pairs.items()}
        every, footage = sorted({pair for pairs in chosen.values() for pair in pairs}), self._decoding.footage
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
    rollout, options, values = Rollout.of(record), RevisitOptions.of(context.options).revisit, dict[str, Series]()
    metrics = metrics_of(options.metrics, has_landmarks=bool(rollout.landmarks), has_judge=context.panel is not None)
    wanted = [name for name in metrics if name not in (*options.missing, *options.without)]
    readings = Readings()
    with Decoding(rollout) as decoding:
        course = context.read(CourseReader(decoding), rollout)
        for name in wanted:
            is_loaded = options.loaded.keys() >= set(METRICS[name].networks)
            if name != JUDGE and name not in values and is_loaded:
                values |= context.read(MetricReader(name, options, decoding), rollout).values
        if JUDGE in wanted and context.panel:
            step, key = len(record.steps) - 1, reading_key(rollout)
            raters = [Rater(judge, decoding, step) for judge in context.panel.judges]

            def rated(pair: Pair) -> float:
                shown = TwoFrames(rollout=key, pair=pair)
                readings.put[reading_key(shown)] = shown.text, step
                return fmean(context.read(rater, shown).score for rater in raters)

            values[JUDGE] = {kind: list(map(rated, subsample(pairs, RATED))) for kind, pairs in course.pairs.items()}
    kept = {name: series for name, series in values.items() if name.partition("/")[0] in wanted}
    return replace(readings, own=RevisitReadings(course, metrics, kept))
