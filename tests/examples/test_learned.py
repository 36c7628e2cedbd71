"""The learned example: it trains from an export, and takes a tiny co-evolution experiment."""

import importlib
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest
import yaml
from meadows import EXAMPLE, write_small_specs

import dualexam as api
from dualexam.core import Conversation, Start
from dualexam.media import images
from dualexam.runtime.script import rehearse
from dualexam.tracks.coevolve.learners import Trajectory

LEARNED, POLICY = f"{EXAMPLE / 'model.py'}:Learned", f"{EXAMPLE / 'policy.py'}:Policy"
EXPORT = "data", "export", "--spec", EXAMPLE / "specs/pilot.yaml", "--play", "noisy", "--fps", 0.5, "--out", "data"


@pytest.fixture
def example(monkeypatch):
    """Imports the example's files as Python does when it runs one of them."""
    monkeypatch.syspath_prepend(EXAMPLE)
    return importlib.import_module


def test_the_example_trains_from_an_export_and_takes_all_five_arms(example, dualexam, write):
    assert dualexam(*EXPORT, "--episodes", 2).status == 0
    example("train").main(["data", "--out", "start", "--updates", "5"])
    write_small_specs(steps=2)
    config = yaml.safe_load((EXAMPLE / "coevolve.yaml").read_text())
    config["agent"] = {"provider": POLICY, "model": "start/policy.pt", "updates": 3}
    config["generator"] = {"provider": LEARNED, "model": "start/model.pt", "updates": 3}
    config["coevolve"] |= {"rounds": 1, "seeds": [1], "real_steps": 6, "imagined_steps": 6}
    command = "coevolve", "--config", write("tiny.yaml", config), "--json", "--results"
    first, again = ([point["weights"] for point in dualexam(*command, name).json["points"]] for name in "ab")
    assert first == again
    start, joint, _, agent_only, _, world_model_only, _, no_update, _, real_only = first
    assert start["generator"] == sha256(Path("start/model.pt").read_bytes()).hexdigest()
    assert no_update == start
    assert joint["generator"] == world_model_only["generator"] != start["generator"]
    assert len({each["agent"] for each in (start, joint, agent_only, real_only)}) == 4


def test_the_world_model_learns_to_move_the_chick_in_meadows_that_it_has_not_seen(example, dualexam):
    assert dualexam("data", "export", "--spec", EXAMPLE / "specs/wm.yaml", *EXPORT[6:], "--episodes", 20).status == 0
    model = example("model")
    generator = model.Learned(model.LearnedSettings(provider=LEARNED, updates=500))
    generator.learn_from(example("train").read_dataset(Path("data")), seed=0)
    drawn_errors, copy_errors = [], []
    for case in api.list_cases(spec=EXAMPLE / "specs/wm.yaml"):
        with case.start() as world:
            first, cue = world.frame(), next(rehearse(case, world))
            true = images.decode(world.frame()).astype(int)
        drawn = generator.open(Start(case=case.id, seed=0, frame=first)).generate([cue]).clip
        changed = (images.decode(first) != true).any(2)
        drawn_errors.append(np.abs(images.decode(drawn) - true)[changed].mean())
        copy_errors.append(np.abs(images.decode(first) - true)[changed].mean())
    assert np.mean(drawn_errors) < np.mean(copy_errors) / 3


@pytest.mark.parametrize("rewarded", ["left", "down"])
def test_the_policy_learns_the_move_that_is_rewarded(example, rewarded):
    policy = example("policy")
    with api.list_cases(spec=EXAMPLE / "specs/agent.yaml")[0].start() as world:
        frame = world.frame()
    frames = np.stack([images.decode(frame)] * 2)
    tries = [Trajectory(frames, [each], [], [float(rewarded in each.values())], True) for each in policy.ACTIONS]
    agent = policy.Policy(policy.PolicySettings(provider=POLICY, updates=30))
    agent.learn_from(tries, seed=0)
    (call,) = agent.reply(Conversation(id="", briefing="", tools=(), observation=(frame,))).calls
    assert rewarded in call.arguments


def test_the_meadows_specs_pass_their_checks(dualexam):
    write_small_specs(steps=10)
    assert dualexam("cases", "check", "--spec", "specs/wm.yaml", "--spec", "specs/pilot.yaml").status == 0


@pytest.mark.parametrize(("file", "advice"), [("absent.pt", "train.py --help"), ("notes.pt", "holds no weights")])
def test_missing_or_foreign_weights_are_bad_input(dualexam, write, file, advice):
    write("notes.pt", "not a checkpoint")
    finished = dualexam("wm", "--generator", f"{LEARNED}:{file}", "--spec", EXAMPLE / "specs/wm.yaml", "--json")
    assert finished.status == 2
    assert advice in finished.json["error"]["message"]
