import random

import numpy as np
import pytest
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

import dualexam as api
from dualexam.core import Readings
from dualexam.environments.chores.house import HOUSE
from dualexam.environments.chores.types import HouseholdItem
from dualexam.environments.housework.corridors import Corridors
from dualexam.environments.housework.rules import TimedHome
from dualexam.environments.housework.solver import Planner, errand_for
from dualexam.environments.housework.types import Job, Want
from dualexam.grading.readings import grade_readings
from dualexam.runtime.driver import fixed_play, play_in_memory


def thing(tag, kind, *marks, colour="red", place="hall table"):
    family = HOUSE.kinds[kind].family
    return HouseholdItem(tag=tag, kind=kind, family=family, colour=colour, place=place, slot=tag, marks=marks)


def after(things, steps, jobs=(), broken=(), power=3):
    home = TimedHome(things, jobs, broken, power)
    return home, [refusal for step in steps.split(", ") if (refusal := home.take_step(step))]


def test_a_shirt_takes_as_long_as_the_briefing_adds_up_to():
    steps = (
        "take 1, go washer, put 1, start, wait 16, take 1, go dryer, put 1, start, wait 12, take 1, "
        "go ironing board, treat 1, go bed, put 1"
    )
    home, refusals = after([thing(1, "shirt", "dirty")], steps, [Job(wants=(Want(tag=1, place="bed"),), due=60)])
    assert not refusals
    assert home.jobs[0].done_since == 1 + 3 + 1 + 16 + 1 + 1 + 1 + 12 + 1 + 1 + 4 + 5 + 1


def test_a_running_machine_is_locked_and_a_refused_step_takes_no_time():
    home, refusals = after([thing(1, "towel", "dirty")], "take 1, go washer, put 1, start, wait 15, take 1")
    assert refusals == ["the washer is running."]
    assert home.minute == 20


@pytest.mark.parametrize(
    ("minutes", "marks"), [(8, ("full",)), (10, ("soup",)), (16, ("soup",)), (17, ("ruined", "soup"))]
)
def test_soup_is_hot_after_ten_minutes_and_ruined_after_seventeen(minutes, marks):
    home, _ = after([thing(1, "pot", "full")], f"take 1, go cooker, put 1, wait {minutes}, take 1")
    assert home.things[1].marks == marks


def test_a_broken_machine_and_one_too_many_do_not_start():
    _, refusals = after([], "go dryer, start, go washer, start, go dishwasher, start", broken=["dryer"], power=1)
    assert refusals == ["the dryer is broken.", "there is no power for another machine."]


def test_a_job_whose_thing_is_taken_away_again_is_not_done():
    job = Job(wants=(Want(tag=1, place="shoe rack"),), due=9)
    home, _ = after([thing(1, "boot")], "take 1, go shoe rack, put 1, take 1, wait 5, put 1", [job])
    assert home.jobs[0].done_since == 10


def test_the_solver_finds_the_quickest_plan_for_two_towels():
    towels = [thing(tag, "towel", "dirty") for tag in (1, 2)]
    planner = Planner([errand_for(each, 0, "hall cabinet", ()) for each in towels], [1], 3, None)
    assert planner.finish_times(planner.best_plan(1300, random.Random(0))) == [
        2 + 3 + 2 + 16 + 2 + 1 + 2 + 12 + 2 + 3 + 2
    ]


def test_the_oracles_plan_passes_and_the_same_plan_too_late_does_not():
    (case,) = api.list_cases("agent", case="housework/broken-dryer/level-2/01")
    actions = list(case.start().play_oracle("player"))
    on_time, late = (
        grade_readings(play_in_memory(case, fixed_play([*first, *actions])), Readings())
        for first in ([], [{"name": "do", "steps": ["Wait 15"]}])
    )
    assert on_time.score == 100
    assert late.score == 0
    assert late.metrics["jobs_missed"] > 0


def test_a_walk_takes_two_minutes_for_each_door_on_the_way_through_the_corridors_that_has_fewest():
    corridors = Corridors((20, 12), np.random.default_rng(0))
    costs = np.full((len(corridors.maze.centres),) * 2, np.inf)
    for cell, beside in corridors.maze.open.items():
        costs[beside, cell] = 1 if cell in {door.cell for door in corridors.doors} else 1e-6
    doors = dijkstra(csgraph_from_dense(costs, null_value=np.inf), indices=corridors.cells["hall"]).round()
    for fixture, room in (("sink", "kitchen"), ("bed", "bedroom"), ("washer", "utility room"), ("shoe rack", "hall")):
        home = TimedHome([], [], [], 3, corridors.walk_minutes)
        home.take_step(f"go {fixture}")
        assert home.minute == 1 + 2 * doors[corridors.cells[room]]
