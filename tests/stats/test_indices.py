import pytest
from hypothesis import given
from hypothesis import strategies as st

from dualexam.stats.indices import category_from, has_enough_scores, ranks, weighted_index
from dualexam.stats.intervals import cluster_interval, wilson

WEIGHTINGS = st.sampled_from(["case_weighted", "equal_domain", "overall"])
scores = st.floats(0, 100) | st.sampled_from([0.0, 100.0])
cases = st.lists(
    st.tuples(st.sampled_from("pqr"), st.lists(scores | st.none(), min_size=2, max_size=2)), min_size=1, max_size=5
)
tables = st.lists(st.tuples(st.sampled_from("abc"), st.integers(1, 300), cases), min_size=1, max_size=6)


def build(table, missing=None, scale=1):
    return [
        category_from(
            domain, str(n), count * scale, [(c, [missing if s is None else s for s in each]) for c, each in planned]
        )
        for n, (domain, count, planned) in enumerate(table)
    ]


def test_the_three_indices_by_hand():
    table = [
        ("a", 30, [("p", [100.0])]),
        ("a", 10, [("p", [0.0])]),
        ("b", 60, [("p", [0.0, 100.0]), ("p", [0.0, 0.0])]),
    ]
    assert [
        weighted_index(build(table), each).value for each in ("case_weighted", "equal_domain", "overall")
    ] == pytest.approx([(30 * 100 + 60 * 25) / 100, (75 + 25) / 2, (100 + 0 + 25) / 3])


@given(tables, WEIGHTINGS, scores)
def test_the_bounds_are_reached_and_hold_whatever_the_missing_would_have_scored(table, weighting, filling):
    worst, best = weighted_index(build(table), weighting).bounds
    assert [weighted_index(build(table, extreme), weighting).value for extreme in (0.0, 100.0)] == pytest.approx(
        [worst, best]
    )
    assert worst - 1e-9 <= weighted_index(build(table, filling), weighting).value <= best + 1e-9


@given(tables, WEIGHTINGS)
def test_a_value_lies_within_its_bounds_and_its_interval(table, weighting):
    result = weighted_index(build(table), weighting)
    if result.value is None:
        assert result.bounds == (0, 100)
    else:
        assert result.bounds[0] - 1e-9 <= result.value <= result.bounds[1] + 1e-9
        assert 0 <= result.interval[0] <= result.value + 1e-9 and result.value - 1e-9 <= result.interval[1] <= 100


@given(tables, WEIGHTINGS)
def test_neither_order_nor_the_unit_of_counts_matters(table, weighting):
    assert weighted_index(build(table[::-1], 7.0, scale=3), weighting).value == pytest.approx(
        weighted_index(build(table, 7.0), weighting).value
    )


@given(tables, WEIGHTINGS)
def test_perfect_scores_give_exactly_100(table, weighting):
    perfect = [(domain, count, [(cluster, [100.0]) for cluster, _ in planned]) for domain, count, planned in table]
    assert weighted_index(build(perfect), weighting).value == 100


def test_wilson_matches_newcombe_1998():
    assert wilson(81 / 263, 263) == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=5e-5)


def test_cases_that_move_together_count_as_one_and_cases_that_do_not_count_as_more():
    together, apart = [[100.0] * 10, [0.0] * 10] * 10, [[100.0, 0.0] * 5] * 20
    assert cluster_interval([together], [1]) == pytest.approx([100 * side for side in wilson(0.5, 20)])
    # K = 20, v = 0 and e = 10, so the sample size is (e + 2) / (2 / K) = 120.
    assert cluster_interval([apart], [1]) == pytest.approx([100 * side for side in wilson(0.5, 120)])


def test_ties_share_a_rank_and_two_percent_may_be_missing():
    assert ranks([10, 30, 30, 5]) == [3, 1, 1, 4]
    assert has_enough_scores(100, 98)
    assert not has_enough_scores(100, 97)
