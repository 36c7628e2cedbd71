"""What is no fact is graded too: scenery, identity and continuity, each with its type of failure."""

from functools import cache

import cv2
import numpy as np
import pytest

import dualexam as api
from dualexam.grading.trace import value_at
from dualexam.media import images, video
from dualexam.runtime.script import rehearse, start_shadow
from dualexam.tracks.wm.grader_audit import clip_faults, picture_faults, third_picture_faults
from dualexam.tracks.wm.grader_audit.drift import Drift, real_drifts
from dualexam.tracks.wm.grader_audit.scenes import LayeredClip, LayeredFrame, differing
from dualexam.vision.clips import Frame, read_frames
from dualexam.vision.continuity import Path, Seen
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
        frames = list(map(images.decode, world.frames(8)))
        return LayeredClip(before, after, len(frames), lambda: frames), world.state().model_dump(mode="json")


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


def test_lettering_in_a_cups_colour_that_touches_the_cup_is_added():
    scene = first_move()[0].after
    mask = next(mask for thing, mask in scene.things if thing.name == "red cup")
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    colour = np.median(scene.pixels[mask], axis=0).tolist()
    spoilt = cv2.putText(
        scene.pixels.copy(), "Step", (left + width - 6, top + height + 20), cv2.FONT_HERSHEY_DUPLEX, 1.6, colour, 7
    )
    reading = read(spoilt)
    assert reading.facts == read(scene.pixels).facts
    assert "added object" in [each.type for each in reading.findings]


def test_a_cup_that_has_melted_in_its_place_has_lost_its_identity():
    scene = first_move()[0].after
    spoilt = third_picture_faults.FAULTS["melted-thing"](scene, np.random.default_rng(0))
    assert [each.type for each in read(spoilt).findings] == ["identity"]


@pytest.mark.parametrize("view", ["noise", "blank", "negative", "upside down", "another place"])
def test_a_step_that_looks_away_must_show_another_place(view):
    scene = first_move()[0].after
    frames = {
        "noise": np.random.default_rng(0).integers(0, 256, scene.pixels.shape, np.uint8),
        "blank": np.full_like(scene.pixels, 128),
        "negative": 255 - scene.empty,
        "upside down": scene.empty[::-1].copy(),
        "another place": scene.other_pixels(),
    }
    reading = read_pixels(frames[view], scene.view.model_copy(update={"may_leave": True, "probes": ()}))
    assert reading.lost == (view != "another place")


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


def test_a_small_thing_that_shows_only_in_the_middle_of_a_clip_is_added():
    frames = [each.copy() for each in first_move()[0].frames]
    for frame in frames[3:5]:
        cv2.circle(frame, (416, 430), 24, (20, 20, 20), -1)
    (finding,) = read_clip(frames).findings
    assert finding.type == "added object"
    assert finding.frame in (3, 4)


def test_a_shadow_that_passes_far_from_the_arm_is_not_added():
    frames = [each.copy() for each in first_move()[0].frames]
    for frame in frames[3:5]:
        frame[405:455, 380:450] = frame[405:455, 380:450] * 0.55
    assert not read_clip(frames).findings


def test_a_cup_that_rests_away_from_the_arm_and_melts_for_a_while_has_lost_its_identity():
    footage, _ = first_move()
    is_calm = ~np.any([differing(frame, footage.after.pixels) for frame in footage.frames], axis=0)
    room = cv2.distanceTransform(is_calm.view(np.uint8), cv2.DIST_L2, 3)
    cups = (mask for thing, mask in footage.after.things if thing.name.endswith("cup"))
    furthest = max(cups, key=lambda mask: room[mask].min())
    melted, area = third_picture_faults.melt(footage.after, furthest, np.random.default_rng(0))
    frames = [np.where(area[..., None] & (3 <= n <= 5), melted, frame) for n, frame in enumerate(footage.frames)]
    assert [each.type for each in read_clip(frames).findings] == ["identity"]


@pytest.mark.parametrize(
    ("places", "notes"),
    [([0, 0, 0, 40, 40, 40, 0, 0], ["the cup jumps"]), ([0, 0, 20, 40, 40, 20, 0, 0], [])],
    ids=["hops", "travels"],
)
def test_a_thing_that_leaves_and_comes_back_must_be_seen_on_its_way(places, notes):
    seen = [Seen(number, number / 4, [(x + 20, 20)]) for number, x in enumerate(places)]
    assert [each.note for each in Path("cup", 10, (40, 80), seen).breaks()] == notes


@cache
def pond():
    """Return the first step of a case in the pond, and a true frame in which the animals are in other places."""
    (case,) = api.list_cases(case="pond/stocking/01")
    with start_shadow(case) as world:
        next(rehearse(case, world))
        scene = LayeredFrame(world.view(), world.reference(), world.frame)
        world.vary(np.random.default_rng(0))
        return scene, images.decode(world.frame())


def test_animals_that_rest_in_other_places_than_the_true_ones_do_not_vanish():
    scene, elsewhere = pond()
    ends = scene.view, scene.reference
    assert read_frames((Frame(n, n / 8, elsewhere) for n in range(4)), elsewhere, ends, ends).findings == ()


def test_a_pasted_blob_is_not_counted_as_a_fish():
    scene, _ = pond()
    is_water = cv2.erode(scene.is_fixed.view(np.uint8), np.ones((61, 61), np.uint8))[150:260, 250:600]
    y, x = np.argwhere(is_water)[0].tolist()
    pasted = cv2.rectangle(scene.pixels.copy(), (x + 238, y + 138, 25, 25), (225, 30, 30), -1)
    assert "counts.fish" in read_pixels(scene.pixels, scene.view, scene.reference).facts
    assert "counts.fish" not in read_pixels(pasted, scene.view, scene.reference).facts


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


def test_a_hand_that_pours_from_a_graduated_cylinder_is_not_a_pasted_picture():
    (case,) = api.list_cases(case="lab/visit/01")
    with start_shadow(case) as world:
        steps = rehearse(case, world)
        next(steps), next(steps)
        before = world.view(), world.reference()
        count = round(next(steps).seconds * 8)
        after = world.view(), world.reference()
        frames = [Frame(number, number / 8, each) for number, each in enumerate(video.true_pixels(world, count))]
    assert not read_frames(frames, images.decode(before[1].frame), before, after).findings


def test_the_sort_menu_may_cover_the_products_only_in_a_step_that_opens_it():
    (case,) = api.list_cases(case="shop/typing/02")
    with start_shadow(case) as world:
        steps = rehearse(case, world)
        for _ in range(4):
            next(steps)
        before = world.view(), world.reference()
        cue = next(steps)
        assert cue.action["name"] == "sort"
        count = round(cue.seconds * 8)
        view, reference = world.view(), world.reference()
        clip = video.encode(video.true_pixels(world, count), 8, quick=True)
    frames = [Frame(*each) for each in video.Playhead(clip).play(0, count - 1, 480)]
    start, unannounced = images.decode(before[1].frame), reference.model_copy(update={"overlays": ()})
    assert not before[1].overlays
    assert not read_frames(frames, start, before, (view, reference)).findings
    assert read_frames(frames, start, before, (view, unannounced)).findings
