"""Shows the sheet in Gnumeric: its workbook, the positions of its cells, and the gestures that change them."""

import io
from collections.abc import Mapping, Sequence

from dualexam.core import Action, Image
from dualexam.core.gestures import Press, Type
from dualexam.core.probes import Box

from .._shared.boxes import click_on
from ..desktop import documents
from ..desktop.session import DesktopSession
from ..desktop.solver import DesktopSolver
from .types import CELLS, ROWS, TOTALS, Cells, Clear, Enter

SIZE = (1280, 720)
FILE = "stock.xlsx"
FORMULA_BAR = (0, 120, 1280, 36)
_LEFT, _TOP, _WIDTH, _HEIGHT = 75, 177, 196, 64
_MARGIN = 8
"""The margin inside a cell, in pixels. The frame around the selected cell does not reach beyond it."""


def box(cell: str) -> Box:
    """Return the box of a cell on the screen, without its margin."""
    left, top = _LEFT + (ord(cell[0]) - ord("A")) * _WIDTH, _TOP + (int(cell[1]) - 1) * _HEIGHT
    return left + _MARGIN, top + _MARGIN, _WIDTH - 2 * _MARGIN, _HEIGHT - 2 * _MARGIN


def gestures(action: Action) -> list[Action]:
    """Return the click and the keys that carry out an action."""
    if not isinstance(action, Enter | Clear):
        return []
    keys = Type(text=f"{action.number}\n") if isinstance(action, Enter) else Press(keys="Delete")
    return [click_on(box(action.cell)), keys]


def workbook(items: Sequence[str], cells: Cells) -> bytes:
    """Return the .xlsx file of the stock sheet, with large cells and a total for each item."""
    from openpyxl import load_workbook
    from openpyxl.styles import Alignment, Font

    rows = [
        [item, *(cells[f"{column}{row}"] for column in "BCD"), f"=SUM(B{row}:D{row})"]
        for item, row in zip(items, ROWS, strict=True)
    ]
    book = load_workbook(
        io.BytesIO(documents.workbook({"Stock": [["Item", "North", "South", "West", "Total"], *rows]}))
    )
    sheet = book["Stock"]
    sheet.freeze_panes, sheet.sheet_view.showGridLines = None, True
    for number, row in enumerate(sheet.rows, 1):
        for cell in row:
            cell.font = Font(name="Calibri", size=20, bold=cell.row == 1)
            cell.alignment = Alignment(horizontal="center", vertical="center")
            sheet.row_dimensions[number].height, sheet.column_dimensions[cell.coordinate[0]].width = 48, 28
    book.save(data := io.BytesIO())
    return data.getvalue()


class GnumericWindow:
    """A desktop on which Gnumeric shows the sheet. `taken` counts the actions that it has been given."""

    def __init__(self, book: bytes) -> None:
        self._session = DesktopSession({FILE: book}, SIZE, accessible=False)
        self.close = self._session.close
        self.taken = 0
        for gesture in DesktopSolver(lambda: self._session, [FILE]).open(FILE):
            self._session.perform(gesture)

    def take(self, action: Action) -> None:
        """Carry out an action in Gnumeric."""
        self.taken += 1
        for gesture in gestures(action):
            self._session.perform(gesture)

    def screenshot(self) -> Image:
        """Return a picture of the screen."""
        return self._session.screenshot()

    def saved(self) -> Mapping[str, object]:
        """Save the workbook, and return the value that Gnumeric itself has in each cell."""
        from openpyxl import load_workbook

        self._session.perform(Press(keys="ctrl+s"))
        sheet = load_workbook(io.BytesIO(self._session.files()[FILE] or b""), data_only=True)["Stock"]
        return {cell: "" if sheet[cell].value is None else sheet[cell].value for cell in (*CELLS, *TOTALS)}
