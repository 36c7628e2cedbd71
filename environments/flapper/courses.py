"""Seeded courses. Each is laid around a flight, so it can be flown."""

from dataclasses import replace

import numpy as np

from .flight import BODY, GROUND, LANTERN, PIPE, START, Bird, Course, Pipe, Spot

_FIRST, _APART = 420, 380
_CLEAR = 22
"""The least room between the flight and anything that it must not touch."""


def lay(rng: np.random.Generator, pipes: int, gap: int, cherries: int) -> Course:
    bare = Course(speed=int(rng.integers(10, 13)), lift=int(rng.integers(11, 14)))
    lefts = [_FIRST + _APART * index for index in range(pipes)]
    while True:
        flight = _wander(bare, lefts, rng)
        gaps = tuple(_gap_around(flight, left, gap) for left in lefts)
        between = [_at(flight, left - (_APART - PIPE) // 2) for left in lefts]
        course = replace(
            bare,
            pipes=gaps,
            cherries=tuple(between[index] for index in sorted(rng.permutation(pipes)[:cherries])),
            lanterns=tuple(_beside(flight, spot, int(rng.choice([-1, 1]))) for spot in between[1:]),
        )
        tops = [pipe.top for pipe in gaps]
        is_inside = min(tops) > 50 and max(tops) + gap < GROUND - 40
        if is_inside and max(tops) - min(tops) > gap and not any(course.crashes(bird, _CLEAR) for bird in flight):
            return replace(course, lanterns=tuple(spot for spot in course.lanterns if 90 < spot[1] < GROUND - 40))


def _wander(course: Course, lefts: list[int], rng: np.random.Generator) -> list[Bird]:
    """Makes for a new height after each pipe."""
    flight = [START]
    for left in lefts:
        height = np.clip(flight[-1].y + rng.choice([-1, 1]) * rng.integers(70, 200), 190, 490)
        while flight[-1].x <= left + PIPE + BODY:
            flight += course.turn(flight[-1], bool(flight[-1].y + 3 * flight[-1].fall > height))
    return flight


def _gap_around(flight: list[Bird], left: int, gap: int) -> Pipe:
    heights = [bird.y for bird in flight if left - BODY <= bird.x <= left + PIPE + BODY]
    top = (min(heights) + max(heights) - gap) // 2
    return Pipe(left, top, top + gap)


def _at(flight: list[Bird], x: int) -> Spot:
    return next((bird.x, bird.y) for bird in flight if bird.x >= x)


def _beside(flight: list[Bird], spot: Spot, side: int) -> Spot:
    x, y = spot
    while any(bird.touches((x, y), LANTERN + 2 * _CLEAR) for bird in flight):
        y += 8 * side
    return x, y
