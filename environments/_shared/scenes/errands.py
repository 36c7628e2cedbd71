"""Errands for agents. An errand is a set of facts to bring about, which a seeded random walk has reached."""

import heapq
import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import JsonValue

from dualexam.core import Action
from dualexam.core.base import JsonObject

from .sampling import Rng, one_of
from .types import LookBack, StagedSeen, Wait

if TYPE_CHECKING:
    from .staged import Staged

S = TypeVar("S", bound=StagedSeen)
Differences = Mapping[str, tuple[Any, Any]]
"""The facts that are not yet right. Each path maps to the current value and the wanted value."""
_WALKS = 6
"""The number of random walks that are tried when a distant goal is wanted."""
A = TypeVar("A")
T = TypeVar("T")
_MAX_SEARCH_STATES = 3000
"""The search gives up after it has expanded this many states."""


def random_walk_errand(world: "Staged[S]", start: S, rng: Rng) -> tuple[S, list[Action]]:
    """Choose an errand by a random walk that never returns to facts that it has seen.

    Return the start state with `wanted` filled in, and the actions of the walk, which complete the errand.
    """
    state, seen, walk = start, [world.facts(start)], []
    for _ in range(world.initial.errand):
        steps = ((action, world.next_state(state, action)) for action in world.candidate_actions(state))
        if unvisited := [
            (a, after) for a, after in steps if not isinstance(after, str) and world.facts(after) not in seen
        ]:
            action, state = one_of(unvisited, rng)
            walk.append(action)
            seen.append(world.facts(state))
    return start.model_copy(update={"wanted": seen[-1]}), walk


def distant_errand(world: "Staged[S]", start: S, rng: Rng) -> S:
    """Return the start state with a distant errand: of a few random walks, the one that needs the longest plan."""
    furthest, best = -1, start
    for _ in range(_WALKS):
        tried = start.model_copy(update={"wanted": _away_from(world, start, rng)})
        if (steps := len(shortest_plan(world, tried) or ())) > furthest:
            furthest, best = steps, tried
        if furthest == world.initial.errand:
            break
    return best


def shortest_plan(world: "Staged[S]", start: S) -> list[Action] | None:
    """Return a shortest list of actions that completes the errand, or None if the search finds none."""
    wanted = flatten(getattr(start, "wanted", {}))

    def heuristic(state: S) -> int:
        differences = _compare(flatten(world.facts(state)), wanted)
        return max(world.min_steps(state, differences), 1) if differences else 0

    return _a_star(start, lambda state: successors(world, state), heuristic, world.state_key)


def remaining_differences(world: "Staged[S]", state: S) -> Differences:
    """Return the facts of a state that differ from what its errand wants."""
    return _compare(flatten(world.facts(state)), flatten(getattr(state, "wanted", {})))


def flatten(facts: Mapping[str, JsonValue], prefix: str = "") -> dict[str, JsonValue]:
    """Turn nested facts into one dictionary whose keys are dotted paths, such as `cups.red`."""
    flat: dict[str, JsonValue] = {}
    for name, value in facts.items():
        flat |= flatten(value, f"{prefix}{name}.") if isinstance(value, dict) else {prefix + name: value}
    return flat


def _compare(facts: JsonObject, wanted: JsonObject) -> Differences:
    return {path: (facts[path], value) for path, value in wanted.items() if facts[path] != value}


def successors(world: "Staged[S]", state: S) -> Iterator[tuple[Action, S]]:
    """Yield each possible action that `initial.means` allows, with the state that it leads to."""
    for action in (*world.candidate_actions(state), Wait(), LookBack()):
        if action.name in world.initial.means and not isinstance(outcome := world.outcome(state, action), str):
            yield action, outcome


def _away_from(world: "Staged[S]", start: S, rng: Rng) -> JsonObject:
    """Return the facts at the end of a walk that leads away from the start. Each kind of action is equally likely."""
    state, first, seen = start, flatten(world.facts(start)), [world.facts(start)]

    def distance(state: S) -> int:
        return world.min_steps(start, _compare(first, flatten(world.facts(state))))

    for _ in range(world.initial.errand):
        unvisited = [(action, after) for action, after in successors(world, state) if world.facts(after) not in seen]
        if steps := [step for step in unvisited if distance(step[1]) > distance(state)] or unvisited:
            kind = one_of(sorted({action.name for action, _ in steps}), rng)
            state = one_of([after for action, after in steps if action.name == kind], rng)
            seen.append(world.facts(state))
    return seen[-1]


def _a_star(
    start: T,
    expand: Callable[[T], Iterable[tuple[A, T]]],
    heuristic: Callable[[T], int],
    state_key: Callable[[T], Hashable],
) -> list[A] | None:
    """Return a shortest list of actions to the goal by A* search, or None if none is found within the limit.

    `heuristic` must never overestimate the steps that are left, and must be 0 only at the goal. States with the same
    `state_key` count as one.
    """
    order, best_cost = itertools.count(), {state_key(start): 0}
    frontier: list[tuple[int, int, int, T, list[A]]] = [(heuristic(start), heuristic(start), next(order), start, [])]
    for _ in range(_MAX_SEARCH_STATES):
        if not frontier:
            break
        _, left, _, state, plan = heapq.heappop(frontier)
        if left == 0:
            return plan
        for action, after in expand(state):
            if len(plan) + 1 < best_cost.get(key := state_key(after), len(plan) + 2):
                best_cost[key], left = len(plan) + 1, heuristic(after)
                heapq.heappush(frontier, (len(plan) + 1 + left, left, next(order), after, [*plan, action]))
    return None
