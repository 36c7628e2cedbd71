"""Controls of the pilot with one fault, at a step that the case's seed fixes. They test the blame that it gives."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from dualexam.core import PLAYER, Action, Case, Cue, Shadow, UnsupportedError
from dualexam.core.base import seed_from
from dualexam.runtime.script import start_shadow

from ..wm.controls import ControlSession

_TRIES = 200


def faulty_step(case: Case, side: Literal["agent", "generator"]) -> int:
    """One of the oracle's."""
    with start_shadow(case) as shadow:
        return 1 + seed_from(case.seed, side) % len(_way(shadow))


def erring(case: Case) -> list[Action]:
    """The oracle's actions, with one replaced by another that does not help."""
    step = faulty_step(case, "agent")
    with start_shadow(case) as shadow:
        way = _way(shadow)
    return [*way[: step - 1], _useless(case, way[: step - 1], len(way) - step + 1), *way[step:]]


def quitting(case: Case) -> list[Action]:
    with start_shadow(case) as shadow:
        return _way(shadow)[: faulty_step(case, "agent") - 1]


FAULTY_AGENTS: dict[str, Callable[[Case], list[Action]]] = {"erring": erring, "quitting": quitting}
FAULTY_GENERATORS = ("ignoring", "straying")


class FaultySession(ControlSession):
    """`ignoring` leaves one step out; `straying` follows one with an action that nobody took."""

    def take(self, world: Shadow, cue: Cue) -> None:
        is_planted = cue.step == faulty_step(self._case, "generator")
        if not (is_planted and self._name == "ignoring"):
            super().take(world, cue)
        if is_planted and self._name == "straying":
            world.apply({PLAYER: _stray(self._case, cue.step)})


def _way(shadow: Shadow) -> list[Action]:
    if not (way := shadow.way()):
        raise UnsupportedError("a fault can be planted only where the environment knows a shortest way")
    return list(way)


def _seen(world: Shadow) -> object:
    return world.state().model_dump(include=set(world.Seen.model_fields))


def _useless(case: Case, earlier: list[Action], left: int) -> Action:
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


def _stray(case: Case, step: int) -> Action:
    """One that shows at once, and still does after the rest of the oracle's way: else nothing would fail."""
    rng = np.random.default_rng(case.seed)
    with start_shadow(case) as shadow:
        way = _way(shadow)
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
