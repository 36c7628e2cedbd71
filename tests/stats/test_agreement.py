import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from statsmodels.stats.inter_rater import cohens_kappa

from dualexam.stats.agreement import alpha, kappa

# Krippendorff (2011), "Computing Krippendorff's alpha-reliability".
OBSERVERS = ["1 2 3 3 2 1 4 1 2 . . .", "1 2 3 3 2 2 4 1 2 5 . 3", ". 3 3 3 2 3 4 2 2 5 1 .", "1 2 3 3 2 4 4 1 2 5 1 ."]


def pairs_of(table):
    return [(row, column) for (row, column), count in np.ndenumerate(table) for _ in range(count)]


def test_kappa_has_its_textbook_value_and_an_interval_like_the_large_sample_one():
    found, outside = kappa(pairs_of([[20, 5], [10, 15]])), cohens_kappa(np.array([[20, 5], [10, 15]]))
    assert found.value == pytest.approx(0.4)
    assert found.interval == pytest.approx((outside.kappa_low, outside.kappa_upp), abs=0.05)


@pytest.mark.parametrize(("level", "expected"), [("nominal", 0.743), ("ordinal", 0.815), ("interval", 0.849)])
def test_alpha_has_its_published_values(level, expected):
    units = [[int(value) for value in unit if value != "."] for unit in zip(*map(str.split, OBSERVERS), strict=True)]
    found = alpha(units, level)
    assert round(found.value, 3) == expected
    assert found.units == 11
    assert found.interval[0] < found.value < found.interval[1]


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 2, np.nan])] * 3), min_size=4, max_size=12))
def test_alpha_matches_another_implementation(rows):
    units = [[value for value in row if value == value] for row in rows]
    assume(len({value for unit in units if len(unit) > 1 for value in unit}) > 1)
    expected = krippendorff.alpha(np.array(rows, float).T, level_of_measurement="nominal")
    assert alpha(units).value == pytest.approx(expected)


def test_one_label_throughout_is_no_evidence_of_agreement():
    assert kappa([("pass", "pass")] * 9).value is None
    assert alpha([["pass", "pass"], ["fail"]]).value is None
    assert kappa([]).units == alpha([]).units == 0


def test_ten_units_that_all_agree_leave_room_for_doubt():
    found = kappa(pairs_of([[5, 0], [0, 5]]))
    assert found.value == found.interval[1] == 1
    assert found.interval[0] < 0.6


def test_copies_of_a_unit_in_one_cluster_do_not_narrow_the_interval():
    pairs = pairs_of([[20, 5], [10, 15]])
    assert kappa(pairs * 4, list(range(50)) * 4).interval == pytest.approx(kappa(pairs).interval)
    assert kappa(pairs * 4).interval[0] > kappa(pairs).interval[0] + 0.08


@pytest.mark.parametrize(("truth", "passes", "units"), [(0.4, 0.5, 50), (0.9, 0.8, 60)])
def test_the_intervals_cover(truth, passes, units):
    rng, margins = np.random.default_rng(1), np.array([passes, 1 - passes])
    shares = (1 - truth) * np.outer(margins, margins) + truth * np.diag(margins)
    samples = [pairs_of(rng.multinomial(units, shares.ravel()).reshape(2, 2)) for _ in range(200)]
    for statistic in (kappa, alpha):
        assert np.mean([low <= truth <= high for low, high in (statistic(each).interval for each in samples)]) >= 0.93
