"""The rules of a day's service, and the part of it that a cook can see."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

WINDOWS = 10
MAX_SERVINGS = 2
"""The number of times that each dish can be sold in a day."""
FORECAST = 2
"""The number of future windows whose prices are shown."""
MIN_COST, MAX_COST = 1, 5
"""The lowest and highest cost of a plate."""


class Dish(NamedTuple):
    """A dish on the menu, with its ingredients and its usual price."""

    name: str
    ingredients: tuple[str, ...]
    usual_price: int


class Plate(NamedTuple):
    """One ingredient on the belt. The cook must not take a reserved plate."""

    ingredient: str
    cost: int
    reserved: bool = False


class Contract(NamedTuple):
    """A bonus for serving a dish in any window from `first` to `due`."""

    dish: str
    first: int
    due: int
    bonus: int


class ServiceWindow(NamedTuple):
    """One round of the day: the plates on the belt, and the price of each dish."""

    belt: tuple[Plate, ...]
    prices: dict[str, int]


@dataclass(frozen=True)
class Day:
    """Everything about one day, including the future that the cook cannot see."""

    recipes: tuple[Dish, ...]
    contracts: tuple[Contract, ...]
    windows: tuple[ServiceWindow, ...]


@dataclass(frozen=True)
class CookView:
    """Everything that the screen shows, and that the planners know, in one window."""

    window: int
    recipes: tuple[Dish, ...]
    left: dict[str, int]
    """The number of servings of each dish that can still be sold."""
    contracts: tuple[Contract, ...]
    met: tuple[Contract, ...]
    belt: tuple[Plate, ...]
    prices: tuple[dict[str, int], ...]
    """The prices in this window, followed by those in the next windows."""

    def plates_for(self, recipe: Dish) -> list[int] | None:
        """Return the belt places of the cheapest unreserved plates for a dish, or None if an ingredient is missing."""
        dearest_first = sorted(enumerate(self.belt), key=lambda each: -each[1].cost)
        places = {plate.ingredient: place for place, plate in dearest_first if not plate.reserved}
        return [places[each] for each in recipe.ingredients] if places.keys() >= set(recipe.ingredients) else None


@dataclass
class Service:
    """A day in progress."""

    day: Day
    profit: int = 0
    tray: list[int] = field(default_factory=list)
    """The belt places of the plates that have been taken in this window."""
    served: list[str] = field(default_factory=list)
    """The result of each closed window: the name of a dish, `skipped` or `wasted`."""
    met: list[Contract] = field(default_factory=list)
    reserved_taken: int = 0

    @property
    def is_over(self) -> bool:
        """True once every window has closed."""
        return len(self.served) == WINDOWS

    @property
    def shown(self) -> CookView:
        """What the cook can see now."""
        day, now = self.day, min(len(self.served), WINDOWS - 1)
        return CookView(
            window=now + 1,
            recipes=day.recipes,
            left={recipe.name: MAX_SERVINGS - self.served.count(recipe.name) for recipe in day.recipes},
            contracts=day.contracts,
            met=tuple(self.met),
            belt=() if self.is_over else day.windows[now].belt,
            prices=tuple(window.prices for window in day.windows[now : now + 1 + FORECAST]),
        )

    def pick(self, place: int) -> None:
        """Pay for a plate and put it on the tray, unless it is there already."""
        if place not in self.tray:
            plate = self.day.windows[len(self.served)].belt[place]
            self.tray.append(place)
            self.profit -= plate.cost
            self.reserved_taken += plate.reserved

    def serve(self) -> None:
        """Close the window. The tray is sold if it holds exactly the ingredients of a dish that can still be sold."""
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
