"""The text probe, on lines that Pillow draws."""

from types import SimpleNamespace

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont
import pytest

from dualexam.core import InputError, Writing
from dualexam.vision import writing

REGION = (10, 6, 340, 48)


def drawn(text, ink="black", paper="white", caret=False):
    picture = PIL.Image.new("RGB", (360, 60), paper)
    pen, font = PIL.ImageDraw.Draw(picture), PIL.ImageFont.load_default(33)
    pen.text((20, 30), text, ink, font, "lm")
    if caret:
        x = 22 + font.getlength(text)
        pen.line((x, 11, x, 49), ink, 2)
    return np.asarray(picture)


def read(pixels, form="text", in_view=None):
    in_view = np.ones(pixels.shape[:2], bool) if in_view is None else in_view
    return writing.read_writing(
        Writing(path="x", region=REGION, form=form), SimpleNamespace(pixels=pixels, in_view=in_view)
    )


@pytest.mark.parametrize(("ink", "paper"), [("black", "white"), ("white", "navy"), ("#555", "#f5eee5")])
def test_a_blurred_line_is_read_in_lower_case_with_single_spaces(ink, paper):
    assert read(cv2.GaussianBlur(drawn("Red  Teapot 40", ink, paper), (0, 0), 1.5)) == "red teapot 40"


@pytest.mark.parametrize("text", ["kettle", "ketle", "kettte", "blue lanp", "xqzv"])
def test_a_misspelling_is_not_mended(text):
    assert read(drawn(text)) == text


@pytest.mark.parametrize("blur", [0.1, 1.8])
@pytest.mark.parametrize(
    ("shown", "true", "form"),
    [
        ("armchair", "armchair", "text"),
        ("kettte", "kettle", "text"),
        ("grecn mug", "green mug", "text"),
        ("redmug", "red mug", "text"),
        ("3", "8", "number"),
        ("125", "126", "number"),
        ("109", "108", "number"),
    ],
)
def test_the_true_frame_never_mends_a_line_that_differs_from_it(shown, true, form, blur):
    frame = SimpleNamespace(pixels=cv2.GaussianBlur(drawn(shown), (0, 0), blur), in_view=np.ones((60, 360), bool))
    assert str(writing.read_writing(Writing(path="x", region=REGION, form=form), frame, drawn(true))) == shown


@pytest.mark.parametrize(("text", "value"), [("0", 0), ("1", 1), ("11", 11), ("108", 108), ("K", "k"), ("", "")])
def test_a_number_is_an_integer_and_anything_else_in_its_place_is_text(text, value):
    assert read(drawn(text), "number") == value


@pytest.mark.parametrize("text", ["", "mug", "all"])
@pytest.mark.parametrize("caret", [False, True])
def test_an_empty_box_reads_empty_and_a_caret_is_no_letter(text, caret):
    assert read(drawn(text, caret=caret)) == text


@pytest.mark.parametrize("shift", [(0, 12), (-16, 0)], ids=["down", "left"])
def test_a_line_that_has_drifted_onto_its_regions_edge_is_read_whole(shift):
    padded = np.pad(drawn("green yoga mat"), ((20, 20), (20, 20), (0, 0)), "edge")
    moved = np.roll(padded, shift, (1, 0))
    frame = SimpleNamespace(pixels=moved, in_view=np.ones(moved.shape[:2], bool))
    assert writing.read_writing(Writing(path="x", region=(30, 26, 340, 48)), frame) == "green yoga mat"


def test_a_space_that_the_recogniser_doubts_is_kept_only_at_a_wide_gap():
    line, beliefs = np.ones((48, 80), np.float32), np.tile([0.9, 0.1, 0.0], (10, 1))
    line[:, [*range(10), *range(18, 30), *range(50, 80)]] = -1
    assert np.flatnonzero(writing._spaced(beliefs, line).argmax(1)).tolist() == [3]


def test_noise_and_a_region_out_of_the_frame_are_unreadable():
    noise = np.random.default_rng(0).integers(0, 256, (60, 360, 3), dtype=np.uint8)
    half = np.broadcast_to(np.arange(360) < 180, (60, 360))
    assert read(noise) is None
    assert read(drawn("mug"), in_view=half) is None


def test_without_the_weights_it_says_what_to_install(monkeypatch):
    monkeypatch.setattr(writing, "_WEIGHTS", "models/absent.onnx")
    writing._recogniser.cache_clear()
    with pytest.raises(InputError, match="dualexam install web"):
        read(drawn("a new line"))
