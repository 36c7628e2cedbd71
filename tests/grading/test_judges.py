"""Judges on the built-in cases, votes, rubrics, and the measure of their error."""

import hashlib
import json
import re
import sqlite3
from pathlib import Path

import pytest
from loopback import Answer, error

import dualexam as api
from dualexam.core import Reference
from dualexam.core.plugins import shipped
from dualexam.environments.minesweeper.rendering import window_layout
from dualexam.grading.judge import current_rubric
from dualexam.media import images
from dualexam.vision.reader import FrameInView, ProbeReader

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

ROOT = Path(__file__).parents[2]
FLAGS = ROOT / "tests/fixtures/specs/short-flags.yaml"
_flags = {}


def says(answer):
    return Answer([("verdict", {"reason": f"I say {answer}.", "answer": answer})])


def flags_in(data):
    if data not in _flags:
        view = window_layout(9, 9).view
        read = ProbeReader().read(
            FrameInView(frame=images.from_bytes(data), view=view, reference=Reference(frame=view.scenery))
        )
        flags = {path.removeprefix("cells.") for path, face in read.facts.items() if face != "hidden"}
        _flags[data] = None if read.lost or read.findings else flags
    return _flags[data]


def careful(asked):
    """Answers from the pictures and the question alone."""
    before, after, question = flags_in(asked.images[1]), flags_in(asked.images[-1]), asked.last_text
    named, clicked = (
        set(re.findall(r"cell (\w+) has a flag", question)),
        set(re.findall(r"click cell (\w+)", asked.texts[2])),
    )
    if after is None or before is None:
        return says("no")
    if "first frame" in question:
        return says("yes" if after <= named else "no")
    if "Apart from" in question:
        return says("yes" if after ^ before <= clicked else "no")
    return says("yes" if named <= after and not ("did not" in question and named <= before) else "no")


@pytest.fixture
def judge(server, dualexam, write):
    def run(generator, *judges, flags=("--evidence", "judge")):
        write("judge.yaml", {"judge": [server.model(retries=0, model=name) for name in judges or ["one"]]})
        return dualexam(
            "wm", "--config", "judge.yaml", "--generator", generator, "--spec", FLAGS, "--limit", 1, "--json", *flags
        )

    return run


@pytest.mark.parametrize(
    ("generator", "judged", "score"),
    # To a judge, a flag that is forgotten at step 5 is one other fact that did not stay, and not one of the five.
    [("reference", 100, 100), ("forgetful", 100 * (4 + 5 / 6) / 5 * 4 / 5, 76.8), ("frozen", 0, 0)],
)
def test_a_careful_judge_gives_nearly_the_probes_score_and_agrees_with_them(server, judge, generator, judged, score):
    server.policy = careful
    run = judge(generator).run
    both = run["both_graders"]
    assert run["group"] == "image/judge"
    assert run["usage"]["calls"] == 3 * 5 + 1
    assert [run["indices"]["overall"]["value"], both["probes"]["value"]] == pytest.approx([judged, score])
    assert both["verdicts"] == 10
    assert both["agreement"] == 1
    assert both["kappa"] == (None if score == 100 else 1)
    assert not any(generator in json.dumps([asked.system, asked.texts]) for asked in server.asked)


def test_a_judge_that_always_says_yes_is_shown_beside_the_probes_that_do_not(server, judge, dualexam):
    server.policy = lambda asked: says("yes")
    run = judge("frozen").run
    assert run["episodes"][0]["score"] == 100
    assert run["episodes"][0]["by_probes"] == {"score": 0, "verdicts": [5, 0, 5, 0]}
    assert (
        "the probes give 0.0 [0.0, 79.3], and agree with the judge on 50% of 10 verdicts; kappa 0.00"
        in dualexam("report").out
    )
    calls = len(server.asked)
    assert dualexam("rescore", "latest", "--json").run["episodes"] == run["episodes"]
    assert len(server.asked) == calls


def test_a_judge_is_not_called_on_probed_cases_unless_it_is_switched_on(server, judge):
    assert judge("reference", flags=()).run["group"] == "image/probes"
    assert server.asked == []


def test_a_judge_of_video_also_sees_frames_from_during_the_step(server, judge):
    server.policy = lambda asked: says("yes")
    judge("frozen:video")
    assert {len(asked.images) for asked in server.asked} == {3 + 4}


@pytest.mark.parametrize(
    ("votes", "verdict"),
    [("yes yes no", None), ("no yes no", "fail"), ("yes no", "unknown"), ("yes unknown unknown", "unknown")],
)
def test_judges_vote_by_a_majority_of_all(server, judge, votes, verdict):
    server.policy = lambda asked: says(asked.body["model"])
    (episode,) = judge("frozen", *votes.split()).run["episodes"]
    assert {each["verdict"] for each in episode["failed"]} == {verdict} - {None}
    assert len(server.asked) == 16 * len(votes.split())


def test_a_vote_waits_for_a_judge_that_failed_and_the_others_are_not_paid_twice(server, judge, dualexam):
    server.policy = lambda asked: error(500) if asked.body["model"] == "three" else says("yes")
    assert judge("frozen", "one", "two", "three").run["episodes"][0]["outcome"] == "invalid"
    server.policy = lambda asked: says("yes")
    assert dualexam("resume", "latest", "--json").run["episodes"][0]["score"] == 100
    assert [sum(asked.body["model"] == name for asked in server.asked) for name in ("one", "two")] == [16, 16]


def test_a_written_check_is_asked_as_its_question_or_left_out(server, dualexam, write, spec):
    rules = """constraints:
  - {id: no-ones, never: "state.cells.A1 == '1'", question: "Does A1 show a 1?"}
  - {id: unasked, never: "state.cells.A2 == '1'"}
"""
    server.policy = lambda asked: says("yes")
    config = write("j.yaml", {"generator": "reference", "judge": server.model(), "evidence": "judge"})
    run = dualexam(
        "wm", "--config", config, "--spec", spec("short-flags", ("constraints:\n", rules)), "--limit", 1, "--json"
    ).run
    assert [(each["check"], each["step"]) for each in run["episodes"][0]["failed"]] == [("no-ones", 1)]
    assert not any("A2" in asked.last_text for asked in server.asked)


def test_the_rubric_changes_only_with_its_version():
    text = (shipped("prompts") / "judge/rubric.yaml").read_bytes()
    assert {current_rubric().version: hashlib.sha256(text).hexdigest()[:12]} == {2: "f145dc9b0f27"}


def test_the_docs_take_a_photo_to_a_report_and_a_run_keeps_its_rubric(server, dualexam, write):
    page = (ROOT / "docs/how-to/judges.md").read_text()
    write("kitchen.yaml", re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])
    Path("kitchen.jpg").write_bytes((ROOT / "docs/minesweeper.png").read_bytes())
    server.policy = lambda asked: error(500)
    write("j.yaml", {"judge": server.model(retries=0)})
    assert dualexam("wm", "--spec", "kitchen.yaml", "--generator", "frozen", "--config", "j.yaml").status == 1
    with sqlite3.connect("results/dualexam.db") as db:
        db.execute("UPDATE run SET info = json_set(info, '$.rubric.version', 7, '$.rubric.briefing', 'Be fair.')")
    server.policy = lambda asked: says("no" if "milk" in asked.last_text else "yes")
    run = api.resume().runs[0]
    assert (round(run.episodes[0].score, 1), run.provenance.rubric) == (44.4, 7)  # 2/3 × 2/3
    assert "Be fair." in server.asked[-1].system


@pytest.mark.parametrize(
    ("policy", "rejects", "accepts"),
    [(careful, 0, 0), (lambda asked: says("yes"), 0, 6), (lambda asked: says("unknown"), 6, 0)],
)
def test_a_judges_error_is_measured_against_the_truth(server, dualexam, write, policy, rejects, accepts):
    server.policy = policy
    config = write("j.yaml", {"judge": server.model()})
    found = dualexam("audit", "graders", "--config", config, "--spec", FLAGS, "--frames", 6, "--json").json
    rates = [found["pooled"][name] for name in ("false_rejects", "false_accepts")]
    assert [(rate["errors"], rate["frames"]) for rate in rates] == [(rejects, 6), (accepts, 6)]
    assert sorted([rates[0]["low"], rates[0]["high"]]) == pytest.approx(
        [60.97, 100] if rejects else [0, 39.03], abs=0.01
    )
    assert found["usd"] > 0


def test_a_failed_judge_and_a_spent_budget_are_not_counted_as_its_errors(server, dualexam, write):
    def measure(**config):
        write("j.yaml", {"judge": server.model(retries=0), "concurrency": 1, **config})
        done = dualexam("audit", "graders", "--config", "j.yaml", "--spec", FLAGS, "--frames", 3, "--json")
        assert done.status == 1
        return done.json

    server.policy = lambda asked: Answer(text="Hmm.")
    found = measure()
    assert found["unanswered"] == 6
    assert found["pooled"]["false_rejects"]["frames"] == 0
    server.policy = lambda asked: says("yes")
    found = measure(budget={"tokens": 4000})
    assert "budget" in found["stopped"]
    assert found["pooled"]["false_rejects"]["frames"] == 1


def test_the_audit_finds_probes_that_are_blind_and_keeps_the_frames(dualexam, monkeypatch):
    monkeypatch.setattr(
        "dualexam.vision.glyphs.read_glyphs", lambda probe, frame: dict.fromkeys(probe.regions, "hidden")
    )
    found = dualexam("audit", "graders", "--spec", FLAGS, "--frames", 4, "--keep", "kept", "--json").json
    assert found["pooled"]["false_rejects"]["errors"] == len(list(Path("kept").glob("*-right.png"))) == 4
    assert "reads 'hidden', and the true step has 'flag'" in next(Path("kept").glob("*-right.txt")).read_text()
