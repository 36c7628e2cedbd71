"""Each kind of failure is retried, stops the run, is the model's own outcome, or leaves one episode unscored."""

import json
import threading
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path

import pytest
from loopback import KEY, Raw, anthropic_api, error, players

from dualexam.core.runs import RunBudget
from dualexam.providers import caller
from dualexam.providers.budget import Budget
from dualexam.providers.caller import Throttle
from dualexam.providers.errors import failure

PROVIDERS = ["openai", "openai-compatible", "anthropic"]
STREAM = {"Content-Type": "text/event-stream"}
_OPENING = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": [], "stop_reason": None}
OPENING = {"type": "message_start", "message": _OPENING | {"usage": {"input_tokens": 1, "output_tokens": 0}}}
NOT_ANSWERS = {
    "error body": error(200, "upstream failed"),
    "html": Raw(200, b"<html>Bad gateway</html>", {"Content-Type": "text/html"}),
    "cut json": Raw(200, b'{"id": "x", "choices": [{"mess'),
    "empty object": Raw(200, b"{}"),
    "null": Raw(200, b"null"),
}


def scores(done):
    return {episode["case"]: (episode["score"], episode["metrics"]) for episode in done.run["episodes"]}


@pytest.mark.parametrize("provider", PROVIDERS)
def test_passing_failures_are_retried_and_change_no_result(server, counting, provider):
    server.policy = players.counter
    unbroken, calls = counting(provider=provider), len(server.asked)
    faults = [error(429, headers={"Retry-After": "0"}), error(500), error(529), Raw(0), *NOT_ANSWERS.values()]
    waiting = list(faults)
    server.policy = lambda asked: waiting.pop() if waiting else players.counter(asked)
    done = counting(provider=provider, model={"retries": 9})
    assert done.status == 0
    assert scores(done) == scores(unbroken)
    assert done.run["usage"]["calls"] == calls
    assert done.run["usage"]["failed_calls"] == len(faults)
    assert len(server.asked) == 2 * calls + len(faults)  # The SDK added no retry of its own.


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize("body", NOT_ANSWERS)
def test_a_200_that_is_no_answer_is_retried_and_then_invalid(server, counting, provider, body):
    server.policy = lambda asked: NOT_ANSWERS[body]
    done = counting(provider=provider, limit=1, model={"retries": 2})
    (episode,) = done.run["episodes"]
    assert done.status == 1
    assert episode["outcome"] == "invalid"
    assert episode["score"] is None
    assert len(server.asked) == 3
    assert done.run["indices"]["case_weighted"] == {
        "value": None,
        "low": None,
        "high": None,
        "bounds": [0, 100],
        "rank": None,
        "fresh_seeds": None,
    }


@pytest.mark.parametrize(
    "events",
    [[], [OPENING], [OPENING, {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}]],
)
def test_a_stream_that_ends_early_is_never_an_answer(server, counting, events):
    server.policy = lambda asked: Raw(200, anthropic_api.as_stream(events), STREAM)
    done = counting(provider="anthropic", limit=1, model={"retries": 1, "stream": True})
    assert done.run["episodes"][0]["outcome"] == "invalid"
    assert len(server.asked) == 2


@pytest.mark.parametrize(
    ("provider", "response"),
    [
        ("openai", {"status": "failed", "error": {"code": "server_error", "message": "x"}, "output": []}),
        (
            "openai",
            {"status": "incomplete", "incomplete_details": {"reason": "reasoning_deadline_exceeded"}, "output": []},
        ),
        ("openai-compatible", {"choices": [{"message": {"content": "half"}, "finish_reason": "error"}]}),
        ("openai-compatible", {"choices": None}),
    ],
)
def test_a_reply_that_the_provider_broke_off_is_never_an_answer(server, counting, provider, response):
    server.policy = lambda asked: Raw(200, json.dumps(response).encode())
    done = counting(provider=provider, limit=1, model={"retries": 1})
    assert done.run["episodes"][0]["outcome"] == "invalid"
    assert len(server.asked) == 2


@pytest.mark.parametrize(
    ("provider", "fault"),
    [
        ("openai", error(402)),
        ("openai", error(429, type="insufficient_quota")),
        ("openai", error(429, code="project_spend_limit_exceeded")),
        ("openai", error(401, code="invalid_api_key")),
        ("openai", error(404, code="model_not_found")),
        ("openai", error(400, code="unsupported_parameter")),
        ("openai-compatible", error(200, "Insufficient credits", code=402)),
        ("anthropic", error(429, type="rate_limit_error", details={"error_code": "enforced_spend_limit_reached"})),
        ("anthropic", error(400, "Your credit balance is too low", type="invalid_request_error")),
    ],
)
def test_what_no_retry_can_mend_stops_the_run_at_once_and_it_resumes(server, counting, dualexam, provider, fault):
    server.policy = lambda asked: fault if len(server.asked) >= 8 else players.counter(asked)
    done = counting(provider=provider, limit=4, concurrency=1)
    assert done.status == 1
    assert done.run["status"] == "stopped"
    assert len(server.asked) == 8
    assert [episode["score"] for episode in done.run["episodes"]] == [100]
    server.policy = players.counter
    resumed = dualexam("resume", "latest", "--json")
    assert resumed.status == 0
    assert resumed.run["status"] == "finished"
    assert [episode["score"] for episode in resumed.run["episodes"]] == [100] * 4
    assert resumed.run["usage"]["calls"] == len(server.asked) - 1


def test_an_unexplained_400_stops_the_run_only_if_no_call_has_worked(server, counting):
    server.policy = lambda asked: error(400, "thinking: not for this model")
    assert counting(concurrency=1).run["status"] == "stopped"
    assert len(server.asked) == 1
    server.policy = lambda asked: error(400, "odd") if len(server.asked) == 3 else players.counter(asked)
    run = counting(concurrency=1).run
    assert run["status"] == "finished"
    assert run["coverage"]["scored"] == 1
    assert run["coverage"]["invalid"] == 1


@pytest.mark.parametrize(
    ("provider", "fault"),
    [
        ("openai", error(400, code="content_policy_violation")),
        ("openai", Raw(200, b'{"status": "incomplete", "incomplete_details": {"reason": "content_filter"}}')),
        ("openai-compatible", error(403, "flagged by moderation")),
    ],
)
def test_a_providers_block_is_unsupported_and_stays_so(server, counting, dualexam, provider, fault):
    server.policy = lambda asked: fault
    done = counting(provider=provider, limit=1)
    assert done.status == 0
    assert done.run["episodes"][0]["outcome"] == "unsupported"
    assert done.run["episodes"][0]["score"] is None
    assert dualexam("resume", "latest").status == 0
    assert len(server.asked) == 1


def test_one_case_in_ten_that_always_errors_is_shown_with_bounds_and_not_ranked(server, counting, dualexam):
    def policy(asked):
        is_first_case = asked.body["prompt_cache_key"] == server.asked[0].body["prompt_cache_key"]
        return error(500) if is_first_case else players.counter(asked)

    server.policy = policy
    done = counting(limit=10)
    coverage, index = done.run["coverage"], done.run["indices"]["case_weighted"]
    assert done.status == 1
    assert coverage["scored"] == 9
    assert coverage["invalid"] == 1
    assert index["value"] == 100
    assert index["bounds"] == [90, 100]
    assert index["rank"] is None
    assert "9/10, bounds 90.0 to 100.0" in dualexam("report").out


def test_an_outage_stops_the_run_instead_of_using_up_every_case(server, counting, monkeypatch):
    monkeypatch.setattr(caller, "OUTAGE_CALLS", 3)
    server.policy = lambda asked: error(503)
    run = counting(limit=10, concurrency=1, model={"retries": 1}).run
    assert run["status"] == "stopped"
    assert run["coverage"]["scored"] == 0
    assert len(server.asked) == 6


def test_retry_after_is_obeyed_and_is_not_episode_time(server, counting):
    times = []

    def policy(asked):
        times.append(time.monotonic())
        return error(429, headers={"Retry-After": "1.5"}) if len(times) == 1 else players.counter(asked)

    server.policy = policy
    (episode,) = counting(limit=1, episode_budget={"seconds": 1.4}).run["episodes"]
    assert times[1] - times[0] >= 1.5
    assert episode["score"] == 100
    assert episode["ending"] == "finished"


def test_a_wait_of_hours_stops_the_run(server, counting):
    server.policy = lambda asked: error(429, headers={"Retry-After": "7200"})
    assert "120 minutes" in counting(limit=1).run["reason"]


def test_retry_after_may_be_milliseconds_or_a_date():
    later = format_datetime(datetime.now(UTC) + timedelta(seconds=300), usegmt=True)
    assert failure(429, {}, {"retry-after-ms": "250", "retry-after": "9"}).wait == 0.25
    assert 200 < failure(503, {}, {"retry-after": later}).wait <= 300
    assert failure(429, {}, {"retry-after": "soon"}).wait is None


def test_a_rate_limit_halves_the_calls_in_flight_once_and_answers_restore_them():
    throttle, began = Throttle(16, Budget(RunBudget())), time.monotonic()
    for _ in range(5):
        throttle.slow_down(began, 0)
    assert throttle.limit == 8
    for _ in range(200):
        throttle.speed_up()
    assert throttle.limit == 16


def test_a_server_that_takes_two_calls_at_a_time_gets_fewer_than_it_was_first_sent(server, counting):
    slots, refused = threading.BoundedSemaphore(2), []

    def policy(asked):
        if not slots.acquire(blocking=False):
            refused.append(asked)
            return error(429, code="rate_limit_exceeded", headers={"retry-after-ms": "1"})
        time.sleep(0.05)
        slots.release()
        return players.counter(asked)

    server.policy = policy
    done = counting(limit=10, concurrency=10, model={"retries": 20})
    assert done.run["coverage"]["scored"] == 10
    assert 0 < len(refused) < done.run["usage"]["calls"] * 1.5


def test_a_hung_call_ends_at_its_timeout_and_frees_its_slot(server, counting):
    released = threading.Event()
    server.policy = lambda asked: (len(server.asked) == 1 and released.wait(60) and Raw(0)) or players.counter(asked)
    done = counting(concurrency=1, model={"timeout": 5, "retries": 0})
    released.set()
    assert sorted(episode["outcome"] for episode in done.run["episodes"]) == ["invalid", "scored"]


@pytest.mark.parametrize("status", [401, 500])
def test_a_key_that_a_server_echoes_is_never_stored_or_printed(server, counting, dualexam, status):
    def policy(asked):
        answer = players.counter(asked)
        answer.text = f"Your key is {KEY}"
        return answer if len(server.asked) == 1 else error(status, f"Incorrect API key provided: {KEY}")

    server.policy = policy
    outputs = [counting(limit=1), dualexam("transcript", "latest"), dualexam("report", "latest")]
    assert "Incorrect API key provided: [hidden]" in outputs[1].out
    assert not any(KEY in done.out + done.err for done in outputs)
    assert not any(KEY.encode() in path.read_bytes() for path in Path("results").rglob("*") if path.is_file())


def test_an_episode_that_is_always_rejected_does_not_keep_a_run_from_finishing(server, counting, dualexam):
    def policy(asked):
        is_first_case = asked.body["prompt_cache_key"] == server.asked[0].body["prompt_cache_key"]
        return error(400, "odd") if is_first_case else players.counter(asked)

    server.policy = policy
    assert counting(limit=3, concurrency=1).run["status"] == "stopped"
    for _ in range(2):
        run = dualexam("resume", "latest", "--json").run
        assert run["status"] == "finished"
        assert run["coverage"]["scored"] == 2
        assert run["coverage"]["invalid"] == 1


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        (error(503, "failed to allocate the cache for the context window"), "finished"),
        (error(400, "'max_tokens' is too large. This model's maximum context length is 8192"), "stopped"),
        (error(400, "Unknown parameter: 'moderation'", code="unknown_parameter"), "stopped"),
    ],
)
def test_the_words_of_an_outage_or_a_rejected_option_do_not_make_it_an_outcome(server, counting, fault, status):
    server.policy = lambda asked: fault
    done = counting(limit=1)
    coverage = done.run["coverage"]
    assert done.status == 1
    assert done.run["status"] == status
    assert coverage["scored"] == 0
    assert coverage["unsupported"] == 0


def test_no_part_of_an_echoed_key_survives_a_message_that_is_cut_short(server, counting):
    server.policy = lambda asked: Raw(200, f"{'<p>' * 20}{KEY}".encode())
    assert KEY[:12] not in counting(limit=1).out
