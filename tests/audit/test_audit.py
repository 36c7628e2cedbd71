import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from forge import Forger
from loopback import error, players

import dualexam as api
from dualexam.audit.bundle import Bundle, BundleFiles
from dualexam.audit.layout import FORMAT
from dualexam.media import images
from dualexam.report.as_graded import AsGraded
from dualexam.viewer.pages import steps_of

ROOT = Path(__file__).parents[2]
SPECS = ROOT / "tests/fixtures/specs"
FLAGS, CASE = SPECS / "short-flags.yaml", "minesweeper/short-flags/01"
FIRST_BUNDLE = ROOT / "tests/data/audit-1.zip"
pytestmark = [pytest.mark.xdist_group("audit"), pytest.mark.usefixtures("reuse_frame_readings")]


def test_a_zip_alone_gives_back_the_runs_and_says_how_each_case_was_checked(made, dualexam, tmp_path):
    export = dualexam("audit", "export", made.wm.id, made.agent.id, "--out", "b.zip", "--results", made.results)
    digest = export.out.split()[-1]
    found = dualexam("audit", "verify", "b.zip", "--digest", digest.upper(), "--replay", "--json").json
    assert found["ok"] is True
    assert found["digest"] == digest
    assert found["digest_checked"] is True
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
    assert report["passed"] is True
    assert report["skipped_checks"] == 0
    assert report["statistics"]["profiles"] == ["process-run-crate-0.5", "ro-crate-1.1"]
    with forger.editing("ro-crate-metadata.json") as crate:
        del next(each for each in crate["@graph"] if each["@type"] == "CreateAction")["instrument"]
    assert not validate()["passed"]


def test_an_honest_grade_by_another_version_is_said_to_be_one(made, dualexam):
    shutil.copytree(made.results, "results")
    with sqlite3.connect("results/dualexam.db") as db:
        db.execute("UPDATE grading SET grader = '0 (probes/0)'")
    api.export_audit(made.agent.id, out="old")
    done = dualexam("audit", "verify", "old")
    assert done.status == 0
    assert "3 graded by another version" in done.out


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
    assert found.ok is True
    assert found.cases[0].same_as_truth == 4
    assert found.cases[0].carried_over == 1
    assert "origin not observed" in dualexam("audit", "verify", "b.zip").out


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
    assert any("an attempt is missing" in fault.message for fault in api.verify_audit("late").faults)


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
    assert done.status == 2
    assert done.json["error"]["code"] == "bad_bundle"


def test_links_and_sizes_are_refused_before_anything_is_read(forger, dualexam, monkeypatch):
    assert "--max-gb" in dualexam("audit", "verify", "bundle", "--max-gb", 0.00001).err
    Path("secret.txt").write_text("secret")
    Path("bundle/link").symlink_to(Path("secret.txt").absolute())
    assert "not a plain file" in dualexam("audit", "verify", "bundle").err
    Path("bundle/link").unlink()
    monkeypatch.setattr("dualexam.audit.bundle.MOST_TEXT_BYTES", 20_000)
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
    write("later/audit.json", {"format": FORMAT + 1})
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
    assert found.faults == ()
    assert {each.checked for each in found.cases} == {"regraded", "older grader", "excluded"}


def test_the_second_bundle_verifies_and_gets_the_same_scores_from_todays_grader():
    found = api.verify_audit(ROOT / "tests/data/audit-2.zip")
    assert found.faults == ()
    assert [each.checked for each in found.cases] == ["regraded", "older grader", "older grader"]
    assert [round(each.score, 1) for each in found.cases] == [2.2, 100, 25]
    assert [each.score for each in found.cases] == [each.recorded_score for each in found.cases]


def test_the_first_bundle_still_verifies_and_opens():
    found = api.verify_audit(FIRST_BUNDLE, digest="c901faed7d783721538b87c36e68ac0ddf91b5e08666d5fa718207ec39510094")
    assert found.faults == ()
    assert [round(each.recorded_score, 1) for each in found.cases] == [2.2, 100, 50]
    assert [each.checked for each in found.cases] == ["regraded", "older grader", "older grader"]
    with closing(BundleFiles(FIRST_BUNDLE, 1)) as files:
        bundle, pages = Bundle(files), []
        for run in bundle.runs():
            (episode,), (case,) = bundle.episodes(run.id), bundle.cases(run.id)
            record = bundle.record(episode.key, case)
            graded = AsGraded(bundle, run.info, episode)
            trace = graded.trace(record)
            pages.append(steps_of(record, episode.grade, trace, graded.verdicts(trace)))
        agent, probed, judged = pages
        assert agent[1].replied[0].reply.calls[0].name == "reveal"
        assert images.decode(probed[2].frame).shape == (720, 1280, 3)
        assert len(probed[2].reading.facts) == 81
        assert [vote.answer for vote in judged[2].votes["Is the fridge closed?"]] == ["yes", "yes"]
