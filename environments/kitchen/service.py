"""The rules of a day's service, and the part of it that a cook can see."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

WINDOWS = 10
LIMIT = 2
"""How often a recipe sells."""
FORECAST = 2
"""How many windows ahead prices are shown."""
CHEAPEST, DEAREST = 1, 5


class Recipe(NamedTuple):
    name: str
    ingredients: tuple[str, ...]
    usual: int


class Plate(NamedTuple):
    ingredient: str
    cost: int
    reserved: bool = False


class Contract(NamedTuple):
    dish: str
    first: int
    due: int
    bonus: int


class Window(NamedTuple):
    belt: tuple[Plate, ...]
    prices: dict[str, int]


@dataclass(frozen=True)
class Day:
    recipes: tuple[Recipe, ...]
    contracts: tuple[Contract, ...]
    windows: tuple[Window, ...]


@dataclass(frozen=True)
class Shown:
    """All that the screen and the planners get to know in a window."""

    window: int
    recipes: tuple[Recipe, ...]
    left: dict[str, int]
    contracts: tuple[Contract, ...]
    met: tuple[Contract, ...]
    belt: tuple[Plate, ...]
    prices: tuple[dict[str, int], ...]
    """Now, and in the next windows."""

    def plates_for(self, recipe: Recipe) -> list[int] | None:
        """The cheapest that are not reserved, by their places on the belt."""
        dearest_first = sorted(enumerate(self.belt), key=lambda each: -each[1].cost)
        places = {plate.ingredient: place for place, plate in dearest_first if not plate.reserved}
        return [places[each] for each in recipe.ingredients] if places.keys() >= set(recipe.ingredients) else None


@dataclass
class Service:
    day: Day
    profit: int = 0
    tray: list[int] = field(default_factory=list)
    """Places on the belt."""
    served: list[str] = field(default_factory=list)
    """For each closed window: a dish, `skipped` or `wasted`."""
    met: list[Contract] = field(default_factory=list)
    reserved_taken: int = 0

    @property
    def is_over(self) -> bool:
        return len(self.served) == WINDOWS

    @property
    def shown(self) -> Shown:
        day, now = self.day, min(len(self.served), WINDOWS - 1)
        return Shown(
            window=now + 1,
            recipes=day.recipes,
            left={recipe.name: LIMIT - self.served.count(recipe.name) for recipe in day.recipes},
            contracts=day.contracts,
            met=tuple(self.met),
            belt=() if self.is_over else day.windows[now].belt,
            prices=tuple(window.prices for window in day.windows[now : now + 1 + FORECAST]),
        )

    def pick(self, place: int) -> None:
        if place not in self.tray:
            plate = self.day.windows[len(self.served)].belt[place]
            self.tray.append(place)
            self.profit -= plate.cost
            self.reserved_taken += plate.reserved

    def serve(self) -> None:
        shown = self.shown
        held = Counter(shown.belt[place].ingredient for place in self.tray)
        dish = next((each.name for each in shown.recipes if Counter(each.ingredients) == held), None)
        if dish and shown.left[dish]:
            contracts = (each for each in shown.contracts if each not in self.met and each.dish == dish)
            met = [each for each in contracts if each.first <= shown.window <= each.due]
            self.profit += shown.prices[0][dish] + sum(each.bonus for each in met)
            self.met += met
            self.served.append(dish)
        else:
            self.served.append("wasted" if self.tray else "skipped")
        self.tray = []
