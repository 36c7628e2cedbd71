"""The clock of a home: how long each step takes, and what the machines do in the meantime."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from ..chores.house import HANDS, HOUSE, SLOTS
from ..chores.rules import Household
from ..chores.types import HouseholdItem, ItemMark
from .types import Job

Walk = Callable[[str, str], int]
"""A function that gives the minutes from one fixture to another."""

START = "hall table"
CYCLES = {"washer": 16, "dryer": 12, "dishwasher": 14}
"""The minutes for which each machine runs."""
CAPACITY = {"washer": 3, "dryer": 3, "dishwasher": 4, "airer": 4, "cooker": 1}
MINUTES_TO_AIR, MINUTES_TO_HEAT, MINUTES_TO_BURN = 24, 10, 17
TREATMENTS = {
    ("sink", "crockery"): 6,
    ("sink", "vegetable"): 2,
    ("counter", "vegetable"): 3,
    ("ironing board", "laundry"): 4,
}
"""The minutes that it takes to treat one thing by hand, by the fixture and the thing's family."""


@cache
def walk_minutes(source: str, target: str) -> int:
    """Return the minutes from one fixture to another: one, and two more for each door on the way."""
    here, there = HOUSE.fixtures[source].room, HOUSE.fixtures[target].room
    return 0 if source == target else 1 if here == there else 3 if HOUSE.joins(here, there) else 5


def ready_marks(thing: HouseholdItem) -> tuple[ItemMark, ...]:
    """Return the marks that a thing has once it is ready: clean, dry and smooth, and chopped or hot if it is food."""
    return ("soup",) if thing.kind == "pot" else ("chopped",) if thing.family == "vegetable" else ()


class TimedHome(Household):
    """A home in which steps take minutes, machines run by themselves, and doors open as the agent arrives."""

    def __init__(
        self,
        things: Iterable[HouseholdItem],
        jobs: Sequence[Job],
        broken: Sequence[str],
        power: int,
        walk: Walk = walk_minutes,
    ) -> None:
        super().__init__(things, (), ())
        self.jobs, self.broken, self._power, self.minute = list(jobs), list(broken), power, 0
        self._walk_minutes = walk
        self.running: dict[str, int] = {}
        """The minute at which each running machine stops."""
        self._put_at: dict[int, int] = {}
        self._arrive(START)

    def take_step(self, step: str) -> str | None:
        """Take one step, and return the reason if it is refused. A refused step takes no time."""
        verb, _, argument = step.partition(" ")
        if verb == "go":
            return self._go(argument)
        if verb == "start":
            return self._start()
        if verb == "wait":
            self._let_pass(int(argument))
            return None
        thing = self.things.get(int(argument))
        if verb != "take" and (thing is None or thing.place != HANDS):
            return "you do not hold that."
        if self.at in self.running:
            return f"the {self.at} is running."
        if thing is not None and verb == "treat":
            return self._treat(thing)
        if thing is not None and verb == "put" and len(self.within(self.at)) == CAPACITY.get(self.at, SLOTS):
            return "there is no room for it."
        if refusal := self._put(thing) if thing and verb == "put" else self._take(thing):
            return refusal
        self._put_at[int(argument)] = self.minute + 1
        self._let_pass(1)
        return None

    def _go(self, fixture: str) -> str | None:
        if fixture not in HOUSE.fixtures:
            return "there is no such fixture."
        self._let_pass(self._walk_minutes(self.at, fixture))
        self._arrive(fixture)
        return None

    def _arrive(self, fixture: str) -> None:
        self.room, self.at = HOUSE.fixtures[fixture].room, fixture
        self.open, self.dosed = {fixture} - self.running.keys(), set(self.running)

    def _start(self) -> str | None:
        if self.at not in CYCLES:
            return f"the {self.at} cannot be started."
        if self.at in self.broken or self.at in self.running:
            return f"the {self.at} is {'broken' if self.at in self.broken else 'running'}."
        if len(self.running) == self._power:
            return "there is no power for another machine."
        self.running[self.at] = self.minute + CYCLES[self.at]
        self._arrive(self.at)
        return None

    def _treat(self, thing: HouseholdItem) -> str | None:
        if (minutes := TREATMENTS.get((self.at, thing.family))) is None:
            return "nothing comes of that."
        if self.at == "sink" and "chopped" not in thing.marks:
            self._mark([thing], remove=["dirty"])
        elif self.at == "counter":
            self._mark([thing], add=["chopped", "ruined"] if "dirty" in thing.marks else ["chopped"])
        elif "wet" not in thing.marks:
            self._mark([thing], remove=["creased"])
        self._let_pass(minutes)
        return None

    def _let_pass(self, minutes: int) -> None:
        for _ in range(minutes):
            self.minute += 1
            for machine in [name for name, end in self.running.items() if end == self.minute]:
                del self.running[machine]
                self.run_machine(machine)
            for thing in self.within("airer"):
                if self.minute - self._put_at[thing.tag] >= MINUTES_TO_AIR:
                    self._mark([thing], remove=["wet"])
            for thing in self.within("cooker"):
                heated = self.minute - self._put_at[thing.tag]
                if thing.kind == "pot" and heated >= MINUTES_TO_HEAT:
                    self._mark([thing], add=["soup"], remove=["full"])
                if heated >= MINUTES_TO_BURN:
                    self._mark([thing], add=["ruined"])
        self.cooker_on = bool(self.within("cooker"))
        self._arrive(self.at)
        self.jobs = [self._updated(job) for job in self.jobs]

    def _updated(self, job: Job) -> Job:
        things = [(self.things[want.tag], want.place) for want in job.wants]
        is_done = all(thing.place == place and thing.marks == ready_marks(thing) for thing, place in things)
        return job.model_copy(update={"done_since": (job.done_since or self.minute) if is_done else None})
