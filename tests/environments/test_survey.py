import math

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import dualexam as api
from dualexam.core import InputError, Readings
from dualexam.environments.survey import furniture, rendering, tubes
from dualexam.environments.survey.furniture import Piece
from dualexam.environments.survey.rules import BODIES, Way
from dualexam.grading.readings import grade_readings
from dualexam.runtime.driver import play_in_memory

EASY, HARD = "survey/school/level-1/01", "survey/hotel/level-3/01"


def case_named(name):
    return api.list_cases("agent", case=name)[0]


@pytest.fixture(scope="module")
def hard():
    return case_named(HARD).start()


@pytest.mark.parametrize(
    ("passage", "passing"),
    [
        ({"limit": "width", "size": 0.8}, "humanoid quadruped"),
        ({"limit": "height", "size": 1.25}, "quadruped rover"),
        ({"limit": "step", "size": 0.05}, "humanoid quadruped rover"),
        ({"limit": "step", "size": 0.3}, "quadruped"),
        ({"gate": (-6, 4)}, "humanoid quadruped"),
        ({"gate": (6, 3)}, "quadruped"),
        ({"gate": (9, 5)}, "wheelchair humanoid quadruped rover"),
        ({"opening": "stairs"}, "humanoid quadruped"),
        ({"opening": "lift"}, "wheelchair humanoid rover"),
    ],
)
def test_a_passage_admits_the_bodies_that_the_briefing_implies(passage, passing):
    way = Way(**{"rooms": (0, 1), "side": 0, "opening": "doorway", **passage})
    assert [name for name, body in BODIES.items() if way.admits(body)] == passing.split()


def test_a_turned_tube_is_the_same_shape_and_a_mirrored_one_is_not():
    tube = ((0, 0, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1))
    assert tubes.differences(tube, ((0, 0, 0), (0, 0, 1), (0, 1, 1), (-1, 1, 1))) == 0
    assert tubes.differences(tube, ((0, 0, 0), (0, 0, 1), (1, 0, 1), (1, -1, 1))) == 1


def test_furniture_is_the_same_from_another_side_only_if_each_piece_turns_with_it():
    pieces = frozenset({Piece(1, 0, 0), Piece(1, 1, 1)})
    assert furniture.differences(pieces, frozenset({Piece(0, 1, 1), Piece(-1, 1, 2)})) == 0
    assert furniture.differences(pieces, frozenset({Piece(0, 1, 1), Piece(-1, 1, 1)})) == 1


@pytest.mark.parametrize("index", range(1, 7))
def test_a_goal_is_reachable_exactly_if_passable_ways_connect_it_to_the_start(index):
    state = case_named(f"survey/hotel/level-3/{index:02}").start().state()
    for body, sides in state.passable.items():
        ends = [state.room[side] for side in sides], [state.beyond[side] for side in sides]
        _, parts = connected_components(coo_array((np.ones(len(sides)), ends), shape=(15, 15)))
        assert state.reachable[body] == (parts[state.start[body]] == parts[state.goal[body]])


def test_the_briefing_names_photos_of_the_true_starts_and_goals(hard):
    state, lines = hard.state(), hard.rules("agent").strip().splitlines()[-4:]
    for body, line in zip(BODIES, lines, strict=True):
        start, goal = (part.split()[0].strip(",.") for part in line.split("photo ")[1:])
        assert state.room[start] == state.start[body]
        assert state.room[goal] == state.goal[body]


def test_a_caption_joins_two_photos_only_if_they_show_one_room(hard):
    room = hard.state().room
    captions = [photos.side_a.caption.split(", same room as ") for photos in rendering.photos_of(hard.building)]
    joined = [pair for pair in captions if len(pair) == 2]
    assert joined
    assert all(room[one] == room[other] for one, other in joined)


def test_the_posts_of_a_gate_are_drawn_as_far_apart_as_the_rules_hold(hard):
    pairs = zip(hard.building.ways, rendering.photos_of(hard.building), strict=True)
    way, photo = next((way, photos.close_up) for way, photos in pairs if way.gate)
    pixels = photo.pixels().astype(int)
    inner, outer = rendering._gate_at(hard.building, way, way.gate)[[0, -1]]
    assert math.dist(inner, outer) == pytest.approx(0.1 * math.hypot(*way.gate))

    def colour(point):
        x, y = photo.viewpoint.point(point)
        return pixels[y, x]

    for foot in (inner, outer):
        red, green, _ = colour(np.add(foot, (0, 0, 0.1)))
        assert red > 2 * green
    corner = rendering._gate_at(hard.building, way.model_copy(update={"shift": (0, 0)}), way.gate)[0]
    around = [np.add(corner, (x, y, 0.004)) for x in (-0.1, 0.1) for y in (-0.1, 0.1)]
    corners = np.mean([colour(point) for point in around])
    middles = np.mean([colour((point + corner) / 2) for point in around])
    assert corners < middles - 20


def test_the_check_of_fairness_notices_a_bend_that_is_hidden(hard, monkeypatch):
    monkeypatch.setattr(rendering, "_SEARCH", ())
    monkeypatch.setattr(rendering, "photos_of", rendering.photos_of.__wrapped__)
    assert any("a bend of the tube" in reason for reason in rendering.unclear_parts.__wrapped__(hard.building))


@pytest.mark.parametrize("fault", [None, "given up", "cut short", "unknown passage"])
def test_one_wrong_route_fails_the_whole_case(fault):
    case = case_named(EASY)
    routes = next(case.start().play_oracle("agent")).answer.model_dump(mode="json")
    body = next(name for name, route in routes.items() if route)
    wrong = {"given up": [], "cut short": routes[body][:-1], "unknown passage": [*routes[body], "99A"]}
    routes[body] = wrong.get(fault, routes[body])
    record = play_in_memory(case, lambda case, environment, seat: iter([{"name": "finish", "answer": routes}]))
    result = grade_readings(record, Readings())
    assert result.score == (0 if fault else 100)


def test_settings_that_do_not_fit_are_refused(write):
    text = case_named(EASY).file.read_text()
    with pytest.raises(InputError, match="a tube has at least 8 `parts`"):
        api.list_cases(spec=write("my.yaml", text.replace("parts: 14", "parts: 6")))
