import itertools

import numpy as np
import pytest
from scipy import stats
from simulation import TARGETS, coverage, fresh_seeds_coverage
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from dualexam.report.comparison import detectable_difference
from dualexam.stats.indices import category_from, pass_k, weighted_index
from dualexam.stats.intervals import cluster_interval, holm, paired, weighted_mean, wilson


@pytest.mark.parametrize(("successes", "n"), [(0, 7), (3, 10), (99, 100), (5, 5)])
def test_wilson_matches_statsmodels(successes, n):
    assert wilson(successes / n, n) == pytest.approx(proportion_confint(successes, n, method="wilson"), abs=1e-12)


def test_one_success_in_five_clusters_gets_the_exact_bound():
    low, high = cluster_interval([[[100.0], [0.0], [0.0], [0.0], [0.0]]], [1])
    assert (low, high) == pytest.approx((100 * (1 - 0.95 ** (1 / 5)), 100 * wilson(0.2, 5)[1]))


def test_the_variance_between_clusters_matches_statsmodels():
    rng = np.random.default_rng(0)
    clusters = [rng.uniform(0, 100, size).tolist() for size in (3, 8, 1, 5, 5)]
    scores, groups = np.concatenate(clusters) / 100, np.repeat(range(5), (3, 8, 1, 5, 5))
    fit = OLS(scores, np.ones(len(scores))).fit(cov_type="cluster", cov_kwds={"groups": groups})
    found = weighted_mean([clusters], [1])
    assert (found.mean, found.variance) == pytest.approx((fit.params[0], fit.bse[0] ** 2))


def test_a_paired_interval_is_a_t_interval_with_a_floor_under_its_variance():
    gaps = np.random.default_rng(0).uniform(-30, 50, 12)
    error = np.hypot(stats.sem(gaps), 100 / 12)
    found = paired([[[gap] for gap in gaps]], [1])
    assert found.interval == pytest.approx(stats.t.interval(0.95, 11, gaps.mean(), error))
    assert found.p == pytest.approx(2 * stats.t.sf(abs(gaps.mean()) / error, 11))
    assert paired([[gaps.tolist()]], [1]).interval is None


def test_holm_matches_statsmodels_and_passes_over_what_was_not_tested():
    p_values = [0.01, 0.04, 0.03, 0.005, 0.8]
    assert holm([*p_values, None]) == pytest.approx([*multipletests(p_values, method="holm")[1], None])


@pytest.mark.parametrize("k", [1, 2, 4])
def test_pass_k_is_the_share_of_draws_that_all_succeed(k):
    cases = [[1, 1, 0, 1], [0, 0, 0, 0], [1, 1, 1, 1]]
    draws = [all(draw) for repeats in cases for draw in itertools.combinations(repeats, k)]
    assert list(pass_k([3, 0, 4], 4))[k - 1] == pytest.approx(np.mean(draws))


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("setting", [(0.3, 0.3, False), (0.02, 0.8, False), (0.5, 0.3, True)])
def test_intervals_hold_the_truth_in_simulated_exams(target, setting):
    assert coverage(target, *setting, exams=600)[0] >= 0.93
    assert coverage(target, *setting, exams=600, against=setting[0] / 2)[0] >= 0.93


def test_the_agent_index_is_at_most_11_points_wide():
    assert coverage("agent, case-weighted", 0.3, 0.3, False, exams=200)[1] <= 11


@pytest.mark.parametrize("target", ["mathematics (15 cases)", "one scenario (50 cases)"])
@pytest.mark.parametrize("setting", [(0.3, 0.3, False), (0.02, 0.8, False), (0.5, 0.3, True)])
def test_the_interval_for_fresh_seeds_holds_the_true_score_of_a_fixed_exam(target, setting):
    assert fresh_seeds_coverage(target, *setting, exams=400)[0] >= 0.93


def test_the_interval_for_fresh_seeds_holds_over_several_categories():
    assert fresh_seeds_coverage("world-model Overall", 0.3, 0.3, False, exams=300)[0] >= 0.93


def test_cases_that_share_a_world_count_as_one_draw():
    assert fresh_seeds_coverage("one scenario (50 cases)", 0.5, 0.05, False, exams=400, per_world=5)[0] >= 0.93


def test_a_perfect_score_is_bounded_by_its_tasks_for_the_kind_and_by_its_cases_for_fresh_seeds():
    perfect = category_from("games", "mines", 25, [(f"task-{case % 5}", [100.0]) for case in range(25)])
    index = weighted_index([perfect], "overall")
    assert index.interval[0] == pytest.approx(100 * proportion_confint(5, 5, method="wilson")[0])
    assert index.fresh_seeds[0] == pytest.approx(100 * proportion_confint(25, 25, method="wilson")[0])


def test_differences_between_tasks_do_not_widen_the_interval_for_fresh_seeds():
    split = category_from("games", "mines", 200, [(f"task-{case % 4}", [100.0 * (case % 2)]) for case in range(200)])
    low, high = weighted_index([split], "overall").fresh_seeds
    assert 48 < low < 50 < high < 52


def test_the_detectable_difference_is_found_about_four_times_in_five():
    rng, (clusters, size) = np.random.default_rng(0), (30, 8)
    planned = category_from("d", "c", 240, [(str(case % clusters), [0.0]) for case in range(clusters * size)])
    gap = detectable_difference([planned], "overall")
    gaps = gap + 50 * (
        0.3**0.5 * rng.normal(size=(500, clusters, 1)) + 0.7**0.5 * rng.normal(size=(500, clusters, size))
    )
    assert np.mean([paired([each], [1]).p < 0.05 for each in gaps.tolist()]) == pytest.approx(0.8, abs=0.07)
