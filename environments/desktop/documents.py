"""Writes the workbooks, PDFs and text files that a case starts with. The same content gives files of the same size."""

import io
import threading
import zipfile
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from functools import cache

from dualexam.core import Frozen

CellValue = str | int | float | date | None
SheetTable = Sequence[Sequence[object]]
"""The rows of a sheet. The first row holds the headings, and the first column identifies each row."""
SheetRows = list[Sequence[object]]

_CREATED = datetime(2025, 3, 3, 9)
_PAGE, _MARGIN = (595, 420), 40
"""The size and margin of a page, in points. It is A5 landscape, so that a whole page fits on the screen."""
_FONT_LOCK = threading.Lock()


class PdfPage(Frozen):
    """One page of a PDF: a title, and a table with lines of text above and below it."""

    title: str
    above: Sequence[str] = ()
    table: Sequence[Sequence[str]] = ()
    below: Sequence[str] = ()


def text(lines: Sequence[str]) -> bytes:
    """Return the content of a text file with these lines."""
    return "".join(f"{line}\n" for line in lines).encode()


def workbook(sheets: Mapping[str, SheetTable], formats: Mapping[str, str] | None = None) -> bytes:
    """Return an .xlsx file with these sheets. `formats` gives number formats by heading, for columns that are empty."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.writer.excel import ExcelWriter

    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.created = book.properties.modified = _CREATED
    for name, table in sheets.items():
        sheet = book.create_sheet(name)
        for row in table:
            sheet.append(list(row))
        sheet.freeze_panes = "A2"
        for index, (heading, *cells) in enumerate(sheet.columns):
            heading.font, heading.fill = Font(name="Calibri", size=11, bold=True), PatternFill("solid", "DCE6F1")
            heading.alignment = Alignment(horizontal="center")
            widest = max(len(str(row[index])) for row in table)
            sheet.column_dimensions[chr(ord("A") + index)].width = max(14, widest * 1.3 + 3)
            for cell in cells:
                own = "0.00" if isinstance(cell.value, float) else cell.number_format
                cell.number_format = (formats or {}).get(str(heading.value), own)
    data = io.BytesIO()
    ExcelWriter(book, zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED)).save()
    return data.getvalue()


def pdf(sender: str, pages: Sequence[PdfPage]) -> bytes:
    """Return a PDF with these pages, each headed by the sender's name."""
    from reportlab.pdfgen.canvas import Canvas

    data, (width, height) = io.BytesIO(), _PAGE
    with _FONT_LOCK:  # reportlab's fonts are global, and keep a position in their file.
        _register_fonts()
        canvas = Canvas(data, pagesize=_PAGE, invariant=True)
        canvas.setTitle(pages[0].title)

        def write(x: float, y: float, words: str, font: str = "Vera", size: int = 10, grey: float = 0.1) -> None:
            canvas.setFillGray(grey)
            canvas.setFont(font, size)
            canvas.drawString(x, y, words)

        for number, page in enumerate(pages, 1):
            canvas.setFillColorRGB(0.16, 0.3, 0.45)
            canvas.rect(0, height - 44, width, 44, stroke=0, fill=1)
            write(_MARGIN, height - 28, sender, "VeraBd", 14, 1)
            write(_MARGIN, height - 72, page.title, "VeraBd", 13)
            write(_MARGIN, 18, f"Page {number} of {len(pages)}", size=8, grey=0.4)
            y = height - 78
            for line in page.above:
                write(_MARGIN, y := y - 16, line)
            y -= 10
            widths = [max(map(len, column)) + 4 for column in zip(*page.table, strict=True)]
            for index, row in enumerate(page.table):
                y -= 18
                canvas.setFillGray(0.86 if index == 0 else 0.96 if index % 2 == 0 else 1)
                canvas.rect(_MARGIN - 4, y - 5, width - 2 * _MARGIN + 8, 18, stroke=0, fill=1)
                for at, cell in enumerate(row):
                    x = _MARGIN + (width - 2 * _MARGIN) * sum(widths[:at]) / sum(widths)
                    write(x, y, cell, "Vera" if index else "VeraBd")
            y -= 10
            for line in page.below:
                write(_MARGIN, y := y - 16, line)
            canvas.showPage()
        canvas.save()
    return data.getvalue()


@cache
def _register_fonts() -> None:
    from reportlab.pdfbase import pdfmetrics, ttfonts

    for name in ("Vera", "VeraBd"):
        pdfmetrics.registerFont(ttfonts.TTFont(name, f"{name}.ttf"))
