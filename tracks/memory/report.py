"""The parts that the reports of reveal and persist share: percentages, diagnoses, and the results of a revision."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from dualexam.core import Case, GradedRun
from dualexam.core.results import Curves, EpisodeResult, Figure, Scores, Table, categories_of
from dualexam.stats.intervals import PairedDifference, holm, paired

from .last_shot import TOLD, Arm, LastShot, Revision, Selector

Groups = Mapping[str, Sequence[Case]]
"""Cases, by the name under which a table shows them."""

Pick = Callable[[Sequence[EpisodeResult]], EpisodeResult]
"""Chooses one of an original and its candidates, which are given in order."""
_KEPT_HEADINGS: dict[Selector, str] = {"oracle": "kept (oracle estimate)", "target-blind": "kept (target-blind)"}
NOTE = (
    "Revision does not show that a state was stored. An oracle estimate picks by the scorer that it is reported by, "
    "and a prompt that names the target needs no memory."
)


def share(run: GradedRun, measure: str | Callable[[EpisodeResult], float | None]) -> Scores:
    """Return a measure from 0 to 1 as scores from 0 to 100, over the episodes that have it. A string names a metric."""

    def values(case: Case) -> list[float]:
        scored = filter(None, run.scored(case))
        found = (each.metrics.get(measure) if isinstance(measure, str) else measure(each) for each in scored)
        return [100.0 * value for value in found if value is not None]

    return values


def with_count(run: GradedRun, values: Scores, cases: Sequence[Case]) -> Figure:
    """Return the mean of these values as a figure with its count, and with no interval."""
    return run.figure(values, cases).model_copy(update={"low": None, "high": None})


def diagnoses(run: GradedRun, groups: Groups, names: Sequence[str], note: str) -> Table:
    """Return a table of how many episodes of each group got each of the diagnoses in `names`."""
    tallies = {
        name: Counter(each.labels["diagnosis"] for case in cases for each in run.scored(case) if each)
        for name, cases in groups.items()
    }
    rows = tuple(
        (name, *(Figure(value=tally[name], digits=0) for tally in tallies.values()))
        for name in names
        if any(tally[name] for tally in tallies.values())
    )
    return Table(title="Diagnoses", columns=("episodes", *groups), rows=rows, note=note)


def chained(run: GradedRun) -> list[str]:
    """Return a note if any of the run's episodes were chained from last frames, and otherwise an empty list."""
    count = sum("seams" in each.metrics for each in run.episodes if each.variant is None)
    words = "were chained from last frames only, so the generator saw nothing earlier that it could remember"
    return [f"{run.info.name}: {count} of its episodes {words}."] if count else []


def last_shot(episode: EpisodeResult) -> LastShot:
    """Return the result of an episode's last shot."""
    return LastShot.model_validate(episode.details["last_shot"])


def keep(selector: Selector, most: int) -> Pick:
    """Return a selector's choice among the original and its first `most` candidates. Ties go to the earlier one."""
    merit = "is_right" if selector == "oracle" else "is_legible"
    return lambda shots: max(shots[: most + 1], key=lambda each: getattr(last_shot(each), merit))


def difference(run: GradedRun, cases: Sequence[Case], one: Scores, other: Scores) -> PairedDifference | None:
    """Return the paired difference of two measures over the episodes that have both, or None if none has."""

    def gaps(case: Case) -> list[float]:
        return [a - b for a, b in zip(one(case), other(case), strict=True) if a is not None and b is not None]

    categories = categories_of(run.info, [case for case in cases if gaps(case)], gaps)
    return paired([each.clusters for each in categories], [1.0] * len(categories)) if categories else None


def as_figure(found: PairedDifference | None) -> Figure:
    """Return a difference as a figure with its interval. None gives an empty figure."""
    low, high = (found and found.interval) or (None, None)
    return Figure(value=found.value if found else None, low=low, high=high)


@dataclass(frozen=True)
class Arms:
    """The results of a revision on some cases: how often each arm and selector gets the last shot right."""

    run: GradedRun
    settings: Revision
    cases: Sequence[Case]
    title: str

    def tables(self) -> Iterator[Table]:
        """Yield the table of each arm's rate of success, and the table of paired differences."""
        yield self._success_table()
        yield self._difference_table()

    def curves(self) -> Iterator[Curves]:
        """Yield, for each selector, how each arm's rate of success grows with the number of candidates."""
        counts = range(self.settings.candidates + 1)
        for selector in self.settings.selectors:
            lines: dict[str, tuple[float | None, ...]] = {
                arm: tuple(self._figure(self._right(arm, keep(selector, most))).value for most in counts)
                for arm in self.settings.arms
            }
            chance = tuple(self._chance(1 + most * (selector == "oracle")).value for most in counts)
            name = "running best (oracle estimate)" if selector == "oracle" else "kept clip (target-blind)"
            lines |= {"chance": chance} if chance[0] is not None else {}
            yield Curves(title=f"{self.title}: {name}", along="candidates", lines=lines, first=0)

    def metrics(self, prefix: str) -> dict[str, float]:
        """Return each arm's rate of success under each way of picking, with names that begin with `prefix`."""
        found = {
            f"{prefix}{arm}_{key}".replace("-", "_"): self._figure(self._right(arm, pick)).value
            for arm in self.settings.arms
            for key, (_, pick, _) in self._picks.items()
        }
        return {name: value for name, value in found.items() if value is not None}

    @property
    def _picks(self) -> dict[str, tuple[str, Pick, int]]:
        """Each way of picking, with its heading and the number of tries that it would give a guess."""
        most, picks = self.settings.candidates, dict[str, tuple[str, Pick, int]]()
        if "oracle" in self.settings.selectors:
            picks["best"] = f"best of {most} (oracle estimate)", _best_candidate, most
        for selector in self.settings.selectors:
            picks[f"kept_{selector}"] = (
                _KEPT_HEADINGS[selector],
                keep(selector, most),
                1 + most * (selector == "oracle"),
            )
        return picks

    def _success_table(self) -> Table:
        picks, before = self._picks.values(), self._figure(self._original)
        rows: list[tuple[str | Figure, ...]] = [
            (arm, self._how_often_named(arm), *(self._figure(self._right(arm, pick)) for _, pick, _ in picks))
            for arm in self.settings.arms
        ]
        kept = ["" if pick is _best_candidate else before for _, pick, _ in picks]
        rows += [("original", "", *kept), ("chance", "", *(self._chance(tries) for *_, tries in picks))]
        if self.run.info.has_second_judge:
            for arm in self.settings.arms:
                reread = (self._of_picked(arm, pick, lambda each: each.metrics.get("reread")) for _, pick, _ in picks)
                rows.append((f"{arm}, by the second judge", "", *map(self._figure, reread)))
        note = (
            "How often the last shot is right. Best is among the candidates alone, and kept may be the original. "
            "A target-blind selector keeps the first that did as it was asked and can be read."
        )
        columns = ("arm", "names the target", *(heading for heading, _, _ in picks))
        return Table(title=self.title, columns=columns, rows=tuple(rows), note=note)

    def _difference_table(self) -> Table:
        (first, *others), picks = self.settings.arms, self._picks
        compared: dict[tuple[str, str], tuple[Scores, Scores]] = {}
        for heading, pick, _ in (each for key, each in picks.items() if key != "best"):
            for arm in self.settings.arms:
                compared[f"{arm} - original", heading] = self._right(arm, pick), self._original
        heading, pick, _ = next(iter(picks.values()))
        for arm in others:
            compared[f"{first} - {arm}", heading] = self._right(first, pick), self._right(arm, pick)
        found = [difference(self.run, self.cases, *pair) for pair in compared.values()]
        adjusted = holm([each.p if each else None for each in found])
        rows = tuple(
            (*names, as_figure(each), Figure(value=p, digits=3))
            for names, each, p in zip(compared, found, adjusted, strict=True)
        )
        return Table(title=f"{self.title}: paired differences", columns=("pair", "of", "points", "p (Holm)"), rows=rows)

    def _how_often_named(self, arm: Arm) -> str:
        variants = self.settings.variants(arm)
        shots = [each for case in self.cases for name in variants for each in self.run.scored(case, name) if each]
        named = sum(bool(last_shot(each).named) for each in shots)
        return f"{'could' if arm in TOLD else 'could not'}; {named} of {len(shots)} did"

    def _original(self, case: Case) -> list[float | None]:
        return [100.0 * last_shot(each).is_right if each else None for each in self.run.scored(case)]

    def _right(self, arm: Arm, pick: Pick) -> Scores:
        return self._of_picked(arm, pick, lambda each: last_shot(each).is_right)

    def _of_picked(self, arm: Arm, pick: Pick, measure: Callable[[EpisodeResult], float | None]) -> Scores:
        """Return a measure of the episode that `pick` chooses.

        A case that lacks a candidate has no value, because it had fewer tries than the figure for chance assumes.
        """

        def value(shots: Sequence[EpisodeResult | None]) -> float | None:
            whole = [each for each in shots if each]
            measured = measure(pick(whole)) if len(whole) == len(shots) else None
            return None if measured is None else 100.0 * measured

        variants = (None, *self.settings.variants(arm))
        return lambda case: list(map(value, zip(*(self.run.scored(case, name) for name in variants), strict=True)))

    def _chance(self, tries: int) -> Figure:
        def scores(case: Case) -> list[float]:
            chances = [chance for each in self.run.scored(case) if each and (chance := last_shot(each).chance)]
            return [100 * (1 - (1 - fmean(chances)) ** tries)] if chances else []

        return Figure(value=self.run.index(scores, self.cases).value)

    def _figure(self, scores: Scores) -> Figure:
        figure = self.run.figure(scores, self.cases)
        return figure.model_copy(update={"count": None}) if figure.count == len(self.cases) else figure


def _best_candidate(shots: Sequence[EpisodeResult]) -> EpisodeResult:
    return keep("oracle", len(shots))(shots[1:])
