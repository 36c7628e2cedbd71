"""The steps that the desktop's plays are made of.

They use the pointer and the keyboard, and know where each program puts its controls.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from dualexam.core import Action
from dualexam.core.gestures import Click, Drag, Press, Scroll, Type
from dualexam.core.probes import Box

from .._shared.boxes import click_on
from .._shared.sandbox.sandbox import HOME
from . import taskbar
from .documents import CellValue, SheetTable
from .session import DesktopSession, folders_of

Actions = Iterator[Action]

_HOME_BUTTON, _FIRST_FILE, _FILE_HEIGHT = (184, 66), (300, 121), 23
_NAME_BOX, _GRID, _SHEET_TABS, _ROWS_SHOWN = (90, 138), (640, 400), (45, 667), 20
_FIRST_LINE, _LINE_HEIGHT = (1200, 59), 18
_SEARCH, _REPLACEMENT, _REPLACE = (680, 263), (680, 301), (730, 495)
_MATCH_CASE, _WHOLE_WORD, _REPLACE_ALL = (480, 371), (480, 397), (480, 455)
_CANVAS_CENTRE, _FILL_SELECTION = (685, 378), (957, 68)
_FILE_MENU, _SAVE_AS = (20, 36), (60, 141)
_IMAGE_MENU, _CLOCKWISE, _ANTICLOCKWISE = (150, 36), (200, 247), (200, 270)
_SCALE_OK, _PICKER_FOLDER, _PICKER_OK = (694, 586), (300, 43), (563, 501)


class DesktopSolver:
    """Uses the desktop's programs as a person would.

    Its methods yield actions, and each must be applied before the next. A hasty solver reads nothing.
    """

    def __init__(self, session: Callable[[], DesktopSession], paths: Iterable[str], *, hasty: bool = False) -> None:
        self._session, self.hasty = session, hasty
        self._folders = folders_of(paths)
        self._folder: str | None = None
        self._has_replaced = False

    def launch(self, name: str) -> Actions:
        """Start a program from the task bar."""
        yield click_on(taskbar.LAUNCHERS[name])

    def browse(self, folder: str) -> Actions:
        """Show a folder in the file manager, which must be the first window that is opened."""
        if self._folder is None:
            self._folder = ""
            yield from self.launch("Files")
        elif not (windows := self._session().windows())[0].is_active:
            yield click_on(taskbar.button(0, len(windows)))
        if self._folder and not f"{folder}/".startswith(f"{self._folder}/"):
            self._folder = ""
            yield _click(_HOME_BUTTON)
        for name in filter(None, folder.removeprefix(self._folder).split("/")):
            inner = f"{self._folder}/{name}".lstrip("/")
            yield _click(self._row(inner), times=2)
            self._folder = inner

    def open(self, path: str) -> Actions:
        """Open a file by a double click in the file manager."""
        yield from self.browse(path.rpartition("/")[0])
        yield _click(self._row(path), times=2)

    def close(self, path: str) -> Actions:
        """Close the program that shows a file."""
        yield Press(keys="ctrl+w" if path.endswith(".pdf") else "ctrl+q")

    def read(self, path: str, *, pages: int = 1, rows: int = 0) -> Actions:
        """Open a file, look through its pages or rows, and close it. A hasty solver skips this."""
        if not self.hasty:
            yield from self.open(path)
            yield from [Press(keys="n")] * (pages - 1)
            yield from self.skim(rows)
            yield from self.close(path)

    def save(self) -> Actions:
        """Save the open file."""
        yield Press(keys="ctrl+s")

    def select(self, paths: Sequence[str]) -> Actions:
        """Select files, which must all be in one folder."""
        yield from self.browse(paths[0].rpartition("/")[0])
        for index, path in enumerate(paths):
            x, y = self._row(path)
            yield Click(x=x, y=y, holding="ctrl" if index else None)

    def move_files(self, paths: Sequence[str], folder: str, *, copy: bool = False) -> Actions:
        """Move or copy files into a folder."""
        yield from self.select(paths)
        yield Press(keys="ctrl+c" if copy else "ctrl+x")
        yield from self.browse(folder)
        yield Press(keys="ctrl+v")

    def delete(self, paths: Sequence[str]) -> Actions:
        """Delete files, which must all be in one folder."""
        yield from self.select(paths)
        yield from (Press(keys="Delete"), Press(keys="Enter"))

    def rename(self, path: str, stem: str) -> Actions:
        """Rename a file, keeping its suffix."""
        yield from self.select([path])
        yield from (Press(keys="F2"), Type(text=f"{stem}\n"))

    def make_folder(self, path: str) -> Actions:
        """Create a folder."""
        parent, _, name = path.rpartition("/")
        yield from self.browse(parent)
        yield from (Press(keys="ctrl+shift+n"), Type(text=f"{name}\n"))
        self._folders.add(path)

    def skim(self, rows: int) -> Actions:
        """Scroll through a sheet of this many rows. A hasty solver skips this."""
        if not self.hasty:
            yield from [Scroll(x=_GRID[0], y=_GRID[1], direction="down", notches=7)] * ((rows - 1) // _ROWS_SHOWN)

    def show_sheet(self, index: int) -> Actions:
        """Click the tab of a sheet, counted from 0."""
        yield _click((_SHEET_TABS[0] + 70 * index, _SHEET_TABS[1]))

    def go_to(self, cells: str) -> Actions:
        """Select a cell or a range, by typing it in the name box."""
        yield from (_click(_NAME_BOX, times=3), Type(text=f"{cells}\n"))

    def fill(self, table: SheetTable, heading: str, values: Mapping[str, Sequence[CellValue]]) -> Actions:
        """Type values into rows, which are given by their first cell, starting at the column with this heading."""
        column, expected = chr(ord("A") + table[0].index(heading)), 0
        for number, row in enumerate(table, 1):
            if row[0] in values:
                if number != expected:
                    yield from self.go_to(f"{column}{number}")
                yield Type(text="\t".join(map(str, values[str(row[0])])) + "\n")
                expected = number + 1

    def rewrite(self, old: Sequence[str], new: Sequence[str]) -> Actions:
        """Retype each line that differs. All the lines must fit on the screen."""
        for index, (before, after) in enumerate(zip(old, new, strict=True)):
            if before != after:
                yield _click((_FIRST_LINE[0], _FIRST_LINE[1] + _LINE_HEIGHT * index))
                yield from (Press(keys="shift+Home"), Type(text=after))

    def replace_all(self, old: str, new: str) -> Actions:
        """Replace a word throughout the open text. The editor remembers its ticked boxes, so they are set only once."""
        yield Press(keys="ctrl+r")
        for field, words in ((_SEARCH, old), (_REPLACEMENT, new)):
            yield from (_click(field, times=3), Type(text=words))
        if not self._has_replaced:
            yield from map(_click, [_REPLACE_ALL] if self.hasty else [_MATCH_CASE, _WHOLE_WORD, _REPLACE_ALL])
        self._has_replaced = True
        yield from (_click(_REPLACE), Press(keys="Escape"))

    def save_text_as(self, path: str) -> Actions:
        """Save the open text under a new path."""
        yield from (Press(keys="ctrl+shift+s"), Press(keys="ctrl+a"), Type(text=f"{HOME}/{path}\n"))

    def select_box(self, size: tuple[int, int], box: Box) -> Actions:
        """Select a box in the open picture, which has the given size."""
        left, top = (_CANVAS_CENTRE[axis] - size[axis] // 2 + box[axis] for axis in (0, 1))
        yield Drag(x=left, y=top, to_x=left + box[2] - 1, to_y=top + box[3] - 1)

    def crop(self) -> Actions:
        """Crop the picture to the selection."""
        yield Press(keys="ctrl+shift+x")

    def cover(self) -> Actions:
        """Fill the selection with one colour."""
        yield _click(_FILL_SELECTION)

    def turn(self, quarters: int) -> Actions:
        """Rotate the picture clockwise by this many quarter turns."""
        for item in [_ANTICLOCKWISE] if quarters % 4 == 3 else [_CLOCKWISE] * (quarters % 4):
            yield from (_click(_IMAGE_MENU), _click(item))

    def scale(self, width: int) -> Actions:
        """Scale the picture to a width, keeping its proportions."""
        yield from (Press(keys="PageUp"), Type(text=f"{width}\t"), _click(_SCALE_OK))

    def save_picture_in(self, folder: str) -> Actions:
        """Save the picture in another folder, under the same name."""
        yield from (_click(_FILE_MENU), _click(_SAVE_AS), _click(_PICKER_FOLDER, times=3))
        yield from (Type(text=f"{HOME}/{folder}\n"), _click(_PICKER_OK))

    def _row(self, path: str) -> tuple[int, int]:
        folder = path.rpartition("/")[0]
        paths = [each for each in {*self._folders, *self._session().files()} if each.rpartition("/")[0] == folder]
        paths.sort(key=lambda each: (each not in self._folders, _as_listed(each)))
        return _FIRST_FILE[0], _FIRST_FILE[1] + _FILE_HEIGHT * paths.index(path)


def _as_listed(name: str) -> str:
    """Return a sort key for GLib's order of file names.

    It ignores case, compares numbers by value, and puts a dot first.
    """
    return re.sub(r"\d+", lambda digits: f"\2{digits[0]:0>12}", name.casefold().replace(".", "\1"))


def _click(point: tuple[int, int], times: int = 1) -> Click:
    return Click(x=point[0], y=point[1], times=times)
