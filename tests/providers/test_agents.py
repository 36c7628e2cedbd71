"""The three providers, through their real SDKs."""

import itertools
import json

import pytest
from loopback import Answer, players

PROVIDERS = ["openai", "openai-compatible", "anthropic"]
SMALL = "minesweeper/small-field/01"


def play(dualexam, write, model, case=SMALL):
    write("gpt.yaml", {"name": "gpt", "agent": model, "budget": {"usd": 50}})
    return dualexam("agent", "--config", "gpt.yaml", "--case", case, "--json")


@pytest.mark.parametrize("actions", ["tools", "json"])
@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_model_that_reads_the_pictures_wins_at_minesweeper(server, dualexam, write, provider, actions):
    server.policy = players.minesweeper
    done = play(dualexam, write, server.model(provider, actions=actions))
    (episode,), calls = done.run["episodes"], len(server.asked)
    assert done.status == 0
    assert episode["score"] == 100
    assert episode["success"] is True
    assert episode["ending"] == "finished"
    assert [len(asked.images) for asked in server.asked] == list(range(1, calls + 1))
    assert done.run["usage"]["calls"] == calls
    assert done.run["usage"]["input_tokens"] == 1000 * calls
    assert done.run["provenance"]["served"] == [server.model(provider)["model"] + "-served"]
    assert all(bool(asked.body.get("tools")) == (actions == "tools") for asked in server.asked)


def test_a_number_of_over_64_bits_goes_back_to_the_model_as_it_came(server, counting):
    server.policy = lambda asked: players.act(asked, "add", amount=10**30)
    counting(provider="anthropic", limit=1, episode_budget={"steps": 2})
    assert server.asked[-1].body["messages"][1]["content"][-1]["input"] == {"amount": 10**30}


@pytest.mark.parametrize(("provider", "is_sent"), [("openai", True), ("openai-compatible", False)])
def test_only_openai_is_told_the_users_openai_organisation(server, counting, monkeypatch, provider, is_sent):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-of-the-user")
    server.policy = players.counter
    counting(provider=provider, limit=1)
    assert {"org-of-the-user" in asked.headers for asked in server.asked} == {is_sent}


def test_anthropic_can_stream(server, counting):
    server.policy = players.counter
    done = counting(provider="anthropic", model={"stream": True})
    assert done.run["indices"]["case_weighted"]["value"] == 100
    assert all(asked.body["stream"] for asked in server.asked)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_long_episode_is_folded_to_stay_within_the_image_limit(server, dualexam, write, provider):
    server.policy = players.minesweeper
    done = play(dualexam, write, server.model(provider, context={"images": 4}), "minesweeper/clear-field/01")
    assert done.run["episodes"][0]["score"] == 100
    assert [len(asked.images) for asked in server.asked[:8]] == [1, 2, 3, 4, 3, 4, 3, 4]
    assert "You did: reveal" in server.asked[4].texts[0]
    events = dualexam("transcript", "latest", "--json").json["episodes"][0]["events"]
    assert [event["reply"]["folded"] for event in events if event["kind"] == "replied"][:8] == [0, 0, 0, 0, 4, 4, 6, 6]
    assert done.run["provenance"]["model"]["context"]["images"] == 4


def test_the_default_limits_hold_for_an_episode_of_more_than_100_images(server, dualexam, write):
    server.policy = lambda asked: Answer([("unflag", {"cell": "A1"})])
    done = play(dualexam, write, server.model("anthropic"), "minesweeper/mark-mines/01")
    assert done.run["episodes"][0]["ending"] == "step_limit"
    assert len(server.asked) == 120
    assert max(len(asked.images) for asked in server.asked) == 100


@pytest.mark.parametrize("provider", PROVIDERS)
def test_each_request_extends_the_one_before_so_that_caches_hit(server, counting, provider):
    server.policy = players.counter
    counting(provider=provider, limit=1)
    histories = [asked.body.get("input") or asked.body["messages"] for asked in server.asked]
    assert all(later[: len(earlier)] == earlier for earlier, later in itertools.pairwise(histories))
    if provider == "openai":
        assert len({asked.body["prompt_cache_key"] for asked in server.asked}) == 1
    if provider == "anthropic":
        assert server.asked[0].body["cache_control"] == {"type": "ephemeral", "ttl": "5m"}


@pytest.mark.parametrize(
    ("provider", "per_call"),
    [
        ("openai", (300 * 10 + 600 * 1 + 100 * 12.5 + 50 * 50) / 1e6),
        ("anthropic", (300 * 4 + 600 * 0.2 + 100 * 5 + 50 * 20) / 1e6),
    ],
)
def test_cached_tokens_are_counted_once_and_priced_as_cached(server, counting, provider, per_call):
    server.policy = players.counter
    assert counting(provider=provider).run["usage"]["usd"] == pytest.approx(per_call * len(server.asked))


@pytest.mark.parametrize(
    ("provider", "settings", "sent"),
    [
        ("openai", {"effort": "high", "max_tokens": 99}, {"reasoning": {"effort": "high"}, "max_output_tokens": 99}),
        ("openai-compatible", {"max_tokens": 9, "temperature": 0}, {"max_tokens": 9, "temperature": 0}),
        (
            "openai-compatible",
            {"max_tokens": 9, "max_tokens_field": "max_completion_tokens"},
            {"max_completion_tokens": 9},
        ),
        ("openai-compatible", {"extra_body": {"seed": 5}}, {"seed": 5}),
        (
            "anthropic",
            {"thinking": "adaptive", "effort": "max"},
            {"thinking": {"type": "adaptive"}, "output_config": {"effort": "max"}},
        ),
    ],
)
def test_options_are_sent_only_when_they_are_set(server, counting, provider, settings, sent):
    server.policy = lambda asked: Answer([("finish", {})])
    counting(provider=provider, limit=1)
    counting(provider=provider, limit=1, model=settings)
    plain, with_options = (asked.body for asked in server.asked)
    assert {key: value for key, value in with_options.items() if key not in plain} == sent


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize(
    ("slip", "told"),
    [
        (Answer([("add", '{"amount": ')]), "arguments"),
        (Answer([("add", {"amount": 1, "why": "so"})]), "why"),
        (Answer([("ad", {"amount": 1})]), "Did you mean 'add'?"),
        (Answer([("add", {"amount": 1}), ("add", {"amount": 2})]), "2 actions, so none was taken"),
        (Answer([("add", {"amount": 10**30})]), "add 1, 2 or 3."),
        (Answer(text="Let me think \ud83d."), "your reply had none"),
        (Answer([("add", '{"amount": ' + "[" * 199 + "]" * 199 + "}")]), "Invalid action"),
        (Answer(), "your reply had none"),
    ],
)
def test_a_slip_costs_a_step_and_the_model_is_told(server, counting, provider, slip, told):
    server.policy = lambda asked: slip if len(server.asked) == 1 else players.counter(asked)
    (episode,) = counting(provider=provider, limit=1).run["episodes"]
    assert episode["score"] == 100
    assert episode["metrics"]["invalid_actions"] == 1
    assert episode["metrics"]["steps"] == len(server.asked)
    assert told in "\n".join(server.asked[1].texts)


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize(
    ("answer", "ending"), [(Answer(stop="length"), "output_limit"), (Answer(text="No.", stop="refusal"), "refusal")]
)
def test_what_the_model_did_is_scored_with_the_progress_it_made(server, counting, dualexam, provider, answer, ending):
    server.policy = lambda asked: players.counter(asked) if len(server.asked) == 1 else answer
    done = counting(provider=provider, limit=1)
    (episode,), target = done.run["episodes"], int(server.asked[0].last_text.split()[-1].rstrip("."))
    assert done.status == 0
    assert episode["outcome"] == "scored"
    assert episode["ending"] == ending
    assert episode["score"] == pytest.approx(100 * 3 / target)
    assert f"1 {ending}" in dualexam("report").out


def test_the_agent_is_shown_nothing_of_the_state(server, dualexam, write):
    server.policy = lambda asked: Answer([("finish", {})])
    play(dualexam, write, server.model())
    assert server.asked[0].texts == ["Turn 1 of 36."]
    assert not {"hidden_safe", "exploded", "cleared"} & set(json.dumps(server.asked[0].body).replace('"', " ").split())


def test_the_openai_key_is_not_sent_to_another_server_unless_it_is_named(server, counting, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "loopback-secret-7f3a9c51")
    done = counting(provider="openai-compatible", model={"api_key_env": None})
    assert "401" in done.run["reason"]


def test_an_anthropic_address_may_end_in_v1_as_an_openai_one_does(server, counting):
    server.policy = players.counter
    assert counting(provider="anthropic", model={"base_url": server.model()["base_url"]}).run["coverage"]["scored"] == 2
