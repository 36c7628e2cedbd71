import json
import shutil
from pathlib import Path

import PIL.Image
import pytest
from roughen import square_shifted_jpeg

from dualexam.media import images, video

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

CASE = "minesweeper/numbers/01"
FOLDER = Path("my frames") / CASE


@pytest.fixture
def frames(dualexam):
    assert dualexam("cases", "show", CASE, "--frames", "my frames").status == 0
    return sorted(FOLDER.glob("[0-9]*.png"))


@pytest.fixture
def score(dualexam):
    return lambda *cases: dualexam(
        "wm", "--generator", "folder:my frames", "--json", *(f"--case={c}" for c in (CASE, *cases))
    )


def pixels(path):
    return images.decode(images.read_image(path))


def test_exported_inputs_hold_the_first_frame_and_the_steps_and_no_answer(dualexam):
    assert dualexam("wm", "--scenario", "minesweeper", "--export-inputs", "inputs").status == 0
    assert len(list(Path("inputs").glob("*/*/*/start.png"))) == 25
    names = sorted(path.name for path in (Path("inputs") / CASE).iterdir())
    assert names == ["start.png", "steps.json", "video_prompt.txt"]
    steps = json.loads((Path("inputs") / CASE / "steps.json").read_text())
    assert [step["step"] for step in steps] == list(range(1, len(steps) + 1))
    assert {"prompt", "action", "seconds"} <= steps[0].keys()
    assert not Path("results").exists()


def test_true_frames_come_with_their_states(frames):
    steps = json.loads((FOLDER / "steps.json").read_text())
    states = [json.loads(path.with_suffix(".json").read_text()) for path in frames]
    assert [state["cells"][step["action"]["cell"]].isdigit() for step, state in zip(steps, states, strict=True)] == [
        True
    ] * 6


def test_true_frames_resized_shifted_and_compressed_still_score_100(dualexam):
    cases = [
        case["id"]
        for case in dualexam(
            "cases", "list", "--track", "wm", "--category", "minesweeper", "--limit", 5, "--json"
        ).json["cases"]
    ]
    for case in cases:
        dualexam("cases", "show", case, "--frames", "rough")
    for path in Path("rough").rglob("[0-9]*.png"):
        path.with_suffix(".jpg").write_bytes(square_shifted_jpeg(PIL.Image.open(path)))
        path.unlink()
    run = dualexam("wm", "--generator", "folder:rough", "--scenario", "minesweeper", "--limit", 5, "--json").run
    assert [episode["score"] for episode in run["episodes"]] == [100] * 5
    assert run["control"] is False


@pytest.mark.parametrize("name", ["{}.WEBP", "step_{:02d}.jpeg"])
def test_frames_may_be_named_and_saved_otherwise(frames, score, name):
    for step, path in enumerate(frames, 1):
        PIL.Image.open(path).save(FOLDER / name.format(step))
        path.unlink()
    assert score().run["episodes"][0]["score"] == 100


@pytest.mark.parametrize("place", [FOLDER / "out.mp4", FOLDER.with_suffix(".MP4")])
def test_one_video_may_hold_a_whole_case(frames, score, place):
    shown = [FOLDER / "start.png", *(path for path in frames for _ in range(3))]
    place.write_bytes(video.encode(map(pixels, shown), 8).read())
    for path in frames:
        path.unlink()
    run = score().run
    assert run["episodes"][0]["score"] == 100
    assert run["group"] == "video/probes"


def test_each_step_may_be_a_video_that_is_graded_on_its_last_frame(frames, score):
    for before, path in zip([FOLDER / "start.png", *frames], frames, strict=False):
        path.with_suffix(".mp4").write_bytes(video.encode(map(pixels, [before, before, path]), 8).read())
    for path in frames:
        path.unlink()
    assert score().run["episodes"][0]["score"] == 100


def test_a_folder_of_stills_and_clips_says_which_it_counts_as(frames, dualexam):
    frames[0].with_suffix(".mp4").write_bytes(video.encode([pixels(frames[0])], 8).read())
    frames[0].unlink()
    done = dualexam("wm", "--generator", "folder:my frames", "--case", CASE, "--dry-run")
    assert f"both stills and clips (as in {CASE}), so the run counts as an image model's" in done.out + done.err


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda path: path.unlink(), "no frame for step 3"),
        (lambda path: path.write_text("not a picture"), "03.png is not an image"),
        (lambda path: shutil.copy(path, path.with_name("3.png")), "2 files for step 3"),
        (lambda path: shutil.copy(path, path.with_name("07.png")), "frames up to 7, for 6 steps"),
        (lambda path: path.with_name("steps.json").write_text('[{"action": {}}]'), "not this case's script"),
        (lambda path: path.rename(path.with_suffix(".mp4")).write_text("?"), "does not decode"),
    ],
)
def test_a_missing_or_damaged_frame_is_invalid_and_never_a_zero(frames, score, damage, reason):
    damage(frames[2])
    done = score()
    (episode,) = done.run["episodes"]
    assert done.status == 1
    assert episode["outcome"] == "invalid"
    assert episode["score"] is None
    assert reason in episode["reason"]


def test_a_missing_case_is_named_first_and_scored_once_it_is_there(frames, score, dualexam):
    done = score("minesweeper/numbers/02")
    assert "1 of 2 cases have no frames" in done.err
    assert done.run["indices"]["overall"]["bounds"] == [50, 100]
    dualexam("cases", "show", "minesweeper/numbers/02", "--frames", "my frames")
    assert dualexam("resume", "latest", "--json").run["indices"]["overall"]["bounds"] == [100, 100]


def test_a_video_with_fewer_frames_than_steps_is_invalid(frames, score):
    (FOLDER / "out.mp4").write_bytes(video.encode(map(pixels, frames[:3]), 8).read())
    for path in frames:
        path.unlink()
    assert "3 frames cannot show 6 steps" in score().run["episodes"][0]["reason"]


def test_an_empty_folder_shows_the_expected_layout(score):
    Path("my frames").mkdir()
    done = score()
    assert done.status == 2
    assert f"{CASE}/01.png" in done.json["error"]["message"]
