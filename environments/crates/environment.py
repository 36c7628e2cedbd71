"""The puzzle behind the arrow keys."""

import itertools
from collections.abc import Iterable, Iterator

import numpy as np

from dualexam.core import Action, Image, Screen
from dualexam.core.gestures import Press

from .._shared.briefing import rules_beside
from . import levels, picture, types
from .room import STEPS, STRIDE, Push

_KEYS = {step: key for key, step in STEPS.items()}


class Crates(Screen):
    version = 1
    Initial, State = types.Initial, types.State
    action_sets = {"default": (Press,)}
    initial: types.Initial

    def begin(self) -> None:
        given, seed = self.initial, int(self.np_random.integers(2**31))
        colours = (("red", "green", "purple") if given.coloured else ("wood",) * 3)[: given.crates]
        self.room, self._solution = levels.level(seed, (given.width, given.height), colours, given.pushes)
        self._moves = 0

    def perform(self, action: Action) -> str | None:
        assert isinstance(action, Press)
        if action.keys not in STEPS:
            return "only the arrow keys do anything."
        for _ in range(action.times):
            before, self.room = self.room, self.room.after(STEPS[action.keys])
            self._moves += self.room != before
        return None

    def screenshot(self) -> Image:
        return picture.draw(self.room, (self.initial.width, self.initial.height), self._moves)

    def state(self) -> types.State:
        room = self.room
        crates, pads = (
            [
                types.Thing(at=_place(square), colour=colour)
                for square, colour in zip(squares, room.colours, strict=True)
            ]
            for squares in (room.crates, room.pads)
        )
        return types.State(
            crates=crates, pads=pads, vase=_place(room.vase), porter=_place(room.porter), moves=self._moves
        )

    def rules(self, seat: str) -> str:
        return rules_beside(__file__)

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        return Press(keys=str(rng.choice(list(STEPS))))

    def play_oracle(self, seat: str) -> Iterator[Action]:
        """The fewest pushes, as the search that made the level found them."""
        return self._keys(self._solution)

    def play_greedy(self, seat: str) -> Iterator[Action]:
        """Only ever pushes a crate toward a pad."""
        return self._keys(iter(lambda: levels.greedy_push(self.room), None))

    def play_careless(self, seat: str) -> Iterator[Action]:
        """Shoves the vase aside."""
        return self._keys([next(self.room.pushes([self.room.vase]))])

    def _keys(self, pushes: Iterable[Push]) -> Iterator[Action]:
        for push in pushes:
            for step, run in itertools.groupby(self.room.steps_for(push)):
                yield Press(keys=_KEYS[step], times=len(list(run)))


def _place(square: int) -> tuple[int, int]:
    return square % STRIDE, square // STRIDE
