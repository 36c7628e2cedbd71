"""Records from before the grader needed references are replayed, and gain them as new events."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import gradings
import pytest

import dualexam as api
from dualexam.core.record import Began, Ended, Replayed
from dualexam.grading.versions import FRAME_GRADER
from dualexam.runtime import replay as truth
from dualexam.store import Store

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

TESTS = Path(__file__).parents[1]


@pytest.fixture
def older_run(spec):
    """The id of a run of the reference on one case of three steps, as the older grader stored it."""
    (run,) = api.run("wm", "reference", spec=spec("short-flags", ("steps: 5", "steps: 3")), limit=1).runs
    gradings.make_older(run.id)
    return run.id


def stored(run):
    """Return the record of a run's first episode, and the versions of its gradings."""
    with Store() as store:
        key = store.episodes(run)[0].key
        return store.record(key, store.cases(run)[0]), [grading.grader for grading in store.gradings(key)]


def execute(*statements):
    with closing(sqlite3.connect("results/dualexam.db")) as database, database:
        for statement in statements:
            database.execute(statement)


def test_a_released_run_is_replayed_once_and_needs_no_environment_afterwards(dualexam, monkeypatch):
    shutil.unpack_archive(TESTS / "data/store-0001.zip", "results")
    run = next(run.id for run in api.load_report().runs if run.config == "forgetful")
    before, _ = stored(run)
    assert dualexam("rescore", run).status == 0
    after, graders = stored(run)
    assert after.events[: len(before.events)] == before.events
    assert [event.step for event in after.events[len(before.events) :]] == list(range(len(before.steps)))
    assert graders == ["1 (probes/3)", FRAME_GRADER]

    monkeypatch.setattr(truth, "World", lambda *arguments: pytest.fail("an environment was started"))
    assert dualexam("runs", "--collect").status == 0
    assert dualexam("rescore", run).status == 0
    assert stored(run)[0].events == after.events
    api.export_audit(run, out="bundle")
    found = api.verify_audit("bundle")
    assert found.scores_verified
    assert found.cases[0].checked == "regraded"


def test_each_step_gets_its_own_true_frame(older_run):
    assert api.rescore(older_run).runs[0].episodes[0].score == 100
    record, _ = stored(older_run)
    assert [step.reference.frame for step in record.steps] == record.frames


@pytest.mark.parametrize(
    ("attribute", "value", "reason"),
    [
        ("missing", classmethod(lambda kind: ['pip install "dualexam[sim]"']), 'pip install "dualexam[sim]"'),
        ("version", 99, "and this is version 99"),
        ("reference", lambda self: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_case_that_cannot_be_replayed_keeps_its_grading(dualexam, monkeypatch, older_run, attribute, value, reason):
    before = stored(older_run)
    monkeypatch.setattr(before[0].case.environment, attribute, value)
    done = dualexam("rescore", older_run, "--json")
    assert done.status == 1
    assert reason in done.err
    assert done.run["episodes"][0]["score"] == 100
    record, graders = stored(older_run)
    assert record.events == before[0].events
    assert graders == [gradings.OLDER]


def test_a_child_inherits_the_references_of_the_steps_that_it_shares(older_run):
    with Store() as store:
        parent, (case,) = store.episodes(older_run)[0].key, store.cases(older_run)
        child = parent.model_copy(update={"variant": "child", "parent": parent.id, "shared_steps": 2})
        own = [event for event in store.events(parent) if event.step == 3]
        store.journal(child).append(Began(step=2, versions={}), *own)
    assert [each.score for each in api.rescore(older_run).runs[0].episodes] == [100, 100]
    with Store() as store:
        assert [event.step for event in store.events(child) if isinstance(event, Replayed)] == [3]
        assert all(step.reference for step in store.record(child, case).steps)


@pytest.mark.parametrize(
    ("lost_events", "replayed"),
    [("FALSE", [0, 1, 2, 3]), ("kind = 'generated' OR json_extract(payload, '$.step') > 1", [0, 1])],
    ids=["ended", "unfinished"],
)
def test_resume_brings_an_older_record_up_to_date_before_it_grades(older_run, lost_events, replayed):
    execute("DELETE FROM grading", f"DELETE FROM event WHERE {lost_events}")
    assert api.resume(older_run).runs[0].episodes[0].score == 100
    record, graders = stored(older_run)
    assert [event.step for event in record.of(Replayed)] == replayed
    assert all(step.reference for step in record.steps)
    assert len(record.of(Ended)) == 1
    assert graders == [FRAME_GRADER]
