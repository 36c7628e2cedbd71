"""Outside agents, with the official MCP client."""

import asyncio
import base64
import os
import re
import shlex
import subprocess
import sys
import threading
from pathlib import Path

import httpx2
import numpy as np
import psutil
import pytest
from mcp import Client, StdioServerParameters

from dualexam.core import Conversation, InvalidError
from dualexam.media import images
from dualexam.providers.agents.command import HarnessAgent, HarnessSettings
from dualexam.providers.process import Process

HARNESS = shlex.join([sys.executable, str(Path(__file__).parents[1] / "fixtures/harness.py")])


def text_of(result):
    return "\n".join(part.text for part in result.content if part.type == "text")


def test_the_sdks_client_finishes_cases_over_stdio_from_their_pictures(command, dualexam, spec):
    async def play():
        arguments = [*command[1:], "serve", "--spec", str(spec("button")), "--limit", "2", "--name", "mine"]
        async with Client(StdioServerParameters(command=command[0], args=arguments, env=dict(os.environ))) as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == ["observe", "act"]
            for _ in range(2):
                too_early = await client.call_tool("act", {"action": "click", "arguments": {"x": 0, "y": 0}})
                assert "Call `observe`" in text_of(too_early)
                shown = await client.call_tool("observe", {})
                assert "Press the red button" in text_of(shown)
                pixels = images.decode(images.from_bytes(base64.b64decode(shown.content[-1].data)))
                y, x = np.argwhere(pixels[..., 1] == 0)[0].tolist()
                assert "Invalid action" in text_of(await client.call_tool("act", {"action": "clik"}))
                await client.call_tool("act", {"action": "click", "arguments": {"x": x, "y": y}})
                last = await client.call_tool("act", {"action": "finish"})
            assert "The exam is over" in text_of(last)

    asyncio.run(play())
    run = dualexam("report", "latest", "--json").run
    assert run["config"] == "mine"
    assert run["usage"]["usd"] is None
    assert [(each["score"], each["metrics"]["steps"]) for each in run["episodes"]] == [(100, 3)] * 2


def test_over_http_the_briefing_comes_once_and_the_budget_ends_the_case(command, spec):
    async def play(url):
        assert httpx2.post(url.partition("?")[0], json={}).status_code == 403
        async with Client(url) as client:
            said = [text_of(await client.call_tool("observe", {}))]
            for _ in range(2):
                said.append(text_of(await client.call_tool("act", {"action": "add", "arguments": {"amount": 1}})))
            return said

    arguments = ["serve", "--port", "0", "--spec", spec("counter", ("steps: 12", "steps: 2")), "--limit", "1"]
    with subprocess.Popen([*command, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = asyncio.run(play(re.search(r"http://127\.0\.0\.1:\d+/mcp\?token=\w+", server.stderr.readline())[0]))
            assert "1 step_limit" in server.communicate(timeout=60)[0]
        finally:
            server.kill()
    assert ["Your task" in each for each in said] == [True, False, False]
    assert "over" in said[-1]


def test_a_harness_that_crashes_is_invalid_and_another_takes_up_its_case(dualexam, write, spec):
    script = write("mine.sh", f'exec {HARNESS} "$1" "$(cat {Path.cwd()}/how)"')
    write("how", "crash")
    write("mine.yaml", {"agent": {"provider": "command", "model": f"sh {script} {{url}}"}})
    (episode,) = dualexam("agent", "--config", "mine.yaml", "--spec", spec("counter"), "--limit", 1, "--json").run[
        "episodes"
    ]
    assert episode["outcome"] == "invalid"
    assert "status 1" in episode["reason"]
    assert "out of credit" in episode["reason"]
    write("how", "leave")
    (episode,) = dualexam("resume", "latest", "--json").run["episodes"]
    assert episode["score"] == 100
    assert episode["ending"] == "finished"
    assert episode["attempt"] == 1


@pytest.mark.parametrize(("line", "reason"), [("sleep 631", "no action for 0.2 s"), ("true", "without calling a tool")])
def test_a_harness_that_never_acts_is_invalid_and_is_ended(dualexam, write, spec, monkeypatch, line, reason):
    monkeypatch.setattr("dualexam.providers.process.GRACE_S", 0.1)
    write("mine.yaml", {"agent": {"provider": "command", "model": line, "patience": 0.2 if "sleep" in line else 60}})
    (episode,) = dualexam("agent", "--config", "mine.yaml", "--spec", spec("counter"), "--limit", 1, "--json").run[
        "episodes"
    ]
    assert reason in episode["reason"]
    assert "sleep" not in [each.name() for each in psutil.Process().children(recursive=True)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("no-such-program", "cannot run"),
        ("sh gone.sh", "there is no gone.sh"),
        ("sh {promt}", "Did you mean"),
        ("a | b", "no shell"),
    ],
)
def test_a_bad_command_is_found_before_the_run(dualexam, spec, line, message):
    done = dualexam("agent", "--agent", f"command:{line}", "--spec", spec("counter"))
    assert done.status == 2
    assert message in done.err


def test_setting_one_limit_leaves_a_harness_its_room_for_a_films_frames():
    settings = HarnessSettings(provider="command", model="true", context={"image_side": 800})
    assert settings.context.image_side == 800
    assert settings.context.images == 500


def test_seats_are_ended_together_and_leave_no_folder(monkeypatch, tmp_path):
    agent, together = HarnessAgent(HarnessSettings(provider="command", model="true")), threading.Barrier(2, timeout=30)
    monkeypatch.setattr("tempfile.tempdir", str(folders := tmp_path / "folders"))
    folders.mkdir()
    agent.prepare([])
    for seat in ("ann", "bob"):
        with pytest.raises(InvalidError, match="without calling a tool"):
            agent.reply(Conversation(id=f"one/{seat}", briefing="", tools=(), turns=(), observation=()))
    stop = Process.stop
    monkeypatch.setattr(Process, "stop", lambda process: (together.wait(), stop(process)))
    agent.close()
    assert not list(folders.iterdir())
