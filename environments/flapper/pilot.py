"""Finds a way through what is in sight."""

from dataclasses import replace

from .flight import FRUIT, LANTERN, PIPE, Bird, Course

SIGHT = 940
"""How far ahead of the bird the screen ends."""
MARGIN = 8
"""By how much a plan clears each obstacle and overlaps each cherry, so that it needs no pixel-perfect eye."""


def in_sight(course: Course, bird: Bird) -> Course:
    near, far = bird.x - 2 * PIPE, bird.x + SIGHT
    return replace(
        course,
        pipes=tuple(pipe for pipe in course.pipes if near < pipe.left < far),
        cherries=tuple(spot for spot in course.cherries if near < spot[0] < far),
        lanterns=tuple(spot for spot in course.lanterns if near < spot[0] < far),
    )


def plan(course: Course, start: Bird) -> list[bool] | None:
    """Whether to flap in each turn, to the edge of the screen."""
    tried: set[tuple[Bird, int]] = set()

    def onward(bird: Bird, picked: int) -> list[bool] | None:
        if bird.x >= start.x + SIGHT:
            return []
        if (bird, picked) in tried or any(x + 2 * FRUIT < bird.x for x, _ in course.cherries[picked : picked + 1]):
            return None
        tried.add((bird, picked))
        for flap in (False, True):
            ticks = list(course.turn(bird, flap))
            if any(_is_too_close(course, each) for each in ticks):
                continue
            picks = any(each.touches(spot, FRUIT - MARGIN) for spot in course.cherries[picked:][:1] for each in ticks)
            if (rest := onward(ticks[-1], picked + picks)) is not None:
                return [flap, *rest]
        return None

    return onward(start, 0)


def _is_too_close(course: Course, bird: Bird) -> bool:
    return course.crashes(bird, MARGIN) or any(bird.touches(spot, LANTERN + MARGIN) for spot in course.lanterns)
