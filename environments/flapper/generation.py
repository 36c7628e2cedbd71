"""Generates courses. Each course is built around a random flight, so it can always be flown."""

from dataclasses import replace

import numpy as np

from .rules import BIRD_RADIUS, GROUND, LANTERN_RADIUS, PIPE_WIDTH, START, Bird, ObstacleCourse, Pipe, PixelPoint

_FIRST_PIPE_X, _PIPE_SPACING = 420, 380
"""The x of the first pipe, and the distance from one pipe to the next."""
_CLEARANCE = 22
"""The smallest distance between the flight and anything that the bird must not touch."""


def generate_course(rng: np.random.Generator, pipes: int, gap: int, cherries: int) -> ObstacleCourse:
    """Return a random course with this many pipes and cherries, whose gaps are `gap` pixels high."""
    bare = ObstacleCourse(speed=int(rng.integers(10, 13)), lift=int(rng.integers(11, 14)))
    lefts = [_FIRST_PIPE_X + _PIPE_SPACING * index for index in range(pipes)]
    while True:
        flight = _random_flight(bare, lefts, rng)
        gaps = tuple(_gap_around(flight, left, gap) for left in lefts)
        between = [_at(flight, left - (_PIPE_SPACING - PIPE_WIDTH) // 2) for left in lefts]
        course = replace(
            bare,
            pipes=gaps,
            cherries=tuple(between[index] for index in sorted(rng.permutation(pipes)[:cherries])),
            lanterns=tuple(_beside(flight, spot, int(rng.choice([-1, 1]))) for spot in between[1:]),
        )
        tops = [pipe.top for pipe in gaps]
        is_inside = min(tops) > 50 and max(tops) + gap < GROUND - 40
        if is_inside and max(tops) - min(tops) > gap and not any(course.crashes(bird, _CLEARANCE) for bird in flight):
            return replace(course, lanterns=tuple(spot for spot in course.lanterns if 90 < spot[1] < GROUND - 40))


def _random_flight(course: ObstacleCourse, lefts: list[int], rng: np.random.Generator) -> list[Bird]:
    """Return a flight, tick by tick, that heads for a new random height after each pipe."""
    flight = [START]
    for left in lefts:
        height = np.clip(flight[-1].y + rng.choice([-1, 1]) * rng.integers(70, 200), 190, 490)
        while flight[-1].x <= left + PIPE_WIDTH + BIRD_RADIUS:
            flight += course.turn(flight[-1], bool(flight[-1].y + 3 * flight[-1].fall > height))
    return flight


def _gap_around(flight: list[Bird], left: int, gap: int) -> Pipe:
    """Return a pipe whose gap is centred on the flight."""
    heights = [bird.y for bird in flight if left - BIRD_RADIUS <= bird.x <= left + PIPE_WIDTH + BIRD_RADIUS]
    top = (min(heights) + max(heights) - gap) // 2
    return Pipe(left, top, top + gap)


def _at(flight: list[Bird], x: int) -> PixelPoint:
    """Return the first point of the flight that is at or beyond `x`."""
    return next((bird.x, bird.y) for bird in flight if bird.x >= x)


def _beside(flight: list[Bird], spot: PixelPoint, side: int) -> PixelPoint:
    """Return a point above or below `spot` at which a lantern is well clear of the flight."""
    x, y = spot
    while any(bird.touches((x, y), LANTERN_RADIUS + 2 * _CLEARANCE) for bird in flight):
        y += 8 * side
    return x, y
