"""A heap of tangled cords, from which the topmost must be lifted one after another."""

from collections.abc import Iterator, Mapping
from typing import Self

import numpy as np

from ..._shared.tangles import DYES, Dye, Tangle
from ..game import Puzzle
from ..rendering import INK, Table
from ..squares import pick
from ..types import SnarlInitial

_CHOICE = 3
"""The next cord to lift is drawn from this many of the longest that can lie right under the one before."""
_TAG, _DIGITS = 0.43, 0.55
"""The radius of a cord's tag and the size of its number, as shares of a square's side."""
_SPOILT = -1
"""The position after a cord was pulled from under another."""


class Snarl(Puzzle[int]):
    """A position is the number of lifted cords. The difficulty is the length in squares of those to be lifted."""

    title = "Snarl"
    pages = ("snarl",)
    Settings = SnarlInitial
    moves_per_step = 20

    def __init__(self, tangle: Tangle, heap: list[int], moves: int, dye: Dye) -> None:
        """`heap` lists the cords from the top down. Their tags are numbered by where they begin."""
        self.tangle, self.heap, self._dye = tangle, heap, dye
        self.tags = {cord: str(number) for number, cord in enumerate(sorted(heap), 1)}
        length = sum(len(tangle.cords[cord].stops) for cord in heap[:moves])
        super().__init__(0, [self.tags[cord] for cord in heap[:moves]], 0, length)

    @classmethod
    def candidates(cls, rng: np.random.Generator, settings: SnarlInitial) -> Iterator[Self]:
        """Yield heaps in which only one cord is free at each move. A cord that would also be free is left out."""
        while True:
            tangle, heap = Tangle(*settings.size, rng), list[int]()
            cords = tangle.cords
            below = longest = sorted(range(len(cords)), key=lambda cord: -len(cords[cord].points))
            while below and len(heap) < settings.moves:
                heap.append(pick(rng, below[:_CHOICE]))
                below = [cord for cord in longest if cord in cords[heap[-1]].crosses and cord not in heap]
            for above in range(settings.moves - 1, len(cords)):
                if above < len(heap):
                    heap += rng.permutation(sorted(cords[heap[above]].crosses.difference(heap))).tolist()
            if 2 * len(heap) > len(cords) and len(heap) > settings.moves:
                yield cls(tangle, heap, settings.moves, DYES[rng.integers(len(DYES))])

    def options(self, position: int) -> Mapping[str, int]:
        left = sorted(self.heap[position:]) if position != _SPOILT else []
        return {self.tags[cord]: position + 1 if cord == self.heap[position] else _SPOILT for cord in left}

    def gap(self, position: int) -> int:
        return self.limit - position

    def tempting_move(self) -> str:
        """Return the longest cord that is left."""
        return self.tags[max(self.heap[self.position :], key=lambda cord: len(self.tangle.cords[cord].points))]

    def counters(self) -> Mapping[str, str]:
        return {"CORDS TO LIFT": str(self.limit - self.made + (self.position == _SPOILT))}

    def draw(self, table: Table) -> None:
        left, pitch = self.heap[self.made - (self.position == _SPOILT) :], self.tangle.pitch
        canvas = self.tangle.drawn(left[::-1], self._dye)
        for cord in left:
            for x, y in self.tangle.cords[cord].points[[0, -1]]:
                canvas.oval(x, y, _TAG * pitch, _TAG * pitch, INK)
                canvas.text(x, y, self.tags[cord], round(_DIGITS * pitch), "#ffffff", "mm")
        table.cover(canvas)
