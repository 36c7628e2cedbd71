"""The model and constants of an enzyme's inhibition, from a plate reader."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from ..._shared.workbench import csv_table
from ..types import Problem, pick

_MODELS = {"competitive": (1, 0), "uncompetitive": (0, 1), "noncompetitive": (1, 1)}
_ABSORBANCE = 6220e-6 * 0.58 / 60
"""The change in absorbance each second, at a rate of 1 µM a minute."""


def make(rng: np.random.Generator) -> Problem:
    """Draw a plate, and find the model that fits it best."""
    levels = [20, 50, 100, 200, 500, 1000, 2000, 5000]
    s, i = np.repeat(levels, 10), np.tile([0, 0, 5, 5, 15, 15, 45, 45, 0, 0], 8)
    enzyme, seconds = np.arange(80) % 10 < 8, np.arange(0, 301, 15)

    def rate(logs: NDArray[np.float64], model: str) -> NDArray[np.float64]:
        (top, km, ki), (free, bound) = np.exp(logs), _MODELS[model]
        return np.asarray(top * s / (km * (1 + free * i / ki) + s * (1 + bound * i / ki)))

    true = np.log(rng.uniform([25, 150, 8], [50, 500, 25]))
    speeds = rate(true, pick(rng, *_MODELS)) * enzyme * rng.normal(1, 0.03, 80) + s / 900
    progress = np.minimum(seconds, 120) + 90 * (1 - np.exp(-np.maximum(seconds - 120, 0) / 90))
    reads = rng.normal(np.outer(speeds * _ABSORBANCE, progress) + rng.uniform(0.04, 0.09, (80, 1)), 0.0004).round(4)
    read = rng.random(reads.shape) > 0.02
    early = read & (seconds <= 120)
    slopes = np.array([np.polyfit(seconds[use], row[use], 1)[0] for row, use in zip(reads, early, strict=True)])
    rates = (slopes - np.repeat(slopes.reshape(8, 10)[:, 8:].mean(axis=1), 10)) / _ABSORBANCE
    fits = {name: least_squares(lambda x, name=name: (rate(x, name) - rates)[enzyme], true) for name in _MODELS}
    best = min(fits, key=lambda name: fits[name].cost)
    names = [f"{'ABCDEFGH'[place // 10]}{place % 10 + 1}" for place in rng.permutation(80)]
    wells = [
        (name, *((s[n] / 1000, "mM") if s[n] >= 500 else (s[n], "uM")), i[n], "yes" if enzyme[n] else "no")
        for n, name in enumerate(names)
    ]
    columns = np.where(read, reads.astype(str), "ERR")[np.argsort(names)]
    files = {
        "wells.csv": csv_table("well,substrate,substrate_unit,inhibitor_uM,enzyme", wells, rng),
        "reads.csv": csv_table(",".join(["seconds", *sorted(names)]), zip(seconds, *columns, strict=True)),
    }
    return Problem(files, {"model": best, **dict(zip(("vmax", "km", "ki"), np.exp(fits[best].x), strict=True))})
