"""Compares coupled runs: which agent does well with which generator, and how well each track predicts that."""

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

from dualexam.core.base import JsonObject
from dualexam.core.results import Figure, RunResult, Table
from dualexam.report.boards import board_key, grader_key

from .account import FEWEST_MODELS, prediction

_Pairs = dict[tuple[str, str], RunResult]
"""Coupled runs, by the names of their agent and their generator."""


def pairings(runs: Sequence[RunResult], others: Callable[[], Sequence[RunResult]]) -> list[Table]:
    """Return two tables for each set of two or more pairings that have the same cases and grader.

    One has the success of each pairing. The other correlates that with the models' scores on the agent and world-model
    tracks, whose runs `others` gives.
    """
    together: dict[tuple[str, ...], _Pairs] = {}
    for run in runs:
        if run.provenance and run.provenance.agent and run.indices["success"].value is not None:
            names = _name(run.provenance.agent), _name(run.provenance.model)
            together.setdefault((run.inventory.hash, *grader_key(run)), {})[names] = run
    tracks = others() if any(len(pairs) > 1 for pairs in together.values()) else ()
    return [
        table
        for pairs in together.values()
        if len(pairs) > 1
        for table in (_success_table(pairs), _prediction_table(pairs, tracks))
    ]


def _name(model: JsonObject) -> str:
    return ":".join(str(part) for part in (str(model["provider"]).rpartition("/")[2], model["model"]) if part)


def _success_table(pairs: _Pairs) -> Table:
    agents, generators = (list(dict.fromkeys(names[side] for names in pairs)) for side in (0, 1))

    def cell(run: RunResult | None) -> Figure | str:
        return Figure(**run.indices["success"].model_dump(include={"value", "low", "high"})) if run else ""

    rows = tuple((agent, *(cell(pairs.get((agent, each))) for each in generators)) for agent in agents)
    return Table(title="Success of each pairing", columns=("agent", *generators), rows=rows)


def _prediction_table(pairs: _Pairs, runs: Sequence[RunResult]) -> Table:
    rows: list[tuple[str | Figure, ...]] = []
    sides: tuple[tuple[str, str], ...] = (("agent track", "agent"), ("world-model track", "wm"))
    for side, (title, track) in enumerate(sides):
        successes = dict(_relative_successes(pairs, side))
        scores = _scores(track, runs, set(successes))
        found = prediction(list(scores.values()), [successes[name] for name in scores])
        reason = f"too few: {len(scores)} of the {FEWEST_MODELS} needed" if len(scores) < FEWEST_MODELS else "no spread"
        rows.append(
            (
                title,
                Figure(value=found[0], low=found[1], high=found[2], count=len(scores), digits=2) if found else reason,
            )
        )
    note = "Over the ranked models of that track. Each one's success is taken relative to its partners' means."
    return Table(
        title="How well each track predicts coupled success", columns=("", "correlation"), rows=tuple(rows), note=note
    )


def _relative_successes(pairs: _Pairs, side: int) -> Iterator[tuple[str, float]]:
    """Return each model's mean success, relative to the mean of each partner that it played with.

    Pairs that share a model are not independent, so each model gives one value. A strong or weak partner neither helps
    nor hurts it.
    """
    success = {names: run.indices["success"].value or 0.0 for names, run in pairs.items()}
    gaps: dict[str, list[float]] = {}
    for names, value in success.items():
        if len(peers := [each for other, each in success.items() if other[1 - side] == names[1 - side]]) > 1:
            gaps.setdefault(names[side], []).append(value - fmean(peers))
    return ((name, fmean(each)) for name, each in gaps.items())


def _scores(track: str, runs: Sequence[RunResult], names: set[str]) -> dict[str, float]:
    """Return each model's last score on a track, from the leaderboard that has the most of these models."""
    boards: dict[tuple[str, ...], dict[str, float]] = {}
    for run in runs:
        index = next(iter(run.indices.values()))
        if run.track == track and run.provenance and index.rank and (name := _name(run.provenance.model)) in names:
            boards.setdefault(board_key(run), {})[name] = index.value or 0.0
    return max(boards.values(), key=len, default={})
