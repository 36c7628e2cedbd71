import math

import pytest
from scipy.special import ellipk

import dualexam as api
from dualexam.environments.pendulum.rules import period
from dualexam.environments.pendulum.types import GRAVITIES, METRES

pytestmark = pytest.mark.xdist_group("pendulum")


@pytest.mark.parametrize("length", METRES)
@pytest.mark.parametrize("planet", GRAVITIES)
def test_the_period_is_that_of_the_exact_solution(length, planet):
    exact = 4 * math.sqrt(METRES[length] / GRAVITIES[planet]) * ellipk(math.sin(math.radians(16) / 2) ** 2)
    assert period(length, planet) == pytest.approx(exact, rel=1e-4)


def test_a_clip_is_timed_and_a_still_is_not_asked_for_a_period(write):
    spec = {
        "id": "swing",
        "track": "wm",
        "category": "natural-science",
        "environment": "pendulum",
        "initial": {"seconds": 3},
        "script": [{"action": {"name": "swing"}, "seconds": 3}, {"action": {"name": "look_away"}, "seconds": 0.2}],
        "goals": [{"id": "effect", "facts": "change"}],
        "constraints": [{"id": "period", "always": "state.period == truth.period"}],
    }
    names = ["reference", "reference:video", "frozen:video"]
    still, clip, frozen = (run.episodes[0] for run in api.run("wm", names, spec=write("swing.yaml", spec)).runs)
    assert still.score == 100
    assert still.metrics["inapplicable_checks"] == 1
    assert clip.score == 100
    assert "inapplicable_checks" not in clip.metrics
    assert frozen.score == 0
    assert frozen.failed[0].fact == "period"
    assert frozen.failed[0].seen == "still"
