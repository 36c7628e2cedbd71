"""Diffusion coefficients, from a molecular dynamics trajectory that is wrapped and was restarted."""

import numpy as np

from ..._shared.workbench import csv_table
from ..types import Problem

_FRAMES, _ATOMS, _STRIDE = 70, 40, 250


def make(rng: np.random.Generator) -> Problem:
    """Draw a trajectory, and compute each element's diffusion coefficient."""
    cell = (np.diag(rng.uniform(13, 15, 3)) + np.tril(rng.uniform(3, 5, (3, 3)), -1)).round(3)
    light = rng.permutation(_ATOMS) < _ATOMS // 2
    hops = rng.normal(
        0, np.where(light, rng.uniform(0.35, 0.45), rng.uniform(0.2, 0.28))[:, None], (_FRAMES, _ATOMS, 3)
    )
    paths = rng.random((_ATOMS, 3)) @ cell + np.cumsum(hops + rng.uniform(0.05, 0.12, 3), axis=0)
    paths += rng.normal(0, 0.15, paths.shape)
    restart = int(rng.integers(25, 45))
    lost = paths[restart : restart + 6] + np.cumsum(rng.normal(0, 0.25, (6, _ATOMS, 3)), axis=0)
    rows = []
    for segment, first, frames in ((1, 0, np.concatenate([paths[:restart], lost])), (2, restart, paths[restart:])):
        for frame, wrapped in enumerate((frames @ np.linalg.inv(cell) % 1 @ cell).round(4).tolist(), first):
            order = rng.permutation(_ATOMS).tolist()
            rows += [(segment, frame * _STRIDE, n + 1, "Li" if light[n] else "Cl", *wrapped[n]) for n in order]
    paths -= np.average(paths, axis=1, weights=np.where(light, 6.94, 35.45))[:, None]
    lags = np.arange(2, 11)
    squares = np.array([((paths[lag:] - paths[:-lag]) ** 2).sum(axis=2).mean(axis=0) for lag in lags])
    slopes = np.polyfit(lags * _STRIDE * 2e-15, squares * 1e-16, 1)[0]
    files = {
        "trajectory.csv": csv_table("segment,step,atom,element,x,y,z", rows),
        "cell.csv": csv_table("x,y,z", cell.tolist()),
    }
    return Problem(files, {"diffusion": {"Li": slopes[light].mean() / 6, "Cl": slopes[~light].mean() / 6}})
