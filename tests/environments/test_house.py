import pytest

from dualexam.environments.house import House
from dualexam.environments.house.types import Carry, Close, Open, Put, Switch, Wire


def play(*actions):
    """Take actions in a closed, dark room with both bags on the bench and the items on the table.

    Return the final state, and the refusal of the last action if there is one.
    """
    world = House()
    world.start(0)
    places = {"bottle": "table", "box": "table", "book": "table", "blue bag": "bench", "purple bag": "bench"}
    spots, lamps = (
        {"bottle": 0, "box": 1, "book": 2, "blue bag": 0, "purple bag": 1},
        dict.fromkeys(world.current.lamps, "off"),
    )
    world.current = world.current.model_copy(
        update={"places": places, "things": places, "spots": spots, "lamps": lamps}
    )
    refusals = [world.apply({"player": action}).get("player") for action in actions]
    assert not any(refusals[:-1])
    return world.current, refusals[-1]


def test_three_items_stay_in_a_bag_that_is_carried():
    now, _ = play(
        *(Put(item=item, place="blue bag") for item in ("bottle", "box", "book")), Carry(bag="blue bag", to="table")
    )
    assert list(now.things.values()) == ["blue bag", "blue bag", "blue bag", "table", "bench"]


def test_an_item_in_a_closed_drawer_is_out_of_sight_and_of_reach_until_it_is_opened():
    hidden = [Open(what="left drawer"), Put(item="box", place="left drawer"), Close(what="left drawer")]
    now, refusal = play(*hidden, Put(item="box", place="bench"))
    assert now.things["box"] == "out of sight"
    assert refusal == "you cannot see the box."
    assert play(*hidden, Open(what="left drawer"))[0].things["box"] == "left drawer"


def test_the_door_switches_only_the_lamp_that_was_wired_last():
    wired = [Wire(lamp="wall lamp"), Open(what="door")]
    assert play(*wired)[0].lamps == {"table lamp": "off", "wall lamp": "on"}
    rewired = play(*wired, Switch(lamp="table lamp"), Wire(lamp="table lamp"), Close(what="door"))[0]
    assert rewired.lamps == {"table lamp": "off", "wall lamp": "on"}


@pytest.mark.parametrize(
    ("actions", "refusal"),
    [
        ([Put(item="box", place="left drawer")], "the left drawer must be open and empty."),
        ([Put(item="box", place="bench"), Put(item="book", place="bench")], "the bench is full."),
        ([Close(what="door")], "it is closed."),
        ([Wire(lamp="wall lamp"), Switch(lamp="wall lamp")], "the door switches that lamp."),
        ([Open(what="door"), Wire(lamp="wall lamp")], "the lamp must be on if the door is open, and off if not."),
    ],
)
def test_what_cannot_be_done_is_refused(actions, refusal):
    assert play(*actions)[1] == refusal
