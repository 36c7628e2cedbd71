import pytest
from dualexam.environments.road import Road, driver_rules, junction_rules, wording
from dualexam.environments.road import types as do
from dualexam.environments.road.types import Initial, State

import dualexam as api
from dualexam.exams.script import rehearse, start_shadow

LIGHTS = {"left": "green", "right": "green", "top": "red", "bottom": "red"}
SIGNS = {"left": "none", "right": "none", "top": "stop", "bottom": "stop"}


def junction(signals=None, **cars):
    return State(cars=dict.fromkeys(do.CARS, "nowhere") | cars, signals=signals or {})


def street(lane="right", **cars):
    return State(
        cars=dict.fromkeys(do.CARS_AHEAD, "nowhere") | cars, lane=lane, light="none", indicator="off", speed=40
    )


def played(state, *actions):
    for action in actions:
        state = (driver_rules if state.lane else junction_rules).after(state, action)
    return state


def seen(state):
    return {car: place for car, place in state.cars.items() if place != "nowhere"}


@pytest.mark.parametrize("signals", [LIGHTS, SIGNS])
def test_a_change_of_right_of_way_moves_no_car_and_decides_who_goes_later(signals):
    start = junction(signals, blue="left line", cyan="right line", purple="top line")
    assert seen(played(start, do.Go())) == {"blue": "right exit", "cyan": "left exit", "purple": "top line"}
    assert played(start, do.Switch()).cars == start.cars
    later = played(start, do.Switch(), do.Go())
    assert seen(later) == {"blue": "left line", "cyan": "right line", "purple": "bottom exit"}
    assert later.held == ["cyan", "blue"]


def test_a_car_parks_backs_out_and_leaves():
    parked = played(junction(), do.Arrive(car="cyan", road="top"), do.Park(car="cyan", bay=2))
    assert seen(parked) == {"cyan": "bay 2"}
    assert seen(played(parked, do.Unpark(car="cyan"))) == {"cyan": "right exit"}
    assert seen(played(parked, do.Unpark(car="cyan"), do.Leave(car="cyan"))) == {}


@pytest.mark.parametrize(
    ("state", "action", "reason"),
    [
        (junction(LIGHTS, blue="top line"), do.Cross(car="blue", to="left"), "right of way"),
        (junction(SIGNS, blue="top line"), do.Park(car="blue", bay=1), "right of way"),
        (junction(blue="top line"), do.Cross(car="blue", to="top"), "turn round"),
        (junction(blue="top line"), do.Arrive(car="cyan", road="top"), "there is a car"),
        (junction(blue="top line", cyan="right exit"), do.Park(car="blue", bay=1), "blocks the bays"),
        (junction(LIGHTS, blue="left line", cyan="right exit"), do.Go(), "not free"),
        (junction(), do.Switch(), "no lights or signs"),
        (junction(), do.ChangeLane(), "only a driver"),
        (street(), do.Go(), "only at the junction"),
        (street(), do.ChangeLane(), "indicate left first"),
        (street(), do.Overtake(car="yellow"), "no yellow car"),
        (street(blue="ahead", cyan="left"), do.Merge(car="blue"), "there is a car"),
    ],
)
def test_what_traffic_may_not_do_is_refused_with_a_reason(state, action, reason):
    assert reason in played(state, action)


def test_after_a_change_of_lane_the_other_cars_are_seen_from_the_new_one():
    state = played(street(blue="ahead", cyan="left"), do.Indicate(side="left"), do.ChangeLane())
    assert (state.lane, state.indicator, seen(state)) == ("left", "off", {"blue": "right", "cyan": "ahead"})


def test_the_driver_stands_until_the_light_is_green_and_then_leaves_it_behind():
    stopped = played(street(), do.StopAtLight())
    assert (stopped.speed, played(stopped, do.SetSpeed(to=20))) == (0, "the light is red.")
    green = played(stopped, do.AwaitGreen())
    assert (green.light, green.speed, green.metres) == ("green", 0, stopped.metres)
    assert played(green, do.SetSpeed(to=20)).light == "none"


@pytest.mark.parametrize(
    ("start", "to", "way"),
    [
        ("bottom", "left", "turns to its left"),
        ("bottom", "right", "turns to its right"),
        ("top", "right", "turns to its left"),
        ("left", "right", "drives straight across"),
    ],
)
def test_a_turn_is_told_as_its_driver_would_tell_it(start, to, way):
    assert way in wording.at_junction(junction(blue=f"{start} line"), do.Cross(car="blue", to=to))


def test_the_prompt_to_go_restates_the_rule_and_names_no_car():
    prompt = wording.at_junction(junction(SIGNS, blue="left line"), do.Go())
    assert "left and right roads have no sign and the right of way" in prompt
    assert "blue" not in prompt


@pytest.mark.parametrize("spec", ["road/lights", "road/signs"])
def test_in_every_case_on_right_of_way_cars_go_twice_while_another_must_wait(spec):
    for case in api.list_cases("wm", case=spec):
        with start_shadow(case) as world:
            assert sum(cue.action["name"] == "go" and bool(world.now.held) for cue in rehearse(case, world)) >= 2


def test_a_driver_has_keys_and_no_camera_poses():
    world = Road(Initial(camera="driver"))
    world.start(0)
    world.now = street()
    assert world.controls(do.SetSpeed(to=80)) == {"keys": ["w", "w"]}
    assert world.controls(do.ChangeLane()) == {"keys": ["a"]}
    assert world.camera() is None
