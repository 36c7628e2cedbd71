"""Generates the mess in a home from a spec's settings."""

import itertools

import numpy as np

from dualexam.core import InvalidError

from .._shared.scenes import PAINTS, one_of
from .house import HOUSE, SLOTS
from .rules import Household
from .solver import Solver
from .types import Batch, HouseholdItem, Initial

_MAX_TRIES = 300
_PAINTED = ("crockery", "laundry", "belonging")
"""The families of item that get a random colour."""


def generate_home(initial: Initial, rng: np.random.Generator) -> Household:
    """Return a random home that the oracle puts right in the number of actions that the spec asks for.

    Raise `InvalidError` if no such home is found.
    """
    min_actions, max_actions = initial.actions
    for seed in rng.integers(2**31, size=_MAX_TRIES):
        if trial := _random_home(initial, np.random.default_rng(seed)):
            refusals = [trial.do(each) for each in itertools.islice(Solver(trial).do(initial.chores), max_actions + 1)]
            if min_actions <= len(refusals) <= max_actions and not any(refusals):
                home = _random_home(initial, np.random.default_rng(seed))
                assert home
                return home
    raise InvalidError(f"these things give no home whose chores take {min_actions} to {max_actions} actions")


def _random_home(initial: Initial, rng: np.random.Generator) -> Household | None:
    """Return a home with its items placed at random, or None if a fixture would be too full."""
    placed = {batch.kind for batch in initial.things}
    usual = [Batch(kind=kind, where=("home",)) for kind in HOUSE.always if kind not in placed]
    wanted = [batch for batch in (*initial.things, *usual) for _ in range(batch.count)]
    slots = {name: rng.permutation(SLOTS).tolist() for name in HOUSE.fixtures}
    things = []
    for tag, batch in zip(rng.permutation(len(wanted)).tolist(), wanted, strict=True):
        kind = HOUSE.kinds[batch.kind]
        where, away = one_of(batch.where, rng), {"about": HOUSE.about, "hidden": HOUSE.hidden}
        if where in away:
            place = one_of([each for each in away[where] if each != kind.home], rng)
        else:
            place = kind.home if where == "home" else where
        if not slots[place]:
            return None
        colour = "white" if batch.white else one_of([*PAINTS], rng) if kind.family in _PAINTED else ""
        appearance = {"colour": colour, "marks": tuple(sorted(batch.marks))}
        things.append(
            HouseholdItem(
                tag=tag + 1, kind=batch.kind, family=kind.family, place=place, slot=slots[place].pop(), **appearance
            )
        )
    rugs, plants = ([name for name, each in HOUSE.fixtures.items() if each.form == form] for form in ("rug", "plant"))
    dusty, dry = rng.permutation(rugs)[: initial.dusty_rugs], rng.permutation(plants)[: initial.dry_plants]
    return Household(things, dusty.tolist(), dry.tolist())
