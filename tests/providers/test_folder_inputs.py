"""No command overwrites a user's file, and `folder:` scores frames only for the inputs that they were made for."""

import json
import shutil
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

from dualexam.media import video

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

CASE = "minesweeper/short-flags/01"
FOLDER = Path("frames", CASE)


@pytest.fixture
def flags(spec):
    return "--spec", spec("short-flags", ("steps: 5", "steps: 2"))


@pytest.fixture
def episode(dualexam, flags):
    """Writes the true frames, and gives a function that scores the folder."""
    assert dualexam("cases", "show", CASE, *flags, "--frames", "frames").status == 0
    arguments = "wm", *flags, "--case", CASE, "--generator", "folder:frames", "--json"
    return lambda *more: dualexam(*arguments, *more).run["episodes"][0]


def contents():
    return {path: path.read_bytes() for path in Path("frames").rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["01.png", "02.jpg", "mine.mp4", "01.json"])
def test_true_frames_never_replace_or_join_a_users_files(dualexam, flags, name):
    FOLDER.mkdir(parents=True)
    (FOLDER / name).write_bytes(b"mine")
    assert dualexam("cases", "show", CASE, *flags, "--frames", "frames").status == 2
    assert contents() == {FOLDER / name: b"mine"}


def test_a_command_replaces_what_it_wrote_itself_until_the_user_changes_it(dualexam, flags, episode):
    assert dualexam("cases", "show", CASE, *flags, "--frames", "frames", "--split", "other").status == 0
    assert episode("--split", "other")["score"] == 100
    (FOLDER / "steps.json").write_text("my notes")
    assert "would be overwritten" in dualexam("cases", "show", CASE, *flags, "--frames", "frames").err


def test_frames_for_another_split_are_not_scored_even_after_another_export(dualexam, flags, episode):
    before = contents()
    done = dualexam("wm", *flags, "--case", CASE, "--split", "other", "--export-inputs", "frames")
    assert done.status == 2
    assert contents() == before
    assert episode("--split", "other")["outcome"] == "invalid"


@pytest.mark.parametrize("change", [{"seconds": 9}, {"prompt": "Dance.", "video_prompt": "Dance."}])
def test_frames_for_another_prompt_or_length_are_not_scored(episode, change):
    steps = json.loads((FOLDER / "steps.json").read_text())
    (FOLDER / "steps.json").write_text(json.dumps([steps[0] | change, steps[1]]))
    assert "is not this case's script" in episode()["reason"]


def test_frames_from_another_first_frame_are_not_scored_but_a_resized_copy_is_the_same(episode):
    start = PIL.Image.open(FOLDER / "start.png")
    start.resize((start.width * 2, start.height * 2)).save(FOLDER / "start.png")
    assert episode()["score"] == 100
    shutil.copy(FOLDER / "01.png", FOLDER / "start.png")
    assert "is not this case's first frame" in episode()["reason"]
    (FOLDER / "steps.json").unlink()
    assert episode()["score"] == 100


def test_inputs_with_the_instruction_first_still_score(episode):
    steps = json.loads((FOLDER / "steps.json").read_text())
    for step in steps:
        del step["video_prompt"]
        step["prompt"] = "\n\n".join(reversed(step["prompt"].split("\n\n")))
    (FOLDER / "steps.json").write_text(json.dumps(steps))
    assert episode()["score"] == 100


def test_two_folders_that_differ_in_letter_case_are_both_named(episode):
    shutil.copytree(FOLDER.parent, "frames/minesweeper/Short-Flags")
    assert "frames in 2 folders: minesweeper/Short-Flags/01, minesweeper/short-flags/01" in episode()["reason"]


def test_a_single_video_is_checked_against_the_inputs_beside_it(dualexam, flags):
    assert dualexam("wm", *flags, "--case", CASE, "--export-inputs", "frames").status == 0
    (FOLDER / "out.mp4").write_bytes(video.encode([np.zeros((32, 32, 3), np.uint8)] * 4, 2).read())
    arguments = "wm", *flags, "--case", CASE, "--generator", f"folder:{FOLDER / 'out.mp4'}", "--dry-run"
    assert "not this case's" not in dualexam(*arguments).out
    assert "not this case's" in dualexam(*arguments, "--split", "other").out
