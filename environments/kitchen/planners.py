"""Ways to choose a window's dish. Each is a function of what is shown, so none can know the future."""

import itertools
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .service import CHEAPEST, DEAREST, WINDOWS, Day, Recipe, Service, Shown

Planner = Callable[[Shown], Recipe | None]
_IMPOSSIBLE = -1e6


def benchmark(shown: Shown, trust: float = 1.0) -> Recipe | None:
    """Assigns the servings that are left to the windows that are left, for the most profit, and cooks the first.

    A later window is taken to have every ingredient at the mean cost, and the usual price where none is shown.
    Its profit counts `trust` times. A contract counts only now, or when it falls due and its ingredients are sure.
    """
    from scipy.optimize import linear_sum_assignment

    servings = [recipe for recipe in shown.recipes for _ in range(shown.left[recipe.name])]
    windows = WINDOWS - shown.window + 1
    gains = np.zeros((windows, len(servings) + windows))  # The further columns skip a window.
    for ahead, (column, recipe) in itertools.product(range(windows), enumerate(servings)):
        price = shown.prices[ahead][recipe.name] if ahead < len(shown.prices) else recipe.usual
        later = trust * (price - len(recipe.ingredients) * (CHEAPEST + DEAREST) / 2)
        gains[ahead, column] = later if ahead else _margin(shown, recipe)
    names = [recipe.name for recipe in servings]
    for contract in shown.contracts:
        if contract not in shown.met and contract.dish in names and contract.due >= shown.window:
            rows = {contract.due - shown.window, *[0] * (contract.first <= shown.window)}
            gains[list(rows), names.index(contract.dish)] += contract.bonus  # One column, so it is earned once.
    first = int(linear_sum_assignment(gains, maximize=True)[1][0])
    return servings[first] if first < len(servings) else None


def greedy(shown: Shown) -> Recipe | None:
    """The most profit now, with no thought for contracts."""
    possible = (recipe for recipe in shown.recipes if shown.left[recipe.name] and shown.plates_for(recipe))
    return max(possible, key=lambda recipe: _margin(shown, recipe), default=None)


def myopic(shown: Shown) -> Recipe | None:
    """Greedy, but it keeps a serving for each contract, and cooks it when it falls due."""
    kept = [each for each in shown.contracts if each not in shown.met and each.due >= shown.window]
    if due := [
        recipe for recipe in shown.recipes for each in kept if (each.dish, each.due) == (recipe.name, shown.window)
    ]:
        return due[0]
    later = [each.dish for each in kept if each.first > shown.window]
    return greedy(replace(shown, left={dish: left - later.count(dish) for dish, left in shown.left.items()}))


def without_contracts(shown: Shown) -> Recipe | None:
    return benchmark(replace(shown, contracts=()))


def without_demand(shown: Shown) -> Recipe | None:
    return benchmark(replace(shown, prices=({recipe.name: recipe.usual for recipe in shown.recipes},)))


def profit(day: Day, planner: Planner) -> int:
    service = Service(day)
    while not service.is_over:
        for place in picks(service.shown, planner):
            service.pick(place)
        service.serve()
    return service.profit


def picks(shown: Shown, planner: Planner) -> list[int]:
    recipe = planner(shown)
    return (recipe and shown.plates_for(recipe)) or []


def _margin(shown: Shown, recipe: Recipe) -> float:
    places = shown.plates_for(recipe)
    return shown.prices[0][recipe.name] - sum(shown.belt[place].cost for place in places) if places else _IMPOSSIBLE
