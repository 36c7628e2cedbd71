import pytest

import dualexam as api
from dualexam.environments._shared.scenes import LookAway, LookBack, Wait
from dualexam.environments.plant import Plant, rules
from dualexam.environments.plant.types import SetInterlock, SetValve, Start, State, Stop
from dualexam.runtime.script import rehearse, start_shadow

IDLE = State(
    levels={},
    gauges={},
    valves={"inlet": "closed", "V1": "open", "V2": "closed", "drain": "closed"},
    pumps={"P1": "stopped", "P2": "stopped"},
    interlocks={"P1": "armed", "P2": "armed"},
)
BYPASS, ARM = SetInterlock(pump="P1", to="bypassed"), SetInterlock(pump="P1", to="armed")


def play(levels, *actions):
    world = Plant()
    world.start(0)
    world.current = rules.with_levels(IDLE, dict(zip("ABC", levels, strict=True)))
    assert not any(world.apply({"player": action}) for action in actions)
    return world


def levels_after(levels, *actions):
    return tuple(play(levels, *actions).current.levels.values())


def opening(*valves):
    return [SetValve(valve=valve, to="open") for valve in valves]


def test_water_moves_one_mark_a_step_from_the_start_of_a_pump_to_its_stop():
    now = play((5, 1, 0), Start(pump="P1"), Wait(), Stop(pump="P1"), Wait()).current
    assert now.levels == {"A": 3, "B": 3, "C": 0}
    assert now.gauges == {"A": "3", "B": "3", "C": "0"}


def test_a_pump_moves_nothing_until_its_valve_is_open():
    assert levels_after((0, 4, 0), Start(pump="P2"), Wait()) == (0, 4, 0)
    assert levels_after((0, 4, 0), Start(pump="P2"), *opening("V2")) == (0, 3, 1)


def test_a_tank_that_is_filled_and_drawn_from_holds_its_level():
    assert levels_after((3, 0, 2), *opening("inlet"), Start(pump="P1"), *opening("drain")) == (4, 2, 1)


@pytest.mark.parametrize(
    ("start", "actions", "end"),
    [
        ((4, 4, 0), [Start(pump="P1"), Wait()], (3, 5, 0)),
        ((5, 0, 0), opening("inlet", "drain"), (5, 0, 0)),
        ((0, 0, 0), [BYPASS, Start(pump="P1"), *opening("inlet")], (1, 0, 0)),
    ],
)
def test_no_tank_overflows_or_gives_what_it_did_not_have(start, actions, end):
    assert levels_after(start, *actions) == end


def test_changing_an_interlock_moves_nothing_and_decides_a_later_start():
    world = play((2, 0, 0), BYPASS)
    assert world.facts(world.current) == world.facts(play((2, 0, 0)).current)
    assert "P1's interlock is bypassed" in world.words(Start(pump="P1"))
    lamps = [play((2, 0, 0), *before, Start(pump="P1")).current.pumps["P1"] for before in ([], [BYPASS], [BYPASS, ARM])]
    assert lamps == ["stopped", "running", "stopped"]


def test_an_armed_interlock_lets_a_pump_start_at_mark_3_and_never_stops_it():
    assert levels_after((3, 0, 0), Start(pump="P1"), Wait(), Wait()) == (0, 3, 0)


def test_the_plant_runs_on_while_the_camera_looks_away():
    world = play((5, 0, 0), Start(pump="P1"), LookAway(), Wait())
    assert "as it was left" not in world.words(LookBack())
    world.apply({"player": LookBack()})
    assert world.current.levels == {"A": 1, "B": 4, "C": 0}


@pytest.mark.parametrize(
    ("action", "refusal"),
    [(opening("V1")[0], "it is open."), (Stop(pump="P2"), "it is stopped."), (ARM, "it is armed.")],
)
def test_what_is_already_so_is_refused(action, refusal):
    assert play((3, 3, 3)).apply({"player": action}) == {"player": refusal}


def test_the_pointer_goes_along_the_plant_as_the_water_does():
    actions = [*opening("inlet", "V1"), Start(pump="P1"), *opening("V2"), Stop(pump="P2"), *opening("drain")]
    across = [play((3, 3, 3)).controls(action)["pointer"]["x"] for action in actions]
    assert across == sorted(set(across))
    assert across[0] > 0
    assert across[-1] < 832


def test_every_interlock_script_has_a_start_that_each_setting_decides():
    for case in api.list_cases("wm", case="plant/interlocks/*"):
        with start_shadow(case) as world:
            before, decided = world.current, set()
            for cue in rehearse(case, world):
                pump = cue.action.get("pump")
                if cue.action["name"] == "start" and before.levels[{"P1": "A", "P2": "B"}[pump]] < 3:
                    decided.add((before.interlocks[pump], world.current.pumps[pump]))
                before = world.current
        assert decided == {("armed", "stopped"), ("bypassed", "running")}, case.id


def test_in_every_visit_a_level_changes_out_of_view():
    for case in api.list_cases("wm", case="plant/visit/*"):
        with start_shadow(case) as world:
            unseen = [world.current.levels for _ in rehearse(case, world) if world.current.view == "away"]
        assert len(unseen) == 2, case.id
        assert unseen[0] != unseen[1], case.id
