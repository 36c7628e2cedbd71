"""The oracle's planner, which finds a way through the part of the course that is on the screen."""

from dataclasses import replace

from .rules import CHERRY_RADIUS, LANTERN_RADIUS, PIPE_WIDTH, Bird, ObstacleCourse

VIEW_DISTANCE = 940
"""The distance from the bird to the right edge of the screen, in pixels."""
MARGIN = 8
"""The pixels by which a plan clears each obstacle and overlaps each cherry, so that it needs no perfect vision."""


def visible_part(course: ObstacleCourse, bird: Bird) -> ObstacleCourse:
    """Return the part of the course that is on the screen."""
    near, far = bird.x - 2 * PIPE_WIDTH, bird.x + VIEW_DISTANCE
    return replace(
        course,
        pipes=tuple(pipe for pipe in course.pipes if near < pipe.left < far),
        cherries=tuple(spot for spot in course.cherries if near < spot[0] < far),
        lanterns=tuple(spot for spot in course.lanterns if near < spot[0] < far),
    )


def plan(course: ObstacleCourse, start: Bird) -> list[bool] | None:
    """Return for each turn whether to flap, up to the edge of the screen, or None if there is no safe way."""
    tried: set[tuple[Bird, int]] = set()

    def search(bird: Bird, picked: int) -> list[bool] | None:
        if bird.x >= start.x + VIEW_DISTANCE:
            return []
        if (bird, picked) in tried or any(
            x + 2 * CHERRY_RADIUS < bird.x for x, _ in course.cherries[picked : picked + 1]
        ):
            return None
        tried.add((bird, picked))
        for flap in (False, True):
            ticks = list(course.turn(bird, flap))
            if any(_is_too_close(course, each) for each in ticks):
                continue
            picks = any(
                each.touches(spot, CHERRY_RADIUS - MARGIN) for spot in course.cherries[picked:][:1] for each in ticks
            )
            if (rest := search(ticks[-1], picked + picks)) is not None:
                return [flap, *rest]
        return None

    return search(start, 0)


def _is_too_close(course: ObstacleCourse, bird: Bird) -> bool:
    return course.crashes(bird, MARGIN) or any(bird.touches(spot, LANTERN_RADIUS + MARGIN) for spot in course.lanterns)
