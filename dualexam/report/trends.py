"""Follows a score across the values of a tag, such as the steps of a training run."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from ..core import Frozen, InputError
from ..core.errors import unknown
from ..core.results import IndexResult
from . import wording
from .boards import FACTORS, INDICES, boards
from .score_table import parse_number
from .summary import Report
from .terminal import new_table

_PLOT_WIDTH = 25


class TrendPoint(Frozen):
    """One run's score, at its value of the tag."""

    config: str
    value: str
    """The run's value of the tag."""
    position: float
    """Its place on the axis, from 0 to 1. Values are spaced in proportion if all are numbers, and otherwise evenly."""
    run: str
    index: IndexResult
    coverage: str
    factors: dict[str, float | None] = {}
    """The effect, the preservation and the share of lost frames, for a world model."""


class Trend(Frozen):
    """The first index of one leaderboard's runs, across the values of a tag."""

    title: str
    tag: str
    index: str
    points: tuple[TrendPoint, ...]

    @property
    def factor_headings(self) -> list[str]:
        """The headings of the factors that each of its points has."""
        return [FACTORS[name] for name in self.points[0].factors]


def trends(report: Report, tag: str) -> list[Trend]:
    """Return a trend for each leaderboard that has runs with the tag. Raises `InputError` if no run has it."""
    found = []
    for board in boards(report.runs):
        if not (runs := [run for run in board.runs if tag in run.tags]):
            continue
        name = board.indices[0]
        in_order = sorted(runs, key=lambda run: run.provenance.created if run.provenance else "")
        positions = _positions([run.tags[tag] for run in in_order])
        points = [
            TrendPoint(
                config=run.config,
                value=run.tags[tag],
                position=at,
                run=run.id,
                index=run.indices[name],
                coverage=wording.coverage(run),
                factors={factor: run.metrics.get(factor) for factor in board.factors},
            )
            for run, at in zip(in_order, positions, strict=True)
        ]
        points.sort(key=lambda point: (point.config, point.position))
        found.append(Trend(title=f"{board.title}: {board.about}", tag=tag, index=name, points=tuple(points)))
    if not found:
        raise InputError(unknown("tag", tag, {key for run in report.runs for key in run.tags}), code="unknown_name")
    return found


def render(followed: Sequence[Trend]) -> Iterator[RenderableType]:
    """Yield a table for each trend, with a plot of each score and its interval, for a terminal."""
    for trend in followed:
        table = new_table("config", left=1)
        table.add_column(wording.plain(trend.tag), justify="right")
        table.add_column(INDICES[trend.index], justify="right")
        table.add_column(f"0{'100':>{_PLOT_WIDTH - 1}}", no_wrap=True)
        for heading in (*trend.factor_headings, "scored"):
            table.add_column(heading, justify="right")
        for point in trend.points:
            score = f"{wording.score(point.index.value)} {wording.interval(point.index):>14}"
            names = wording.plain(point.config), wording.plain(point.value)
            factors = map(wording.share, point.factors.values())
            table.add_row(*names, score, _plot(point.index), *factors, point.coverage)
        yield from (wording.plain(trend.title, "bold"), table, "")


def _positions(values: Sequence[str]) -> list[float]:
    """Place values from 0 to 1. If they are not all numbers, they keep the order in which they were first run."""
    places = [place for value in values if (place := parse_number(value)) is not None]
    if len(places) < len(values):
        places = [list(dict.fromkeys(values)).index(value) for value in values]
    low, high = min(places), max(places)
    return [(place - low) / (high - low) if high > low else 0.5 for place in places]


def _plot(index: IndexResult) -> str:
    if index.value is None:
        return ""
    low, at, high = (round((each or 0.0) / 100 * (_PLOT_WIDTH - 1)) for each in (index.low, index.value, index.high))
    return " " * low + "-" * (at - low) + "o" + "-" * (high - at)
