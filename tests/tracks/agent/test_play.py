import io
import json
import re
import subprocess
from subprocess import PIPE

import numpy as np
import PIL.Image
import pytest

from dualexam.runtime import plan

ADD = '{"name": "add", "amount": 1}'


def test_a_script_takes_a_case_from_its_pictures_one_command_at_a_time(dualexam, spec):
    first = dualexam("play", "button/press/01", "--spec", spec("button"), "--json").json
    assert set(first) == {"format", "run", "episode", "case", "turn", "grade"}
    assert first["grade"] is None
    y, x = np.argwhere(np.asarray(PIL.Image.open(first["turn"]["observation"][-1]["path"]))[..., 1] == 0)[0].tolist()
    going_on = ("play", "--episode", first["episode"][:8], "--act")
    assert "Turn 2 of 4." in dualexam(*going_on, json.dumps({"name": "click", "x": x, "y": y})).out
    assert "dualexam play --episode" in dualexam("resume", "latest").err
    assert dualexam(*going_on, '{"action": "finish"}').out == "button/press/01: finished, score 100.0.\n"
    run = dualexam("report", "latest", "--json").run
    assert run["status"] == "finished"
    assert run["control"] is False
    assert run["episodes"][0]["score"] == 100
    assert '"failed"' not in json.dumps(dualexam("transcript", "latest", "--json").json["episodes"][0]["events"])
    again = dualexam(*going_on, '{"name": "wait"}')
    assert "score 100.0" in again.out
    assert "1 of the actions were not taken" in again.err


def test_actions_from_standard_input_have_a_models_budget_and_a_slip_of_the_pen_costs_nothing(
    dualexam, spec, monkeypatch
):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join([ADD, "add 1", "", '{"name": "ad"}', ADD, ADD])))
    done = dualexam("play", "*/01", "--spec", spec("counter", ("steps: 12", "steps: 3")), "--stdin")
    assert re.findall(r"total is (\d+)", done.out) == ["0", "1", "1"]
    assert "Did you mean 'add'" in done.out
    assert "step_limit" in done.out
    assert done.out.count("Your task") == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "give a CASE"),
        (("minesweeper/clear-field",), "is 5 cases"),
        (("minesweeper/clear-field/01", "--act", "reveal A1"), "not a JSON object"),
        (("--episode", "zzz"), "no episode 'zzz'"),
    ],
)
def test_bad_input_is_explained(dualexam, spec, arguments, message):
    dualexam("agent", "--agent", "noop", "--spec", spec("counter"), "--limit", 1)
    done = dualexam("play", *arguments)
    assert done.status == 2
    assert message in done.err


def test_a_models_episode_cannot_be_played_on(dualexam, spec):
    run = dualexam("agent", "--agent", "noop", "--spec", spec("counter"), "--limit", 1, "--json").run
    assert "was not begun by" in dualexam("play", "--episode", run["episodes"][0]["id"], "--act", ADD).err


FINISH = '{"name": "finish"}'


def test_the_cases_of_one_name_are_one_run_on_the_board_of_a_model_that_took_them(dualexam):
    cases = ["minesweeper/small-field/01", "minesweeper/small-field/02"]
    waiting = dualexam("play", cases[0], "--name", "José", "--json").json
    assert dualexam("play", cases[1], "--name", "José", "--act", FINISH, "--json").json["run"] == waiting["run"]
    assert dualexam("report", "latest", "--json").run["status"] == "stopped"
    assert dualexam("play", cases[0], "--name", "José", "--act", FINISH, "--json").json["episode"] == waiting["episode"]
    assert "not taken" in dualexam("play", cases[0], "--name", "José", "--act", FINISH).err
    played = dualexam("report", "latest", "--json").run
    assert played["config"] == "José"
    assert played["status"] == "finished"
    assert [each["case"] for each in played["episodes"]] == cases
    assert dualexam("audit", "export", "latest", "--out", "bundle").status == 0
    assert dualexam("audit", "verify", "bundle").status == 0
    model = dualexam("agent", "--agent", "noop", "--case", "minesweeper/small-field", "--json").run
    assert model["inventory"] == played["inventory"]


def test_a_named_run_refuses_a_case_of_another_split(dualexam):
    dualexam("play", "minesweeper/small-field/01", "--name", "one")
    refused = dualexam("play", "minesweeper/small-field/02", "--name", "one", "--split", "fresh")
    assert refused.status == 2
    assert "has another split" in refused.err
    assert dualexam("report", "latest", "--json").run["coverage"]["planned"] == 1


def test_two_players_share_a_run_but_not_a_case(dualexam, command):
    arguments = ["play", "minesweeper/small-field/01", "--name", "team", "--json"]
    with subprocess.Popen([*command, *arguments, "--stdin"], stdin=PIPE, stdout=PIPE, text=True) as first:
        run = json.loads(first.stdout.readline())["run"]
        assert "another process is playing" in dualexam(*arguments).json["error"]["message"]
        assert dualexam("play", "minesweeper/small-field/02", *arguments[2:], "--act", FINISH).json["run"] == run
        assert json.loads(first.communicate(FINISH)[0])["grade"]["score"] == 0
    assert dualexam("report", run, "--json").run["coverage"]["scored"] == 2


def test_a_named_run_takes_more_cases_after_one_of_its_specs_is_no_longer_shipped(dualexam, monkeypatch):
    arguments = ["--name", "one", "--act", FINISH, "--json"]
    first = dualexam("play", "parlour/tumblers/level-1/01", *arguments).json
    left = [each for each in plan.shipped_headings() if not each.id.startswith("parlour/tumblers")]
    monkeypatch.setattr(plan, "shipped_headings", lambda: left)
    assert dualexam("play", "parlour/snarl/level-1/01", *arguments).json["run"] == first["run"]
