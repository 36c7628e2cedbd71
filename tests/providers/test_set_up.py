"""A model is never blamed for a wrong setting, a small window or a server's quirk."""

import io
import json
from pathlib import Path

import PIL.Image
import pytest
from loopback import Answer, Raw, error, players

from dualexam.core import Conversation, Reply, Text, Turn, Usage
from dualexam.providers.context import check_not_truncated
from dualexam.providers.errors import ContextOverflowError, PromptCutError, failure

OVERFLOW = error(
    400, "This model's maximum context length is 1024 tokens. However, your request has 1890 input tokens."
)
COMPATIBLE = "openai-compatible"
PHOTO_SPEC = {
    "id": "mine/photo",
    "track": "wm",
    "category": "daily-life",
    "photo": "photo.jpg",
    "script": [{"prompt": "Open the door."}],
    "goals": [{"id": "opened", "at_end": "Is the door open?"}],
}
YES = Answer([("verdict", {"reason": "It is open.", "answer": "yes"})])


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (400, "Your input exceeds the context window of this model."),
        (400, "prompt is too long: 210000 tokens > 200000 maximum"),
        (400, "This model's maximum prompt length is 131072 but the request contains 140000 tokens."),
        (400, "Please reduce the length of the messages or completion."),
        (400, "Prompt contains 40000 tokens and 0 draft tokens, too large for model with 32768 maximum context length"),
        (400, "The input (9000 tokens) is longer than the model's context length (8192 tokens)."),
        (400, "The decoder prompt (length 9000) is longer than the maximum model length of 8192."),
        (400, "The number of tokens to keep from the initial prompt is greater than the context length"),
        (400, "Invalid request: Your request exceeded model token limit: 262144"),
        (400, "Input is too long for requested model."),
        (422, "Input validation error: `inputs` must have less than 4096 tokens. Given: 5000"),
        (500, "the request exceeds the available context size, try increasing it"),
        (400, "Input tokens exceed the configured limit of 272000 tokens."),
        (400, "Input length (9000 tokens) exceeds the maximum allowed length (8186 tokens)."),
        (400, "max_tokens must be at least 1, got -53."),
        (400, "too many tokens: total number of tokens in the prompt cannot exceed 4081"),
    ],
)
def test_an_overflow_is_known_however_it_is_worded(status, message):
    assert isinstance(failure(status, {"error": {"message": message}}), ContextOverflowError)


@pytest.mark.parametrize(
    "message", ["3 exceeds the limit of 2 images per context", "Timeout exceeded awaiting headers: context canceled"]
)
def test_another_error_that_speaks_of_a_context_is_no_overflow(message):
    assert not isinstance(failure(400, {"error": {"message": message}}), ContextOverflowError)


@pytest.mark.parametrize("provider", ["openai", COMPATIBLE, "anthropic", "google"])
def test_a_context_that_fills_up_in_play_is_scored_and_not_retried(server, counting, provider):
    server.policy = lambda asked: players.counter(asked) if len(server.asked) == 1 else OVERFLOW
    (episode,) = counting(provider=provider, limit=1).run["episodes"]
    assert episode["outcome"] == "scored"
    assert episode["ending"] == "context_overflow"
    assert len(server.asked) == 2


def test_a_first_prompt_that_does_not_fit_is_unsupported(server, counting):
    server.policy = lambda asked: OVERFLOW if len(server.asked) == 1 else players.counter(asked)
    run = counting(concurrency=1).run
    assert run["status"] == "finished"
    assert {(each["outcome"], each.get("reason_code")) for each in run["episodes"]} == {
        ("unsupported", "context_overflow"),
        ("scored", None),
    }


def test_a_window_that_fits_no_case_stops_the_run_until_it_is_larger(server, counting, dualexam):
    server.policy = lambda asked: OVERFLOW
    run = counting(limit=10, concurrency=1).run
    assert run["reason_code"] == "setup"
    assert len(server.asked) == 5
    assert run["coverage"]["scored"] == 0
    server.policy = players.counter
    assert dualexam("resume", "latest", "--json").run["coverage"]["scored"] == 10


@pytest.mark.parametrize(
    ("cap", "prompt", "turn", "outcomes"),
    [(8192, 900, 1, []), (6000, 2300, 2, []), (500, 7800, 2, ["scored"]), (4000, 9000, 1, ["unsupported"])],
)
def test_the_run_stops_only_if_max_tokens_is_what_leaves_no_room(server, counting, cap, prompt, turn, outcomes):
    said = f"maximum context length is 8192 tokens. However, you requested {cap} output tokens and your prompt "
    refusal = error(400, f"This model's {said}contains {prompt} input tokens.")
    server.policy = lambda asked: refusal if len(server.asked) == turn else players.counter(asked)
    run = counting(provider=COMPATIBLE, limit=1, model={"max_tokens": cap}).run
    assert [each["outcome"] for each in run["episodes"]] == outcomes
    assert ("Lower it" in (run["reason"] or "")) == (not outcomes)


def is_cut(counts, words=10, reasoning=0):
    observation = (Text(text="sixletters " * words),)
    replies = [Reply(usage=Usage(input_tokens=n, output_tokens=300, reasoning_tokens=reasoning)) for n in counts]
    turns = tuple(Turn(observation=observation, reply=reply) for reply in replies[:-1])
    try:
        check_not_truncated(
            Conversation(id="", briefing="", tools=(), turns=turns, observation=observation), replies[-1]
        )
    except PromptCutError:
        return True
    return False


def test_a_cut_prompt_is_told_from_the_servers_counts():
    assert is_cut([1500, 2048, 2048])
    assert is_cut([1500, 2000, 1900])
    assert is_cut([2048], words=3000)
    assert is_cut([2048, 2048, 2048], words=300)
    assert is_cut([1500, 2200, 2900, 3600, 3985, 3422], reasoning=600)
    assert is_cut([4400, 4600, 4800, 4700, 4750])
    assert not is_cut([1620, 1740, 1860, 1782])
    assert not is_cut([1500, 2200, 2900, 3600, 2000], reasoning=600)
    assert not is_cut([2048, 2048, 2048])
    assert not is_cut([1500, 2000, 2500])
    assert not is_cut([1500, 2000, 1900], reasoning=250)
    assert not is_cut([10, 10, 10], words=3000)


def test_a_server_that_cuts_prompts_stops_the_run_and_the_episode_starts_over(server, counting, dualexam):
    def cutting(asked):
        call = {"id": f"c{len(server.asked)}", "function": {"name": "add", "arguments": '{"amount": 1}'}}
        message = {"role": "assistant", "tool_calls": [call], "reasoning_content": "x"}
        server.issued["x"] = True
        usage = {"prompt_tokens": min(200 * len(server.asked), 512), "completion_tokens": 9}
        return Raw(
            200, json.dumps({"choices": [{"finish_reason": "stop", "message": message}], "usage": usage}).encode()
        )

    server.policy = cutting
    run = counting(provider=COMPATIBLE, concurrency=1).run
    assert run["status"] == "stopped"
    assert [each["reason_code"] for each in run["episodes"]] == ["prompt_cut"]
    assert "OLLAMA_CONTEXT_LENGTH" in run["reason"]
    server.policy = players.counter
    episodes = dualexam("resume", "latest", "--json").run["episodes"]
    assert sorted((each["score"], each["attempt"]) for each in episodes) == [(100, 1), (100, 2)]


def test_a_tool_call_that_the_server_cannot_parse_costs_a_step(server, counting):
    broken = error(500, "error parsing tool call: raw='{\"amount\":', err=unexpected end of JSON input")
    server.policy = lambda asked: broken if len(server.asked) == 1 else players.counter(asked)
    (episode,) = counting(provider=COMPATIBLE, limit=1).run["episodes"]
    assert episode["score"] == 100
    assert episode["metrics"]["invalid_actions"] == 1


@pytest.mark.parametrize("model", ["mistral-large", "served-model"])
def test_mistral_is_never_left_with_a_users_message_after_a_tools_result(server, dualexam, write, model):
    def strict(asked):
        roles = " ".join(message["role"] for message in asked.body["messages"])
        is_refused = "tool user" in roles
        return (
            error(400, "Unexpected role 'user' after role 'tool'") if is_refused else Answer([("flag", {"cell": "A1"})])
        )

    server.policy = strict
    write("model.yaml", {"agent": server.model(COMPATIBLE, model=model), "episode_budget": {"steps": 3}})
    run = dualexam("agent", "--config", "model.yaml", "--case", "minesweeper/small-field/01", "--json").run
    assert run["episodes"][0]["ending"] == "step_limit"
    assert run["usage"]["failed_calls"] == 0


def test_claude_has_room_to_think_and_is_cached_on_openrouter(server, counting):
    server.policy = lambda asked: Answer([("finish", {})])
    counting(provider="anthropic", limit=1)
    counting(provider=COMPATIBLE, limit=1, model={"model": "anthropic/claude-opus-5.5"})
    direct, routed = (asked.body for asked in server.asked)
    assert direct["max_tokens"] == 64_000
    assert direct["stream"] is True
    assert routed["cache_control"] == {"type": "ephemeral"}


def test_anthropics_spend_limit_stops_the_run(server, counting):
    limit = error(400, "You have reached your specified API usage limits.", type="invalid_request_error")
    server.policy = lambda asked: players.counter(asked) if len(server.asked) == 1 else limit
    run = counting(provider="anthropic", concurrency=1).run
    assert run["status"] == "stopped"
    assert run["episodes"] == []


@pytest.mark.parametrize(
    ("role", "provider", "setting"),
    [("agent", "anthropic", {"thinking": "disabled"}), ("generator", "veo", {"enhance_prompt": False})],
)
def test_a_setting_that_the_service_refuses_is_refused_first(server, dualexam, write, role, provider, setting):
    done = dualexam("agent", "--config", write("model.yaml", {role: server.model(provider, **setting)}), "--limit", 1)
    assert done.status == 2
    assert "refuses" in done.err


@pytest.fixture
def judged(server, dualexam, write):
    tags = PIL.Image.Exif()
    tags[274] = 6
    PIL.Image.new("RGB", (64, 32), "teal").save("photo.jpg", exif=tags)
    write("spec.yaml", PHOTO_SPEC)
    return lambda *flags: dualexam("wm", "--spec", "spec.yaml", "--generator", "frozen", "--json", *flags)


def test_a_judge_gets_upright_pixels_and_its_cap_can_be_raised(server, dualexam, write, judged):
    server.policy = lambda asked: YES if asked.body["max_tokens"] > 20 else Answer(text="It se", stop="length")
    write("judge.yaml", {"judge": server.model(COMPATIBLE, max_tokens=20)})
    assert "Raise its `max_tokens`" in judged("--config", "judge.yaml").run["episodes"][0]["reason"]
    write("judge.yaml", {"judge": server.model(COMPATIBLE, max_tokens=10)})
    assert "max_tokens: was 20, is 10" in dualexam("resume", "latest").err
    write("judge.yaml", {"judge": server.model(COMPATIBLE, max_tokens=900)})
    (episode,) = dualexam("resume", "latest", "--json").run["episodes"]
    assert episode["score"] == 100
    assert episode["attempt"] == 1
    assert {PIL.Image.open(io.BytesIO(data)).size for data in server.asked[-1].images} == {(32, 64)}


def test_a_judges_earlier_calls_count_once_it_has_a_price(server, dualexam, write, judged):
    server.policy = lambda asked: YES
    config = write("judge.yaml", {"judge": server.model(COMPATIBLE, price=None)})
    judged("--config", config, "--repeats", 3, "--budget-tokens", 1, "--concurrency", 1)
    write("judge.yaml", {"judge": server.model(COMPATIBLE, price={"call": 2})})
    run = dualexam("resume", "latest", "--budget-usd", 2, "--budget-tokens", 10**6, "--json").run
    assert len(server.asked) == 1
    assert run["usage"]["estimated_total_usd"] == 2


def test_one_copy_of_a_judge_serves_every_run_and_is_closed(write, judged):
    source = """
from dualexam.core import Reply, ToolCall
def note(word):
    with open("notes", "a") as file:
        print(word, file=file)
class Judge:
    def prepare(self, cases): note("loaded")
    def close(self): note("closed")
    def reply(self, conversation):
        note("asked")
        return Reply(calls=(ToolCall(name="verdict", arguments='{"reason": "", "answer": "no"}'),))
"""
    assert judged("--generator", "noise", "--judge", f"{write('judge.py', source)}:Judge").status == 0
    assert Path("notes").read_text().split() == ["loaded", "asked", "asked", "closed"]


def test_an_unknown_judge_is_an_error_even_if_no_case_needs_one(dualexam, spec):
    done = dualexam("wm", "--spec", spec("short-flags"), "--generator", "frozen", "--judge", "opnai:gpt")
    assert done.status == 2
    assert "Did you mean 'openai'?" in done.err


def test_a_reason_is_decided_by_its_code_and_not_its_words(dualexam, write, spec):
    source = """
from dualexam.core import UnsupportedError
class Walled:
    def reply(self, conversation): raise UnsupportedError("blocked by a wall")
"""
    run = dualexam("agent", "--agent", f"{write('agent.py', source)}:Walled", "--spec", spec("counter"), "--json").run
    assert run["coverage"]["unsupported"] == 10
    assert run["did_not_play"] == {}
