import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import jsonschema
import pytest
from loopback import KEY, Answer, players

from dualexam.loading.config import examples, read_config
from dualexam.loading.yaml_file import read_yaml

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")


def test_a_run_prints_the_json_of_the_contract(dualexam):
    done = dualexam("agent", "--agent", "random", "--case", "minesweeper/clear-field/01", "--tag", "step=10", "--json")
    run = done.run
    assert done.status == 0
    assert done.json["format"] == 1
    assert done.json == dualexam("report", "latest", "--format", "json").json
    expected = {"track": "agent", "config": "random", "control": True, "status": "finished", "group": "state"}
    assert run.items() >= (expected | {"models": ["random"], "tags": {"step": "10"}}).items()
    assert run["inventory"].items() >= {"version": 1, "split": "public", "suite": "full"}.items()
    assert run["coverage"] == {
        "inventory": 1088,
        "planned": 1,
        "scored": 1,
        "invalid": 0,
        "unsupported": 0,
        "full": False,
    }
    assert list(run["indices"]) == ["case_weighted", "equal_domain"]
    assert set(run["indices"]["equal_domain"]) == {"value", "low", "high", "bounds", "rank", "fresh_seeds"}
    assert run["categories"][0].items() >= {"domain": "digital", "category": "games", "cases": 51, "scored": 1}.items()
    assert run["usage"].keys() >= {"calls", "input_tokens", "output_tokens", "usd"}
    (episode,) = run["episodes"]
    expected = {"variant": None, "repeat": 1, "attempt": 1, "outcome": "scored", "ending": "terminated", "reason": None}
    assert episode.items() >= (expected | {"score": 0.0, "success": False}).items()
    assert episode["failed"][0] == {"check": "no-blast", "step": episode["metrics"]["steps"], "verdict": "fail"}


def test_cases_come_in_one_order_that_interleaves_categories_and_limit_takes_the_first(dualexam, spec):
    def listed(*flags):
        return dualexam("cases", "list", "--spec", spec("counter"), "--spec", spec("flashes"), "--json", *flags).json[
            "cases"
        ]

    cases = listed()
    naming = {"id", "spec", "track", "domain", "category", "environment", "cluster", "hash"}
    assert set(cases[0]) == naming | {"level", "step_budget", "oracle_steps"}
    assert [case["category"] for case in cases[:6]] == [cases[0]["category"], cases[1]["category"]] * 3
    assert cases[0]["category"] != cases[1]["category"]
    assert listed("--limit", 4) == cases[:4]


def test_only_runs_on_the_same_cases_are_ranked_together(server, counting, dualexam):
    server.policy = lambda asked: Answer([("finish", {})])
    counting()
    counting(limit=3)
    server.policy = players.counter
    counting()
    counting("--agent", "oracle")
    runs = dualexam("report", "--json").json["runs"]
    assert [(run["config"], run["indices"]["case_weighted"]["rank"]) for run in runs] == [
        ("model", 2),
        ("model", 1),
        ("model", 1),
        ("oracle", None),
    ]


def test_a_name_overrides_the_configs_model_and_keeps_its_address(server, counting):
    server.policy = lambda asked: Answer([("finish", {})])
    run = counting("--agent", "openai:ft:my:model", limit=1).run
    assert run["config"] == "openai:ft:my:model"
    assert server.asked[0].body["model"] == "ft:my:model"


def test_a_users_own_agent_plugs_in_and_its_prints_stay_off_stdout(dualexam, plugin):
    done = dualexam("agent", "--category", "minesweeper", "--agent", plugin("Quitter"), "--limit", 1, "--json")
    assert done.run["episodes"][0]["ending"] == "finished"
    assert "a plugin's own output" in done.err


def test_a_config_is_looked_for_here_and_then_among_the_examples(server, dualexam, write, monkeypatch):
    server.policy = lambda asked: Answer([("finish", {})])
    monkeypatch.setenv("OPENAI_BASE_URL", server.model()["base_url"])
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    done = dualexam("agent", "--category", "minesweeper", "--config", "gpt.yaml", "--limit", 1, "--json")
    assert done.run["config"] == "gpt"
    assert "the shipped example" in done.err
    assert len(server.asked) == 1
    write("gpt.yaml", "name: mine\nagent: noop")
    done = dualexam("agent", "--category", "minesweeper", "--config", "gpt.yaml", "--limit", 1, "--json")
    assert done.run["config"] == "mine"
    assert "shipped" not in done.err


@pytest.mark.parametrize("name", examples())
def test_init_writes_a_config_that_loads_and_fits_its_schema_and_overwrites_nothing(dualexam, name):
    written = dualexam("init", name)
    suggested = written.out.splitlines()[-1].split()[1:]
    assert written.status == 0
    assert dualexam(*suggested, "--help").status == 0
    schema, data = json.loads(Path(".dualexam/config.schema.json").read_text()), read_yaml(Path(name)).data
    jsonschema.validate(data, schema)
    assert read_config(name)[0].name == data["name"]
    role = "generator" if "generator" in data else "agent"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(data | {role: data[role] | {"modle": "x"}}, schema)
    assert dualexam("init", name).status == 2


def test_doctor_says_which_keys_are_set_without_showing_them(dualexam, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "a-very-secret-value")
    done = dualexam("doctor", "--json")
    statuses = {check["name"]: check["status"] for check in done.json["checks"]}
    assert statuses.items() >= {"store": "ok", "minesweeper": "ok", "openai": "ok", "anthropic": "missing"}.items()
    assert "a-very-secret-value" not in done.out


def test_cases_show_gives_an_agent_cases_briefing_and_the_oracles_frames(dualexam):
    done = dualexam("cases", "show", "minesweeper/small-field/01", "--frames", "out")
    assert "Reveal every safe cell" in done.out
    last = max(Path("out/minesweeper/small-field/01").glob("[0-9]*.json"))
    assert json.loads(last.read_text())["hidden_safe"] == 0
    assert last.with_suffix(".png").exists()


def test_text_that_the_terminal_cannot_show_is_escaped(command, write):
    write("s.csv", "config,domain,category,cases,score\nZo\u00eb,digital,web,74,1")
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert b"Zo\\xeb" in subprocess.check_output([*command, "report", "--scores", "s.csv"], env=environment)


def test_progress_is_plain_lines_in_a_pipe_and_a_live_bar_on_a_terminal(dualexam, command):
    lines = dualexam("agent", "--category", "minesweeper", "--agent", "oracle", "--limit", 3).err.splitlines()
    assert len(lines) == 4
    assert "\x1b" not in "".join(lines)
    assert "score 100.0, cost $0.00" in lines[1]
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    shown = b""
    with subprocess.Popen(
        [*command, "agent", "--category", "minesweeper", "--agent", "oracle"],
        stdout=subprocess.DEVNULL,
        stderr=theirs,
        env=environment,
    ):
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert all(part in shown.decode() for part in ("━", "10/10", "score 100.0, cost $0.00"))


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [
        (["--help"], {"pydantic", "numpy", "sqlalchemy", "rich"}),
        (["wm", "--help"], {"numpy", "sqlalchemy", "rich"}),
        (["cases", "list", "--case", "commons/*/01"], {"cv2", "av", "torch", "scipy"}),
        (
            ["wm", "--scenario", "minesweeper", "--limit", "1"],
            {"mujoco", "playwright", "torch", "openai", "anthropic", "av", "genai_prices"},
        ),
    ],
)
def test_heavy_imports_are_lazy(arguments, unneeded):
    script = f"import sys; from dualexam import cli; status = cli.run({arguments}); print(status, *sys.modules)"
    status, *modules = (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.splitlines()[-1].split()
    )
    assert status == "0"
    assert unneeded & set(modules) == set()
