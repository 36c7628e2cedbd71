"""Real processes are killed, interrupted and starved of disk, and their runs end as unbroken ones do."""

import json
import os
import random
import resource
import signal
import subprocess
import threading
import time

import pytest
from loopback import players

KILLS = int(os.environ.get("KILLS", "6"))
"""Each starts a process. The full check is KILLS=20, with a few values of KILL_SEED."""
SEED = int(os.environ.get("KILL_SEED", "0"))


def comparable(run):
    episodes = [{key: value for key, value in episode.items() if key != "id"} for episode in run["episodes"]]
    counted = {key: value for key, value in run["usage"].items() if not key.startswith("estimated")}
    usage = counted | {"usd": round(run["usage"]["usd"], 9)}
    return run["status"], run["coverage"], run["indices"], run["categories"], usage, episodes


def clumsy(asked):
    """Makes an invalid move now and then, and at last hits a mine, so that there are results to get wrong."""
    turn = len(asked.images)
    if turn % 5 == 0 or turn > 22:
        return players.act(
            asked, "reveal", cell=f"{'ABCDEFGHI'[turn * 4 % 9]}{turn * 7 % 9 + 1}" if turn > 22 else "Z9"
        )
    return players.minesweeper(asked)


def launch(command, *arguments, **options):
    return subprocess.Popen(
        [*command, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


@pytest.mark.parametrize("track", ["agent", "wm"])
def test_a_run_killed_at_random_moments_ends_as_an_unbroken_one(server, dualexam, write, command, track):
    if track == "agent":
        policy, config, cases = clumsy, {"agent": server.model("anthropic")}, "minesweeper/clear-field"
    else:
        policy, config, cases = (
            players.flag_painter,
            {"generator": server.model(model="gpt-image-2")},
            "minesweeper/flags",
        )
    write("model.yaml", config | {"concurrency": 2, "repeats": 1 + (track == "wm")})
    start = [track, "--config", "model.yaml", "--case", cases, "--json"]
    server.policy = policy
    unbroken, calls = dualexam(*start, "--results", "unbroken").run, len(server.asked)
    assert len({episode["score"] for episode in unbroken["episodes"]}) > 1

    rng, arrived = random.Random(SEED), threading.Semaphore(0)
    server.policy = lambda asked: arrived.release() or policy(asked)
    for kill in range(KILLS):
        arrived = threading.Semaphore(0)
        with launch(command, *(["resume", "latest"] if kill else start)) as process:
            if kill and rng.random() < 0.2:
                time.sleep(rng.uniform(0, 1.5))  # While it opens the store and replays.
            else:
                assert all(arrived.acquire(timeout=120) for _ in range(rng.randint(1, 4)))
                time.sleep(rng.uniform(0, 0.03))
            process.kill()
        assert process.returncode == -signal.SIGKILL

    stopped = dualexam("report", "--json").run
    assert stopped["status"] == "stopped"
    assert 0 < stopped["usage"]["calls"] < calls
    assert comparable(dualexam("resume", "latest", "--json").run) == comparable(unbroken)
    assert len(server.asked) - 2 * calls <= 2 * KILLS  # At most the calls in flight were made twice.


@pytest.fixture
def counter_run(server, write, spec):
    write("model.yaml", {"agent": server.model(), "concurrency": 2})
    return ["agent", "--config", "model.yaml", "--spec", str(spec("counter")), "--json"]


def holding_at(server, count):
    """From this request on, the server waits to be released."""
    reached, released = threading.Event(), threading.Event()

    def policy(asked):
        if len(server.asked) >= count:
            reached.set()
            released.wait(120)
        return players.counter(asked)

    server.policy = policy
    return reached, released


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_keeps_the_replies_in_flight_and_prints_its_results(
    server, dualexam, command, counter_run, number
):
    reached, released = holding_at(server, 15)
    with launch(command, *counter_run) as process:
        assert reached.wait(120)
        process.send_signal(number)
        assert any("Stopping" in line for line in iter(process.stderr.readline, ""))
        released.set()
        out, err = process.communicate(timeout=120)
    (run,) = json.loads(out)["runs"]
    assert process.returncode == 1
    assert run["status"] == "stopped"
    assert "Traceback" not in err
    resumed = dualexam("resume", "latest", "--json").run
    assert resumed["coverage"]["scored"] == 10
    assert resumed["usage"]["calls"] == len(server.asked)


def test_an_interrupted_run_does_not_wait_for_a_call_that_hangs(server, command, counter_run):
    reached, released = holding_at(server, 1)
    with launch(command, *counter_run) as process:
        assert reached.wait(120)
        process.terminate()
        out, _ = process.communicate(timeout=100)
    released.set()
    assert process.returncode == 1
    assert json.loads(out)["runs"][0]["episodes"] == []


@pytest.mark.parametrize("room", [400_000, 700_000])
def test_a_full_disk_stops_the_run_and_loses_nothing_that_was_stored(server, dualexam, command, counter_run, room):
    server.policy = players.counter
    unbroken = dualexam(*counter_run, "--results", "unbroken").run
    with launch(
        command, *counter_run, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    ) as process:
        out, err = process.communicate(timeout=120)
    (run,) = json.loads(out)["runs"]
    assert process.returncode == 1
    assert run["status"] == "stopped"
    assert "Traceback" not in err
    assert "the store cannot be written" in run["reason"]
    assert comparable(dualexam("resume", "latest", "--json").run) == comparable(unbroken)


def test_two_processes_cannot_drive_one_run_but_can_share_a_store(server, dualexam, command, counter_run):
    reached, released = holding_at(server, 5)
    with launch(command, *counter_run) as process:
        assert reached.wait(120)
        (running,) = dualexam("runs", "--json").json["runs"]
        refusals = [dualexam(verb, running["id"], "--json") for verb in ("resume", "rescore")]
        released.set()
        other = dualexam("agent", "--category", "minesweeper", "--agent", "oracle", "--json")
        out, _ = process.communicate(timeout=120)
    assert running["status"] == "running"
    assert [(each.status, each.json["error"]["code"]) for each in refusals] == [(2, "run_in_use")] * 2
    assert other.status == 0
    assert process.returncode == 0
    assert json.loads(out)["runs"][0]["coverage"]["scored"] == 10
