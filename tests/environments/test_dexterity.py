from collections import Counter

import numpy as np
import pytest
from pydantic import ValidationError

import dualexam as api
from dualexam.core import PLAYER, Readings
from dualexam.environments.dexterity.balance import count_safe_orders, overhang_of, steadiest_order
from dualexam.environments.dexterity.insertion import misfit
from dualexam.environments.dexterity.solids import block, centre_of_mass, turned
from dualexam.environments.dexterity.task import carry, move, place_of, to
from dualexam.environments.dexterity.types import Initial
from dualexam.grading.readings import grade_readings
from dualexam.runtime.driver import named_play, play_in_memory

CASES = api.list_cases("agent", suite="hard", category="manipulation")
LEVEL_3 = {case.id.split("/")[1]: case for case in CASES if case.spec.level == 3}
EASIEST = {case.id.split("/")[1]: case for case in sorted(CASES, key=lambda case: -case.spec.level)}


def grade(case, play):
    return grade_readings(play_in_memory(case, play), Readings())


def test_there_are_42_cases_in_eleven_families():
    assert Counter(case.spec.level for case in CASES) == {1: 4, 2: 6, 3: 11, 4: 11, 5: 10}
    assert len(LEVEL_3) == 11


@pytest.mark.parametrize("case", EASIEST.values(), ids=EASIEST)
def test_the_oracle_succeeds(case):
    assert grade(case, named_play()).success


@pytest.mark.parametrize("family", ["shape-sorter", "hidden-weight", "thicket"])
def test_the_shortcut_earns_nothing(family):
    assert grade(EASIEST[family], named_play("shortcut")).score == 0


def test_touching_the_wire_ends_the_episode():
    with LEVEL_3["hot-wire"].start() as environment:
        for action in environment.play_shortcut(PLAYER):
            assert not environment.terminated
            environment.apply({PLAYER: action})
        assert environment.terminated
        assert environment.state().alarm


@pytest.mark.parametrize(("share", "stands"), [(0.6, True), (1.4, False)])
def test_a_plate_stands_only_if_its_centre_of_mass_is_over_the_pillar(share, stands):
    with LEVEL_3["perch"].start() as environment:
        task = environment.task
        plate, pillar = task.objects["piece0"], task.objects["pillar0"]
        offset = centre_of_mass(plate.traits.solids)[:2] + np.array([share * task.margin, 0])
        end = place_of(pillar) - turned(offset, pillar.yaw)
        for action in carry(place_of(plate), end, (plate.yaw, pillar.yaw), (1.7, 5), 1.4):
            environment.apply({PLAYER: action})
        assert (environment.state().things["piece0"].lean <= 2) == stands


def test_a_bar_that_lies_along_its_rail_does_not_count():
    def lengthwise(case, environment, seat):
        bar, rail = environment.task.objects["piece0"], environment.task.objects["rail0"]
        end = place_of(rail) - turned(centre_of_mass(bar.traits.solids)[:2], bar.yaw + 90)
        yield from carry(place_of(bar), end, (bar.yaw, bar.yaw + 90), (0.3, 1.3), 2.4)
        assert environment.state().things["piece0"].touching == ["rail0"]
        assert environment.state().turned["piece0"] == pytest.approx(90, abs=2)

    result = grade(EASIEST["hidden-weight"], lengthwise)
    assert result.ending == "finished"
    assert not result.success


def test_a_path_stops_before_a_waypoint_that_is_out_of_reach():
    with EASIEST["thicket"].start() as environment:
        assert "cannot go there" in environment.apply({PLAYER: move(to((30, 20)))})[PLAYER]
        assert environment.apply({PLAYER: move(to(z=28), to((30, 20)), to(z=20))}) == {}
        assert environment.state().grippers["left"].z == pytest.approx(28, abs=0.1)


def test_equal_planks_reach_out_by_the_harmonic_series():
    middles = overhang_of(np.full(4, 12.0), np.full(4, 50.0), margin=0)
    assert middles[0] + 6 == pytest.approx(6 * (1 + 1 / 2 + 1 / 3 + 1 / 4))


def test_the_steadiest_order_keeps_the_block_that_leans_least_until_last():
    leans = np.array([0, 3, 1, 2])  # With no block, the first, the second and both.
    assert steadiest_order(leans) == (2, [0, 1])
    assert count_safe_orders(leans, 2.5) == 1
    assert count_safe_orders(leans, 3.5) == 2


def test_a_centre_of_mass_is_weighted_by_density():
    solids = [block((1, 1, 1), density=1), block((1, 1, 1), x=4, density=3)]
    assert centre_of_mass(solids) == pytest.approx((3, 0, 0.5))


def test_misfit_ignores_turning_and_sliding_but_not_size():
    square = np.array([(1.0, 0), (0, 1), (-1, 0), (0, -1)])
    assert misfit(square, turned(square, 40) + 5) == pytest.approx(0)
    assert misfit(square, 1.5 * square) == pytest.approx(0.5)


def test_a_count_for_which_the_bench_has_no_room_is_refused():
    with pytest.raises(ValidationError, match="from 1 to 3"):
        Initial(task="sockets", count=4)
