"""Planners that choose the dish for a window. Each sees only what the screen shows, so none can know the future."""

import itertools
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .rules import MAX_COST, MIN_COST, WINDOWS, CookView, Day, Dish, Service

Planner = Callable[[CookView], Dish | None]
"""A function that returns the dish to cook now, or None to skip the window."""
_IMPOSSIBLE = -1e6


def benchmark(shown: CookView, trust: float = 1.0) -> Dish | None:
    """Assign the remaining servings to the remaining windows for the highest profit, and return the first dish.

    A later window is assumed to have every ingredient at the mean cost, and the usual price where none is shown. Its
    profit is multiplied by `trust`. A contract counts only now, or in the window when it is due, since its ingredients
    are then certain to be on the belt.
    """
    from scipy.optimize import linear_sum_assignment

    servings = [recipe for recipe in shown.recipes for _ in range(shown.left[recipe.name])]
    windows = WINDOWS - shown.window + 1
    gains = np.zeros((windows, len(servings) + windows))  # Each extra column stands for skipping a window.
    for ahead, (column, recipe) in itertools.product(range(windows), enumerate(servings)):
        price = shown.prices[ahead][recipe.name] if ahead < len(shown.prices) else recipe.usual_price
        later = trust * (price - len(recipe.ingredients) * (MIN_COST + MAX_COST) / 2)
        gains[ahead, column] = later if ahead else _margin(shown, recipe)
    names = [recipe.name for recipe in servings]
    for contract in shown.contracts:
        if contract not in shown.met and contract.dish in names and contract.due >= shown.window:
            rows = {contract.due - shown.window}
            if contract.first <= shown.window:
                rows.add(0)
            # The bonus goes into one column only, so that it is earned once.
            gains[list(rows), names.index(contract.dish)] += contract.bonus
    first = int(linear_sum_assignment(gains, maximize=True)[1][0])
    return servings[first] if first < len(servings) else None


def greedy(shown: CookView) -> Dish | None:
    """Return the dish with the highest profit now, ignoring the contracts."""
    possible = (recipe for recipe in shown.recipes if shown.left[recipe.name] and shown.plates_for(recipe))
    return max(possible, key=lambda recipe: _margin(shown, recipe), default=None)


def myopic(shown: CookView) -> Dish | None:
    """Choose greedily, but save one serving for each contract and cook it when the contract is due."""
    pending = [each for each in shown.contracts if each not in shown.met and each.due >= shown.window]
    if due := [
        recipe for recipe in shown.recipes for each in pending if (each.dish, each.due) == (recipe.name, shown.window)
    ]:
        return due[0]
    later = [each.dish for each in pending if each.first > shown.window]
    return greedy(replace(shown, left={dish: left - later.count(dish) for dish, left in shown.left.items()}))


def without_contracts(shown: CookView) -> Dish | None:
    """Plan like the benchmark, but ignore the contracts."""
    return benchmark(replace(shown, contracts=()))


def without_demand(shown: CookView) -> Dish | None:
    """Plan like the benchmark, but assume that every dish has its usual price."""
    return benchmark(replace(shown, prices=({recipe.name: recipe.usual_price for recipe in shown.recipes},)))


def profit(day: Day, planner: Planner) -> int:
    """Return the profit that a planner makes in a whole day."""
    service = Service(day)
    while not service.is_over:
        for place in picks(service.shown, planner):
            service.pick(place)
        service.serve()
    return service.profit


def picks(shown: CookView, planner: Planner) -> list[int]:
    """Return the places on the belt of the plates that a planner takes now."""
    recipe = planner(shown)
    return (recipe and shown.plates_for(recipe)) or []


def _margin(shown: CookView, recipe: Dish) -> float:
    """Return the profit of cooking a dish now, or a very large loss if its ingredients are not on the belt."""
    places = shown.plates_for(recipe)
    return shown.prices[0][recipe.name] - sum(shown.belt[place].cost for place in places) if places else _IMPOSSIBLE
