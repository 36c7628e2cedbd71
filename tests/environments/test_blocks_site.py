import numpy as np
import pytest

from dualexam.core.gestures import Click, Press
from dualexam.core.plugins import shipped
from dualexam.environments.blocks_site import BlocksSite
from dualexam.environments.blocks_site.generation import copy_to_own_plot
from dualexam.media.images import decode


def site(blocks):
    game = BlocksSite()
    game.start(0)
    game.blocks = dict(blocks)
    return game


def reds(game):
    red, green, blue = decode(game.screenshot())[:630].astype(int).transpose(2, 0, 1)
    return np.argwhere((red > 80) & (green < 30) & (blue < 30))


@pytest.mark.parametrize("keys", ["", "dw", "aaa"])
def test_a_left_click_mines_the_block_that_is_drawn_there(keys):
    blocks = {(7, 1, 0): "blue", (7, 1, 1): "red", (8, 1, 0): "green", (8, 1, 1): "green", (7, 0, 0): "yellow"}
    game = site(blocks)
    for key in keys:
        game.perform(Press(keys=key))
    for y, x in np.random.default_rng(0).permutation(reds(game))[:30]:
        game.blocks = dict(blocks)
        game.perform(Click(x=int(x), y=int(y)))
        assert blocks.keys() - game.blocks.keys() == {(7, 1, 1)}


def test_a_right_click_puts_the_chosen_colour_against_the_face():
    game = site({(7, 1, 0): "red"})
    pixels = reds(game)
    game.perform(Press(keys="4"))
    for y in (pixels[:, 0].max() - 15, pixels[:, 0].min() + 6):
        game.perform(Click(x=int(pixels[:, 1].mean()), y=int(y), button="right"))
    assert game.state().built == ["7,0,0 blue", "7,1,0 red", "7,1,1 blue"]
    assert "only on the plots" in game.perform(Click(x=20, y=600, button="right"))


def test_a_mirror_keeps_what_is_by_the_water_by_the_water():
    assert copy_to_own_plot({(3, 1, 2): "red"}, mirrored=True) == {(6, 1, 2): "red"}
    assert copy_to_own_plot({(3, 1, 2): "red"}, mirrored=False) == {(9, 1, 2): "red"}


def test_a_walled_in_block_is_unfair():
    game = site({})
    walled = {(x, y, z): "red" for x in range(3) for y in range(3) for z in range(2)}
    game.task = type(game.task)(walled, {}, {})
    assert game.unfair() == ["the block at (1, 1, 0) cannot be seen"]


def test_the_first_cases_pass_their_checks(dualexam):
    assert (
        dualexam("cases", "check", "--spec", shipped("specs") / "blocks-site", "--case", "blocks-site/*/01").status == 0
    )
