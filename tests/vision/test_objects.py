"""The colour probes, on shapes drawn over a noisy grey scenery."""

import cv2
import numpy as np
import pytest

from dualexam.core import Colour, Count, Offset, Swatch, View, Zones
from dualexam.core.probes import corners
from dualexam.media import images
from dualexam.vision.reader import FrameInView, ProbeReader

RED, BLUE, GREEN = (220, 20, 25), (20, 70, 230), (15, 170, 50)
HUES = {RED: Colour(hue=358), BLUE: Colour(hue=225), GREEN: Colour(hue=133)}
_GREYS = np.random.default_rng(0).integers(70, 200, (30, 50), dtype=np.uint8)
SCENERY = cv2.cvtColor(cv2.resize(_GREYS, (800, 480), interpolation=cv2.INTER_NEAREST), cv2.COLOR_GRAY2RGB)
LEFT, RIGHT = corners((100, 200, 250, 120)), corners((450, 200, 250, 120))
CUP = Zones(
    path="fact",
    colour=HUES[RED],
    area=1600,
    zones={"left": LEFT, "right": RIGHT},
    on={"on blue": HUES[BLUE]},
    before={"held": HUES[GREEN]},
)


def read(probe, *squares, shift=0):
    """Each square is a colour, a centre and a half side."""
    frame = SCENERY.copy()
    for colour, x, y, half in squares:
        frame[y - half : y + half, x - half : x + half] = colour
    view = View(scenery=images.encode(SCENERY), moving=(), probes=(probe,))
    moved = np.ascontiguousarray(np.pad(frame, ((0, 0), (shift, 0), (0, 0)))[:, :800])
    reading = ProbeReader().read(FrameInView(frame=images.encode(moved), view=view))
    assert not reading.lost
    return reading.facts.get("fact")


@pytest.mark.parametrize(
    ("squares", "expected"),
    [
        ([(RED, 120, 220, 20)], "left"),
        ([(RED, 680, 300, 14)], "right"),
        ([(RED, 400, 80, 20)], "elsewhere"),
        ([(BLUE, 200, 260, 20)], "nowhere"),
        ([(RED, 200, 260, 5)], "nowhere"),
        ([(RED, 200, 260, 20), (RED, 600, 260, 20)], "left and right"),
        ([(RED, 150, 260, 20), (RED, 300, 260, 20)], "left and left"),
        ([(RED, 200, 240, 20), (BLUE, 200, 280, 22)], "on blue"),
        ([(RED, 200, 280, 20), (BLUE, 245, 280, 22)], "left"),
        ([(GREEN, 400, 90, 60), (RED, 400, 100, 20)], "held"),
        ([(RED, 220, 260, 55)], None),
    ],
)
def test_an_object_is_read_where_it_is_and_as_often_as_it_is_there(squares, expected):
    assert read(CUP, *squares) == expected


def test_an_object_whose_zone_has_left_the_frame_is_unreadable_and_not_gone():
    assert read(CUP, (RED, 680, 260, 20), shift=60) == "right"
    assert read(CUP, (RED, 680, 260, 20), shift=230) is None


def test_objects_are_counted_in_their_region_even_where_two_touch():
    count = Count(path="fact", colour=HUES[RED], area=900, region=LEFT)
    apart = [(RED, x, 230, 15) for x in (130, 200, 270)]
    assert read(count) == 0
    assert read(count, *apart, (RED, 600, 260, 15), (BLUE, 130, 290, 15)) == 3
    assert read(count, *apart, (RED, 200, 290, 15), (RED, 230, 290, 15)) == 5


def test_a_swatch_needs_one_clear_colour_or_clearly_none():
    colours = {"red": HUES[RED], "blue": HUES[BLUE]}
    swatch = Swatch(path="fact", region=corners((380, 220, 40, 40)), colours=colours, otherwise="off")
    halves = [(RED, 380, 240, 20), (BLUE, 420, 240, 20)]
    assert [read(swatch, *each) for each in ([(BLUE, 400, 240, 25)], [(GREEN, 400, 240, 25)], halves)] == [
        "blue",
        "off",
        None,
    ]


@pytest.mark.parametrize("anchor", [250, 560])
def test_an_offset_is_from_its_own_anchor_wherever_that_is(anchor):
    bands = {"region": corners((0, 100, 800, 80)), "anchor_region": corners((0, 200, 800, 120))}
    marks = {"left": -30, "ahead": 0, "right": 30}
    gaze = Offset(path="fact", colour=HUES[RED], area=400, anchor=HUES[BLUE], marks=marks, reach=60, **bands)
    others = [(BLUE, anchor, 260, 40), (RED, 400, 140, 10)]
    assert [read(gaze, *others, (RED, anchor + aside, 140, 10)) for aside in (-25, 8, 40, 90)] == [*marks, "nowhere"]
