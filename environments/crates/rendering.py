"""Draws the room from above, beside a panel of counters."""

import itertools
from pathlib import Path

from dualexam.core import Image

from .._shared.canvas import Canvas, read_figures
from .rules import STRIDE, Puzzle

FIGURES = Path(__file__).with_name("figures.yaml")
PAINTS = {"wood": "#c98a3f", "red": "#e0453a", "green": "#36a852", "purple": "#9559d9"}
_SIDE = 80
"""The side of a square, in pixels."""


def draw(puzzle: Puzzle, size: tuple[int, int], moves: int) -> Image:
    """Return the screen. `size` is the number of columns and rows inside the walls."""
    figures = read_figures(FIGURES)
    canvas, half = Canvas((1280, 720), "#222a38", "#161b25"), _SIDE // 2

    def middle(square: int) -> tuple[int, int]:
        row, column = divmod(square, STRIDE)
        return 800 + (2 * column - size[0] - 1) * half, 360 + (2 * row - size[1] - 1) * half

    for row, column in itertools.product(range(size[1] + 2), range(size[0] + 2)):
        x, y = middle(square := row * STRIDE + column)
        if square in puzzle.floor:
            canvas.box((x - half, y - half, _SIDE, _SIDE), ("#ece5d6", "#e3dbc9")[(row + column) % 2], 0, "#cfc5ae", 1)
        else:
            canvas.figure(figures["wall"], x, y)
    for pad, colour in zip(puzzle.pads, puzzle.colours, strict=True):
        draw_pad(canvas, *middle(pad), PAINTS[colour])
    for crate, colour in zip(puzzle.crates, puzzle.colours, strict=True):
        draw_crate(canvas, *middle(crate), PAINTS[colour])
    canvas.figure(figures["vase"], *middle(puzzle.vase))
    canvas.figure(figures["porter"], *middle(puzzle.porter))
    home = sum(map(puzzle.is_on_pad, range(len(puzzle.crates))))
    canvas.text(48, 120, "CRATES", 46, "#ffd21f", bold=True)
    for index, (label, count) in enumerate(
        (("ON THEIR PADS", f"{home} / {len(puzzle.crates)}"), ("MOVES", str(moves)))
    ):
        canvas.box((48, 180 + 120 * index, 220, 100), "#2e384a", 12)
        canvas.text(68, 206 + 120 * index, label, 16, "#9fb0c9")
        canvas.text(68, 246 + 120 * index, count, 38, "#ffffff", bold=True)
    canvas.text(48, 450, "Arrow keys move.", 19, "#9fb0c9")
    canvas.text(48, 480, "There is no undo.", 19, "#9fb0c9")
    return canvas.image()


def draw_crate(canvas: Canvas, x: float, y: float, paint: str) -> None:
    """Draw a crate with its middle at (x, y)."""
    canvas.box((x - 30, y - 30, 60, 60), paint, 4, "#3a2a18")
    canvas.figure(read_figures(FIGURES)["planks"], x, y)


def draw_pad(canvas: Canvas, x: float, y: float, paint: str) -> None:
    """Draw a pad, whose dashed frame shows around whatever stands on it."""
    canvas.box((x - 38, y - 38, 76, 76), f"{paint}48")
    canvas.oval(x, y, 10, 10, paint)
    for edge, start in itertools.product((-36, 36), (-38, -9, 20)):
        canvas.line((x + start, y + edge, x + start + 18, y + edge), paint, 5)
        canvas.line((x + edge, y + start, x + edge, y + start + 18), paint, 5)
