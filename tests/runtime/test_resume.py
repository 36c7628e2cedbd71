import json
import sqlite3
from pathlib import Path

import pytest
from loopback import Answer, Raw, error, players

from dualexam.runtime import episode as clock
from dualexam.tracks.agent import scoring as agent_scores

PRICE = {"price": {"call": 1}}


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def failing_from(server, count, fault):
    server.policy = lambda asked: fault if len(server.asked) >= count else players.counter(asked)


def test_resuming_a_finished_run_prints_its_results_and_calls_nothing(server, counting, dualexam, monkeypatch):
    server.policy = lambda asked: Answer([("finish", {})])
    done = counting()
    monkeypatch.delenv("LOOPBACK_KEY")
    again = dualexam("resume", done.run["id"][:4], "--json")
    assert again.status == 0
    assert again.json == done.json
    assert len(server.asked) == 2


def test_an_invalid_episode_goes_on_from_its_stored_replies(server, counting, dualexam):
    failing_from(server, 3, error(500))
    assert counting(limit=1, model={"retries": 0}).run["coverage"]["invalid"] == 1
    server.policy = players.counter
    run = dualexam("resume", "latest", "--json").run
    assert server.asked[3].body == server.asked[2].body
    assert run["episodes"][0]["score"] == 100
    assert run["episodes"][0]["attempt"] == 1
    assert run["usage"]["calls"] == len(server.asked) - 1
    assert run["usage"]["failed_calls"] == 1
    (episode,) = dualexam("transcript", "latest", "--json").json["episodes"]
    assert [each["grade"]["outcome"] for each in episode["gradings"]] == ["invalid", "scored"]
    assert [event["versions"]["environment"] for event in episode["events"] if event["kind"] == "began"] == ["1", "1"]


@pytest.mark.parametrize(("world", "cause"), [("Unrepeatable", "does not replay"), ("Drifting", "differs at step 0")])
def test_a_world_that_cannot_be_restored_starts_a_new_attempt_and_says_the_cost(
    server, counting, dualexam, monkeypatch, world, cause
):
    failing_from(server, 3, error(402))
    counting(limit=1, model=PRICE, edits=[(":Counter", f":{world}")])
    server.policy = players.counter
    monkeypatch.setenv("DRIFT", "1")
    done = dualexam("resume", "latest", "--json")
    assert done.run["episodes"][0]["score"] == 100
    assert done.run["episodes"][0]["attempt"] == 2
    assert cause in done.err
    assert "2 calls ($2.00) still count" in done.err
    assert done.run["usage"]["usd"] == len(server.asked) - 1


@pytest.mark.parametrize(
    ("cap", "flag", "more"), [({"usd": 12}, "--budget-usd", 99), ({"tokens": 12_600}, "--budget-tokens", 10**6)]
)
def test_a_spent_budget_stops_the_run_until_it_is_raised(server, counting, dualexam, cap, flag, more):
    server.policy = players.counter
    done = counting(limit=10, model=PRICE, budget=cap, concurrency=4)
    assert done.status == 1
    assert done.run["status"] == "stopped"
    assert len(server.asked) == 12
    assert done.run["usage"]["usd"] == 12
    assert dualexam("resume", "latest").status == 1
    assert len(server.asked) == 12
    run = dualexam("resume", "latest", flag, more, "--concurrency", 3, "--json").run
    assert run["indices"]["case_weighted"]["bounds"] == [100, 100]
    assert run["usage"]["calls"] == len(server.asked)
    assert [launch["concurrency"] for launch in run["provenance"]["launches"]] == [4, 4, 3]


def test_a_stopped_run_keeps_the_step_that_its_last_reply_took(server, counting, dualexam):
    server.policy = players.counter
    assert counting(limit=1, model=PRICE, budget={"usd": 2}).run["status"] == "stopped"
    (episode,) = dualexam("transcript", "latest", "--json").json["episodes"]
    assert [(event["kind"], event["step"]) for event in episode["events"][-2:]] == [("replied", 2), ("stepped", 2)]


def test_budget_concurrency_and_retries_may_change_in_the_file(server, counting, dualexam):
    server.policy = players.counter
    counting(model=PRICE | {"retries": 1}, budget={"usd": 1}, concurrency=1)
    for old, new in (
        ('"usd": 1', '"usd": 50'),
        ('"concurrency": 1', '"concurrency": 2'),
        ('"retries": 1', '"retries": 4'),
    ):
        edit("model.yaml", old, new)
    run = dualexam("resume", "latest", "--json").run
    assert run["status"] == "finished"
    assert run["provenance"]["launches"][-1]["budget"] == {"usd": 50}


@pytest.mark.parametrize(
    ("path", "old", "new", "difference"),
    [
        ("model.yaml", "gpt-6-astra", "gpt-5.6-sol", 'model: was "gpt-6-astra", is "gpt-5.6-sol"'),
        ("model.yaml", '"provider"', '"effort": "low", "provider"', 'effort: was null, is "low"'),
        ("model.yaml", '"name"', '"episode_budget": {"steps": 2}, "name"', "episode_budget.steps: was null, is 2"),
        ("counter.yaml", "steps: 11", "steps: 20", "counter/exact: spec.budget.steps: was 11, is 20"),
    ],
)
def test_a_changed_model_or_case_is_refused_with_the_difference(server, counting, dualexam, path, old, new, difference):
    failing_from(server, 1, error(402))
    counting(concurrency=1, edits=[("steps: 12", "steps: 11")])
    edit(path, old, new)
    done = dualexam("resume", "latest")
    assert done.status == 2
    assert difference in done.err
    assert len(server.asked) == 1


def test_a_run_resumes_without_its_files(server, counting, dualexam):
    failing_from(server, 2, error(402))
    counting(edits=[("steps: 12", "steps: 11")])
    Path("model.yaml").unlink()
    Path("counter.yaml").unlink()
    server.policy = players.counter
    assert dualexam("resume", "latest", "--json").run["coverage"]["scored"] == 2


def test_an_unknown_cost_is_shown_as_unknown_and_cannot_be_capped(server, counting, dualexam):
    server.policy = players.counter
    refused = counting(model={"model": "unheard-of"}, budget={"usd": 5})
    assert refused.status == 2
    assert refused.json["error"]["code"] == "no_price"
    assert server.asked == []
    assert counting(model={"model": "unheard-of"}).run["usage"]["usd"] is None
    assert "unknown" in dualexam("runs").out


def test_a_server_that_reports_no_usage_is_kept_to_a_dollar_budget_by_estimates(server, counting):
    reply = {"choices": [{"message": {"role": "assistant", "content": "Hm."}, "finish_reason": "stop"}]}
    server.policy = lambda asked: Raw(200, json.dumps(reply).encode())
    run = counting(provider="openai-compatible", model={"price": {"output": 2000}}, budget={"usd": 5}).run
    assert run["status"] == "stopped"
    assert run["usage"]["usd"] is None
    assert len(server.asked) == 5


@pytest.mark.parametrize(
    ("budget", "ending", "steps"),
    [({"steps": 2}, "step_limit", 2), ({"tokens": 2000}, "token_limit", 2), ({"seconds": 1e-9}, "time_limit", 1)],
)
def test_a_spent_episode_budget_is_scored(server, counting, budget, ending, steps):
    server.policy = players.counter
    run = counting(limit=1, episode_budget=budget).run
    (episode,) = run["episodes"]
    assert episode["outcome"] == "scored"
    assert episode["ending"] == ending
    assert episode["metrics"]["steps"] == steps
    assert 0 < episode["score"] < 100
    assert run["inventory"]["suite"] == "custom"


def test_a_hung_environment_ends_at_its_time_limit_and_frees_its_slot(server, counting, monkeypatch):
    monkeypatch.setattr(clock, "GRACE_S", 0.2)
    server.policy = lambda asked: (
        Answer([("add", {"amount": 99})]) if len(server.asked) == 1 else players.counter(asked)
    )
    run = counting(concurrency=1, episode_budget={"seconds": 2}).run
    assert {(each["outcome"], each["ending"]) for each in run["episodes"]} == {
        ("invalid", "time_limit"),
        ("scored", "finished"),
    }


def test_a_crash_that_the_actions_reproduce_is_scored(server, counting):
    server.policy = lambda asked: Answer([("add", {"amount": 13})])
    (episode,) = counting(limit=1).run["episodes"]
    assert episode["outcome"] == "scored"
    assert episode["ending"] == "error"
    assert episode["score"] == 0
    assert "unlucky" in episode["reason"]


def test_cases_that_cannot_run_here_stop_the_command_unless_partial_is_allowed(server, counting, dualexam, monkeypatch):
    server.policy, edits = players.counter, [(":Counter", ":NeedsEngine")]
    refused = counting(edits=edits)
    assert refused.status == 2
    assert "apt-get install engine" in refused.err
    assert not Path("results").exists()
    assert counting("--allow-partial", edits=edits).run["coverage"]["unsupported"] == 2
    monkeypatch.setenv("ENGINE_INSTALLED", "1")
    assert dualexam("resume", "latest", "--json").run["coverage"]["scored"] == 2


def test_repeats_are_averaged_within_a_case_and_draw_different_seeds(dualexam, spec):
    run = dualexam(
        "agent",
        "--agent",
        "random",
        "--spec",
        spec("counter", ("steps: 12", "steps: 2")),
        "--repeats",
        4,
        "--limit",
        2,
        "--json",
    ).run
    assert [episode["repeat"] for episode in run["episodes"]] == [1, 2, 3, 4] * 2
    scored = [episode["score"] for episode in run["episodes"]]
    assert len(set(scored[:4])) > 1
    assert run["coverage"]["scored"] == 2
    assert run["categories"][0]["score"] == pytest.approx(sum(scored) / 8)


def test_rescore_mends_a_wrong_grade_with_no_call_and_keeps_the_earlier_one(server, counting, dualexam, monkeypatch):
    server.policy = players.counter
    with monkeypatch.context() as faulty_grader:
        faulty_grader.setattr(agent_scores, "_progress", lambda trace, goal: 0.0)
        assert counting(limit=1, episode_budget={"steps": 1}).run["episodes"][0]["score"] == 0
    done = dualexam("rescore", "latest", "--json")
    (mended,) = (episode["score"] for episode in done.run["episodes"])
    assert mended > 0
    assert len(server.asked) == 1
    assert "1 changed" in done.err
    (episode,) = dualexam("transcript", "latest", "--json").json["episodes"]
    assert [grading["grade"]["score"] for grading in episode["gradings"]] == [0, mended]


def test_a_dry_run_calls_nothing_and_projects_from_an_earlier_run(server, counting, monkeypatch):
    server.policy = players.counter
    (first,) = counting("--dry-run", limit=10, model=PRICE).json["plans"]
    assert len(first["cases"]) == 10
    assert first["most_calls"] == 120
    assert server.asked == []
    assert not Path("results").exists()
    assert counting(limit=10, model=PRICE).run["usage"]["usd"] == pytest.approx(first["usd"], rel=0.25)
    monkeypatch.delenv("LOOPBACK_KEY")
    (second,) = counting("--dry-run", "--repeats", 3, limit=10, model=PRICE).json["plans"]
    assert second["usd"] == pytest.approx(3 * len(server.asked))
    assert "scored episodes of run" in second["basis"]
    assert "LOOPBACK_KEY" in second["missing"][0]


def test_a_crash_that_any_action_would_cause_is_not_the_models(server, counting):
    server.policy = players.counter
    (episode,) = counting(limit=1, edits=[(":Counter", ":Unplugged")]).run["episodes"]
    assert episode["outcome"] == "invalid"
    assert "the simulator is gone" in episode["reason"]


def test_a_world_that_never_closes_keeps_its_score_and_frees_its_slot(server, counting, monkeypatch):
    monkeypatch.setattr(clock, "CLOSE_TIMEOUT_S", 0.2)
    server.policy = players.counter
    run = counting(concurrency=1, edits=[(":Counter", ":NeverCloses")]).run
    assert [episode["score"] for episode in run["episodes"]] == [100, 100]


def test_a_case_that_was_unsupported_and_then_half_played_is_finished(server, counting, dualexam, monkeypatch):
    counting("--allow-partial", limit=1, edits=[(":Counter", ":NeedsEngine")])
    monkeypatch.setenv("ENGINE_INSTALLED", "1")
    failing_from(server, 2, error(402))
    assert dualexam("resume", "latest").status == 1
    server.policy = players.counter
    assert dualexam("resume", "latest", "--json").run["episodes"][0]["score"] == 100


def test_a_price_and_a_cap_can_be_added_to_a_run_that_had_neither(server, counting, dualexam):
    failing_from(server, 3, error(402))
    counting(limit=10, model={"model": "unheard-of"}, concurrency=1)
    edit("model.yaml", '"provider"', '"price": {"input": 1000}, "provider"')  # A dollar a call.
    server.policy = players.counter
    run = dualexam("resume", "latest", "--budget-usd", 5, "--json").run
    assert run["reason"] == "the budget of $5.00 is spent"
    assert run["usage"]["calls"] == 5
    assert run["usage"]["usd"] is None


def test_an_address_from_the_environment_cannot_move_a_run_to_another_server(server, counting, dualexam, monkeypatch):
    failing_from(server, 1, error(402))
    counting(limit=1)
    Path("model.yaml").unlink()
    with sqlite3.connect("results/dualexam.db") as database:  # As if it had begun on the provider's own address.
        database.execute("UPDATE run SET info = json_set(info, '$.model.base_url', NULL)")
    monkeypatch.setenv("OPENAI_BASE_URL", server.model()["base_url"])
    assert "base_url: was null" in dualexam("resume", "latest").err
