"""Searches for a quick plan. The deadlines are set from that plan, so the oracle always meets them.

A plan is a sequence of things, in which the n-th mention of a thing stands for the n-th operation on it. The search
moves operations about, and switches things between their two routes: the machine, or the sink or the airer.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..chores.types import HouseholdItem
from . import rules
from .rules import CAPACITY, CYCLES, START, Walk, walk_minutes

_START_THRESHOLD = 12.0
"""By how many minutes for each job a change may worsen the plan at first. It falls to 0 as the search goes on."""


class Operation(NamedTuple):
    """One step on one thing at one fixture."""

    verb: str
    fixture: str
    minutes: int = 1


Route = tuple[Operation, ...]


class Errand(NamedTuple):
    """One thing that a job wants, with the ways to get it ready and into place."""

    tag: int
    job: int
    is_white: bool
    routes: tuple[Route, ...]


class Plan(NamedTuple):
    """The order of the operations, and the number of each errand's route."""

    order: list[int]
    routes: list[int]


def errand_for(thing: HouseholdItem, job: int, to: str, broken: Sequence[str]) -> Errand:
    """Return the errand that gets a thing ready, without the machines that are broken."""

    def stay(fixture: str) -> Route:
        return Operation("put", fixture), Operation("take", fixture)

    def treat(fixture: str) -> Route:
        return (Operation("treat", fixture, rules.TREATMENTS[fixture, thing.family]),)

    is_dirty, ways = "dirty" in thing.marks, list[Route]([()])
    if thing.kind == "pot":
        ways = [stay("cooker")]
    elif thing.family == "vegetable":
        ways = [treat("sink") * is_dirty + treat("counter")]
    elif thing.family == "crockery" and is_dirty:
        ways = [stay("dishwasher"), treat("sink")]
    elif thing.family == "laundry":
        ironing = treat("ironing board") * (thing.kind == "shirt")
        driers = ("airer",) if thing.kind == "jumper" else ("dryer", "airer")
        ways = [stay("washer") + stay(drier) + ironing for drier in driers] if is_dirty else [ironing]
    usable = (way for way in ways if not any(each.fixture in broken for each in way))
    routes = tuple((Operation("take", thing.place), *way, Operation("put", to)) for way in usable)
    return Errand(thing.tag, job, thing.colour == "white", routes)


@dataclass(frozen=True)
class Planner:
    """Times and improves plans for some errands."""

    errands: Sequence[Errand]
    weights: Sequence[int]
    """How much each minute counts until each job is done."""
    power: int
    first_stop: str | None
    """The unreliable machine, if there is one. Every plan first goes to see whether it works."""
    walk: Walk = walk_minutes

    def one_at_a_time(self, jobs: Sequence[int]) -> Plan:
        """Return the plan that does the jobs in this order, and finishes each thing before it takes the next."""
        numbers = [number for job in jobs for number, errand in enumerate(self.errands) if errand.job == job]
        return Plan([number for number in numbers for _ in self.errands[number].routes[0]], [0] * len(self.errands))

    def best_plan(self, effort: int, rng: random.Random) -> Plan:
        """Return the quickest plan that is found by `effort` random changes for each operation."""
        plan = best = self.one_at_a_time(range(len(self.weights)))
        cost = least = self._cost(plan) or 0
        tries = effort * len(plan.order)
        for tried in range(tries):
            changed = self._changed(plan, rng)
            threshold = _START_THRESHOLD * sum(self.weights) * (1 - tried / tries) ** 2 * rng.random() ** 2
            if changed and (new := self._cost(changed)) is not None and new <= cost + threshold:
                plan, cost = changed, new
                if cost < least:
                    best, least = plan, cost
        return best

    def finish_times(self, plan: Plan, steps: list[str] | None = None) -> list[int] | None:
        """Return the minute at which each job is done, or None if the plan breaks a rule. Add its steps to `steps`.

        A machine is started as soon as the last thing of its load is in.
        """
        at = self.first_stop or START
        minute, held, finished = self.walk(START, at), 0, [0] * len(self.weights)
        done, put_at = [0] * len(self.errands), [0] * len(self.errands)
        loads: dict[str, list[int]] = {name: [] for name in CAPACITY}
        last_put, stops, runs = dict[str, tuple[int, int]](), dict[str, int](), list[tuple[int, int]]()
        if steps is not None and self.first_stop:
            steps.append(f"go {at}")
        for number in plan.order:
            errand = self.errands[number]
            verb, fixture, minutes = errand.routes[plan.routes[number]][done[number]]
            done[number] += 1
            held += (verb == "take") - (verb == "put")
            if held > 2:
                return None
            minute += self.walk(at, fixture)
            ready = minute
            if (load := loads.get(fixture)) is not None and verb == "put":
                mixes = fixture == "washer" and load and self.errands[load[0]].is_white != errand.is_white
                if mixes or fixture in stops or len(load) == CAPACITY[fixture]:
                    return None
                load.append(number)
            elif load is not None:
                if fixture in CYCLES and fixture not in stops:
                    began, position = last_put[fixture]
                    stops[fixture] = began + CYCLES[fixture]
                    runs.append((began, stops[fixture]))
                    if steps is not None:
                        steps[position] += ", start"
                wait = rules.MINUTES_TO_AIR if fixture == "airer" else rules.MINUTES_TO_HEAT
                ready = max(minute, stops.get(fixture, put_at[number] + wait))
                if fixture == "cooker" and ready - put_at[number] >= rules.MINUTES_TO_BURN:
                    return None
                load.remove(number)
                if not load:
                    stops.pop(fixture, None)
            if steps is not None:
                steps += [f"go {fixture}"] * (fixture != at) + [f"wait {ready - minute}"] * (ready > minute)
                steps.append(f"{verb} {errand.tag}")
            at, minute = fixture, ready + minutes
            put_at[number] = finished[errand.job] = minute
            if verb == "put":
                last_put[fixture] = minute, len(steps or ()) - 1
        if self.power < len(CYCLES) and any(sum(a <= start < b for a, b in runs) > self.power for start, _ in runs):
            return None
        return finished

    def steps(self, plan: Plan) -> list[str]:
        """Return a plan as the steps that an agent would give."""
        steps: list[str] = []
        self.finish_times(plan, steps)
        return [step for joined in steps for step in joined.split(", ")]

    def _cost(self, plan: Plan) -> int | None:
        """Return a plan's cost. The last job counts as much again as all together, so good plans overlap the jobs."""
        times = self.finish_times(plan)
        return None if times is None else sum(map(int.__mul__, times, self.weights)) + max(times) * sum(self.weights)

    def _changed(self, plan: Plan, rng: random.Random) -> Plan | None:
        """Return a plan that differs a little from this one. It may break a rule."""
        order, chance, at = plan.order, rng.random(), rng.randrange(len(plan.order))
        if chance < 0.06:
            return self._rerouted(plan, order[at])
        if chance < 0.14:
            one, other = order[at], rng.choice(order)
            is_alike = order.count(one) == order.count(other)
            return Plan([{one: other, other: one}.get(each, each) for each in order], plan.routes) if is_alike else None
        if chance < 0.5:  # One thing's next operations are spread over a stretch somewhere else.
            own = [place for place in range(at, len(order)) if order[place] == order[at]][: rng.randint(1, 4)]
            rest = [each for place, each in enumerate(order) if place not in own]
            place = rng.randint(0, len(rest))
            for _ in own:
                rest.insert(place, order[at])
                place += rng.randint(1, 2)
            return Plan(rest, plan.routes)
        end = at + 1 + int(rng.random() ** 2 * 12)
        rest = order[:at] + order[end:]
        place = rng.randint(0, len(rest)) if chance < 0.8 else max(0, at + rng.randint(-6, 6))
        return Plan(rest[:place] + order[at:end] + rest[place:], plan.routes)

    def _rerouted(self, plan: Plan, number: int) -> Plan | None:
        """Return the plan with one errand on its other route, or None if it has only one."""
        ways, route = self.errands[number].routes, 1 - plan.routes[number]
        if len(ways) == 1:
            return None
        order, routes = list(plan.order), [*plan.routes[:number], route, *plan.routes[number + 1 :]]
        second = order.index(number, order.index(number) + 1)
        order[second : second + 1] = [number] * (1 + len(ways[route]) - len(ways[1 - route]))
        return Plan(order, routes)
