"""Writes an experiment's findings as JSON, as Markdown and as a figure."""

import io
import logging
from importlib.util import find_spec
from pathlib import Path

from dualexam.core.errors import install_hint
from dualexam.report.boards import rows_of
from dualexam.report.documents import markdown_blocks
from dualexam.report.wording import counted

from .analysis import MEASURES, Findings, tables_of
from .journal import write_whole

log = logging.getLogger(__name__)

_LOOKS = (("#0072b2", "o"), ("#d55e00", "s"), ("#009e73", "D"), ("#777777", "v"), ("#cc79a7", "^"))
"""The colour and the marker of each arm. Readers with any common colour blindness can tell them apart."""
_OFFSET = 0.05
"""The share of a round by which the arms are set apart, so that equal values stay visible."""


def caption(findings: Findings) -> str:
    """Return sentences that say what the numbers are."""
    cases = ", ".join(f"{count} of {track}" for track, count in findings.cases.items())
    size = f"{counted(findings.seeds, 'seed')} and {counted(findings.rounds, 'round')}"
    return f"The experiment has {size}. Each seed has its own test cases: {cases}. [ ] is a 95% interval over seeds."


def write_documents(findings: Findings, folder: Path) -> None:
    """Write `report.json` and `report.md`, and `curves.png` if matplotlib is installed."""
    blocks = [f"## Co-evolution: {findings.name}", caption(findings)]
    if find_spec("matplotlib"):
        write_whole(folder / "curves.png", _figure(findings))
        blocks.append("![Each arm's scores, round by round](curves.png)")
    else:
        log.warning("The figure of the curves needs matplotlib. %s", install_hint("reports"))
    blocks += (block for table in tables_of(findings) for block in markdown_blocks(rows_of(table)))
    write_whole(folder / "report.md", "\n\n".join(blocks).encode() + b"\n")
    write_whole(folder / "report.json", findings.model_dump_json(indent=2).encode())


def _figure(findings: Findings) -> bytes:
    """Return a PNG with one panel for each measure, and in it one line with error bars for each arm."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(9, 6.5), layout="constrained")
    for axes, (key, lines) in zip(figure.subplots(2, 2).flat, findings.curves.items(), strict=True):
        for place, ((arm, line), (colour, marker)) in enumerate(zip(lines.items(), _LOOKS, strict=True)):
            rounds = [number + _OFFSET * (place - len(lines) // 2) for number in range(len(line))]
            axes.plot(rounds, [each.value for each in line], color=colour, marker=marker, markersize=5, label=arm)
            if findings.seeds > 1:
                axes.vlines(rounds, [each.low for each in line], [each.high for each in line], colour, linewidth=1)
        if MEASURES[key].lowest < 0:
            axes.axhline(0, color="black", linewidth=0.5)
        else:
            axes.set_ylim(-2, 102)
        axes.set(title=MEASURES[key].title, xlabel="round", ylabel="points out of 100")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=len(_LOOKS), frameon=False)
    figure.savefig(png := io.BytesIO(), format="png", dpi=110)
    return png.getvalue()
