"""How the terminal, the transcript and picture files show a grade's failures."""

import shutil
from pathlib import Path

import gradings
import numpy as np
import PIL.Image
import pytest

import dualexam as api
from dualexam.core import Grade
from dualexam.core.grade import CheckResult, Failure
from dualexam.media import images, video
from dualexam.report import wording
from dualexam.store import Store

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

TESTS = Path(__file__).parents[1]
FLAGS, CASE = TESTS / "fixtures/specs/short-flags.yaml", "minesweeper/short-flags/01"
RED = [240, 29, 47]


def test_failures_are_named_by_type_and_written_as_outlined_pictures(dualexam):
    (run,) = api.run("wm", "reference:video", spec=FLAGS, limit=1).runs
    index = gradings.add_failures(run.id)
    assert "step 2, added object (preservation): something covers the board" in dualexam("report", run.id).out
    (episode,) = dualexam("report", "--json").run["episodes"]
    assert episode["rewards"] == [1, 0, 0.5, 1, 1]
    assert episode["first_failure"]["type"] == "added object"

    told = dualexam("transcript", run.id, "--frames", "out").out
    assert "score 70.0, effect 70%, preservation 100%, lost frames 0%" in told
    assert "rewards by step: 1.00 0.00 0.50 1.00 1.00" in told
    assert f"step 2, frame {index}, continuity: a flag jumps" in told
    names = [f"step-02-frame-{index:03d}.png", "step-02.png", "step-03.png"]
    assert sorted(path.name for path in Path("out", CASE).iterdir()) == names

    within, last = (np.asarray(PIL.Image.open(Path("out", CASE, name))) for name in names[:2])
    assert last[288, 256].tolist() == RED  # The left edge of the added object, at 20% across and 40% down.
    assert within[504, 768].tolist() == RED
    assert within[288, 256].tolist() != RED
    with Store() as store:
        record = store.record(store.episodes(run.id)[0].key, store.cases(run.id)[0])
        clip = next(event.generation.clip for event in record.events if event.kind == "generated" and event.step == 2)
        assert (within[:400] == images.decode(video.frames_at(clip, [index])[0])[:400]).all()
        assert (last[400:720] == images.decode(record.frames[2])[400:]).all()


def test_an_older_grading_has_its_wrong_facts_outlined_from_its_stored_readings(dualexam):
    shutil.unpack_archive(TESTS / "data/store-0001.zip", "results")
    runs = {run.config: run for run in api.load_report().runs}
    failed = runs["forgetful"].episodes[0].failed[0]
    (episode,) = dualexam("transcript", runs["forgetful"].id, "--frames", "out", "--json").json["episodes"]
    assert episode["pictures"][0] == f"out/minesweeper/numbers/01/step-{failed.step:02d}.png"
    assert "no picture was written" in dualexam("transcript", runs["reference:video"].id, "--frames", "none").out
    assert not Path("none").exists()

    Path("file").touch()
    assert "cannot write to" in dualexam("transcript", runs["forgetful"].id, "--frames", "file").err
    agent = next(run for run in runs.values() if run.track == "agent")
    assert dualexam("transcript", agent.id, "--frames", "out").status == 2


def test_the_first_failure_is_the_earliest_of_the_checks_and_the_frames():
    scenery = Failure(type="scenery", step=2, note="a wall is redrawn")
    fact = {"fact": "cells.B2", "expected": "flag", "seen": "hidden"}
    missed = CheckResult(check="effect", step=3, verdict="fail", type="missed change", **fact)

    def first_problem(**fields):
        return wording.first_problem(Grade(outcome="scored", ending="finished", **fields))

    assert first_problem(checks=[missed]) == "step 3, missed change (effect): cells.B2 shows hidden, expected flag"
    assert first_problem(checks=[missed], failures=[scenery]) == "step 2, scenery: a wall is redrawn"
    assert first_problem(failures=[scenery]) == "step 2, scenery: a wall is redrawn"
    assert first_problem() is None
