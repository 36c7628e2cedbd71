"""The order of the clips is compared with what the pictures alone give."""

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial import KDTree

import dualexam as api
from dualexam.core import InputError
from dualexam.environments._shared.tangles import Tangle
from dualexam.environments.trails.generation import misleading_clips
from dualexam.media.images import decode
from dualexam.providers.context import UNFOLDED_LIMITS, as_sent


def start(name):
    return api.list_cases("agent", case=name)[0].start()


def bead_in(pixels):
    red, green, _ = pixels.astype(int).transpose(2, 0, 1)
    return tuple(np.round(ndimage.center_of_mass((red > 200) & (green < 70))).astype(int))


def test_flooding_the_pictured_maze_from_each_start_meets_its_clips_in_the_true_order():
    trails = start("trails/maze/level-1/01")
    beads = [
        bead_in(decode(part)) for part in as_sent(trails.observe("player"), UNFOLDED_LIMITS) if part.type == "image"
    ]
    floor = trails.board.pixels.max(axis=2) > 185
    for task, order in enumerate(trails.orders):
        wet, rounds = np.zeros_like(floor), np.zeros(floor.shape, int)
        wet[beads[2 * task]] = True
        while not wet[beads[2 * task + 1]] and rounds.max() < 400:
            rounds += ~wet
            wet = ndimage.binary_dilation(wet, iterations=8, mask=floor)
        frames = [beads[4 + 2 * trails.letters.index(letter) + frame] for letter in order for frame in (0, 1)]
        times = [rounds[place] for place in (*frames, beads[2 * task + 1])]
        assert times == sorted(set(times))


def test_no_other_part_of_any_cord_comes_near_a_place_where_the_bead_can_be():
    tangle = Tangle(30, 18, np.random.default_rng(1))
    points = KDTree(np.vstack([cord.points for cord in tangle.cords]))
    for near in points.query_ball_point(np.vstack([cord.stops for cord in tangle.cords]), 0.33 * tangle.pitch):
        assert max(near) - min(near) < 8


def test_the_cords_of_a_tangle_pass_through_every_square_twice():
    tangle = Tangle(20, 12, np.random.default_rng(2))
    assert len(tangle.cords) == 20 + 12
    assert sum(len(cord.stops) - 1 for cord in tangle.cords) == 2 * 20 * 12


def test_a_clip_misleads_if_it_lies_on_the_straight_way_of_the_other_task():
    straight = np.array([(x, 0) for x in range(20)], float)
    arch = np.array([(x, 0.5 + 3 * min(x, 19 - x)) for x in range(20)], float)
    assert misleading_clips([straight, straight + np.array([0, 30])], [[4, 12], [4, 12]]) == 0
    assert misleading_clips([straight + np.array([0, 26]), arch], [[2, 15], [8]]) == 1


def test_settings_that_do_not_fit_are_refused(write):
    text = api.list_cases("agent", case="trails/maze/level-1/01")[0].file.read_text()
    with pytest.raises(InputError, match="need a `length` of at least 45"):
        api.list_cases(spec=write("my.yaml", text.replace("clips: 6", "clips: 14")))
