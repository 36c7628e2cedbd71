"""Tests of the sandbox: what a command can reach, and the caps on what it can use."""

import os
import socket
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

from dualexam.environments._shared import sandbox
from dualexam.environments._shared.sandbox import Caps, Sandbox, SandboxError, SandboxLayout, python_layout

HOME = "/home/user"
NOBODY = 65534


def run(script, **files):
    """Run a script in a sandbox, and return its exit status, its output and the files that it left."""
    with Sandbox(["bash", "-c", script], SandboxLayout(), {HOME: files}) as sandbox:
        return sandbox.wait(60), sandbox.output(), sandbox.folders[HOME].read_all()


def test_a_command_reads_the_files_it_is_given_and_leaves_others():
    status, output, files = run("mkdir out; tr a-z A-Z <given >out/made; echo done; exit 3", given=b"abc")
    assert status == 3
    assert output == "done\n"
    assert files == {"given": b"abc", "out/made": b"ABC"}


def test_our_loopback_listener_cannot_be_reached():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        script = f"echo hello >/dev/tcp/127.0.0.1/{listener.getsockname()[1]}"
        status, output, _ = run(script)
        assert status == 1
        assert "refused" in output
        assert subprocess.run(["bash", "-c", script]).returncode == 0


def test_our_files_and_variables_are_not_there(tmp_path, monkeypatch):
    monkeypatch.setenv("OURS", "lavender")
    (ours := tmp_path / "ours.txt").write_text("lavender")
    _, output, _ = run(f"cat {ours} {Path(__file__)}; env")
    assert output.count("No such file") == 2
    assert "lavender" not in output


def test_it_has_no_privileges_and_can_write_only_so_much():
    _, output, _ = run("id -u; grep CapEff /proc/self/status; touch /new /dev/new; head -c 70M /dev/zero >big")
    assert output.startswith("1000\nCapEff:\t0000000000000000\n")
    assert output.count("Read-only file system") == 2
    assert "No space left" in output


def test_a_process_cannot_take_more_memory_than_it_is_allowed():
    with Sandbox(["dd", "if=/dev/zero", "of=/dev/null", "bs=200M", "count=1"], SandboxLayout(memory=100)) as sandbox:
        assert sandbox.wait(60) == 1
        assert "memory exhausted" in sandbox.output()


def test_links_pipes_and_huge_files_are_not_read(tmp_path):
    (tmp_path / "ours.txt").write_text("lavender")
    script = f"ln -s {tmp_path}/ours.txt link; ln -s {tmp_path} folder; mkfifo pipe; truncate -s 1T huge; >$'\\xff'"
    with Sandbox(["bash", "-c", script], SandboxLayout()) as sandbox:
        assert sandbox.wait(60) == 0
        home = sandbox.folders[HOME]
        assert home.read_all() == {"link": None, "folder": None, "pipe": None, "huge": None, "\\xff": b""}
        assert home.read("folder/ours.txt") is None


def test_a_flood_of_files_and_folders_is_cut_short():
    _, _, files = run("mkdir -p many $(printf 'd/%.0s' {1..200}); cd many; touch {1..2000}", kept=b"x")
    assert files["kept"] == b"x"
    assert len(files) <= 500


def test_it_outlives_the_thread_that_started_it_and_not_its_closing():
    started = []
    thread = threading.Thread(target=lambda: started.append(Sandbox(["sleep", "600"], SandboxLayout())))
    thread.start()
    thread.join()
    with started[0] as sandbox:
        assert sandbox.wait(0.2) is None
    assert sandbox.wait(0) is not None


@pytest.mark.parametrize("as_nobody", [False, True])
def test_no_process_survives_kill_9(as_nobody):
    if as_nobody and os.getuid() != 0:
        pytest.skip("the other case already ran as an ordinary user")
    program = f"""
import os, sys
from dualexam.environments._shared.sandbox import SandboxLayout, Sandbox
layout = SandboxLayout()
if {as_nobody}:
    os.setgroups([]), os.setgid({NOBODY}), os.setuid({NOBODY})
sandbox = Sandbox(["sh", "-c", "setsid sleep 600 & echo up; sleep 600"], layout)
while not sandbox.output():
    sandbox.wait(0.01)
print(flush=True)
sys.stdin.read()
"""
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as ours:
        assert ours.stdout.readline() == b"\n"
        inside = psutil.Process(ours.pid).children(recursive=True)
        assert len(inside) >= 4
        ours.kill()
        _, alive = psutil.wait_procs(inside, timeout=5)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.parametrize(
    ("script", "message"), [(None, "apt-get install"), ("echo no namespaces >&2", "no namespaces")]
)
def test_without_a_working_bubblewrap_nothing_runs(tmp_path, monkeypatch, script, message):
    if script:
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert message in sandbox.missing()[0]
    with pytest.raises(SandboxError):
        Sandbox(["/bin/sh", "-c", f">{tmp_path}/ran"], SandboxLayout())
    assert not (tmp_path / "ran").exists()


# Each of these asks for little, and only for a while, so that it would do no harm if its cap failed.


def run_with_caps(script, **caps):
    with Sandbox(["bash", "-c", script], python_layout().model_copy(update={"caps": Caps(**caps)})) as sandbox:
        return sandbox.wait(20), sandbox.output(), sandbox.exceeded


@pytest.mark.parametrize("as_nobody", [False, True])
def test_only_so_many_processes_can_be_started(as_nobody):
    if as_nobody and os.getuid() != 0:
        pytest.skip("the other case already ran as an ordinary user")
    program = f"""
import os
from dualexam.environments._shared.sandbox import Caps, SandboxLayout, Sandbox
layout = SandboxLayout(caps=Caps(processes=8))
if {as_nobody}:
    os.setgroups([]), os.setgid({NOBODY}), os.setuid({NOBODY})
with Sandbox(["sh", "-c", "for n in $(seq 30); do sleep 5 & echo started; done"], layout) as sandbox:
    sandbox.wait(20)
    print(sandbox.output())
"""
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert 5 <= output.count("started") < 8
    assert "fork" in output


@pytest.mark.parametrize(("processes", "exceeded"), [(1, None), (4, "more than 100 MiB of memory")])
def test_memory_is_capped_over_all_processes(processes, exceeded):
    hold = f"python -c 'import time; held = b\"x\" * (40 << 20); time.sleep({10 if exceeded else 0.2})'"
    status, _, message = run_with_caps(f"{hold} & " * processes + "wait", memory=100)
    assert message == exceeded
    assert (status == 0) == (not exceeded)


def test_memory_is_seen_in_a_process_whose_first_thread_has_ended():
    hold = (
        "threading.Timer(0.3, lambda: (b'x' * (120 << 20), time.sleep(5))).start(); ctypes.CDLL(None).pthread_exit(0)"
    )
    assert run_with_caps(f'python -c "import ctypes, threading, time; {hold}"', memory=100)[2]


@pytest.mark.parametrize(
    "program",
    [
        "import os; os.memfd_create('held')",
        "import mmap; mmap.mmap(-1, 4096)",
        "import mmap, os; mmap.mmap(os.open('/dev/zero', os.O_RDWR), 4096)",
        "import ctypes; assert ctypes.CDLL(None).shmget(0, 4096, 0o1600) >= 0",
        "import ctypes; assert ctypes.CDLL(None).unshare(0x10000000) == 0",
        "import os; [os.pipe() for _ in range(100)]",
    ],
)
def test_memory_that_no_process_would_be_charged_for_cannot_be_had(program):
    status, output, _ = run_with_caps(f'python -c "{program}"')
    assert status == 1
    assert "OSError" in output or "AssertionError" in output


def test_empty_files_are_capped_too():
    assert run_with_caps("touch {1..200}; sleep 5", files=100)[2] == "more than 100 files"


def test_under_caps_it_has_no_privileges_and_does_not_own_the_machines_devices():
    _, output, _ = run_with_caps(
        "id -u; grep Cap /proc/self/status | cut -f2 | sort -u; test -O /dev/null || echo lent"
    )
    assert output.split() == ["1000", "0000000000000000", "lent"]


def test_python_has_numpy_and_scipy_and_several_processes_and_nothing_else_of_ours():
    program = (
        "import multiprocessing, numpy, scipy.linalg; print(multiprocessing.Pool(2).map(scipy.linalg.det, [[[3]]]))"
    )
    others = 'for name in dualexam pydantic pytest; do python -c "import $name" 2>&1 | tail -1; done'
    _, output, _ = run_with_caps(f"python -c '{program}'; {others}")
    assert "3.0" in output
    assert output.count("ModuleNotFoundError") == 3
