"""A cap holds at any concurrency, and whatever may have been billed counts toward it for good."""

import gzip
import json
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from loopback import Answer, Raw, error, players

from dualexam.core import Reply, Settings, StopRunError, Usage
from dualexam.core.models import Price
from dualexam.core.runs import RunBudget
from dualexam.providers import hosted as connections
from dualexam.providers.agents.openai import OpenAISettings
from dualexam.providers.agents.openai_compatible import CompatibleSettings
from dualexam.providers.budget import Budget
from dualexam.providers.caller import ModelCaller
from dualexam.providers.pricing import Prices, openai_usage, stated_cost

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

BY_THE_CALL = {"price": {"call": 0.5}}


def chat(usage):
    call = {"id": "c", "type": "function", "function": {"name": "finish", "arguments": "{}"}}
    choice = {"finish_reason": "tool_calls", "message": {"role": "assistant", "tool_calls": [call]}}
    return Raw(200, json.dumps({"choices": [choice], "usage": usage}).encode())


@pytest.mark.parametrize(
    ("price", "caps", "most_calls"),
    [
        (Price(call=0.5), RunBudget(usd=1), 2),
        (Price(input=10), RunBudget(usd=3.2), 7),
        (None, RunBudget(tokens=220_000), 5),
    ],
)
def test_64_threads_pass_a_cap_by_one_call_at_most(price, caps, most_calls):
    caller, sent = ModelCaller(Settings(provider="any", price=price), Budget(caps), 64), []

    def send():
        sent.append(time.sleep(0.02))
        return Reply(usage=Usage(input_tokens=50_000, output_tokens=1))

    def call_until_stopped(_):
        with pytest.raises(StopRunError, match="is spent"):
            while True:
                caller.call(send, print, Usage(input_tokens=10))

    with ThreadPoolExecutor(64) as pool:
        list(pool.map(call_until_stopped, range(64)))
    assert len(sent) == most_calls


def test_a_roomy_cap_lets_every_call_go_at_once_after_the_first():
    caller = ModelCaller(Settings(provider="any", price=Price(input=1)), Budget(RunBudget(usd=100)), 8)
    answer, together = Reply(usage=Usage(input_tokens=1000)), threading.Barrier(8, timeout=30)
    caller.call(lambda: answer, print, Usage())
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: caller.call(lambda: (together.wait(), answer)[1], print, Usage()), range(8)))
    assert [reply.usage.usd for reply in replies] == [0.001] * 8


def test_a_short_first_reply_does_not_let_many_long_ones_go_at_once(server, counting):
    def reply(asked):
        time.sleep(0.05)
        return chat({"prompt_tokens": 1, "completion_tokens": 100 if asked is server.asked[0] else 100_000})

    server.policy = reply
    model = {"price": {"input": 1, "output": 10}}
    run = counting("--budget-usd", 2, provider="openai-compatible", limit=10, concurrency=10, model=model).run
    assert 2 <= run["usage"]["usd"] < 3.01


def test_a_call_that_is_lost_after_a_resume_costs_what_the_earlier_ones_did(server, counting, dualexam):
    server.policy = lambda asked: chat({"prompt_tokens": 1, "completion_tokens": 100_000})
    counting("--budget-usd", 1, provider="openai-compatible", limit=10, model={"price": {"output": 10}})
    server.policy = lambda asked: Raw(0)
    assert dualexam("resume", "latest", "--budget-usd", 3, "--json").run["usage"]["estimated_total_usd"] == 3
    assert len(server.asked) == 3


def test_the_flags_cap_a_run_and_its_resumption(server, counting, dualexam):
    server.policy = players.counter
    run = counting("--budget-usd", 1, limit=10, model=BY_THE_CALL, concurrency=10).run
    assert len(server.asked) == 2
    assert run["reason_code"] == "budget_usd"
    assert "--budget-usd DOLLARS" in dualexam("report").out
    assert dualexam("resume", "latest", "--budget-usd", 1.5, "--json").run["usage"]["usd"] == 1.5
    assert counting("--budget-tokens", 2000, limit=10).run["usage"]["calls"] == 2


@pytest.mark.parametrize("fault", [Raw(0), Raw(200, b'{"output": ['), error(504)])
def test_calls_that_fail_midway_count_for_good(server, counting, dualexam, fault):
    server.policy = lambda asked: fault
    usage = counting("--budget-usd", 1, model=BY_THE_CALL).run["usage"]
    assert len(server.asked) == 2
    assert usage["estimated"]["calls"] == 2
    assert usage["estimated_total_usd"] == 1
    assert dualexam("resume", "latest").status == 1
    assert len(server.asked) == 2
    for form in ("table", "md", "html"):
        assert "about $1.00" in dualexam("report", "--format", form).out.replace("\\", "")


@pytest.mark.parametrize("fault", [error(429, headers={"Retry-After": "0"}), error(500), error(503)])
def test_calls_that_are_turned_away_cost_nothing(server, counting, fault):
    server.policy = lambda asked: fault if len(server.asked) < 4 else Answer([("finish", {})])
    usage = counting("--budget-usd", 1, limit=1, model=BY_THE_CALL).run["usage"]
    assert usage["usd"] == 0.5
    assert "estimated" not in usage


@pytest.mark.parametrize("usage", [None, {}, {"prompt_tokens": None}, {"prompt_tokens": 0}, {"prompt_tokens": -5}])
def test_replies_with_no_usable_count_spend_a_token_cap(server, counting, usage):
    server.policy = lambda asked: chat(usage)
    run = counting("--budget-tokens", 1000, provider="openai-compatible", limit=10).run
    assert run["status"] == "stopped"
    assert len(server.asked) == 2
    assert run["usage"]["usd"] is None
    assert run["usage"]["estimated"]["tokens"] >= 1000
    assert run["usage"]["estimated_total_usd"] > 0


def test_calls_in_flight_at_a_kill_count_after_it(server, command, dualexam, write, spec):
    arrived, released = threading.Barrier(4, timeout=60), threading.Event()
    server.policy = lambda asked: (arrived.wait(), released.wait(60), Raw(0))[-1]
    write("model.yaml", {"agent": server.model(**BY_THE_CALL), "concurrency": 3, "budget": {"usd": 2}})
    with subprocess.Popen([*command, "agent", "--config", "model.yaml", "--spec", spec("counter")]) as process:
        try:
            arrived.wait()
        finally:
            process.kill()
            released.set()
    assert dualexam("report", "--json").run["usage"]["estimated_total_usd"] == 1.5
    server.policy = players.counter
    assert dualexam("resume", "latest", "--json").run["usage"]["estimated_total_usd"] == 2
    assert len(server.asked) == 4


def test_a_response_that_unpacks_past_the_limit_is_refused(server, counting, monkeypatch):
    monkeypatch.setattr(connections, "MAX_RESPONSE_BYTES", 100_000)
    server.policy = lambda asked: Raw(200, gzip.compress(b" " * 200_000), {"Content-Encoding": "gzip"})
    assert "larger than the limit" in counting(limit=1).run["episodes"][0]["reason"]


@pytest.mark.parametrize(
    ("more", "inputs", "outputs", "cached"),
    [
        ({"completion_tokens_details": {"reasoning_tokens": 15}, "total_tokens": 120}, 100, 20, 0),
        ({"completion_tokens_details": {"reasoning_tokens": 15}, "total_tokens": 135}, 100, 35, 0),
        ({"completion_tokens_details": {"reasoning_tokens": 900}}, 100, 920, 0),
        ({"total_tokens": 500}, 100, 400, 0),
        ({"completion_tokens": None, "total_tokens": 130, "prompt_tokens_details": None}, 100, 30, 0),
        ({"prompt_cache_hit_tokens": 64}, 100, 20, 64),
        ({"cached_tokens": 64}, 100, 20, 64),
        ({"cache_read_input_tokens": 900}, 1000, 20, 900),
    ],
)
def test_each_servers_counts_come_to_the_same_usage(more, inputs, outputs, cached):
    usage = openai_usage({"prompt_tokens": 100, "completion_tokens": 20} | more)
    assert usage.input_tokens == inputs
    assert usage.output_tokens == outputs
    assert usage.cached_tokens == cached


def test_a_cost_that_the_server_states_is_taken():
    assert stated_cost({"cost": 0.25}) == 0.25
    assert stated_cost({"cost": 0.01, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.24}}) == 0.25
    assert stated_cost({"cost_in_usd_ticks": 2_500_000_000}) == 0.25
    assert stated_cost({"cost": None}) is None


@pytest.mark.parametrize(("tier", "usd"), [("default", 1.25), ("flex", 0.625), ("priority", 2.5), ("novel", None)])
def test_a_service_tier_has_its_own_price(tier, usd):
    prices = Prices(OpenAISettings(provider="openai", model="gpt-5"))
    assert prices.priced(Usage(input_tokens=10**6, service_tier=tier)).usd == usd


@pytest.mark.parametrize(("model", "has_price"), [("deepseek-flash", False), ("gpt-oss-120b", False), ("gpt-5", True)])
def test_a_model_on_your_own_server_does_not_get_a_hosted_namesakes_price(model, has_price):
    settings = CompatibleSettings(provider="openai-compatible", model=model, base_url="http://127.0.0.1:9/v1")
    assert (Prices(settings).source is not None) == has_price


def test_a_long_retry_after_is_shown(server, counting, monkeypatch):
    monkeypatch.setattr("dualexam.providers.caller.MIN_LOGGED_WAIT_S", 0.01)
    wait = error(429, "slow down", headers={"retry-after-ms": "20"})
    server.policy = lambda asked: wait if len(server.asked) == 1 else Answer([("finish", {})])
    assert "before a retry, as the provider asks: HTTP 429: slow down" in counting(limit=1).err


def test_a_smoke_run_does_not_shrink_the_forecast(server, counting):
    server.policy = players.counter
    counting(limit=3, model=BY_THE_CALL, episode_budget={"steps": 1})
    (plan,) = counting("--dry-run", limit=10, model=BY_THE_CALL).json["plans"]
    spent = counting(limit=10, model=BY_THE_CALL).run["usage"]["usd"]
    assert plan["usd_range"][0] < spent < plan["usd_range"][1] == 10 * 12 * 0.5
    assert plan["usd"] == pytest.approx(spent, rel=0.3)
    (again,) = counting("--dry-run", limit=10, model=BY_THE_CALL).json["plans"]
    assert again["usd"] == pytest.approx(spent)


def test_a_forecast_counts_only_the_cases_that_its_figures_are_for(counting):
    (plan,) = counting("--dry-run", edits=[(":Counter", ":NeedsEngine")]).json["plans"]
    assert plan["cases"] == []
    assert plan["episodes"] == 0
    assert len(plan["left_out"]) == 2


def test_base_url_names_a_server_and_can_move_it_at_a_resume(server, dualexam, write, spec):
    server.policy = players.counter
    settings = server.model("openai-compatible", retries=0)
    address = settings.pop("base_url")
    with socket.create_server(("127.0.0.1", 0)) as closed:
        nowhere = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
    write("model.yaml", {"agent": settings})
    flags = "--spec", spec("counter"), "--limit", 1, "--json"
    assert dualexam("agent", "--config", "model.yaml", "--base-url", nowhere, *flags).run["coverage"]["invalid"] == 1
    assert dualexam("resume", "latest", "--base-url", address, "--json").run["coverage"]["scored"] == 1
    assert "this run has none" in dualexam("agent", "--agent", "noop", "--base-url", address, *flags).err
