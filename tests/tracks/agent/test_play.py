import io
import json
import re

import numpy as np
import PIL.Image
import pytest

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
