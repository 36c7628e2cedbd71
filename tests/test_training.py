"""The exams inside a training loop: the grader of arrays, gymnasium environments, live models and exported data."""

import io
import json
from pathlib import Path

import av
import numpy as np
import pytest
import webdataset
from gymnasium.utils.env_checker import check_env

import dualexam as api
from dualexam.core import Abilities, Generation, Reply, ToolCall
from dualexam.core.exam import exam_named
from dualexam.media import images, video
from dualexam.providers.generators.calls import first_inexpressible
from dualexam.runtime.driver import control_generator, named_play, play_in_memory
from dualexam.runtime.script import rehearse, script_of

FLAGS = "minesweeper/flags/01"


def one(case, track=None):
    (found,) = api.list_cases(track, case=case)
    return found


def rollout(case, control):
    return [
        images.decode(frame) for frame in play_in_memory(case, generator=control_generator(case, control)).frames[1:]
    ]


def through_a_folder(dualexam, name, case=FLAGS):
    return dualexam("wm", "--generator", f"folder:{name}", "--case", case, "--json").run["episodes"][0]


def test_the_grader_agrees_with_a_run_on_every_control(dualexam):
    grader, scores = api.Grader(FLAGS), {}
    for control in exam_named("wm").generator_controls:
        frames = rollout(grader.case, control)
        (folder := Path(control, FLAGS)).mkdir(parents=True)
        for step, pixels in enumerate(frames, 1):
            (folder / f"{step:02d}.png").write_bytes(images.encode(pixels).read())
        graded, stored = grader(frames), through_a_folder(dualexam, control)
        assert graded.score == stored["score"]
        assert list(graded.rewards) == stored["rewards"]
        assert [each.check for each in graded.failed] == [each["check"] for each in stored["failed"]]
        scores[control] = graded.score
    assert scores["reference"] == 100 > scores["forgetful"] > scores["frozen"] == scores["noise"] == 0


def test_the_grader_takes_clips_and_floats_and_changes_no_pixel():
    grader = api.Grader(FLAGS)
    frames = rollout(grader.case, "reference")
    clips = [np.stack([before, after, after]) for before, after in zip([grader.start, *frames], frames, strict=False)]
    assert grader([each / 255 for each in clips]).score == 100
    clips[2][1] = 255 - clips[2][1]
    assert "continuity" in {each.type for each in grader(clips).failures}
    (decoded,) = video.pixels_between(video.encode(clips[2], 2, exact=True), 1, 1)
    assert (decoded == clips[2][1]).all()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda frames: frames[1:], "and this rollout has"),
        (lambda frames: [each.transpose(2, 0, 1) for each in frames], r"A frame has \(height, width, 3\)"),
        (lambda frames: [each.astype(float) for each in frames], "floats from 0 to 1"),
        (lambda frames: [each * np.nan for each in frames], "no NaN"),
    ],
)
def test_the_grader_refuses_what_is_not_a_rollout(spoil, message):
    grader = api.Grader(FLAGS)
    with pytest.raises(api.InputError, match=message):
        grader(spoil([grader.start] * len(grader.steps)))


def test_a_specs_rewards_add_up_to_its_score(spec):
    with api.SpecEnv(spec=spec("counter"), actions=[{"name": "add", "amount": 1}, {"name": "finish"}]) as env:
        check_env(env, skip_render_check=True)
        case = api.list_cases(spec=spec("counter"))[0]
        env.reset(options={"case": case})
        with case.start() as world:
            rewards = [env.step(0)[1] for _ in range(world.state().target)]
        _, last, terminated, truncated, info = env.step(1)
    assert sum(rewards) + last == pytest.approx(1)
    assert info["score"] == 100
    assert terminated
    assert not truncated


def test_partial_credit_is_rewarded_as_it_is_earned_and_taken_back_when_a_rule_is_broken():
    with api.SpecEnv("minesweeper/clear-field") as env:
        pixels, _ = env.reset(seed=1)
        assert pixels in env.observation_space
        world = env._episode.environment
        assert world.np_random_seed not in {case.seed for case in api.list_cases(case="minesweeper/clear-field")}
        gained = env.step(json.dumps(next(world.play_oracle("player")).to_json()))[1]
        _, lost, terminated, _, _ = env.step({"name": "reveal", "cell": min(world.board.mines)})
    assert gained > 0
    assert lost == -gained
    assert terminated


class Frozen:
    abilities = Abilities(modality="image", inputs={"numbers"})
    is_closed = False

    def open(self, start):
        return type("Session", (), {"generate": lambda _, cues: Generation(clip=start.frame)})()

    def close(self):
        self.is_closed = True


@pytest.mark.parametrize(("name", "total"), [("reference", 1), ("frozen", 0)])
def test_an_agent_inside_a_world_model_is_rewarded_for_what_is_drawn(name, total):
    case = one("minesweeper/flag-cells/01")
    generator = control_generator(case, name)
    env = api.SpecEnv(case, generator=generator)
    env.reset(options={"case": case})
    actions = [each.cue.action for each in play_in_memory(case, named_play(), generator).steps[1:-1]]
    assert sum(env.step(action)[1] for action in actions) == total


def test_a_run_takes_live_models_and_leaves_them_open(spec):
    class Quitter:
        def reply(self, conversation):
            return Reply(calls=(ToolCall(name="finish"),))

    (run,) = api.run("agent", Quitter(), spec=spec("counter"), limit=1).runs
    assert run.config == "object:Quitter"
    assert run.episodes[0].score == 0
    generator = Frozen()
    (run,) = api.run("wm", generator, case=FLAGS).runs
    assert run.episodes[0].score == 0
    assert not generator.is_closed
    with pytest.raises(api.InputError, match="an object with the method `open`"):
        api.run("wm", Quitter(), case=FLAGS)
    with pytest.raises(api.InputError, match="cannot be run on workers"):
        api.run("wm", generator, case=FLAGS, workers=2)


def test_numbers_express_every_step_that_needs_no_words():
    needs_words, keys = set(), {}
    firsts = api.list_cases("wm", case="*/01")
    for case in {(case.spec.environment, case.spec.id == "minesweeper/flags"): case for case in firsts}.values():
        for cue in script_of(case):
            if first_inexpressible(frozenset({"numbers"}), [cue]):
                needs_words.add((case.spec.environment, cue.action["name"]))
            else:
                assert list(cue.numbers) == keys.setdefault(
                    (case.spec.environment, case.spec.actions), list(cue.numbers)
                )
    assert {environment for environment, _ in needs_words} <= {"shop", "minesweeper"}
    assert needs_words
    assert "start.host" in keys["studio", "default"]


def test_numbers_mean_what_the_manual_says():
    flag = script_of(one(FLAGS))[0]
    cell = flag.action["cell"]
    assert flag.numbers == {"action": 1, "column": "ABCDEFGHI".index(cell[0]), "row": int(cell[1:]) - 1}
    move = script_of(one("tabletop/trays/01"))[0]
    arm, idle = (move.action["arm"], *({"left", "right"} - {move.action["arm"]}))
    middle = {"left tray": -0.335, "mat": 0.0, "right tray": 0.335}[move.action["to"]]
    assert move.numbers[f"{arm}.2.x"] == pytest.approx(middle, abs=0.13)
    assert [move.numbers[f"{side}.{n}.grip"] for side in (arm, idle) for n in (1, 2)] == [1, 0, 0, 0]


def loaded(folder):
    return list(webdataset.WebDataset(sorted(map(str, Path(folder).glob("*.tar"))), shardshuffle=False).decode("rgb8"))


def test_an_export_loads_in_webdataset_resumes_and_has_no_exams_seed(dualexam, write):
    keys = one(FLAGS).spec.model_dump(mode="json", exclude_defaults=True)
    spec = write("short.yaml", keys | {"script": keys["script"] | {"steps": 2, "up_to": 2}})
    flags = "data", "export", "--spec", spec, "--episodes", 11, "--fps", 1, "--out", "data"
    assert dualexam(*flags, "--workers", 2).status == 0
    whole, last = Path("data/episodes-000000.tar").stat().st_mtime_ns, Path("data/episodes-000001.tar").read_bytes()
    Path("data/episodes-000001.tar").rename("data/episodes-000001.part")
    assert "10 of 11 episodes are there" in dualexam(*flags).err
    assert Path("data/episodes-000000.tar").stat().st_mtime_ns == whole
    assert Path("data/episodes-000001.tar").read_bytes() == last
    assert "another dataset" in dualexam(*flags, "--seed", 1).err
    samples = loaded("data")
    seeds = {each["json"]["seed"] for each in samples}
    assert len(seeds) == 11
    assert seeds.isdisjoint(case.seed for case in api.list_cases("wm"))
    sample, about = samples[0], samples[0]["json"]
    same = api.list_cases(spec=spec)[0].model_copy(update={"split": about["split"], "index": about["number"]})
    assert api.Grader(same)([sample[f"{each['step']:02d}.png"] for each in about["steps"]]).score == 100
    with av.open(io.BytesIO(sample["mp4"])) as clip:
        assert sum(1 for _ in clip.decode()) == about["steps"][-1]["last_frame"] + 1
    assert about["states"][1]["cells"][about["steps"][0]["action"]["cell"]] == "flag"


def test_depth_masks_and_poses_fit_the_scene(dualexam):
    flags = "--case", "tabletop/sort-cups", "--play", "noisy", "--episodes", 1, "--fps", 0.5, "--depth", "--masks"
    assert dualexam("data", "export", *flags, "--out", "data").status == 0
    (sample,) = loaded("data")
    arrays, things = sample["npz"], sample["json"]["things"][0]
    assert arrays["poses"].shape == (arrays["last_frames"][-1] + 1, 4, 4)
    number, colour = next((n, name.split()[0]) for n, name in enumerate(things, 1) if "cup" in name)
    is_cup = arrays["masks"][0] == number
    assert 1.0 < np.median(arrays["depth"][0][is_cup]) < 1.2  # The camera is 1.02 m back, and 0.45 m above the cups.
    assert colour in sample["json"]["states"][0]["cups"]


def test_a_scene_gives_an_export_the_very_pixels_of_its_frames():
    case = one("tabletop/trays/01")
    with case.start() as scene:
        next(rehearse(case, scene))
        arrays, frames = np.stack(list(scene.arrays(2))), np.stack(list(map(images.decode, scene.frames(2))))
    assert (arrays[0] != arrays[1]).any()
    assert (arrays == frames).all()


def test_only_a_run_that_was_made_for_training_is_exported(dualexam):
    played = "agent", "--agent", "oracle", "--case", "minesweeper/small-field/01"
    dualexam(*played)
    assert "must never be trained on" in dualexam("data", "export", "--run", "latest", "--out", "data").err
    dualexam(*played, "--split", "train-1")
    assert dualexam("data", "export", "--run", "latest", "--fps", 0.5, "--out", "data").status == 0
    (sample,) = loaded("data")
    assert sample["json"]["states"][-1]["hidden_safe"] == 0
