import os
import subprocess
import sys

import numpy as np
import pytest

import dualexam as api
from dualexam.core import PLAYER, Readings, Text
from dualexam.environments.arms import measurement, rendering
from dualexam.environments.arms.kinds import PlacedObject
from dualexam.environments.arms.simulation import Simulation
from dualexam.environments.arms.types import Move, Target, Wait
from dualexam.grading.readings import grade_readings
from dualexam.runtime.driver import named_play, play_in_memory

FIRST_CASES = {case.spec.id.removeprefix("arms/"): case for case in api.list_cases(case="arms/*/01")}
EACH_SPEC = pytest.mark.parametrize("case", FIRST_CASES.values(), ids=FIRST_CASES)
CUBE = PlacedObject("cube", "cube", "red", -20, 20, z=1.5)


def go(sim, side="left", **target):
    assert sim.move({side: Target(**target)}) == ""


def holding_the_cube():
    sim = Simulation([CUBE])
    go(sim, x=-20, y=20)
    go(sim, z=0.5, opening=0)
    go(sim, z=20)
    return sim


def failed(result):
    return [check.check for check in result.failed]


def test_there_are_42_cases_from_seven_specs():
    assert len(api.list_cases(case="arms/*")) == 42
    assert len(FIRST_CASES) == 7


@EACH_SPEC
@pytest.mark.parametrize("play", ["oracle", "unsure"])
def test_the_oracle_succeeds_even_if_it_is_5_mm_wrong_about_everything(case, play):
    record = play_in_memory(case, named_play(play))
    assert grade_readings(record, Readings()).success
    assert 15 <= len(record.steps) <= case.spec.budget.steps / 2.3


@EACH_SPEC
def test_the_shortcut_earns_under_10(case):
    assert grade_readings(play_in_memory(case, named_play("shortcut")), Readings()).score < 10


def test_dropping_a_thing_off_the_table_ends_the_episode_with_nothing():
    result = grade_readings(play_in_memory(FIRST_CASES["sort"], named_play("careless")), Readings())
    assert result.score == 0
    assert "nothing-falls" in failed(result)


def test_a_gripper_goes_where_it_is_told():
    sim = Simulation([])
    go(sim, "right", x=12, y=31, z=9, yaw=90, tilt=30, opening=4)
    assert sim.pose("right") == pytest.approx((12, 31, 9, 90, 30, 4), abs=0.1)
    # At yaw 90 a positive tilt points the fingers toward -x, so the wrist is 14 sin 30° to their right.
    assert sim.position("right hand") == pytest.approx((19, 31, 9 + 12.12), abs=0.1)


def test_a_held_thing_falls_when_the_gripper_opens():
    sim = holding_the_cube()
    sim.wait()
    assert sim.position("cube")[2] == pytest.approx(21, abs=0.2)
    go(sim, opening=9)
    assert sim.position("cube")[2] == pytest.approx(1.5, abs=0.1)


def test_without_friction_a_gripper_lifts_nothing():
    sim = Simulation([CUBE._replace(name="soap")])  # Its own name gives it a model that no other test shares.
    sim.model.geom_friction[:] = 1e-4
    go(sim, x=-20, y=20)
    go(sim, z=0.5, opening=0)
    go(sim, z=20)
    assert sim.position("soap")[2] < 2


def test_a_carried_thing_never_moves_faster_than_the_hand_can():
    import mujoco

    sim, places = holding_the_cube(), []
    mujoco.set_mjcb_control(lambda model, data: places.append(data.body("cube").xpos * 100))
    try:
        go(sim, x=5, y=5, z=5)
    finally:
        mujoco.set_mjcb_control(None)
    speeds = np.linalg.norm(np.diff(places, axis=0), axis=1) / 0.005
    assert 20 < speeds.max() < 53
    assert sim.position("cube") == pytest.approx((5, 5, 6), abs=0.3)


def test_a_scene_still_in_motion_is_not_a_success(monkeypatch):
    def with_a_ball_set_rolling(last):
        def play(case, environment, seat):
            yield from environment.play_oracle(seat)
            sim = environment.sim
            sim.data.joint(sim.model.body("ball_a0").jntadr[0]).qvel[:3] = (0, 0.15, 0.3)
            with monkeypatch.context() as patched:
                patched.setattr(
                    "dualexam.environments.arms.simulation._SETTLE_TIMEOUT_S", 0
                )  # Or it would come to rest.
                yield last

        return grade_readings(play_in_memory(FIRST_CASES["pour-balls"], play), Readings())

    assert failed(with_a_ball_set_rolling(Move(left=Target()))) == ["done-and-at-rest"]
    assert with_a_ball_set_rolling(Wait()).success


def test_a_gripper_left_low_is_not_a_success():
    def play(case, environment, seat):
        yield from environment.play_oracle(seat)
        yield Move(left=Target(z=13))

    result = grade_readings(play_in_memory(FIRST_CASES["sort"], play), Readings())
    assert result.score == 60
    assert failed(result) == ["done-and-at-rest"]


def test_a_second_gripper_that_only_touches_and_lets_go_is_not_handed_anything():
    sim = Simulation([PlacedObject("baton", "baton", "red", 0, 20, 90)])
    state = measurement.measure_state(sim, [], None)

    def handed_after(*moves):
        nonlocal state
        for side, target in moves:
            go(sim, side, **target)
            state = measurement.measure_state(sim, [], state)
        return state.things["baton"].handed

    lift = [("left", {"x": -5, "yaw": -90}), ("left", {"z": 0.5, "opening": 0}), ("left", {"z": 10})]
    join = [("right", {"x": 5, "yaw": 90}), ("right", {"z": 10, "opening": 0})]
    assert not handed_after(*lift, *join, ("right", {"opening": 6}))
    assert handed_after(("right", {"opening": 0}), ("left", {"opening": 6}))


def test_a_target_out_of_reach_is_refused_and_neither_arm_moves():
    with FIRST_CASES["sort"].start() as arms:
        before = arms.state()
        refused = arms.apply({PLAYER: Move(left=Target(x=20), right=Target(z=10))})
        assert "left arm cannot go there: its wrist would be 70.0 cm" in refused[PLAYER]
        assert arms.state() == before


def test_an_arm_that_is_blocked_stops_and_can_go_back():
    sim = Simulation([PlacedObject("chest", "chest", "grey", -20, 20)])
    go(sim, x=-20)
    go(sim, z=0)
    assert sim.blocked == ["left"]
    assert sim.pose("left")[2] == pytest.approx(7, abs=0.3)
    go(sim, z=20)
    assert not sim.blocked


@pytest.mark.parametrize(
    ("name", "seed"), [("open-drawer", 0), ("insert-key", 0), ("insert-key", 4), ("pour-balls", 0)]
)
def test_ramming_things_with_both_arms_does_not_upset_the_simulation(name, seed):
    rng = np.random.default_rng(seed)
    with FIRST_CASES[name].start() as arms:
        for _ in range(40):
            placed = list(arms.sim.objects.values())[rng.integers(len(arms.sim.objects))]
            side, z, opening = "left" if placed.x < 0 else "right", rng.choice((0.0, 12.0)), rng.choice((0.0, 9.0))
            target = Target(x=placed.x, y=placed.y, z=z, yaw=rng.uniform(-270, 270), opening=opening)
            assert "jam" not in arms.apply({PLAYER: Move(**{side: target})}).get(PLAYER, "")
            if arms.terminated:
                break
            assert arms.sim.data.contact.dist.min() > -0.003


def test_a_step_that_the_simulator_cannot_take_is_undone_and_refused():
    sim = Simulation([CUBE])
    sim.data.warning.number[0] = 1
    assert "jam" in sim.move({"left": Target(z=5)})
    assert sim.pose("left")[2] == pytest.approx(22, abs=0.1)


def test_the_wrist_camera_sees_a_thing_where_the_briefing_says_and_the_text_gives_nothing_away():
    with FIRST_CASES["push-with-tool"].start() as arms:
        assert arms.unfair() == []
        said, *pictures = arms.observe(PLAYER)
        assert isinstance(said, Text)
        assert "puck" not in said.text
        assert len(pictures) == 3
        x, y, _ = arms.sim.position("puck")
        side = "left" if x < 0 else "right"
        go(arms.sim, side, x=x, y=y, z=20, yaw=70)
        left, top, width, height = (
            rendering.snapshot(arms.sim, rendering.on_wrist(arms.sim, side)).visible()["puck"].box
        )
        assert (left + width / 2, top + height / 2) == pytest.approx((416, 240 - 1500 / (11 + 19)), abs=3)


def test_the_physics_needs_no_display():
    bare = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "MUJOCO_GL")}
    code = "from dualexam.environments.arms.simulation import Simulation; Simulation([]).wait()"
    subprocess.run([sys.executable, "-c", code], env=bare, check=True)
