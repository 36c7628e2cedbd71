"""A slip in a user's own code is named where it was made, with no traceback and no score."""

from pathlib import Path

import pytest
from loopback import players

AGENT = """\
import sys
from dualexam.core import Reply, ToolCall

class Mine:
    def reply(self, conversation):
        return Reply(calls=(ToolCall(name="finish"),))
"""


@pytest.mark.parametrize(
    ("method", "message", "line"),
    [
        ("def prepare(self, cases): open('weights.pt')", "weights.pt", 7),
        ("def prepare(self, cases): sys.exit(0)", "SystemExit", 7),
        ("def prepare(self, cases): return 'loaded'", "must return a dict", None),
        ("def __init__(self, path): pass", "built with no arguments", None),
    ],
)
def test_an_agent_that_cannot_be_set_up_is_bad_input(dualexam, write, method, message, line):
    write("mine.py", f"{AGENT}    {method}")
    done = dualexam("agent", "--category", "minesweeper", "--agent", "mine.py:Mine", "--json")
    assert done.status == 2
    assert message in done.json["error"]["message"]
    assert done.json["error"]["line"] == line


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("sys.exit(0)", "SystemExit: 0 (mine.py:7)"),
        ("return 'finish'", "`reply` must return a Reply, not str"),
        (
            "return ToolCall(name='finish', arguments={})",
            "ToolCall.arguments: Input should be a valid string (mine.py:7)",
        ),
    ],
)
def test_an_agent_that_fails_in_a_turn_makes_the_episode_invalid(dualexam, write, body, reason):
    write("mine.py", f"{AGENT}    def reply(self, conversation): {body}")
    done = dualexam("agent", "--category", "minesweeper", "--agent", "mine.py:Mine", "--limit", 1, "--json")
    assert done.status == 1
    assert done.run["episodes"][0]["reason"] == reason


@pytest.mark.parametrize(
    ("member", "status", "message"),
    [
        ("action_sets = {'default': (Add)}", 2, "tuples of Action classes"),
        ("def missing(self): return []", 2, "must be a classmethod"),
        ("version = '1.0'", 2, "needs a whole `version`"),
        ("def apply(self, actions): pass", 1, "`apply` must return a dict"),
        ("def apply(self, actions): return self.totl", 1, "no attribute 'totl' (world.py:"),
        ("def state(self): return {}", 1, "`state` must return its `State`, not dict"),
        ("def observe(self, seat): return 'hello'", 1, "`observe` must return a tuple"),
        ("def due(self): return 'player'", 1, "`due` must return a tuple"),
    ],
)
def test_an_environments_slip_is_never_the_models_score(
    server, counting, dualexam, write, plugin, member, status, message
):
    source = Path(plugin("").rstrip(":")).read_text()
    write("world.py", f"{source}\nclass World(Counter):\n    {member}\n")
    server.policy = players.counter
    done = counting(limit=1, edits=[(plugin("Counter"), "world.py:World")])
    checked = dualexam("cases", "check", "--spec", "counter.yaml", "--limit", 1)
    assert done.status == status
    assert message in done.out
    assert checked.status == status
    assert message in checked.out + checked.err


def test_resume_says_that_a_plugin_was_edited(dualexam, write):
    write("mine.py", f"{AGENT}    def reply(self, conversation): raise KeyError")
    dualexam("agent", "--category", "minesweeper", "--agent", "mine.py:Mine", "--limit", 1)
    write("mine.py", AGENT)
    assert "recorded with it: mine.py" in dualexam("resume", "latest").err


def test_the_advice_after_a_stop_or_an_export_is_a_command_that_helps(server, counting, dualexam):
    server.policy = players.counter
    counting(budget={"tokens": 1}, concurrency=1)
    assert "--budget-tokens N" in dualexam("report", "latest").out
    exported = dualexam("wm", "--export-inputs", "my inputs", "--case", "*/flags/*", "--limit", 1).out
    assert "dualexam wm --generator 'folder:my inputs' --case '*/flags/*' --limit 1" in exported


@pytest.mark.parametrize("command", ["wm --dry-run", "wm --export-inputs out", "cases show own/stuck/01"])
def test_a_script_that_cannot_be_played_is_bad_input_outside_a_run(dualexam, write, command):
    script, goals = [{"action": {"name": "unflag", "cell": "A1"}}], [{"id": "effect", "facts": "change"}]
    write(
        "my.yaml",
        {
            "id": "own/stuck",
            "track": "wm",
            "category": "game",
            "environment": "minesweeper",
            "script": script,
            "goals": goals,
        },
    )
    done = dualexam(*command.split(), "--spec", "my.yaml")
    assert done.status == 2
    assert "step 1 of its script is refused" in done.err


def test_a_dry_run_names_an_environment_that_crashes(counting):
    done = counting("--dry-run", edits=[(":Counter", ":Unplugged")])
    assert done.status == 2
    assert "the simulator is gone (worlds.py:" in done.err
