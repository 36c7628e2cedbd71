import pytest

import dualexam as api
from dualexam.environments.road import Road, driver_rules, junction_rules, types, wording
from dualexam.environments.road.types import Initial, State
from dualexam.runtime.script import rehearse, start_shadow

LIGHTS = {"left": "green", "right": "green", "top": "red", "bottom": "red"}
SIGNS = {"left": "none", "right": "none", "top": "stop", "bottom": "stop"}


def junction(signals=None, **cars):
    return State(cars=dict.fromkeys(types.CARS, "nowhere") | cars, signals=signals or {})


def street(lane="right", **cars):
    return State(
        cars=dict.fromkeys(types.CARS_AHEAD, "nowhere") | cars, lane=lane, light="none", indicator="off", speed=40
    )


def played(state, *actions):
    for action in actions:
        state = (driver_rules if state.lane else junction_rules).next_state(state, action)
    return state


def seen(state):
    return {car: place for car, place in state.cars.items() if place != "nowhere"}


@pytest.mark.parametrize("signals", [LIGHTS, SIGNS])
def test_a_change_of_right_of_way_moves_no_car_and_decides_who_goes_later(signals):
    start = junction(signals, blue="left line", cyan="right line", purple="top line")
    assert seen(played(start, types.Go())) == {"blue": "right exit", "cyan": "left exit", "purple": "top line"}
    assert played(start, types.Switch()).cars == start.cars
    later = played(start, types.Switch(), types.Go())
    assert seen(later) == {"blue": "left line", "cyan": "right line", "purple": "bottom exit"}
    assert later.held == ["cyan", "blue"]


def test_a_car_parks_backs_out_and_leaves():
    parked = played(junction(), types.Arrive(car="cyan", road="top"), types.Park(car="cyan", bay=2))
    assert seen(parked) == {"cyan": "bay 2"}
    assert seen(played(parked, types.Unpark(car="cyan"))) == {"cyan": "right exit"}
    assert seen(played(parked, types.Unpark(car="cyan"), types.Leave(car="cyan"))) == {}


@pytest.mark.parametrize(
    ("state", "action", "reason"),
    [
        (junction(LIGHTS, blue="top line"), types.Cross(car="blue", to="left"), "right of way"),
        (junction(SIGNS, blue="top line"), types.Park(car="blue", bay=1), "right of way"),
        (junction(blue="top line"), types.Cross(car="blue", to="top"), "turn round"),
        (junction(blue="top line"), types.Arrive(car="cyan", road="top"), "there is a car"),
        (junction(blue="top line", cyan="right exit"), types.Park(car="blue", bay=1), "blocks the bays"),
        (junction(LIGHTS, blue="left line", cyan="right exit"), types.Go(), "not free"),
        (junction(), types.Switch(), "no lights or signs"),
        (junction(), types.ChangeLane(), "only a driver"),
        (street(), types.Go(), "only at the junction"),
        (street(), types.ChangeLane(), "indicate left first"),
        (street(), types.Overtake(car="yellow"), "no yellow car"),
        (street(blue="ahead", cyan="left"), types.Merge(car="blue"), "there is a car"),
    ],
)
def test_what_traffic_may_not_do_is_refused_with_a_reason(state, action, reason):
    assert reason in played(state, action)


def test_after_a_change_of_lane_the_other_cars_are_seen_from_the_new_one():
    state = played(street(blue="ahead", cyan="left"), types.Indicate(side="left"), types.ChangeLane())
    assert state.lane == "left"
    assert state.indicator == "off"
    assert seen(state) == {"blue": "right", "cyan": "ahead"}


def test_the_driver_stands_until_the_light_is_green_and_then_leaves_it_behind():
    stopped = played(street(), types.StopAtLight())
    assert stopped.speed == 0
    assert played(stopped, types.SetSpeed(to=20)) == "the light is red."
    green = played(stopped, types.AwaitGreen())
    assert green.light == "green"
    assert green.speed == 0
    assert green.metres == stopped.metres
    assert played(green, types.SetSpeed(to=20)).light == "none"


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
    assert way in wording.at_junction(junction(blue=f"{start} line"), types.Cross(car="blue", to=to))


def test_the_prompt_to_go_restates_the_rule_and_names_no_car():
    prompt = wording.at_junction(junction(SIGNS, blue="left line"), types.Go())
    assert "left and right roads have no sign and the right of way" in prompt
    assert "blue" not in prompt


@pytest.mark.parametrize("spec", ["road/lights", "road/signs"])
def test_in_every_case_on_right_of_way_cars_go_twice_while_another_must_wait(spec):
    for case in api.list_cases("wm", case=spec):
        with start_shadow(case) as world:
            assert sum(cue.action["name"] == "go" and bool(world.current.held) for cue in rehearse(case, world)) >= 2


def test_a_driver_has_keys_and_no_camera_poses():
    world = Road(Initial(camera="driver"))
    world.start(0)
    world.current = street()
    assert world.controls(types.SetSpeed(to=80)) == {"keys": ["w", "w"]}
    assert world.controls(types.ChangeLane()) == {"keys": ["a"]}
    assert world.camera() is None
