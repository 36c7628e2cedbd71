"""Generates two tasks in one world, so that exactly one order of their steps fits what can be seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dualexam.core import Action, InvalidError

from .._shared.scenes import Staged, StagedSeen, one_of
from .types import Initial

MIN_STEPS, MAX_STEPS = 6, 10
"""The smallest and largest number of steps in both tasks together."""
_MIN_TASK_STEPS = 2
_LEAD = {"apart": 3, "same-start": 0, "twins": 1}
"""For each `kinship`, the number of actions that lie between the starts of the two tasks and are not filmed."""
_MAX_TRIES = 200


@dataclass(frozen=True)
class FilmedStep:
    """One action, with the states before and after it."""

    before: StagedSeen
    action: Action
    after: StagedSeen


StepSequence = list[FilmedStep]


def generate_tasks(world: Staged[Any], initial: Initial, rng: np.random.Generator) -> tuple[StepSequence, StepSequence]:
    """Return two random tasks whose steps can be ordered in only one way, or raise `InvalidError`."""
    initial_state = world.current
    for _ in range(_MAX_TRIES):
        total = int(rng.integers(MIN_STEPS, MAX_STEPS + 1))
        shortest = total // 2 - 1 if initial.kinship == "twins" else _MIN_TASK_STEPS
        length = int(rng.integers(shortest, total - shortest + 1))
        walker = _Walker(world, initial, rng)
        prelude = walker.walk(initial_state, int(rng.integers(4)))
        start = prelude[-1].after if prelude else initial_state
        first, lead = walker.walk(start, length), walker.walk(start, _LEAD[initial.kinship])
        copied = [step.action for step in first] if initial.kinship == "twins" else []
        second = walker.walk(lead[-1].after if lead else start, total - length, copied)
        if len(first + second) == total and len(list(valid_orders(world, (first, second)))) == 1:
            return (first, second) if rng.random() < 0.5 else (second, first)
    raise InvalidError(f"these `moves` do not give two tasks of {MIN_STEPS} steps in {initial.world}")


def valid_orders(
    world: Staged[Any], tasks: tuple[StepSequence, StepSequence]
) -> Iterator[tuple[StepSequence, StepSequence]]:
    """Yield every way to chain all the steps from each task's start to its end, by the facts that frames show."""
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
    """Makes random walks through a world. No walk reaches facts that it or an earlier walk has shown."""

    def __init__(self, world: Staged[Any], initial: Initial, rng: np.random.Generator) -> None:
        self._world, self._moves, self._rng = world, initial.moves, rng
        self._seen: list[object] = []

    def walk(self, state: StagedSeen, length: int, wanted: Sequence[Action] = ()) -> StepSequence:
        """Return a walk of up to `length` steps. Where it can, it takes the `wanted` actions, in order."""
        task, left = StepSequence(), list(wanted)
        self._seen.append(self._world.facts(state))
        while len(task) < length and (steps := self._new_steps(state)):
            step = next((each for action in left for each in steps if each.action == action), None)
            if step:
                left.remove(step.action)
            task.append(step or self._choose(steps))
            state = task[-1].after
            self._seen.append(self._world.facts(state))
        return task

    def _new_steps(self, state: StagedSeen) -> list[FilmedStep]:
        """Return the allowed steps that lead to facts which have not been shown."""
        actions = (action for action in self._world.candidate_actions(state) if action.name in self._moves)
        outcomes = ((action, self._world.next_state(state, action)) for action in actions)
        return [
            FilmedStep(state, action, after)
            for action, after in outcomes
            if not isinstance(after, str) and self._world.facts(after) not in self._seen
        ]

    def _choose(self, steps: Sequence[FilmedStep]) -> FilmedStep:
        """Choose a kind of action by the spec's weights, and then one step of that kind."""
        names = sorted({step.action.name for step in steps})
        weights = np.array([self._moves[name] for name in names])
        name = self._rng.choice(names, p=weights / weights.sum())
        return one_of([step for step in steps if step.action.name == name], self._rng)
