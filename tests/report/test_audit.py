import json
import os
import re
import shutil
import sqlite3
import subprocess
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from forge import Forger
from loopback import KEY, Answer, Server, error, players

import dualexam as api
from dualexam.media import images
from dualexam.report.as_graded import AsGraded
from dualexam.report.audit.bundle import Bundle
from dualexam.report.audit.files import Files
from dualexam.report.viewer.steps import steps_of

ROOT = Path(__file__).parents[2]
SPECS = ROOT / "tests/fixtures/specs"
FLAGS, CASE = SPECS / "short-flags.yaml", "minesweeper/short-flags/01"
FIRST_BUNDLE = ROOT / "tests/data/audit-1.zip"
pytestmark = pytest.mark.xdist_group("audit")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A generator that forgets at step 5, an agent that overshoots once, and an earlier run of that agent."""
    folder = tmp_path_factory.mktemp("audit")
    results = folder / "results"
    with Server() as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOOPBACK_KEY", KEY)
        config = {"name": "model", "agent": server.model(), "concurrency": 1}
        server.policy = players.counter
        earlier = api.run("agent", config=config, spec=SPECS / "counter.yaml", limit=1, results=results).runs[0]
        server.asked.clear()
        server.policy = lambda asked: (
            Answer([("add", {"amount": 3})]) if len(server.asked) <= 12 else players.counter(asked)
        )
        agent = api.run("agent", config=config, spec=SPECS / "counter.yaml", limit=3, results=results).runs[0]
        server.shutdown()
    wm = api.run("wm", "forgetful", spec=FLAGS, results=results).runs[0]
    assert [each.score for each in agent.episodes] == [0, 100, 100]
    exported = api.export_audit(wm.id, agent.id, out=folder / "bundle", results=results)
    return SimpleNamespace(folder=folder, results=results, wm=wm, agent=agent, earlier=earlier, digest=exported.digest)


@pytest.fixture
def forger(made):
    return Forger(shutil.copytree(made.folder / "bundle", "bundle"))


@pytest.fixture
def faults(dualexam, forger):
    """What verify finds once the manifest is rewritten to match."""

    def verify(*flags):
        forger.rewrite_manifest()
        done = dualexam("audit", "verify", "bundle", "--json", *flags)
        assert (done.status, done.json["ok"]) == ((1, False) if done.json["faults"] else (0, True))
        return [f"{each['case'] or each['run']}: {each['message']}" for each in done.json["faults"]]

    return verify


def has(found, *words):
    return any(all(word in fault for word in words) for fault in found)


def test_a_zip_alone_gives_back_the_runs_and_says_how_each_case_was_checked(made, dualexam, tmp_path):
    export = dualexam("audit", "export", made.wm.id, made.agent.id, "--out", "b.zip", "--results", made.results)
    digest = export.out.split()[-1]
    found = dualexam("audit", "verify", "b.zip", "--digest", digest.upper(), "--replay", "--json").json
    assert (found["ok"], found["digest"], found["digest_checked"]) == (True, digest, True)
    assert found["runs"] == [run.model_dump(mode="json") for run in (made.wm, made.agent)]
    assert {(each["checked"], each["origin"]) for each in found["cases"]} == {("regraded", "observed")}
    assert [each["replay"] for each in found["cases"]][:2] == ["matches", "matches"]
    assert [(each["same_as_truth"], each["carried_over"]) for each in found["cases"]][:2] == [(4, 0), (4, 0)]
    assert [path.name for path in tmp_path.iterdir()] == ["b.zip"]


def test_other_runs_of_a_configuration_are_listed_as_left_out(made, forger, dualexam):
    assert [(each["id"], each["score"]) for each in forger.read("audit.json")["left_out"]] == [(made.earlier.id, 100)]
    assert made.earlier.id in Path("bundle/report.html").read_text()
    assert f"Left out: run {made.earlier.id} of model" in dualexam("audit", "verify", "bundle").out


def test_the_manifest_is_one_that_sha256sum_checks(made, forger):
    subprocess.run(["sha256sum", "--check", "--quiet", "manifest-sha256.txt"], cwd="bundle", check=True)
    assert subprocess.check_output(["sha256sum", "bundle/manifest-sha256.txt"], text=True).startswith(made.digest)


def test_roc_validator_accepts_an_export_and_not_a_spoilt_one(forger):
    def validate():
        command = [ROOT / ".venv/roc/bin/python", ROOT / "tests/validate_crate.py", "bundle"]
        return json.loads(subprocess.run(command, capture_output=True, text=True, check=False).stdout)

    report = validate()
    assert (report["passed"], report["skipped_checks"]) == (True, 0)
    assert report["statistics"]["profiles"] == ["process-run-crate-0.5", "ro-crate-1.1"]
    with forger.editing("ro-crate-metadata.json") as crate:
        del next(each for each in crate["@graph"] if each["@type"] == "CreateAction")["instrument"]
    assert not validate()["passed"]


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
    assert has(found, CASE, "recorded as 64.0, and its evidence grades as 100.0", "frame of step 5")
    assert has(found, CASE, "not the one that the generator gave") == ("clip" not in fields)


def test_forged_readings_count_for_nothing(made, forger, faults):
    with forger.editing(forger.trace_name(made.wm.id)) as trace, forger.entry(made.wm.id) as entry:
        trace["readings"][-1]["reading"]["facts"] = {
            f"cells.{cell}": face for cell, face in forger.events(trace, "stepped")[-1]["state"]["cells"].items()
        }
        entry["score"] = 100
        entry["attempts"][0]["gradings"][0]["grade"] |= {"score": 100, "success": True}
    assert has(faults(), CASE, "recorded as 100.0 with success, and its evidence grades as 64.0")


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
    page.write_text(page.read_text().replace('/index/overall">64.0<', '/index/overall">94.0<'))
    found = faults()
    assert has(found, made.agent.id, "report.json gives indices.case_weighted.value as 99.0")
    assert has(found, "short-flags/02", "report.json gives score as 99.0")
    assert has(found, made.wm.id, "report.html shows 94.0 for overall, and its gradings give 64.0")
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
    assert (by_digest.status, "not the bundle that was published" in by_digest.out) == (1, True)
    (fault,) = api.verify_audit("forged", replay=True, spec=SPECS / "counter.yaml").faults
    assert (fault.case, fault.message) == (made.agent.episodes[0].case, "its replay reaches another state at step 1")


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


def test_an_honest_grade_by_another_version_is_said_to_be_one(made, dualexam):
    shutil.copytree(made.results, "results")
    with sqlite3.connect("results/dualexam.db") as db:
        db.execute("UPDATE grading SET grader = '0 (probes/0)'")
    api.export_audit(made.agent.id, out="old")
    done = dualexam("audit", "verify", "old")
    assert (done.status, "3 graded by another version" in done.out) == (0, True)


def test_no_code_in_a_bundle_is_run_even_with_replay(made, forger, dualexam, write):
    write("bundle/worlds.py", "open('ran', 'w')\nclass Counter: pass")
    for index in range(3):
        with forger.entry(made.agent.id, index) as entry:
            entry["case"]["source"] = str(Path("bundle/specs/counter.yaml").absolute())
    forger.rewrite_manifest()
    found = api.verify_audit("bundle", replay=True)
    assert (found.ok, "name its spec with --spec" in found.cases[-1].replay) == (True, True)
    assert api.verify_audit("bundle", replay=True, spec=SPECS / "counter.yaml").cases[-1].replay == "matches"
    assert not Path("ran").exists()


def test_handed_in_frames_are_marked_and_copies_are_flagged_in_any_encoding(dualexam):
    dualexam("cases", "show", CASE, "--spec", FLAGS, "--frames", "frames")
    folder = Path("frames", CASE)
    for step, source in ((2, "02.png"), (3, "02.png")):
        pixels = images.decode(images.read_image(folder / source))
        images.PIL.Image.fromarray(pixels).save(folder / f"{step:02d}.png", compress_level=step)
    dualexam("wm", "--generator", "folder:frames", "--spec", FLAGS)
    dualexam("audit", "export", "latest", "--out", "b.zip")
    found = api.verify_audit("b.zip")
    assert [(each.checked, each.origin) for each in found.cases] == [
        ("regraded", "not observed"),
        ("excluded", "not observed"),
    ]
    assert (found.ok, found.cases[0].same_as_truth, found.cases[0].carried_over) == (True, 4, 1)
    assert "origin not observed" in dualexam("audit", "verify", "b.zip").out


def test_a_judges_readings_are_hash_checked_against_its_frames_and_its_replies(server, write, dualexam):
    server.policy = lambda asked: Answer([("verdict", {"reason": "I looked.", "answer": "no"})])
    config = write("judge.yaml", {"generator": "reference:video", "judge": server.model(), "evidence": "judge"})
    run = dualexam("wm", "--config", config, "--spec", FLAGS, "--limit", 1, "--json").run["id"]
    api.export_audit(run, out="bundle")
    found, forger = api.verify_audit("bundle"), Forger("bundle")
    assert (found.ok, found.cases[0].checked) == (True, "hash-checked")
    assert forger.read(f"runs/{run}/run.json")["run"]["info"]["rubric"]["briefing"] in server.asked[0].system
    with forger.editing(forger.trace_name(run)) as trace:
        trace["readings"][0]["reading"]["answer"] = "yes"
        forger.events(trace, "generated")[4]["frames"] = [trace["truth"][4]]
    forger.rewrite_manifest()
    found = [fault.message for fault in api.verify_audit("bundle").faults]
    assert has(found, "no reply of the judge gives the stored answer 'yes'")
    assert has(found, "the frame of step 5 is not the one that the generator gave")
    assert has(found, "the judge's answer on the frames of step 5 is not stored")


def test_a_stopped_run_is_exported_with_a_warning_and_verifies_once_it_is_finished(server, counting, dualexam):
    server.policy = lambda asked: error(401) if len(server.asked) > 1 else players.counter(asked)
    counting(concurrency=1, edits=[(":Counter", ":Unrepeatable")])
    assert "Unfinished: 2 cases" in dualexam("audit", "export", "latest", "--out", "early").out
    assert [each.checked for each in api.verify_audit("early").cases] == ["missing"] * 2
    server.policy = players.counter
    assert sorted(each.attempt for each in api.resume().runs[0].episodes) == [1, 2]
    api.export_audit("latest", out="late")
    assert api.verify_audit("late").ok
    forger, run = Forger("late"), api.load_report().runs[0].id
    with forger.editing(f"runs/{run}/cases.json") as ledger:
        retried = next(entry for entry in ledger["cases"] if len(entry["attempts"]) == 2)
        Path("late", retried["attempts"].pop(0)["trace"]).unlink()
    forger.rewrite_manifest()
    assert has([fault.message for fault in api.verify_audit("late").faults], "an attempt is missing")


@pytest.mark.parametrize("name", ["audit.json", "report.json", "manifest-sha256.txt", "run.json", "cases.json"])
@pytest.mark.parametrize("content", [b"", b"[1", b"\xff\xfe", b"[" * 100_000], ids=len)
def test_a_damaged_file_is_a_fault_and_no_crash(made, dualexam, name, content):
    api.export_audit(made.agent.id, out="bundle", results=made.results)
    next(Path("bundle").rglob(name)).write_bytes(content)
    assert dualexam("audit", "verify", "bundle").status == 1


@pytest.mark.parametrize("name", ["../outside.txt", "/tmp/outside.txt", "a\\b", "audit.json"])
@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_zip_that_names_a_place_outside_itself_or_one_file_twice_is_refused(made, dualexam, name):
    api.export_audit(made.agent.id, out="b.zip", results=made.results)
    with zipfile.ZipFile("b.zip", "a") as archive:
        archive.writestr(name, "x")
    done = dualexam("audit", "verify", "b.zip", "--json")
    assert (done.status, done.json["error"]["code"]) == (2, "bad_bundle")


def test_links_and_sizes_are_refused_before_anything_is_read(forger, dualexam, monkeypatch):
    assert "--max-gb" in dualexam("audit", "verify", "bundle", "--max-gb", 0.00001).err
    Path("secret.txt").write_text("secret")
    Path("bundle/link").symlink_to(Path("secret.txt").absolute())
    assert "not a plain file" in dualexam("audit", "verify", "bundle").err
    Path("bundle/link").unlink()
    monkeypatch.setattr("dualexam.report.audit.files.MOST_TEXT_BYTES", 20_000)
    assert "larger than the limit" in dualexam("audit", "verify", "bundle").out


def test_a_bundle_zipped_by_hand_verifies_and_nothing_is_written(made, forger, monkeypatch):
    Path("bundle/.DS_Store").touch()
    shutil.make_archive("again", "zip", ".", "bundle")
    Path("scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", "scratch")
    before = sorted(os.walk("."))
    assert api.verify_audit("again.zip", digest=made.digest).ok
    assert sorted(os.walk(".")) == before


def test_bad_input_is_refused_and_leaves_nothing_behind(made, dualexam, write):
    def refusal(*words):
        done = dualexam("audit", *words)
        assert done.status == 2
        return done.err

    write("taken/mine.txt", "mine")
    assert "exists already" in refusal("export", "latest", "--out", "taken", "--results", made.results)
    assert "not an audit bundle" in refusal("verify", "taken")
    assert "neither a folder nor a whole zip" in refusal("verify", "taken/mine.txt")
    assert "cannot be read" in refusal("verify", "absent.zip")
    assert "64 hexadecimal" in refusal("verify", made.folder / "bundle", "--digest", "abc")
    write("later/audit.json", {"format": 2})
    assert "a later dualexam" in refusal("verify", "later")
    shutil.copytree(made.results, "results")
    shutil.rmtree("results/blobs")
    assert "the store is not whole" in refusal("export", "latest", "--out", "b.zip")
    assert sorted(path.name for path in Path().iterdir()) == ["later", "results", "taken"]


def test_the_first_releases_store_exports_and_verifies():
    shutil.unpack_archive(ROOT / "tests/data/store-0001.zip", "results")
    finished = [run.id for run in api.load_report().runs if run.status == "finished"]
    api.export_audit(*finished, out="bundle")
    found = api.verify_audit("bundle", replay=True)
    assert (found.faults, {each.checked for each in found.cases}) == ((), {"other version", "excluded"})


def test_the_first_bundle_still_verifies_and_opens():
    found = api.verify_audit(FIRST_BUNDLE, digest="d393b002ddaed953acaf9cc51ded2145c8cd033f854849204f5c2565b1a4371c")
    assert found.faults == ()
    assert [round(each.score, 1) for each in found.cases] == [2.2, 100, 50]
    for case, how in zip(found.cases, ("regraded", "regraded", "hash-checked"), strict=True):
        assert case.checked in (how, "other version")
    with closing(Files(FIRST_BUNDLE, 1)) as files:
        bundle, pages = Bundle(files), []
        for run in bundle.runs():
            (episode,), (case,) = bundle.episodes(run.id), bundle.cases(run.id)
            record = bundle.record(episode.key, case)
            pages.append(steps_of(record, AsGraded(bundle, run.info, episode).trace(record))[0])
        agent, probed, judged = pages
        assert agent[1].replied[0].reply.calls[0].name == "reveal"
        assert (images.decode(probed[2].frame).shape, len(probed[2].reading.facts)) == ((720, 1280, 3), 81)
        assert [vote.answer for vote in judged[2].votes["Is the fridge closed?"]] == ["yes", "yes"]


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
