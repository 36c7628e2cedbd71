"""The chores as an environment."""

from collections.abc import Iterator, Mapping

import numpy as np

from dualexam.core import PLAYER, Action, Environment, Observation, Text

from .._shared.briefing import rules_beside
from .._shared.scenes import one_of, renderer
from . import home, types
from .dealing import deal
from .house import HANDS, HOUSE, ROOMS, SLOTS, ways_from
from .housekeeper import Housekeeper
from .sight import Eyes
from .types import Close, Open, Put, Switch, Take, Use, Wait, Walk

_LEAST_PIXELS, _LEAST_OF_A_MARK = 500, 100
"""Of each thing and each mark on it, when the agent stands at its fixture."""


class Chores(Environment):
    version = 1
    caches = True
    Initial, State = types.Initial, types.State
    action_sets = {"default": (Walk, Open, Close, Take, Put, Use, Switch, Wait)}
    initial: types.Initial

    @classmethod
    def missing(cls) -> list[str]:
        return renderer.missing()

    def begin(self) -> None:
        self.home = deal(self.initial, self.np_random)
        self._eyes = Eyes(self.home, self.np_random)

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        refusal = self.home.do(actions.get(PLAYER))
        return {PLAYER: refusal} if refusal else {}

    def observe(self, seat: str) -> Observation:
        room, at = self.home.room, self.home.at
        where = Text(text=f"You are in the {room}{f', at the {at}' if at else ''}.")
        return where, self._eyes.take(room, at, self.home.open).photo()

    def state(self) -> types.State:
        return self.home.state()

    def rules(self, seat: str) -> str:
        rooms = "\n".join(f"- {room}: {', '.join(HOUSE.within(room))}" for room in ROOMS)
        homes: dict[str, list[str]] = {}
        for name, kind in HOUSE.kinds.items():
            homes.setdefault(kind.home, []).append(name)
        belongs = "\n".join(f"- {place}: {', '.join(kinds)}" for place, kinds in homes.items())
        timings = {"cooked": home.COOKED, "burnt": home.BURNT, "aired": home.AIRED, "rugs": home.RUGS_A_BAG}
        return rules_beside(__file__, rooms=rooms, belongs=belongs, slots=SLOTS, **timings)

    def unfair(self) -> list[str]:
        reasons = []
        for name in dict.fromkeys(thing.place for thing in self.home.things.values()):
            visible = self._eyes.take(HOUSE.fixtures[name].room, name, {name}).visible()
            for thing in self.home.within(name):
                for look in ("whole", *thing.marks):
                    pixels = visible[body].pixels if (body := f"{thing.tag} {look}") in visible else 0
                    is_faint = pixels < (_LEAST_PIXELS if look == "whole" else _LEAST_OF_A_MARK)
                    reasons += [f"the {look} {thing.kind} at the {name} shows in {pixels} pixels"] * is_faint
        return reasons

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        """Among those that a player who looks might try."""
        room, at, held = self.home.room, self.home.at, self.home.within(HANDS)
        ways = ways_from(room)
        options: list[Action] = [Walk(to=one_of(ways, rng)), Walk(to=one_of(ways, rng)), Open(), Close(), Switch()]
        options += [Take(thing=each.tag) for each in self.home.within(at)]
        options += [kind(thing=each.tag) for each in held for kind in (Put, Use)]
        return one_of(options, rng)

    def play_oracle(self, seat: str) -> Iterator[Action]:
        return Housekeeper(self.home).do(self.initial.chores)

    def play_careless(self, seat: str) -> Iterator[Action]:
        """The oracle's plan, with no eye for dirt, mould, colours or wool, and the cooker left on."""
        return Housekeeper(self.home, careless=True).do(self.initial.chores)

    def play_bin_it_all(self, seat: str) -> Iterator[Action]:
        """The quickest way to clear a home."""
        lying = [thing for thing in self.home.things.values() if thing.place in HOUSE.about and thing.family != "tool"]
        kept = [thing for thing in self.home.things.values() if thing.kind == "jam"]
        return Housekeeper(self.home).carry([*kept, *(each for each in lying if each not in kept)], "bin")
