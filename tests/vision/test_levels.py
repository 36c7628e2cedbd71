from types import SimpleNamespace

import numpy as np
import pytest

from dualexam.core import Colour, Level
from dualexam.vision.colours import Painted
from dualexam.vision.objects import read_level

BLUE, YELLOW, GREY = (20, 70, 230), (240, 215, 20), (200, 200, 200)
UPRIGHT = Level(
    path="ml",
    colours=(Colour(hue=225), Colour(hue=54)),
    foot=(100, 180),
    top=(100, 30),
    width=24,
    marks=(0, 10, 20, 30, 40, 50),
)


def glass(height, colour=BLUE):
    """Marks are 30 pixels apart."""
    pixels = np.full((200, 200, 3), GREY, np.uint8)
    pixels[180 - height : 180, 70:130] = colour
    return pixels


def read(pixels, probe=UPRIGHT, seen=np.s_[:]):
    in_view = np.zeros(pixels.shape[:2], bool)
    in_view[seen] = True
    return read_level(probe, SimpleNamespace(pixels=pixels, in_view=in_view), Painted(pixels))


@pytest.mark.parametrize(("height", "mark"), [(0, 0), (12, 0), (18, 10), (72, 20), (78, 30), (150, 50), (170, 50)])
@pytest.mark.parametrize("colour", [BLUE, YELLOW])
def test_the_nearest_mark_is_read_in_any_of_the_colours(height, mark, colour):
    assert read(glass(height, colour)) == mark


def test_a_liquid_of_another_colour_is_not_seen():
    assert read(glass(90, (220, 20, 20))) == 0


def test_graduations_and_a_thin_stream_do_no_harm():
    pixels = glass(60)
    pixels[:180, 97:103] = BLUE
    for row in range(30, 180, 15):
        pixels[row : row + 2, 70:130] = 0
    assert read(pixels) == 20


def test_liquid_that_hangs_over_a_gap_is_unreadable():
    pixels = glass(150)
    pixels[110:180] = GREY
    assert read(pixels) is None


def test_a_glass_that_is_partly_out_of_the_frame_is_unreadable():
    assert read(glass(60), seen=np.s_[80:]) is None


def test_a_level_may_lie_on_its_side():
    lying = UPRIGHT.model_copy(update={"foot": (180, 100), "top": (30, 100)})
    assert read(glass(90).swapaxes(0, 1).copy(), lying) == 30
