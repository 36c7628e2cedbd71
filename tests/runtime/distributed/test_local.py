import os
import signal
import threading
import time
from collections import Counter
from pathlib import Path

import psutil
import pytest

import dualexam as api
from dualexam.loading.config import Distribution
from dualexam.loading.selection import Selection
from dualexam.runtime.plan import Request, make_plans


def calls():
    """By device, process and session."""
    return Counter(tuple(file.name.split("-")[1:4]) for file in Path().glob("call-*"))


def test_each_device_has_a_process_and_ctrl_c_keeps_their_frames_in_flight(spec, own, write, monkeypatch, capfd):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,5,6")
    cases, hold, ended = (
        spec("short-flags", ("steps: 5", "steps: 2"), ("9, height: 9, mines: 15", "5, height: 5, mines: 3")),
        write("hold", ""),
        threading.Event(),
    )

    def interrupt():
        while len(calls()) < 2:
            if ended.wait(0.05):
                return
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(0.5)
        hold.unlink()

    threading.Thread(target=interrupt, daemon=True).start()
    try:
        (run,) = api.run("wm", own("Pinned"), spec=cases, gpus="1-2").runs
    finally:
        ended.set()
    assert run.status == "stopped"
    assert run.reason == "it was interrupted"
    assert run.provenance.launches[0].gpus == (1, 2)
    assert sorted(device for device, _, _ in calls()) == ["5", "6"]
    assert all(session == pid for _, pid, session in calls())  # So a terminal's Ctrl-C reaches only the coordinator.
    assert not any(psutil.pid_exists(int(pid)) for _, pid, _ in calls())
    out, err = capfd.readouterr()
    assert out == ""
    assert set(err.splitlines()) == {"a plugin's own output"}

    (resumed,) = api.resume(workers=0).runs
    assert resumed.status == "finished"
    assert resumed.coverage.scored == 2
    assert calls().total() == 4


@pytest.mark.parametrize(
    ("config", "flags", "distribution", "concurrency"),
    [
        ({"workers": 16}, None, Distribution(workers=16), 16),
        ({"workers": 16, "concurrency": 3}, None, Distribution(workers=16), 3),
        ({"cluster": "tcp://127.0.0.1:1"}, Distribution(gpus="0-2,5"), Distribution(gpus=(0, 1, 2, 5)), 8),
        ({"gpus": "0-7"}, Distribution(workers=0), None, 8),
    ],
)
def test_a_flag_replaces_the_configs_workers_and_concurrency_follows(spec, config, flags, distribution, concurrency):
    (plan,) = make_plans(Request(Selection("agent", specs=[spec("counter")]), ["noop"], [config], distribution=flags))
    assert plan.config.distribution == distribution
    assert plan.config.concurrency == concurrency


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--gpus", "7-0"], "such as 0-7"),
        (["--gpus", "0-3"], "there is no device 3"),
        (["--gpus", "0", "--workers", "2"], "only one of"),
        (["--workers", "2", "--config", "copies.yaml"], "give --gpus alone"),
    ],
)
def test_workers_that_cannot_be_had_are_bad_input(dualexam, write, spec, monkeypatch, flags, message):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,5")
    write("copies.yaml", {"generator": {"provider": "command", "model": "true", "gpus": [0, 1]}})
    assert message in dualexam("wm", "--spec", spec("short-flags"), *flags, "--json").json["error"]["message"]
