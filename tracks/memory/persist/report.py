"""Builds the results of a run of the persistence suite. Its two axes are never merged."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, cast, get_args

from dualexam.core import Analysis, Case, GradedRun
from dualexam.core.results import Curves, EpisodeResult, Figure, Scores, Table

from ..last_shot import RevisionOptions
from ..report import NOTE, Arms, Groups, as_figure, chained, diagnoses, difference, share, with_count
from .visits import PersistDiagnosis

_GATES = {"started": "event started", "left": "subject left", "came_back": "view came back"}
_PARTS = ("identity", "shape", "place")
_LOOP_MEASURES = ("is_gated", "score", *_PARTS, "drift")
_SOURCE_NOTE = (
    "Adapted from WorldMemBench (arXiv 2610.19063), WRBench (2606.20545) and MBench (2606.00793), not official: the "
    "cases and their readers are our own."
)


def analyse(run: GradedRun) -> Analysis:
    """Return an index for each axis, with tables of the gates, the loops, the diagnoses and any revision."""
    axes = run.categories
    rows = {axis: _scores(run, cases) for axis, cases in axes.items()}
    metrics = {
        f"{_key(axis)}_{name}": figure.value
        for axis, figures in rows.items()
        for name, figure in zip(("c", "s", "c_times_s", "harmonic", "chance"), figures, strict=True)
        if figure.value is not None
    }
    note = "C is the share of cases that pass every gate, and S their mean score. Chance is what a guess scores in S."
    columns = ("axis", "C", "S", "C × S", "2SC/(S + C)", "chance")
    tables = [
        Table(title="Axes", columns=columns, rows=tuple((axis, *row) for axis, row in rows.items()), note=note),
        _gates(run, axes),
        _per_loop(run, axes),
        diagnoses(run, axes, get_args(PersistDiagnosis), "The first gate or loop that failed."),
    ]
    curves, notes = list[Curves](), [_SOURCE_NOTE, *chained(run)]
    if settings := RevisionOptions.of(run.info.options).revise:
        notes.append(NOTE)
        for axis, cases in axes.items():
            arms = Arms(run, settings, cases, f"Revision of the last return, {axis}")
            tables, curves = [*tables, *arms.tables()], [*curves, *arms.curves()]
            metrics |= arms.metrics(f"{_key(axis)}_")
    indices = {_key(axis): run.index(run.scores, cases) for axis, cases in axes.items()}
    return Analysis(indices, tables, curves, metrics, notes)


def _key(axis: str) -> str:
    return axis.replace("-", "_")


def _scores(run: GradedRun, cases: Sequence[Case]) -> tuple[Figure, ...]:
    gated, kept = (run.figure(share(run, name), cases) for name in ("gates", "kept"))
    c, s = gated.value, kept.value or 0.0
    harmonic = None if c is None else 2 * s * c / (s + c) if c else 0.0
    chance = run.index(share(run, lambda each: cast(float | None, each.details["chance"])), cases).value
    product = run.figure(run.scores, cases)
    return gated, kept, product, Figure(value=harmonic, count=gated.count), Figure(value=chance)


def _gates(run: GradedRun, axes: Groups) -> Table:
    rows = tuple((axis, *(with_count(run, share(run, gate), cases) for gate in _GATES)) for axis, cases in axes.items())
    note = "In every loop. A view that comes back to a new room passes the gate, and scores 0."
    return Table(title="Gates", columns=("axis", *_GATES.values()), rows=rows, note=note)


def _loops(episode: EpisodeResult) -> list[dict[str, Any]]:
    return cast(list[dict[str, Any]], episode.details["loops"])


def _in_loop(run: GradedRun, number: int, name: str) -> Scores:
    """Return one measure of one loop. All but `is_gated` count only the episodes that passed this loop's gates."""

    def measure(episode: EpisodeResult) -> float | None:
        loop = next(iter(_loops(episode)[number:]), None)
        is_counted = loop is not None and (loop["is_gated"] or name == "is_gated")
        return (loop | loop["parts"]).get(name) if loop and is_counted else None

    return share(run, measure)


def _per_loop(run: GradedRun, axes: Groups) -> Table:
    def rows(axis: str, cases: Sequence[Case]) -> Iterator[tuple[str | Figure, ...]]:
        for number in range(max((len(_loops(each)) for case in cases for each in run.scored(case) if each), default=0)):
            gated, kept, *rest = (with_count(run, _in_loop(run, number, each), cases) for each in _LOOP_MEASURES)
            yield f"{axis}, loop {number + 1}", gated, kept, *(Figure(value=each.value) for each in rest)
        last, first = (share(run, _when_gated(number)) for number in (-1, 0))
        yield f"{axis}, last - first", "", as_figure(difference(run, cases, last, first)), *[""] * 4

    note = (
        "Last - first is the drift across loops, over the gated cases. View drift is in percent of the frame's width."
    )
    listed = tuple(row for axis, cases in axes.items() for row in rows(axis, cases))
    return Table(title="Loops", columns=("loop", "C", "S", *_PARTS, "view drift"), rows=listed, note=note)


def _when_gated(number: int) -> Callable[[EpisodeResult], float | None]:
    return lambda each: _loops(each)[number]["score"] if each.metrics["gates"] else None
