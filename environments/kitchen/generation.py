"""Generates days in the kitchen.

A day is accepted only if sound planning succeeds on it and careless planning fails.
"""

from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from dualexam.loading.yaml_file import read_yaml

from . import solver
from .rules import MAX_COST, MIN_COST, WINDOWS, Contract, Day, Dish, Plate, ServiceWindow

PLATES = 11
"""The number of plates on the belt."""
_PERIODS = ((1, 3), (4, 6), (7, 10))
"""The first and last window of each contract."""
_SOUND_PLANNERS = [partial(solver.benchmark, trust=trust) for trust in (0.6, 0.8, 1.2)]
"""Variants of the benchmark planner. If they earned far less than the benchmark, matching it would take luck."""
_CARELESS_PLANNERS = (solver.greedy, solver.without_contracts, solver.without_demand)
_MIN_SOUND_SHARE, _MAX_CARELESS_SHARE = 0.94, 0.88
"""The fractions of the benchmark's profit that sound planners must reach, and that careless ones must not."""


@lru_cache(maxsize=64)
def generate_day(seed: int, recipes: int, ingredients: int, foresight: bool) -> tuple[Day, int]:
    """Return an accepted day and the benchmark's profit on it. With `foresight`, the myopic planner must fail too."""
    rng = np.random.default_rng(seed)
    careless = (solver.myopic, *_CARELESS_PLANNERS) if foresight else _CARELESS_PLANNERS
    while True:
        candidate = random_day(rng, recipes, ingredients)
        best = solver.profit(candidate, solver.benchmark)
        if all(solver.profit(candidate, each) < _MAX_CARELESS_SHARE * best for each in careless) and all(
            solver.profit(candidate, each) >= _MIN_SOUND_SHARE * best for each in _SOUND_PLANNERS
        ):
            return candidate, best


def random_day(rng: np.random.Generator, count: int, ingredients: int) -> Day:
    """Return a random day with `count` dishes, without checking how the planners do on it."""
    book = _menu()[ingredients]
    names = [str(name) for name in rng.permutation(list(book))[:count]]
    recipes = tuple(Dish(name, book[name], 3 * ingredients + int(rng.integers(12, 27))) for name in names)
    # The last contract wants the most expensive dish, which is the most tempting one to sell out.
    *others, most_expensive = sorted(recipes, key=lambda recipe: recipe.usual_price)
    wanted = [*(others[index] for index in rng.permutation(3)[:2]), most_expensive]
    contracts = tuple(
        Contract(recipe.name, *period, 5 * int(rng.integers(5, 9)))
        for recipe, period in zip(wanted, _PERIODS, strict=True)
    )
    guaranteed = {contract.due: recipe for contract, recipe in zip(contracts, wanted, strict=True)}
    windows = (
        ServiceWindow(
            _belt(rng, recipes, guaranteed.get(window)),
            {recipe.name: round(recipe.usual_price * rng.uniform(0.5, 1.5)) for recipe in recipes},
        )
        for window in range(1, WINDOWS + 1)
    )
    return Day(recipes, contracts, tuple(windows))


def _belt(rng: np.random.Generator, recipes: tuple[Dish, ...], guaranteed: Dish | None) -> tuple[Plate, ...]:
    """Return the plates of one window, which always allow the dish `guaranteed`.

    One ingredient appears only as a reserved plate, and some appear twice at different costs.
    """
    kinds = sorted({each for recipe in recipes for each in recipe.ingredients})
    lacking = str(rng.choice([kind for kind in kinds if not guaranteed or kind not in guaranteed.ingredients]))
    kinds.remove(lacking)
    kinds += map(str, rng.choice(kinds, PLATES - 1 - len(kinds)))
    plates = [Plate(kind, int(rng.integers(MIN_COST, MAX_COST + 1))) for kind in kinds]
    plates.append(Plate(lacking, MIN_COST, reserved=True))
    return tuple(plates[index] for index in rng.permutation(PLATES))


@cache
def _menu() -> dict[int, dict[str, tuple[str, ...]]]:
    data = read_yaml(Path(__file__).with_name("menu.yaml")).data
    return TypeAdapter(dict[int, dict[str, tuple[str, ...]]]).validate_python(data)
