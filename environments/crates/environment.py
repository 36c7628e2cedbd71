"""The crate-pushing puzzle, which an agent plays with the arrow keys."""

import itertools
from collections.abc import Iterable, Iterator

import numpy as np

from dualexam.core import Action, Image, Screen
from dualexam.core.gestures import Press

from .._shared.briefing import rules_beside
from . import generation, rendering, types
from .rules import STEPS, STRIDE, Push

_KEYS = {step: key for key, step in STEPS.items()}


class Crates(Screen):
    """A puzzle like Sokoban. The agent pushes each crate onto a pad, and a vase stands in the way."""

    version = 1
    Initial, State = types.Initial, types.State
    action_sets = {"default": (Press,)}
    initial: types.Initial

    def begin(self) -> None:
        given, seed = self.initial, int(self.np_random.integers(2**31))
        colours = (("red", "green", "purple") if given.coloured else ("wood",) * 3)[: given.crates]
        self.puzzle, self._solution = generation.generate_level(
            seed, (given.width, given.height), colours, given.pushes
        )
        self._moves = 0

    def perform(self, action: Action) -> str | None:
        assert isinstance(action, Press)
        if action.keys not in STEPS:
            return "only the arrow keys do anything."
        for _ in range(action.times):
            before, self.puzzle = self.puzzle, self.puzzle.after_step(STEPS[action.keys])
            self._moves += self.puzzle != before
        return None

    def screenshot(self) -> Image:
        return rendering.draw(self.puzzle, (self.initial.width, self.initial.height), self._moves)

    def state(self) -> types.State:
        puzzle = self.puzzle
        crates, pads = (
            [
                types.ColouredSquare(at=_coordinates(square), colour=colour)
                for square, colour in zip(squares, puzzle.colours, strict=True)
            ]
            for squares in (puzzle.crates, puzzle.pads)
        )
        return types.State(
            crates=crates,
            pads=pads,
            vase=_coordinates(puzzle.vase),
            porter=_coordinates(puzzle.porter),
            moves=self._moves,
        )

    def rules(self, seat: str) -> str:
        return rules_beside(__file__)

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        return Press(keys=str(rng.choice(list(STEPS))))

    def play_oracle(self, seat: str) -> Iterator[Action]:
        """Solve the puzzle with the fewest pushes, as found by the search that generated the level."""
        return self._keys(self._solution)

    def play_greedy(self, seat: str) -> Iterator[Action]:
        """Push crates toward their pads, and never away from them."""
        return self._keys(iter(lambda: generation.greedy_push(self.puzzle), None))

    def play_careless(self, seat: str) -> Iterator[Action]:
        """Push the vase aside."""
        return self._keys([next(self.puzzle.pushes([self.puzzle.vase]))])

    def _keys(self, pushes: Iterable[Push]) -> Iterator[Action]:
        """Yield the key presses that make these pushes."""
        for push in pushes:
            for step, run in itertools.groupby(self.puzzle.steps_for(push)):
                yield Press(keys=_KEYS[step], times=len(list(run)))


def _coordinates(square: int) -> tuple[int, int]:
    """Return the column and row of a square."""
    return square % STRIDE, square // STRIDE
