"""Seeded days, kept only if sound planning succeeds on them and careless planning does not."""

from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from dualexam.core.yamlfile import read_yaml

from . import planners
from .service import CHEAPEST, DEAREST, WINDOWS, Contract, Day, Plate, Recipe, Window

PLATES = 11
_PERIODS = ((1, 3), (4, 6), (7, 10))
_SOUND = [partial(planners.benchmark, trust=trust) for trust in (0.6, 0.8, 1.2)]
"""If these came out far below the benchmark, matching it would take luck."""
_CARELESS = (planners.greedy, planners.without_contracts, planners.without_demand)
_ENOUGH, _TOO_LITTLE = 0.94, 0.88


@lru_cache(maxsize=64)
def day(seed: int, recipes: int, ingredients: int, foresight: bool) -> tuple[Day, int]:
    """With its benchmark profit."""
    rng, careless = np.random.default_rng(seed), (*[planners.myopic] * foresight, *_CARELESS)
    while True:
        drawn = draw(rng, recipes, ingredients)
        best = planners.profit(drawn, planners.benchmark)
        if all(planners.profit(drawn, each) < _TOO_LITTLE * best for each in careless) and all(
            planners.profit(drawn, each) >= _ENOUGH * best for each in _SOUND
        ):
            return drawn, best


def draw(rng: np.random.Generator, count: int, ingredients: int) -> Day:
    book = _menu()[ingredients]
    names = [str(name) for name in rng.permutation(list(book))[:count]]
    recipes = tuple(Recipe(name, book[name], 3 * ingredients + int(rng.integers(12, 27))) for name in names)
    # The last contract wants the dearest dish, which is the one that is most tempting to use up.
    *others, dearest = sorted(recipes, key=lambda recipe: recipe.usual)
    wanted = [*(others[index] for index in rng.permutation(3)[:2]), dearest]
    contracts = tuple(
        Contract(recipe.name, *period, 5 * int(rng.integers(5, 9)))
        for recipe, period in zip(wanted, _PERIODS, strict=True)
    )
    sure = {contract.due: recipe for contract, recipe in zip(contracts, wanted, strict=True)}
    windows = (
        Window(
            _belt(rng, recipes, sure.get(window)),
            {recipe.name: round(recipe.usual * rng.uniform(0.5, 1.5)) for recipe in recipes},
        )
        for window in range(1, WINDOWS + 1)
    )
    return Day(recipes, contracts, tuple(windows))


def _belt(rng: np.random.Generator, recipes: tuple[Recipe, ...], sure: Recipe | None) -> tuple[Plate, ...]:
    """One ingredient is there only as a reserved plate, and some come twice at different costs."""
    kinds = sorted({each for recipe in recipes for each in recipe.ingredients})
    lacking = str(rng.choice([kind for kind in kinds if not sure or kind not in sure.ingredients]))
    kinds.remove(lacking)
    kinds += map(str, rng.choice(kinds, PLATES - 1 - len(kinds)))
    plates = [Plate(kind, int(rng.integers(CHEAPEST, DEAREST + 1))) for kind in kinds]
    plates.append(Plate(lacking, CHEAPEST, reserved=True))
    return tuple(plates[index] for index in rng.permutation(PLATES))


@cache
def _menu() -> dict[int, dict[str, tuple[str, ...]]]:
    data = read_yaml(Path(__file__).with_name("menu.yaml")).data
    return TypeAdapter(dict[int, dict[str, tuple[str, ...]]]).validate_python(data)
