"""The bird's motion and its collisions, in whole pixels. y grows downward."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

TICKS_PER_TURN = 5
"""The number of physics ticks in one turn."""
MAX_FALL_SPEED = 13
"""The highest speed of falling, in pixels a tick."""
GROUND = 650
BIRD_RADIUS, CHERRY_RADIUS, LANTERN_RADIUS = 17, 15, 20
"""The radii of the bird, a cherry and a lantern."""
PIPE_WIDTH = 76
"""The width of a pipe."""
PixelPoint = tuple[int, int]


class Bird(NamedTuple):
    """The bird's position, and its downward speed in pixels a tick."""

    x: int
    y: int
    fall: int

    def touches(self, spot: PixelPoint, radius: int) -> bool:
        """Return whether the bird touches a circle."""
        return (self.x - spot[0]) ** 2 + (self.y - spot[1]) ** 2 <= (BIRD_RADIUS + radius) ** 2


START = Bird(0, 320, 0)


class Pipe(NamedTuple):
    """A pair of pipes with a gap between them."""

    left: int
    top: int
    bottom: int
    """The y of the gap's lower edge. `top` is the y of its upper edge."""


@dataclass(frozen=True)
class ObstacleCourse:
    """The obstacles and prizes of one game, with the bird's forward speed and the upward speed of a flap."""

    speed: int
    lift: int
    pipes: tuple[Pipe, ...] = ()
    cherries: tuple[PixelPoint, ...] = ()
    lanterns: tuple[PixelPoint, ...] = ()

    def turn(self, bird: Bird, flap: bool) -> Iterator[Bird]:
        """Yield the bird at each tick of one turn."""
        x, y, fall = bird.x, bird.y, -self.lift if flap else bird.fall
        for _ in range(TICKS_PER_TURN):
            fall = min(fall + 1, MAX_FALL_SPEED)
            x, y = x + self.speed, y + fall
            yield Bird(x, y, fall)

    def crashes(self, bird: Bird, margin: int = 0) -> bool:
        """Return whether the bird is within `margin` of a pipe, the ground or the top of the screen."""
        reach = BIRD_RADIUS + margin
        if not reach < bird.y < GROUND - reach:
            return True
        for left, top, bottom in self.pipes:
            if (across := max(left - bird.x, 0, bird.x - left - PIPE_WIDTH)) < reach:
                down = max(min(bird.y - top, bottom - bird.y), 0)
                if across**2 + down**2 < reach**2:
                    return True
        return False

    def passed(self, bird: Bird) -> int:
        """Return the number of pipes that the bird has left behind."""
        return sum(pipe.left + PIPE_WIDTH + BIRD_RADIUS < bird.x for pipe in self.pipes)
