"""The kitchen game, which an agent plays with a pointer."""

from collections.abc import Iterator

import numpy as np

from dualexam.core import Action, Image, Screen
from dualexam.core.gestures import Click

from .._shared.boxes import click_on, is_in
from .._shared.briefing import rules_beside
from . import generation, rendering, solver, types
from .rendering import BELT, SERVE
from .rules import MAX_COST, MIN_COST, Service


class Kitchen(Screen):
    """A planning game. In each of ten windows, the agent takes ingredients from a belt and serves one dish."""

    version = 1
    Initial, State = types.Initial, types.State
    action_sets = {"default": (Click,)}
    initial: types.Initial

    def begin(self) -> None:
        seed = int(self.np_random.integers(2**31))
        day, self._benchmark = generation.generate_day(
            seed, self.initial.recipes, self.initial.ingredients, self.initial.foresight
        )
        self.service = Service(day)

    def perform(self, action: Action) -> str | None:
        assert isinstance(action, Click)
        if self.terminated:
            return "the kitchen has closed."
        if is_in(action, SERVE):
            self.service.serve()
            self.terminated = self.service.is_over
        for place, box in enumerate(BELT):
            if is_in(action, box):
                self.service.pick(place)
        return None

    def screenshot(self) -> Image:
        return rendering.draw(self.service)

    def state(self) -> types.State:
        service = self.service
        return types.State(
            served=service.served,
            tray=[service.shown.belt[place].ingredient for place in service.tray],
            profit=service.profit,
            contracts_met=len(service.met),
            reserved_taken=service.reserved_taken,
            benchmark=self._benchmark,
        )

    def rules(self, seat: str) -> str:
        return rules_beside(__file__, cheapest=MIN_COST, dearest=MAX_COST)

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        return click_on(SERVE if rng.random() < 0.25 else BELT[rng.integers(len(BELT))])

    def play_oracle(self, seat: str) -> Iterator[Action]:
        return self._follow(solver.benchmark)

    def play_greedy(self, seat: str) -> Iterator[Action]:
        """Cook the dish with the highest profit now."""
        return self._follow(solver.greedy)

    def play_myopic(self, seat: str) -> Iterator[Action]:
        """Cook greedily, but meet the contracts."""
        return self._follow(solver.myopic)

    def play_without_contracts(self, seat: str) -> Iterator[Action]:
        """Plan like the oracle, but ignore the contracts."""
        return self._follow(solver.without_contracts)

    def play_without_demand(self, seat: str) -> Iterator[Action]:
        """Plan like the oracle, but assume that every dish has its usual price."""
        return self._follow(solver.without_demand)

    def play_careless(self, seat: str) -> Iterator[Action]:
        """Take every plate."""
        return map(click_on, BELT)

    def _follow(self, planner: solver.Planner) -> Iterator[Action]:
        while not self.service.is_over:
            yield from (click_on(BELT[place]) for place in solver.picks(self.service.shown, planner))
            yield click_on(SERVE)
