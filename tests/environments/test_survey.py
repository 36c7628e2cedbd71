import numpy as np
import pytest
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import dualexam as api
from dualexam.core import InputError, Readings
from dualexam.environments._shared.plans import Plan
from dualexam.environments.survey import rendering
from dualexam.environments.survey.rules import BODIES, Way
from dualexam.grading.readings import grade_readings
from dualexam.media.images import decode
from dualexam.runtime.driver import play_in_memory

EASY, HARD = "survey/garden/level-1/01", "survey/ruin/level-3/01"


def case_named(name):
    return api.list_cases("agent", case=name)[0]


@pytest.fixture(scope="module")
def hard():
    return case_named(HARD).start()


@pytest.mark.parametrize(
    ("limit", "size", "passing"),
    [
        ("width", 0.8, "humanoid quadruped"),
        ("height", 1.25, "quadruped rover"),
        ("step", 0.05, "humanoid quadruped rover"),
        ("step", 0.3, "quadruped"),
    ],
)
def test_a_doorway_admits_the_bodies_that_the_briefing_implies(limit, size, passing):
    way = Way(rooms=(0, 1), side=0, opening="doorway", cell=0, limit=limit, size=size)
    assert [name for name, body in BODIES.items() if way.admits(body)] == passing.split()


@pytest.mark.parametrize("index", range(1, 7))
def test_a_goal_is_reachable_exactly_if_passable_ways_connect_it_to_the_start(index):
    state = case_named(f"survey/ruin/level-3/{index:02}").start().state()
    for body, ways in state.passable.items():
        ends = np.array([state.joins[str(way)] for way in ways]).T
        _, parts = connected_components(coo_array((np.ones(len(ways)), ends), shape=(10, 10)))
        assert state.reachable[body] == (parts[state.start[body]] == parts[state.goal[body]])


def test_filling_the_picture_from_each_room_reaches_the_doorways_that_the_state_gives_it(hard):
    site, state = hard.site, hard.state()
    plan = Plan(site.maze, "stone", [way.cell for way in site.ways])
    red, green, _ = decode(plan.canvas.image()).astype(int).transpose(2, 0, 1)
    doorways = ndimage.label(ndimage.binary_erosion((red > 200) & (red > green + 40)))[0]
    # Eroding the floor shows that each opening is at least five pixels wide.
    floors = ndimage.label(ndimage.binary_erosion((green > 150) & (green > red), iterations=2))[0]

    def label(labels, cell):
        x, y = plan.middle(cell)
        return labels[round(y), round(x)]

    rooms = {label(floors, cell): room for room, cell in enumerate(site.flags)}
    assert len(rooms) == 10
    for number, way in enumerate(site.ways, 1):
        around = ndimage.binary_dilation(doorways == label(doorways, way.cell), iterations=6)
        assert {rooms[each] for each in set(floors[around]) & rooms.keys()} == set(state.joins[str(number)])


def test_the_briefing_names_the_letters_of_the_true_starts_and_goals(hard):
    state, lines = hard.state(), hard.rules("agent").strip().splitlines()[-4:]
    for body, line in zip(BODIES, lines, strict=True):
        assert line.endswith(f"at {hard.letters[state.start[body]]}, and its goal is {hard.letters[state.goal[body]]}.")


def test_the_check_of_fairness_notices_a_call_that_is_too_close_to_see(hard, monkeypatch):
    assert hard.unfair() == []
    monkeypatch.setattr(rendering, "_MIN_MARGIN_PIXELS", 40)
    assert "cannot be judged" in hard.unfair()[0]


@pytest.mark.parametrize("fault", [None, "given up", "cut short", "backwards", "unknown doorway"])
def test_one_wrong_route_fails_the_whole_case(fault):
    case = case_named(EASY)
    routes = next(case.start().play_oracle("agent")).answer.model_dump(mode="json")
    body = max(routes, key=lambda name: len(routes[name]))
    route = routes[body]
    wrong = {"given up": [], "cut short": route[:-1], "backwards": route[::-1], "unknown doorway": [*route, 99]}
    routes[body] = wrong.get(fault, route)
    record = play_in_memory(case, lambda case, environment, seat: iter([{"name": "finish", "answer": routes}]))
    assert grade_readings(record, Readings()).score == (0 if fault else 100)


def test_settings_that_do_not_fit_are_refused(write):
    text = case_named(EASY).file.read_text()
    with pytest.raises(InputError, match="at least 20 cells"):
        api.list_cases(spec=write("my.yaml", text.replace("rooms: 6", "rooms: 12")))
