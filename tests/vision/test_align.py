"""A frame that has moved is placed where it truly lies, even if a page's long bands also fit elsewhere."""

import cv2
import numpy as np
import pytest

import dualexam as api
from dualexam.media import images
from dualexam.runtime.script import start_shadow
from dualexam.vision.align import Scenery


@pytest.fixture(scope="module")
def page():
    with start_shadow(api.list_cases(case="shop/typing/01")[0]) as world:
        return Scenery(images.decode(world.frame()), world.view().moving)


@pytest.mark.parametrize(("degrees", "zoom"), [(0, 1), (0, 1.08), (1.6, 1.08)])
def test_a_page_that_has_slid_sideways_is_placed_to_within_two_pixels(page, degrees, zoom):
    size, points = np.array([page.width, page.height]), np.array([[[0.2, 0.2], [0.8, 0.2], [0.5, 0.8]]])
    for shift in (-0.045, -0.04, 0.03, 0.04, 0.05):
        move = cv2.getRotationMatrix2D(size / 2, degrees, zoom)
        move[0, 2] += shift * page.width
        moved = cv2.warpAffine(page.pixels, move, size, borderMode=cv2.BORDER_REPLICATE)
        frame = cv2.resize(cv2.GaussianBlur(moved, (0, 0), 1), (832, 480))
        placed = cv2.perspectiveTransform(points, page.place(frame).warp) * size
        assert np.abs(placed - cv2.transform(points * size, move)).max() < 2, shift
