"""Tests of the agent's tools, and of the limits on code that they run. No test here would do harm if a cap failed."""

import socket
import subprocess
from pathlib import Path

import pytest

from dualexam.environments import workflow
from dualexam.environments._shared.workbench import Edit, Read, Run, Search, Workspace, Write
from dualexam.environments._shared.workbench.workspace import ToolError


@pytest.fixture
def workspace():
    return Workspace({"data/a.txt": b"one\ntwo\nthree two\n"})


def test_the_file_tools_and_the_shell_see_the_same_files(workspace):
    workspace.use(Write(path="/tmp/say.sh", text="cat data/a.txt >~/copy; mkdir empty; echo said >&2; exit 4"))
    workspace.use(Edit(path="/home/user/data/a.txt", old="one", new="1"))
    assert workspace.use(Run(command="/tmp/say.sh")) == "said\n[Exit status 4.]"
    assert workspace.use(Read(path="copy", first=1, last=2)) == "   1  1\n   2  two"
    assert workspace.use(Search(text="two", path="data")) == "data/a.txt:2: two\ndata/a.txt:3: three two"
    assert workspace.use(Run(command="rm -r data; ls")) == "copy\nempty\n[Exit status 0.]"
    assert workspace.use(Search(text="1")) == "copy:1: 1"


@pytest.mark.parametrize(
    ("tool", "message"),
    [
        (Read(path="../../etc/hostname"), "reach only"),
        (Read(path=__file__ + "c"), "reach only|no file"),
        (Run(command="ls\0"), "NUL"),
        (Read(path="data"), "no file"),
        (Read(path="data/a.txt", first=4), "has 3"),
        (Search(text="x", path="dat"), "nothing at"),
        (Edit(path="data/a.txt", old="two", new="2"), "2 times"),
        (Write(path="data", text=""), "same name"),
        (Write(path="data/a.txt/b", text=""), "same name"),
        (Write(path=".", text=""), "name of a file"),
        (Write(path="a\0", text=""), "name of a file"),
        (Write(path="é" * 200, text=""), "name of a file"),
        (Write(path="d/" * 20 + "f", text=""), "name of a file"),
    ],
)
def test_a_bad_call_is_refused_and_changes_nothing(workspace, tool, message):
    with pytest.raises(ToolError, match=message):
        workspace.use(tool)
    assert list(workspace.home) == ["data/", "data/a.txt"]


def test_no_reference_can_be_read(workspace):
    reference = Path(workflow.__file__).with_name("tasks") / "hard_limits.py"
    assert reference.is_file()
    look = "find / -path /proc -prune -o \\( -name 'hard_limits*' -o -iname 'dualexam*' \\) -print 2>/dev/null"
    output = workspace.use(Run(command=f"cat {reference} /proc/1/root{reference} 2>/dev/null; {look}; echo looked"))
    assert output == "looked\n[Exit status 0.]"


def test_our_loopback_listener_cannot_be_reached(workspace):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        command = f"echo hello >/dev/tcp/127.0.0.1/{listener.getsockname()[1]}"
        assert workspace.use(Run(command=command)).endswith("[Exit status 1.]")
        with pytest.raises(BlockingIOError):
            listener.accept()
        assert subprocess.run(["bash", "-c", command]).returncode == 0


def test_a_command_is_stopped_in_time_with_all_that_it_started(workspace):
    output = workspace.use(Run(command="echo so far >kept; cat kept; setsid sleep 20 & sleep 20", seconds=1))
    assert output == "so far\n[Stopped after 1 s.]"
    assert workspace.home["kept"] == b"so far\n"


def test_the_agents_shell_has_the_stated_cap_on_processes(workspace):
    output = workspace.use(Run(command="sh -c 'for n in $(seq 50); do sleep 5 & echo started; done'"))
    assert 25 < output.count("started") < 32


def test_output_is_capped_and_shown_by_its_ends(workspace):
    output = workspace.use(Run(command="echo first; head -c 20M /dev/zero"))
    assert output.startswith("first\n")
    assert len(output) < 12_100
    assert "\0" not in output
    assert f"{(8 << 20) - 12_000:,} characters are left out" in output
    assert output.endswith("[Exit status 1.]")


def test_the_disk_is_capped_and_whatever_is_left_the_next_command_starts(workspace):
    assert "No space left" in workspace.use(Run(command="head -c 70M /dev/zero >big"))
    odd = "ln -s /etc link; mkfifo pipe; >$'\\xff'; >'\\xff'; >$(printf '\\xff%.0s' {1..200}); truncate -s 8M s{1..12}"
    output = workspace.use(Run(command=f"{odd}; cd /tmp; touch {{1..600}}"))
    assert "Not kept in /home/user" in output
    assert "link, pipe" in output
    assert "first 500 files and folders in /tmp" in output
    assert sum(map(len, workspace.home.values())) <= 32 << 20
    assert workspace.use(Run(command="ls /tmp | wc -l")).startswith("500\n[Exit status 0.]")
