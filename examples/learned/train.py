"""Trains the world model and the policy on a dataset of the meadow from `dualexam data export`."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import model
import numpy as np
import policy
import webdataset

from dualexam.core import Cue
from dualexam.tracks.coevolve.learners import Trajectory


def read_dataset(folder: Path) -> list[Trajectory]:
    """Return the episodes of an export. Raises `ValueError` unless it has some, and all are of the meadow."""
    if not (shards := sorted(map(str, folder.glob("*.tar")))):
        raise ValueError(f"{folder} has no shards. Write them with `dualexam data export`")
    trajectories = []
    for sample in webdataset.WebDataset(shards, shardshuffle=False).decode("rgb8"):
        if (scenario := sample["json"]["scenario"]) != "meadow":
            raise ValueError(f"these models learn only the meadow, and {folder} has episodes of {scenario}")
        trajectories.append(trajectory_of(sample))
    return trajectories


def trajectory_of(sample: dict[str, Any]) -> Trajectory:
    """Return a sample of the dataset as an episode. Its rewards follow from its true states, as a score does."""
    steps, states = sample["json"]["steps"], sample["json"]["states"]
    scores = [0.0 if state["has_sunk"] else state["eaten_share"] for state in states]
    return Trajectory(
        frames=np.stack([sample[f"{number:02d}.png"] for number in range(len(states))]),
        actions=[step["action"] for step in steps],
        cues=[Cue(**{key: step[key] for key in step.keys() & Cue.model_fields.keys()}) for step in steps],
        rewards=np.diff(scores).tolist(),
        terminated=states[-1]["has_sunk"],
    )


def main(arguments: Sequence[str] | None = None) -> None:
    """Train both models from the same episodes, and write their weights."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the dataset")
    parser.add_argument("--out", type=Path, default=model.WEIGHTS.parent, help="the folder for model.pt and policy.pt")
    parser.add_argument("--updates", type=int, default=1000, help="the number of batches for each model")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    if options.updates < 1 or not 0 <= options.seed < 2**32:
        parser.error("--updates must be at least 1, and --seed from 0 to 4294967295")
    try:
        trajectories = read_dataset(options.data)
    except ValueError as error:
        parser.error(str(error))
    print(f"Read {len(trajectories)} episodes with {sum(len(each.actions) for each in trajectories)} steps.")

    options.out.mkdir(parents=True, exist_ok=True)
    learners: dict[str, model.Learned | policy.Policy] = {
        model.WEIGHTS.name: model.Learned(model.LearnedSettings(provider="", updates=options.updates), options.seed),
        policy.WEIGHTS.name: policy.Policy(policy.PolicySettings(provider="", updates=options.updates), options.seed),
    }
    for name, learner in learners.items():
        learner.learn_from(trajectories, options.seed)
        (options.out / name).write_bytes(learner.save())
        print(f"Wrote {options.out / name}.")


if __name__ == "__main__":
    main()
