from dataclasses import replace

import numpy as np
import pytest

from dualexam.core import PLAYER
from dualexam.core.plugins import shipped
from dualexam.environments.kitchen import Kitchen, generation
from dualexam.environments.kitchen.rules import Contract, Day, Dish, Plate, Service, ServiceWindow

BELT = (Plate("egg", 1), Plate("rice", 2), Plate("egg", 4), Plate("fish", 3))
DAY = Day(
    (Dish("Egg rice", ("egg", "rice"), 20),),
    (Contract("Egg rice", 2, 3, 30),),
    tuple(ServiceWindow(BELT, {"Egg rice": 10 + window}) for window in range(1, 11)),
)


@pytest.mark.parametrize(
    ("trays", "served", "profit"),
    [
        ([[1, 0]], ["Egg rice"], 11 - 3),
        ([[0], [0, 1, 2], [0, 1, 3], []], ["wasted", "wasted", "wasted", "skipped"], -1 - 7 - 6),
        ([[], [0, 1], [2, 1]], ["skipped", "Egg rice", "Egg rice"], 12 + 30 - 3 + 13 - 6),
        ([[0, 1], [], [], [0, 1]], ["Egg rice", "skipped", "skipped", "Egg rice"], 11 - 3 + 14 - 3),
        ([[0, 1]] * 3, ["Egg rice", "Egg rice", "wasted"], 11 + 12 + 30 - 9),
    ],
)
def test_exact_trays_sell_twice_and_a_contract_pays_once_within_its_windows(trays, served, profit):
    service = Service(DAY)
    for tray in trays:
        for place in tray:
            service.pick(place)
        service.serve()
    assert service.served == served
    assert service.profit == profit


@pytest.mark.parametrize("now", [1, 3, 6])
def test_another_unseen_future_changes_neither_the_screen_nor_the_benchmarks_moves_so_far(now):
    def play(change):
        kitchen = Kitchen()
        kitchen.start(5)
        kitchen.service = Service(change(kitchen.service.day))
        moves, screen = [], None
        for click in kitchen.play_oracle(PLAYER):
            moves.append((window := kitchen.service.shown.window, click))
            screen = screen or (window == now and kitchen.screenshot())
            kitchen.perform(click)
        return screen, [move for move in moves if move[0] <= now], moves

    def rewritten(day):
        rng, windows = np.random.default_rng(now), list(day.windows)
        for index in range(now, 10):
            windows[index] = windows[index]._replace(belt=day.windows[index - 1].belt)
        for index in range(now + 2, 10):
            windows[index] = windows[index]._replace(prices={each.name: rng.integers(99) for each in day.recipes})
        return replace(day, windows=tuple(windows))

    real, other = play(lambda day: day), play(rewritten)
    assert real[:2] == other[:2]
    assert real[2] != other[2]


def test_a_contracts_ingredients_are_on_the_belt_when_it_falls_due():
    for seed in range(30):
        day = generation.random_day(np.random.default_rng(seed), 8, 4)
        assert [contract.due for contract in day.contracts] == [3, 6, 10]
        for contract in day.contracts:
            (recipe,) = (each for each in day.recipes if each.name == contract.dish)
            free = {plate.ingredient for plate in day.windows[contract.due - 1].belt if not plate.reserved}
            assert free >= set(recipe.ingredients)


def test_greed_and_ignoring_contracts_or_demand_fail_where_the_benchmark_succeeds(dualexam):
    for spec in dualexam(
        "cases", "check", "--spec", shipped("specs") / "kitchen", "--case", "kitchen/*/01", "--json"
    ).json["specs"]:
        expected = {"oracle": 100, "greedy": 0, "without-contracts": 0, "without-demand": 0}
        assert spec["scores"].items() >= expected.items()
        assert not spec["faults"]
