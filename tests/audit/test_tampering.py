import json
import re
import shutil
import sqlite3
from pathlib import Path

import pytest
from forge import Forger
from loopback import Answer

import dualexam as api

ROOT = Path(__file__).parents[2]
SPECS = ROOT / "tests/fixtures/specs"
FLAGS, CASE = SPECS / "short-flags.yaml", "minesweeper/short-flags/01"
FIRST_BUNDLE = ROOT / "tests/data/audit-1.zip"
pytestmark = [pytest.mark.xdist_group("audit"), pytest.mark.usefixtures("reuse_frame_readings")]


def has(found, *words):
    return any(all(word in fault for word in words) for fault in found)


def test_a_changed_an_added_and_a_removed_file_are_named(forger, dualexam):
    Path("bundle/report.html").write_text(Path("bundle/report.html").read_text() + " ")
    Path("bundle/extra.txt").touch()
    Path("bundle/ro-crate-metadata.json").unlink()
    done = dualexam("audit", "verify", "bundle")
    assert done.status == 1
    assert [line.split()[1] for line in done.out.splitlines() if line.startswith("FAULT")] == [
        "extra.txt",
        "report.html",
        "ro-crate-metadata.json",
    ]


def test_a_frame_overwritten_with_the_true_one_is_named(made, forger, faults):
    trace = forger.read(forger.trace_name(made.wm.id))
    shutil.copy(forger.blob(trace["truth"][5]), forger.blob(forger.events(trace, "generated")[4]["frames"][0]))
    assert has(faults(), CASE, "the frame of step 5 was replaced")


@pytest.mark.parametrize("fields", [("frames",), ("frames", "clip")])
def test_a_frame_swapped_in_the_trace_for_one_that_grades_otherwise_is_named(made, forger, faults, fields):
    with forger.editing(forger.trace_name(made.wm.id)) as trace:
        last = forger.events(trace, "generated")[4]
        last["frames"] = [trace["truth"][5]]
        last["generation"] |= {"clip": trace["truth"][5]} if "clip" in fields else {}
    found = faults()
    assert has(found, CASE, "recorded as 76.8, and its evidence grades as 100.0", "frame of step 5")
    assert has(found, CASE, "not the one that the generator gave") == ("clip" not in fields)


def test_forged_readings_count_for_nothing(made, forger, faults):
    with forger.editing(forger.trace_name(made.wm.id)) as trace, forger.entry(made.wm.id) as entry:
        trace["readings"][-1]["reading"]["facts"] = {
            f"cells.{cell}": face for cell, face in forger.events(trace, "stepped")[-1]["state"]["cells"].items()
        }
        entry["score"] = 100
        entry["attempts"][0]["gradings"][0]["grade"] |= {"score": 100, "success": True}
    assert has(faults(), CASE, "recorded as 100.0 with success, and its evidence grades as 76.8")


@pytest.mark.parametrize("depth", ["trace", "attempt", "case"])
def test_a_deleted_bad_episode_is_named(made, forger, faults, depth):
    (forger.folder / forger.trace_name(made.agent.id)).unlink()
    with forger.editing(f"runs/{made.agent.id}/cases.json") as ledger:
        if depth == "attempt":
            ledger["cases"][0] |= {"attempts": [], "score": None, "excluded": "unfinished"}
        if depth == "case":
            del ledger["cases"][0]
    found = faults()
    assert has(found, made.agent.episodes[0].case, {"attempt": "has no finished episode"}.get(depth, "missing"))
    assert has(found, "its cases are not those that it planned") == (depth == "case")


def test_a_bad_episode_passed_off_as_invalid_is_named(made, forger, faults):
    with forger.entry(made.agent.id) as entry:
        entry |= {"score": None, "excluded": "invalid: an outage"}
        entry["attempts"][0]["gradings"][0]["grade"] = {"outcome": "invalid", "ending": "error", "reason": "an outage"}
    assert has(faults(), made.agent.episodes[0].case, "recorded as invalid, and its evidence grades as 0.0")


@pytest.mark.parametrize("grader", [None, "0 (probes/0)"])
def test_a_raised_score_is_named_whichever_grader_it_claims(made, forger, faults, grader):
    with forger.entry(made.agent.id) as entry:
        grading = entry["attempts"][0]["gradings"][0]
        grading["grade"]["score"] = entry["score"] = 90
        grading["grader"] = grader or grading["grader"]
    assert has(faults(), made.agent.episodes[0].case, "recorded as 90.0", "grades as 0.0")


def test_a_raised_figure_in_either_report_is_named(made, forger, faults):
    with forger.editing("report.json") as report:
        report["runs"][1]["indices"]["case_weighted"]["value"] = 99.0
        report["runs"][0]["episodes"][1]["score"] = 99.0
    page = Path("bundle/report.html")
    page.write_text(page.read_text().replace('/index/overall">76.8<', '/index/overall">94.0<'))
    found = faults()
    assert has(found, made.agent.id, "report.json gives indices.case_weighted.value as 99.0")
    assert has(found, "short-flags/02", "report.json gives score as 99.0")
    assert has(found, made.wm.id, "report.html shows 94.0 for overall, and its gradings give 76.8")
    assert len(found) == 3


def test_a_weakened_spec_a_lowered_cost_and_a_hidden_flag_are_named(made, forger, faults):
    with forger.entry(made.wm.id) as entry:
        entry["attempts"][0]["flags"]["same_as_truth"] = []
    with forger.entry(made.wm.id, 1) as entry:
        entry["case"]["spec"]["constraints"] = []
    with forger.editing(f"runs/{made.agent.id}/run.json") as run:
        run["spent"]["input_tokens"] //= 2
    found = faults()
    assert has(found, CASE, "flags")
    assert has(found, "short-flags/02", "frozen spec is not the one that was planned")
    assert has(found, made.agent.id, "calls, tokens or cost")


def test_a_consistent_forgery_is_caught_by_the_digest_and_forged_states_by_replay(made, dualexam):
    """The store is edited and graded again, and then exported, so that every file agrees with every other."""
    shutil.copytree(made.results, "results")
    with sqlite3.connect("results/dualexam.db") as db:
        query = "SELECT position, payload FROM event WHERE episode_id = ? AND kind = 'stepped'"
        for position, payload in db.execute(query, [made.agent.episodes[0].id]).fetchall()[1:]:
            event = json.loads(payload)
            event["state"] |= {"total": event["state"]["target"], "share": 1.0}
            change = "UPDATE event SET payload = ? WHERE episode_id = ? AND position = ?"
            db.execute(change, [json.dumps(event), made.agent.episodes[0].id, position])
    assert api.rescore(made.agent.id).runs[0].episodes[0].score == 100
    api.export_audit(made.agent.id, out="forged")
    assert dualexam("audit", "verify", "forged").status == 0
    by_digest = dualexam("audit", "verify", "forged", "--digest", made.digest)
    assert by_digest.status == 1
    assert "not the bundle that was published" in by_digest.out
    (fault,) = api.verify_audit("forged", replay=True, spec=SPECS / "counter.yaml").faults
    assert fault.case == made.agent.episodes[0].case
    assert fault.message == "its replay reaches another state at step 1"


def test_replay_finds_an_action_that_the_model_did_not_give_and_a_forged_true_frame(made, forger, faults):
    with forger.editing(forger.trace_name(made.agent.id, 1)) as trace:
        forger.events(trace, "replied")[0]["reply"]["calls"][0]["arguments"] = '{"amount": 1}'
    with forger.editing(forger.trace_name(made.wm.id)) as trace, forger.entry(made.wm.id) as entry:
        trace["truth"][1] = trace["truth"][0]
        entry["attempts"][0]["flags"]["same_as_truth"] = [2, 3, 4]
    assert faults() == []
    found = faults("--replay", "--spec", SPECS / "counter.yaml")
    assert has(found, made.agent.episodes[1].case, "the action of step 1 is not the one in the model's reply")
    assert has(found, CASE, "the true frame of step 1")


def test_no_code_in_a_bundle_is_run_even_with_replay(made, forger, dualexam, write):
    write("bundle/worlds.py", "open('ran', 'w')\nclass Counter: pass")
    for index in range(3):
        with forger.entry(made.agent.id, index) as entry:
            entry["case"]["source"] = str(Path("bundle/specs/counter.yaml").absolute())
    forger.rewrite_manifest()
    found = api.verify_audit("bundle", replay=True)
    assert found.ok is True
    assert "name its spec with --spec" in found.cases[-1].replay
    assert api.verify_audit("bundle", replay=True, spec=SPECS / "counter.yaml").cases[-1].replay == "matches"
    assert not Path("ran").exists()


def test_a_judges_readings_are_hash_checked_against_its_frames_and_its_replies(server, write, dualexam):
    server.policy = lambda asked: Answer([("verdict", {"reason": "I looked.", "answer": "no"})])
    config = write("judge.yaml", {"generator": "reference:video", "judge": server.model(), "evidence": "judge"})
    run = dualexam("wm", "--config", config, "--spec", FLAGS, "--limit", 1, "--json").run["id"]
    api.export_audit(run, out="bundle")
    found, forger = api.verify_audit("bundle"), Forger("bundle")
    assert found.ok is True
    assert found.cases[0].checked == "hash-checked"
    assert forger.read(f"runs/{run}/run.json")["run"]["info"]["rubric"]["briefing"] in server.asked[0].system
    with forger.editing(forger.trace_name(run)) as trace:
        trace["readings"][0]["reading"]["answer"] = "yes"
        forger.events(trace, "generated")[4]["frames"] = [trace["truth"][4]]
    forger.rewrite_manifest()
    found = [fault.message for fault in api.verify_audit("bundle").faults]
    assert has(found, "no reply of the judge gives the stored answer 'yes'")
    assert has(found, "the frame of step 5 is not the one that the generator gave")
    assert has(found, "the judge's answer on the frames of step 5 is not stored")


class Photo(Forger):
    """The first bundle's photo, on which two judges said no, no, and then yes, yes."""

    def __init__(self):
        shutil.unpack_archive(FIRST_BUNDLE, "first")
        super().__init__("first")
        self.run = self.read("audit.json")["runs"][2]

    def faults(self):
        self.rewrite_manifest()
        return [fault.message for fault in api.verify_audit(self.folder).faults]


def test_a_judges_answer_cannot_be_moved_to_another_question():
    photo = Photo()
    with photo.editing(photo.trace_name(photo.run)) as trace:
        for each, other in zip(trace["readings"], [each["reading"] for each in trace["readings"]][::-1], strict=True):
            each["reading"] = other
    assert has(photo.faults(), "no reply of the judge gives the stored answer 'yes' at step 1")


def test_a_judged_episode_cannot_be_excluded_by_deleting_an_answer():
    photo = Photo()
    with photo.editing(photo.trace_name(photo.run)) as trace, photo.entry(photo.run) as entry:
        trace["readings"].pop()
        entry |= {"score": None, "excluded": "invalid: an outage"}
        entry["attempts"][0]["gradings"][0]["grade"] = {"outcome": "invalid", "ending": "error", "reason": "an outage"}
    assert has(photo.faults(), "it has no score, though the judge answered every question")


def test_a_judge_cannot_be_dropped_from_a_panel():
    photo = Photo()
    with photo.editing(photo.trace_name(photo.run)) as trace, photo.editing(f"runs/{photo.run}/run.json") as run:
        trace["readings"], run["run"]["info"]["other_judges"] = trace["readings"][::2], []
    assert has(photo.faults(), "its grade leaves out 2 of the judge's answers")


def test_a_cost_that_is_unknown_cannot_be_stated_as_that_of_the_priced_calls():
    photo = Photo()
    with photo.editing(photo.trace_name(photo.run)) as trace, photo.editing(f"runs/{photo.run}/run.json") as run:
        usage = photo.events(trace, "judged")[0]["reply"]["usage"]
        rest, usage["usd"] = run["spent"]["usd"] - usage["usd"], None
        run["spent"] |= {"usd": rest, "priced_usd": rest, "priced_calls": 3}
    assert has(photo.faults(), "calls, tokens or cost")


def test_an_episode_cannot_be_excluded_by_saying_that_it_was_taken_up_again(made, forger, faults):
    with forger.editing(forger.trace_name(made.agent.id)) as trace, forger.entry(made.agent.id) as entry:
        trace["events"].append(trace["events"][0])
        entry |= {"score": None, "excluded": "invalid: an outage"}
        entry["attempts"][0]["gradings"][0]["grade"] = {"outcome": "invalid", "ending": "error", "reason": "an outage"}
    assert has(faults(), made.agent.episodes[0].case, "played to its end, and then taken up again")


def test_a_dropped_metric_and_a_figure_beside_a_score_are_named(made, forger, faults):
    with forger.entry(made.wm.id) as entry:
        del entry["attempts"][0]["gradings"][0]["grade"]["metrics"]["preservation"]
    page = Path("bundle/report.html")
    text = re.sub(rf'({made.agent.id}/run/cost">)[^<]*', r"\1$0.0001", page.read_text())
    text = re.sub(rf'({made.wm.id}/run/overall interval">)[^<]*', r"\1[63.0, 65.0]", text)
    page.write_text(text.replace(f'data-figure="{made.wm.id}/run/success">0%', ">90%"))
    found = faults()
    assert has(found, CASE, "its recorded metrics")
    assert has(found, made.agent.id, "shows $0.0001 for cost")
    assert has(found, made.wm.id, "shows [63.0, 65.0] for overall interval")
    assert has(found, made.wm.id, "shows nothing for success")


def test_replay_finds_an_episode_cut_before_its_last_step_and_one_with_no_replies(made, forger, faults):
    with forger.editing(forger.trace_name(made.agent.id)) as trace:
        trace["events"].remove(forger.events(trace, "stepped")[-1])
    with forger.editing(forger.trace_name(made.agent.id, 1)) as trace:
        trace["events"] = [event for event in trace["events"] if event["kind"] != "replied"]
    found = faults("--replay", "--spec", SPECS / "counter.yaml")
    assert has(found, made.agent.episodes[0].case, "it does not end at step 11 as its trace says")
    assert has(found, made.agent.episodes[1].case, "the action of step 1 is not the one in the model's reply")
