"""`dualexam memory revisit` from end to end, with the metrics that need no weights."""

import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import panorama
import pytest
from loopback import Answer
from panorama import OUT_AND_BACK, save, save_poses, turning, view

from dualexam import list_cases, verify_audit
from dualexam.media import images

BACKWARD = turning()[:21] + turning()[19::-1]
FAULTS = {
    "remembers": turning(),
    "frozen": [view(0)] * 41,
    "slow": turning(OUT_AND_BACK / 4),
    "played-backward": BACKWARD,
    "new-room": [view(yaw, moment, seed=moment > 20) for moment, yaw in enumerate(OUT_AND_BACK)],
    "does-not-return": turning(np.interp(np.arange(41), (0, 20, 40), (0, 60, 25))),
    "wrong-way": turning(-OUT_AND_BACK),
}


@pytest.fixture
def revisit(dualexam, write):
    def run(*flags, **config):
        write("few.yaml", {"revisit": {"sample": 4}} | config)
        return dualexam("memory", "revisit", "--without", "dinov2-small", "--config", "few.yaml", *flags)

    return run


@pytest.fixture
def photo(write):
    Path("wall.png").write_bytes(images.encode(view(0)).read())
    script = [{"prompt": "Turn.", "camera": {"yaw": yaw}, "seconds": 5} for yaw in (40, -40)]
    spec = {"id": "wall", "track": "memory", "category": "out-and-back", "photo": "wall.png", "script": script}
    return write("wall.yaml", spec | {"revisit": {}})


def by_name(run):
    return {each["case"].split("/")[1]: each for each in run["episodes"]}


def test_each_fault_is_diagnosed_and_reaches_the_report(revisit, dualexam):
    for name, frames in FAULTS.items():
        save(f"model/out_and_back/{name}.mp4", frames)
    save_poses("poses/out_and_back.json")
    done = revisit("--videos", "model", "--poses", "poses", "--json")
    episodes, metrics = by_name(done.run), done.run["metrics"]
    assert done.status == 0 and "camera-to-world, in OpenCV's axes" in done.err
    assert {name: each["labels"]["diagnosis"].replace(" ", "-") for name, each in episodes.items()} == {
        name: name for name in FAULTS
    }
    assert episodes["remembers"]["score"] > 95
    assert {each["score"] for name, each in episodes.items() if name != "remembers"} == {0}
    assert any("1 of 7 videos go the opposite way" in note for note in done.run["notes"])
    assert episodes["slow"]["metrics"]["travel"] == pytest.approx(0.25, abs=0.02)

    gains = [each["details"]["metrics"]["psnr"] for each in episodes.values()]
    assert episodes["played-backward"]["details"]["metrics"]["psnr"]["mg"] > 10  # It aces the published metric.
    kept = [each for each in gains if each["dr"] > 1e-8]
    assert metrics["psnr/nmr"] == pytest.approx(sum(each["mg"] for each in kept) / sum(each["dr"] for each in kept))
    dropped = [each for each in episodes.values() if each["details"]["metrics"]["orb-inliers"]["dr"] <= 1e-8]
    assert metrics["orb-inliers/dropped"] == len(dropped) > 0 and metrics["families"] == 3
    assert 100 * metrics["gated_nmr"] == pytest.approx(done.run["indices"]["overall"]["value"])
    report = dualexam("report", "latest").out
    assert (
        "not official" in report
        and "partial" in report
        and "judge (persistent state) is missing" in report
        and "published NMR" in report
    )

    shutil.rmtree("model")
    assert dualexam("rescore", "latest", "--json").run["episodes"] == done.run["episodes"]


def test_two_models_on_the_same_poses_are_ranked_together(revisit, dualexam):
    save("good/turn/0001.mp4", turning()[::2])
    save("bad/turn/0001.mp4", [frame // 2 for frame in BACKWARD[::2]])
    for model in ("good", "bad"):
        revisit("--videos", model, "--poses", save_poses("poses.json", OUT_AND_BACK[::4]))
    runs = dualexam("report", "--format", "json").json["runs"]
    assert {run["config"]: run["indices"]["overall"]["rank"] for run in runs} == {"good": 1, "bad": 2}


def test_videos_alone_are_scored_and_ranked_apart(revisit, dualexam):
    save("good/a.mp4", turning()), save("lost/a.mp4", turning(range(0, 123, 3)))
    revisit("--videos", "good", "--poses", save_poses("poses.json"))
    good, lost = (revisit("--videos", name, "--json").run for name in ("good", "lost"))
    assert good["episodes"][0]["score"] > 95 and "published_nmr" not in good["metrics"]
    assert any("estimated from the pixels" in note for note in good["notes"])
    assert lost["episodes"][0]["score"] == 0 and lost["episodes"][0]["labels"]["diagnosis"] == "does not return"
    assert any("1 of 1 videos never come back" in note for note in lost["notes"])
    runs = dualexam("report", "--format", "json").json["runs"]
    ranks = {(run["config"], "no-poses" in run["group"]): run["indices"]["overall"]["rank"] for run in runs}
    assert ranks == {("good", False): 1, ("good", True): 1, ("lost", True): 2}
    dualexam("audit", "export", good["id"], "--out", "bundle")
    assert dualexam("audit", "verify", "bundle").status == 0


def test_frames_after_the_last_pose_change_neither_nmr(revisit):
    save("model/exact.mp4", turning())
    save("model/longer.mp4", turning([*OUT_AND_BACK, *range(-3, -27, -3)]))
    exact, longer = revisit("--videos", "model", "--poses", save_poses("poses.json"), "--json").run["episodes"]
    assert longer["score"] == pytest.approx(exact["score"], abs=1) and exact["score"] > 95
    assert longer["details"]["metrics"]["ssim"] == pytest.approx(exact["details"]["metrics"]["ssim"], abs=0.01)


def test_a_stored_case_that_gave_no_depth_keeps_its_hash(photo):
    (case,) = list_cases(spec=photo)
    stored = case.model_dump()
    stored["spec"]["revisit"] = {"depth": 7.0, "camera": None}
    assert type(case).model_validate(stored).hash == case.hash
    stored["spec"]["revisit"]["depth"] = 8.0
    assert type(case).model_validate(stored).hash != case.hash


def test_a_bundle_of_the_first_grader_verifies_and_keeps_its_published_nmr():
    bundle = Path(__file__).parents[2] / "data/audit-1-revisit.zip"
    found = verify_audit(bundle)
    assert found.faults == () and not found.scores_verified
    lost = found.cases[1]
    assert lost.recorded_score > 70 and lost.score == 0
    with zipfile.ZipFile(bundle) as files:
        (then,) = json.loads(files.read("report.json"))["runs"]
    assert found.runs[0].metrics["published_nmr"] == pytest.approx(then["metrics"]["published_nmr"], abs=0.01)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--videos", "b.mp4", "--poses", "back.json"], "b.mp4: there is no such file"),
        (["--videos", "a.mp4", "--poses", "away.json"], "away.json: the camera never comes back"),
        (["--videos", "a.mp4", "--poses", "back.json"], "has 9 frames, and back.json has 41 poses"),
        (["--videos", "a.mp4", "--poses", "back.json", "--poses", "away.json"], "no pose file is plainly"),
        (["--videos", "cut.mp4", "--poses", "back.json"], "cut short"),
        (["--without", "sim"], "Did you mean 'ssim'"),
        (["--weights", "lpips"], "NETWORK=SOURCE"),
    ],
)
def test_bad_input_is_refused(revisit, flags, said):
    save("a.mp4", turning(range(9)))
    Path("cut.mp4").write_bytes(Path("a.mp4").read_bytes()[:900])
    save_poses("back.json"), save_poses("away.json", range(41))
    done = revisit(*flags)
    assert done.status == 2 and said in done.err


def test_a_judge_rates_ten_pairs_of_each_type_without_being_told_which(revisit, dualexam, server, write, photo):
    shown = []

    def policy(asked):
        shown.append((asked.system, *asked.texts))
        ours, theirs = (images.decode(images.from_bytes(each)).astype(int) for each in asked.images)
        return Answer([("rating", {"reason": "So.", "score": 5 if np.abs(ours - theirs).mean() < 30 else 1})])

    server.policy = policy
    write(photo, photo.read_text().replace('"seconds": 5', '"seconds": 2'))
    assert revisit("--spec", photo, "--export-inputs", "inputs").status == 0
    poses = np.load("inputs/_cameras/lingbot-world/wall/01/poses.npy")
    save("inputs/wall/01/lingbot-world.mp4", turning(np.degrees(np.arcsin(poses[:, 0, 2]))))
    run = revisit("--spec", photo, "--generator", "folder:inputs", "--json", judge=server.model()).run
    rated = run["episodes"][0]["details"]["metrics"]["judge"]
    assert len(shown) == 30
    assert len(set(shown)) == 1
    assert run["group"].split("/")[-1] == "judge"
    assert rated["revisit"] == 5 and rated["mg"] > 1
    dualexam("audit", "export", "latest", "--out", "bundle")
    assert dualexam("audit", "verify", "bundle").status == 0 and len(shown) == 30


@pytest.mark.parametrize("kind", ["Chained", "Stills"])
def test_a_rollout_in_pieces_is_joined_and_labelled(revisit, photo, kind):
    run = revisit("--spec", photo, "--generator", f"{panorama.__file__}:{kind}", "--json").run
    (episode,) = run["episodes"]
    assert episode["labels"]["diagnosis"] == "remembers" and episode["score"] > 90
    if kind == "Chained":
        assert episode["labels"]["rollout"] == "chained from last frames"
        assert any("1 of 1 rollouts were chained" in note for note in run["notes"])


def test_a_script_that_never_comes_back_is_refused_before_a_call(revisit, write, photo):
    write(photo, photo.read_text().replace("-40", "40"))
    done = revisit("--spec", photo, "--generator", "frozen")
    assert done.status == 2 and "never comes back" in done.err


def test_a_spec_without_a_track_is_told_so(revisit, write, photo):
    write(photo, photo.read_text().replace('"track": "memory",', ""))
    done = revisit("--spec", photo, "--generator", "frozen")
    assert done.status == 2 and "track" in done.err and "unknown key" not in done.err


def test_in_a_built_in_scene_the_reference_beats_the_forgetful(revisit, write):
    script = [{"action": {"name": "move", "yaw": yaw}, "seconds": 0.5} for yaw in (-48, 48)]
    spec = {"id": "turn", "track": "memory", "category": "turn", "environment": "scenery", "script": script}
    names = {"reference": "remembers", "forgetful": "forgets", "backward": "played backward", "new-room": "new room"}
    flags = [word for name in names for word in ("--generator", name)]
    runs = revisit(
        "--spec", write("turn.yaml", spec | {"initial": {"kind": "natural"}, "revisit": {}}), *flags, "--json"
    ).json["runs"]
    episodes = {run["config"]: run["episodes"][0] for run in runs}
    assert {name: each["labels"]["diagnosis"] for name, each in episodes.items()} == names
    assert episodes["reference"]["score"] > 95 > 80 > episodes["forgetful"]["score"]
    true, forgetful = (episodes[name]["details"]["metrics"] for name in ("reference", "forgetful"))
    assert all(true[name]["revisit"] > max(0.85, forgetful[name]["revisit"] + 0.1) for name in ("objects", "state"))
