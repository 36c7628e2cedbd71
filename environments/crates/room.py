"""The rules of pushing. A square is a number: its row times `STRIDE`, plus its column."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Self

STRIDE = 16
STEPS = {"ArrowUp": -STRIDE, "ArrowDown": STRIDE, "ArrowLeft": -1, "ArrowRight": 1}
Push = tuple[int, int]
"""The square of what is pushed, and the step that it takes."""


@dataclass(frozen=True)
class Room:
    floor: frozenset[int]
    pads: tuple[int, ...]
    crates: tuple[int, ...]
    colours: tuple[str, ...]
    """Of the pad and the crate that have the same index."""
    vase: int
    porter: int

    @property
    def free(self) -> frozenset[int]:
        return self.floor - {*self.crates, self.vase}

    def is_home(self, index: int) -> bool:
        return (self.crates[index], self.colours[index]) in zip(self.pads, self.colours, strict=True)

    def after(self, step: int) -> Self:
        ahead, free = self.porter + step, self.free
        if ahead not in self.floor or (ahead not in free and ahead + step not in free):
            return self
        *crates, vase = (square + step * (square == ahead) for square in (*self.crates, self.vase))
        return replace(self, porter=ahead, crates=tuple(crates), vase=vase)

    def pushes(self, things: Collection[int]) -> Iterator[Push]:
        free = self.free
        reached = walks(free, self.porter)
        return ((at, step) for at in things for step in STEPS.values() if at - step in reached and at + step in free)

    def steps_for(self, push: Push) -> list[int]:
        square, step = push
        return [*walks(self.free, self.porter)[square - step], step]


def walks(free: Collection[int], start: int) -> dict[int, tuple[int, ...]]:
    """A shortest walk to each square that can be reached."""
    found: dict[int, tuple[int, ...]] = {start: ()}
    for square in (waiting := [start]):
        for step in (*found[square][-1:], *STEPS.values()):
            if square + step in free and square + step not in found:
                found[square + step] = (*found[square], step)
                waiting.append(square + step)
    return found
