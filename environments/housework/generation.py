"""Generates a home's jobs, and sets their deadlines from the solver's plan."""

import itertools
import math
import random
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dualexam.core import InvalidError

from .._shared.scenes import PAINTS
from ..chores.house import HOUSE, SLOTS
from ..chores.types import HouseholdItem, ItemMark
from .corridors import Corridors
from .rules import Walk, walk_minutes
from .solver import Planner, errand_for
from .types import Initial, Job, JobKind, Want

_PAINTED = ("crockery", "laundry", "belonging")
_STORES = {"vegetable": ("fridge", "pantry"), "food": ("hall table", "counter"), "tool": ("counter", "hall table")}
"""Where things of these families start. The others lie about."""
_LYING_PLACES = 5
"""The number of fixtures on which things lie about in one home."""
_MAX_TRIES = 40


@dataclass(frozen=True)
class Day:
    """A home's things and jobs, with two plans for them."""

    things: tuple[HouseholdItem, ...]
    jobs: tuple[Job, ...]
    broken: tuple[str, ...]
    steps: tuple[str, ...]
    """The solver's plan, which meets every deadline."""
    plodding_steps: tuple[str, ...]
    """The plan that takes the jobs by their deadlines, one thing at a time."""
    minutes_to_save: int
    """By how many minutes that plan misses the deadlines, added up over the jobs."""
    corridors: Corridors | None


@lru_cache(maxsize=256)
def generate_day(initial: Initial, seed: int) -> Day:
    """Return a day whose jobs cannot be done on time one thing at a time. Raises `InvalidError` if none is found."""
    rng = random.Random(seed)
    corridors = Corridors(initial.corridors, np.random.default_rng(seed)) if initial.corridors else None
    for _ in range(_MAX_TRIES):
        if (day := _random_day(initial, corridors, rng)) and day.minutes_to_save:
            return day
    raise InvalidError("these jobs have too many things of one kind, or too much `slack` to need a plan")


def walk_in(corridors: Corridors | None) -> Walk:
    """Return the walking times of a home that has these corridors, or none."""
    return corridors.walk_minutes if corridors else walk_minutes


def _random_day(initial: Initial, corridors: Corridors | None, rng: random.Random) -> Day | None:
    kinds = initial.jobs[: initial.job_count]
    stock = _Stock(rng)
    wanted: list[list[tuple[HouseholdItem, str]]] = [[] for _ in kinds]
    for number in itertools.islice(itertools.cycle(range(len(kinds))), 10 * initial.things):
        if sum(map(len, wanted)) < initial.things and (added := stock.add_wanted(kinds[number])):
            wanted[number].append(added)
    if not all(wanted) or sum(map(len, wanted)) < initial.things:
        return None
    for own in wanted:
        stock.add_look_alike(rng.choice(own)[0])
    arriving = [place for own in wanted for _, place in own] + [thing.place for thing in stock.things]
    if max(map(arriving.count, arriving)) > SLOTS:
        return None
    broken = (initial.unreliable,) if initial.unreliable and rng.random() < 2 / 3 else ()
    errands = [errand_for(thing, job, to, broken) for job, own in enumerate(wanted) for thing, to in own]
    planner = Planner(
        errands, [rng.randint(1, 4) for _ in wanted], initial.power, initial.unreliable, walk_in(corridors)
    )
    plan = planner.best_plan(initial.effort, rng)
    dues = [math.floor(round(minute * (1 + initial.slack), 6)) for minute in planner.finish_times(plan) or ()]
    by_deadline = sorted(range(len(dues)), key=dues.__getitem__)
    plodding = planner.one_at_a_time(by_deadline)
    late = (max(0, minute - due) for minute, due in zip(planner.finish_times(plodding) or (), dues, strict=True))
    jobs = (Job(wants=tuple(Want(tag=e.tag, place=to) for e, to in wanted[job]), due=dues[job]) for job in by_deadline)
    steps = (tuple(planner.steps(each)) for each in (plan, plodding))
    return Day(tuple(stock.things), tuple(jobs), broken, next(steps), next(steps), sum(late), corridors)


class _Stock:
    """The things of one home. No two good things have the same kind and colour, so words can name each."""

    def __init__(self, rng: random.Random) -> None:
        self._rng, self.things = rng, list[HouseholdItem]()
        self._about = rng.sample(HOUSE.about, _LYING_PLACES)
        self._tags = rng.sample(range(10, 100), 90)

    def add_wanted(self, job: JobKind) -> tuple[HouseholdItem, str] | None:
        """Add a thing for a job, and return it with the place where it is wanted. Return None if no look is free."""
        kind = self._rng.choice(job.kinds)
        family, to = HOUSE.kinds[kind].family, HOUSE.kinds[kind].home if job.to == "home" else job.to
        marks: tuple[ItemMark, ...] = ("creased",) if kind == "shirt" else ("full",) if kind == "pot" else ()
        marks = ("dirty",) if job.dirty and family in ("crockery", "laundry", "vegetable") else marks
        free = self._free_colours(kind)
        colours = ["white"] if job.white and "white" in free else [each for each in free if each != "white"]
        thing = self._add(kind, self._rng.choice(colours), marks, avoid=to) if colours else None
        return (thing, to) if thing else None

    def add_look_alike(self, thing: HouseholdItem) -> None:
        """Add a thing of the same kind that no job wants: one of another colour, or a mouldy one."""
        if colours := self._free_colours(thing.kind):
            self._add(thing.kind, self._rng.choice(colours), thing.marks)
        elif thing.family == "vegetable" or thing.kind in ("bread", "cheese"):
            self._add(thing.kind, "", ("mouldy",))

    def _free_colours(self, kind: str) -> list[str]:
        family = HOUSE.kinds[kind].family
        colours = [*PAINTS, *["white"] * (family == "laundry")] if family in _PAINTED else [""]
        return [each for each in colours if not any((one.kind, one.colour) == (kind, each) for one in self.things)]

    def _add(self, kind: str, colour: str, marks: tuple[ItemMark, ...], avoid: str = "") -> HouseholdItem | None:
        family = HOUSE.kinds[kind].family
        place = self._rng.choice([each for each in _STORES.get(family, self._about) if each != avoid] or ["sideboard"])
        taken = {each.slot for each in self.things if each.place == place}
        if len(taken) == SLOTS:
            return None
        slot, tag = self._rng.choice(sorted(set(range(SLOTS)) - taken)), self._tags.pop()
        self.things.append(
            HouseholdItem(tag=tag, kind=kind, family=family, colour=colour, place=place, slot=slot, marks=marks)
        )
        return self.things[-1]
