"""The steps that the jobs' plays share. The oracle looks at every page, picture and row before it answers."""

from collections.abc import Mapping, Sequence

from dualexam.core.gestures import Scroll, Type

from ..documents import CellValue, SheetTable, workbook
from ..parsing import CellKey
from ..solver import Actions, DesktopSolver
from ..tasks.base import DesktopTask
from .generation import Paper

Answer = Mapping[str, Sequence[CellValue]]
"""The values to enter, by the first cell of their row, in the order of the rows."""

_NEXT_SCREEN, _ROWS_PER_SCREEN = Scroll(x=640, y=400, direction="down", notches=4), 20


def files_in(folder: str, papers: Mapping[str, Paper]) -> dict[str, bytes]:
    """Return the contents of the papers by path."""
    return {f"{folder}/{name}": paper.data for name, paper in papers.items()}


def study(solver: DesktopSolver, book: str, papers: Mapping[str, Paper], sheets: Mapping[str, SheetTable]) -> Actions:
    """Read the papers that lie beside a workbook, then open it and look through its sheets."""
    for name, paper in papers.items():
        yield from solver.read(f"{book.rpartition('/')[0]}/{name}", pages=paper.pages)
    yield from solver.open(book)
    for index, table in enumerate(sheets.values()):
        if index and not solver.hasty:
            yield from solver.show_sheet(index)
        if not solver.hasty:
            yield from [_NEXT_SCREEN] * ((len(table) - 2) // _ROWS_PER_SCREEN)


def wanted_cells(sheet: str, headings: Sequence[str], answer: Answer) -> dict[CellKey, CellValue]:
    """Return an answer cell by cell."""
    return {(sheet, key, name): value for key, row in answer.items() for name, value in zip(headings, row, strict=True)}


def form_task(
    brief: str,
    book: str,
    papers: Mapping[str, Paper],
    sheets: Mapping[str, SheetTable],
    formats: Mapping[str, str],
    answers: tuple[Answer, Answer],
) -> DesktopTask:
    """Return the task of filling in the empty columns of a workbook's first sheet.

    `answers` holds the right answer and the hasty one.
    """
    (sheet, table), *_ = sheets.items()
    empty = [index for index, value in enumerate(table[1]) if value is None]

    def solve(solver: DesktopSolver) -> Actions:
        yield from study(solver, book, papers, sheets)
        yield from solver.go_to(f"{sheet}!{chr(ord('A') + empty[0])}2")
        yield Type(text="".join("\t".join(map(str, row)) + "\n" for row in answers[solver.hasty].values()))
        yield from solver.save()

    return DesktopTask(
        brief=brief,
        files=files_in(book.rpartition("/")[0], papers) | {book: workbook(sheets, formats)},
        solve=solve,
        book=book,
        cells=wanted_cells(sheet, [str(table[0][index]) for index in empty], answers[0]),
    )
