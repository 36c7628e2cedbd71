"""A breadth-first search over positions that are packed into numbers. It expands a whole layer at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from .squares import STRIDE, Numbers

_BITS = 6
"""The width of one square in a packed position."""


class Layer(NamedTuple):
    """Some positions, each with the move that reached it and the index of its parent in the layer before."""

    positions: Numbers
    parents: Numbers
    moves: Numbers

    @classmethod
    def of_children(cls, children: Sequence[Numbers]) -> Self:
        """Return the layer in which `children[move][parent]` is the position after a move, or -1 if it is illegal."""
        table = np.stack(children)
        moves, parents = np.nonzero(table >= 0)
        return cls(table[moves, parents], parents, moves)


class Search:
    """A search from some positions. Iterating over it yields the positions that are first reached at each depth."""

    def __init__(self, starts: Iterable[int], expand: Callable[[Numbers], Layer]) -> None:
        self._expand, self._seen = expand, np.unique(np.array(list(starts), np.int64))
        self.layers = [Layer(self._seen, self._seen[:0], self._seen[:0])]

    @property
    def depth(self) -> int:
        """The number of moves that lead to the last layer."""
        return len(self.layers) - 1

    @property
    def visited(self) -> int:
        """The number of positions that have been reached so far."""
        return len(self._seen)

    def __iter__(self) -> Iterator[Numbers]:
        while True:
            children = self._expand(self.layers[-1].positions)
            positions, first = np.unique(children.positions, return_index=True)
            places = np.searchsorted(self._seen, positions)
            is_new = self._seen[np.minimum(places, len(self._seen) - 1)] != positions
            if not is_new.any():
                return
            positions, first = positions[is_new], first[is_new]
            self._seen = np.insert(self._seen, places[is_new], positions)
            self.layers.append(Layer(positions, children.parents[first], children.moves[first]))
            yield positions

    def path(self, depth: int, index: int) -> list[int]:
        """Return a shortest sequence of moves to the position at an index of a layer."""
        moves = []
        for layer in self.layers[depth:0:-1]:
            moves.append(int(layer.moves[index]))
            index = int(layer.parents[index])
        return moves[::-1]


def pack(squares: Numbers) -> Numbers:
    """Return one number for each row of squares."""
    packed: Numbers = (squares << _BITS * np.arange(squares.shape[-1])).sum(axis=-1)
    return packed


def unpack(positions: Numbers, count: int) -> Numbers:
    """Return a row of `count` squares for each packed position."""
    return positions[..., None] >> _BITS * np.arange(count) & STRIDE * STRIDE - 1
