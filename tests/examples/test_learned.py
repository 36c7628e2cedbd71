import importlib
import re
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest
import torch

from dualexam.api import list_cases
from dualexam.core import Start, UnsupportedError
from dualexam.environments.minesweeper import Minesweeper
from dualexam.runtime.script import rehearse, script_of

EXAMPLE = Path(__file__).parents[2] / "examples/learned"
LEARNED = f"{EXAMPLE / 'model.py'}:Learned"


@pytest.fixture
def example(monkeypatch):
    """Imports the example's files as Python does when it runs one of them."""
    monkeypatch.syspath_prepend(EXAMPLE)
    threads = torch.get_num_threads()
    with torch.random.fork_rng():
        yield importlib.import_module
    torch.set_num_threads(threads)


def test_brief_training_lowers_the_loss_and_the_plugin_is_scored(example, dualexam, capsys):
    example("train").main(["--out", "brief.pt", "--rollouts", "1", "--steps", "100"])
    losses = [float(loss) for loss in re.findall(r"loss ([\d.]+)", capsys.readouterr().out)]
    assert len(losses) == 10
    assert losses[-1] < losses[0] / 4

    model, (case,) = example("model"), list_cases("wm", case="minesweeper/flags/01")
    generator = model.Learned(model.LearnedSettings(provider=LEARNED, model="brief.pt"))
    generator.prepare([case.id])
    with case.start() as world:
        first, cue = world.frame(), next(rehearse(case, world))
        drawn = generator.open(Start(case=case.id, seed=0, frame=first)).generate([cue]).clip
        errors = [np.abs(model.decode(frame) - model.decode(world.frame()).astype(int)) for frame in (first, drawn)]
    flag = errors[0].any(2)
    assert errors[1][flag].mean() < errors[0][flag].mean() / 2, "copying the frame would lower the loss too"

    finished = dualexam("wm", "--generator", f"{LEARNED}:brief.pt", "--case", "minesweeper/flags/01", "--json")
    assert finished.status == 0
    assert finished.run["coverage"]["scored"] == 1
    assert finished.run["control"] is False
    assert finished.run["provenance"]["identity"] == {"weights": sha256(Path("brief.pt").read_bytes()).hexdigest()}


def test_training_starts_no_board_from_a_seed_that_a_case_can_have(example, monkeypatch):
    public = list_cases("wm", category="minesweeper")
    further = [
        case.model_copy(update={"split": split, "index": index})
        for case in public[:5]
        for split in ("public", "private")
        for index in range(500)
    ]
    seeds, start = [], Minesweeper.start
    monkeypatch.setattr(Minesweeper, "start", lambda world, seed: (seeds.append(seed), start(world, seed)))
    monkeypatch.setattr(example("train"), "_CLICKS", 1)
    assert len(example("train").collect(5, seed=0) + example("train").collect(5, seed=1)) == len(set(seeds)) == 10
    assert max(case.seed for case in public + further) < 2**31 <= min(seeds)


def test_a_frame_comes_from_the_frame_before_and_the_click_alone(example):
    model, (case,) = example("model"), list_cases("wm", case="minesweeper/flags/01")
    generator = model.Learned(model.LearnedSettings(provider=LEARNED))
    first, second = script_of(case)[:2]
    with case.start() as world:
        start = Start(case=case.id, seed=0, frame=world.frame())
    session = generator.open(start)
    drawn = [session.generate([cue]).clip for cue in (first, second)]

    resumed = generator.open(Start(case="another", seed=1, frame=start.frame, earlier=((first, drawn[0]),)))
    assert resumed.generate([second.model_copy(update={"prompt": "", "action": {}})]).clip == drawn[1]
    assert generator.open(start).generate([second]).clip != drawn[1]

    rows, columns = np.nonzero((model.decode(drawn[0]) != model.decode(start.frame)).any(2))
    x, y = (first.controls["pointer"][axis] for axis in "xy")
    assert columns.min() == x - 72
    assert columns.max() == x + 71
    assert rows.min() == y - 72
    assert rows.max() == y + 71
    for controls in ({}, {"pointer": {"x": 71, "y": 300, "button": "left"}}):
        with pytest.raises(UnsupportedError):
            session.generate([first.model_copy(update={"controls": controls})])


@pytest.mark.parametrize(("file", "advice"), [("absent.pt", "train.py --out"), ("notes.pt", "holds no weights")])
def test_missing_or_foreign_weights_are_bad_input(dualexam, write, file, advice):
    write("notes.pt", "not a checkpoint")
    finished = dualexam("wm", "--generator", f"{LEARNED}:{file}", "--case", "minesweeper/flags/01", "--json")
    assert finished.status == 2
    assert advice in finished.json["error"]["message"]
