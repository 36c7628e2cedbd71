"""The oracle. It knows where every item is, and does each chore in one sensible way."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from dualexam.core import Action

from .house import HALL, HANDS, HOUSE, POT
from .rules import Household
from .types import Chore, Close, HouseholdItem, Open, Put, Switch, Take, Use, Wait, Walk

Actions = Iterator[Action]
_DINERS = 2


class Solver:
    """A scripted player. Each public method yields actions, which must be applied as they come."""

    def __init__(self, home: Household, *, careless: bool = False) -> None:
        """If `careless` is set, ignore the marks, colours and kinds of clothes that a close look would show."""
        self._home, self._careless = home, careless

    def do(self, chores: Sequence[Chore]) -> Actions:
        """Do these chores in order."""
        for chore in chores:
            yield from getattr(self, chore)()

    # Chores

    def tidy(self) -> Actions:
        """Put misplaced items where they belong, except for dirty items and tools."""
        misplaced = self._find(lambda each: each.place not in (_home_of(each), POT) and "dirty" not in each.marks)
        yield from self._put_away(each for each in misplaced if each.family != "tool")

    def dishes(self) -> Actions:
        """Wash the dirty crockery in the dishwasher."""
        dirty = self._find(lambda each: each.family == "crockery" and "dirty" in each.marks)
        yield from self.carry(dirty, "dishwasher")
        yield from self._run("dishwasher", "tablets")

    def laundry(self) -> Actions:
        """Wash the dirty clothes, with the whites apart. Dry wool on the airer and the rest in the dryer."""
        dirty = self._find(lambda each: each.family == "laundry" and "dirty" in each.marks)
        whites = [each for each in dirty if each.colour == "white" and not self._careless]
        for load in filter(None, (whites, [each for each in dirty if each not in whites])):
            yield from self.carry(load, "washer")
            yield from self._run("washer", "detergent")
            wool = [each for each in load if each.kind == "jumper" and not self._careless]
            yield from self.carry(wool, "airer")
            yield from self.carry([each for each in load if each not in wool], "dryer")
        if self._home.within("dryer"):
            yield from self._run("dryer")
        while any("wet" in each.marks for each in self._home.within("airer")):
            yield Wait()

    def ironing(self) -> Actions:
        """Iron the creased clothes."""
        yield from self.carry(self._find(lambda each: "creased" in each.marks), "ironing board")
        yield from self._use("iron", "ironing board")
        yield from self._put_down()

    def vacuum(self) -> Actions:
        """Vacuum the dusty rugs, empty the bag and put the vacuum away."""
        for fixture in ("broom cupboard", "bin"):  # Open them first, since the vacuum takes both hands.
            yield from self._open(fixture)
        for rug in sorted(self._home.dusty):
            if "full" in self._tool("vacuum").marks:
                yield from self._use("vacuum", "bin")
            yield from self._use("vacuum", rug)
        yield from self._use("vacuum", "bin")
        yield from self.carry([self._tool("vacuum")], "broom cupboard")

    def plants(self) -> Actions:
        """Water the dry plants and put the watering can away."""
        for plant in sorted(self._home.dry):
            yield from self._use("watering can", "sink")
            yield from self._use("watering can", plant)
        yield from self.carry([self._tool("watering can")], "broom cupboard")

    def soup(self) -> Actions:
        """Wash and chop the fresh vegetables, cook them, and serve the soup in bowls."""
        chosen = self._find(lambda each: each.kind in ("carrot", "leek") and self._is_fit(each, "mouldy"))
        yield from self.carry(soiled := [each for each in chosen if not self._is_fit(each, "dirty")], "sink")
        if soiled:
            yield Switch()
        yield from self.carry(chosen, "counter")
        yield from self._use("knife", "counter")
        yield from self._put_down()
        yield from self._use("pot", "counter")
        yield from self._use("pot", "sink")
        yield from self.carry([self._tool("pot")], "cooker")
        yield Switch()
        while "soup" not in self._tool("pot").marks:
            yield Wait()
        if not self._careless:
            yield Switch()
        yield from self._lay_table("bowl")
        yield from self._use("pot", "dining table")
        yield from self._put_down()

    def breakfast(self) -> Actions:
        """Lay the table with clean plates and mugs and with fresh food."""
        for kind in ("plate", "mug"):
            yield from self._lay_table(kind)
        for kinds in (("bread", "jam"), ("milk", "cheese")):
            yield from self.carry([self._fresh(kind)[0] for kind in kinds], "dining table")

    # Steps that the chores share

    def carry(self, things: Iterable[HouseholdItem], to: str) -> Actions:
        """Carry items to a fixture, two at a time. Items that lie near each other are carried together."""
        home = self._home
        left = sorted(
            (each.tag for each in things if home.things[each.tag].place != to), key=lambda tag: self._location(tag)
        )
        while left:
            if home.is_shut(to) and (len(left) > 1 or home.things[left[0]].kind == "vacuum"):
                yield from self._open(to)
            load, left = left[:2], left[2:]
            for tag in load:
                yield from self._fetch(home.things[tag])
            yield from self._open(to)
            yield from self._go(to)
            yield from (Put(thing=tag) for tag in load)

    def _put_away(self, things: Iterable[HouseholdItem]) -> Actions:
        by_home: dict[str, list[HouseholdItem]] = {}
        for thing in things:
            by_home.setdefault(HOUSE.kinds[thing.kind].home if self._careless else _home_of(thing), []).append(thing)
        for place, own in by_home.items():
            yield from self.carry(own, place)

    def _lay_table(self, kind: str) -> Actions:
        yield from self.carry(self._fresh(kind)[:_DINERS], "dining table")

    def _run(self, machine: str, dose: str | None = None) -> Actions:
        """Run a machine, after adding its detergent or tablet if it needs one."""
        if dose:
            yield from self._use(dose, machine)
        yield from self._go(machine)
        yield from (Close(), Switch(), Open())
        if dose:
            yield from self.carry([self._tool(dose)], "counter" if machine == "dishwasher" else "ironing board")

    def _use(self, kind: str, at: str) -> Actions:
        yield from self._fetch(self._tool(kind))
        yield from self._go(at)
        yield Use(thing=self._tool(kind).tag)

    def _put_down(self) -> Actions:
        yield from [Put(thing=each.tag) for each in self._home.within(HANDS)]

    def _fetch(self, thing: HouseholdItem) -> Actions:
        if thing.place != HANDS:
            yield from self._open(thing.place)
            yield from self._go(thing.place)
            yield Take(thing=thing.tag)

    def _open(self, fixture: str) -> Actions:
        if self._home.is_shut(fixture):
            yield from self._go(fixture)
            yield Open()

    def _go(self, fixture: str) -> Actions:
        home, room = self._home, HOUSE.fixtures[fixture].room
        if home.room != room:
            yield from (Walk(to=each) for each in ((room,) if HOUSE.joins(home.room, room) else (HALL, room)))
        if home.at != fixture:
            yield Walk(to=fixture)

    def _find(self, fits: Callable[[HouseholdItem], bool]) -> list[HouseholdItem]:
        return [each for each in self._home.things.values() if fits(each)]

    def _fresh(self, kind: str) -> list[HouseholdItem]:
        """Return the items of a kind that are neither dirty nor mouldy. A careless player takes the bad ones first."""
        found = self._find(lambda each: each.kind == kind and self._is_fit(each, "dirty", "mouldy"))
        return sorted(found, key=lambda each: not each.marks)

    def _is_fit(self, thing: HouseholdItem, *faults: str) -> bool:
        return self._careless or set(faults).isdisjoint(thing.marks)

    def _tool(self, kind: str) -> HouseholdItem:
        return self._find(lambda each: each.kind == kind)[0]

    def _location(self, tag: int) -> tuple[str, str]:
        place = self._home.things[tag].place
        return (HOUSE.fixtures[place].room if place in HOUSE.fixtures else ""), place


def _home_of(thing: HouseholdItem) -> str:
    return "bin" if "mouldy" in thing.marks else HOUSE.kinds[thing.kind].home
