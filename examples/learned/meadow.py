"""A chick that eats berries and keeps out of ponds. The world is small enough to be learned from pixels on one core."""

from collections import deque
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product
from pathlib import Path
from typing import Literal, get_args

import numpy as np
import yaml
from pydantic import Field, JsonValue

from dualexam.core import PLAYER, Action, Frozen, Glyphs, Image, Observation, Shadow, View
from dualexam.media.images import Pixels, encode

Face = Literal["grass", "berry", "pond", "chick", "splash"]
Direction = Literal["up", "down", "left", "right"]
Cell = tuple[int, int]
"""A row and a column, from 0."""

DIRECTIONS: tuple[Direction, ...] = get_args(Direction)
SIDE = 5
"""The number of cells across the meadow. A stone wall of one tile surrounds them."""
TILE = 8
"""The number of pixels across a tile."""
_CELLS: list[Cell] = list(product(range(SIDE), range(SIDE)))
_OFFSETS: dict[Direction, Cell] = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_SHORTEST_WAYS = range(3, 7)
"""The numbers of moves that the shortest way to eat every berry may have."""
_SPRITES = Path(__file__).with_name("sprites.yaml")


class Initial(Frozen):
    """The settings that a spec gives in `initial`."""

    berries: int = Field(default=2, ge=1, le=3)
    ponds: int = Field(default=5, ge=0, le=8)


class Seen(Frozen):
    """The part of the state that a frame shows."""

    cells: dict[str, Face]


class MeadowState(Seen):
    """The full state, which a spec's conditions can read."""

    eaten_share: float
    has_sunk: bool


class Move(Action):
    """Move the chick by one cell."""

    direction: Direction


class Meadow(Shadow):
    """A meadow of 5 × 5 cells, with a chick, berries and ponds at random places."""

    version = 1
    Initial, State, Seen = Initial, MeadowState, Seen
    action_sets = {"default": (Move,)}

    def begin(self) -> None:
        while True:
            self._chick, *others = (_CELLS[index] for index in self.np_random.permutation(len(_CELLS)))
            self._berries = frozenset(others[: self.initial.berries])
            self._ponds = frozenset(others[self.initial.berries :][: self.initial.ponds])
            if len(self.way() or ()) in _SHORTEST_WAYS:
                return

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        for seat, action in actions.items():
            assert isinstance(action, Move)
            if self.terminated:
                return {seat: "the chick has fallen into a pond."}
            self._chick = _moved(self._chick, action.direction)
            self._berries -= {self._chick}
            self.terminated = self._chick in self._ponds
        return {}

    def observe(self, seat: str) -> Observation:
        return (self.frame(),)

    def state(self) -> MeadowState:
        return MeadowState(
            cells={_name(cell): self._face(cell) for cell in _CELLS},
            eaten_share=1 - len(self._berries) / self.initial.berries,
            has_sunk=self.terminated,
        )

    def rules(self, seat: str) -> str:
        return "You are the yellow chick. You eat a red berry by moving onto it, and sink if you move into a blue pond."

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        return Move(direction=DIRECTIONS[rng.integers(len(DIRECTIONS))])

    def play_oracle(self, seat: str) -> Iterator[Action]:
        """Take the shortest way that eats every berry."""
        return iter(self.way() or ())

    def way(self) -> list[Action] | None:
        start = self._chick, self._berries
        ways: dict[tuple[Cell, frozenset[Cell]], tuple[Direction, ...]] = {start: ()}
        waiting = deque([] if self.terminated else [start])
        while waiting:
            chick, berries = here = waiting.popleft()
            if not berries:
                return [Move(direction=direction) for direction in ways[here]]
            for direction in DIRECTIONS:
                cell = _moved(chick, direction)
                if cell not in self._ponds and (there := (cell, berries - {cell})) not in ways:
                    ways[there] = (*ways[here], direction)
                    waiting.append(there)
        return None

    def recipe_wander(self, steps: int, rng: np.random.Generator) -> Iterator[Action]:
        """Move to a neighbouring cell in every step, by preference one with a berry. Only the last may be a pond."""
        for step in range(1, steps + 1):
            reached = {each: _moved(self._chick, each) for each in DIRECTIONS}
            avoided = {self._chick, *(self._ponds if step < steps else ())}
            allowed = [each for each, cell in reached.items() if cell not in avoided]
            choices = [each for each in allowed if reached[each] in self._berries] or allowed
            yield Move(direction=choices[rng.integers(len(choices))])

    def frame(self) -> Image:
        pixels = _wall().copy()
        for row, column in _CELLS:
            top, left = (row + 1) * TILE, (column + 1) * TILE
            pixels[top : top + TILE, left : left + TILE] = _tiles()[self._face((row, column))]
        return encode(pixels)

    def view(self) -> View:
        return _view()

    def words(self, action: Action) -> str:
        assert isinstance(action, Move)
        return f"The chick moves {action.direction} by one cell."

    def premise(self) -> str:
        return self.rules(PLAYER)

    def say(self, path: str, value: JsonValue) -> str:
        return f"cell {path.removeprefix('cells.')} shows {value}"

    def _face(self, cell: Cell) -> Face:
        if cell == self._chick:
            return "splash" if self.terminated else "chick"
        return "pond" if cell in self._ponds else "berry" if cell in self._berries else "grass"


def _moved(cell: Cell, direction: Direction) -> Cell:
    """Return the next cell in a direction, or the same cell if the wall is in the way."""
    down, across = _OFFSETS[direction]
    return min(max(cell[0] + down, 0), SIDE - 1), min(max(cell[1] + across, 0), SIDE - 1)


def _name(cell: Cell) -> str:
    return f"{chr(ord('A') + cell[1])}{cell[0] + 1}"


@cache
def _tiles() -> dict[str, Pixels]:
    sprites = yaml.safe_load(_SPRITES.read_text(encoding="utf-8"))
    return {
        face: np.array([[sprites["inks"][ink] for ink in row] for row in drawing.split()], np.uint8)
        for face, drawing in sprites["tiles"].items()
    }


@cache
def _wall() -> Pixels:
    """Return a frame that is filled with stones of many shades. The grader aligns a generated frame by them."""
    stones = 2 * (SIDE + 2)
    shades = np.arange(stones**2).reshape(stones, stones, 1) ** 2 % 11 * 14 + np.array([60, 52, 44])
    return np.asarray(shades.repeat(TILE // 2, 0).repeat(TILE // 2, 1), np.uint8)


@cache
def _view() -> View:
    boxes = {f"cells.{_name(cell)}": ((cell[1] + 1) * TILE, (cell[0] + 1) * TILE, TILE, TILE) for cell in _CELLS}
    probe = Glyphs(templates={face: encode(tile) for face, tile in _tiles().items()}, regions=boxes)
    scenery = _wall().copy()
    scenery[TILE:-TILE, TILE:-TILE] = np.tile(_tiles()["grass"], (SIDE, SIDE, 1))
    return View(scenery=encode(scenery), moving=((TILE, TILE, SIDE * TILE, SIDE * TILE),), probes=(probe,))
