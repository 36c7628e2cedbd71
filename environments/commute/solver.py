"""What one player of the congestion game knows, and how the plays act on it."""

import itertools
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from dualexam.core import Action

from .._shared.games import SeatView
from .types import Drive, Initial, Roads


def route_times(settings: Initial, roads: Roads, taken: Iterable[str]) -> dict[str, int]:
    """Return the minutes that each route takes, when drivers take the routes in `taken`."""
    loads = Counter(road for route in taken for road in settings.routes[route])
    return {
        route: sum(roads[road][0] + roads[road][1] * loads[road] for road in its)
        for route, its in settings.routes.items()
    }


@dataclass(frozen=True)
class CommuteView(SeatView):
    """What one seat knows on a day."""

    settings: Initial
    day: int
    roads: Roads
    strangers: tuple[str, ...]
    """The routes that the fixed players take today."""
    counts: dict[str, int]
    minutes: dict[str, int]

    def oracle_action(self) -> Action:
        """Find the split over routes with the least total time, and take the route at this seat's number."""
        splits = itertools.combinations_with_replacement(self.settings.routes, self.settings.drivers)
        return Drive(route=min(splits, key=self._total)[int(self.seat) - 1])

    def greedy_action(self) -> Action:
        """Take the route that was quickest yesterday."""
        minutes = self.minutes or route_times(self.settings, self.roads, ())
        return Drive(route=min(minutes, key=lambda route: minutes[route]))

    def random_action(self, rng: np.random.Generator) -> Action:
        return Drive(route=list(self.settings.routes)[rng.integers(len(self.settings.routes))])

    def _total(self, split: tuple[str, ...]) -> int:
        minutes = route_times(self.settings, self.roads, (*split, *self.strangers))
        return sum(minutes[route] for route in split)
