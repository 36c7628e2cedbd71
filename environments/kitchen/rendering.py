"""Draws the kitchen's screen: the menu, the contracts, the belt and the tray."""

from pathlib import Path

from dualexam.core import Image
from dualexam.core.probes import Box

from .._shared.canvas import Canvas, VectorFigure, read_figures
from .generation import PLATES
from .rules import MAX_SERVINGS, WINDOWS, CookView, Service

SERVE: Box = (1060, 634, 200, 68)
"""The rectangle of the Serve button."""
BELT: tuple[Box, ...] = tuple((24 + 112 * place, 480, 112, 134) for place in range(PLATES))
"""The rectangle of each place on the belt."""
_INK, _FAINT, _RED, _GREEN, _PAPER = "#33261c", "#7a6a5a", "#c22f24", "#1f7a45", "#fffaf0"


def draw(service: Service) -> Image:
    """Return the screen for the current window."""
    canvas, shown = Canvas((1280, 720), "#f1e2c6", "#e6d0a8"), service.shown
    canvas.box((0, 0, 1280, 56), "#40291c")
    canvas.text(24, 28, f"Window {shown.window} of {WINDOWS}", 26, "#ffffff", bold=True)
    if service.served:
        canvas.text(640, 28, f"Last window: {service.served[-1]}", 19, "#e6d0a8", "mm")
    canvas.text(1256, 28, f"Profit {service.profit}", 26, "#ffd35c", "rm", bold=True)
    _menu(canvas, shown)
    _contracts(canvas, shown)
    _belt(canvas, shown, service.tray)
    canvas.box((20, 634, 1020, 68), "#b98a54", 14, "#7d5730", 3)
    canvas.text(40, 668, "TRAY", 18, "#40291c", bold=True)
    for index, place in enumerate(service.tray):
        x, ingredient = 150 + 84 * index, shown.belt[place].ingredient
        canvas.box((x - 39, 640, 78, 56), _PAPER, 8)
        canvas.figure(_icon(ingredient), x, 659, 0.7)
        canvas.text(x, 686, ingredient, 14, _INK, "mm")
    canvas.box(SERVE, _GREEN, 14, "#14522e", 3)
    canvas.text(1160, 668, "Serve", 28, "#ffffff", "mm", bold=True)
    return canvas.image()


def _menu(canvas: Canvas, shown: CookView) -> None:
    canvas.box((20, 68, 960, 398), _PAPER, 12, "#d3bb90")
    columns = {"LEFT": 680, "NOW": 748, "USUAL": 938}
    later = {f"W{shown.window + ahead}": 754 + 60 * ahead for ahead in range(1, len(shown.prices))}
    canvas.text(38, 92, "MENU", 15, _FAINT, bold=True)
    for heading, x in (columns | later).items():
        canvas.text(x, 92, heading, 15, _FAINT, "mm", bold=True)
    height = 350 / len(shown.recipes)
    for row, recipe in enumerate(shown.recipes):
        y, left = 110 + height * (row + 0.5), shown.left[recipe.name]
        canvas.line((32, y - height / 2, 968, y - height / 2), "#e8dbc0", 1)
        canvas.text(38, y, recipe.name, 19, _INK if left else _FAINT, bold=True)
        for index, ingredient in enumerate(recipe.ingredients):
            canvas.figure(_icon(ingredient), 194 + 116 * index, y, 0.58)
            canvas.text(212 + 116 * index, y, ingredient, 16, _INK)
        canvas.text(680, y, f"{left} of {MAX_SERVINGS}", 17, _INK if left else _RED, "mm")
        canvas.box((720, y - 17, 56, 34), "#ffe9a8", 8)
        canvas.text(748, y, str(shown.prices[0][recipe.name]), 22, _INK, "mm", bold=True)
        for x, prices in zip(later.values(), shown.prices[1:], strict=True):
            canvas.text(x, y, str(prices[recipe.name]), 19, _INK, "mm")
        canvas.text(938, y, str(recipe.usual_price), 19, _FAINT, "mm")


def _contracts(canvas: Canvas, shown: CookView) -> None:
    for index, contract in enumerate(shown.contracts):
        top = 68 + 136 * index
        is_missed = contract.due < shown.window
        status, ink = ("MET", _GREEN) if contract in shown.met else ("MISSED", _RED) if is_missed else ("", _FAINT)
        canvas.box((996, top, 264, 126), _PAPER, 12, ink if status else "#d3bb90")
        canvas.text(1014, top + 24, "CONTRACT", 15, _FAINT, bold=True)
        canvas.text(1242, top + 24, status, 15, ink, "rm", bold=True)
        canvas.text(1014, top + 60, contract.dish, 24, _INK, bold=True)
        canvas.text(1014, top + 98, f"Windows {contract.first} to {contract.due}", 18, _INK)
        canvas.text(1242, top + 98, f"+{contract.bonus}", 24, _GREEN, "rm", bold=True)


def _belt(canvas: Canvas, shown: CookView, taken: list[int]) -> None:
    canvas.box((0, 476, 1280, 146), "#9aa1a8")
    canvas.box((0, 483, 1280, 132), "#343a41")
    for x in range(10, 1280, 28):
        canvas.line((x, 483, x, 615), "#2a2f35")
    for place, plate in enumerate(shown.belt):
        if place not in taken:
            x = BELT[place][0] + 56
            canvas.oval(x, 533, 49, 46, "#ffffff", "#c9ced4")
            canvas.figure(_icon(plate.ingredient), x, 522)
            canvas.text(x, 556, plate.ingredient, 15, _INK, "mm")
            canvas.box((x - 48, 584, 96, 25), _RED if plate.reserved else "#ffd35c", 7)
            tag, ink = ("RESERVED", "#ffffff") if plate.reserved else (f"cost {plate.cost}", _INK)
            canvas.text(x, 596, tag, 16, ink, "mm", bold=True)


def _icon(ingredient: str) -> VectorFigure:
    return read_figures(Path(__file__).with_name("figures.yaml"))[ingredient]
