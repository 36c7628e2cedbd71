"""Errands for agents: facts to bring about, which a seeded walk reaches, and the shortest way to them."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import JsonValue

from dualexam.core import Action
from dualexam.core.words import JsonObject

from .chance import Rng, one_of
from .search import shortest
from .types import LookBack, Situation, Wait

if TYPE_CHECKING:
    from .staged import Staged

S = TypeVar("S", bound=Situation)
Differing = Mapping[str, tuple[Any, Any]]
"""By path: what a fact is, and what it should be."""
_WALKS = 6


def walked(world: "Staged[S]", start: S, rng: Rng) -> tuple[S, list[Action]]:
    """The start with its errand, and the walk that does it, which never comes back to what was seen before."""
    state, seen, walk = start, [world.facts(start)], []
    for _ in range(world.initial.errand):
        steps = ((action, world.after(state, action)) for action in world.options(state))
        if fresh := [(a, after) for a, after in steps if not isinstance(after, str) and world.facts(after) not in seen]:
            action, state = one_of(fresh, rng)
            walk.append(action)
            seen.append(world.facts(state))
    return start.model_copy(update={"wanted": seen[-1]}), walk


def far(world: "Staged[S]", start: S, rng: Rng) -> S:
    """The start with its errand: of a few walks, the one whose end is furthest by the shortest way."""
    furthest, best = -1, start
    for _ in range(_WALKS):
        tried = start.model_copy(update={"wanted": _away_from(world, start, rng)})
        if (steps := len(shortest_way(world, tried) or ())) > furthest:
            furthest, best = steps, tried
        if furthest == world.initial.errand:
            break
    return best


def shortest_way(world: "Staged[S]", start: S) -> list[Action] | None:
    wanted = flattened(getattr(start, "wanted", {}))

    def least(state: S) -> int:
        differing = _differing(flattened(world.facts(state)), wanted)
        return max(world.fewest(state, differing), 1) if differing else 0

    return shortest(start, lambda state: onward(world, state), least, world.likeness)


def left_to_do(world: "Staged[S]", state: S) -> Differing:
    return _differing(flattened(world.facts(state)), flattened(getattr(state, "wanted", {})))


def flattened(facts: Mapping[str, JsonValue], prefix: str = "") -> dict[str, JsonValue]:
    flat: dict[str, JsonValue] = {}
    for name, value in facts.items():
        flat |= flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else {prefix + name: value}
    return flat


def _differing(facts: JsonObject, wanted: JsonObject) -> Differing:
    return {path: (facts[path], value) for path, value in wanted.items() if facts[path] != value}


def onward(world: "Staged[S]", state: S) -> Iterator[tuple[Action, S]]:
    """By the errand's means."""
    for action in (*world.options(state), Wait(), LookBack()):
        if action.name in world.initial.means and not isinstance(outcome := world.outcome(state, action), str):
            yield action, outcome


def _away_from(world: "Staged[S]", start: S, rng: Rng) -> JsonObject:
    """The facts at the end of a walk that makes away from the start, and tries each kind of action as often."""
    state, first, seen = start, flattened(world.facts(start)), [world.facts(start)]

    def distance(state: S) -> int:
        return world.fewest(start, _differing(first, flattened(world.facts(state))))

    for _ in range(world.initial.errand):
        fresh = [(action, after) for action, after in onward(world, state) if world.facts(after) not in seen]
        if steps := [step for step in fresh if distance(step[1]) > distance(state)] or fresh:
            kind = one_of(sorted({action.name for action, _ in steps}), rng)
            state = one_of([after for action, after in steps if action.name == kind], rng)
            seen.append(world.facts(state))
    return seen[-1]
