"""The oracle. It knows where things are, and does each chore in one sensible way."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from dualexam.core import Action

from .home import Home
from .house import HALL, HANDS, HOUSE, POT
from .types import Chore, Close, Open, Put, Switch, Take, Thing, Use, Wait, Walk

Actions = Iterator[Action]
_DINERS = 2


class Housekeeper:
    def __init__(self, home: Home, *, careless: bool = False) -> None:
        """One that is `careless` looks at nothing closely: marks, colours and kinds of clothes are alike to it."""
        self._home, self._careless = home, careless

    def do(self, chores: Sequence[Chore]) -> Actions:
        for chore in chores:
            yield from getattr(self, chore)()

    # Chores

    def tidy(self) -> Actions:
        """Leaves alone what is dirty, and tools."""
        misplaced = self._find(lambda each: each.place not in (_home_of(each), POT) and "dirty" not in each.marks)
        yield from self._stow(each for each in misplaced if each.family != "tool")

    def dishes(self) -> Actions:
        dirty = self._find(lambda each: each.family == "crockery" and "dirty" in each.marks)
        yield from self.carry(dirty, "dishwasher")
        yield from self._run("dishwasher", "tablets")

    def laundry(self) -> Actions:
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
        yield from self.carry(self._find(lambda each: "creased" in each.marks), "ironing board")
        yield from self._use("iron", "ironing board")
        yield from self._put_down()

    def vacuum(self) -> Actions:
        for fixture in ("broom cupboard", "bin"):  # No hand will be free.
            yield from self._open(fixture)
        for rug in sorted(self._home.dusty):
            if "full" in self._tool("vacuum").marks:
                yield from self._use("vacuum", "bin")
            yield from self._use("vacuum", rug)
        yield from self._use("vacuum", "bin")
        yield from self.carry([self._tool("vacuum")], "broom cupboard")

    def plants(self) -> Actions:
        for plant in sorted(self._home.dry):
            yield from self._use("watering can", "sink")
            yield from self._use("watering can", plant)
        yield from self.carry([self._tool("watering can")], "broom cupboard")

    def soup(self) -> Actions:
        chosen = self._find(lambda each: each.kind in ("carrot", "leek") and self._is_fit(each, "mouldy"))
        yield from self.carry(soiled := [each for each in chosen if not self._is_fit(each, "dirty")], "sink")
        yield from [Switch()] * bool(soiled)
        yield from self.carry(chosen, "counter")
        yield from self._use("knife", "counter")
        yield from self._put_down()
        yield from self._use("pot", "counter")
        yield from self._use("pot", "sink")
        yield from self.carry([self._tool("pot")], "cooker")
        yield Switch()
        while "soup" not in self._tool("pot").marks:
            yield Wait()
        yield from [Switch()] * (not self._careless)
        yield from self._lay("bowl")
        yield from self._use("pot", "dining table")
        yield from self._put_down()

    def breakfast(self) -> Actions:
        for kind in ("plate", "mug"):
            yield from self._lay(kind)
        for kinds in (("bread", "jam"), ("milk", "cheese")):
            yield from self.carry([self._fresh(kind)[0] for kind in kinds], "dining table")

    # Errands

    def carry(self, things: Iterable[Thing], to: str) -> Actions:
        """Two at a time, with those that are near each other together."""
        home = self._home
        left = sorted(
            (each.tag for each in things if home.things[each.tag].place != to), key=lambda tag: self._whereabouts(tag)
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

    def _stow(self, things: Iterable[Thing]) -> Actions:
        by_home: dict[str, list[Thing]] = {}
        for thing in things:
            by_home.setdefault(HOUSE.kinds[thing.kind].home if self._careless else _home_of(thing), []).append(thing)
        for place, own in by_home.items():
            yield from self.carry(own, place)

    def _lay(self, kind: str) -> Actions:
        yield from self.carry(self._fresh(kind)[:_DINERS], "dining table")

    def _run(self, machine: str, dose: str | None = None) -> Actions:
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

    def _fetch(self, thing: Thing) -> Actions:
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

    def _find(self, fits: Callable[[Thing], bool]) -> list[Thing]:
        return [each for each in self._home.things.values() if fits(each)]

    def _fresh(self, kind: str) -> list[Thing]:
        found = self._find(lambda each: each.kind == kind and self._is_fit(each, "dirty", "mouldy"))
        return sorted(found, key=lambda each: not each.marks)

    def _is_fit(self, thing: Thing, *faults: str) -> bool:
        return self._careless or set(faults).isdisjoint(thing.marks)

    def _tool(self, kind: str) -> Thing:
        return self._find(lambda each: each.kind == kind)[0]

    def _whereabouts(self, tag: int) -> tuple[str, str]:
        place = self._home.things[tag].place
        return (HOUSE.fixtures[place].room if place in HOUSE.fixtures else ""), place


def _home_of(thing: Thing) -> str:
    return "bin" if "mouldy" in thing.marks else HOUSE.kinds[thing.kind].home
