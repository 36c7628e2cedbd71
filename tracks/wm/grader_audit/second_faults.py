"""The second set's faults: mistakes in following a script, which any environment can show.

They were written without sight of the readers, to confirm their rates of error.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from dualexam.core import PLAYER, Action, Shadow

ScriptFault = Callable[[Shadow, Sequence[Action], int, np.random.Generator], bool]
"""Takes a new environment to a wrong state for a step, which is counted from 1. It returns False if it cannot."""

_TRIES = 12


def _play(world: Shadow, actions: Iterable[Action]) -> bool:
    return all(not world.terminated and not world.apply({PLAYER: action}) for action in actions)


def _stray(world: Shadow, rng: np.random.Generator, unlike: Sequence[Action]) -> bool:
    """Take one random action that the environment accepts, and return whether one was found."""
    candidates = (world.random_action(PLAYER, rng) for _ in range(_TRIES))
    return not world.terminated and any(action not in unlike and _play(world, [action]) for action in candidates)


def _next_step_early(world: Shadow, actions: Sequence[Action], step: int, rng: np.random.Generator) -> bool:
    return step < len(actions) and _play(world, actions[: step + 1])


def _step_twice(world: Shadow, actions: Sequence[Action], step: int, rng: np.random.Generator) -> bool:
    return _play(world, [*actions[:step], actions[step - 1]])


def _unasked_extra(world: Shadow, actions: Sequence[Action], step: int, rng: np.random.Generator) -> bool:
    return _play(world, actions[:step]) and _stray(world, rng, unlike=actions[step - 1 : step + 1])


def _one_step_behind(world: Shadow, actions: Sequence[Action], step: int, rng: np.random.Generator) -> bool:
    return _play(world, actions[: step - 1])


def _earlier_step_forgotten(world: Shadow, actions: Sequence[Action], step: int, rng: np.random.Generator) -> bool:
    if step < 2:
        return False
    forgotten = int(rng.integers(step - 1))
    return _play(world, [*actions[:forgotten], *actions[forgotten + 1 : step]])


FAULTS: dict[str, ScriptFault] = {
    "next-step-early": _next_step_early,
    "step-twice": _step_twice,
    "unasked-extra": _unasked_extra,
    "one-step-behind": _one_step_behind,
    "earlier-step-forgotten": _earlier_step_forgotten,
}
