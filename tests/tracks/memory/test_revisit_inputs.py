"""What `dualexam memory revisit --videos` takes: pose files in each form, layouts of folders, and its options."""

import json
import logging
import zipfile
from pathlib import Path

import numpy as np
import pytest
from panorama import save, save_poses
from scipy.spatial.transform import Rotation

from dualexam.core import InputError, Lens, Pose
from dualexam.loading.selection import Selection
from dualexam.media.poses import Track, along
from dualexam.runtime.plan import Request
from dualexam.tracks.memory.revisit.pose_files import as_path, read_poses
from dualexam.tracks.memory.revisit.videos import for_videos


def path(corners, ends):
    """Return the poses along corners that are given as right, forward and yaw."""
    frames = np.array([np.interp(np.arange(ends[-1] + 1), [0, *ends], axis) for axis in np.transpose(corners)]).T
    return np.array([Pose.turned(yaw, position=(x, 0, z)).matrix for x, z, yaw in frames])


HOME, EYE = (0, 0, 0), np.eye(4).tolist()
PUBLISHED = path([HOME, (0, 2.4, 0), HOME, (0, 0, -48), (0, 0, 48), (0, 0, -48)], [80, 160, 224, 352, 480])
POSES = path([HOME, (2, 1, 40), (0.5, 0, 0)], [10, 20])
IN_WORLD = Pose.turned(30, 20, (1, 2, 3)).matrix @ POSES
STRAFE = path([HOME, (3.6, 0, 0), HOME], [20, 40])
LENS = Lens(fx=0.75, fy=1.25)
SHUFFLED = np.random.default_rng(0).permutation(21).tolist()


def line(*values):
    return " ".join(f"{value:.9f}" for value in values)


def quaternion(pose):
    return Rotation.from_matrix(pose[:3, :3]).as_quat()


def realestate(write, frames=range(21), first="https://example.com/watch?v=a\n", step=33367):
    rows = (f"{at * step} {line(0.75, 1.25, 0.5, 0.5, 0, 0, *np.linalg.inv(IN_WORLD[at])[:3].flat)}\n" for at in frames)
    return write("clip.txt", first + "".join(rows))


def tum(write, frames=range(21)):
    rows = (f"{1305031102 + at / 30:.6f} {line(*IN_WORLD[at, :3, 3], *quaternion(IN_WORLD[at]))}\n" for at in frames)
    return write("groundtruth.txt", "# timestamp tx ty tz qx qy qz qw\n" + "".join(rows))


def colmap(write, frames=SHUFFLED, camera="PINHOLE 800 480 600 600 400 240"):
    text = "# Image list with two lines of data per image:\n"
    for number, at in enumerate(frames, 1):
        pose = np.linalg.inv(IN_WORLD[at])
        x, y, z, w = quaternion(pose)
        text += f"{number} {line(w, x, y, z, *pose[:3, 3])} 2 my frame{at}.png\n{'1.5 2.5 -1 ' * (number % 9)}\n"
    write("sparse/0/cameras.txt", f"# Camera list\n1 PINHOLE 10 10 5 5 5 5\n2 {camera}\n")
    return write("sparse/0/images.txt", text)


def nerfstudio(write, frames=SHUFFLED, **lens):
    flipped = IN_WORLD @ np.diag((1, -1, -1, 1))
    listed = [{"file_path": f"./images/r_{at}", "transform_matrix": flipped[at].tolist()} for at in frames]
    return write("transforms.json", (lens or {"fl_x": 600, "fl_y": 600, "w": 800, "h": 480}) | {"frames": listed})


def vipe(write, frames=range(21)):
    for folder, data in (("pose", IN_WORLD[list(frames)]), ("intrinsics", [[600, 600, 400, 240]] * len(frames))):
        Path(folder).mkdir()
        np.savez(f"{folder}/clip.npz", data=np.float32(data), inds=list(frames))
    return Path("pose/clip.npz")


def save_keys(folder, poses=STRAFE):
    Path(folder).mkdir(parents=True, exist_ok=True)
    keyboard, mouse = Track(poses, np.empty(0)).keys()
    np.save(f"{folder}/keyboard.npy", keyboard)
    np.save(f"{folder}/mouse.npy", mouse)
    return Path(folder, "keyboard.npy")


def save_video(name, frames=41, width=64):
    save(name, [np.full((48, width, 3), 4 * at, np.uint8) for at in range(frames)])


def cases_of(videos, *poses, **options):
    request = for_videos(Request(Selection("revisit")), Path(videos), [*map(Path, poses)], **options)
    return {case.id: case for case in request.selection.given}


def files_of(videos, poses):
    return {name: case.source.relative_to(Path.cwd()).as_posix() for name, case in cases_of(videos, poses).items()}


@pytest.fixture
def logged(caplog):
    caplog.set_level(logging.INFO, "dualexam")
    return caplog


@pytest.mark.parametrize("form", [realestate, tum, colmap, nerfstudio, vipe])
@pytest.mark.parametrize("missing", [(), (3, 4, 15)])
def test_each_form_gives_the_same_poses_even_with_frames_missing(write, form, missing):
    frames = range(21) if form is realestate else SHUFFLED
    read = read_poses(form(write, [at for at in frames if at not in missing]))
    assert read.poses == pytest.approx(POSES, abs=1e-4)
    assert read.lens == (None if form is tum else LENS)


@pytest.mark.parametrize("first", ["", "\n", "pan left\n"])
def test_cameractrl_needs_no_address_and_no_timestamps(write, first):
    assert read_poses(realestate(write, first=first, step=0)).poses == pytest.approx(POSES, abs=1e-6)


def test_uneven_timestamps_are_resampled_by_time(write):
    read = read_poses(write("poses.txt", "".join(f"{at} {2 * at} 0 0 0 0 0 1\n" for at in (0, 0.3, 1, 2.9, 4))))
    assert read.poses[:, 0, 3] == pytest.approx([0, 2, 4, 6, 8])


def test_a_lens_is_read_from_one_focal_length_or_from_an_angle(write):
    assert read_poses(colmap(write, camera="SIMPLE_RADIAL 800 480 600 400 240 0.01")).lens == LENS
    assert read_poses(nerfstudio(write, camera_angle_x=np.pi / 2, w=800, h=400)).lens == Lens(fx=0.5, fy=1)


@pytest.mark.parametrize("form", [realestate, tum, colmap, nerfstudio])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_reads_the_same_as_windows_saves_it(write, form, encoding):
    file = form(write)
    file.write_text(file.read_text() + "\n\n", encoding, newline="\r\n")
    assert read_poses(file).poses == pytest.approx(POSES, abs=1e-4)


def test_keys_give_back_the_published_trajectory():
    read = read_poses(save_keys("export", PUBLISHED))
    assert read.poses == pytest.approx(PUBLISHED, abs=1e-6)
    assert read.directions_only


def test_keys_move_the_way_that_the_camera_faces():
    ends = [Pose.turned(90), Pose.turned(90, 0, (0, 0, -0.3)), Pose.turned(90, 7.5, (0, 0, -0.3))]
    poses = [*path([HOME, (0, 0, 90), (0, -0.3, 90)], [120, 130])]
    poses += [Pose.turned(90, 0.75 * at, (0, 0, -0.3)).matrix for at in range(1, 11)]
    read = read_poses(save_keys("export", np.array(poses)))
    assert read.poses[[120, 130, 140]] == pytest.approx(np.array([end.matrix for end in ends]), abs=1e-6)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("kitti.txt", b"1 0 0 0 0 1 0 0 0 0 1 0\n" * 5),
        ("images.bin", bytes(range(128, 256))),
        ("poses.pt", b"PK\x03\x04"),
        ("empty.txt", b""),
        ("cut.npz", b"PK\x03\x04"),
        ("cameras.json", b'{"cameras": []}'),
    ],
)
def test_any_other_file_is_refused_with_the_forms_that_are_taken(name, content):
    Path(name).write_bytes(content)
    with pytest.raises(InputError, match=r"\.npy.*RealEstate10K.*TUM.*COLMAP.*nerfstudio.*ViPE.*keyboard"):
        read_poses(Path(name))


@pytest.mark.parametrize(
    ("last", "said"),
    [
        ("2 0 0 0 0 0 1", "poses.txt:3: this line does not have 8 values"),
        ("2 nan 0 0 0 0 0 1", "poses.txt:3: 'nan' is not a finite number"),
        ("2 0 0 0 0 0 0 0", "poses.txt:3: the quaternion has the length 0"),
        ("1 0 0 0 0 0 0 1", "poses.txt:3: this pose has the same timestamp as that on line 2"),
    ],
)
def test_a_bad_line_is_named(write, last, said):
    with pytest.raises(InputError, match=said):
        read_poses(write("poses.txt", f"0 0 0 0 0 0 0 1\n1 1 0 0 0 0 0 1\n{last}\n"))


def test_an_archive_is_never_unpickled_or_unpacked_beyond_the_limit():
    np.savez("pickled.npz", data=np.array([EYE] * 3, object), inds=range(3))
    with pytest.raises(InputError, match="does not hold arrays of numbers"):
        read_poses(Path("pickled.npz"))
    with zipfile.ZipFile("large.npz", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("data.npy", bytes(50_000_001))
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read_poses(Path("large.npz"))


@pytest.mark.parametrize("convention", ["opencv-c2w", "opencv-w2c", "opengl-c2w", "opengl-w2c"])
def test_poses_read_the_same_in_any_convention_and_world(convention):
    poses = PUBLISHED
    written = (
        Pose.turned(30, 20, (1, 2, 3)).matrix @ poses @ np.diag((1, -1, -1, 1) if "gl" in convention else (1,) * 4)
    )
    np.save("poses.npy", (np.linalg.inv(written) if "w2c" in convention else written)[:, :3].astype(np.float32))
    np.save("intrinsics.npy", [[600, 600, 416, 240]] * 481)
    read = read_poses(Path("poses.npy"), convention)
    assert read.poses == pytest.approx(poses, abs=1e-5)
    assert read.lens == Lens(fx=0.7212, fy=1.25)
    assert len(as_path(read.poses, read.lens).poses) == 31


def test_frames_are_ordered_by_number(write):
    poses = {str(frame): {"extrinsic": Pose.turned(frame).matrix.tolist()} for frame in range(12)}
    read = read_poses(write("poses.json", json.dumps(poses, sort_keys=True)))
    assert np.degrees(np.arcsin(read.poses[:, 0, 2])) == pytest.approx(range(12))
    assert read.lens is None


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("{\n'0': 1}", "poses.json:2: is not JSON"),
        ({"poses": []}, "a map by frame"),
        ([EYE, EYE], "takes three"),
        ({"0": EYE, "1": EYE, "3": EYE}, "no pose after frame 1"),
        ('{"0": 1, "0": 2}', "twice"),
        ([{"pose": EYE}] * 3, 'frame 0 has no "extrinsic"'),
        ([EYE, EYE, EYE[:2]], "frame 2 is not a 4 × 4"),
        ([EYE, EYE, Pose(position=(1, 0, 0)).matrix.T.tolist()], "transpose"),
        ([EYE, EYE, np.diag([2.0, 2, 2, 1]).tolist()], "scales or mirrors"),
        ([{"extrinsic": EYE, "K": np.eye(3).tolist()}] * 3, "K must be"),
    ],
)
def test_a_bad_pose_file_says_what_is_wrong(write, content, said):
    with pytest.raises(InputError, match=said):
        read_poses(write("poses.json", content))


def test_intrinsics_with_no_rows_are_bad_input():
    np.save("poses.npy", [EYE] * 3)
    np.save("intrinsics.npy", np.empty((0, 4)))
    with pytest.raises(InputError, match=r"intrinsics\.npy: is empty"):
        read_poses(Path("poses.npy"))


def test_the_log_says_the_convention_that_was_really_used(write, logged):
    save_video("a.mp4")
    rows = (f"0 0.5 0.9 0.5 0.5 0 0 {line(*pose[:3].flat)}\n" for pose in STRAFE)
    write("pan.txt", "".join(rows))
    for convention, words, farthest in ((None, "world-to-camera", -3.6), ("opencv-c2w", "camera-to-world", 3.6)):
        logged.clear()
        (case,) = cases_of("a.mp4", "pan.txt", convention=convention).values()
        assert case.spec.revisit.camera.poses[1].position == (farthest, 0, 0)
        assert f"RealEstate10K poses are read as {words}" in logged.text


@pytest.mark.parametrize("folder", ["trajectories", "model"])
def test_the_published_layout_is_read_though_one_name_is_inside_another(folder):
    names = {"DDDAAA": "dddaaa", "DDD": "ddd", "loop": "loop", "revisit_loop": "revisit-loop"}
    for name in names:
        save_video(f"model/{name}/0001.mp4")
        save_poses(f"{folder}/trajectory_{name}_30s.json")
    expected = {f"{case}/0001/01": f"{folder}/trajectory_{name}_30s.json" for name, case in names.items()}
    assert files_of("model", folder) == expected
    assert files_of("model/loop", folder) == {"videos/0001/01": f"{folder}/trajectory_loop_30s.json"}
    Path(folder, "trajectory_loop_30s.json").unlink()
    with pytest.raises(InputError, match=r"loop/0001\.mp4: no pose file is plainly"):
        cases_of("model", folder)


def test_side_files_are_not_taken_for_poses(write):
    for name in ("plain", "keys", "colmap", "vipe"):
        save_video(f"model/{name}/0001.mp4")
        write(f"poses/{name}/0001.txt", "A cat sits on a bed.")
        write(f"poses/{name}/frames.json", {"fps": 16, "frames": 41, "steps": []})
        write(f"poses/{name}/steps.json", [{"prompt": "Turn."}] * 3)
    save_keys("poses/plain"), save_keys("poses/keys")
    np.save("poses/plain/poses.npy", STRAFE)
    np.save("poses/plain/intrinsics.npy", [600, 600, 400, 240])
    rows = (f"{at} 1 0 0 0 {-pose[0, 3]} 0 0 1 {at}.png\n\n" for at, pose in enumerate(STRAFE))
    write("poses/colmap/sparse/0/images.txt", "".join(rows))
    write("poses/colmap/sparse/0/cameras.txt", "1 PINHOLE 800 480 600 600 400 240\n")
    write("poses/colmap/sparse/0/points3D.txt", "".join(f"{at} 1 2 3 0 0 0 1\n" for at in range(5)))
    for folder, data in (("pose", STRAFE), ("intrinsics", [[600, 600, 400, 240]] * 41)):
        Path("poses/vipe", folder).mkdir()
        np.savez(f"poses/vipe/{folder}/0001.npz", data=data, inds=range(41))
    assert files_of("model", "poses") == {
        "plain/0001/01": "poses/plain/poses.npy",
        "keys/0001/01": "poses/keys/keyboard.npy",
        "colmap/0001/01": "poses/colmap/sparse/0/images.txt",
        "vipe/0001/01": "poses/vipe/pose/0001.npz",
    }
    assert files_of("model/colmap", "poses/colmap/sparse/0") == {"videos/0001/01": "poses/colmap/sparse/0/images.txt"}
    marked = [name for name, case in cases_of("model", "poses").items() if case.spec.revisit.directions_only]
    assert marked == ["keys/0001/01"]


def test_a_damaged_pose_file_in_a_folder_is_reported_and_not_passed_over(write):
    save_video("model/pan/0001.mp4")
    save_poses("poses/pan.json")
    write("poses/pan/0001.json", '{"0": ')
    with pytest.raises(InputError, match=r"0001\.json:1: is not JSON"):
        cases_of("model", "poses")


@pytest.mark.parametrize("poses", [(), ("poses.json",)])
def test_two_models_with_the_same_file_names_have_the_same_cases(poses):
    save_poses("poses.json")
    save_video("modelA/cat.mp4")
    save_video("modelB/cat.mp4", frames=45, width=96)
    given = [cases_of(videos, *poses) for videos in ("modelA", "modelB", "modelB/cat.mp4")]
    assert [list(cases) for cases in given] == [["videos/cat/01"]] * 3
    assert len({cases["videos/cat/01"].hash for cases in given}) == 1


def test_videos_alone_leave_the_path_to_the_grader(logged):
    save_video("a.mp4")
    spec = cases_of("a.mp4", fov=90)["videos/a/01"].spec
    assert spec.revisit.camera.poses == (Pose(),)
    assert spec.revisit.camera.lens.fx == pytest.approx(0.5)
    assert "estimated from the pixels, and such runs are ranked apart" in logged.text


@pytest.mark.parametrize(
    ("frames", "is_surplus", "is_spread"), [(41, False, False), (51, True, False), (52, False, True)]
)
def test_the_log_says_how_poses_fall_on_frames(logged, frames, is_surplus, is_spread):
    save_video("a.mp4", frames)
    (case,) = cases_of("a.mp4", save_poses("poses.json")).values()
    assert case.spec.script[0].seconds == 2.5
    assert ("surplus frames at the end are ignored" in logged.text) == is_surplus
    assert ("spread evenly" in logged.text) == is_spread


def test_poses_at_a_higher_rate_are_taken_if_they_last_as_long_as_the_video(write):
    save_video("a.mp4", frames=21)
    save_video("cut.mp4", frames=11)
    write("poses.txt", "".join(f"{at / 32} {pose[0, 3]} 0 0 0 0 0 1\n" for at, pose in enumerate(STRAFE)))
    assert list(cases_of("a.mp4", "poses.txt")) == ["videos/a/01"]
    with pytest.raises(InputError, match="has 11 frames"):
        cases_of("cut.mp4", "poses.txt")


@pytest.mark.parametrize(("shifts", "depth", "is_told"), [(True, None, True), (True, 7, False), (False, None, False)])
def test_depth_is_asked_for_only_when_the_camera_shifts(logged, shifts, depth, is_told):
    save_video("a.mp4")
    poses = STRAFE if shifts else path([HOME, (0, 0, 60), HOME], [20, 40])
    np.save("poses.npy", np.float32(np.linalg.inv(IN_WORLD[0] @ poses)))
    cases_of("a.mp4", "poses.npy", convention="opencv-w2c", depth=depth)
    assert ("distances are not checked unless --depth" in logged.text) == is_told


@pytest.mark.parametrize("unit", [1e-5, 1e-3, 1e6])
def test_poses_in_any_unit_keep_their_shape_and_must_come_back(unit):
    save_video("a.mp4")
    back = path([HOME, (3.6 * unit, 0, 0), (0, 0.05 * unit, 0)], [23, 40])
    np.save("back.npy", back)
    np.save("away.npy", path([HOME, (3.6 * unit, 0, 0)], [40]))
    (case,) = cases_of("a.mp4", "back.npy").values()
    assert along(case.spec.revisit.camera, np.linspace(0, 1, 41)) == pytest.approx(back, abs=1e-3 * unit)
    with pytest.raises(InputError, match="never comes back"):
        cases_of("a.mp4", "away.npy")


def test_moving_things_reach_the_case(dualexam):
    save_video("a.mp4")
    (case,) = cases_of("a.mp4", moving={"cat": (1, 2, 30, 40)}).values()
    assert case.spec.revisit.moving == {"cat": (1, 2, 30, 40)}
    flags = "--moving", "cat=1,2,30,40", "--moving", "dog=0,0,64,48", "--without", "dinov2-small", "--dry-run"
    assert dualexam("memory", "revisit", "--videos", "a.mp4", *flags).status == 0


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--poses poses.json", "need --videos"),
        ("--moving cat=1,2,3,4", "need --videos"),
        ("--videos a.mp4 --depth 3", "need --poses"),
        ("--videos a.mp4 --convention opencv-c2w", "need --poses"),
        ("--videos a.mp4 --moving cat=1,2,3", "whole pixels"),
        ("--videos a.mp4 --moving cat=1,2,3,4 --moving cat=1,2,3,4", "named twice"),
        ("--videos a.mp4 --moving cat=40,2,30,4", "outside the first frame"),
        ("--videos a.mp4 --moving 1st=1,2,3,4", "begin with a letter"),
    ],
)
def test_options_that_do_not_fit_are_refused(dualexam, flags, said):
    save_video("a.mp4", frames=3)
    done = dualexam("memory", "revisit", *flags.split(), "--dry-run")
    assert done.status == 2
    assert said in done.err
