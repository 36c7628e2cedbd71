"""Pair mining, pose files, and the metrics that need no weights."""

import itertools

import numpy as np
import panorama
import pytest
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

import dualexam
from dualexam.core import Pose
from dualexam.media.poses import Track
from dualexam.runtime.script import script_of
from dualexam.tracks.memory.revisit.pairs import mine
from dualexam.tracks.memory.revisit.scoring import Gain
from dualexam.tracks.memory.revisit.similarity import compared
from dualexam.tracks.memory.revisit.similarity.appearance import psnr, ssim
from dualexam.tracks.memory.revisit.similarity.geometry import ratios


def path(corners, ends):
    """Corners are right, forward and yaw."""
    frames = np.array([np.interp(np.arange(ends[-1] + 1), [0, *ends], axis) for axis in np.transpose(corners)]).T
    return np.array([Pose.turned(yaw, position=(x, 0, z)).matrix for x, z, yaw in frames])


O, SQUARE = (0, 0, 0), [(0, 4, 0), (4, 4, 0), (4, 0, 0), (0, 0, 0)]  # noqa: E741
TRAJECTORIES = {
    "out-and-back": path([O, (7.2, 0, 0), O], [240, 480]),
    "translation-rotation": path([O, (0, 2.4, 0), O, (0, 0, -48), (0, 0, 48), (0, 0, -48)], [80, 160, 224, 352, 480]),
    "closed-loop": path([O, *SQUARE, *SQUARE[:2]], [80, 160, 240, 320, 400, 480]),
}


@pytest.mark.parametrize("name", TRAJECTORIES)
def test_the_built_in_cases_follow_their_trajectory_through_the_same_places(name):
    cases = dualexam.list_cases("memory", category=name)
    case = next(each for each in cases if each.id == f"scenery/{name}/urban/07")
    script = script_of(case)
    ends = np.cumsum([round(16 * cue.seconds) for cue in script]).tolist()
    assert len(cases) == 100
    assert Track.of([cue.camera for cue in script], ends).poses == pytest.approx(TRAJECTORIES[name], abs=1e-5)
    (first,) = dualexam.list_cases("memory", case="scenery/out-and-back/urban/07")
    assert case.start().place == first.start().place
    assert case.cluster == first.cluster


@pytest.mark.parametrize("poses", TRAJECTORIES.values(), ids=TRAJECTORIES)
def test_pairs_keep_the_published_rules(poses):
    mined = mine(poses)
    revisits, baselines, shorts = mined.pairs.values()
    assert len(revisits) == 100
    assert len(baselines) == 100
    assert len(shorts) == 100
    assert mined.is_thinned is False
    for first, last in revisits:
        move = np.linalg.solve(poses[first], poses[last])
        assert last - first >= 0.2 * 481
        assert np.linalg.norm(move[:3, 3]) <= 0.1 and abs(np.degrees(np.arcsin(move[0, 2]))) <= 1.5
    for first, last in baselines:
        assert not {first, last} & set(np.ravel(revisits))
        assert not any(abs(first - a) <= 24 and abs(last - b) <= 24 for a, b in revisits)
        assert any(
            a * 10 // 481 == first * 10 // 481 and abs(last - first - b + a) <= 0.3 * (b - a) for a, b in revisits
        )
    assert {last - first for first, last in shorts} == set(range(2, 10))
    assert mine(poses) == mined


def test_the_published_loop_has_three_revisits_and_a_baseline_of_twenty():
    pairs = mine(path([O, *SQUARE], [120, 240, 360, 480])).pairs
    assert pairs["revisit"] == [(0, 478), (0, 479), (0, 480)]
    assert len(pairs["baseline"]) == len(pairs["short"]) == 20


def test_still_ends_are_trimmed():
    poses = TRAJECTORIES["out-and-back"]
    padded = mine(np.concatenate([[poses[0]] * 30, poses, [poses[-1]] * 50])).pairs
    assert padded == {kind: [(a + 30, b + 30) for a, b in pairs] for kind, pairs in mine(poses).pairs.items()}


def test_a_short_clip_gives_up_revisits_for_a_baseline():
    mined = mine(path([O, (0, 0, 60), O], [40, 80]))
    assert mined.is_thinned and len(mined.pairs["baseline"]) >= 20


@pytest.mark.parametrize(
    ("series", "expected"),
    [((8, 2, 10), 0.75), ((20, 2, 10), 1), ((1, 2, 10), 0), ((5, 5, 5), 0), ((1, 5, 2), 0)],
)
def test_a_gain_is_clipped_and_a_dropped_one_is_zero(series, expected):
    gain = Gain.of(
        {kind: [value - 1, value + 1] for kind, value in zip(("revisit", "baseline", "short"), series, strict=True)}
    )
    assert gain.clipped == expected


@pytest.mark.parametrize("shape", [(7, 7), (121, 161), (240, 416)])
def test_psnr_and_ssim_are_those_of_scikit_image(shape):
    rng = np.random.default_rng(0)
    wall, noise = panorama.world(0)[: shape[0]], rng.integers(0, 256, (*shape, 3), np.uint8)
    white = np.full_like(noise, 255)
    frames = [wall[:, : shape[1]], wall[:, 3 : 3 + shape[1]], noise, white, white - noise % 3, white * 0]
    for ours, theirs in itertools.pairwise(frames):
        assert ssim(ours, theirs) == pytest.approx(structural_similarity(ours, theirs, channel_axis=2), abs=1e-5)
        if (ours != theirs).any():
            assert psnr(ours, theirs) == pytest.approx(peak_signal_noise_ratio(ours, theirs), abs=1e-9)
    assert psnr(noise, noise) == 100
    assert ssim(noise, noise) == pytest.approx(1)


def test_unrelated_matches_earn_a_published_inlier_ratio_and_no_gated_one():
    ours, theirs = np.random.default_rng(0).uniform(0, 480, (2, 35, 2)).astype(np.float32)
    by_chance, true = ratios("x", ours, theirs, 70), ratios("x", ours, ours.copy(), 70)
    assert by_chance["x-inliers"] > 0.2 and by_chance["x-inliers/gated"] == 0
    assert true == {"x-matches": 0.5, "x-inliers": 1, "x-inliers/gated": pytest.approx((35 - 15) / (40 - 15))}
    many = np.vstack([ours, theirs[:5]])
    assert ratios("x", many, many.copy(), 70)["x-inliers/gated"] == 1
    assert ratios("x", ours[:7], ours[:7], 70)["x-inliers"] == 0


def test_features_are_worked_out_once_and_few_are_held():
    pairs = [pair for own in mine(TRAJECTORIES["out-and-back"]).pairs.values() for pair in own]
    asked, alive, most = [], set(), []

    class Features:
        def __init__(self, frame):
            self.frame = frame
            asked.append(frame), alive.add(frame), most.append(len(alive))

        def __del__(self):
            alive.discard(self.frame)

    found = compared(pairs, lambda frames: [*map(Features, frames)], lambda a, b: {"gap": b.frame - a.frame}, 4)
    assert [each["gap"] for each in found] == [last - first for first, last in pairs]
    assert len(asked) == len(set(asked)) > 300 and max(most) < 20
