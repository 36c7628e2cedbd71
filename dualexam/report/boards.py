"""Sorts runs into leaderboards, and builds the rows of text that every output format shows.

Runs that different versions of the grader scored are kept apart, with a note on how to bring them together.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..core import Exam, InputError
from ..core.exam import exam_named
from ..core.results import Curves, RunResult, Table
from ..core.runs import StoredEpisode
from ..grading.versions import current_version, is_older, relevant_version
from . import wording
from .wording import counted

SCORE_TABLE_GROUP = "scores"
"""The group of results that were read from a score table. It keeps them from being ranked beside runs."""

FACTORS = {"effect": "effect", "preservation": "preservation", "lost_frames": "lost frames"}
"""The metrics that are shown beside the score of any episode that has them, each with its heading."""


class _IndexHeadings(dict[str, str]):
    """The headings of indices. An index that is not listed gets a heading that is made from its name."""

    def __missing__(self, index: str) -> str:
        return index.replace("_", " ").replace("nmr", "NMR")


INTERVALS_NOTE = (
    "[ ] is a 95% interval for other tasks of this kind, so a few tasks give a wide one even at a perfect score. "
    "The one marked 'fresh seeds' is for these same tasks."
)

INDICES = _IndexHeadings(overall="Overall", case_weighted="case-weighted", equal_domain="equal-domain")


@dataclass(frozen=True)
class Board:
    """Runs on the same cases, in the same group, under the same grader. Each list has its best run first."""

    ranked: Sequence[RunResult]
    unranked: Sequence[RunResult]
    controls: Sequence[RunResult]

    @property
    def runs(self) -> list[RunResult]:
        """All its runs: the ranked ones, then the unranked ones, then the controls."""
        return [*self.ranked, *self.unranked, *self.controls]

    @property
    def exam(self) -> Exam:
        """The exam of its runs."""
        return exam_named(self.runs[0].exam)

    @property
    def title(self) -> str:
        """The heading of the board."""
        return self.exam.title

    @property
    def is_score_table(self) -> bool:
        """Whether its rows were measured elsewhere, and read from a score table."""
        return self.runs[0].group == SCORE_TABLE_GROUP

    @property
    def factors(self) -> dict[str, str]:
        """The metrics to show beside each score on this board, each with its heading."""
        return {} if self.is_score_table else factors_of(self.runs[0])

    @property
    def about(self) -> str:
        """A phrase that says which cases, group and grader the board is for."""
        run = self.runs[0]
        coverage, inventory = run.coverage, run.inventory
        if self.is_score_table:
            about = f"a table of scores over {counted(coverage.planned, 'case')}"
        elif inventory.suite == "custom":
            about = f"{counted(coverage.planned, 'custom case')}, {run.group}"
        else:
            named = [f"inventory {inventory.version}"]
            if inventory.suite != "full":
                named.append(inventory.suite if inventory.suite.startswith("level ") else f"suite {inventory.suite}")
            if inventory.split != "public":
                named.append(f"split {inventory.split}")
            about = f"{coverage.planned:,} of {coverage.inventory:,} cases ({', '.join(named)}), {run.group}"
        if needs_rescoring(run):
            about += f", grader {' mixed with '.join(run.graders)}"
        lacks = "; ".join(dict.fromkeys(each.partial for each in self.runs if each.partial))
        if lacks:
            return f"{about}, partial: {lacks}"
        return f"{about}, partial" if coverage.planned < coverage.inventory else about

    @property
    def indices(self) -> list[str]:
        """The names of the indices to show. An index that must equal an earlier one is left out."""
        run = self.runs[0]
        if not run.indices.keys() <= set(self.exam.weightings):
            return list(run.indices)
        if len(run.categories) == 1:
            return list(run.indices)[:1]
        repeats_overall = "overall" in run.indices and len({category.cases for category in run.categories}) == 1
        return [name for name in run.indices if not (repeats_overall and name == "case_weighted")]

    def rank(self, run: RunResult, index: str) -> str:
        """Return a run's rank by an index, with the places that it gains over the first index, such as `2 (+4)`."""
        first, rank = run.indices[self.indices[0]].rank, run.indices[index].rank
        if first is None or rank is None:
            return "-"
        return f"{rank} ({first - rank:+d})" if rank != first else str(rank)


class TextTable(NamedTuple):
    """A table whose cells are already formatted as text."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str


def boards(runs: Iterable[RunResult]) -> list[Board]:
    """Group runs into leaderboards, in the order in which each board's first run is given."""
    groups: dict[tuple[str, ...], tuple[list[RunResult], ...]] = {}
    for run in runs:
        ranked, unranked, controls = groups.setdefault(board_key(run), ([], [], []))
        (controls if run.control else unranked if _sort_key(run)[0] == 0 else ranked).append(run)
    return [Board(*(sorted(each, key=_sort_key) for each in group)) for group in groups.values()]


def graders_of(episodes: Iterable[StoredEpisode], exam: str) -> tuple[str, ...]:
    """Return the grader versions that these episodes' scores depend on. An episode with no score has none."""
    stored = {each.grader for each in episodes if each.grader and each.grade and each.grade.score is not None}
    return tuple(sorted({relevant_version(version, exam) for version in stored}))


def needs_rescoring(run: RunResult) -> bool:
    """Return whether any of the run's scores comes from another grader version than the installed one."""
    return any(version != current_version(run.exam) for version in run.graders)


def grader_key(run: RunResult) -> tuple[str, ...]:
    """Return a key that two runs share only if one version gave all their scores."""
    if len(run.graders) > 1:
        return (*run.graders, run.id)
    return run.graders or (current_version(run.exam),)


def board_key(run: RunResult) -> tuple[str, ...]:
    """Return a key that runs share if they may be ranked together: their cases, their group and their grader."""
    return (run.inventory.hash, run.group, *grader_key(run))


def rescore_note(run: str, graders: Sequence[str], exam: str) -> str | None:
    """Return the sentences that tell the user to rescore a run, or None if its grader is the installed one."""
    current, command = current_version(exam), f"dualexam rescore {run}"
    if len(graders) > 1:
        return (
            f"Run {run} mixes scores from graders {' and '.join(graders)}, so it is not ranked or compared. "
            f"To grade all of it with {current}, run: {command}"
        )
    if not graders or graders[0] == current:
        return None
    which = "which has been corrected since" if is_older(graders[0], exam) else "which is not the installed one"
    return (
        f"Run {run} was scored by grader {graders[0]}, {which}, so it is only ranked and compared with runs of that "
        f"grader. To grade it with {current}, run: {command}"
    )


def rescore_notes(runs: Iterable[RunResult]) -> Iterator[str]:
    """Yield a note for each run that needs to be rescored."""
    return filter(None, (rescore_note(run.id, run.graders, run.exam) for run in runs))


def check_comparable(graders_by_run: Mapping[str, Sequence[str]], exam: str) -> None:
    """Raise `InputError` unless one version of the grader gave all the scores of these runs."""
    if len({version for graders in graders_by_run.values() for version in graders}) > 1:
        notes = filter(None, (rescore_note(run, graders, exam) for run, graders in graders_by_run.items()))
        message = "\n".join(["scores from different versions of the grader cannot be compared.", *notes])
        raise InputError(message, code="not_comparable")


def footnotes(runs: Sequence[RunResult]) -> Iterator[str]:
    """Yield the sentences that go under these runs' leaderboards."""
    if any(run.coverage.scored < run.coverage.planned for run in runs):
        yield "A case with no score is not a zero: bounds put all of them at 0, and at 100."
    yield from dict.fromkeys(note for run in runs for note in run.notes)
    yield from rescore_notes(runs)
    yield from citations(runs)
    if suites := {run.inventory.suite for run in runs if run.group != SCORE_TABLE_GROUP}:
        whose = "These cases" if "custom" not in suites else "The cases of an inventory"
        warning = f" {whose} are dualexam's own: no score is comparable with a paper's."
        yield f"{INTERVALS_NOTE}{warning if suites != {'custom'} else ''}"
    if any(run.group == SCORE_TABLE_GROUP for run in runs):
        yield "Rows of a score table were measured elsewhere, and are not comparable with dualexam's runs."


def factors_of(run: RunResult) -> dict[str, str]:
    """Return the metrics that a run's exam shows beside its score, each with its heading."""
    return {name: name.replace("_", " ") for name in exam_named(run.exam).factors}


def by_exam(runs: Iterable[RunResult]) -> Iterator[tuple[Exam, list[RunResult]]]:
    """Yield each exam that any of the runs took, with those runs."""
    groups: dict[str, list[RunResult]] = {}
    for run in runs:
        groups.setdefault(run.exam, []).append(run)
    return ((exam_named(name), own) for name, own in groups.items())


def citations(runs: Iterable[RunResult]) -> list[str]:
    """Return what the runs' exams say of how often their graders are wrong, each sentence once."""
    return list(dict.fromkeys(sentence for exam, own in by_exam(runs) for sentence in exam.citations(own)))


def category_table(runs: Sequence[RunResult]) -> TextTable | None:
    """Return each run's score in each category, or None if there is only one, or a generator's tables have it."""
    if len(runs[0].categories) < 2 or (runs[0].tables and exam_named(runs[0].exam).world == "generator"):
        return None
    rows = []
    for same in zip(*(run.categories for run in runs), strict=True):
        scores = (wording.score(e.score) + (f" ({e.scored} scored)" if e.scored < e.planned else "") for e in same)
        rows.append([same[0].domain, same[0].category, str(same[0].planned), *scores])
    return TextTable("Categories", ["domain", "category", "cases", *(run.config for run in runs)], rows, "")


def tables_of(runs: Sequence[RunResult], *, curves: bool = True) -> Iterator[TextTable]:
    """Yield the exam's own tables for these runs, and their curves as tables unless `curves` is False.

    Tables with the same title and columns are merged, with the runs side by side or one under another.
    """
    together: dict[tuple[str, tuple[str, ...]], list[tuple[RunResult, Table]]] = {}
    for run in runs:
        for table in (*run.tables, *map(_as_table, run.curves if curves else ())):
            together.setdefault((table.title, table.columns), []).append((run, table))
    for (title, columns), tables in together.items():
        named = len(runs) > 1
        if named and len(columns) == 2 and len({tuple(row[0] for row in table.rows) for _, table in tables}) == 1:
            lines = zip(*(table.rows for _, table in tables), strict=True)
            side_by_side = tuple((same[0][0], *(row[1] for row in same)) for same in lines)
            header = (columns[0], *(run.config for run, _ in tables))
            yield rows_of(tables[0][1].model_copy(update={"columns": header, "rows": side_by_side}))
            continue
        rows = [
            ["" if place else run.config, *map(wording.cell, row)] if named else list(map(wording.cell, row))
            for run, table in tables
            for place, row in enumerate(table.rows)
        ]
        note = " ".join(dict.fromkeys(table.note for _, table in tables if table.note))
        yield TextTable(title, ["config", *columns] if named else list(columns), rows, note)


def rows_of(table: Table) -> TextTable:
    """Return a table with its figures formatted as text."""
    return TextTable(table.title, table.columns, [list(map(wording.cell, row)) for row in table.rows], table.note)


def _sort_key(run: RunResult) -> tuple[int, float]:
    """Return a key that sorts runs by their first index: by rank, which is 0 if there is none, and then by value."""
    index = next(iter(run.indices.values()))
    return index.rank or 0, -(index.value or 0.0)


def _as_table(curves: Curves) -> Table:
    length = max(map(len, curves.lines.values()), default=0)
    rows = tuple(
        (name, *("-" if value is None else f"{value:.0f}" for value in line), *[""] * (length - len(line)))
        for name, line in curves.lines.items()
    )
    columns = (curves.along, *map(str, range(curves.first, curves.first + length)))
    return Table(title=curves.title, columns=columns, rows=rows, note=curves.note)
