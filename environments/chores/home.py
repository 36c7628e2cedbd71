"""One home, and what each action does to it."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from dualexam.core import Action

from . import types
from .house import HALL, HANDS, HOUSE, POT, ROOMS, SLOTS, ways_from
from .types import Close, Mark, Open, Put, Switch, Take, Thing, Use, Walk

COOKED, BURNT, AIRED, RUGS_A_BAG = 3, 12, 8, 2
"""Turns on the lit cooker, twice; turns on the airer; and the rugs that fill the vacuum."""
_DOSES = {("detergent", "washer"), ("tablets", "dishwasher")}


class Home:
    def __init__(self, things: Iterable[Thing], dusty: Iterable[str], dry: Iterable[str]) -> None:
        self.things = {thing.tag: thing for thing in sorted(things, key=lambda thing: thing.tag)}
        self.dusty, self.dry = set(dusty), set(dry)
        self.room, self.at = HALL, ""
        self.open, self.dosed, self.cooker_on = set[str](), set[str](), False
        self._turns = Counter[int]()
        """By thing: its turns on the lit cooker or on the airer, or the rugs that it has cleaned."""

    def state(self) -> types.State:
        sets = {name: sorted(getattr(self, name)) for name in ("open", "dosed", "dusty", "dry")}
        return types.State(room=self.room, at=self.at, things=[*self.things.values()], cooker_on=self.cooker_on, **sets)

    def within(self, place: str) -> list[Thing]:
        return [thing for thing in self.things.values() if thing.place == place]

    def is_shut(self, fixture: str) -> bool:
        return HOUSE.fixtures[fixture].door and fixture not in self.open

    @property
    def free_hands(self) -> int:
        return 2 - sum(map(_hands_for, self.within(HANDS)))

    def do(self, action: Action | None) -> str | None:
        """Gives the reason if it cannot be done. The turn passes either way."""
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
            return self._swing(isinstance(action, Open))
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
            return f"from here you can walk to: {', '.join(ways_from(self.room))}."
        return None

    def _swing(self, opens: bool) -> str | None:
        if not HOUSE.fixtures[self.at].door:
            return f"the {self.at} does not open or shut."
        if opens != self.is_shut(self.at):
            return f"it is {'open' if opens else 'shut'} already."
        if opens and not self.free_hands:
            return "you have no hand free."
        self.open ^= {self.at}
        return None

    def _take(self, thing: Thing | None) -> str | None:
        if thing is None or thing.place != self.at or self.is_shut(self.at) or self.at == "bin":
            return "you cannot see that here."
        if _hands_for(thing) > self.free_hands:
            return "your hands are too full."
        self._move(thing, HANDS)
        return None

    def _put(self, thing: Thing) -> str | None:
        form = HOUSE.fixtures[self.at].form
        if form == "plant" or (form != "bin" and len(self.within(self.at)) == SLOTS):
            return "there is no room for it."
        self._move(thing, self.at)
        return None

    def _use(self, tool: Thing) -> str | None:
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
            self._turns[tool.tag] += at in self.dusty
            self._mark([tool] * (self._turns[tool.tag] >= RUGS_A_BAG), add=["full"])
            self.dusty.discard(at)
        else:
            return "nothing comes of that."
        return None

    def _switch(self) -> str | None:
        at, here = self.at, self.within(self.at)
        clothes = [each for each in here if each.family == "laundry"]
        if at == "cooker":
            self.cooker_on = not self.cooker_on
        elif at == "sink":
            self._mark((each for each in here if each.family == "vegetable"), remove=["dirty"])
        elif at not in ("washer", "dryer", "dishwasher"):
            return f"the {at} has no switch."
        elif at in self.open or (at != "dryer" and at not in self.dosed):
            return "it does not start."
        elif at == "dishwasher":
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
        self.dosed.discard(at)
        return None

    def _pass_time(self) -> None:
        for thing in (each for each in self.within("airer") if "wet" in each.marks):
            self._turns[thing.tag] += 1
            self._mark([thing] * (self._turns[thing.tag] % AIRED == 0), remove=["wet"])
        for pot in (each for each in self.within("cooker") if each.kind == "pot"):
            if self.cooker_on and self.within(POT):
                turns = self._turns[pot.tag] = self._turns[pot.tag] + 1
                has_water = not {"full", "soup"}.isdisjoint(pot.marks)
                self._mark([pot] * (turns >= COOKED and has_water), add=["soup"], remove=["full"])
                self._mark([pot] * (turns >= (BURNT if has_water else COOKED)), add=["ruined"])

    def _move(self, thing: Thing, place: str) -> None:
        taken = {each.slot for each in self.within(place)}
        self._change(thing, place=place, slot=min(set(range(len(taken) + 1)) - taken))

    def _mark(self, things: Iterable[Thing], add: Iterable[Mark] = (), remove: Iterable[Mark] = ()) -> None:
        for thing in [self.things[each.tag] for each in things]:
            self._change(thing, marks=tuple(sorted({*thing.marks, *add} - {*remove})))

    def _change(self, thing: Thing, **fields: Any) -> None:
        self.things[thing.tag] = self.things[thing.tag].model_copy(update=fields)


def _hands_for(thing: Thing) -> int:
    return 2 if thing.kind == "vacuum" else 1
