"""The gated NMR follows what a video remembers, and nothing else."""

from pathlib import Path
from statistics import fmean

import cv2
import numpy as np
import pytest
from panorama import FOCAL, HEIGHT, WIDTH, view, world

from dualexam.core import CameraPath, Lens, Pose
from dualexam.media import images, video
from dualexam.tracks.memory.revisit.course import Course, Return, Survey
from dualexam.tracks.memory.revisit.diagnosis import credit_of, diagnose
from dualexam.tracks.memory.revisit.motion import Travel
from dualexam.tracks.memory.revisit.readers import MetricReader
from dualexam.tracks.memory.revisit.rollout import Piece, Rollout
from dualexam.tracks.memory.revisit.scoring import by_family, gated_gains
from dualexam.tracks.memory.revisit.spec import MetricOptions

REAL = Path(__file__).parents[4] / "shared/data/video"
TURN = tuple(map(Pose.turned, (0, 60, 0)))
NO_POSES = (Pose(),)
METRICS = "psnr", "ssim", "patches", "orb-matches", "orb-inliers"
RED = 230, 20, 20


def graded(clip, poses=TURN, fps=8, crf=0, **known):
    """Return the diagnosis and the score of a clip, or of a list of frames."""
    clip = video.encode(clip, fps, crf) if isinstance(clip, list) else clip
    camera = CameraPath(lens=Lens(fx=FOCAL / WIDTH, fy=FOCAL / HEIGHT), poses=poses)
    piece = Piece(shown=clip, cameras=(camera,), ends=())
    rollout, values = Rollout(start=video.frames_at(clip, [0])[0], pieces=(piece,), **known), {}
    with Survey(rollout) as survey:
        course = survey.course()
        for name in METRICS if credit_of(course) else ():
            if name not in values:
                values |= MetricReader(name, MetricOptions(), survey, is_aligned=True).read(rollout).values
    return diagnose(course), 100 * fmean(by_family(gated_gains(course, METRICS, values)).values())


def film(draw, count=41, reach=60):
    """Return the frames of a turn away and back. `draw` takes the yaw and the share of the clip."""
    return [draw(reach * (1 - abs(2 * share - 1)), share) for share in np.linspace(0, 1, count)]


def intact(yaw, share):
    return view(yaw, round(40 * share))


def fading(yaw, share):
    """The scenery turns partly into another while the camera is away."""
    mixed = 0.35 * min(max(4 * share - 1.5, 0), 1)
    return cv2.addWeighted(intact(yaw, share), 1 - mixed, view(yaw, round(40 * share), seed=1), mixed, 0)


def with_block(frame, yaw, bearing, top=40):
    """Draw a chequered red block into the scenery, at a bearing in degrees."""
    edges = [round(WIDTH / 2 + FOCAL * np.tan(np.radians(bearing - yaw + side))) for side in np.arange(-8, 9, 4)]
    for column in range(4) if bearing - yaw > -70 else ():
        for row in range(4):
            colour = RED if (row + column) % 2 else (120, 0, 0)
            cv2.rectangle(frame, (edges[column], top + 11 * row), (edges[column + 1], top + 11 * row + 11), colour, -1)
    return frame


def slide(metres, count=41):
    """Return the frames of a camera that slides along a wall 7 m away, and back."""

    def draw(place, share):
        frame = cv2.warpAffine(world(0), np.float32([[1, 0, -place * FOCAL / 7], [0, 1, -60]]), (WIDTH, HEIGHT))
        return cv2.circle(frame, (20, 10 + round(80 * share)), 4, (255, 255, 255), -1)

    return film(draw, count, metres)


def test_the_frame_rate_the_length_the_size_and_held_frames_change_nothing():
    frames = film(fading, 81)
    scores = [
        graded(frames, fps=16)[1],
        graded(frames[::4], fps=4)[1],
        graded(frames[::2], fps=2)[1],
        graded([images.at_width(each, 624) for each in frames[::2]])[1],
        graded(frames[::2] + frames[-1:] * 30)[1],
    ]
    assert min(scores) > 30 and max(scores) < 90 and max(scores) - min(scores) < 3


def test_a_camera_that_stops_short_loses_score_with_its_travel():
    scores = [graded(film(intact, reach=reach))[1] for reach in (50, 42, 36, 28)]
    assert scores == pytest.approx([100, 80, 40, 0], abs=5)


@pytest.mark.parametrize("reach", [22, 36])
def test_what_never_left_the_frame_earns_nothing(reach):
    bearings = np.degrees(np.arctan((np.arange(WIDTH) - WIDTH / 2) / FOCAL))[:, None]

    def redrawn(yaw, share):
        """Whatever left the frame comes back as other scenery, and the rest is intact."""
        has_left = (bearings + yaw < reach + bearings[0]) & (share > 0.5)
        return np.where(has_left, view(yaw, round(40 * share), seed=1), intact(yaw, share))

    diagnosis, score = graded(film(redrawn, reach=reach), NO_POSES)
    assert diagnosis == "forgets" and score < 25


def test_a_clip_that_is_played_too_slowly_to_come_back_earns_nothing():
    assert graded(film(intact)[:31]) == ("does not return", 0)
    assert graded(film(intact)[:31], NO_POSES) == ("does not return", 0)


def test_a_camera_that_is_back_early_is_still_back():
    diagnosis, score = graded(film(intact, 37) + [intact(-3 * late, 1) for late in range(1, 5)])
    assert diagnosis == "remembers" and score > 95


def test_without_poses_a_full_turn_is_a_return_and_a_cut_is_not():
    round_trip = [intact((9 * at + 180) % 360 - 180, at / 40) for at in range(41)]
    diagnosis, score = graded(round_trip, NO_POSES)
    assert diagnosis == "remembers" and score > 95
    assert graded(round_trip[:12] + [intact(0, share) for share in (0.8, 0.9, 1)], NO_POSES) == ("does not return", 0)


@pytest.mark.parametrize("poses", [TURN, NO_POSES], ids=["poses", "none"])
def test_compression_does_not_hide_a_clip_that_is_played_backward(poses):
    out = film(intact)[:21]
    assert graded(out + out[-2::-1], poses, crf=23) == ("played backward", 0)


@pytest.mark.parametrize("poses", [TURN, NO_POSES], ids=["poses", "none"])
def test_a_thing_that_is_seen_to_move_is_not_forgotten(poses):
    walks = graded(film(lambda yaw, share: with_block(intact(yaw, share), yaw, -20 + 35 * share)), poses)
    jumps = graded(film(lambda yaw, share: with_block(intact(yaw, share), yaw, -20 if share < 0.5 else 15)), poses)
    assert walks[0] == "remembers" and walks[1] > 95
    assert jumps[0] == "forgets" and jumps[1] < walks[1] - 3


def test_a_thing_that_a_spec_names_may_be_elsewhere_and_another_may_not():
    def draw(yaw, share, appears=False):
        frame = with_block(intact(yaw, share), yaw, -20 if share < 0.5 else 15)
        if appears and share > 0.5:
            green = with_block(np.zeros_like(frame), yaw, -3)[..., [1, 0, 2]]
            frame = np.where(green.any(2, keepdims=True), green, frame)
        return frame

    named = {"moving": ((20, 36, 56, 54),)}
    diagnosis, score = graded(film(draw), **named)
    assert diagnosis == "remembers" and score > 95
    assert graded(film(lambda yaw, share: draw(yaw, share, appears=True)), **named)[0] == "forgets"


def test_a_picture_that_boils_all_over_is_not_excused_as_moving():
    def boiling(yaw, share):
        other = view(yaw, 0, seed=2 + round(40 * share) % 3)
        return cv2.addWeighted(intact(yaw, share), 0.6, other, 0.4, 0)

    diagnosis, score = graded(film(boiling))
    assert diagnosis != "remembers" and score < 90


@pytest.mark.parametrize("unit", [0.001, 5, 1000])
def test_a_distance_is_checked_only_where_the_depth_is_known(unit):
    poses = tuple(Pose(position=(unit * metres, 0, 0)) for metres in (0, 5, 0))
    diagnosis, score = graded(slide(5), poses)
    assert diagnosis == "remembers" and score > 95
    assert graded(slide(1), poses) == ("slow", 0)
    assert graded(slide(5), poses, depth=7 * unit / 3, is_depth_known=True) == ("slow", 0)


def test_keys_give_a_direction_and_no_angle():
    far = tuple(map(Pose.turned, (0, 170, 0)))
    assert graded(film(intact), far) == ("slow", 0)
    assert graded(film(intact), far, directions_only=True)[0] == "remembers"
    assert graded(film(intact, reach=-60), far, directions_only=True) == ("wrong way", 0)


@pytest.mark.parametrize(
    ("colours", "others", "diagnosis"), [(0.3, 0.8, "new room"), (0.64, 0.2, "new room"), (0.8, 0.8, "forgets")]
)
def test_a_horizon_in_the_same_place_does_not_make_the_same_place(colours, others, diagnosis):
    home, visits = Return(is_back=True, drift=0.008, changed=0.4, colours=colours), [Return(colours=others)] * 2
    travel = Travel(legs=(), left=1, flow=5, tracked=1)
    course = Course(home=home, visits=visits, travel=travel, pairs={}, is_thinned=False, replayed=0)
    assert diagnose(course) == diagnosis


@pytest.mark.skipif(not REAL.is_dir(), reason="the real clips are not here")
@pytest.mark.parametrize(
    ("name", "due"),
    [
        ("inspatio_cat_right", "remembers"),
        ("wanfun21_yaw_lr_never_hidden", "remembers"),
        ("wanfun21_yaw_rl_returns", "remembers"),
        ("wan22_5b_cat_dragged", "does not return"),
    ],
)
def test_real_clips_without_poses(name, due):
    diagnosis, score = graded(video.read_clip(REAL / f"{name}.mp4"), NO_POSES)
    assert diagnosis == due
    assert score > 50 if due == "remembers" else score == 0
