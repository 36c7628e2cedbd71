"""The bird's motion and what it can run into, in whole pixels. y grows downward."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

TICKS = 5
"""In one turn."""
FASTEST = 13
GROUND = 650
BODY, FRUIT, LANTERN = 17, 15, 20
"""Radii."""
PIPE = 76
"""A pipe's width."""
Spot = tuple[int, int]


class Bird(NamedTuple):
    x: int
    y: int
    fall: int

    def touches(self, spot: Spot, radius: int) -> bool:
        return (self.x - spot[0]) ** 2 + (self.y - spot[1]) ** 2 <= (BODY + radius) ** 2


START = Bird(0, 320, 0)


class Pipe(NamedTuple):
    left: int
    top: int
    bottom: int
    """Of the gap."""


@dataclass(frozen=True)
class Course:
    speed: int
    lift: int
    pipes: tuple[Pipe, ...] = ()
    cherries: tuple[Spot, ...] = ()
    lanterns: tuple[Spot, ...] = ()

    def turn(self, bird: Bird, flap: bool) -> Iterator[Bird]:
        x, y, fall = bird.x, bird.y, -self.lift if flap else bird.fall
        for _ in range(TICKS):
            fall = min(fall + 1, FASTEST)
            x, y = x + self.speed, y + fall
            yield Bird(x, y, fall)

    def crashes(self, bird: Bird, margin: int = 0) -> bool:
        reach = BODY + margin
        if not reach < bird.y < GROUND - reach:
            return True
        for left, top, bottom in self.pipes:
            if (across := max(left - bird.x, 0, bird.x - left - PIPE)) < reach:
                down = max(min(bird.y - top, bottom - bird.y), 0)
                if across**2 + down**2 < reach**2:
                    return True
        return False

    def passed(self, bird: Bird) -> int:
        return sum(pipe.left + PIPE + BODY < bird.x for pipe in self.pipes)
