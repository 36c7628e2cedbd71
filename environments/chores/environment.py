"""The environment of household chores."""

from collections.abc import Iterator, Mapping

import numpy as np

from dualexam.core import PLAYER, Action, Environment, Observation, Text

from .._shared.briefing import rules_beside
from .._shared.scenes import one_of, renderer
from . import rules, types
from .generation import generate_home
from .house import HANDS, HOUSE, ROOMS, SLOTS, destinations_from
from .rendering import FirstPersonCamera
from .solver import Solver
from .types import Close, Open, Put, Switch, Take, Use, Wait, Walk


class Chores(Environment):
    """A home of five rooms, seen in first person, in which the agent does long household jobs."""

    version = 1
    caches = True
    Initial, State = types.Initial, types.State
    action_sets = {"default": (Walk, Open, Close, Take, Put, Use, Switch, Wait)}
    initial: types.Initial

    @classmethod
    def missing(cls) -> list[str]:
        return renderer.missing()

    def begin(self) -> None:
        self.home = generate_home(self.initial, self.np_random)
        self._camera = FirstPersonCamera(self.home, self.np_random)

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        refusal = self.home.do(actions.get(PLAYER))
        return {PLAYER: refusal} if refusal else {}

    def observe(self, seat: str) -> Observation:
        room, at = self.home.room, self.home.at
        where = Text(text=f"You are in the {room}{f', at the {at}' if at else ''}.")
        return where, self._camera.snapshot(room, at, self.home.open).photo()

    def state(self) -> types.State:
        return self.home.state()

    def rules(self, seat: str) -> str:
        rooms = "\n".join(f"- {room}: {', '.join(HOUSE.within(room))}" for room in ROOMS)
        homes: dict[str, list[str]] = {}
        for name, kind in HOUSE.kinds.items():
            homes.setdefault(kind.home, []).append(name)
        belongs = "\n".join(f"- {place}: {', '.join(kinds)}" for place, kinds in homes.items())
        timings = {
            "cooked": rules.TURNS_TO_COOK,
            "burnt": rules.TURNS_TO_BURN,
            "aired": rules.TURNS_TO_DRY,
            "rugs": rules.RUGS_PER_BAG,
        }
        return rules_beside(__file__, rooms=rooms, belongs=belongs, slots=SLOTS, **timings)

    def unfair(self) -> list[str]:
        return self._camera.hard_to_see()

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        """Choose among the actions that a player who looks at the picture might try."""
        room, at, held = self.home.room, self.home.at, self.home.within(HANDS)
        ways = destinations_from(room)
        options: list[Action] = [Walk(to=one_of(ways, rng)), Walk(to=one_of(ways, rng)), Open(), Close(), Switch()]
        options += [Take(thing=each.tag) for each in self.home.within(at)]
        options += [kind(thing=each.tag) for each in held for kind in (Put, Use)]
        return one_of(options, rng)

    def play_oracle(self, seat: str) -> Iterator[Action]:
        return Solver(self.home).do(self.initial.chores)

    def play_careless(self, seat: str) -> Iterator[Action]:
        """Follow the oracle's plan, but ignore dirt, mould, colours and wool, and leave the cooker on."""
        return Solver(self.home, careless=True).do(self.initial.chores)

    def play_bin_it_all(self, seat: str) -> Iterator[Action]:
        """Clear the home in the quickest way, by putting everything in the bin."""
        lying = [thing for thing in self.home.things.values() if thing.place in HOUSE.about and thing.family != "tool"]
        jams = [thing for thing in self.home.things.values() if thing.kind == "jam"]
        return Solver(self.home).carry([*jams, *(each for each in lying if each not in jams)], "bin")
