"""The three video services: Google's two through its real SDK, and Seedance."""

import json
import signal
import subprocess
import threading
import time

import numpy as np
import pytest
from loopback import KEY, RUNNING, Answer, Raw, error, players

from dualexam.media import images, video

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

PROVIDERS = ["google-video", "veo", "seedance"]
PRICES = {"google-video": None, "veo": {"second": 0.25}, "seedance": {"output": 10}}
ONE_JOB = {"google-video": (1000 * 1.5 + 100 * 9 + 17_000 * 12) / 1e6, "veo": 4 * 0.25, "seedance": 0.864}
SPEC = """
id: ours/flags
track: wm
category: game
environment: minesweeper
cases: 1
initial: {width: 9, height: 9, opened: false}
instruction: Show it after this click.
script: [{action: {name: flag, cell: B2}, seconds: 2}, {action: {name: flag, cell: G7}, seconds: 2}]
goals: [{id: effect, facts: change}]
"""
STILL = Answer(video=video.encode([np.zeros((36, 64, 3), np.uint8)] * 2, 1).read())


def painter(asked):
    return players.filmed(players.flag_painter(asked), asked)


def in_turn(*answers, then=None):
    waiting = list(answers)
    return lambda _: waiting.pop(0) if waiting else then


@pytest.fixture
def arguments(server, write):
    def prepare(provider, spec=SPEC, config=None, **settings):
        write("video.yaml", {"generator": server.model(provider, price=PRICES[provider], **settings), **(config or {})})
        return ["wm", "--config", "video.yaml", "--spec", str(write("spec.yaml", spec)), "--json"]

    return prepare


@pytest.fixture
def run(dualexam, arguments):
    return lambda provider, *rest, **settings: dualexam(*arguments(provider, *rest, **settings))


def events(dualexam, kind):
    found = dualexam("transcript", "latest", "--json").json["episodes"][0]["events"]
    return [event for event in found if event["kind"] == kind]


@pytest.mark.parametrize(("provider", "duration"), [("google-video", 3), ("veo", 4), ("seedance", 4)])
def test_each_clip_starts_from_the_last_and_is_recorded_and_paid_once(server, dualexam, run, provider, duration):
    server.policy, server.on_poll = painter, in_turn(RUNNING, RUNNING)
    done = run(provider)
    assert done.status == 0
    assert done.run["episodes"][0]["score"] == 100
    assert len(server.asked) == 2
    assert len(server.polled) == 4
    assert done.run["usage"]["calls"] == 2
    assert done.run["usage"]["usd"] == pytest.approx(2 * ONE_JOB[provider])
    first, second = events(dualexam, "generated")
    assert images.from_bytes(server.asked[1].images[0]).sha256 == first["frames"][0]["sha256"]
    notes = second["generation"]["notes"]
    assert notes["step_seconds"] == 2
    assert notes["duration"] == duration
    assert notes["prompt"] == server.asked[1].last_text
    assert f'"seed": {notes["seed"]}' in json.dumps(server.asked[1].body)
    assert notes.get("rewritten_prompt") == (f"Cinematic. {notes['prompt']}" if provider == "seedance" else None)
    assert [event["job"].rpartition("/")[2] for event in events(dualexam, "ordered")] == list(server.jobs)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_failed_polls_and_downloads_order_nothing(server, run, provider):
    html = Raw(200, b"<html>Bad gateway</html>", {"Content-Type": "text/html"})
    faults = [error(500), error(429, headers={"Retry-After": "0"}), Raw(0), html, Raw(200, b'{"id": "x", "sta')]
    server.policy, server.on_poll = lambda asked: STILL, in_turn(*faults)
    server.on_download = in_turn(Raw(404), Raw(0), Raw(200, STILL.video[:100]))
    extra = {"response_format": {"delivery": "uri"}} if provider == "google-video" else {}
    usage = run(provider, retries=8, extra_body=extra).run["usage"]
    assert len(server.asked) == 2
    assert usage["usd"] == pytest.approx(2 * ONE_JOB[provider])
    assert usage["failed_calls"] == (5 if provider == "veo" else 8)
    assert len(server.polled) == 2 + usage["failed_calls"]  # The SDK added no retry of its own.


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_job_that_failed_or_is_unknown_is_ordered_again(server, dualexam, run, provider):
    server.policy = in_turn(Answer(stop="failed"), then=STILL)
    server.on_poll = in_turn(None, error(404, status="NOT_FOUND"))
    assert run(provider).run["episodes"][0]["outcome"] == "scored"
    assert len(server.asked) == 4
    failed, unknown = (event["reason"] for event in events(dualexam, "failed"))
    assert "billed" not in failed
    assert "may have been billed" in unknown


def test_an_expired_job_is_ordered_again_and_a_proxys_404_orders_nothing(server, run):
    server.policy = in_turn(Answer(stop="expired"), then=STILL)
    server.on_poll = in_turn(None, Raw(404, b"<html>Not found</html>"))
    assert run("seedance").run["status"] == "stopped"
    assert len(server.asked) == 2


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize(
    ("answer", "outcome"),
    [(Answer(stop="blocked"), "unsupported"), (Answer(stop="empty"), "invalid"), (Answer(video=b"junk"), "invalid")],
    ids=["blocked", "empty", "junk"],
)
def test_no_video_is_no_score_and_no_second_order(server, run, provider, answer, outcome):
    server.policy = lambda asked: answer
    (episode,) = run(provider, retries=1).run["episodes"]
    assert episode["outcome"] == outcome
    assert episode["score"] is None
    assert len(server.asked) == 1


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize("fault", [error(500), Raw(0), Raw(200, b"{}")], ids=["500", "dropped", "empty"])
def test_an_order_that_may_have_been_taken_is_not_sent_again(server, run, provider, fault):
    server.policy = in_turn(error(429, headers={"Retry-After": "0"}), error(503), fault, then=STILL)
    (episode,) = run(provider).run["episodes"]
    assert "may have been taken and billed" in episode["reason"]
    assert len(server.asked) == 3


@pytest.mark.parametrize(
    ("provider", "fault"),
    [
        ("google-video", error(400, "API key not valid.", details=[{"reason": "API_KEY_INVALID"}])),
        ("google-video", error(404, "No such model.", code="not_found")),
        ("veo", error(403, "Billing is disabled.", status="PERMISSION_DENIED")),
        ("seedance", error(403, code="AccountOverdueError")),
        ("seedance", error(429, code="SetLimitExceeded")),
    ],
)
def test_a_fault_of_the_account_stops_the_run(server, run, provider, fault):
    server.policy = lambda asked: fault
    done = run(provider)
    assert done.status == 1
    assert done.run["status"] == "stopped"
    assert len(server.asked) == 1
    assert KEY not in done.out


def test_a_video_with_no_price_has_an_unknown_cost(server, dualexam, write):
    server.policy = lambda asked: STILL
    write("veo.yaml", {"generator": server.model("veo")})
    assert dualexam("wm", "--config", "veo.yaml", "--spec", write("s.yaml", SPEC), "--json").run["usage"]["usd"] is None


def test_a_photo_is_padded_to_a_shape_on_offer_and_a_long_step_is_drawn_in_parts(server, dualexam, write, tmp_path):
    (tmp_path / "a.png").write_bytes(images.encode(np.full((1500, 2000, 3), 200, np.uint8)).read())
    spec = {"id": "ours/door", "track": "wm", "category": "daily-life", "photo": "a.png"}
    spec |= {"script": [{"prompt": "Open it.", "seconds": 11}], "goals": [{"id": "door", "at_end": "Is it open?"}]}
    verdict = Answer([("verdict", {"reason": "It is.", "answer": "yes"})])
    server.policy = lambda asked: STILL if asked.api == "veo" else verdict
    write("veo.yaml", {"generator": server.model("veo", price={"second": 1}), "judge": server.model("google")})
    command = ["wm", "--config", "veo.yaml", "--spec", write("s.yaml", spec), "--json"]
    assert "12 s of video" in dualexam(*command, "--dry-run").out
    assert dualexam(*command).run["episodes"][0]["score"] == 100
    assert [asked.body["parameters"]["durationSeconds"] for asked in server.asked[:2]] == [6, 6]
    sent = images.decode(images.from_bytes(server.asked[0].images[0]))
    assert sent.shape == (1080, 1920, 3)
    assert sent[540, 239, 0] == 0
    assert sent[540, 240, 0] == 200
    resized = events(dualexam, "generated")[0]["generation"]["notes"]["resized"]
    assert resized == {"from": [2000, 1500], "to": [1440, 1080], "padding": [240, 0, 240, 0]}


def test_a_job_that_spends_the_budget_is_collected_and_no_other_is_ordered_beside_it(server, run):
    server.policy = lambda asked: STILL
    server.on_poll = lambda job: RUNNING if len(server.polled) < 5 else None
    done = run("seedance", SPEC, {"budget": {"usd": 0.5}, "repeats": 2})
    assert done.run["status"] == "stopped"
    assert len(server.asked) == 1
    assert done.run["usage"]["usd"] == 0.864


@pytest.mark.parametrize(("provider", "number"), [("veo", signal.SIGKILL), ("seedance", signal.SIGINT)])
def test_a_run_ended_between_order_and_collection_orders_nothing_twice(
    server, dualexam, command, arguments, provider, number
):
    waiting = threading.Event()
    server.policy = painter
    server.on_poll = lambda job: (waiting.set() or RUNNING) if len(server.jobs) == 2 else None
    with subprocess.Popen([*command, *arguments(provider)], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            while not waiting.wait(0.1):
                assert process.poll() is None
        finally:
            process.send_signal(number)
        process.communicate(timeout=120)
    assert process.returncode == (-signal.SIGKILL if number == signal.SIGKILL else 1)
    server.on_poll = lambda job: None
    resumed = dualexam("resume", "latest", "--json").run
    assert resumed["episodes"][0]["score"] == 100
    assert resumed["episodes"][0]["attempt"] == 1
    assert len(server.asked) == 2
    assert resumed["usage"]["usd"] == pytest.approx(2 * ONE_JOB[provider])


def test_a_resume_collects_the_jobs_that_spent_the_budget(server, dualexam, command, arguments):
    server.policy, server.on_poll = lambda asked: STILL, lambda job: RUNNING
    given = arguments("seedance", SPEC, {"budget": {"usd": 0.5}, "repeats": 6})
    with subprocess.Popen([*command, *given], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not server.polled:
                assert process.poll() is None
                time.sleep(0.1)
        finally:
            process.kill()
    server.on_poll = lambda job: None
    usage = dualexam("resume", "latest", "--json").run["usage"]
    assert len(server.asked) == 1
    assert usage["calls"] == 1
    assert "estimated" not in usage


def test_a_dry_run_prices_the_seconds_that_will_be_billed_and_calls_nothing(server, dualexam, arguments):
    (plan,) = dualexam(*arguments("veo"), "--dry-run").json["plans"]
    assert plan["calls"] == 2
    assert plan["usd"] == 2 * 4 * 0.25
    assert plan["missing"] == []
    assert server.asked == []


def test_a_dry_run_counts_the_questions_that_each_judge_is_then_asked(server, dualexam, arguments):
    verdict = Answer([("verdict", {"reason": "It is.", "answer": "yes"})])
    server.policy = lambda asked: STILL if asked.api == "veo" else verdict
    judges = {"evidence": "judge", "judge": [server.model("google"), server.model("openai")]}
    command = arguments("veo", SPEC, judges)
    (plan,) = dualexam(*command, "--dry-run").json["plans"]
    assert dualexam(*command).status == 0
    assert plan["most_calls"] == len(server.asked)
    assert len(server.asked) > 2


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (None, "gcloud auth application-default login"),
        ("{", "holds no usable credentials"),
        ({"type": "external_account"}, "neither a service account's nor a user's"),
        ({"type": "authorized_user", "client_id": "a", "client_secret": "b", "refresh_token": "c"}, None),
    ],
)
def test_veo_takes_credentials_only_from_where_the_user_put_them(dualexam, arguments, write, content, problem):
    if content:
        write("gcloud/application_default_credentials.json", content)
    (plan,) = dualexam(*arguments("veo", api_key_env=None), "--dry-run").json["plans"]
    assert [problem in missing for missing in plan["missing"]] == [True] * bool(problem)
