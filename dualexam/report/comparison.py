"""Compares runs in pairs, on the cases that both runs of a pair scored, and says what a planned run could detect."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, Protocol

from pydantic import Field
from rich.console import RenderableType
from rich.text import Text

from ..core import Case, Frozen, InputError
from ..core.exam import exam_named
from ..core.results import categories_of
from ..core.runs import StoredEpisode, StoredRun
from ..stats import indices
from ..stats.intervals import holm, paired
from .boards import INDICES, check_comparable, graders_of, rescore_note
from .terminal import MOST_LINES, as_plain_text, new_table
from .wording import counted, plain

DISAGREEMENT, CORRELATION = 0.25, 0.3
"""What planning assumes: the share of cases that only one of two runs passes, and the correlation within a cluster."""


class Difference(Frozen):
    """The first run's score minus the second's, with its 95% interval, and its p-value before and after correction."""

    value: float
    low: float | None
    high: float | None
    p: float | None
    p_holm: float | None


class Flip(Frozen):
    """A case on which two runs succeeded at different rates."""

    case: str
    successes: tuple[float, float]
    """The share of each run's repeats that succeeded."""
    scores: tuple[float, float]


class RunPair(Frozen):
    """The paired comparison of two runs."""

    runs: tuple[str, str]
    configs: tuple[str, str]
    cases: int
    """The number of cases that both runs scored."""
    left_out: int
    """The number of cases that either run planned, but that were not scored by both."""
    unscored: int = 0
    """The number of cases that the first run scored, and that the second planned but has no score for."""
    indices: dict[str, Difference]
    categories: dict[str, Difference]
    flipped: tuple[Flip, ...]


class Comparison(Frozen):
    """The result of `dualexam compare`. It can be indexed and iterated as its `pairs`, and printed as its tables."""

    format: Literal[1] = 1
    pairs: tuple[RunPair, ...]
    notes: tuple[str, ...] = Field(default=(), exclude_if=lambda notes: not notes)
    """The warnings to show if the runs were all graded by another grader version than the installed one."""

    def __iter__(self) -> Iterator[RunPair]:  # type: ignore[override]
        return iter(self.pairs)

    def __getitem__(self, position: int) -> RunPair:
        return self.pairs[position]

    def __len__(self) -> int:
        return len(self.pairs)

    def __str__(self) -> str:
        return as_plain_text(render(self))


class Regression(Frozen):
    """Whether the second run of a pair is worse than the first, with the reason as a sentence."""

    found: bool
    index: str
    margin: float
    reason: str


class Source(Protocol):
    """What a comparison reads of a store, or of the runs that the viewer holds in memory."""

    def cases(self, run: str) -> list[Case]:
        """Return the cases that a run planned."""

    def episodes(self, run: str) -> list[StoredEpisode]:
        """Return the latest attempt at each episode of a run."""


@dataclass(frozen=True)
class _Side:
    """One run of a comparison, with its mean score and success on each case."""

    run: StoredRun
    cases: dict[str, Case]
    """Its cases by hash. The scores and successes have the same keys."""
    scores: dict[str, float]
    successes: dict[str, float]
    graders: tuple[str, ...]


def compare_runs(store: Source, runs: Sequence[StoredRun]) -> Comparison:
    """Compare every pair of runs, with Holm's correction for the number of comparisons.

    Raises `InputError` unless there are two or more different runs of one exam, group and grader version, and each pair
    has scored a case in common.
    """
    if len(runs) < 2 or len({run.id for run in runs}) < len(runs):
        raise InputError("name two or more different runs")
    if len(kinds := sorted({f"{run.info.exam} ({run.info.group})" for run in runs})) > 1:
        raise InputError(f"runs of different kinds cannot be compared: {', '.join(kinds)}", code="not_comparable")
    sides, exam = [_side(store, run) for run in runs], runs[0].info.exam
    check_comparable({side.run.id: side.graders for side in sides}, exam)
    pairs = [_pair(*two) for two in itertools.combinations(sides, 2)]
    for name in pairs[0].indices:
        _apply_holm([(pair.indices, name) for pair in pairs])
    _apply_holm([(pair.categories, name) for pair in pairs for name in pair.categories])
    notes = (rescore_note(side.run.id, side.graders, exam) for side in sides)
    return Comparison(pairs=tuple(pairs), notes=tuple(filter(None, notes)))


def regression(pair: RunPair, margin: float) -> Regression:
    """Decide whether the second run is significantly worse than the first, by more than `margin` points.

    The exam's first index decides. A second run that lacks too many scores to be ranked fails too, since it may have
    lost just the cases that got worse. Raises `InputError` if the cases give no interval.
    """
    name, gap = next(iter(pair.indices.items()), ("overall", None))
    base, new = (f"{config} ({run})" for config, run in zip(pair.configs, pair.runs, strict=True))
    if not indices.has_enough_scores(pair.cases + pair.unscored, pair.cases):
        reason = f"Regression: {new} has no score for {counted(pair.unscored, 'case')} that {base} scored."
        return Regression(found=True, index=name, margin=margin, reason=reason)
    if gap is None or gap.low is None:
        why = "these cases are one cluster. Run more specs" if gap else "this exam's indices have no paired difference"
        raise InputError(f"a regression cannot be tested, because {why}", code="not_comparable")
    verdict, place = ("Regression", "lies") if gap.low > margin else ("No regression was shown", "does not lie")
    reason = (
        f"{verdict}: {base} minus {new} is {gap.value:+.1f} [{gap.low:+.1f}, {gap.high:+.1f}] ({INDICES[name]}), "
        f"and the interval {place} wholly above the margin of {margin:g}."
    )
    return Regression(found=gap.low > margin, index=name, margin=margin, reason=reason)


def detectable_difference(categories: Sequence[indices.Category], weighting: indices.Weighting) -> float | None:
    """Return the difference in points that `compare` finds 80% of the time, on cases in clusters of these sizes.

    It assumes `DISAGREEMENT` and `CORRELATION`. Return None if not even a difference of 100 would be found so often.
    """
    from scipy.special import stdtrit

    weights = indices.category_weights(categories, weighting)
    variance = squares = 0.0
    for category, weight in zip(categories, weights, strict=True):
        for cluster in category.clusters:
            share = weight / sum(weights) * len(cluster) / sum(map(len, category.clusters))
            variance += share**2 * DISAGREEMENT * (CORRELATION + (1 - CORRELATION) / len(cluster))
            squares += share**2
    if not 0 < squares < 1 - 1e-9:
        return None
    freedom = 1 / squares - 1
    points = 100 * float(stdtrit(freedom, 0.975) + stdtrit(freedom, 0.8)) * math.sqrt(variance + squares**2)
    return points if points <= 100 else None


def render(comparison: Comparison) -> Iterator[RenderableType]:
    """Yield each pair's differences and flipped cases, for a terminal."""
    for pair in comparison.pairs:
        first, second = (f"{config} ({run})" for config, run in zip(pair.configs, pair.runs, strict=True))
        left_out = f"; {pair.left_out} left out, which only one or neither scored" if pair.left_out else ""
        yield plain(f"{first} minus {second}", "bold") + Text(
            f", on {counted(pair.cases, 'case')}{left_out}", "not bold"
        )
        table = new_table("", "difference", "95% interval", "p", "p (Holm)")
        whole = {INDICES[name]: each for name, each in pair.indices.items()} if len(pair.categories) > 1 else {}
        for name, each in [*whole.items(), *pair.categories.items()]:
            interval = "one cluster" if each.low is None else f"[{each.low:+.1f}, {each.high:+.1f}]"
            table.add_row(name, f"{each.value:+.1f}", interval, _format_p(each.p), _format_p(each.p_holm))
        yield from (table, "")
        if pair.flipped:
            flips = new_table("flipped", "successes", "scores")
            for flip in pair.flipped[:MOST_LINES]:
                flips.add_row(
                    flip.case, "{:.0%} vs {:.0%}".format(*flip.successes), "{:.1f} vs {:.1f}".format(*flip.scores)
                )
            more = len(pair.flipped) - MOST_LINES
            yield from (flips, f"... and {more} more in --json\n" if more > 0 else "")
    yield from (plain(note, "yellow") for note in comparison.notes)


def _side(store: Source, run: StoredRun) -> _Side:
    cases = {case.hash: case for case in store.cases(run.id)}
    hashes = {case.id: case_hash for case_hash, case in cases.items()}
    results: dict[str, list[tuple[float, bool]]] = {}
    episodes = store.episodes(run.id)
    for each in episodes:
        if each.key.variant is None and each.grade and each.grade.score is not None:
            results.setdefault(hashes[each.key.case], []).append((each.grade.score, bool(each.grade.success)))
    scores, successes = ({case: fmean(each[part] for each in own) for case, own in results.items()} for part in (0, 1))
    return _Side(run, cases, scores, successes, graders_of(episodes, run.info.exam))


def _pair(first: _Side, second: _Side) -> RunPair:
    both = sorted(first.scores.keys() & second.scores.keys(), key=lambda case: first.cases[case].id)
    if not both:
        raise InputError(f"runs {first.run.id} and {second.run.id} scored no case in common", code="not_comparable")
    info, gaps = first.run.info, {first.cases[case].id: first.scores[case] - second.scores[case] for case in both}
    categories = categories_of(info, [first.cases[case] for case in both], lambda case: [gaps[case.id]])
    return RunPair(
        runs=(first.run.id, second.run.id),
        configs=(info.name, second.run.info.name),
        cases=len(both),
        left_out=len(first.cases.keys() | second.cases.keys()) - len(both),
        unscored=len(first.scores.keys() & second.cases.keys()) - len(both),
        indices={name: _difference(categories, name) for name in exam_named(info.exam).weightings},
        categories={category.name: _difference([category], "overall") for category in categories},
        flipped=tuple(
            Flip(case=first.cases[case].id, successes=successes, scores=(first.scores[case], second.scores[case]))
            for case in both
            if len(set(successes := (first.successes[case], second.successes[case]))) > 1
        ),
    )


def _difference(categories: Sequence[indices.Category], weighting: indices.Weighting) -> Difference:
    found = paired([each.clusters for each in categories], indices.category_weights(categories, weighting))
    low, high = found.interval or (None, None)
    return Difference(value=found.value, low=low, high=high, p=found.p, p_holm=None)


def _apply_holm(family: Sequence[tuple[dict[str, Difference], str]]) -> None:
    """Set `p_holm` in a family of differences, each given as its mapping and its key."""
    adjusted = holm([among[name].p for among, name in family])
    for (among, name), p in zip(family, adjusted, strict=True):
        among[name] = among[name].model_copy(update={"p_holm": p})


def _format_p(value: float | None) -> str:
    return "-" if value is None else "<0.001" if value < 0.001 else f"{value:.3f}"
