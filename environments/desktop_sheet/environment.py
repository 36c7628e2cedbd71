"""The spreadsheet environment."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from pydantic import JsonValue

from dualexam.core import Action, Image, Intent, Observation, Shadow, View, Writing
from dualexam.core.base import JsonObject, digest
from dualexam.core.gestures import Click

from .._shared.intents import read_intents
from ..desktop import system
from . import rendering, types
from .types import CELLS, COLUMNS, EMPTY, ROWS, TOTALS, Clear, Enter, Wait

_ITEMS = ("Bolts", "Brackets", "Cables", "Clamps", "Fuses", "Hinges", "Pulleys", "Springs", "Valves", "Washers")
_INTENTS = Path(__file__).with_name("intents.yaml")
_PROBES = tuple(
    Writing(path=f"{group}.{cell}", region=rendering.box(cell), form="number")
    for group, cells in (("cells", CELLS), ("totals", TOTALS))
    for cell in cells
)
_MAX_CACHED_FRAMES = 256
_frame_cache: dict[str, Image] = {}
"""The latest frames, by the case and actions that led to them.

A desktop takes seconds to start, and matched runs ask for the same frames.
"""
_frame_cache_lock = threading.Lock()


class DesktopSheet(Shadow):
    """A small stock sheet.

    Its state is computed from the actions, and its frames come from Gnumeric, which is given the same actions.
    """

    version = 1
    needs = ("desktop",)
    Initial, State, Seen = types.Initial, types.State, types.Seen
    action_sets = {"default": (Enter, Clear, Wait)}
    initial: types.Initial
    _window: rendering.GnumericWindow | None = None

    @classmethod
    def missing(cls) -> list[str]:
        from dualexam.vision import writing

        return system.missing() + writing.missing()

    def begin(self) -> None:
        self.close()
        rng = self.np_random
        self._items = sorted(map(str, rng.permutation(_ITEMS)[: len(ROWS)]))
        numbers = iter(map(int, rng.permutation(np.arange(10, 100))))
        first = {cell: next(numbers) for cell in CELLS}
        self._first: types.Cells = dict(first)
        self._cells, self._wanted, self._requests = dict(self._first), dict(self._first), list[str]()
        self._done: list[Action] = []
        self._scenery: Image | None = None
        cells = iter(map(str, rng.permutation(CELLS)))
        for _ in range(self.initial.entries):
            self._request(f"set {(cell := next(cells))} to {(number := next(numbers))}", {cell: number})
        for _ in range(self.initial.increases):
            self._request(
                f"raise {(cell := next(cells))} by {(more := int(rng.integers(2, 10)))}", {cell: first[cell] + more}
            )
        for _ in range(self.initial.clearings):
            self._request(f"empty the cell that holds {first[(cell := next(cells))]}", {cell: EMPTY})
        for _ in range(self.initial.swaps):
            one, other = next(cells), next(cells)
            self._request(f"exchange the numbers in {one} and {other}", {one: first[other], other: first[one]})

    def _request(self, words: str, wanted: Mapping[str, int | str]) -> None:
        self._requests.append(words)
        self._wanted |= wanted

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        for action in actions.values():
            if isinstance(action, Enter | Clear):
                self._cells[action.cell] = action.number if isinstance(action, Enter) else EMPTY
                self._done.append(action)
        return {}

    def state(self) -> types.State:
        totals = {f"E{row}": sum(int(self._cells[column + row] or 0) for column in COLUMNS) for row in ROWS}
        return types.State(cells=self._cells, totals=totals, wanted=self._wanted)

    def observe(self, seat: str) -> Observation:
        return (self.frame(),)

    def rules(self, seat: str) -> str:
        return (
            f"You are editing a stock sheet. Going by its first numbers: {'; '.join(self._requests)}. Leave the rest."
        )

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        cell = str(rng.choice(CELLS))
        return Clear(cell=cell) if rng.random() < 0.2 else Enter(cell=cell, number=int(rng.integers(1, 100)))

    def play_oracle(self, seat: str) -> Iterator[Action]:
        return iter(self.way())

    def way(self) -> list[Action]:
        wrong = ((cell, value) for cell, value in self._wanted.items() if self._cells[cell] != value)
        return [Enter(cell=cell, number=value) if isinstance(value, int) else Clear(cell=cell) for cell, value in wrong]

    def opened(self) -> rendering.GnumericWindow:
        """Return the Gnumeric window.

        It is opened when it is first needed, and given any actions that it has missed.
        """
        self._window = self._window or rendering.GnumericWindow(rendering.workbook(self._items, self._first))
        for action in self._done[self._window.taken :]:
            self._window.take(action)
        return self._window

    def frame(self) -> Image:
        return _cached_frame(self._key(self._done), lambda: self.opened().screenshot())

    def view(self) -> View:
        def first() -> Image:
            if not self._done:
                return self.opened().screenshot()
            with closing(rendering.GnumericWindow(rendering.workbook(self._items, self._first))) as opened:
                return opened.screenshot()

        self._scenery = self._scenery or _cached_frame(self._key([]), first)
        moving = (rendering.FORMULA_BAR, *(each.region for each in _PROBES))
        return View(scenery=self._scenery, moving=moving, probes=_PROBES)

    def _key(self, done: Sequence[Action]) -> str:
        return digest(self._items, self._first, [action.to_json() for action in done])

    def words(self, action: Action) -> str:
        return self.intent(action).say

    def premise(self) -> str:
        return read_intents(_INTENTS).premise

    def intent(self, action: Action) -> Intent:
        needs = (f"totals.E{action.cell[1]}", f"cells.?{action.cell[1]}") if isinstance(action, Enter | Clear) else ()
        return read_intents(_INTENTS).of(action).model_copy(update={"needs": needs})

    def say(self, path: str, value: JsonValue) -> str:
        return f"cell {path.partition('.')[2]} {'is empty' if value == EMPTY else f'holds {value}'}"

    def controls(self, action: Action) -> JsonObject:
        click = next((each for each in rendering.gestures(action) if isinstance(each, Click)), None)
        keys: list[JsonValue] = [*str(action.number), "Enter"] if isinstance(action, Enter) else ["Delete"]
        return {"pointer": {"x": click.x, "y": click.y, "button": "left"}, "keys": keys} if click else {}

    def close(self) -> None:
        if opened := self._window:
            self._window = None
            opened.close()


def _cached_frame(key: str, draw: Callable[[], Image]) -> Image:
    frame = _frame_cache.get(key) or draw()
    with _frame_cache_lock:
        _frame_cache[key] = frame
        if len(_frame_cache) > _MAX_CACHED_FRAMES:
            del _frame_cache[next(iter(_frame_cache))]
    return frame
