import pytest

from dualexam.core import PLAYER
from dualexam.core.gestures import Press
from dualexam.core.plugins import shipped
from dualexam.environments.crates import Crates
from dualexam.environments.crates.rules import STRIDE, Puzzle


@pytest.mark.parametrize(
    ("before", "after"),
    [("@c..v", "..@cv"), ("@cc.v", "@cc.v"), ("@cv..", "@cv.."), ("c@v..", "c..@v"), ("v.@.c", "v..@c")],
)
def test_one_thing_is_pushed_at_a_time_and_nothing_is_pulled(before, after):
    def puzzle(row):
        crates = tuple(STRIDE + 1 + at for at, each in enumerate(row) if each == "c")
        floor, colours = frozenset(range(STRIDE + 1, STRIDE + 6)), ("wood",) * len(crates)
        return Puzzle(floor, (), crates, colours, STRIDE + 1 + row.index("v"), STRIDE + 1 + row.index("@"))

    game = Crates()
    game.start(0)
    game.puzzle = puzzle(before)
    game.perform(Press(keys="Right", times=9))
    assert game.puzzle == puzzle(after)


@pytest.mark.parametrize("seed", range(3))
def test_a_forward_search_needs_exactly_the_stated_pushes(seed):
    game = Crates(Crates.Initial(crates=2, coloured=True, pushes=7))
    game.start(seed)
    start, pushes = game.puzzle, {}
    waiting = [(start, 0)]
    for puzzle, count in waiting:
        if count < pushes.get(puzzle, 9) and puzzle.vase == start.vase:
            pushes[puzzle] = count
            nexts = [puzzle.after_step(step) for step in (1, -1, STRIDE, -STRIDE)]
            waiting += [(each, count + (each.crates != puzzle.crates)) for each in nexts]
    assert min(count for puzzle, count in pushes.items() if puzzle.crates == start.pads) == 7
    for action in game.play_oracle(PLAYER):
        game.perform(action)
    assert game.state().crates == game.state().pads


def test_the_first_cases_pass_their_checks(dualexam):
    assert dualexam("cases", "check", "--spec", shipped("specs") / "crates", "--case", "crates/*/01").status == 0
