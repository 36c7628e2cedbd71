"""Trains the network that finds changed scenery, and writes it to dualexam/vision/changes.onnx.

    pip install onnx && python training/changes WORK_FOLDER

It needs the `sim`, `web` and `local` extras. The network learns from our own renders and from drawn diagrams alone:
it never sees a real generator's output, a public case, or the faults of `audit graders`. Each stage keeps its result
in the folder, and is not repeated.
"""

import argparse
import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from footage import as_photo, diagram, rendered
from network import train
from samples import write_samples

WEIGHTS = Path(__file__).parents[2] / "dualexam" / "vision" / "changes.onnx"


def write_shard(folder: Path, cases: int, count: int, shard: int) -> None:
    """Render so many cases of each environment, and make about `count` samples from them."""
    cv2.setNumThreads(1)
    footage, samples = folder / str(shard) / "footage.pickle", folder / str(shard) / "samples"
    footage.parent.mkdir(parents=True, exist_ok=True)
    if not footage.exists():
        numbers = range(shard * cases, (shard + 1) * cases)
        footage.write_bytes(pickle.dumps(list(rendered(numbers, np.random.default_rng(2 * shard)))))
    if not samples.exists():
        rng, steps = np.random.default_rng(2 * shard + 1), pickle.loads(footage.read_bytes())
        photos = [as_photo(diagram(rng)) for _ in range(len(steps) // 3)]
        photos += [as_photo(step.frames[0]) for step in steps[::12]]
        write_samples([*steps, *photos], count, rng, samples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--shards", type=int, default=2, help="processes, each with cases and samples of its own")
    parser.add_argument("--cases", type=int, default=16, help="for each environment, in each shard")
    parser.add_argument("--samples", type=int, default=8000, help="in each shard")
    parser.add_argument("--steps", type=int, default=36_000)
    given = parser.parse_args()
    with ProcessPoolExecutor(given.shards) as pool:
        list(pool.map(partial(write_shard, given.folder, given.cases, given.samples), range(given.shards)))
    train(given.folder, given.steps, WEIGHTS)


if __name__ == "__main__":
    main()
