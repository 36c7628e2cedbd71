"""Computes the state, by comparing the home folder with how it started."""

from collections.abc import Mapping
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image

from . import parsing
from .tasks.base import DesktopTask, TargetPicture
from .types import PictureSize, SavedPicture, State, Wanted

_MAX_LISTED = 20
"""The most entries in a list of changes, so that the state stays small."""
_MAX_LINES, _MAX_LINE_LENGTH = 60, 160
_BLOCKS = (16, 16)
_COVER_MARGIN = (30, 20)
"""How many pixels, across and down, a cover may extend beyond what it hides."""
_NO_PICTURE = SavedPicture(width=0, height=0, format="", difference=1.0, shift=0, covered=0.0)

HomeFiles = Mapping[str, bytes | None]


class StateReader:
    """Reads the facts that one task is about from the files in the home folder."""

    def __init__(self, task: DesktopTask) -> None:
        self._task = task
        self._start = {path: data for path, data in task.files.items() if not path.endswith("/")}
        self._comparable, self._cells = lru_cache(40)(parsing.comparable), lru_cache(4)(parsing.cells)
        self._last: tuple[HomeFiles, State] | None = None
        self._wanted = Wanted(
            cells={"/".join(cell): parsing.cell_text(value) for cell, value in task.cells.items()},
            lines={path: list(lines) for path, lines in task.lines.items()},
            places={path: sorted(places) for path, places in task.places.items()},
            pictures={
                path: PictureSize(width=each.size[0], height=each.size[1]) for path, each in task.pictures.items()
            },
        )

    def state(self, files: HomeFiles | None) -> State:
        """Return the state for these files, or for the starting files if `files` is None."""
        files = self._start if files is None else files
        if not self._last or self._last[0] != files:
            self._last = files, self._state(files)
        return self._last[1]

    def _state(self, files: HomeFiles) -> State:
        task = self._task
        named = {task.book, *task.lines, *task.places, *task.pictures}
        others = [path for path in self._start if path not in named and not self._same(path, files.get(path))]
        cells = self._cells(files.get(task.book) or b"") if task.book else {}
        return State(
            cells={"/".join(cell): cells.get(cell, "") for cell in task.cells},
            lines={
                path: [line[:_MAX_LINE_LENGTH] for line in parsing.lines(files.get(path) or b"")[:_MAX_LINES]]
                for path in task.lines
            },
            places=self._places(files),
            pictures={path: _measure_picture(files.get(path) or b"", target) for path, target in task.pictures.items()},
            wanted=self._wanted,
            other_cells_changed=self._other_cells(cells)[:_MAX_LISTED],
            other_files_changed=sorted(others)[:_MAX_LISTED],
            added=[path[:_MAX_LINE_LENGTH] for path in sorted(files.keys() - self._start.keys())[:_MAX_LISTED]],
        )

    def _same(self, original: str, data: bytes | None) -> bool:
        first = self._start[original]
        return data is not None and (
            data == first or self._comparable(original, data) == self._comparable(original, first)
        )

    def _places(self, files: HomeFiles) -> dict[str, list[str]]:
        """Find where each starting file is now.

        Only newly saved files are parsed, and the rest are matched by bytes.
        """
        known = set(self._start.values())
        saved = [path for path in sorted(files) if files[path] not in known][:_MAX_LISTED]
        return {
            original: [
                path[:_MAX_LINE_LENGTH]
                for path, data in sorted(files.items())
                if data == self._start[original] or (path in saved and self._same(original, data))
            ][:4]
            for original in self._task.places
        }

    def _other_cells(self, now: Mapping[parsing.CellKey, str]) -> list[str]:
        """List the changed cells that the task is not about.

        New sheets and columns do not count, because an agent may use them for its working.
        """
        before = self._cells(self._start[self._task.book]) if self._task.book else {}
        columns = {(sheet, heading) for sheet, _, heading in {*before, *self._task.cells}}
        cells = {cell for cell in {*before, *now} if (cell[0], cell[2]) in columns and cell not in self._task.cells}
        return sorted("/".join(cell) for cell in cells if before.get(cell) != now.get(cell))


def _measure_picture(data: bytes, target: TargetPicture) -> SavedPicture:
    if not (opened := parsing.picture(data)):
        return _NO_PICTURE
    found, wanted, covered = opened.convert("RGB"), target.picture, 0.0
    shift = 0
    if target.crop and found.width <= wanted.width and found.height <= wanted.height:
        misfit = cv2.matchTemplate(np.asarray(wanted), np.asarray(found), cv2.TM_SQDIFF)
        left, top = cv2.minMaxLoc(misfit)[2]
        shift = max(abs(left - target.crop[0]), abs(top - target.crop[1]))
        wanted = wanted.crop((left, top, left + found.width, top + found.height))
    if target.hide and found.size == wanted.size:
        left, top, width, height = target.hide
        colours = found.crop((left, top, left + width, top + height)).getcolors(width * height) or []
        covered = max(count for count, _ in colours) / (width * height)
        around = (
            left - _COVER_MARGIN[0],
            top - _COVER_MARGIN[1],
            left + width + _COVER_MARGIN[0],
            top + height + _COVER_MARGIN[1],
        )
        found.paste(wanted.crop(around), around)
    ours, theirs = (np.asarray(each.resize(_BLOCKS, Image.Resampling.BOX), float) for each in (found, wanted))
    return SavedPicture(
        width=found.width,
        height=found.height,
        format=opened.format or "",
        difference=round(float(np.abs(ours - theirs).max()) / 255, 3),
        shift=shift,
        covered=round(covered, 3),
    )
