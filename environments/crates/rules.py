"""The rules of pushing. A square is stored as one number: its row times `STRIDE`, plus its column."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Self

STRIDE = 16
STEPS = {"ArrowUp": -STRIDE, "ArrowDown": STRIDE, "ArrowLeft": -1, "ArrowRight": 1}
Push = tuple[int, int]
"""A push: the square of the object that is pushed, and the step that it moves by."""


@dataclass(frozen=True)
class Puzzle:
    """One position of the puzzle."""

    floor: frozenset[int]
    pads: tuple[int, ...]
    crates: tuple[int, ...]
    colours: tuple[str, ...]
    """The colour of each crate, and of the pad with the same index."""
    vase: int
    porter: int

    @property
    def free(self) -> frozenset[int]:
        """The floor squares that hold neither a crate nor the vase."""
        return self.floor - {*self.crates, self.vase}

    def is_on_pad(self, index: int) -> bool:
        """Return whether a crate stands on a pad of its colour."""
        return (self.crates[index], self.colours[index]) in zip(self.pads, self.colours, strict=True)

    def after_step(self, step: int) -> Self:
        """Return the position after the porter tries one step. It is unchanged if the way is blocked."""
        ahead, free = self.porter + step, self.free
        if ahead not in self.floor or (ahead not in free and ahead + step not in free):
            return self
        *crates, vase = (square + step if square == ahead else square for square in (*self.crates, self.vase))
        return replace(self, porter=ahead, crates=tuple(crates), vase=vase)

    def pushes(self, things: Collection[int]) -> Iterator[Push]:
        """Return the pushes that the porter can walk to and make, for the objects on these squares."""
        free = self.free
        reached = shortest_walks(free, self.porter)
        return ((at, step) for at in things for step in STEPS.values() if at - step in reached and at + step in free)

    def steps_for(self, push: Push) -> list[int]:
        """Return the steps that walk to a push and then make it."""
        square, step = push
        return [*shortest_walks(self.free, self.porter)[square - step], step]


def shortest_walks(free: Collection[int], start: int) -> dict[int, tuple[int, ...]]:
    """Return a shortest walk from `start` to each square that can be reached."""
    found: dict[int, tuple[int, ...]] = {start: ()}
    for square in (waiting := [start]):
        for step in (*found[square][-1:], *STEPS.values()):
            if square + step in free and square + step not in found:
                found[square + step] = (*found[square], step)
                waiting.append(square + step)
    return found
