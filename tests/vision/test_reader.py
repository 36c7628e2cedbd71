import io
from typing import get_args

import cv2
import numpy as np
import PIL.Image
import PIL.ImageEnhance
import PIL.ImageOps
import pytest
from roughen import ROUGHENINGS, jpeg, shifted

import dualexam as api
from dualexam.environments.minesweeper import paint
from dualexam.environments.minesweeper.rendering import draw, window_layout
from dualexam.environments.minesweeper.rules import Face
from dualexam.media import images
from dualexam.vision.reader import FrameInView, ProbeReader


def board(width=9, height=9):
    """Every face, scattered."""
    layout = window_layout(width, height)
    faces = tuple(np.random.default_rng(1).choice(get_args(Face), len(layout.cells)).tolist())
    picture = PIL.Image.open(io.BytesIO(draw(layout, faces, 7, "playing").read()))
    return layout, picture, {f"cells.{cell}": face for cell, face in zip(layout.cells, faces, strict=True)}


def read(layout, data):
    return ProbeReader().read(FrameInView(frame=images.from_bytes(data), view=layout.view))


@pytest.mark.parametrize("roughening", ROUGHENINGS)
def test_every_cell_is_read_from_a_roughened_frame(roughening):
    layout, picture, truth = board()
    assert read(layout, ROUGHENINGS[roughening](picture)).facts == truth


@pytest.mark.parametrize("size", [(4, 4), (18, 10), (26, 16)])
def test_the_smallest_and_largest_boards_are_read(size):
    layout, picture, truth = board(*size)
    assert read(layout, ROUGHENINGS["square, shifted, JPEG 50"](picture)).facts == truth


@pytest.mark.parametrize(
    "recolour",
    [
        lambda picture: PIL.ImageEnhance.Color(picture).enhance(0.75),
        lambda picture: picture.point(lambda value: 40 + 0.8 * value),
    ],
    ids=["paler", "lifted blacks"],
)
def test_a_backdrop_of_one_colour_does_not_tint_the_board(recolour):
    layout, picture, truth = board()
    assert read(layout, jpeg(recolour(picture), 90)).facts == truth


def test_a_board_whose_lines_are_bent_is_read():
    layout, picture, truth = board()
    y, x = np.mgrid[:720, :1280].astype(np.float32)
    bent = cv2.remap(np.asarray(picture), x + 4.5 * np.sin(y / 70), y + 4.5 * np.sin(x / 90), cv2.INTER_LINEAR)
    assert read(layout, jpeg(PIL.Image.fromarray(bent), 90)).facts == truth


def test_the_warp_is_a_reading_and_a_shift_of_one_cell_fools_nothing():
    layout, picture, truth = board()
    reading = read(layout, jpeg(shifted(picture, 48 / 1280, 0), 90))
    assert reading.facts == truth
    assert reading.drift == pytest.approx(48 / 1280, abs=0.002)


def test_digits_in_another_typeface_are_read():
    layout, picture, _ = board()
    colours = {"1": (0, 0, 255), "2": (0, 128, 0), "3": (255, 0, 0), "4": (0, 0, 128), "5": (128, 0, 0)}
    for (digit, colour), cell in zip(colours.items(), layout.cells, strict=False):
        tile = np.array(paint.tile("0", 48))
        (width, _), _ = cv2.getTextSize(digit, cv2.FONT_HERSHEY_DUPLEX, 1.4, 3)
        cv2.putText(tile, digit, (25 - width // 2, 39), cv2.FONT_HERSHEY_DUPLEX, 1.4, colour, 3, cv2.LINE_AA)
        picture.paste(PIL.Image.fromarray(tile), layout.cells[cell][:2])
    assert list(read(layout, jpeg(picture, 90)).facts.values())[:5] == list(colours)


def test_a_smudged_cell_and_cells_out_of_frame_are_unreadable_and_the_rest_are_read():
    layout, picture, truth = board()
    left, top, width, height = layout.cells["C4"]
    picture.paste("orange", (left, top, left + width, top + height))
    facts = read(layout, jpeg(shifted(picture, 0, 0.21), 90)).facts
    assert facts == {path: face for path, face in truth.items() if path != "cells.C4" and not path.endswith("9")}


@pytest.mark.parametrize(
    "ruin",
    [
        lambda picture: PIL.Image.fromarray(np.random.default_rng(0).integers(0, 256, (720, 1280, 3), dtype=np.uint8)),
        lambda picture: PIL.Image.new("RGB", picture.size, "silver"),
        lambda picture: picture.transpose(PIL.Image.Transpose.FLIP_TOP_BOTTOM),
        lambda picture: picture.resize((1, 1)),
        lambda picture: picture.resize((4000, 3)),
    ],
)
def test_a_frame_without_the_scene_is_lost(ruin):
    layout, picture, _ = board()
    reading = read(layout, jpeg(ruin(picture), 90))
    assert reading.lost is True
    assert reading.facts == {}


def test_a_frame_that_was_cropped_square_has_not_moved():
    with api.list_cases("wm", case="plant/transfers/01")[0].start() as world:
        picture, view = PIL.Image.open(io.BytesIO(world.frame().read())), world.view()
    cropped = images.from_bytes(jpeg(PIL.ImageOps.fit(picture, (1024, 1024)), 80))
    reading = ProbeReader().read(FrameInView(frame=cropped, view=view))
    assert reading.facts["view"] == "here"
    assert reading.drift < 0.05
