import pytest

from dualexam.environments.tabletop import Tabletop
from dualexam.environments.tabletop.types import HandOver, Move, Nest, PickUp, PutDown, State, SwapRoles

START = State(
    cups={"red": "left tray", "blue": "mat", "green": "right tray", "yellow": "right tray", "purple": "nowhere"},
    spots={"red": 1, "blue": 0, "green": 0, "yellow": 2},
    working="left",
    waiting="right",
)


def play(*actions):
    world = Tabletop()
    world.start(0)
    world.current = START
    refusals = [world.apply({"player": action}).get("player") for action in actions]
    return world.current.cups, refusals[-1]


def test_a_cup_in_another_goes_where_that_one_is_carried_and_comes_out_there():
    stacked = [
        PickUp(arm="left", cup="red"),
        Nest(arm="left", into="blue"),
        Move(arm="right", cup="blue", to="right tray"),
    ]
    cups, refusal = play(*stacked)
    assert cups["red"] == "in the blue cup"
    assert cups["blue"] == "right tray"
    assert refusal is None
    assert "cannot reach" in play(*stacked, PickUp(arm="left", cup="red"))[1]
    assert play(*stacked, PickUp(arm="right", cup="red"))[0]["red"] == "right gripper"


def test_a_cup_crosses_the_bench_from_hand_to_hand():
    assert (
        play(PickUp(arm="left", cup="red"), HandOver(arm="left"), PutDown(arm="right", on="right tray"))[0]["red"]
        == "right tray"
    )


def test_exchanging_roles_moves_nothing_and_decides_who_acts():
    assert play(SwapRoles())[0] == START.cups
    assert [play(*swaps, PickUp(arm="working", cup="blue"))[0]["blue"] for swaps in ([], [SwapRoles()])] == [
        "left gripper",
        "right gripper",
    ]


@pytest.mark.parametrize(
    ("actions", "refusal"),
    [
        ([Move(arm="left", cup="red", to="right tray")], "the left arm cannot reach the right tray."),
        ([PickUp(arm="left", cup="purple")], "there is no purple cup."),
        ([HandOver(arm="left")], "the left arm holds nothing."),
        ([PickUp(arm="left", cup="red"), PickUp(arm="left", cup="blue")], "the left arm holds a cup."),
        ([Move(arm="left", cup="red", to="mat"), Move(arm="right", cup="green", to="mat")], "the mat is full."),
    ],
)
def test_what_cannot_be_done_is_refused_and_changes_nothing(actions, refusal):
    assert play(*actions) == (play(*actions[:-1])[0] if actions[:-1] else START.cups, refusal)
