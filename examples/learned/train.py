"""Trains the network on Minesweeper rollouts: python examples/learned/train.py"""

import argparse
import io
import time
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from model import WEIGHTS, Network, Pixels, Pointer, decode, to_tensor
from torch.nn.functional import binary_cross_entropy_with_logits, smooth_l1_loss

import dualexam
from dualexam.core import PLAYER, Shadow, Spec

FIRST_SEED = 2**31
"""A case's seed has 31 bits, so no case of any spec or split is played from here up."""
_CLICKS = 12
_BATCH = 16


class Transition(NamedTuple):
    before: Pixels
    is_right_click: bool
    after: Pixels


def roll_out(spec: Spec, kind: type[Shadow], seed: int) -> Iterator[Transition]:
    """A new board with the spec's settings, played by the recipe that the spec is named after."""
    with kind(kind.Initial.model_validate(spec.initial)) as world:
        world.start(seed)
        recipe = getattr(world, f"recipe_{spec.id.rpartition('/')[2]}")
        frame = decode(world.frame())
        for action in recipe(_CLICKS, np.random.default_rng([seed, 1])):
            pointer = Pointer.of(world.controls(action))
            before = pointer.window(frame).copy()
            world.apply({PLAYER: action})
            frame = decode(world.frame())
            yield Transition(before, pointer.button == "right", pointer.window(frame).copy())


def collect(rollouts: int, seed: int) -> list[Transition]:
    cases = dualexam.list_cases("wm", case="minesweeper/*/01")
    transitions: list[Transition] = []
    for index, case in zip(range(rollouts), cycle(sorted(cases, key=lambda case: case.id))):
        assert issubclass(case.environment, Shadow)
        transitions += roll_out(case.spec, case.environment, FIRST_SEED + seed * rollouts + index)
    return transitions


def fit(network: Network, transitions: Sequence[Transition], steps: int) -> Iterator[float]:
    """Yields the loss of each step."""
    before, is_right_click, after = (np.stack(column) for column in zip(*transitions, strict=True))
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.99), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, steps, pct_start=0.05, cycle_momentum=False)
    for _ in range(steps):
        batch = torch.randint(len(transitions), (_BATCH,)).numpy()
        given, wanted = to_tensor(before[batch]), to_tensor(after[batch])
        drawn, cover = network(given, torch.from_numpy(is_right_click[batch]))
        changed = (given != wanted).any(1, keepdim=True).float()
        # Without the second term, some seeds learn to paint nothing and never recover.
        loss = smooth_l1_loss(drawn, wanted, beta=0.5) + 0.2 * binary_cross_entropy_with_logits(cover, changed)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 0.1)
        optimiser.step()
        schedule.step()
        yield loss.item()


def save(network: Network, file: Path) -> None:
    """Through memory, since torch would write the file's name into it and so into its hash."""
    data = io.BytesIO()
    torch.save(network.state_dict(), data)
    file.write_bytes(data.getvalue())


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="where the weights go")
    parser.add_argument("--rollouts", type=int, default=100, help=f"games of {_CLICKS} clicks to learn from")
    parser.add_argument("--steps", type=int, default=2500, help=f"batches of {_BATCH} clicks")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=int, nargs="+", default=[], metavar="STEP", help="also save after these steps")
    options = parser.parse_args(arguments)
    if options.rollouts < 1 or options.steps < 30 or options.seed < 0:
        parser.error("--rollouts is at least 1, --steps at least 30 and --seed at least 0")
    options.out.parent.mkdir(parents=True, exist_ok=True)

    torch.set_num_threads(1)  # The order of sums, and so the weights, would depend on the number of threads.
    torch.manual_seed(options.seed)
    network, transitions = Network(), collect(options.rollouts, options.seed)
    print(f"{len(transitions)} clicks collected, {time.process_time():.0f} s of CPU", flush=True)
    losses = []
    for step, loss in enumerate(fit(network, transitions, options.steps), 1):
        losses.append(loss)
        if step in options.keep:
            save(network, options.out.with_stem(f"{options.out.stem}-{step}"))
        if step % (options.steps // 10) == 0:
            print(f"step {step}: loss {np.mean(losses):.4f}, {time.process_time():.0f} s of CPU", flush=True)
            losses.clear()
    save(network, options.out)
    print(f"saved {options.out}")


if __name__ == "__main__":
    main()
