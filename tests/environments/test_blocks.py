import pytest

import dualexam as api
from dualexam.core.actions import ActionError, parse_action
from dualexam.core.exam import exam_named
from dualexam.environments.blocks import Blocks, rules
from dualexam.environments.blocks.types import CELLS, Place, Remove, Select, State, ToggleGravity
from dualexam.providers.generators.calls import why_unfit
from dualexam.runtime.script import rehearse, script_of, start_shadow


def played(*actions, **cells):
    """Return the state after these actions, starting with red in hand and with blocks in `cells`."""
    state = State(cells=dict.fromkeys(CELLS, "empty") | cells, slot="red", hand="red", gravity="off")
    for action in actions:
        state = rules.next_state(state, action)
    return state


def built(state):
    """Return the cells that hold a block."""
    return {cell: block for cell, block in state.cells.items() if block != "empty"}


def test_the_selected_block_is_in_the_hotbar_in_the_hand_and_in_what_is_placed():
    state = played(Place(cell="A1"), Select(slot=4), Place(cell="B1"))
    assert state.slot == "blue"
    assert state.hand == "blue"
    assert built(state) == {"A1": "red", "B1": "blue"}


def test_gravity_moves_no_earlier_block_and_makes_later_ones_fall():
    assert built(played(Place(cell="A3"), ToggleGravity())) == {"A3": "red"}
    state = played(Place(cell="A3"), ToggleGravity(), Place(cell="B3"))
    assert built(state) == {"A3": "red", "B1": "red"}
    assert state.path == ["B3", "B2", "B1"]
    assert built(played(ToggleGravity(), ToggleGravity(), Place(cell="B3"))) == {"B3": "red"}


def test_a_falling_block_lands_on_one_that_hangs_in_the_air():
    assert built(played(ToggleGravity(), Place(cell="C3"), C2="green")) == {"C2": "green", "C3": "red"}


def test_breaking_a_block_leaves_the_one_above_it_even_with_gravity_on():
    assert built(played(ToggleGravity(), Remove(cell="D1"), D1="blue", D2="green")) == {"D2": "green"}


def test_a_full_cell_takes_no_block_and_an_empty_one_gives_none():
    assert played(Place(cell="A1"), A1="blue") == "A1 has a block."
    assert played(Remove(cell="A1")) == "A1 is empty."


@pytest.mark.parametrize("action", [{"name": "place", "cell": "G1"}, {"name": "select", "slot": 6}])
def test_a_cell_or_slot_that_does_not_exist_is_a_wrong_argument(action):
    with pytest.raises(ActionError, match="wrong arguments"):
        parse_action(action, {"place": Place, "select": Select})


def test_the_pointer_follows_the_grid_and_the_buttons_are_the_usual_ones():
    world = Blocks()
    world.start(0)
    low, high = world.controls(Place(cell="A1"))["pointer"], world.controls(Remove(cell="F3"))["pointer"]
    assert low["button"] == "right"
    assert high["button"] == "left"
    assert low["x"] < 416 < high["x"]
    assert high["y"] < 240 < low["y"]
    assert world.controls(Select(slot=2)) == {"keys": ["2"]}


def test_the_prompt_to_place_restates_the_rule_and_does_not_name_the_colour():
    world = Blocks()
    world.start(0)
    world.current = played(ToggleGravity())
    assert "Gravity is on" in world.words(Place(cell="A3"))
    assert "red" not in world.words(Place(cell="A3"))


def test_every_step_of_every_case_can_be_told_without_words():
    for case in api.list_cases("wm", case="blocks/*"):
        assert why_unfit(frozenset({"keys", "pointer", "poses"}), script_of(case), exam_named("wm")) is None


def test_in_every_gravity_case_a_block_falls_and_another_hangs():
    for case in api.list_cases("wm", case="blocks/gravity"):
        with start_shadow(case) as world:
            paths = [world.current.path for _ in rehearse(case, world) if world.current.path]
        assert any(len(path) > 1 for path in paths)
        assert len(paths[0]) == 1
        assert not paths[0][0].endswith("1")
