"""Shows a report in a terminal: first what went wrong in each run, and then the runs side by side."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from ..core.exam import exam_named
from ..core.results import EpisodeResult, IndexResult, Results, RunResult
from ..core.spec import OWN_METRICS
from . import wording
from .boards import (
    INDICES,
    INTERVALS_NOTE,
    SCORE_TABLE_GROUP,
    Board,
    TextTable,
    boards,
    category_table,
    factors_of,
    footnotes,
    rescore_notes,
    rows_of,
    tables_of,
)
from .wording import counted, plain

_FEWEST_TO_MERGE = 4
"""The fewest episodes with the same failure and score that are shown as one line."""
MOST_LINES = 50
_BUDGET_FLAGS = {"budget_usd": " --budget-usd DOLLARS", "budget_tokens": " --budget-tokens N"}


def new_table(*headers: str, left: int = 1) -> Table:
    """Return an empty table whose first `left` columns are aligned left for words, and the rest right for numbers."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, header in enumerate(headers):
        table.add_column(plain(header), justify="left" if index < left else "right", overflow="fold")
    return table


def as_text(report: Results) -> str:
    """Return a report's tables and notes as plain text, without its failures."""
    return as_plain_text(render(report, failures=False))


def as_plain_text(parts: Iterable[RenderableType]) -> str:
    """Return text and tables as a wide terminal without colours shows them."""
    buffer = io.StringIO()
    Console(file=buffer, width=160).print(*parts, sep="\n")
    return buffer.getvalue()


def render(report: Results, *, failures: bool = True, most: int | None = MOST_LINES) -> Iterator[RenderableType]:
    """Yield each run's failures, in at most `most` lines, and then the report's tables and notes."""
    for run in report.runs if failures else ():
        yield from _failures(run, most)
    yield from (*tables(report), *_notes(report.runs))


def render_brief(report: Results) -> Iterator[RenderableType]:
    """Yield each leaderboard's indices and one failure of each run, with the warnings that apply to them."""
    for board in boards(report.runs):
        yield from (Text.assemble((board.title, "bold"), plain(f": {board.about}")), _indices(board))
        for run in board.runs:
            problems = ((each, wording.first_problem(each)) for each in run.episodes if not each.variant)
            for episode, problem in islice(((each, problem) for each, problem in problems if problem), 1):
                yield plain(f"{run.config} in {episode.case}: {problem}")
        yield ""
    yield from (plain(note, "yellow") for note in rescore_notes(report.runs))
    if any(run.group != SCORE_TABLE_GROUP for run in report.runs):
        yield plain(INTERVALS_NOTE, "dim")


def tables(report: Results) -> Iterator[RenderableType]:
    """Yield the tables of each leaderboard, and then those that set several runs side by side."""
    for board in boards(report.runs):
        yield from (Text.assemble((board.title, "bold"), plain(f": {board.about}")), _indices(board), "")
        if not board.is_score_table:
            yield from (_details(board.runs), "")
            if categories := category_table(board.runs):
                yield from (_table(categories, left=2), "")
            if board.exam.world == "environment" and (metrics := _metrics(board.runs)).rows:
                yield from (metrics, "")
            for each in tables_of(board.runs):
                yield from titled_table(each)
    for table in report.pairings:
        yield from titled_table(rows_of(table))


def coverage(run: RunResult) -> Text:
    """Return how many of a run's cases were scored, in yellow if some were not."""
    return Text(wording.coverage(run), "yellow" if run.coverage.scored < run.coverage.planned else "")


def _table(rows: TextTable, left: int) -> Table:
    table = new_table(*rows.header, left=left)
    for row in rows.rows:
        table.add_row(*map(plain, row))
    return table


def titled_table(rows: TextTable) -> Iterator[RenderableType]:
    """Yield a table between its title and its note."""
    yield from (plain(rows.title, "bold"), _table(rows, left=2 if rows.header[0] == "config" else 1))
    yield plain(f"{rows.note}\n" if rows.note else "", "dim")


def _name(run: RunResult) -> Text:
    return plain(run.config) + Text(" (control)" if run.control else "", "dim")


def _indices(board: Board) -> Table:
    headers = [part for name in board.indices for part in (INDICES[name], "rank")]
    table = new_table("config", *headers, "scored", *([] if board.is_score_table else ["fresh seeds"]))
    for run in board.runs:
        cells = (cell for name in board.indices for cell in (_index(run.indices[name]), board.rank(run, name)))
        fresh = [] if board.is_score_table else [Text(wording.fresh_seeds(run.indices[board.indices[0]]), "dim")]
        table.add_row(_name(run), *cells, coverage(run), *fresh)
    return table


def _index(index: IndexResult) -> Text:
    return Text(wording.score(index.value), "bold") + Text(
        wording.interval(index).rjust(15 if index.low is not None else 0), "not bold dim"
    )


def _details(runs: Sequence[RunResult]) -> Table:
    """Return a table of each run's success and cost, with its exam's factors or else with its endings."""
    factors = factors_of(runs[0])
    shares, words = {"success": "success", **factors}, ["config", "run"] if factors else ["config", "run", "endings"]
    table = new_table(*words, *shares.values(), "cost", left=len(words))
    for run in runs:
        endings = [] if factors else [wording.tally(run.endings)]
        figures = (wording.share(run.metrics.get(name)) for name in shares)
        table.add_row(plain(run.config), run.id, *endings, *figures, wording.cost(run.usage))
    return table


def _metrics(runs: Sequence[RunResult]) -> Table:
    """Return a table of the metrics that specs define, each as its mean over the cases that have it."""
    table = new_table("category", "metric", *(run.config for run in runs), left=2)
    for same in zip(*(run.categories for run in runs), strict=True):
        for name in sorted({name for each in same for name in each.metrics if name not in OWN_METRICS}):
            values = (f"{each.metrics[name]:.2f}" if name in each.metrics else "-" for each in same)
            table.add_row(same[0].category, name, *values)
    return table


def _failures(run: RunResult, most: int | None) -> Iterator[RenderableType]:
    by_problem: dict[str, list[tuple[str, str]]] = {}
    for episode in run.episodes:
        is_expected = run.control and exam_named(run.exam).world == "environment" and episode.reason is None
        is_expected |= episode.variant is not None and episode.outcome == "scored"
        if (problem := wording.first_problem(episode)) and not is_expected:
            repeat = f" #{episode.repeat}" if run.provenance and run.provenance.repeats > 1 else ""
            name = f"{episode.case} {episode.variant}" if episode.variant else episode.case
            by_problem.setdefault(problem, []).append((name + repeat, wording.score(episode.score)))
    rows = []
    for problem, cases in by_problem.items():
        if most is not None and len(cases) >= _FEWEST_TO_MERGE and len({score for _, score in cases}) == 1:
            cases = [(counted(len(cases), "episode"), cases[0][1])]
        rows += [(case, score, problem) for case, score in cases]
    if not rows:
        return
    rows.sort(key=lambda row: (row[1] != "-", row[0]))  # Those with no score come first.
    table = new_table("case", "score")
    table.add_column("first failure", overflow="fold")
    for case, score, problem in rows[:most]:
        table.add_row(case, score, plain(problem, "yellow" if score == "-" else ""))
    yield from (Text.assemble(_name(run), style="bold"), table)
    if most is not None and len(rows) > most:
        yield Text(f"... and {len(rows) - most} more: dualexam report {run.id} --all", "dim")
    yield ""


def _resume_may_fix(episode: EpisodeResult) -> bool:
    return episode.outcome == "invalid" and episode.reason_code != "spec_fault"


def _notes(runs: Sequence[RunResult]) -> Iterator[RenderableType]:
    for run in runs:
        coverage = run.coverage
        left = {"invalid": coverage.invalid, "unsupported": coverage.unsupported}
        left["unfinished"] = coverage.planned - coverage.scored - coverage.invalid - coverage.unsupported
        if run.group != SCORE_TABLE_GROUP and any(left.values()):
            missing = ", ".join(f"{count} {what}" for what, count in left.items() if count)
            state = {"stopped": f" It stopped because {run.reason}", "running": " It is running"}.get(run.status, "")
            can_resume = run.status == "stopped" or (
                run.status == "finished" and any(map(_resume_may_fix, run.episodes))
            )
            flag = _BUDGET_FLAGS.get(run.reason_code or "", "")
            advice = f" To go on: dualexam resume {run.id}{flag}" if can_resume else ""
            yield plain(f"{run.config}: {missing}.{state and state.rstrip('.') + '.'}{advice}", "yellow")
        yield from (plain(f"{run.config}: {note}.") for note in wording.remarks(run))
    warnings = set(rescore_notes(runs))
    yield from (plain(note, "yellow" if note in warnings else "dim") for note in footnotes(runs))
