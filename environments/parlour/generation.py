"""The search for a case of a given difficulty, among layouts that are drawn at random or improved by trial."""

import itertools
from collections.abc import Callable, Iterator
from typing import TypeVar

from .game import Game

_FIRST_LAYOUTS = 10
"""The number of layouts that are drawn at random, before the hardest one is changed a little at a time."""

Layout = TypeVar("Layout")
Found = TypeVar("Found", bound=Game)


def nearest(attempts: Iterator[tuple[Found | None, int]], target: float, effort: int) -> Iterator[Found]:
    """Yield games whose difficulty is near a target, from attempts that each come with the work that they took.

    A game is yielded at once if it is less than 1 above the target. Otherwise the nearest one is yielded when the work
    adds up to `effort`. Work is counted in positions, so that every machine makes the same choice.
    """
    best, spent = None, 0
    for game, work in attempts:
        spent += work
        if game is not None and not game.is_won_by(type(game).tempting_move):
            miss = max(2 * (target - round(game.difficulty, 6)), round(game.difficulty, 6) - target - 0.99, 0)
            best = (miss, game) if best is None or miss < best[0] else best
        if best is not None and (best[0] == 0 or spent >= effort):
            yield best[1]
            best, spent = None, 0


def climb(
    fresh: Callable[[], Layout],
    changed: Callable[[Layout], Layout],
    rate: Callable[[Layout], tuple[Found | None, int]],
    target: float,
) -> Iterator[tuple[Found | None, int]]:
    """Yield attempts for `nearest`. Most are small changes to the hardest layout so far that is below the target."""
    best, hardest = None, 0.0
    for attempt in itertools.count():
        is_fresh = attempt < _FIRST_LAYOUTS or attempt % _FIRST_LAYOUTS == 0
        layout = fresh() if best is None or is_fresh else changed(best)
        game, work = rate(layout)
        if game is not None and hardest <= round(game.difficulty, 6) < target:
            best, hardest = layout, round(game.difficulty, 6)
        yield game, work
