import pytest
from dualexam.environments.crates import Crates
from dualexam.environments.crates.room import STRIDE, Room

from dualexam.core import PLAYER
from dualexam.core.gestures import Press
from dualexam.core.shipped import shipped


@pytest.mark.parametrize(
    ("before", "after"),
    [("@c..v", "..@cv"), ("@cc.v", "@cc.v"), ("@cv..", "@cv.."), ("c@v..", "c..@v"), ("v.@.c", "v..@c")],
)
def test_one_thing_is_pushed_at_a_time_and_nothing_is_pulled(before, after):
    def room(row):
        crates = tuple(STRIDE + 1 + at for at, each in enumerate(row) if each == "c")
        floor, colours = frozenset(range(STRIDE + 1, STRIDE + 6)), ("wood",) * len(crates)
        return Room(floor, (), crates, colours, STRIDE + 1 + row.index("v"), STRIDE + 1 + row.index("@"))

    game = Crates()
    game.start(0)
    game.room = room(before)
    game.perform(Press(keys="Right", times=9))
    assert game.room == room(after)


@pytest.mark.parametrize("seed", range(3))
def test_a_forward_search_needs_exactly_the_stated_pushes(seed):
    game = Crates(Crates.Initial(crates=2, coloured=True, pushes=7))
    game.start(seed)
    start, pushes = game.room, {}
    waiting = [(start, 0)]
    for room, count in waiting:
        if count < pushes.get(room, 9) and room.vase == start.vase:
            pushes[room] = count
            nexts = [room.after(step) for step in (1, -1, STRIDE, -STRIDE)]
            waiting += [(each, count + (each.crates != room.crates)) for each in nexts]
    assert min(count for room, count in pushes.items() if room.crates == start.pads) == 7
    for action in game.play_oracle(PLAYER):
        game.perform(action)
    assert game.state().crates == game.state().pads


def test_the_first_cases_pass_their_checks(dualexam):
    assert dualexam("cases", "check", "--spec", shipped("specs") / "crates", "--case", "crates/*/01").status == 0
