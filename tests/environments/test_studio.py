import pytest

from dualexam.environments.studio import rules
from dualexam.environments.studio.types import Look, MakeHost, PutBack, RaiseHand, Sit, State, Take

START = State(
    seats={"red": "first", "green": "second", "blue": "fourth"},
    gazes=dict.fromkeys(("red", "green", "blue"), "ahead"),
    hands=dict.fromkeys(("red", "green", "blue"), "down"),
    props={"ball": "table", "book": "table"},
    host="red",
    former_host="blue",
)


def play(*actions):
    state = START
    for action in actions:
        state = rules.next_state(state, action)
    return state


def test_only_the_named_figure_changes_and_it_takes_all_along_to_another_chair():
    now = play(Take(who="green", prop="ball"), Look(who="green", toward="left"), Sit(who="green", chair="third"))
    assert now == START.model_copy(
        update={
            "seats": START.seats | {"green": "third"},
            "gazes": START.gazes | {"green": "left"},
            "props": {"ball": "green", "book": "table"},
        }
    )


def test_a_new_host_moves_nobody_and_is_the_one_who_acts():
    assert play(MakeHost(person="blue")).hands == START.hands
    assert play(MakeHost(person="blue"), RaiseHand(who="host")).hands == {"red": "down", "green": "down", "blue": "up"}


@pytest.mark.parametrize(
    ("actions", "outcome"),
    [
        ([Take(who="red", prop="ball"), Take(who="blue", prop="ball")], "it is out of reach."),
        ([Take(who="red", prop="ball"), Take(who="red", prop="book")], "that figure holds something."),
        ([Sit(who="red", chair="second")], "that chair is taken."),
        (
            [Take(who="red", prop="ball"), Take(who="green", prop="ball"), PutBack(who="red")],
            "that figure holds nothing.",
        ),
    ],
)
def test_what_cannot_be_done_is_refused(actions, outcome):
    assert play(*actions) == outcome
