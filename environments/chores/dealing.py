"""Draws a home's mess from a spec's settings."""

import itertools

import numpy as np

from dualexam.core import InvalidError

from .._shared.scenes import PAINTS, one_of
from .home import Home
from .house import HOUSE, SLOTS
from .housekeeper import Housekeeper
from .types import Batch, Initial, Thing

_TRIES = 300
_PAINTED = ("crockery", "laundry", "belonging")


def deal(initial: Initial, rng: np.random.Generator) -> Home:
    """One that the oracle puts right in the number of actions that is asked for."""
    fewest, most = initial.actions
    for seed in rng.integers(2**31, size=_TRIES):
        if trial := _drawn(initial, np.random.default_rng(seed)):
            refusals = [trial.do(each) for each in itertools.islice(Housekeeper(trial).do(initial.chores), most + 1)]
            if fewest <= len(refusals) <= most and not any(refusals):
                home = _drawn(initial, np.random.default_rng(seed))
                assert home
                return home
    raise InvalidError(f"these things give no home whose chores take {fewest} to {most} actions")


def _drawn(initial: Initial, rng: np.random.Generator) -> Home | None:
    """None if a fixture would be too full."""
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
        looks = {"colour": colour, "marks": tuple(sorted(batch.marks))}
        things.append(
            Thing(tag=tag + 1, kind=batch.kind, family=kind.family, place=place, slot=slots[place].pop(), **looks)
        )
    rugs, plants = ([name for name, each in HOUSE.fixtures.items() if each.form == form] for form in ("rug", "plant"))
    dusty, dry = rng.permutation(rugs)[: initial.dusty_rugs], rng.permutation(plants)[: initial.dry_plants]
    return Home(things, dusty.tolist(), dry.tolist())
