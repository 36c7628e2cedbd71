"""The kinds of cell that a generator draws before it has learned, and templates other than Minesweeper's."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from dualexam.core import Glyphs
from dualexam.environments.minesweeper import paint
from dualexam.environments.minesweeper.rendering import window_layout
from dualexam.media.images import encode
from dualexam.vision.glyphs import read_glyphs

SIDE = 48
INKS = {"1": (0, 0, 255), "2": (0, 128, 0), "3": (255, 0, 0), "4": (0, 0, 128)}
INKS |= {"5": (128, 0, 0), "6": (0, 128, 128), "7": (0, 0, 0), "8": (128, 128, 128)}


def read(cells, probe=None):
    pixels = np.vstack(cells).clip(0, 255).astype(np.uint8)
    regions = {str(index): (0, index * SIDE, SIDE, SIDE) for index in range(len(cells))}
    probe = (probe or window_layout(9, 9).view.probes[0]).model_copy(update={"regions": regions})
    return list(read_glyphs(probe, SimpleNamespace(pixels=pixels, in_view=np.ones(pixels.shape[:2], bool))).values())


def tile(face):
    return np.array(paint.tile(face, SIDE), float)


def blend(under, over, share):
    return (1 - share) * under + share * over


def repainted(face, old, new):
    return np.where((tile(face) == old).all(2, keepdims=True), new, tile(face))


def disc(ground, colour, radius, centre=(24, 24)):
    return cv2.circle(ground.astype(np.uint8), centre, radius, colour, -1, cv2.LINE_AA)


def grain(spread):
    return np.random.default_rng(0).normal(0, spread, (SIDE, SIDE, 3))


@pytest.mark.parametrize(("under", "over"), [("hidden", "flag"), *(("0", digit) for digit in INKS)])
def test_a_fading_glyph_is_itself_then_a_ghost_then_gone(under, over):
    cells = [blend(tile(under), tile(over), share) for share in (0.8, 0.55, 0.28, 0.04)]
    assert read(cells) == [over, over, None, under]


def test_a_guess_between_digits_is_the_one_that_prevails_or_else_unreadable():
    others = blend(tile("2"), tile("3"), 0.4)
    assert read([blend(tile("1"), others, 0.35), blend(tile("1"), tile("2"), 0.5)]) == ["1", None]


def test_a_flag_needs_a_pennant_with_some_red_in_it():
    pennants = [(130, 30, 30), (150, 150, 150), (192, 192, 192)]
    assert read([repainted("flag", (255, 0, 0), colour) for colour in pennants]) == ["flag", None, None]


@pytest.mark.parametrize("face", ["hidden", "0"])
def test_grain_is_no_mark_and_a_smear_is_no_face(face):
    smeared = tile(face)
    smeared[18:39, 13:35] -= 30
    assert read([tile(face) + grain(15), cv2.GaussianBlur(smeared, (0, 0), 1)]) == [face, None]


def test_a_cell_washed_into_grey_is_no_face():
    washed = [blend(tile("hidden"), grey + grain(15), 0.75) for grey in (130, 150, 175)]
    assert read([*washed, 145 + grain(15)]) == [None] * 4


def test_a_blank_needs_no_grid_lines():
    assert read([np.full((SIDE, SIDE, 3), 192)]) == ["0"]


@pytest.mark.parametrize("ground", ["hidden", "0"])
def test_a_blob_in_a_digits_ink_is_no_face(ground):
    cells = [disc(tile(ground), ink, radius) for ink in INKS.values() for radius in range(6, 19, 2)]
    assert set(read(cells)) == {None}


def test_a_digit_in_another_digits_ink_is_never_that_digit():
    for digit, own in INKS.items():
        assert set(read([repainted(digit, own, ink) for ink in INKS.values()])) == {digit, None}


GREY = np.full((SIDE, SIDE, 3), 160)
OTHER_GAMES = {
    "discs that differ in colour": [GREY, disc(GREY, (220, 30, 30), 13), disc(GREY, (230, 210, 30), 13)],
    "discs that differ in contrast": [GREY, disc(GREY, (0, 0, 0), 9), disc(GREY, (60, 60, 60), 9)],
    "flat tiles": [GREY, GREY + 22, GREY * (1, 0.5, 0.5)],
    "a single template": [disc(GREY, (0, 0, 0), 13)],
}


@pytest.mark.parametrize("pictures", OTHER_GAMES.values(), ids=OTHER_GAMES)
def test_templates_may_be_blobs_or_have_no_shape(pictures):
    templates = {str(index): encode(picture.astype(np.uint8)) for index, picture in enumerate(pictures)}
    cells = [np.roll(picture, 1, axis=1) + grain(8) for picture in pictures]
    assert read(cells, Glyphs(templates=templates, regions={})) == list(templates)


def test_a_blank_that_has_taken_on_a_digits_colour_is_still_a_blank():
    assert read([tile("0") * (0.9, 0.88, 1.1)]) == ["0"]


@pytest.mark.parametrize(("letter", "digit"), [("B", "8"), ("Z", "2"), ("S", "5"), ("A", "4"), ("G", "6"), ("T", "7")])
def test_a_letter_in_a_digits_ink_is_not_that_digit(letter, digit):
    cell = cv2.putText(tile("0").astype(np.uint8), letter, (11, 37), cv2.FONT_HERSHEY_DUPLEX, 1.2, INKS[digit], 4)
    assert read([cell]) == [None]
