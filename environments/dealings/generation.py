"""Draws a case whose traits can be deduced, and which no tempting way of playing passes."""

import itertools
import operator
from collections.abc import Collection, Mapping, Sequence
from dataclasses import fields, replace
from functools import cache, lru_cache, partial
from typing import Any, TypeVar

import numpy as np

from .game import AnyGame, Move
from .games import GAMES
from .season import Scenario, believing, greedy, passes, short_sighted, tinkering
from .solver import Entry, Planner, Schedule, Traits, entries, tells_apart
from .types import Initial

_MAX_FILES = 3
_MAX_FILE_ROUNDS = 7
_FEW_SUSPECTS = 60
"""With more suspects than this, any decision rules out many, so a file's next one is drawn at random."""
_EXPERIMENTS = 30
"""One of this many random experiments must also tell all suspects apart, so that a person can find a good one."""
_OPTIONS = 5
"""The number of random decisions or experiments of which the most telling one is taken."""
_REDRAWS = 4
"""The number of times that a notice or the claims are drawn, in search of ones that change the best plan."""

Item = TypeVar("Item")


@lru_cache(maxsize=8)
def generate(settings: Initial, seed: int) -> Scenario:
    """Return the case for some settings and a seed."""
    rng, game = np.random.default_rng(seed), GAMES[settings.game](settings)
    while (scenario := _attempt(rng, game, settings)) is None:
        pass
    return scenario


def _attempt(rng: np.random.Generator, game: AnyGame, settings: Initial) -> Scenario | None:
    schedule = _draw_schedule(rng, game, settings.rounds)
    traits = tuple(_pick(rng, game.traits) for _ in range(game.parties))
    experiment, decoys = _draw_experiment(rng, game, traits, schedule[: settings.trial])
    files, suspects = _draw_files(rng, game, traits, schedule, experiment, decoys)
    if not tells_apart(game, schedule, suspects, experiment):
        return None
    if settings.trial:
        others = (_random_moves(rng, game, traits, schedule[: settings.trial]) for _ in range(_EXPERIMENTS))
        if len(suspects) == 1 or not any(tells_apart(game, schedule, suspects, each) for each in others):
            return None
    planners = _draw_notices(rng, Planner(game, traits, schedule), settings.notices)
    scenario = Scenario(settings, game, traits, traits, files, experiment, planners, {})
    if any(passes(scenario, policy) for policy in (greedy, short_sighted, *([tinkering()] if settings.rugged else []))):
        return None
    for _ in range(_REDRAWS):
        liars = rng.permutation(game.parties)[: settings.liars]
        lies = (_pick(rng, [other for other in game.traits if other != trait]) for trait in traits)
        claims = tuple(lie if party in liars else traits[party] for party, lie in enumerate(lies))
        if not settings.liars or not passes(scenario, believing(claims)):
            return replace(scenario, claims=claims)
    return None


def _draw_schedule(rng: np.random.Generator, game: AnyGame, rounds: int) -> Schedule:
    first = game.draw_terms(rng)
    return tuple(_with(game.draw_terms(rng), first, game.standing) for _ in range(rounds))


def _draw_experiment(
    rng: np.random.Generator, game: AnyGame, traits: Traits, schedule: Schedule
) -> tuple[tuple[Move, ...], list[Traits]]:
    """Return decisions for a trial, and a decoy that they expose, which differs from the truth in one party.

    There is no decoy if the trial has no rounds. Of a few random experiments, the one that exposes the most is taken.
    """
    near = [(*traits[:party], other, *traits[party + 1 :]) for party in range(game.parties) for other in game.traits]
    near = [each for each in near if sum(map(operator.ne, itertools.chain(*each), itertools.chain(*traits))) == 1]
    tried = (_random_moves(rng, game, traits, schedule) for _ in range(_OPTIONS))
    found = [(moves, [each for each in near if tells_apart(game, schedule, (traits, each), moves)]) for moves in tried]
    experiment, exposed = max(found, key=lambda option: len(option[1]))
    return experiment, [_pick(rng, exposed)] if exposed else []


def _draw_files(
    rng: np.random.Generator,
    game: AnyGame,
    traits: Traits,
    schedule: Schedule,
    experiment: Sequence[Move],
    decoys: Sequence[Traits],
) -> tuple[tuple[tuple[Entry, ...], ...], list[Traits]]:
    """Return earlier seasons, and all the traits that fit them.

    The seasons end when the experiment can tell those traits apart. All but the last possible one avoid the decisions
    that would expose a decoy, so that the trial is left something to show.
    """
    result = cache(lambda each: tuple(entries(game, each, schedule, experiment)))

    def confusion(some: Collection[Traits]) -> int:
        return len(some) - len(set(map(result, some))) if len(some) <= _FEW_SUSPECTS else len(some)

    files, suspects = list[tuple[Entry, ...]](), list(itertools.product(game.traits, repeat=game.parties))
    while confusion(suspects) and len(files) < _MAX_FILES:
        positions, moves = dict.fromkeys(suspects, game.opening()), list[Move]()
        for terms in schedule[:_MAX_FILE_ROUNDS]:
            allowed = game.moves(positions[traits])
            ahead = partial(_survivors, game, terms, traits)
            kept = {each: positions[each] for each in (traits, *(decoys if len(files) < _MAX_FILES - 1 else ()))}
            if not (quiet := [move for move in allowed if len(ahead(kept, move)) == len(kept)]):
                break
            count = 1 if len(positions) > _FEW_SUSPECTS else _OPTIONS
            options = [(quiet[index], ahead(positions, quiet[index])) for index in rng.permutation(len(quiet))[:count]]
            move, positions = min(options, key=lambda option: (confusion(option[1]), -len(option[1])))
            moves.append(move)
            if not confusion(positions):
                break
        files.append(tuple(entries(game, traits, schedule, moves)))
        suspects = list(positions)
    return tuple(filter(None, files)), suspects


def _survivors(
    game: AnyGame, terms: object, truth: Traits, positions: Mapping[Traits, object], move: Move
) -> dict[Traits, object]:
    """Return the next position of each set of traits with which a round looks as it does with the true ones."""
    shown = game.step(terms, truth, positions[truth], move)[1:]
    return {each: step[0] for each, at in positions.items() if (step := game.step(terms, each, at, move))[1:] == shown}


def _random_moves(rng: np.random.Generator, game: AnyGame, traits: Traits, schedule: Schedule) -> tuple[Move, ...]:
    position, moves = game.opening(), []
    for terms in schedule:
        moves.append(_pick(rng, game.moves(position)))
        position = game.step(terms, traits, position, moves[-1])[0]
    return tuple(moves)


def _draw_notices(rng: np.random.Generator, planner: Planner, count: int) -> dict[int, Planner]:
    """Return the planners by round. A notice changes one rule and one other column, if possible spoiling the plan."""
    game, rounds, planners = planner.game, len(planner.schedule), {0: planner}
    starts = [(number + 1) * rounds // (count + 2) + int(rng.integers(2)) for number in range(count)]
    columns = [field.name for field in fields(planner.schedule[0]) if field.name not in game.standing]
    position, plan, path = game.opening(), list[Move](), []
    for start in starts:
        old = planner
        for turn in range(max(planners), rounds):
            path.append(position)
            plan.append(old.best_move(turn, position))
            position = old.after(turn, position, plan[-1])
        for _ in range(_REDRAWS):
            names = (_pick(rng, game.standing), _pick(rng, columns))
            planner = Planner(game, old.traits, old.schedule[:start] + _amended(rng, game, old.schedule[start:], names))
            if _spoils(planner, start, path[start], plan[start:]):
                break
        planners[start], position, plan, path = planner, path[start], plan[:start], path[:start]
    return planners


def _amended(rng: np.random.Generator, game: AnyGame, schedule: Schedule, names: Sequence[str]) -> Schedule:
    """Return a schedule in which each of some columns has changed."""
    while True:
        fresh = _draw_schedule(rng, game, len(schedule))
        if all(getattr(fresh[0], name) != getattr(schedule[0], name) for name in names):
            return tuple(_with(old, new, names) for old, new in zip(schedule, fresh, strict=True))


def _spoils(planner: Planner, start: int, position: object, plan: Sequence[Move]) -> bool:
    """Return whether a plan for the rounds from `start` gives any points away."""
    for turn, move in enumerate(plan, start):
        if planner.regret(turn, position, move):
            return True
        position = planner.after(turn, position, move)
    return False


def _with(terms: Any, source: Any, names: Sequence[str]) -> Any:
    return replace(terms, **{name: getattr(source, name) for name in names})


def _pick(rng: np.random.Generator, items: Sequence[Item]) -> Item:
    return items[int(rng.integers(len(items)))]
