"""Compares the home folder with how it started, and states the facts that a task is about."""

from collections.abc import Mapping
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image

from . import meaning
from .task import Target, Task
from .types import Picture, Size, State, Wanted

_LISTED = 20
"""The most entries in a list of changes, so that no state is large."""
_MOST_LINES, _LONGEST = 60, 160
_BLOCKS = (16, 16)
_SPILL = (30, 20)
"""How many pixels across and down a cover may reach beyond what it hides."""
_NO_PICTURE = Picture(width=0, height=0, format="", difference=1.0, shift=0, covered=0.0)

Files = Mapping[str, bytes | None]


class Survey:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._start = {path: data for path, data in task.files.items() if not path.endswith("/")}
        self._meaning, self._cells = lru_cache(40)(meaning.of), lru_cache(4)(meaning.cells)
        self._last: tuple[Files, State] | None = None
        self._wanted = Wanted(
            cells={"/".join(cell): meaning.plain(value) for cell, value in task.cells.items()},
            lines={path: list(lines) for path, lines in task.lines.items()},
            places={path: sorted(places) for path, places in task.places.items()},
            pictures={path: Size(width=each.size[0], height=each.size[1]) for path, each in task.pictures.items()},
        )

    def state(self, files: Files | None) -> State:
        """Of these files, or else of those of the start."""
        files = self._start if files is None else files
        if not self._last or self._last[0] != files:
            self._last = files, self._state(files)
        return self._last[1]

    def _state(self, files: Files) -> State:
        task = self._task
        named = {task.book, *task.lines, *task.places, *task.pictures}
        others = [path for path in self._start if path not in named and not self._same(path, files.get(path))]
        cells = self._cells(files.get(task.book) or b"") if task.book else {}
        return State(
            cells={"/".join(cell): cells.get(cell, "") for cell in task.cells},
            lines={
                path: [line[:_LONGEST] for line in meaning.lines(files.get(path) or b"")[:_MOST_LINES]]
                for path in task.lines
            },
            places=self._places(files),
            pictures={path: _picture(files.get(path) or b"", target) for path, target in task.pictures.items()},
            wanted=self._wanted,
            other_cells_changed=self._other_cells(cells)[:_LISTED],
            other_files_changed=sorted(others)[:_LISTED],
            added=[path[:_LONGEST] for path in sorted(files.keys() - self._start.keys())[:_LISTED]],
        )

    def _same(self, original: str, data: bytes | None) -> bool:
        first = self._start[original]
        return data is not None and (data == first or self._meaning(original, data) == self._meaning(original, first))

    def _places(self, files: Files) -> dict[str, list[str]]:
        """Only a file that was saved anew needs to be understood. The others are known by their bytes."""
        known = set(self._start.values())
        saved = [path for path in sorted(files) if files[path] not in known][:_LISTED]
        return {
            original: [
                path[:_LONGEST]
                for path, data in sorted(files.items())
                if data == self._start[original] or (path in saved and self._same(original, data))
            ][:4]
            for original in self._task.places
        }

    def _other_cells(self, now: Mapping[meaning.Cell, str]) -> list[str]:
        """New sheets and columns, where an agent may do its working, do not count."""
        before = self._cells(self._start[self._task.book]) if self._task.book else {}
        columns = {(sheet, heading) for sheet, _, heading in {*before, *self._task.cells}}
        cells = {cell for cell in {*before, *now} if (cell[0], cell[2]) in columns and cell not in self._task.cells}
        return sorted("/".join(cell) for cell in cells if before.get(cell) != now.get(cell))


def _picture(data: bytes, target: Target) -> Picture:
    if not (opened := meaning.picture(data)):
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
        around = (left - _SPILL[0], top - _SPILL[1], left + width + _SPILL[0], top + height + _SPILL[1])
        found.paste(wanted.crop(around), around)
    ours, theirs = (np.asarray(each.resize(_BLOCKS, Image.Resampling.BOX), float) for each in (found, wanted))
    return Picture(
        width=found.width,
        height=found.height,
        format=opened.format or "",
        difference=round(float(np.abs(ours - theirs).max()) / 255, 3),
        shift=shift,
        covered=round(covered, 3),
    )
