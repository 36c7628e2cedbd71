import re

import numpy as np
import pytest

from dualexam.core import PLAYER
from dualexam.core.gestures import Click, Press, Wait
from dualexam.core.plugins import shipped
from dualexam.environments.flapper import Flapper
from dualexam.environments.flapper.rules import Bird, ObstacleCourse, Pipe
from dualexam.media.images import decode


def game(seed=0, **initial):
    flapper = Flapper(Flapper.Initial(**initial))
    flapper.start(seed)
    return flapper


def test_the_bird_is_drawn_where_the_briefing_says_that_it_goes():
    flapper, y = game(), 320
    told = re.findall(r"(\d+) (up|down)\b", flapper.rules(PLAYER))
    for action, (distance, way) in zip([Click(x=9, y=9), Wait(), Wait(), Wait()], told, strict=False):
        flapper.perform(action)
        y += int(distance) * (1 if way == "down" else -1)
        rows = np.nonzero((decode(flapper.screenshot()) == (255, 201, 60)).all(axis=2))[0]
        assert (rows.min() + rows.max()) / 2 == pytest.approx(y, abs=2)


def test_the_briefing_mentions_cherries_only_where_there_are_some():
    assert ["cherry" in game(cherries=count).rules(PLAYER) for count in (0, 2)] == [False, True]


def test_a_refused_key_takes_no_time():
    flapper = game()
    before = flapper.state()
    assert all(flapper.perform(press) for press in (Press(keys="x"), Press(keys="Space", times=2)))
    assert flapper.state() == before


@pytest.mark.parametrize(
    ("x", "y", "crashes"), [(130, 216, True), (130, 218, False), (87, 213, False), (89, 211, True)]
)
def test_a_round_body_of_radius_17_touches_pipes(x, y, crashes):
    assert ObstacleCourse(10, 11, (Pipe(100, 200, 400),)).crashes(Bird(x, y, 0)) == crashes


@pytest.mark.parametrize("seed", range(8))
def test_what_is_on_the_screen_is_enough_to_fly_any_course(seed):
    flapper = game(seed, pipes=7, gap=170, cherries=4)
    lanterns = flapper.state().lanterns
    for action in flapper.play_oracle(PLAYER):
        flapper.perform(action)
    state = flapper.state()
    assert state.passed == 7
    assert state.crashed is False
    assert state.cherries == 0
    assert state.lanterns == lanterns


def test_the_first_cases_pass_their_checks(dualexam):
    assert dualexam("cases", "check", "--spec", shipped("specs") / "flapper", "--case", "flapper/*/01").status == 0
