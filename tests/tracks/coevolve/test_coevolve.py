"""`dualexam coevolve` from end to end, with learners whose behaviour is known."""

import json
import signal
import subprocess
from collections import Counter
from hashlib import sha256
from pathlib import Path

import pytest
from filelock import FileLock
from meadows import write_small_specs

import dualexam as api
from dualexam.core.plugins import load_class
from dualexam.media import images
from dualexam.runtime.driver import control_generator
from dualexam.tracks.coevolve.worlds import ImaginedEnv, play_for_real

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

LEARNERS = Path(__file__).parents[2] / "fixtures/learners.py"
FOLDER = Path("results/coevolve/trial")
COMMAND = "coevolve", "--config", "trial.yaml", "--json"
EXPECTED = {
    "joint": (100, 100, 100, 100, 100),
    "agent-only": (0, 0, 0, 0, 0),
    "world-model-only": (0, 100, 0, 0, 0),
    "no-update": (0, 0, 0, 0, 0),
    "real-only": (100, 0, 0, 0, 100),
}
"""The scores of each arm: agent track, world-model track, and coupled, imagined and real success."""


@pytest.fixture
def configure(write):
    write_small_specs()

    def to_file(generator="Painter", top=None, **design):
        sizes = {"specs": ["specs"], "rounds": 1, "seeds": [1], "real_steps": 5, "imagined_steps": 7, "exploration": 0}
        models = {"agent": f"{LEARNERS}:Pupil", "generator": f"{LEARNERS}:{generator}"}
        write("trial.yaml", models | {"coevolve": sizes | design} | (top or {}))

    to_file()
    return to_file


def updates():
    return [json.loads(line) for line in Path("updates.log").read_text().splitlines()]


def learner(name, is_skilled=True):
    built = load_class("agent", f"{LEARNERS}:{name}", beside=Path())()
    built.weights = {"is_skilled": is_skilled}
    return built


def last_scores(found):
    return {point["arm"]: tuple(point["scores"].values()) for point in found["points"]}


def test_each_arm_updates_its_own_models_and_shared_work_is_done_once(dualexam, configure):
    found = dualexam(*COMMAND, "--rounds", 2).json
    assert last_scores(found) == EXPECTED
    assert [each["value"] for each in found["curves"]["gap"]["real-only"]] == [0, -100, -100]
    assert {point["arm"]: (point["real_steps"], point["imagined_steps"]) for point in found["points"]} == {
        "joint": (10, 14),
        "agent-only": (10, 14),
        "world-model-only": (10, 0),
        "no-update": (0, 0),
        "real-only": (10, 0),
    }
    learned = [(each["by"], each["steps"]) for each in updates() if each["method"] == "learn_from"]
    assert Counter(learned) == {("Painter", 5): 1, ("Painter", 10): 2, ("Pupil", 5): 1, ("Pupil", 10): 1}

    pairs = {(point["weights"]["agent"], point["weights"]["generator"]) for point in found["points"]}
    agents, generators = map(set, zip(*pairs, strict=True))
    runs = {run.id: run for run in api.load_report(results=FOLDER).runs}
    assert Counter(run.track for run in runs.values()) == {"agent": 7, "wm": 3, "pilot": len(pairs)}
    for name in agents | generators:
        assert sha256((FOLDER / "weights" / name[:2] / name).read_bytes()).hexdigest() == name
    for point in found["points"]:
        assert runs[point["runs"]["wm"]].provenance.identity == {"weights": point["weights"]["generator"]}
    assert "| joint | 0.0 | 100.0 | 100.0 |" in (FOLDER / "report.md").read_text()
    assert images.read_image(FOLDER / "curves.png").width > 500

    real, imagined = (
        {start for each in updates() if each["method"] == method for start in each["starts"]}
        for method in ("learn_from", "learn_in")
    )
    assert imagined
    assert imagined <= real
    for case in api.list_cases(spec="specs", split="test-1"):
        with case.start() as world:
            assert images.decode(world.frame()).tobytes().hex() not in real


def test_a_killed_experiment_goes_on_and_repeats_only_the_update_that_was_cut(dualexam, configure, command, write):
    write("kill-at", "3")
    assert subprocess.run([*command, *COMMAND], capture_output=True).returncode == -signal.SIGKILL
    resumed, done = dualexam(*COMMAND), updates()
    assert last_scores(resumed.json) == EXPECTED
    assert len(done) == 5
    assert done[2] == done[3]
    assert dualexam(*COMMAND).out == resumed.out
    assert updates() == done

    with FileLock(FOLDER / ".lock"):
        assert dualexam(*COMMAND).json["error"]["code"] == "run_in_use"
    configure(real_steps=6)
    assert "differs in: real_steps" in dualexam(*COMMAND).err


def test_the_probes_reward_an_agent_inside_a_generator_that_predicts_no_rewards(dualexam, configure):
    configure("Unrewarding")
    assert "set `imagined_reward: probes`" in dualexam(*COMMAND, "--results", "first").err
    configure("Unrewarding", imagined_reward="probes")
    scores = last_scores(dualexam(*COMMAND).json)
    assert scores["joint"][0] == 100
    assert scores["agent-only"][0] == 0
    real = {start for each in updates() if each["method"] == "learn_from" for start in each["starts"]}
    assert {start for each in updates() for start in each["starts"]} == real


def test_imagined_rewards_and_ends_follow_the_generator_and_never_the_true_state(configure):
    task, coupled = (api.list_cases(track, spec="specs") for track in ("agent", "pilot"))
    predicted = ImaginedEnv(task, learner("Boastful"))
    assert predicted.step(0)[1:4] == (0.25, False, False)
    assert predicted.step(0)[1:4] == (0.25, True, False)
    for generator, reward in ((learner("Boastful"), 1), (control_generator(coupled[0], "reference"), 0)):
        read = ImaginedEnv(coupled, generator)
        assert read.step(0)[1] == 0
        assert read.step({"name": "finish"})[1:3] == (reward, True)


def test_a_real_episode_has_true_frames_and_rewards_and_is_cut_at_the_budget(configure):
    (case,) = api.list_cases("agent", spec="specs")
    whole = play_for_real(learner("Pupil"), case, 100, 0, "still")
    assert [reward for reward in whole.rewards if reward] == [0.5, 0.5]
    assert whole.actions[-1]["name"] == "finish"
    assert whole.terminated
    cut = play_for_real(learner("Pupil"), case, 2, 0, "still")
    assert (cut.frames == whole.frames[:3]).all()
    assert [cue.action for cue in cut.cues] == whole.actions[:2]
    assert not cut.terminated
    exploring = play_for_real(learner("Pupil", is_skilled=False), case, 100, 1, "still")
    assert {action["name"] for action in exploring.actions} == {"move"}


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        ({"top": {"generator": "frozen"}}, 2, "cannot update itself, since it lacks the methods save, load"),
        ({"top": {"coevolve": None}}, 2, "this config has no `coevolve`"),
        ({"top": {"workers": 2}}, 2, "`workers` means nothing"),
        ({"top": {"name": "../out"}}, 2, "the name is a folder's"),
        ({"real_step": 5}, 2, "Did you mean 'real_steps'?"),
        ({"seeds": [1, 1]}, 2, "a seed is given twice"),
        ({"specs": []}, 2, "name the cases with `specs` or `cases`"),
        ({"specs": ["specs/agent.yaml", "specs/wm.yaml"]}, 2, "there is none of pilot"),
        ({"generator": "Unsteady"}, 2, "saves other bytes than it has just loaded"),
        ({"generator": "Diverging"}, 2, "the loss is NaN"),
        ({"generator": "Crashing"}, 1, "the test of the wm track is unfinished"),
    ],
)
def test_a_fault_is_named_and_gives_no_scores(dualexam, configure, change, status, message):
    configure(**change)
    finished = dualexam(*COMMAND)
    assert message in finished.json["error"]["message"]
    assert finished.status == status
    assert not (FOLDER / "report.json").exists()
