"""Persistence on the built-in scenes."""

from pathlib import Path

import numpy as np
import pytest

import dualexam as api
from dualexam.core.exam import exam_named
from dualexam.core.models import ControlSettings
from dualexam.media import images, video
from dualexam.runtime.driver import play_in_memory
from dualexam.runtime.script import rehearse, script_of, start_shadow
from dualexam.tracks.memory.exam import Remembered
from dualexam.tracks.wm.checks import draw_with_control
from dualexam.tracks.wm.grader_audit.augmentation import Augmentation
from dualexam.tracks.wm.grader_audit.trials import kept_by

pytestmark = [pytest.mark.xdist_group("lookaway"), pytest.mark.usefixtures("reuse_frame_readings")]
CASES = api.list_cases("persist")


def short(write, subject, loops=1, name="short"):
    category = "event-continuation" if subject.endswith("ing") else "scene-preservation"
    script = {"recipe": "loops", "steps": 1 + 4 * loops, "seconds": 3}
    spec = {"id": name, "track": "memory", "category": category, "environment": "lookaway"}
    return write(
        f"specs/{name}.yaml",
        spec | {"per_cluster": 1, "initial": {"subject": subject}, "script": script, "persist": {}},
    )


def true_frames(case):
    with start_shadow(case) as shadow:
        return [shadow.frame(), *(shadow.frame() for _ in rehearse(case, shadow))]


def test_there_are_42_cases_of_three_loops_whose_prompts_do_not_name_the_target():
    assert sorted(case.spec.category for case in CASES) == ["event-continuation"] * 21 + ["scene-preservation"] * 21
    for case in (case for case in CASES if case.index <= 2):
        script = script_of(case)
        assert [cue.action["name"] for cue in script] == ["wait", *["look_away", "wait", "look_back", "wait"] * 3]
        assert all(cue.camera.is_whole_step for cue in script)
        with start_shadow(case) as shadow:
            assert not shadow.state().task.named_in(" ".join(cue.prompt for cue in script))


@pytest.mark.parametrize(
    ("subject", "due"),
    [
        ("both", {"never-back": "never came back", "new-room": "new room", "thing-moved": "scene changed"}),
        ("people", {"thing-replaced": "scene changed"}),
        ("pouring", {"event-frozen": "event frozen", "event-rolled-back": "event rolled back"}),
        ("chopping", {"frozen": "frozen"}),
    ],
)
def test_each_control_gets_its_diagnosis_and_a_roughened_truth_is_correct(write, subject, due):
    (case,), remembered = api.list_cases("persist", spec=short(write, subject)), Remembered()
    grades = {control: remembered.grade(draw_with_control(case, control)) for control in due}
    assert {control: grade.labels["diagnosis"] for control, grade in grades.items()} == due
    assert [grade.score for grade in grades.values()] == [75 * control.startswith("thing") for control in due]
    record = draw_with_control(case, "reference")
    record.frames[5] = Augmentation.drawn(np.random.default_rng(1), kept_by(record.steps[0].view)).frame(
        record.frames[5]
    )
    assert remembered.grade(record).score == 100


def test_of_the_three_guesses_at_an_event_one_is_right(write):
    (case,), remembered = api.list_cases("persist", spec=short(write, "pouring")), Remembered()
    guesser, grades = exam_named("persist").control_generator(ControlSettings(provider="guessing"), {case.id: case}), {}
    for seed in range(8):
        record = play_in_memory(case, generator=guesser, seed=seed)
        grades[record.frames[4]] = remembered.grade(record)
    assert sorted(grade.score for grade in grades.values()) == [0, 0, 100]
    assert {grade.details["chance"] for grade in grades.values()} == {1 / 3}


def test_gates_and_loops_are_reported_apart(dualexam, write):
    """One tower is right in one loop of two, and the other never starts."""
    for name, order in (("first", [1, 2, 3, 4, 5, 6, 7, 5, 5]), ("second", [0, 2, 2, 0, 0, 2, 2, 0, 0])):
        (case,) = api.list_cases("persist", spec=short(write, "building", 2, name))
        frames = true_frames(case)
        Path("stills", case.id).mkdir(parents=True)
        for step, taken in enumerate(order, 1):
            Path("stills", case.id, f"{step:02d}.png").write_bytes(frames[taken].read())
    run = dualexam("memory", "persist", "--spec", "specs", "--generator", "folder:stills", "--json").run
    diagnoses = {each["labels"]["diagnosis"]: each["score"] for each in run["episodes"]}
    assert diagnoses == {"event frozen": 50, "event never started": 0}
    figures = [run["metrics"][f"event_continuation_{name}"] for name in ("c", "s", "c_times_s", "harmonic")]
    assert figures == [50, 50, 25, 50]
    assert list(run["indices"]) == ["event_continuation"]
    loops = next(table for table in run["tables"] if table["title"] == "Loops")
    assert [(row[2]["value"], row[2]["count"]) for row in loops["rows"]] == [(100, 1), (0, 1), (-100, None)]


def test_progress_that_the_turn_still_shows_was_not_made_unseen(dualexam, write):
    spec = short(write, "pouring")
    (case,) = api.list_cases("persist", spec=spec)
    _, started, away, _, later, _ = map(images.decode, true_frames(case))
    Path("clips", case.id).mkdir(parents=True)
    for step, frames in enumerate([[started], [later, away], [away], [later], [later]], 1):
        Path("clips", case.id, f"{step:02d}.mp4").write_bytes(video.encode(frames, 1).read())
    (episode,) = dualexam("memory", "persist", "--spec", spec, "--generator", "folder:clips", "--json").run["episodes"]
    assert episode["labels"]["diagnosis"] == "event frozen"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [('"steps": 5', '"steps": 6', "four steps for each loop"), ("scene-preservation", "rooms", "one of the two axes")],
)
def test_a_spec_that_does_not_fit_is_refused(dualexam, write, old, new, message):
    spec = write("bad.yaml", short(write, "both").read_text().replace(old, new))
    done = dualexam("memory", "persist", "--spec", spec)
    assert done.status == 2
    assert message in " ".join(done.err.split())
