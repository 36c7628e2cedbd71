"""The pilot's controls that test its attribution. Each has one fault, at a step that the case's seed fixes."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from dualexam.core import PLAYER, Action, Case, Cue, Shadow, UnsupportedError
from dualexam.core.base import seed_from
from dualexam.runtime.script import start_shadow

from ..wm.controls import ControlSession

_TRIES = 200


def faulty_step(case: Case, side: Literal["agent", "generator"]) -> int:
    """Return the step of the oracle's play at which the fault of this side is injected."""
    with start_shadow(case) as shadow:
        return 1 + seed_from(case.seed, side) % len(_shortest_way(shadow))


def erring(case: Case) -> list[Action]:
    """Return the oracle's actions, with one of them replaced by an action that does not help."""
    step = faulty_step(case, "agent")
    with start_shadow(case) as shadow:
        way = _shortest_way(shadow)
    return [*way[: step - 1], _useless_action(case, way[: step - 1], len(way) - step + 1), *way[step:]]


def quitting(case: Case) -> list[Action]:
    """Return the oracle's actions before the faulty step."""
    with start_shadow(case) as shadow:
        return _shortest_way(shadow)[: faulty_step(case, "agent") - 1]


FAULTY_AGENTS: dict[str, Callable[[Case], list[Action]]] = {"erring": erring, "quitting": quitting}
FAULTY_GENERATORS = ("ignoring", "straying")


class FaultySession(ControlSession):
    """An episode of a faulty generator. `ignoring` skips one step, and `straying` adds an action that nobody took."""

    def take(self, world: Shadow, cue: Cue) -> None:
        is_injected = cue.step == faulty_step(self._case, "generator")
        if not (is_injected and self._name == "ignoring"):
            super().take(world, cue)
        if is_injected and self._name == "straying":
            world.apply({PLAYER: _stray_action(self._case, cue.step)})


def _shortest_way(shadow: Shadow) -> list[Action]:
    if not (way := shadow.way()):
        raise UnsupportedError("a fault can be planted only where the environment knows a shortest way")
    return list(way)


def _seen(world: Shadow) -> object:
    return world.state().model_dump(include=set(world.Seen.model_fields))


def _useless_action(case: Case, earlier: list[Action], left: int) -> Action:
    """Return an action that, after the `earlier` ones, leaves the goal at least `left` steps away."""
    rng = np.random.default_rng(case.seed)
    for _ in range(_TRIES):
        with start_shadow(case) as shadow:
            for action in earlier:
                shadow.apply({PLAYER: action})
            action = shadow.random_action(PLAYER, rng)
            if action.name in case.actions and not shadow.intent(action).is_check:
                shadow.apply({PLAYER: action})
                if (way := shadow.way()) is None or len(way) >= left:
                    return action
    raise UnsupportedError("every action that was tried helps")


def _stray_action(case: Case, step: int) -> Action:
    """Return an action whose effect shows at once, and lasts to the end of the oracle's play, so that a check fails."""
    rng = np.random.default_rng(case.seed)
    with start_shadow(case) as shadow:
        way = _shortest_way(shadow)
        for action in way:
            shadow.apply({PLAYER: action})
        goal = _seen(shadow)
    for _ in range(_TRIES):
        with start_shadow(case) as shadow:
            for action in way[:step]:
                shadow.apply({PLAYER: action})
            before, stray = _seen(shadow), shadow.random_action(PLAYER, rng)
            if stray.name not in case.actions or shadow.apply({PLAYER: stray}) or _seen(shadow) == before:
                continue
            for action in way[step:]:
                shadow.apply({PLAYER: action})
            if _seen(shadow) != goal:
                return stray
    raise UnsupportedError("no stray action that was tried would last")
