import json
from collections import Counter
from pathlib import Path

import pytest
from loopback.players import act
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import dualexam as api
from dualexam.core import Readings
from dualexam.core.actions import parse_action
from dualexam.environments._shared.scenes import cache, renderer
from dualexam.environments.tour import Tour, rendering
from dualexam.environments.tour.rules import BODIES, Passage
from dualexam.grading.readings import grade_readings
from dualexam.runtime.driver import play_in_memory

CASE = "tour/two-floors/20"
ROUTES = {"quadruped": [2, 4, 7, 6], "sweeper": [2, 10, 8, 6]}
"""The right routes for `CASE`, worked out from its frames."""


def answer(routes):
    claims = {body: {"reachable": body in routes, "route": routes.get(body, [])} for body in BODIES}
    return {"name": "finish", "answer": claims}


@pytest.mark.parametrize(
    ("passage", "passing"),
    [
        ({"opening": "doorway", "threshold": "ramped sill"}, "human wheelchair humanoid quadruped sweeper"),
        ({"opening": "doorway", "threshold": "steps"}, "human humanoid quadruped"),
        ({"opening": "doorway", "threshold": "ledge"}, "human"),
        ({"opening": "doorway", "door": "shut"}, "human wheelchair humanoid"),
        ({"opening": "narrow"}, "human quadruped sweeper"),
        ({"opening": "hatch", "threshold": "sill"}, "quadruped"),
        ({"opening": "gap"}, "sweeper"),
        ({"opening": "stairs"}, "human humanoid quadruped"),
        ({"opening": "lift"}, "human wheelchair humanoid sweeper"),
        ({"opening": "ladder"}, "human"),
    ],
)
def test_a_passage_admits_the_bodies_that_the_briefing_implies(passage, passing):
    way = Passage(rooms=(0, 1), side=0, **passage)
    assert [name for name, body in BODIES.items() if way.admits(body)] == passing.split()
    assert all(map(way.is_clear_cut_for, BODIES.values()))


@pytest.mark.parametrize(
    ("routes", "failed", "errors"),
    [
        (ROUTES, [], (0, 0, 0)),
        (ROUTES | {"sweeper": [2, 3, 2, 10, 8, 6]}, [], (0, 0, 0)),
        (ROUTES | {"sweeper": [2, 10, 8]}, ["endpoints"], (0, 0, 0)),
        (ROUTES | {"sweeper": []}, ["endpoints"], (0, 0, 0)),
        (ROUTES | {"sweeper": [2, 99, 6]}, ["edges-passable"], (0, 2, 0)),
        (ROUTES | {"sweeper": ROUTES["quadruped"]}, ["edges-passable"], (0, 0, 1)),
        ({"sweeper": ROUTES["sweeper"]}, ["decisions"], (1, 0, 0)),
    ],
)
def test_any_valid_route_passes_and_each_kind_of_error_is_counted_apart(routes, failed, errors):
    (case,) = api.list_cases(case=CASE)
    result = grade_readings(play_in_memory(case, lambda case, environment, seat: iter([answer(routes)])), Readings())
    assert [each.check for each in result.failed] == failed
    assert result.score == (0 if failed else 100)
    assert tuple(result.metrics[name] for name in ("feasibility_errors", "missing_edges", "impassable_edges")) == errors


def test_six_cases_share_a_home_and_their_answers_are_balanced_and_agree_with_scipy():
    cases = api.list_cases(category="navigation")
    assert len(cases) == 282
    assert set(Counter(case.cluster for case in cases).values()) == {6}
    states = [case.start().state() for case in cases if case.cluster == "tour/two-floors#4"]
    assert len({str(state.edges) for state in states}) == 1
    assert len({str(state.reachable) for state in states}) == 6
    for body in BODIES:
        assert 2 <= sum(state.reachable[body] for state in states) <= 4
        edges = states[0].passable[body]
        _, parts = connected_components(coo_array(([1] * len(edges), tuple(zip(*edges, strict=True))), shape=(13, 13)))
        assert all(state.reachable[body] == (parts[state.start] == parts[state.goal]) for state in states)


def test_a_model_is_sent_every_frame_or_none_and_the_tour_is_drawn_once(server, dualexam, write, monkeypatch):
    server.policy = lambda asked: act(asked, **answer(ROUTES))
    write("all.yaml", {"agent": server.model(context={"clip_fps": 0.1})})
    assert dualexam("agent", "--config", "all.yaml", "--case", CASE, "--json").run["episodes"][0]["score"] == 100
    assert len(server.asked[0].images) == 50
    assert "ramp" not in json.dumps(server.asked[0].texts)

    monkeypatch.setattr(renderer, "ask", None)
    write("few.yaml", {"agent": server.model(context={"images": 32})})
    (episode,) = dualexam("agent", "--config", "few.yaml", "--case", "tour/two-floors/21", "--json").run["episodes"]
    assert episode["outcome"] == "unsupported"
    assert "50 images" in episode["reason"]


def test_segmentation_finds_each_obstacle_and_notices_one_that_is_out_of_view(monkeypatch):
    world = api.list_cases(case=CASE)[0].start()
    assert world.unfair() == []
    showing = rendering.tour_of(world.home).showing
    lift, stairs = (next(each for each in showing if each.opening == kind) for kind in ("lift", "stairs"))
    monkeypatch.setitem(showing, lift, showing[stairs])
    assert "of the lift between places 10 and 8 is not plainly in view" in world.unfair()[0]


def test_a_damaged_or_unwritable_cache_only_costs_time(write, monkeypatch):
    monkeypatch.setenv("DUALEXAM_CACHE", "cache")
    assert cache.get_or_create("abc", lambda: b"first") == b"first"
    assert cache.get_or_create("abc", lambda: b"second") == b"first"
    (stored,) = Path("cache").rglob("abc")
    stored.write_bytes(stored.read_bytes()[:-1])
    assert cache.get_or_create("abc", lambda: b"third") == b"third"
    monkeypatch.setenv("DUALEXAM_CACHE", str(write("a file", "")))
    assert cache.get_or_create("abc", lambda: b"fourth") == b"fourth"


def test_an_answer_may_be_written_as_json_text():
    claims = {body: {"reachable": True, "route": [3, 1]} for body in BODIES}
    given = parse_action({"name": "finish", "answer": json.dumps(claims)}, {"finish": Tour.finish})
    assert given.to_json()["answer"] == claims
