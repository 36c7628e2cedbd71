"""Gemini as an agent and as an image model, through its real SDK."""

import importlib.util
import json
import time

import pytest
from loopback import Answer, Raw, error, players

import dualexam as api
from dualexam.core import StopRunError
from dualexam.providers.google import google_failure

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

CASE = "minesweeper/flags/02"


def reply(**fields):
    return Raw(200, json.dumps(fields).encode())


def draw(server, **settings):
    model = server.model("google", model="gemini-nano-banana-2.1", **settings)
    return api.run("wm", config={"generator": model}, case=CASE).runs[0]


def test_an_agent_sees_its_pictures_and_sends_its_thought_signatures_back(server, dualexam, write):
    server.policy = players.minesweeper
    model = server.model("google", effort="low", extra_body={"generationConfig": {"topK": 3}})
    write("gemini.yaml", {"agent": model})
    run = dualexam("agent", "--config", "gemini.yaml", "--case", "minesweeper/small-field/01", "--json").run
    calls = len(server.asked)
    assert run["episodes"][0]["score"] == 100
    assert run["provenance"]["served"] == ["gemini-3.8-flash-served"]
    assert [len(asked.images) for asked in server.asked] == list(range(1, calls + 1))
    assert server.asked[1].body["contents"][1]["parts"][-1]["thoughtSignature"].startswith("+//+")
    assert server.asked[0].body["generationConfig"] == {"thinkingConfig": {"thinkingLevel": "LOW"}, "topK": 3}
    assert run["usage"]["input_tokens"] == 1000 * calls
    assert run["usage"]["output_tokens"] == (20 + 30) * calls


@pytest.mark.parametrize("settings", [{}, {"actions": "json"}, {"context": {"tokens": 1000}}], ids=str)
def test_an_agent_plays_in_text_whatever_passing_failures_it_meets(server, counting, settings):
    faults = [error(503), Raw(0), Raw(200, b"<html>"), Raw(200, b""), reply(), reply(candidates=[{"index": 0}])]
    server.policy = lambda asked: faults.pop() if faults else players.counter(asked)
    run = counting(provider="google", limit=1, model={"retries": 6, **settings}).run
    assert run["episodes"][0]["score"] == 100
    assert run["usage"]["failed_calls"] == 6
    assert len(server.asked) == run["usage"]["calls"] + 6


@pytest.mark.parametrize(
    ("answer", "outcome", "ending"),
    [
        (Answer(text="I was about to", stop="length"), "scored", "output_limit"),
        (reply(candidates=[{"finishReason": "MALFORMED_FUNCTION_CALL"}]), "scored", "step_limit"),
        (Answer([("add", {"amount": 0}), ("finish", {})]), "scored", "step_limit"),
        (error(400, "The input token count (9) exceeds the maximum allowed (8)."), "unsupported", "error"),
        (Answer(stop="SAFETY"), "unsupported", "error"),
        (reply(promptFeedback={"blockReason": "OTHER"}), "unsupported", "error"),
        (Answer(stop="MISSING_THOUGHT_SIGNATURE"), "invalid", "error"),
    ],
)
def test_each_way_that_a_reply_ends_has_its_outcome(server, counting, answer, outcome, ending):
    server.policy = lambda asked: answer
    (episode,) = counting(provider="google", limit=1).run["episodes"]
    assert episode["outcome"] == outcome
    assert episode["ending"] == ending


def test_a_rate_limit_is_waited_for_as_its_details_say(server, counting):
    faults = [error(429, status="RESOURCE_EXHAUSTED", details=[{"@type": "RetryInfo", "retryDelay": "0.4s"}])]
    times = []
    server.policy = lambda asked: times.append(time.monotonic()) or (faults.pop() if faults else players.counter(asked))
    assert counting(provider="google", limit=1).run["episodes"][0]["score"] == 100
    assert times[1] - times[0] >= 0.4


def test_a_days_quota_stops_the_run():
    details = [{"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]}]
    assert isinstance(google_failure(429, {"error": {"message": "Quota exceeded", "details": details}}), StopRunError)


def test_each_image_starts_from_the_models_own_last_and_is_priced_as_an_image(server):
    drawn = []
    server.policy = lambda asked: drawn.append(players.flag_painter(asked)) or drawn[-1]
    result = draw(server, history="first_and_last", size="2K")
    assert 0 < result.episodes[0].score < 100
    first = server.asked[0].images[0]
    assert [asked.images for asked in server.asked[1:]] == [[first, answer.image] for answer in drawn[:-1]]
    configs = [asked.body["generationConfig"] for asked in server.asked]
    assert configs[0]["imageConfig"] == {"aspectRatio": "16:9", "imageSize": "2K"}
    assert len({config["seed"] for config in configs}) == 12
    assert result.usage.usd == pytest.approx(12 * (1000 * 1.5 + 50 * 7.5 + 1120 * 30) / 1e6)


@pytest.mark.parametrize(
    ("fault", "outcome", "paid"),
    [
        (Answer(stop="IMAGE_SAFETY"), "unsupported", 1),
        (Answer(stop="NO_IMAGE"), "invalid", 2),
        (Answer(image=b"not a picture"), "invalid", 2),
    ],
)
def test_no_picture_is_no_score_and_what_it_used_is_counted(server, fault, outcome, paid):
    server.policy = lambda asked: fault
    result = draw(server, retries=1)
    assert result.episodes[0].outcome == outcome
    assert result.usage.input_tokens == 1000 * paid


def test_a_name_is_enough_and_a_video_model_is_sent_to_its_provider(server, dualexam, monkeypatch):
    monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", server.model("google")["base_url"])
    monkeypatch.setenv("GEMINI_API_KEY", "not-the-servers-key-1")
    assert "HTTP 401" in dualexam("wm", "--generator", "google:gemini-3-pro-image", "--case", CASE).err
    refused = dualexam("wm", "--generator", "google:gemini-omni-1.1-flash", "--case", CASE)
    assert refused.status == 2
    assert "`google-video`" in refused.err


def test_a_missing_sdk_gives_the_command_that_installs_it(server, dualexam, counting, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name, *rest: None if "genai" in name else find(name, *rest))
    done = counting(provider="google")
    assert done.status == 2
    assert "dualexam install google" in done.json["error"]["message"]
    monkeypatch.setenv("ARK_API_KEY", "a-very-secret-value")
    found = {check["name"]: check for check in dualexam("doctor", "--json").json["checks"]}
    assert all("install google" in found[name]["detail"] for name in ("google", "google-video", "veo"))
    assert found["seedance"]["status"] == "ok"
