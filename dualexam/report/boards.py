"""Sorts a report's runs into leaderboards: what every format shows, in the order that it shows it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .grader_versions import board_key, needs_rescoring, rescore_notes
from .probe_errors import citations
from .results import Report, RunResult
from .score_table import GROUP
from .wording import counted


class _Names(dict[str, str]):
    def __missing__(self, index: str) -> str:
        return index.replace("_", " ").replace("nmr", "NMR")


INDICES = _Names(overall="Overall", case_weighted="case-weighted", equal_domain="equal-domain")
FACTORS = {"effect": "effect", "preservation": "preservation", "lost_frames": "lost frames"}
"""The metrics that are shown beside every world-model score, each with its heading."""
_TRACKS = {"agent": "Agent track", "wm": "World-model track", "pilot": "Coupled pilot", "memory": "Memory"}


@dataclass(frozen=True)
class Board:
    """Runs on the same cases, in the same group, under the same grader. Each list has its best run first."""

    ranked: Sequence[RunResult]
    unranked: Sequence[RunResult]
    controls: Sequence[RunResult]

    @property
    def runs(self) -> list[RunResult]:
        return [*self.ranked, *self.unranked, *self.controls]

    @property
    def track(self) -> str:
        return ", ".join(filter(None, [_TRACKS[self.runs[0].track], self.runs[0].memory_suite]))

    @property
    def is_score_table(self) -> bool:
        return self.runs[0].group == GROUP

    @property
    def factors(self) -> dict[str, str]:
        """Return the metrics to show beside each score on this board, each with its heading."""
        return FACTORS if self.runs[0].track == "wm" and not self.is_score_table else {}

    @property
    def about(self) -> str:
        run = self.runs[0]
        coverage, inventory = run.coverage, run.inventory
        if self.is_score_table:
            about = f"a table of scores over {counted(coverage.planned, 'case')}"
        elif inventory.suite == "custom":
            about = f"{counted(coverage.planned, 'custom case')}, {run.group}"
        else:
            named = [f"inventory {inventory.version}", *[f"suite {inventory.suite}"] * (inventory.suite != "full")]
            named += [f"split {inventory.split}"] * (inventory.split != "public")
            about = f"{coverage.planned:,} of {coverage.inventory:,} cases ({', '.join(named)}), {run.group}"
        if needs_rescoring(run):
            about += f", grader {' mixed with '.join(run.graders)}"
        lacks = "; ".join(dict.fromkeys(each.partial for each in self.runs if each.partial))
        return about + (f", partial: {lacks}" if lacks else ", partial" * (coverage.planned < coverage.inventory))

    @property
    def indices(self) -> list[str]:
        """Without those that must equal another."""
        run = self.runs[0]
        if run.track in ("pilot", "memory"):
            return list(run.indices)
        if len(run.categories) == 1:
            return list(run.indices)[:1]
        repeats_overall = "overall" in run.indices and len({category.cases for category in run.categories}) == 1
        return [name for name in run.indices if not (repeats_overall and name == "case_weighted")]

    def rank(self, run: RunResult, index: str) -> str:
        """With the places gained since the first index, such as `2 (+4)`."""
        first, rank = run.indices[self.indices[0]].rank, run.indices[index].rank
        if first is None or rank is None:
            return "-"
        return f"{rank} ({first - rank:+d})" if rank != first else str(rank)


def boards(report: Report) -> list[Board]:
    groups: dict[tuple[str, ...], tuple[list[RunResult], ...]] = {}
    for run in report.runs:
        ranked, unranked, controls = groups.setdefault(board_key(run), ([], [], []))
        (controls if run.control else unranked if _first(run)[0] == 0 else ranked).append(run)
    return [Board(*(sorted(runs, key=_first) for runs in group)) for group in groups.values()]


def footnotes(runs: Sequence[RunResult]) -> Iterator[str]:
    if any(run.coverage.scored < run.coverage.planned for run in runs):
        yield "A case with no score is not a zero: bounds put all of them at 0, and at 100."
    yield from dict.fromkeys(note for run in runs for note in run.notes)
    yield from rescore_notes(runs)
    yield from citations(runs)
    if any(run.group != GROUP for run in runs):
        yield "[ ] is a 95% interval. These cases are dualexam's own: no score is comparable with a paper's."
    if any(run.group == GROUP for run in runs):
        yield "Rows of a score table were measured elsewhere, and are not comparable with dualexam's runs."


def _first(run: RunResult) -> tuple[int, float]:
    index = next(iter(run.indices.values()))
    return index.rank or 0, -(index.value or 0.0)
