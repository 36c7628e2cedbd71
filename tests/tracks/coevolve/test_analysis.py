"""The statistics of a co-evolution experiment, against SciPy and statsmodels."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from dualexam.tracks.coevolve.analysis import analyse, mean_over_seeds
from dualexam.tracks.coevolve.exam import ARMS
from dualexam.tracks.coevolve.experiment import Pair, Point, Scores

VALUES = np.random.default_rng(0).uniform(30, 60, (5, len(ARMS), 2, 5))
"""The scores by seed, arm, round and field of `Scores`."""
VALUES[:, 0, 1] += 25
VALUES[:, :, 0] = VALUES[:, :1, 0]


@pytest.fixture(scope="module")
def findings():
    points = [
        Point(
            seed=seed,
            arm=list(ARMS)[arm],
            round=number,
            weights=Pair(agent=f"{arm}" if number else "start", generator=""),
            real_steps=0,
            imagined_steps=0,
            scores=Scores(**dict(zip(Scores.model_fields, VALUES[seed, arm, number], strict=True))),
            runs={},
        )
        for seed, arm, number in np.ndindex(VALUES.shape[:3])
    ]
    shuffled = [points[index] for index in np.random.default_rng(1).permutation(len(points))]
    return analyse("test", shuffled, dict.fromkeys(("agent", "wm", "pilot"), 10**9))


def test_a_curve_has_students_interval_over_seeds(findings):
    figure = findings.curves["gap"]["agent-only"][1]
    expected = stats.ttest_1samp(VALUES[:, 1, 1, 3] - VALUES[:, 1, 1, 4], 0).confidence_interval()
    assert (figure.low, figure.high) == pytest.approx(tuple(expected))


def test_differences_are_paired_by_seed_and_adjusted_by_holms_method(findings):
    found, place = [each for each in findings.differences if each.measure == "coupled"], list(ARMS).index
    tests = [stats.ttest_rel(VALUES[:, place(each.arm), 1, 2], VALUES[:, place(each.against), 1, 2]) for each in found]
    assert [each.p for each in found] == pytest.approx(multipletests([each.pvalue for each in tests], method="holm")[1])
    assert [each.difference.low for each in found] == pytest.approx([each.confidence_interval().low for each in tests])


def test_a_correlation_counts_the_start_once_and_is_averaged_over_seeds(findings):
    pairs = np.concatenate([VALUES[:, :1, 0], VALUES[:, :, 1]], axis=1)
    fisher = np.arctanh(stats.pearsonr(pairs[..., 1], pairs[..., 2], axis=1).statistic)
    figure = findings.correlations["world-model track"]
    assert figure.value == pytest.approx(np.tanh(fisher.mean()))
    assert figure.low == pytest.approx(np.tanh(stats.ttest_1samp(fisher, 0).confidence_interval().low))


def test_seeds_that_agree_claim_no_certainty_and_one_seed_gives_no_interval():
    figure, p = mean_over_seeds([0.0] * 5, cases=20)
    assert figure.high == pytest.approx(2.776, abs=0.001)
    assert p == 1
    assert mean_over_seeds([40.0], cases=20)[0].low is None
