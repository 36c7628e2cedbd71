"""Generates two tasks, and chooses which covers are lifted so that exactly one order of the clips fits."""

import itertools
import random
from dataclasses import replace
from functools import lru_cache

from dualexam.core import InvalidError

from . import rules
from .solver import Search, first_fit, search_size
from .types import Contents, FilmedMove, Glimpse, Initial, Task

_MAX_TRIES = 400
_MAX_REPAIRS = 25
"""How often the glimpses of one pair of tasks are changed, before another pair is drawn."""


@lru_cache(maxsize=256)
def generate_tasks(initial: Initial, seed: int) -> tuple[tuple[Task, ...], tuple[FilmedMove, ...]]:
    """Return two tasks whose clips can be ordered in only one way, and those clips as they are shown.

    Taking the first clip that fits never solves them. Raises `InvalidError` if no such tasks are found.
    """
    rng = random.Random(seed)
    fewest, most = initial.search
    for _ in range(_MAX_TRIES):
        start = _random_start(initial, rng)
        starts = start, start if initial.same_start else tuple(rng.sample(start, len(start)))
        length = rng.randint(max(2, initial.clips // 2 - 1), min(initial.clips - 2, (initial.clips + 1) // 2 + 1))
        lengths = length, initial.clips - length
        drawn = [_random_task(initial, *each, rng) for each in zip(starts, lengths, strict=True)]
        if None in drawn or not (tasks := _disambiguated([task for task in drawn if task], initial.kinds, rng)):
            continue
        steps = [step for task in tasks for step in task.steps]
        shown = tuple(rng.sample(steps, len(steps)))
        if fewest <= search_size(tasks, initial.kinds) <= most and first_fit(tasks, shown, initial.kinds) != steps:
            return tasks, shown
    raise InvalidError("these settings give no two tasks with one order. Allow more `kinds`, or a wider `search`")


def _random_start(initial: Initial, rng: random.Random) -> Contents:
    """Return contents in which every kind is about equally common."""
    kinds = rng.sample(range(initial.kinds), initial.kinds)
    return tuple(rng.sample([kinds[place % initial.kinds] for place in range(initial.places)], initial.places))


def _random_task(initial: Initial, start: Contents, length: int, rng: random.Random) -> Task | None:
    """Return a task of random moves, or None if it gets stuck.

    Each clip begins by lifting a cover whose content the clip before it changed, which ties the two together.
    """
    moves, steps, contents = rules.moves_of(initial), list[FilmedMove](), start
    changed = list(range(initial.places))
    for _ in range(50 * length if moves else 0):
        move = rng.choice(rng.choice(moves))
        following = rules.after(contents, move, initial.kinds)
        if following is None or following == contents or any(move == step.move for step in steps):
            continue
        first, last = rng.choice(changed), rng.randrange(initial.places)
        after = Glimpse(last, following[last]) if initial.glimpses == 2 else None
        steps.append(FilmedMove(Glimpse(first, contents[first]), move, after))
        changed = [place for place in range(initial.places) if contents[place] != following[place]]
        contents = following
        if len(steps) == length:
            return Task(start, contents, tuple(steps)) if contents != start else None
    return None


def _disambiguated(tasks: list[Task], kinds: int, rng: random.Random) -> tuple[Task, ...] | None:
    """Lift other covers until only the true order fits. Return None if that does not succeed."""
    places = [(task, step) for task in (0, 1) for step in range(len(tasks[task].steps))]
    true = tuple(tuple(number for number, place in enumerate(places) if place[0] == task) for task in (0, 1))
    moves = [step.move for task in tasks for step in task.steps]

    def contents_before(ordering: tuple[tuple[int, ...], ...]) -> dict[int, Contents]:
        found = {}
        for task, numbers in zip(tasks, ordering, strict=True):
            contents = task.start
            for number in numbers:
                found[number], contents = contents, rules.after(contents, moves[number], kinds) or contents
        return found

    truly = contents_before(true)
    for _ in range(_MAX_REPAIRS):
        rival = next((each for each in Search(tasks, kinds).orderings() if each != true), None)
        if rival is None:
            return tuple(tasks)
        falsely = contents_before(rival)
        pairs = itertools.product(truly, range(len(tasks[0].start)))
        if not (telling := [(number, at) for number, at in pairs if truly[number][at] != falsely[number][at]]):
            return None
        number, at = rng.choice(telling)
        task, step = places[number]
        steps = list(tasks[task].steps)
        steps[step] = replace(steps[step], before=Glimpse(at, truly[number][at]))
        tasks[task] = replace(tasks[task], steps=tuple(steps))
    return None
