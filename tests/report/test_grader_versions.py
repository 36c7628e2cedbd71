"""Scores from different versions of the grader are kept apart, in reports and in audits."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import gradings
import pytest
from forge import Forger

import dualexam as api
from dualexam.core.grade import Failure, StepGrade
from dualexam.grading.versions import FRAME_GRADER, is_current, is_older
from dualexam.report.boards import boards
from dualexam.report.trends import trends
from dualexam.runtime import gradings as marking
from dualexam.vision.reader import ProbeReader

TESTS = Path(__file__).parents[1]
pytestmark = [pytest.mark.xdist_group("audit"), pytest.mark.usefixtures("reuse_frame_readings")]


@pytest.fixture
def two_steps(spec):
    return spec("short-flags", ("steps: 5", "steps: 2"))


@pytest.fixture
def first_bundle():
    """The first release's bundle, whose second run has two right frames that probes/3 read."""
    shutil.unpack_archive(TESTS / "data/audit-1.zip", "first")
    forger = Forger("first")
    forger.run = forger.read("audit.json")["runs"][1]
    return forger


def faults_in(forger):
    forger.rewrite_manifest()
    return [fault.message for fault in api.verify_audit(forger.folder).faults]


@pytest.mark.parametrize(
    ("stored", "exam", "expected"),
    [
        ("1 (probes/1)", "agent", "current"),
        ("1 (probes/3)", "revisit", "older"),
        ("1 (probes/3)", "wm", "older"),
        ("1 (probes/3)", "pilot", "older"),
        ("1 (probes/3)", "reveal", "older"),
        ("1 (probes/3)", "persist", "older"),
        (FRAME_GRADER, "wm", "current"),
        ("0 (probes/0)", "wm", "unknown"),
        ("0 (probes/0)", "agent", "unknown"),
        ("99 (probes/1)", "wm", "unknown"),
    ],
)
def test_the_version_that_matters_depends_on_the_exam(stored, exam, expected):
    assert is_current(stored, exam) == (expected == "current")
    assert is_older(stored, exam) == (expected == "older")


def test_runs_of_different_graders_are_ranked_and_compared_only_after_a_rescore(dualexam, two_steps):
    dualexam("cases", "show", "minesweeper/short-flags/01", "--spec", two_steps, "--frames", "frames")
    options = {"spec": two_steps, "limit": 1}
    old, new = (api.run("wm", "folder:frames", tags={"step": step}, **options).runs[0].id for step in "12")
    gradings.make_older(old)

    report = api.load_report()
    assert [run.graders for run in report.runs] == [(gradings.OLDER,), (FRAME_GRADER,)]
    assert [[run.id for run in board.runs] for board in boards(report.runs)] == [[old], [new]]
    assert [[point.run for point in trend.points] for trend in trends(report, "step")] == [[old], [new]]
    for flags in (["--trend", "step"], *(["--format", form] for form in ("table", "md", "html", "csv", "json"))):
        shown = dualexam("report", *flags).out
        assert f"dualexam rescore {old}" in shown
        assert f"dualexam rescore {new}" not in shown
    with pytest.raises(api.InputError, match=f"dualexam rescore {old}"):
        api.compare(old, new)
    assert f"dualexam rescore {old}" in dualexam("audit", "sample").err

    assert dualexam("rescore", old).status == 0
    assert len(boards(api.load_report().runs)) == 1
    assert api.compare(old, new).pairs[0].indices["overall"].value == 0


def test_a_run_with_mixed_gradings_is_neither_ranked_nor_compared(dualexam, two_steps):
    for case in ("01", "02"):
        dualexam("cases", "show", f"minesweeper/short-flags/{case}", "--spec", two_steps, "--frames", "frames")
    mixed, whole = (api.run("wm", "folder:frames", spec=two_steps).runs[0] for _ in range(2))
    with closing(sqlite3.connect("results/dualexam.db")) as database, database:
        database.execute("UPDATE grading SET grader = ? WHERE episode_id = ?", [gradings.OLDER, mixed.episodes[0].id])
    report = api.load_report()
    assert [run.indices["overall"].rank for run in report.runs] == [None, 1]
    assert report.notes[0].startswith(f"Run {mixed.id} mixes scores")
    refused = dualexam("compare", mixed.id, whole.id)
    assert refused.status == 2
    assert f"dualexam rescore {mixed.id}" in refused.err


def test_an_agents_older_run_needs_no_rescore(dualexam, spec):
    old, new = (run.id for run in api.run("agent", ["oracle", "noop"], spec=spec("counter"), limit=1).runs)
    gradings.make_older(old)
    assert len(boards(api.load_report().runs)) == 1
    assert "rescore" not in dualexam("report").out
    assert api.compare(old, new).pairs[0].indices["case_weighted"].value == 100
    api.export_audit(old, out="bundle")
    assert api.verify_audit("bundle").scores_verified


def test_an_older_run_is_exported_with_its_stored_readings_and_no_frame_is_read(monkeypatch):
    shutil.unpack_archive(TESTS / "data/store-0001.zip", "results")
    monkeypatch.setattr(ProbeReader, "read", lambda *arguments: pytest.fail("a frame was read again"))
    run = next(run for run in api.load_report().runs if run.config == "forgetful")
    api.export_audit(run.id, out="bundle")
    forger = Forger("bundle")
    readings = forger.read(forger.trace_name(run.id))["readings"]
    assert {each["reader"] for each in readings} == {"probes/3"}
    assert len(readings) == run.episodes[0].metrics["steps"] + 1


def test_an_older_bundle_has_no_fault_and_its_score_is_given_beside_the_new_one_as_not_verified(dualexam, first_bundle):
    done = dualexam("audit", "verify", "first")
    assert done.status == 0
    assert "The grader has been corrected since this run was scored." in done.out
    assert f"recorded 100.0 (not verified), and grader {FRAME_GRADER} gives 100.0, on 1 of 1 case" in done.out
    assert "Verified" not in done.out
    found = dualexam("audit", "verify", "first", "--json").json
    assert found["ok"]
    assert not found["scores_verified"]
    assert [each["run"] for each in found["unverified"]] == first_bundle.read("audit.json")["runs"][1:]


def test_an_older_case_whose_environment_is_not_trusted_is_not_replayed(first_bundle, write):
    write("first/world.py", "open('ran', 'w')")
    with first_bundle.entry(first_bundle.run) as entry:
        entry["case"]["spec"]["environment"] = f"{Path('first/world.py').absolute()}:World"
    first_bundle.rewrite_manifest()
    case = api.verify_audit("first").cases[1]
    assert case.score is None
    assert case.recorded_score == 100
    assert "its environment is not installed" in case.no_new_score
    assert not Path("ran").exists()


def test_a_swapped_frame_an_edited_state_and_an_edited_score_are_faults_in_an_older_bundle(first_bundle):
    name = first_bundle.trace_name(first_bundle.run)
    photo = first_bundle.read(first_bundle.trace_name(first_bundle.read("audit.json")["runs"][2]))
    with first_bundle.editing(name) as trace, first_bundle.entry(first_bundle.run) as entry:
        generated = first_bundle.events(trace, "generated")[1]
        other = first_bundle.events(photo, "briefed")[0]["frame"]
        generated["frames"], generated["generation"]["clip"] = [other], other
        first_bundle.events(trace, "stepped")[1]["state"]["cells"]["A1"] = "8"
        entry["attempts"][0]["gradings"][0]["grade"]["score"] = entry["score"] = 90
    found = faults_in(first_bundle)
    assert "the frame of step 2 is not the one that was read" in found
    assert "its replay reaches another state at step 1" in found
    assert "its recorded score is not the product of its recorded effect and preservation" in found


def test_a_new_bundle_cannot_claim_an_older_grader(made, forger):
    with forger.entry(made.wm.id) as entry:
        entry["attempts"][0]["gradings"][0]["grader"] = gradings.OLDER
    assert f"it claims grader {gradings.OLDER}, but the run was already using grader {FRAME_GRADER}" in faults_in(
        forger
    )
    with forger.editing(f"runs/{made.wm.id}/run.json") as run:
        run["launches"][0]["versions"]["grader"] = gradings.OLDER
    assert f"it claims grader {gradings.OLDER}, but holds what only a later grader records" in faults_in(forger)


@pytest.mark.parametrize(
    ("part", "edit", "expected"),
    [
        ("failures", {"regions": []}, None),
        ("failures", {"type": "identity"}, "its recorded failures are not those that its evidence gets"),
        ("steps", {"reward": 0.9}, "its recorded rewards or verdicts of single steps"),
        ("steps", {"verdicts": {"effect": "pass"}}, "its recorded rewards or verdicts of single steps"),
    ],
)
def test_stored_steps_and_types_of_failure_are_verified_and_regions_are_not(monkeypatch, spec, part, edit, expected):
    grade = marking.grade_readings
    fields = {
        "steps": (StepGrade(step=1, requests_change=True, accuracy=0.5, reward=0.5, verdicts={"effect": "fail"}),),
        "failures": (Failure(type="scenery", step=1, note="redrawn", regions=[gradings.box(0, 0, 1, 1)]),),
    }
    monkeypatch.setattr(marking, "grade_readings", lambda *arguments: grade(*arguments).model_copy(update=fields))
    (run,) = api.run("wm", "frozen", spec=spec("short-flags", ("steps: 5", "steps: 1")), limit=1).runs
    api.export_audit(run.id, out="bundle")
    forger = Forger("bundle")
    with forger.entry(run.id) as entry, forger.editing("report.json") as report:
        entry["attempts"][0]["gradings"][0]["grade"][part][0] |= edit
        if part == "failures":
            report["runs"][0]["episodes"][0]["first_failure"] |= edit
    found = faults_in(forger)
    assert found[0].startswith(expected) if expected else found == []


def test_replay_finds_a_forged_reference(made, forger):
    with forger.editing(forger.trace_name(made.wm.id)) as trace:
        forger.events(trace, "stepped")[5]["reference"]["has_visitor"] = True
    forger.rewrite_manifest()
    found = [fault.message for fault in api.verify_audit("bundle", replay=True).faults]
    assert found == ["the reference of step 5 is not the one that the environment draws"]
