"""Tables, figures, rows of data and the regression test, from stored runs."""

import csv
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pandas
import pytest
from loopback import Answer, error, players

import dualexam as api
from dualexam import cli
from dualexam.runtime.episode import VERSION

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

ROOT = Path(__file__).parents[2]
NASTY = r"[a] $x^$ 5% & \input{b} #<|>"
PRICE = {"price": {"input": 2, "output": 10}}


def quits(asked):
    return Answer([("finish", {"answer": "=1+1"})])


def build(*parts):
    """Build LaTeX into paper.pdf, and return the text that the PDF shows."""
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    Path("paper.tex").write_text("\n\n".join([preamble, *parts, r"\end{document}"]), encoding="utf-8")
    built = subprocess.run(["pdflatex", "-no-shell-escape", "-halt-on-error", "paper.tex"], capture_output=True)
    assert built.returncode == 0, built.stdout[-1500:]
    assert b"Overfull \\hbox" not in built.stdout
    shown = subprocess.run(["pdftotext", "-layout", "paper.pdf", "-"], check=True, capture_output=True, text=True)
    return " ".join(shown.stdout.split())


def texts_in(svg):
    return [each.text for each in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.fixture
def many_specs(spec, write):
    """Write eight specs of one case each, which are enough clusters for a difference to be significant."""
    text = spec("counter").read_text().replace("environment: ../", f"environment: {spec('counter').parents[1]}/")
    for number in range(8):
        own = re.sub(r"(?m)^id: .*", f"id: counter/task-{number}", text)
        write(f"specs/{number}.yaml", re.sub(r"(?m)^cases: .*", f"cases: 1\nlevel: {number // 4 + 1}", own))
    return "specs"


def test_the_tables_and_every_figure_build_into_a_pdf(dualexam, server, write, many_specs):
    for name, policy in ((NASTY, players.counter), ("_quitter", quits)):
        server.policy = policy
        write("model.yaml", {"name": name, "agent": server.model("openai", **PRICE)})
        assert dualexam("agent", "--config", "model.yaml", "--spec", many_specs).status == 0
    case = "minesweeper/flags/01"
    assert dualexam("wm", "--case", case, "--generator", "forgetful", "--generator", "frozen").status == 0
    written = dualexam("report", "--figures", "paper", "--filmstrip", case, "--json").json
    names = ["agent-scores", "agent-failures", "agent-score-by-level", "agent-score-against-cost"]
    names += ["wm-scores", "wm-accuracy-by-step", "wm-failures", "wm-filmstrip-minesweeper-flags-01"]
    figures = {f"paper/{name}.{suffix}" for name in names for suffix in ("pdf", "svg")}
    assert set(written["files"]) == figures | {"paper/tables.tex", "paper/methods.tex"}
    assert set(written["left_out"]) == {"agent-accuracy-by-step", "wm-score-by-level", "wm-score-against-cost"}
    assert {NASTY, "_quitter"} <= set(texts_in("paper/agent-score-by-level.svg"))
    assert {"unrequested change", "missed change"} <= set(texts_in("paper/wm-failures.svg"))
    strip = Path("paper/wm-filmstrip-minesweeper-flags-01.svg")
    assert {"true frames", "step 1", "step 5", "missed change"} <= set(texts_in(strip))
    assert strip.read_text().count("<image") == 3 * 6
    assert "stroke: #f01d2f; stroke-width: 0.7" in strip.read_text()

    pictures = (rf"\noindent\includegraphics[width=\linewidth]{{paper/{name}}}" for name in names)
    shown = build(r"\input{paper/methods}", r"\input{paper/tables}", r"\clearpage", *pictures)
    assert re.search(r"5% & \\input\{b\} #<\|> 1 100\.0 \[67\.6, 100\.0\]", shown)
    assert f"dualexam {VERSION}" in shown
    assert "the probes rejected" in shown
    assert "mean accuracy (%)" in shown


def test_any_name_compiles_and_stays_text(dualexam, write):
    names = ["*a--b", "模型 José", '"q" ~x', r"}\end{table}", "a_b^c"]
    with write("scores.csv", "").open("w", encoding="utf-8", newline="") as file:
        rows = ([name, "d", "c", 10, 50] for name in names)
        csv.writer(file).writerows([["config", "domain", "category", "cases", "score"], *rows])
    shown = build(dualexam("report", "--scores", "scores.csv", "--format", "latex").out)
    for text in ("*a--b", "(U+6A21)(U+578B) Jos", '"q"', r"}\end{table}"):
        assert text in shown
    assert dualexam("report", "--scores", "scores.csv", "--figures", "paper").status == 0
    assert r"}\end{table}" in texts_in("paper/scores.svg")


def test_rows_agree_with_the_run_in_every_format(server, counting, dualexam):
    server.policy = players.counter
    good = counting("--tag", "step=1", model=PRICE).run
    server.policy = quits
    counting()
    report = api.load_report()
    episodes, steps = report.episodes_dataframe(), report.steps_dataframe()
    assert list(episodes["score"]) == [100, 100, 0, 0]
    assert list(episodes["answer"][2:]) == ["=1+1"] * 2
    assert list(episodes["failure_type"].fillna("")) == ["", "", "failed check", "failed check"]
    assert list(episodes["tag_step"].fillna("")) == ["1", "1", "", ""]
    assert (episodes["seconds"] > 0).all()
    assert list(steps.groupby("episode", sort=False).size()) == list(episodes["steps"])
    assert json.loads(steps["action"].iloc[-1]) == {"name": "finish", "answer": "=1+1"}
    for frame in (episodes, steps):
        for column in ("calls", "input_tokens", "output_tokens", "usd"):
            assert frame[frame["run"] == good["id"]][column].sum() == pytest.approx(good["usage"][column])
    rows = list(csv.DictReader(io.StringIO(dualexam("report", "--episodes", "--format", "csv").out)))
    assert list(rows[0]) == list(episodes.columns)
    assert rows[-1]["answer"] == "'=1+1"
    assert [row["episode"] for row in dualexam("report", "--steps", "--json").json["steps"]] == list(steps["episode"])


def test_parquet_holds_the_steps_of_a_world_model(capsysbinary):
    report = api.run("wm", "forgetful", case="minesweeper/flags/01")
    capsysbinary.readouterr()
    assert cli.run(["report", "--steps", "--format", "parquet"]) == 0
    steps = pandas.read_parquet(io.BytesIO(capsysbinary.readouterr().out))
    assert tuple(steps["reward"]) == report.runs[0].episodes[0].rewards
    assert list(steps["failure_type"].fillna("")[:5]) == ["", "", "", "", "unrequested change"]
    assert list(report.steps_dataframe()["accuracy"]) == list(steps["accuracy"])


def test_the_mlflow_example_logs_scores_and_episodes_offline(many_specs):
    api.run("agent", ["oracle", "noop"], spec=many_specs)
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/how-to/reports.md").read_text(), re.DOTALL)
    read_back = 'print(mlflow.search_runs().set_index("tags.mlflow.runName")["metrics.case_weighted"].to_json())'
    offline = os.environ | {"MLFLOW_DISABLE_TELEMETRY": "true", "DO_NOT_TRACK": "true"}
    done = subprocess.run([sys.executable, "-c", example + read_back], env=offline, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-1500:]
    assert json.loads(done.stdout) == {"oracle": 100, "noop": 0}
    assert [len(json.loads(path.read_text())["data"]) for path in Path().rglob("episodes.json")] == [8, 8]


def test_a_significant_drop_beyond_the_margin_fails_the_build(dualexam, many_specs):
    api.run("agent", ["oracle", "noop"], spec=many_specs)
    worse = dualexam("compare", "oracle", "noop", "--fail-on-regression")
    assert worse.status == 1
    assert "Regression: oracle" in worse.out
    assert dualexam("compare", "noop", "oracle", "--fail-on-regression").status == 0
    assert dualexam("compare", "oracle", "noop").status == 0
    within = dualexam("compare", "oracle", "noop", "--fail-on-regression", "--margin", 80, "--json")
    assert within.status == 0
    assert within.json["regression"]["found"] is False
    comparison = api.compare("oracle", "noop")
    assert [pair.configs for pair in comparison] == [("oracle", "noop")]
    assert comparison[0] == comparison.pairs[0]
    assert "+100.0" in str(comparison)


def test_a_build_does_not_pass_on_runs_that_cannot_be_tested(server, counting, dualexam):
    server.policy = players.counter
    base, same = counting().run["id"], counting().run["id"]
    assert "one cluster" in dualexam("compare", base, same, "--fail-on-regression").err
    asked_so_far = []

    def fails_after_one_episode(asked):
        asked_so_far.append(asked)
        return quits(asked) if len(asked_so_far) == 1 else error(400, "bad request")

    server.policy = fails_after_one_episode
    counting("--concurrency", 1)
    lacking = dualexam("compare", base, "latest", "--fail-on-regression")
    assert lacking.status == 1
    assert "no score for 1 case" in lacking.out


def test_runs_are_named_by_config_and_by_tag(dualexam, spec):
    old, new = (api.run("agent", ["oracle", "noop"], spec=spec("counter"), limit=1, tags={"step": n}) for n in "12")

    def named(name):
        return [run.id for run in api.load_report(name).runs]

    assert named("oracle") == [new.runs[0].id]
    assert named("step=1") == [run.id for run in old.runs]
    assert named("noop,step=1") == [old.runs[1].id]
    assert named(old.runs[0].id[:8]) == [old.runs[0].id]
    assert dualexam("transcript", "noop").status == 0
    assert "Name one, as in oracle,step=1" in dualexam("transcript", "step=1").err
    assert "Did you mean 'oracle'" in dualexam("report", "orcale").err
    assert dualexam("runs", "--delete", "oracle").status == 2


def test_a_dry_run_says_what_it_could_detect(dualexam, many_specs):
    plan = ["agent", "--agent", "oracle", "--spec", many_specs, "--dry-run"]
    # With 8 cases, (t(0.975, 7) + t(0.8, 7)) * sqrt(0.25 / 8 + 1 / 64) is 3.261 * 0.2165.
    assert "would detect a difference of about 71 points" in dualexam(*plan).out
    assert dualexam(*plan, "--limit", 1, "--json").json["plans"][0]["detectable_difference"] is None


def test_the_brief_report_gives_both_intervals_and_says_why_they_differ(dualexam):
    api.run("agent", ["oracle", "random"], category="minesweeper")
    lines = dualexam("report", "--brief").out.splitlines()
    assert len(lines) <= 8
    assert re.search(r"100\.0 +\[40\.7, 100\.0\].*\[72\.2, 100\.0\]", lines[3])
    assert lines[5].startswith("random in minesweeper/")
    assert "other tasks of this kind" in lines[-1]


@pytest.mark.parametrize(
    "arguments",
    [
        "report --format parquet",
        "report --episodes --steps",
        "report --episodes --format latex",
        "report --filmstrip x",
        "compare a b --margin 1",
        "compare a b --fail-on-regression --margin nan",
    ],
)
def test_flags_that_would_have_no_effect_are_refused(dualexam, arguments):
    assert dualexam(*arguments.split(), "--json").status == 2
    assert "Invalid value for --" in dualexam(*arguments.split()).err


def test_a_missing_library_names_its_extra(dualexam, spec, monkeypatch):
    report = api.run("agent", "noop", spec=spec("counter"), limit=1)
    monkeypatch.delitem(sys.modules, "dualexam.report.figures", raising=False)
    for name in ("matplotlib", "pandas", "pyarrow"):
        monkeypatch.setitem(sys.modules, name, None)
    assert "dualexam install reports" in dualexam("report", "--figures", "paper").err
    assert "dualexam install parquet" in dualexam("report", "--steps", "--format", "parquet").err
    with pytest.raises(api.InputError, match="install reports"):
        report.episodes_dataframe()
