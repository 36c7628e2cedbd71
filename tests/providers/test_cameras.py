import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rooms import CAMERAS, CASE, calls, levels, photo, records, room, turn, walk

from dualexam import api
from dualexam.core import PLAYER, InputError, Lens, Pose
from dualexam.core.models import ControlSettings
from dualexam.core.record import Ordered
from dualexam.media import video
from dualexam.media.poses import FORMATS, Track
from dualexam.providers.generators.session import GenerationSession
from dualexam.runtime.episode import Episode
from dualexam.runtime.script import script_of
from dualexam.tracks.wm.advice import what_fits
from dualexam.tracks.wm.controls import ControlGenerator

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

IDENTITY = np.eye(3).tolist()


def script(spec):
    return script_of(api.list_cases(spec=spec)[0])


def exported(spec, name):
    api.export_inputs(api.list_cases(spec=spec), "inputs")
    return Path("inputs/_cameras") / name / CASE


def run(generator, spec):
    return api.run("wm", f"{CAMERAS}:{generator}", spec=spec).runs[0].episodes[0]


def heading(pose):
    """Degrees to the right of the first frame."""
    rotation = np.array(pose["rotation"] if isinstance(pose, dict) else pose)
    return round(np.degrees(np.arctan2(rotation[0, 2], rotation[2, 2])), 3)


def test_poses_have_opencv_axes():
    assert Pose.turned(yaw=90).matrix[:3, 2] == pytest.approx([1, 0, 0])
    assert Pose.turned(pitch=90).matrix[:3, 2] == pytest.approx([0, -1, 0])
    assert Pose.from_opengl([1, 2, 3], np.eye(3).ravel()).matrix[:3].tolist() == [
        [1, 0, 0, 1],
        [0, -1, 0, 2],
        [0, 0, -1, 3],
    ]
    assert Lens.of(832, 480, 90).pixels(832, 480) == pytest.approx((416, 416, 416, 240))
    assert Lens.of(832, 480, 90, vertical=True).pixels(416, 240) == pytest.approx((120, 120, 208, 120))
    with pytest.raises(ValueError, match="mirror"):
        Pose.of(np.diag([1, -1, 1, 1]))


def test_a_shadows_camera_is_given_from_the_first_frame_and_may_turn_the_long_way():
    cues = script(room(turn(270), walk(3)))
    poses = Track.of([cue.camera for cue in cues], (6, 9)).poses
    assert poses[0] == pytest.approx(np.eye(4))
    assert [heading(pose) % 360 for pose in poses[:7]] == [0, 45, 90, 135, 180, 225, 270]
    assert poses[7:, :3, 3] == pytest.approx(np.array([[-1, 0, 0], [-2, 0, 0], [-3, 0, 0]]))
    assert [cue.camera.is_whole_step for cue in cues] == [True, False]


def test_a_path_that_ends_elsewhere_than_the_camera_is_named():
    with pytest.raises(InputError, match="camera_path does not end"):
        exported(room(turn(90), kind="StopsShort"), "sana-wm")


def test_an_action_that_an_actor_chooses_has_its_camera_too():
    (case,) = api.list_cases(spec=room(turn(1)))
    frozen = ControlGenerator(ControlSettings(provider="frozen"), {case.id: case})
    with Episode(case, session=GenerationSession(frozen, seed=0)) as episode:
        episode.begin()
        episode.act({PLAYER: turn(90)["action"]})
        episode.act({PLAYER: walk(2)["action"]})
    assert episode.record.steps[2].cue.camera.poses[-1].position == pytest.approx((2, 0, 0))


def test_a_photos_camera_goes_round_a_square_while_looking_down_and_waits_between_moves():
    sides = [move for _ in range(4) for move in ({"forward": 4}, {"yaw": 90})]
    cues = script(photo(None, {"pitch": -20}, *sides[:2], None, *sides[2:], {"pitch": 20, "up": 1}))
    assert cues[0].camera is None
    assert [(pose.position, heading(pose.rotation)) for pose in cues[4].camera.poses] == [((0, 0, 4), 90)]
    assert cues[-1].camera.poses[-1].is_near(Pose(position=(0, -1, 0)))


def test_a_step_in_an_environment_cannot_state_a_camera():
    with pytest.raises(InputError, match="moves its camera by its actions"):
        api.list_cases(spec=room(turn(9) | {"camera": {"yaw": 9}}))


@pytest.mark.parametrize(
    ("name", "allows"),
    [
        ("hy-worldplay", lambda frames: frames % 4 == 1 and (frames + 3) // 4 % 4 == 0),
        ("lingbot-world", lambda frames: frames % 4 == 1),
        ("sana-wm", lambda frames: frames % 24 == 1),
        ("matrix-game-2", lambda frames: frames % 4 == 1 and (frames + 3) // 4 % 3 == 0),
    ],
)
@given(seconds=st.lists(st.floats(0.01, 30), min_size=1, max_size=20))
def test_any_script_gets_a_frame_count_that_the_model_allows(name, allows, seconds):
    ends = FORMATS[name].ends(seconds)
    assert allows(ends[-1] + 1)
    assert len(ends) == len(seconds)
    assert min(np.diff([0, *ends])) >= 4
    assert min(seconds) < 1 or abs(ends[-1] / FORMATS[name].fps - sum(seconds)) <= 0.75


def test_each_format_holds_the_same_moves_in_its_own_files():
    spec = room(turn(-60), walk(2, seconds=1), turn(60, seconds=3), kind="EmptyHanded")
    root = exported(spec, "lingbot-world").parents[3]
    folders = {name: root / name / CASE for name in FORMATS}
    maps = {name: json.loads((folder / "frames.json").read_text()) for name, folder in folders.items()}
    ends = {name: [step["last_frame"] for step in each["steps"]] for name, each in maps.items()}
    assert ends["lingbot-world"] == [32, 48, 96]
    assert maps["lingbot-world"]["fps"] == 16
    assert maps["hy-worldplay"]["fps"] == 24
    assert all((folders[name] / each["image"]).is_file() for name, each in maps.items())

    latents = json.loads((folders["hy-worldplay"] / "pose.json").read_text())
    assert len(latents) * 4 - 3 == 141
    assert latents["0"]["K"] == pytest.approx(np.array([[32, 0, 32], [0, 32, 16], [0, 0, 1]]))
    at_ends = [
        np.array([latents[str(end // 4)]["extrinsic"] for end in ends["hy-worldplay"]]),
        np.load(folders["lingbot-world"] / "poses.npy")[ends["lingbot-world"]],
        np.load(folders["sana-wm"] / "c2w.npy")[ends["sana-wm"]],
    ]
    for poses in at_ends:
        assert [heading(pose) for pose in poses] == [-60, -60, 0]
        assert poses[-1, :3, 3] == pytest.approx([-(3**0.5), 0, 1])
    assert np.load(folders["lingbot-world"] / "intrinsics.npy").tolist() == [[416, 480, 416, 240]] * 97
    assert np.load(folders["sana-wm"] / "intrinsics.npy").tolist() == [[32, 32, 32, 16]] * 97

    keyboard, mouse = (np.load(folders["matrix-game-2"] / f"{name}.npy") for name in ("keyboard", "mouse"))
    first, second, third = ends["matrix-game-2"]
    held = [[0, 0, 0, 0, 0, -0.1]] * (first + 1) + [[1, 0, 0, 0, 0, 0]] * (second - first)
    assert np.hstack([keyboard, mouse]) == pytest.approx(np.array(held + [[0, 0, 0, 0, 0, 0.1]] * (third - second)))


@pytest.mark.parametrize(
    ("move", "held"),
    [
        ({"forward": -1, "right": 1}, [0, 1, 0, 1, 0, 0]),
        ({"right": -1}, [0, 0, 1, 0, 0, 0]),
        ({"pitch": 10}, [0, 0, 0, 0, 0.1, 0]),
        ({}, [0] * 6),
    ],
)
def test_keys_give_the_direction_of_a_move(move, held):
    (cue,) = script(photo(move))
    assert np.hstack(Track.of([cue.camera], [4]).keys()).tolist() == [held] * 5


@pytest.mark.parametrize(
    ("name", "place", "surplus"),
    [
        ("hy-worldplay", "{tree}/{case}/out.mp4", 0),
        ("sana-wm", "{tree}/{case}.mp4", -3),
        ("matrix-game-2", "inputs/{case}/Matrix_Game_2.mp4", 4),
        ("sana-wm", "inputs/{case}/out.mp4", 0),
    ],
)
def test_a_video_made_from_an_export_is_read_at_the_frames_of_its_map(name, place, surplus):
    spec = room(turn(30, 0.7), turn(30, 1.2), turn(30, 0.8))
    planned = json.loads((exported(spec, name) / "frames.json").read_text())
    count, tree = planned["frames"] + surplus, f"inputs/_cameras/{name}"
    clip = video.encode((np.full((16, 16, 3), 4 * index, np.uint8) for index in range(count)), planned["fps"])
    Path(place.format(tree=tree, case=CASE)).write_bytes(clip.read())
    api.run("wm", f"folder:{tree if 'tree' in place else 'inputs'}", spec=spec)
    expected = [round(step["last_frame"] * (count - 1) / (planned["frames"] - 1)) for step in planned["steps"]]
    assert [round(level / 4) for level in levels(records()[0])] == expected
    assert expected != list(video.step_ends(clip, [0.7, 1.2, 0.8]))


def test_a_video_of_a_models_default_length_is_not_stretched_over_a_longer_plan():
    spec = room(turn(30, 6), turn(30, 6))
    clip = video.encode([np.zeros((16, 16, 3), np.uint8)] * 81, 16)
    (exported(spec, "lingbot-world") / "out.mp4").write_bytes(clip.read())
    (episode,) = api.run("wm", "folder:inputs/_cameras/lingbot-world", spec=spec).runs[0].episodes
    assert episode.outcome == "invalid"
    assert "81 frames in 5.0 s, and lingbot-world plans 193" in episode.reason
    with pytest.raises(InputError, match=r"There are some in folder:.*lingbot-world"):
        api.run("wm", "folder:inputs", spec=spec)
    (episode,) = (
        api.run("wm", "folder:inputs/_cameras/lingbot-world", spec=room(turn(9, 6), turn(9, 6))).runs[0].episodes
    )
    assert "frames.json is not this case's script" in episode.reason


def test_an_export_leaves_a_case_out_of_a_format_that_cannot_express_it_and_says_so(dualexam):
    specs = [room(turn(30), walk(1)), room(turn(30), file="look.yaml", id="room/look")]
    done = dualexam("wm", "--spec", specs[0], "--spec", specs[1], "--export-inputs", "inputs")
    tree = Path("inputs/_cameras/matrix-game-2")
    assert "matrix-game-2 cannot express 1 of 2 cases, which are left out as unsupported" in done.out
    assert not (tree / CASE).exists()
    assert (tree / "room/look/01/keyboard.npy").is_file()
    assert Path("inputs/_cameras/sana-wm", CASE, "c2w.npy").is_file()
    reason = "it takes only keys that move the camera, and step 2 needs words"
    assert json.loads((tree / "unsupported.json").read_text())["cases"] == {CASE: reason}
    (listed,) = dualexam("wm", "--spec", specs[0], "--export-inputs", "inputs", "--json").json["exported"]
    assert listed["unsupported"] == {"matrix-game-2": reason}


def test_keys_cannot_express_a_camera_that_rises(caplog):
    assert not exported(photo({"yaw": 10}, {"up": 1}), "matrix-game-2").exists()
    assert "its keys cannot make the camera rise or roll, as step 2 does" in caplog.text


@pytest.mark.parametrize(
    ("folder", "files"),
    [
        ("inputs/_cameras/matrix-game-2", []),
        ("inputs/_cameras/matrix-game-2", ["out.mp4"]),
        ("inputs", ["matrix-game-2.mp4"]),
        ("elsewhere", ["out.mp4", "frames.json"]),
    ],
)
def test_a_case_that_a_format_cannot_express_is_unsupported_and_never_a_zero(folder, files, write, caplog):
    spec = room(turn(30), walk(1))
    exported(spec, "matrix-game-2")
    frame_map = {"format": "matrix-game-2", "fps": 12, "frames": 45, "steps": [{"last_frame": 24}, {"last_frame": 44}]}
    for name in files:
        path = write(Path(folder, CASE, name), frame_map)
        if name.endswith(".mp4"):
            path.write_bytes(video.encode([np.zeros((16, 16, 3), np.uint8)] * 45, 12).read())
    (episode,) = api.run("wm", f"folder:{folder}", spec=spec).runs[0].episodes
    assert episode.outcome == "unsupported"
    assert episode.score is None
    assert episode.reason.startswith("matrix-game-2 cannot express this case")
    assert "1 of 1 cases are unsupported" in caplog.text


def test_a_text_and_pose_generator_gets_a_still_pose_where_the_case_has_no_camera():
    api.run("wm", f"{CAMERAS}:Brightens", case="minesweeper/numbers/01")
    paths = [cue["camera"]["poses"] for call in calls() for cue in call["cues"]]
    assert paths == [[{"position": [0, 0, 0], "rotation": IDENTITY}]] * 6
    assert [stepped.cue.camera for stepped in records()[0].steps[1:]] == [None] * 6


@pytest.mark.parametrize("generator", ["PosesOnly", "KeysOnly"])
def test_a_generator_without_text_takes_only_cases_whose_every_step_is_a_camera_move(generator, caplog):
    episode = run(generator, room(turn(30), turn(-30), walk(1)))
    assert episode.outcome == "unsupported"
    assert not Path("calls.jsonl").exists()
    assert "step 3 needs words. It can take" in episode.reason
    assert "1 of 1 cases are unsupported" in caplog.text
    assert run(generator, room(turn(30), turn(-30))).outcome == "scored"


def test_the_advice_names_whole_suites_then_scenarios_then_specs():
    specs = [
        room(turn(9), file="a.yaml", id="a/look", category="driving"),
        room(turn(9), file="b.yaml", id="b/look"),
        room(walk(1), file="c.yaml", id="b/carry"),
    ]
    poses = frozenset({"poses"})
    assert what_fits(poses, api.list_cases(spec=specs)) == "It can take: --scenario driving, --case b/look."
    assert what_fits(poses, api.list_cases(spec=specs[:1])) == "It can take: --suite full, --scenario driving."
    assert "can take no shipped suite or scenario" in what_fits(poses, api.list_cases(spec=specs[2:]))
    rising = api.list_cases(spec=photo({"up": 1}))
    assert "tours" in what_fits(poses, rising)
    assert "tours" not in what_fits(frozenset({"keys"}), rising)


def test_a_script_longer_than_a_clip_is_chained_from_the_generators_own_last_frame():
    episode = run("Brightens", room(*[turn(10)] * 5))
    assert [(call["from"], [cue["step"] for cue in call["cues"]]) for call in calls()] == [
        (0, [1, 2]),
        (40, [3, 4]),
        (80, [5]),
    ]
    (record,) = records()
    assert levels(record) == pytest.approx([20, 40, 60, 80, 100], abs=2)
    assert record.seams == [3, 5]
    assert episode.reason == "chained from 3 clips by their last frames, with seams at steps 3, 5"


def test_a_step_longer_than_a_clip_is_drawn_in_parts_and_resumes_within_it():
    Path("stop-at").write_text("[3, 3]")
    assert api.run("wm", f"{CAMERAS}:Brightens", spec=room(turn(120, 12), turn(0, 1))).runs[0].status == "stopped"
    Path("stop-at").unlink()
    assert api.resume().runs[0].episodes[0].outcome == "scored"
    cues = [call["cues"][0] for call in calls()]
    assert [(call["from"], call["cues"][0]["seconds"]) for call in calls()] == [(0, 4), (40, 4), (80, 4), (120, 1)]
    assert [[heading(cue["camera"]["poses"][at]) for at in (0, -1)] for cue in cues[:3]] == [
        [0, 40],
        [40, 80],
        [80, 120],
    ]
    assert ["do not start it again" in cue["prompt"] for cue in cues] == [False, True, True, False]
    (record,) = records()
    assert levels(record) == pytest.approx([120, 130], abs=2)
    assert record.seams == [1, 1, 2]


def test_each_part_of_a_long_step_is_a_job_of_its_own():
    run("BrightensByJobs", room(turn(120, 8)))
    (record,) = records()
    assert len(record.of(Ordered)) == 2
    assert levels(record) == pytest.approx([80], abs=2)
