"""The state of one home, and what each action does to it."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from dualexam.core import Action

from . import types
from .house import HALL, HANDS, HOUSE, POT, ROOMS, SLOTS, destinations_from
from .types import Close, HouseholdItem, ItemMark, Open, Put, Switch, Take, Use, Walk

TURNS_TO_COOK, TURNS_TO_BURN = 3, 12
"""The number of turns on the lit cooker after which soup is cooked, and after which it is burnt."""
TURNS_TO_DRY = 8
"""The number of turns in which clothes dry on the airer."""
RUGS_PER_BAG = 2
"""The number of dusty rugs that fill the vacuum's bag."""
_DOSES = {("detergent", "washer"), ("tablets", "dishwasher")}


class Household:
    """A home with its items and the agent's place in it. Actions change it in place."""

    def __init__(self, things: Iterable[HouseholdItem], dusty: Iterable[str], dry: Iterable[str]) -> None:
        self.things = {thing.tag: thing for thing in sorted(things, key=lambda thing: thing.tag)}
        self.dusty, self.dry = set(dusty), set(dry)
        self.room, self.at = HALL, ""
        self.open, self.dosed, self.cooker_on = set[str](), set[str](), False
        self._turns = Counter[int]()
        """A counter for each item: its turns on the lit cooker or on the airer, or the rugs that it has cleaned."""

    def state(self) -> types.State:
        """Return the home as a frozen `State`."""
        sets = {name: sorted(getattr(self, name)) for name in ("open", "dosed", "dusty", "dry")}
        return types.State(room=self.room, at=self.at, things=[*self.things.values()], cooker_on=self.cooker_on, **sets)

    def within(self, place: str) -> list[HouseholdItem]:
        """Return the items at a fixture, in the hands or in the pot."""
        return [thing for thing in self.things.values() if thing.place == place]

    def is_shut(self, fixture: str) -> bool:
        """Return whether a fixture has a door that is shut."""
        return HOUSE.fixtures[fixture].door and fixture not in self.open

    @property
    def free_hands(self) -> int:
        """The number of hands that hold nothing."""
        return 2 - sum(map(_hands_for, self.within(HANDS)))

    def do(self, action: Action | None) -> str | None:
        """Take an action, and return the reason if it is refused. A turn passes in either case."""
        refusal = None if action is None else self._do(action)
        self._pass_time()
        return refusal

    def _do(self, action: Action) -> str | None:
        if isinstance(action, Walk):
            return self._walk(action.to)
        if not isinstance(action, Open | Close | Switch | Take | Put | Use):
            return None
        if not self.at:
            return "walk up to a fixture first."
        if isinstance(action, Open | Close):
            return self._open_or_close(isinstance(action, Open))
        if isinstance(action, Switch):
            return self._switch()
        thing = self.things.get(action.thing)
        if isinstance(action, Take):
            return self._take(thing)
        if thing is None or thing.place != HANDS:
            return "you do not hold that."
        if self.is_shut(self.at):
            return f"the {self.at} is shut."
        return self._put(thing) if isinstance(action, Put) else self._use(thing)

    def _walk(self, to: str) -> str | None:
        if to in HOUSE.within(self.room):
            self.at = to
        elif to == self.room or (to in ROOMS and HOUSE.joins(self.room, to)):
            self.room, self.at = to, ""
        else:
            return f"from here you can walk to: {', '.join(destinations_from(self.room))}."
        return None

    def _open_or_close(self, opens: bool) -> str | None:
        if not HOUSE.fixtures[self.at].door:
            return f"the {self.at} does not open or shut."
        if opens != self.is_shut(self.at):
            return f"it is {'open' if opens else 'shut'} already."
        if opens and not self.free_hands:
            return "you have no hand free."
        self.open ^= {self.at}
        return None

    def _take(self, thing: HouseholdItem | None) -> str | None:
        if thing is None or thing.place != self.at or self.is_shut(self.at) or self.at == "bin":
            return "you cannot see that here."
        if _hands_for(thing) > self.free_hands:
            return "your hands are too full."
        self._move(thing, HANDS)
        return None

    def _put(self, thing: HouseholdItem) -> str | None:
        form = HOUSE.fixtures[self.at].form
        if form == "plant" or (form != "bin" and len(self.within(self.at)) == SLOTS):
            return "there is no room for it."
        self._move(thing, self.at)
        return None

    def _use(self, tool: HouseholdItem) -> str | None:
        at, here = self.at, self.within(self.at)
        form = HOUSE.fixtures[at].form
        if (tool.kind, at) in _DOSES:
            self.dosed.add(at)
        elif (tool.kind, at) == ("knife", "counter"):
            self._mark((each for each in here if each.family == "vegetable"), add=["chopped"])
        elif (tool.kind, at) == ("iron", "ironing board"):
            dry = (each for each in here if each.family == "laundry" and "wet" not in each.marks)
            self._mark(dry, remove=["creased"])
        elif tool.kind in ("pot", "watering can") and at == "sink" and "soup" not in tool.marks:
            self._mark([tool], add=["full"])
        elif (tool.kind, at) == ("pot", "counter") and "soup" not in tool.marks:
            for each in (each for each in here if "chopped" in each.marks):
                self._change(each, place=POT, slot=0)
        elif tool.kind == "pot" and "soup" in tool.marks and any(each.kind == "bowl" for each in here):
            self._mark((each for each in here if each.kind == "bowl"), add=tool.marks, remove=["full"])
        elif tool.kind == "watering can" and form == "plant" and "full" in tool.marks:
            self._mark([tool], remove=["full"])
            self.dry.discard(at)
        elif (tool.kind, at) == ("vacuum", "bin"):
            self._mark([tool], remove=["full"])
            del self._turns[tool.tag]
        elif tool.kind == "vacuum" and form == "rug" and not here and "full" not in tool.marks:
            if at in self.dusty:
                self._turns[tool.tag] += 1
            if self._turns[tool.tag] >= RUGS_PER_BAG:
                self._mark([tool], add=["full"])
            self.dusty.discard(at)
        else:
            return "nothing comes of that."
        return None

    def _switch(self) -> str | None:
        at, here = self.at, self.within(self.at)
        if at == "cooker":
            self.cooker_on = not self.cooker_on
        elif at == "sink":
            self._mark((each for each in here if each.family == "vegetable"), remove=["dirty"])
        elif at not in ("washer", "dryer", "dishwasher"):
            return f"the {at} has no switch."
        elif at in self.open or (at != "dryer" and at not in self.dosed):
            return "it does not start."
        else:
            self.run_machine(at)
        self.dosed.discard(at)
        return None

    def run_machine(self, at: str) -> None:
        """Do to the things in a machine what one whole cycle does."""
        here = self.within(at)
        clothes = [each for each in here if each.family == "laundry"]
        if at == "dishwasher":
            self._mark((each for each in here if each.family == "crockery"), remove=["dirty", "soup"])
            self._mark((each for each in here if each.family not in ("crockery", "tool")), add=["ruined"])
        elif at == "washer":
            bleeds = any(each.colour != "white" for each in clothes)
            spoilt = [each for each in here if each not in clothes or (bleeds and each.colour == "white")]
            self._mark(clothes, add=["wet"], remove=["dirty"])
            self._mark((each for each in clothes if each.kind == "shirt"), add=["creased"])
            self._mark(spoilt, add=["ruined"])
        else:
            self._mark((each for each in here if each not in clothes or each.kind == "jumper"), add=["ruined"])
            self._mark(clothes, remove=["wet"])

    def _pass_time(self) -> None:
        for thing in (each for each in self.within("airer") if "wet" in each.marks):
            self._turns[thing.tag] += 1
            if self._turns[thing.tag] % TURNS_TO_DRY == 0:
                self._mark([thing], remove=["wet"])
        for pot in (each for each in self.within("cooker") if each.kind == "pot"):
            if self.cooker_on and self.within(POT):
                turns = self._turns[pot.tag] = self._turns[pot.tag] + 1
                has_water = not {"full", "soup"}.isdisjoint(pot.marks)
                if turns >= TURNS_TO_COOK and has_water:
                    self._mark([pot], add=["soup"], remove=["full"])
                if turns >= (TURNS_TO_BURN if has_water else TURNS_TO_COOK):
                    self._mark([pot], add=["ruined"])

    def _move(self, thing: HouseholdItem, place: str) -> None:
        taken = {each.slot for each in self.within(place)}
        self._change(thing, place=place, slot=min(set(range(len(taken) + 1)) - taken))

    def _mark(
        self, things: Iterable[HouseholdItem], add: Iterable[ItemMark] = (), remove: Iterable[ItemMark] = ()
    ) -> None:
        """Add marks to these items, and remove others."""
        for thing in [self.things[each.tag] for each in things]:
            self._change(thing, marks=tuple(sorted({*thing.marks, *add} - {*remove})))

    def _change(self, thing: HouseholdItem, **fields: Any) -> None:
        self.things[thing.tag] = self.things[thing.tag].model_copy(update=fields)


def _hands_for(thing: HouseholdItem) -> int:
    return 2 if thing.kind == "vacuum" else 1
