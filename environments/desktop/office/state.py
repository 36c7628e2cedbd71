"""Computes the office's state, which adds formulas and number formats to what the desktop compares."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest

from .. import parsing
from ..state import HomeFiles, StateReader
from ..tasks.base import DesktopTask
from .types import State

_MAX_LISTED = 20


class JobReader:
    """Compares the files in the home folder with what one job wants."""

    def __init__(self, task: DesktopTask) -> None:
        self._task, self._make_up = task, lru_cache(2)(parsing.make_up)
        self._formulas, self._formats = self._make_up(task.files[task.book or ""])
        # A formula's value may change. The desktop's reader ignores that if it takes the cell to be part of the task.
        self._reader = StateReader(replace(task, cells={**dict.fromkeys(self._formulas), **task.cells}))

    def state(self, files: HomeFiles | None) -> State:
        """Return the state for these files, or for the starting files if `files` is None."""
        task, found = self._task, self._reader.state(files)
        formulas, formats = self._make_up((task.files if files is None else files).get(task.book or "") or b"")
        mistakes = [
            f"{key} is {found.cells[key]!r}, not {found.wanted.cells[key]!r}"
            for key in map("/".join, task.cells)
            if found.cells[key] != found.wanted.cells[key]
        ]
        for path, wanted in task.lines.items():
            lines = (" ".join(line.split()) for line in found.lines[path] if line)
            pairs = zip_longest(lines, wanted, fillvalue="")
            mistakes += [f"{path} has {line!r}, not {right!r}" for line, right in pairs if line != right]
        return State(
            mistakes=len(mistakes),
            first_mistakes=mistakes[:_MAX_LISTED],
            other_cells_changed=found.other_cells_changed,
            formulas_changed=_changed(self._formulas, formulas, _plain_formula),
            formats_changed=_changed(self._formats, formats, _plain_format),
            other_files_changed=found.other_files_changed,
        )


def _changed(
    before: dict[parsing.CellKey, str], now: dict[parsing.CellKey, str], plain: Callable[[str], str]
) -> list[str]:
    """List the cells whose text differs, once `plain` has been applied to both."""
    return ["/".join(cell) for cell, text in before.items() if plain(text) != plain(now.get(cell, ""))][:_MAX_LISTED]


def _plain_formula(formula: str) -> str:
    """Drop row numbers, which sorting changes, and shorten decimals, which Gnumeric writes with 20 digits."""
    return re.sub(r"\d+\.\d+", lambda number: f"{float(number[0]):.12g}", re.sub(r"(?<=[A-Z])\d+|\s", "", formula))


def _plain_format(number_format: str) -> str:
    """Drop the quoting that Gnumeric may put around separators."""
    return re.sub(r'[\\"]', "", number_format)
