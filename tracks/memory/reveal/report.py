"""Builds the results of a run of the delayed-reveal suite."""

from collections.abc import Callable, Sequence
from typing import get_args

from dualexam.core import Analysis, Case, GradedRun
from dualexam.core.results import EpisodeResult, Figure, Scores, Table
from dualexam.core.reveal import GAP, REVEAL, SETUP

from ..last_shot import RevisionOptions
from ..report import NOTE, Arms, Groups, chained, diagnoses, last_shot, share, with_count
from .stages import RevealDiagnosis

_STAGES = ("setup", "leak", "move", "readable", "inside")
_SOURCE_NOTE = (
    "Adapted from MIST (arXiv 2610.23542), not official: the cases are our own, and so are reveal's formula, the twins "
    "and memory."
)


def analyse(run: GradedRun) -> Analysis:
    """Return the indices `memory` and `reveal`, with tables of the stages, the diagnoses and any revision."""
    operations = run.categories
    groups = {**operations, "all": run.cases} if len(operations) > 1 else operations
    reveal, chance = run.scores, share(run, lambda each: last_shot(each).chance)
    memory, chance_of_both = (
        _of_twins(run, lambda each: bool(each.success)),
        _of_twins(run, lambda e: last_shot(e).chance),
    )
    rows = tuple(
        (
            name,
            run.figure(memory, cases),
            _plain(run, chance_of_both, cases),
            run.figure(reveal, cases),
            _plain(run, chance, cases),
        )
        for name, cases in groups.items()
    )
    note = "Memory needs both twins right, with good setups and no leak. Chance is what a guess scores on average."
    tables = [
        Table(title="Operations", columns=("operation", "memory", "chance", "reveal", "chance"), rows=rows, note=note),
        _stages(run, groups),
        diagnoses(
            run, groups, get_args(RevealDiagnosis), "The first stage that failed. Never opened is not forgetting."
        ),
        _prompts_and_cuts(run),
        *([_reread(run)] if run.info.has_second_judge else []),
    ]
    chances = {"chance_memory": run.index(chance_of_both).value, "chance_reveal": run.index(chance).value}
    metrics = {name: value for name, value in chances.items() if value is not None}
    indices, notes = {"memory": run.index(memory), "reveal": run.index(reveal)}, [_SOURCE_NOTE, *chained(run)]
    if (settings := RevisionOptions.of(run.info.options).revise) is None:
        return Analysis(indices, tables, (), metrics, notes)
    arms = Arms(run, settings, run.cases, "Revision")
    metrics |= arms.metrics("")
    return Analysis(indices, [*tables, *arms.tables()], list(arms.curves()), metrics, [*notes, NOTE])


def _of_twins(run: GradedRun, measure: Callable[[EpisodeResult], float | None]) -> Scores:
    """Return the product of a case's measure and its twin's at each repeat. A case with no twin does not count."""
    clusters: dict[str, list[Case]] = {}
    for case in run.cases:
        clusters.setdefault(case.cluster, []).append(case)

    def values(case: Case) -> list[float | None]:
        if len(twins := clusters[case.cluster]) != 2:
            return []
        pairs = zip(*map(run.scored, twins), strict=True)
        return [100.0 * (measure(one) or 0) * (measure(other) or 0) if one and other else None for one, other in pairs]

    return values


def _plain(run: GradedRun, values: Scores, cases: Sequence[Case]) -> Figure:
    return Figure(value=run.index(values, cases).value)


def _stages(run: GradedRun, groups: Groups) -> Table:
    rows = tuple(
        (name, *(with_count(run, share(run, stage), cases) for stage in _STAGES)) for name, cases in groups.items()
    )
    note = "Percent, and of how many cases. Readable is among those that moved, and inside among the readable."
    return Table(title="Stages", columns=("operation", *_STAGES), rows=rows, note=note)


def _prompts_and_cuts(run: GradedRun) -> Table:
    originals = [each for case in run.cases for each in run.scored(case) if each]
    named = [found for each in originals if isinstance(found := each.details["named"], dict)]
    cuts = [each.metrics["hard_cuts"] for each in originals if "hard_cuts" in each.metrics]
    naming = (f"{sum(str(step) in found for found in named)} of {len(named)}" for step in (SETUP, GAP, REVEAL))
    row = (*naming, f"{sum(map(bool, cuts))} of {len(cuts)}" if cuts else "-")
    columns = ("setups that name the target", "gaps that do", "reveals that do", "videos with a hard cut")
    return Table(title="Prompts and cuts", columns=columns, rows=(row,), note="A hard cut is not a memory score.")


def _reread(run: GradedRun) -> Table:
    from dualexam.stats.agreement import kappa_of_counts

    counts: dict[str, list[list[int]]] = {}
    for case in run.cases:
        for each in filter(None, run.scored(case)):
            cells = counts.setdefault(case.cluster, [[0, 0], [0, 0]])
            cells[bool(each.score)][bool(each.metrics["reread"])] += 1
    kappa = kappa_of_counts(list(counts.values())) if counts else None
    low, high = (kappa and kappa.interval) or (None, None)
    agrees = share(run, lambda each: bool(each.score) == bool(each.metrics["reread"]))
    figures = (run.figure(values) for values in (run.scores, share(run, "reread"), agrees))
    row = (*figures, Figure(value=kappa.value if kappa else None, low=low, high=high, digits=2))
    columns = ("reveal", "by the second judge", "agreement", "kappa")
    return Table(title="The last frames, reread", columns=columns, rows=(row,), note="The second judge has no vote.")
