"""What is no fact is graded too: scenery, identity and continuity, each with its type of failure."""

from functools import cache

import numpy as np
import pytest

import dualexam as api
from dualexam.grading.trace import value_at
from dualexam.media import images, video
from dualexam.runtime.script import rehearse, start_shadow
from dualexam.tracks.wm.grader_audit import clip_faults, picture_faults
from dualexam.tracks.wm.grader_audit.drift import Drift, real_drifts
from dualexam.tracks.wm.grader_audit.scenes import LayeredClip, LayeredFrame, differing
from dualexam.vision.clips import Frame, read_frames
from dualexam.vision.reader import read_pixels

pytestmark = pytest.mark.xdist_group("whole-frames")


@cache
def first_move():
    """Return the first step of a case in which an arm carries a cup a long way, and the true state after it."""
    (case,) = api.list_cases(case="tabletop/trays/01")
    other = images.encode(
        np.kron(np.random.default_rng(0).integers(0, 256, (9, 16, 3), np.uint8), [[[1]] * 50] * 50).astype(np.uint8)
    )
    with start_shadow(case) as world:
        before = LayeredFrame(world.view(), world.reference(), lambda: other)
        next(rehearse(case, world))
        after = LayeredFrame(world.view(), world.reference(), lambda: other)
        return LayeredClip(before, after, list(map(images.decode, world.frames(8)))), world.state().model_dump(
            mode="json"
        )


def read(pixels):
    scene = first_move()[0].after
    return read_pixels(pixels, scene.view, scene.reference)


def read_clip(frames):
    footage, _ = first_move()
    timed = (Frame(number, 2 * number / len(frames), frame) for number, frame in enumerate(frames))
    ends = ((scene.view, scene.reference) for scene in (footage.before, footage.after))
    return read_frames(timed, footage.before.pixels, *ends)


@pytest.mark.parametrize(
    "drift",
    [
        Drift(),
        Drift(wobble=3 / 832, phases=(1, 2, 3, 4)),
        Drift(saturation=1.8, contrast=1.35),
        Drift(vividness=0.6),
        *(Drift(real=name) for name in list(real_drifts())[::4]),
    ],
    ids=str,
)
def test_a_right_frame_that_has_drifted_is_read_rightly_and_has_no_finding(drift):
    footage, state = first_move()
    reading = read(drift.apply(footage.after.pixels))
    assert reading.facts == {path: value_at(state, path) for path in footage.after.view.paths}
    assert reading.findings == ()


@pytest.mark.parametrize(
    ("fault", "types"),
    [
        ("object-painted-in", {"added object"}),
        ("picture-pasted", {"added object"}),
        ("word-written", {"added object"}),
        ("trail-drawn", {"added object"}),
        ("scenery-copied", {"added object", "scenery"}),
        ("scenery-removed", {"scenery"}),
        ("thing-flattened", {"identity"}),
        ("thing-replaced", {"identity", "missing object"}),
    ],
)
def test_a_painted_fault_is_found_with_its_type_and_outlined_where_it_is(fault, types):
    scene = first_move()[0].after
    spoilt = picture_faults.FAULTS[fault](scene, np.random.default_rng(3))
    finding = read(spoilt).findings[0]
    assert finding.type in types
    corners = np.concatenate(finding.regions) * spoilt.shape[1::-1]
    middle = np.median(np.nonzero(differing(spoilt, scene.pixels)), axis=1)[::-1]
    assert (corners.min(0) <= middle).all()
    assert (middle <= corners.max(0)).all()


def test_a_mark_in_a_corner_is_a_watermark_and_the_same_mark_elsewhere_is_added():
    corner, middle = (first_move()[0].after.pixels.copy() for _ in range(2))
    corner[448:472, 740:820] = middle[360:384, 380:460] = 255
    assert read(corner).findings == ()
    assert [each.type for each in read(middle).findings] == ["added object"]


@pytest.mark.parametrize(
    "order",
    [range(8), [0, 0, 0, 0, *range(8)], [*range(8), 7, 7, 7, 7], [3, 7]],
    ids=["true", "starts late", "ends early", "too coarse for a path"],
)
def test_a_true_clip_is_continuous_at_any_pace(order):
    assert read_clip([first_move()[0].frames[number] for number in order]).findings == ()


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("cut-away", "cuts to something else"),
        ("noise-frames", "cuts to something else"),
        ("jump", "jumps"),
        ("cross-fade", "cup"),
        ("thing-vanishes", "vanishes"),
        ("thing-doubles", "doubles"),
        ("slides-by-itself", "moves with nothing moving it"),
    ],
)
def test_a_clip_that_ends_rightly_but_breaks_on_its_way_fails_continuity(fault, words):
    spoilt = (clip_faults.FAULTS[fault](first_move()[0], np.random.default_rng(seed)) for seed in range(9))
    finding = read_clip(next(filter(None, spoilt))).findings[0]
    assert finding.type == "continuity"
    assert words in finding.note


@pytest.mark.parametrize(("case", "step"), [("house/drawers/04", 2), ("house/return/08", 10)])
def test_a_book_that_stands_in_a_drawer_is_itself_in_its_true_frame(case, step):
    (case,) = api.list_cases(case=case)
    with start_shadow(case) as world:
        next(cue for cue in rehearse(case, world) if cue.step == step)
        assert read_pixels(images.decode(world.frame()), world.view(), world.reference()).findings == ()


@pytest.mark.parametrize(
    ("case", "step"),
    [
        pytest.param("house/return/01", 3, id="a lit lamp has the colour of a box"),
        pytest.param("pond/frogs/02", 7, id="one frog hops behind another"),
    ],
)
def test_a_true_clip_is_continuous_when_things_look_alike(case, step):
    (case,) = api.list_cases(case=case)
    with start_shadow(case) as world:
        cues = rehearse(case, world)
        next(cue for cue in cues if cue.step == step - 1)
        first, before = images.decode(world.frame()), (world.view(), world.reference())
        count = round(8 * next(cues).seconds)
        clip = video.encode(map(images.decode, world.frames(count)), 8)
        timed = map(Frame._make, video.Playhead(clip).play(0, count - 1, 480))
        assert read_frames(timed, first, before, (world.view(), world.reference())).findings == ()
