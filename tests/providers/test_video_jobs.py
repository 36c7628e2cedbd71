import threading
from pathlib import Path

import pytest

from dualexam.core import JobFailedError, StopRunError, TransientError
from dualexam.core.plugins import load_class
from dualexam.core.runs import RunBudget
from dualexam.providers.budget import Budget

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

PLUGIN = f"{Path(__file__).parents[1] / 'fixtures' / 'jobs.py'}:Orders"
STEPS = list(range(1, 13))


@pytest.fixture
def service():
    kind = load_class("generator", PLUGIN, beside=Path())
    kind.on_order, kind.on_collect, kind.ordered, kind.polled = [], [], [], []
    return kind


@pytest.fixture
def run(dualexam, write):
    def start(config=None, **settings):
        write("jobs.yaml", {"generator": {"provider": PLUGIN, "price": {"second": 0.25}, **settings}, **(config or {})})
        return dualexam("wm", "--config", "jobs.yaml", "--case", "minesweeper/flags/02", "--json").run

    return start


def test_failed_polls_order_nothing_and_each_job_is_paid_once(service, run):
    service.on_collect += [None, TransientError("reset"), None] * 3
    usage = run(retries=1)["usage"]
    assert service.ordered == STEPS
    assert service.polled[:10] == ["job-1"] * 10
    assert usage["calls"] == 12
    assert usage["usd"] == 12.0


@pytest.mark.parametrize(
    ("faults", "settings"), [([TransientError("reset")] * 2, {"retries": 1}), ([None] * 1000, {"timeout": 1})]
)
def test_resume_collects_a_job_that_was_given_up(service, run, dualexam, faults, settings):
    service.on_collect += faults
    assert "collects it without ordering it again" in run(**settings)["episodes"][0]["reason"]
    service.on_collect.clear()
    resumed = dualexam("resume", "latest", "--json").run
    assert resumed["coverage"]["scored"] == 1
    assert resumed["usage"]["usd"] == 12.0
    assert service.ordered == STEPS


def test_a_failed_job_is_ordered_again_and_never_polled_again(service, run, dualexam):
    service.on_collect += [JobFailedError("it failed")] * 2
    assert run(retries=1)["episodes"][0]["outcome"] == "invalid"
    assert dualexam("resume", "latest", "--json").run["usage"]["usd"] == 12.0
    assert service.ordered == [1, 1, *STEPS]
    assert service.polled[:3] == ["job-1", "job-2", "job-3"]


def test_a_service_that_loses_every_job_is_paid_twice_at_most(service, run):
    service.on_collect += [JobFailedError("unknown", billed=True)] * 9
    assert "may have been billed" in run()["episodes"][0]["reason"]
    assert service.ordered == [1, 1]


def test_an_order_is_sent_again_only_if_it_surely_was_not_taken(service, run):
    service.on_order += [
        TransientError("429", rate_limited=True),
        TransientError("503", turned_away=True),
        TransientError("reset"),
    ]
    assert "(reset). It may have been taken and billed" in run()["episodes"][0]["reason"]
    assert service.ordered == []


def test_an_interruption_ends_the_wait_for_a_job_and_a_spent_budget_does_not():
    budget = Budget(RunBudget())
    budget.stop("the budget is spent")
    budget.wait(0.01)
    threading.Timer(0.05, budget.interrupt).start()
    with pytest.raises(StopRunError):
        budget.wait(3600)


def test_a_budget_stops_the_orders(service, run):
    stopped = run({"budget": {"usd": 3}})
    assert stopped["status"] == "stopped"
    assert stopped["usage"]["usd"] == 3.0
    assert service.ordered == [1, 2, 3]
