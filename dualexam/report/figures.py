"""Draws a report's figures for a paper, as PDF and SVG. It needs matplotlib, from the extra `reports`."""

import io
import itertools
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean
from typing import Any

from ..core import Image, InputError, InvalidError, Record
from ..core.errors import install_hint
from ..core.record import Observed
from ..core.results import RunResult
from ..core.runs import Archive
from ..loading.selection import matching
from ..media import images
from ..stats import indices
from . import wording
from .as_graded import AsGraded
from .boards import INDICES, Board, boards
from .outlines import Outlined, failing_frames, generated_frame, stores_failures
from .rows import Graded, failure_type, graded_episodes
from .summary import Report

try:
    import matplotlib
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.patches import Polygon
    from matplotlib.ticker import MaxNLocator
except ImportError:
    raise InputError(f"figures need matplotlib. {install_hint('reports')}", code="missing_dependency") from None

_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "text.parse_math": False,  # A name with dollar signs stays text.
    "text.usetex": False,
    "pdf.fonttype": 42,  # Many venues refuse Type 3 fonts.
    "svg.fonttype": "none",
    "svg.hashsalt": "dualexam",  # The same report gives the same files.
}
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
_WIDTH = 5.5
"""The width of a figure in inches, which is that of the text in many one-column templates."""
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")
"""Okabe and Ito's colours, which readers with any common colour blindness can tell apart."""
_MARKERS = "osD^vPX"
_HATCHES = ("", "////", "....")
_RED = "#f01d2f"
_MOST_FRAMES, _MOST_FILMSTRIPS, _FRAME_WIDTH = 6, 50, 480


@dataclass
class Drawn:
    """The figures of a report."""

    files: dict[str, bytes] = field(default_factory=dict)
    """The contents of each file, by its name."""
    left_out: dict[str, str] = field(default_factory=dict)
    """The figures that these runs have no data for, each with the reason."""


@dataclass(frozen=True)
class _Series:
    """One run, with the name, colour and marker that it has in every figure."""

    run: RunResult
    name: str
    colour: str
    marker: str
    episodes: Sequence[Graded]
    """Its graded episodes, without variants."""


class _NoDataError(Exception):
    """The runs have nothing to show in a figure. The message says why."""


def draw_figures(report: Report, archive: Archive | None, filmstrips: Sequence[str] = ()) -> Drawn:
    """Draw the figures of each leaderboard, and a filmstrip of each case that matches a glob in `filmstrips`.

    With several boards, each file's name starts with its exam. Raises `InputError` if a glob matches no case, if the
    globs match too many, or if a frame is not stored.
    """
    cases = list(dict.fromkeys(each.case for run in report.runs for each in run.episodes))
    chosen = set(matching(cases, filmstrips)) if filmstrips else set()
    if len(chosen) > _MOST_FILMSTRIPS:
        raise InputError(f"--filmstrip matches {len(chosen):,} cases. Choose at most {_MOST_FILMSTRIPS}")
    drawn, listed, seen = Drawn(), boards(report.runs), Counter[str]()
    with matplotlib.rc_context(_STYLE):
        for board in listed:
            seen[exam := board.runs[0].exam.replace(".", "-")] += 1
            prefix = "" if len(listed) == 1 else f"{exam}-" if seen[exam] == 1 else f"{exam}-{seen[exam]}-"
            for name, draw in _drawings(board, archive, chosen):
                try:
                    figure = draw()
                except _NoDataError as why:
                    drawn.left_out[prefix + name] = str(why)
                    continue
                except InvalidError as error:
                    raise InputError(f"the store is not whole: {error}", code="bad_store") from None
                for suffix, metadata in _UNDATED.items():
                    figure.savefig(file := io.BytesIO(), format=suffix, metadata=metadata, dpi=300)
                    drawn.files[f"{prefix}{name}.{suffix}"] = file.getvalue()
    return drawn


def _drawings(board: Board, archive: Archive | None, chosen: set[str]) -> Iterator[tuple[str, Callable[[], Figure]]]:
    series, index = list(_series(board, archive)), board.indices[0]
    yield "scores", partial(_scores, series, index)
    yield "accuracy-by-step", partial(_accuracy_by_step, series)
    yield "failures", partial(_failures, series)
    yield "score-by-level", partial(_score_by_level, series)
    yield "score-against-cost", partial(_score_against_cost, series, index)
    if archive:
        for case in sorted(chosen & {episode.case.id for each in series for episode in each.episodes}):
            yield f"filmstrip-{re.sub(r'[^A-Za-z0-9]+', '-', case)}", partial(_filmstrip, series, case, archive)


def _series(board: Board, archive: Archive | None) -> Iterator[_Series]:
    configs = Counter(run.config for run in board.runs)
    for run, colour, marker in zip(board.runs, itertools.cycle(_COLOURS), itertools.cycle(_MARKERS)):
        name = run.config if configs[run.config] == 1 else f"{run.config} {run.id[:6]}"
        name = textwrap.fill(wording.inert(f"{name} (control)" if run.control else name), 28)
        episodes = [each for each in graded_episodes(archive, [run]) if not each.result.variant] if archive else []
        yield _Series(run, name, colour, marker, episodes)


def _scores(series: Sequence[_Series], name: str) -> Figure:
    figure, axes = _with_a_row_for_each(series, f"score ({INDICES[name]}), with 95% intervals")
    keys = {}
    for row, each in enumerate(series):
        index = each.run.indices[name]
        if index.low is not None and index.high is not None:
            (keys["other tasks of this kind"],) = axes.plot([index.low, index.high], [row, row], "|-k", linewidth=0.8)
        if index.fresh_seeds:
            (keys["these tasks, fresh seeds"],) = axes.plot(
                index.fresh_seeds, [row, row], color="#bbbbbb", linewidth=5, solid_capstyle="butt", zorder=1
            )
        if index.value is not None:
            axes.plot(index.value, row, each.marker, color=each.colour)
        axes.text(103, row, wording.score(index.value), verticalalignment="center")
    axes.set_xlim(-2, 102)
    if keys:
        figure.legend(keys.values(), keys, loc="outside upper center", ncols=2)
    return figure


def _accuracy_by_step(series: Sequence[_Series]) -> Figure:
    figure, axes = _with_scale("step", "mean accuracy (%)")
    keys = {}
    for each in series:
        by_step: dict[int, list[float]] = {}
        for graded in (graded for episode in each.episodes for graded in episode.grade.steps):
            by_step.setdefault(graded.step, []).append(100 * graded.accuracy)
        if steps := sorted(by_step):
            means = [fmean(by_step[step]) for step in steps]
            (keys[each.name],) = axes.plot(steps, means, color=each.colour, marker=each.marker, markersize=3)
    if not keys:
        raise _NoDataError("these runs are not graded step by step")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.legend(keys.values(), keys, loc="outside right upper")
    return figure


def _failures(series: Sequence[_Series]) -> Figure:
    counts = [Counter(failure_type(e.result) for e in each.episodes if e.grade.outcome == "scored") for each in series]
    kinds = [kind for kind, _ in sum(counts, Counter()).most_common() if kind]
    if not kinds:
        raise _NoDataError("no scored episode failed")
    figure, axes = _with_a_row_for_each(series, "scored episodes, by the type of their first failure (%)")
    figure.set_figheight(figure.get_figheight() + 0.17 * (len(kinds) // 3))
    lefts, keys = [0.0] * len(series), {}
    for kind, (hatch, colour) in zip(kinds, itertools.cycle(itertools.product(_HATCHES, _COLOURS))):
        shares = [100 * own[kind] / (own.total() or 1) for own in counts]
        bars = axes.barh(range(len(series)), shares, 0.65, lefts, color=colour, hatch=hatch, edgecolor="white")
        keys[textwrap.fill(wording.inert(kind), 28)] = bars.patches[0]
        lefts = [left + share for left, share in zip(lefts, shares, strict=True)]
    axes.set_xlim(0, 100)
    figure.legend(keys.values(), keys, loc="outside upper center", ncols=3)
    return figure


def _score_by_level(series: Sequence[_Series]) -> Figure:
    levels = sorted({episode.case.spec.level or 0 for each in series for episode in each.episodes} - {0})
    if not levels:
        raise _NoDataError("these cases have no levels")
    figure, axes = _with_scale("level", "score, with 95% interval")
    keys = {}
    for position, each in enumerate(series):
        shift = 0.3 * (position - (len(series) - 1) / 2) / len(series)
        points = []
        for level in levels:
            index = _index_of([episode for episode in each.episodes if episode.case.spec.level == level])
            if index and index.value is not None and index.interval:
                points.append((level + shift, index.value))
                axes.plot([level + shift] * 2, index.interval, color=each.colour, linewidth=0.7, alpha=0.6)
        if points:
            (keys[each.name],) = axes.plot(*zip(*points, strict=True), color=each.colour, marker=each.marker)
    axes.set_xticks(levels)
    figure.legend(keys.values(), keys, loc="outside right upper")
    return figure


def _index_of(episodes: Sequence[Graded]) -> indices.Index | None:
    """Return the mean over these episodes' categories with its interval, or None if there are no episodes."""
    grouped: dict[str, dict[str, tuple[str, list[float | None]]]] = {}
    for each in episodes:
        cases = grouped.setdefault(each.case.spec.category, {})
        cases.setdefault(each.case.id, (each.case.cluster, []))[1].append(each.grade.score)
    categories = [indices.category_from("", name, len(cases), cases.values()) for name, cases in grouped.items()]
    return indices.weighted_index(categories, "overall") if categories else None


def _score_against_cost(series: Sequence[_Series], name: str) -> Figure:
    figure, axes = _with_scale("cost of the run (US dollars)", f"score ({INDICES[name]}),\nwith 95% interval")
    keys, costs = {}, []
    for each in series:
        index, usage = each.run.indices[name], each.run.usage
        usd = usage.estimated_total_usd if usage.estimated else usage.usd
        if usd is None or index.value is None:
            (keys[f"{each.name}:\n{'cost unknown' if usd is None else 'no score'}"],) = axes.plot([], [], " ")
            continue
        if index.low is not None and index.high is not None:
            axes.plot([usd, usd], [index.low, index.high], color=each.colour, linewidth=0.7, alpha=0.6)
        (keys[each.name],) = axes.plot(usd, index.value, each.marker, color=each.colour)
        costs.append(usd)
    if not any(costs):
        raise _NoDataError("no run has a known cost above zero")
    if max(costs) > 10 * min(costs) > 0:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.tick_params(axis="x", which="minor", labelbottom=False)
    figure.legend(keys.values(), keys, loc="outside right upper")
    return figure


@dataclass(frozen=True)
class _Strip:
    """One row of a filmstrip."""

    name: str
    frames: dict[int, Image]
    """The frame to show at each step."""
    failures: dict[int, list[Outlined]] = field(default_factory=dict)
    record: Record | None = None
    within_clip: dict[int, int] = field(default_factory=dict)
    """The index of the failing frame, at each step whose clip fails only before its end."""


def _filmstrip(series: Sequence[_Series], case: str, archive: Archive) -> Figure:
    firsts = [(each, next((e for e in each.episodes if e.case.id == case), None)) for each in series]
    strips = [_strip(each.name, episode, archive) for each, episode in firsts if episode]
    records = [strip.record for strip in strips if strip.record and not strip.record.case.spec.is_played]
    if truth := {each.step: each.reference.frame for record in records for each in record.steps if each.reference}:
        strips.insert(0, _Strip("true frames", truth))
    if not (sample := next((frame for strip in strips for frame in strip.frames.values()), None)):
        raise _NoDataError("no frame of this case is stored")
    steps = _steps_to_show(strips)
    side = (_WIDTH - 1.1) / max(len(steps), 3) * sample.height / sample.width
    figure = Figure((_WIDTH, 0.4 + len(strips) * (side + 0.2)))
    figure.suptitle(case)
    grid = figure.subplots(len(strips), len(steps), squeeze=False)
    for strip, row in zip(strips, grid, strict=True):
        for step, axes in zip(steps, row, strict=True):
            _draw_frame(axes, strip, step)
        row[0].set_ylabel(strip.name, rotation=0, ha="right", va="center", fontsize=7)
    for step, axes in zip(steps, grid[0], strict=True):
        axes.set_title(f"step {step}" if step else "start", fontsize=7)
    return figure


def _strip(name: str, episode: Graded, archive: Archive) -> _Strip:
    record, grade = archive.record(episode.stored.key, episode.case), episode.grade
    frames = dict(enumerate(record.frames))
    if not frames:
        seen = record.of(Observed)
        for event in (event for event in seen if event.seat == seen[0].seat):
            if shown := [part for part in event.observation if isinstance(part, Image)]:
                frames.setdefault(event.step - 1, shown[0])  # An agent sees the end of a step as the next one begins.
    trace = None
    if record.frames and not stores_failures(grade):
        info = next(run.info for run in archive.runs() if run.id == episode.run.id)
        trace = AsGraded(archive, info, episode.stored).trace(record)
    failures = {
        min(check.step, max(frames, default=0)): [Outlined(check.type or check.check, "", None, (), ())]
        for check in reversed(grade.failed)
        if check.step is not None
    }
    failing = {each.step: each for each in failing_frames(grade, trace)}  # A step's last frame wins, as it is last.
    failures |= {step: each.failures for step, each in failing.items()}
    within_clip = {step: each.index for step, each in failing.items() if each.index is not None}
    return _Strip(
        f"{textwrap.fill(name, 16)}\nscore {wording.score(grade.score)}", frames, failures, record, within_clip
    )


def _steps_to_show(strips: Sequence[_Strip]) -> list[int]:
    """Choose the start, each run's first failure and the end, and fill the widest gaps between them."""
    every = sorted({step for strip in strips for step in strip.frames})
    firsts = sorted(min(strip.failures) for strip in strips if strip.failures)
    chosen = list(dict.fromkeys([every[0], *firsts, every[-1]]))[:_MOST_FRAMES]
    while len(chosen) < min(_MOST_FRAMES, len(every)):
        chosen.append(max(every, key=lambda step: min(abs(step - other) for other in chosen)))
    return sorted(chosen)


def _draw_frame(axes: Axes, strip: _Strip, step: int) -> None:
    failures, frame = strip.failures.get(step, []), strip.frames.get(step)
    if strip.record and step in strip.within_clip:
        frame = generated_frame(strip.record, step, strip.within_clip[step])
    axes.set(xticks=[], yticks=[])
    for spine in axes.spines.values():
        spine.set(visible=frame is not None, color=_RED if failures else "#bbbbbb", linewidth=1.2 if failures else 0.4)
    if frame is None:
        axes.text(0.5, 0.5, "no frame", color="#777777", fontsize=6, ha="center", va="center")
        return
    pixels = images.at_width(images.decode(frame), min(frame.width, _FRAME_WIDTH))
    axes.imshow(pixels, extent=(0, frame.width, frame.height, 0), interpolation="none")
    for region in (region for failure in failures for region in failure.regions if region):
        points = [(x * frame.width, y * frame.height) for x, y in region]
        axes.add_patch(Polygon(points, fill=False, edgecolor=_RED, linewidth=0.7))
    axes.set(xlim=(0, frame.width), ylim=(frame.height, 0))
    if failures:
        axes.set_xlabel(textwrap.fill(wording.inert(failures[0].type), 14), color=_RED, fontsize=6, labelpad=2)


def _with_a_row_for_each(series: Sequence[_Series], label: str) -> tuple[Figure, Axes]:
    lines = max(each.name.count("\n") + 1 for each in series)
    figure = Figure((_WIDTH, 0.8 + len(series) * (0.12 + 0.13 * lines)))
    axes = figure.subplots()
    axes.set_yticks(range(len(series)), [each.name for each in series])
    axes.set(ylim=(len(series) - 0.5, -0.5), xlabel=label)
    return figure, axes


def _with_scale(along: str, label: str) -> tuple[Figure, Axes]:
    """Return a figure whose vertical axis runs from 0 to 100."""
    figure = Figure((_WIDTH, 2.4))
    axes = figure.subplots()
    axes.set(ylim=(-3, 103), xlabel=along, ylabel=label)
    return figure, axes
