"""Two real workers on loopback, one of them marked for a browser. Only they have the API key."""

import itertools
import logging
import os
import signal
import subprocess
import threading
import time
from pathlib import Path

import dask.config
import postgres
import pytest
import s3fs
from distributed import Client, LocalCluster
from distributed.utils import get_mp_context
from loopback import KEY, error, players
from moto.server import ThreadedMotoServer

from dualexam.runtime.distributed import clusters
from dualexam.store import Store

FLAG_CELLS = Path(__file__).parents[3] / "specs/minesweeper/flag-cells.yaml"
NEEDED = [
    "distributed",
    "dualexam.runtime.distributed.worker",
    "dualexam.tracks.pilot.exam",
    "openai",
    "genai_prices",
    "s3fs",
]
pytestmark = pytest.mark.xdist_group("cluster")


@pytest.fixture(scope="module")
def s3():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
            patch.setenv(name, "dummy")
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        server.start()
        patch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.get_host_and_port()[1]}")
        files = s3fs.S3FileSystem(skip_instance_cache=True, use_listings_cache=False)
        files.mkdir("lab")
        yield files
        server.stop()


@pytest.fixture(scope="module")
def forking(s3):
    """Workers are forked from one process that has imported what they need, since imports would be most of the cost."""
    before = set(os.environ)
    with dask.config.set(clusters._LOCAL_CONFIG | {"distributed.worker.multiprocessing-method": "forkserver"}):
        get_mp_context().set_forkserver_preload(NEEDED)
        yield
    for name in set(os.environ) - before:  # Dask sets some.
        del os.environ[name]


@pytest.fixture(scope="module")
def client(forking):
    with LocalCluster(
        processes=True,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        n_workers=0,
        threads_per_worker=2,
        silence_logs=logging.CRITICAL,
        env={"LOOPBACK_KEY": KEY},
    ) as cluster:
        plain = cluster.new_spec
        cluster.worker_spec["marked"] = plain | {"options": plain["options"] | {"resources": {"browser": 1}}}
        cluster.scale(2)
        with Client(cluster, set_as_default=False) as connected:
            connected.wait_for_workers(2, 120)
            yield connected


@pytest.fixture
def there(client):
    return "--cluster", client.scheduler.address


def pids(client):
    workers = client.scheduler_info()["workers"]
    return {workers[address]["name"]: pid for address, pid in client.run(os.getpid).items()}


def until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def uneven(asked):
    """Gives up on some targets, so that there are results to get wrong."""
    gives_up = "the target is 9" in asked.last_text and "total is 6" in asked.last_text
    return players.act(asked, "finish") if gives_up else players.counter(asked)


def test_killing_a_worker_and_then_the_coordinator_loses_and_doubles_nothing(
    client, there, server, counting, dualexam, command, spec, comparable, monkeypatch
):
    server.policy = uneven
    unbroken, calls = counting("--results", "unbroken", limit=10, concurrency=4).run, len(server.asked)
    assert len({episode["score"] for episode in unbroken["episodes"]}) > 1
    monkeypatch.delenv("LOOPBACK_KEY")

    held = []

    def hold_after(count):
        """From then on each call waits, so that both workers have two in flight."""
        numbers, released = itertools.count(), threading.Event()

        def policy(asked):
            if next(numbers) >= count:
                held.append(asked)
                released.wait(120)
            return uneven(asked)

        held.clear()
        server.policy = policy
        return released

    with postgres.running() as url:
        start = ["agent", "--config", "model.yaml", "--spec", str(spec("counter")), "--store", url, *there]
        going = hold_after(8)
        with subprocess.Popen([*command, *start], stderr=subprocess.PIPE, text=True) as coordinator:
            try:
                until(lambda: len(held) == 4)
                victim = next(pid for name, pid in pids(client).items() if name != "marked")
                os.kill(victim, signal.SIGKILL)
                first, going = going, hold_after(14)
                first.set()
                until(lambda: len(held) >= 2)
            finally:
                coordinator.kill()
            assert "lost its worker, and goes on with another" in coordinator.stderr.read()
        stopped = dualexam("report", "--store", url, "--json").run
        assert stopped["status"] == "stopped"
        assert 0 < stopped["coverage"]["scored"] < 10

        # The killed coordinator's calls are answered only once the resumed run is playing the same episodes.
        server.policy = lambda asked: going.set() or uneven(asked)
        resumed = dualexam("resume", "latest", "--store", url, *there, "--json").run
        assert comparable(resumed) == comparable(unbroken)
        assert len(server.asked) - 2 * calls <= 2 + 4  # Only calls in flight were made twice.
        with Store(url=url) as store:
            keys = store.attempts(resumed["id"])
            assert [len(store.gradings(key)) for key in keys] == [1] * 10
        assert dualexam("runs", "--delete", "latest", "--collect", "--store", url).status == 0
        assert dualexam("runs", "--store", url, "--json").json["runs"] == []
    client.wait_for_workers(2, 120)


def test_local_workers_share_a_sqlite_store_and_resume_keeps_to_them(forking, dualexam, spec, own):
    run = ("agent", "--agent", own("Guesser"), "--spec", spec("counter"), "--limit", 4, "--json")
    alone = dualexam(*run, "--results", "alone").run
    Path("broken").touch()
    assert dualexam(*run, "--workers", 2).run["coverage"]["invalid"] == 4
    Path("broken").unlink()
    resumed = dualexam("resume", "latest", "--json").run
    assert resumed["indices"] == alone["indices"]
    assert resumed["usage"]["calls"] == alone["usage"]["calls"]
    assert [launch["workers"] for launch in resumed["provenance"]["launches"]] == [2, 2]


def test_a_budget_holds_across_workers(there, server, counting):
    server.policy = lambda asked: time.sleep(0.02) or players.counter(asked)
    run = counting(*there, limit=10, model={"price": {"call": 1}}, budget={"usd": 9}, concurrency=4).run
    assert run["status"] == "stopped"
    assert run["usage"]["usd"] == 9
    assert len(server.asked) == 9


def test_a_rate_limit_that_one_worker_meets_pauses_them_all(there, server, counting):
    together, times = threading.Barrier(4, timeout=120), []

    def policy(asked):
        times.append(time.monotonic())
        if len(times) <= 4 and together.wait() == 0:
            times.append(time.monotonic())
            return error(429, headers={"retry-after": "2"})
        time.sleep(1.2 * (len(times) <= 5))
        return players.counter(asked)

    server.policy = policy
    run = counting(*there, limit=4, concurrency=4).run
    assert run["coverage"]["scored"] == 4
    assert run["usage"]["failed_calls"] == 1
    assert times[5] - times[4] >= 2


def test_a_key_that_only_the_workers_have_is_never_stored_or_shown(there, server, counting, monkeypatch):
    monkeypatch.delenv("LOOPBACK_KEY")
    monkeypatch.setattr("dualexam.core.secrets._known", frozenset())

    def policy(asked):
        answer = players.counter(asked)
        answer.text = f"Your key is {KEY}."
        return answer if len(server.asked) < 3 else error(402, f"{KEY} has no credit")

    server.policy = policy
    done = counting(*there, concurrency=1)
    stored = b"".join(file.read_bytes() for file in Path("results").glob("dualexam.db*") if file.is_file())
    assert "[hidden] has no credit" in done.run["reason"]
    assert b"Your key is [hidden]" in stored
    assert KEY.encode() not in stored + (done.out + done.err).encode()


def test_a_hung_episode_ends_on_its_worker_and_the_rest_go_on(client, there, server, counting):
    client.run(lambda: setattr(__import__("dualexam.runtime.episode").runtime.episode, "GRACE_S", 0.3))
    server.policy = lambda asked: players.act(asked, "add", amount=99) if len(server.asked) == 1 else uneven(asked)
    run = counting(*there, concurrency=1, edits=[("steps: 12", "steps: 12, seconds: 1")]).run
    ended = sorted((episode["outcome"], episode["ending"]) for episode in run["episodes"])
    assert ended == [("invalid", "time_limit"), ("scored", "finished")]


def test_cases_go_to_the_workers_that_are_marked_for_them(client, there, server, counting, dualexam, plugin, own):
    server.policy = players.counter
    counting(*there, limit=4, edits=[(plugin("Counter"), own("Browsed"))])
    assert {asked.last_text.split()[-1] for asked in server.asked} == {f"{pids(client)['marked']}."}

    on_desktop = {"edits": [(plugin("Counter"), own("OnDesktop"))]}
    refused = counting(*there, **on_desktop).json["error"]["message"]
    assert 'no worker is marked for desktop (start one with: dask worker --resources "desktop=1")' in refused
    assert counting(*there, "--allow-partial", **on_desktop).run["coverage"]["unsupported"] == 2
    assert "no worker is marked for GPU" in counting(*there, needs=["GPU"]).json["error"]["message"]
    assert len(dualexam("runs", "--json").json["runs"]) == 2


def test_a_plugin_that_was_edited_since_the_workers_imported_it_is_refused(there, dualexam, write, spec):
    source = "from dualexam.core import Reply\nclass Mute:\n    def reply(self, conversation): return Reply()\n"
    run = ("agent", "--agent", "mute.py:Mute", "--spec", spec("counter"), "--limit", 1, *there, "--json")
    write("mute.py", source)
    assert dualexam(*run).status == 0
    write("mute.py", f"{source}# Mended.\n")
    message = dualexam(*run).json["error"]["message"]
    assert "mute.py" in message and "Restart them" in message


def test_bad_input_that_a_worker_finds_keeps_its_line_and_starts_no_run(there, counting, monkeypatch):
    problem = counting(*there, model={"api_key_env": "NO_SUCH_KEY"}).json["error"]
    assert problem["code"] == "missing_key"
    assert problem["file"] == "model.yaml"
    assert problem["line"] > 1
    monkeypatch.setenv("DUALEXAM_BLOBS", "memory://only-here")
    assert "does not reach the coordinator" in counting(*there).json["error"]["message"]
    assert not Path("results/dualexam.db").exists()


def test_an_address_with_no_scheduler_is_bad_input(server, counting, monkeypatch):
    monkeypatch.setattr(clusters, "CONNECT_TIMEOUT_S", 0.3)
    for address in (f"127.0.0.1:{server.server_port}", "carrier-pigeon://127.0.0.1:1"):
        assert counting("--cluster", address).json["error"]["code"] == "bad_cluster"


def test_a_matched_pilot_with_blobs_on_s3_gives_the_one_process_results(
    there, s3, dualexam, comparable, monkeypatch, write
):
    write("small.yaml", FLAG_CELLS.read_text().replace("flags: 3", "flags: 1, width: 5, height: 5, mines: 3"))
    pilot = ("pilot", "--generator", "frozen", "--spec", "small.yaml", "--limit", 1, "--matched", "--json")
    alone = dualexam(*pilot, "--results", "alone").run
    monkeypatch.setenv("DUALEXAM_BLOBS", "s3://lab/blobs")
    spread = dualexam(*pilot, *there).run
    assert comparable(spread) == comparable(alone)
    assert len(spread["episodes"]) == 4
    blobs = {file.name for file in Path("alone/blobs").glob("*/*")}
    assert {name.rpartition("/")[2] for name in s3.glob("lab/blobs/??/*")} == blobs != set()

    with Store() as store, store.lock_run(spread["id"]):
        store.blobs.put("0" * 64, lambda: b"no row names it yet")
        assert dualexam("runs", "--collect", "--json").json["collected"] == {"blobs": 0, "bytes": 0, "spared": 1}
    assert dualexam("runs", "--delete", "latest", "--collect", "--json").json["collected"]["blobs"] == len(blobs) + 1
    assert s3.glob("lab/blobs/??/*") == []
