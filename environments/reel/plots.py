"""Draws two tasks in one world, such that exactly one order of their steps fits what can be seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dualexam.core import Action, InvalidError

from .._shared.scenes import Situation, Staged, one_of
from .types import Initial

FEWEST, MOST = 6, 10
"""Steps in both tasks together."""
_SHORTEST = 2
_LEAD = {"apart": 3, "same-start": 0, "twins": 1}
"""Unfilmed actions between the first task's start and the second's."""
_TRIES = 200


@dataclass(frozen=True)
class Step:
    before: Situation
    action: Action
    after: Situation


Task = list[Step]


def draw_tasks(world: Staged[Any], initial: Initial, rng: np.random.Generator) -> tuple[Task, Task]:
    dealt = world.now
    for _ in range(_TRIES):
        total = int(rng.integers(FEWEST, MOST + 1))
        shortest = total // 2 - 1 if initial.kinship == "twins" else _SHORTEST
        length = int(rng.integers(shortest, total - shortest + 1))
        walker = _Walker(world, initial, rng)
        prelude = walker.walk(dealt, int(rng.integers(4)))
        start = prelude[-1].after if prelude else dealt
        first, lead = walker.walk(start, length), walker.walk(start, _LEAD[initial.kinship])
        copied = [step.action for step in first] if initial.kinship == "twins" else []
        second = walker.walk(lead[-1].after if lead else start, total - length, copied)
        if len(first + second) == total and len(list(orders(world, (first, second)))) == 1:
            return (first, second) if rng.random() < 0.5 else (second, first)
    raise InvalidError(f"these `moves` do not give two tasks of {FEWEST} steps in {initial.world}")


def orders(world: Staged[Any], tasks: tuple[Task, Task]) -> Iterator[tuple[Task, Task]]:
    """Every way to chain all the steps between the tasks' ends, by the facts that a frame shows."""
    steps = [step for task in tasks for step in task]
    shown = [(world.facts(step.before), world.facts(step.after)) for step in steps]

    def chains(facts: object, goal: object, left: frozenset[int]) -> Iterator[list[int]]:
        if facts == goal:
            yield []
        for index in (index for index in left if shown[index][0] == facts):
            yield from ([index, *rest] for rest in chains(shown[index][1], goal, left - {index}))

    one, two = ((world.facts(task[0].before), world.facts(task[-1].after)) for task in tasks)
    everything = frozenset(range(len(steps)))
    for first in chains(*one, everything):
        for second in chains(*two, everything - set(first)):
            if len(first + second) == len(steps):
                yield [steps[index] for index in first], [steps[index] for index in second]


class _Walker:
    """It never comes to what any of its walks has shown before."""

    def __init__(self, world: Staged[Any], initial: Initial, rng: np.random.Generator) -> None:
        self._world, self._moves, self._rng = world, initial.moves, rng
        self._seen: list[object] = []

    def walk(self, state: Situation, length: int, wanted: Sequence[Action] = ()) -> Task:
        """It may stop short. It takes the `wanted` actions in order, where it can."""
        task, left = Task(), list(wanted)
        self._seen.append(self._world.facts(state))
        while len(task) < length and (steps := self._fresh(state)):
            step = next((each for action in left for each in steps if each.action == action), None)
            if step:
                left.remove(step.action)
            task.append(step or self._drawn(steps))
            state = task[-1].after
            self._seen.append(self._world.facts(state))
        return task

    def _fresh(self, state: Situation) -> list[Step]:
        actions = (action for action in self._world.options(state) if action.name in self._moves)
        outcomes = ((action, self._world.after(state, action)) for action in actions)
        return [
            Step(state, action, after)
            for action, after in outcomes
            if not isinstance(after, str) and self._world.facts(after) not in self._seen
        ]

    def _drawn(self, steps: Sequence[Step]) -> Step:
        names = sorted({step.action.name for step in steps})
        weights = np.array([self._moves[name] for name in names])
        name = self._rng.choice(names, p=weights / weights.sum())
        return one_of([step for step in steps if step.action.name == name], self._rng)
