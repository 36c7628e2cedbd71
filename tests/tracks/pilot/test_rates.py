"""The pilot's formulas, against the paper's worked example."""

import pytest
from scipy.stats import pearsonr

import dualexam as api
from dualexam.stats import indices
from dualexam.tracks.pilot.account import Account, Discrepancy, consistency, falling_state_curve, supported
from dualexam.tracks.pilot.pairings import pairings
from dualexam.tracks.pilot.report import RATES, response_curve

FAILURES = {1: 1, 2: 1, 4: 1, 6: 1, 8: 1, 9: 1, 11: 1, 12: 2, 13: 2, 14: 2}


def worked_example():
    """14 steps of 3 checks: 6 pass, 13 fail, 22 are unknown and 1 is inapplicable."""
    others = iter(["pass"] * 6 + ["inapplicable"] + ["unknown"] * 22)
    counts = [FAILURES.get(step, 0) for step in range(1, 15)]
    return [["fail"] * count + [next(others) for _ in range(3 - count)] for count in counts]


def test_the_supported_only_form_and_its_coverage():
    assert supported(worked_example()) == pytest.approx((6 / 19, 19 / 41))


def test_the_state_curve_falls_at_each_failure():
    lost = [0, 1, 2, 2, 3, 3, 4, 4, 5, 6, 6, 7, 9, 11, 13]
    assert falling_state_curve(worked_example(), 14) == pytest.approx([1 - each / 19 for each in lost])


def test_consistency_counts_unknowns_against_it_and_averages_steps():
    steps = [["pass", "unknown", "inapplicable"], ["inapplicable"], ["pass", "pass", "pass"], ["fail"]]
    assert consistency(steps) == pytest.approx((1 / 2 + 1 + 0) / 3)


def test_the_response_rate_and_its_curve():
    events = [Discrepancy(step=closes - 2, facts=(), is_eligible=True) for closes in (3, 8, 10, 13, 14)]
    events += [Discrepancy(step=step, facts=(), is_eligible=True, response="retry") for step in (2, 4)]
    account = Account(
        steps=(), unprompted=(), discrepancies=[*events, Discrepancy(step=13, facts=(), is_eligible=False)]
    )
    assert RATES["response"][1](account) == pytest.approx(2 / 7)
    missed = [0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 3, 3, 3, 4, 5]
    assert response_curve(account, 14) == pytest.approx([1 - each / 7 for each in missed])


def test_scenarios_count_equally():
    rates = [12.7, 37.9, 16.5, 18.7, 14.7, 22.9, 34.4, 39.5, 29.5, 38.9]
    scenarios = [indices.category_from("", str(n), 15, [("", [rate])] * (n + 1)) for n, rate in enumerate(rates)]
    assert indices.weighted_index(scenarios, "overall").value == pytest.approx(26.6, abs=0.05)


def test_a_track_predicts_success_only_with_enough_models():
    (coupled,) = api.run("pilot", "frozen", case="minesweeper/flag-cells/01").runs

    def run(track, value, model, agent=None):
        index = coupled.indices["success"].model_copy(update={"value": value, "rank": 1})
        named = {"model": {"provider": "p", "model": model}, "agent": agent and {"provider": "p", "model": agent}}
        provenance = coupled.provenance.model_copy(update=named)
        return coupled.model_copy(update={"track": track, "indices": {"success": index}, "provenance": provenance})

    scores, successes = [10, 20, 30, 40, 50, 60], [5, 3, 20, 18, 40, 33]
    tracks = [run("agent", score, f"a{n}") for n, score in enumerate(scores)]
    pairs = [run("pilot", each + ease, f"g{ease}", f"a{n}") for n, each in enumerate(successes) for ease in (0, 30)]
    table, foretold = pairings(pairs, lambda: tracks)
    assert table.columns == ("agent", "p:g0", "p:g30")
    assert table.rows[2][0] == "p:a2"
    assert table.rows[2][2].value == 50
    figure, due = foretold.rows[0][1], pearsonr(scores, successes)
    assert (figure.value, figure.low, figure.high) == pytest.approx((due.statistic, *due.confidence_interval()))
    assert foretold.rows[1][1] == "too few: 0 of the 5 needed"
    assert pairings(pairs[:8], lambda: tracks)[1].rows[0][1] == "too few: 4 of the 5 needed"
