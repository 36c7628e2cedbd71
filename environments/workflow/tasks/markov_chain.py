"""Absorption in a continuous-time Markov chain, from waiting times in mixed units."""

import numpy as np
from scipy.linalg import expm

from ..._shared.workbench import csv_table
from ..types import Problem, pick

_PER_HOUR = {"h": 1, "min": 60, "s": 3600}
_OPEN = 20
"""The number of transient states. The three states after them lead only to each other."""


def make(rng: np.random.Generator) -> Problem:
    """Draw a chain, and compute how likely it is to finish and how long that takes."""
    names = [f"S{number:02}" for number in (0, *1 + rng.permutation(_OPEN + 2))] + ["DONE", "SCRAPPED"]
    links = [(a, int(b)) for a in range(_OPEN) for b in ((a + 1) % _OPEN, *rng.integers(_OPEN, size=3))]
    links += [(20, 21), (21, 22), (22, 20), (21, 20), (9, 20), (14, 22), (17, 23), (18, 23), (19, 23), (2, 24), (6, 24)]
    links += [links[index] for index in rng.choice(len(links), 14, replace=False)]
    rates, rows = np.zeros((len(names), len(names))), []
    for a, b in links:
        unit = pick(rng, *_PER_HOUR)
        wait = round(rng.uniform(0.2, 2.5) * _PER_HOUR[unit], 2)
        rates[a, b] += _PER_HOUR[unit] / wait
        rows.append((names[a], names[b], wait, unit))
    generator = rates - np.diag(rates.sum(axis=1))
    visits = np.linalg.inv(-generator[:_OPEN, :_OPEN])
    done = visits @ rates[:_OPEN, -2]
    mean, square = (visits @ done)[0] / done[0], 2 * (visits @ visits @ done)[0] / done[0]
    answers = {
        "done": done[0],
        "mean_hours": mean,
        "sd_hours": np.sqrt(square - mean**2),
        "done_in_time": expm(4 * generator)[0, -2],
    }
    return Problem({"clocks.csv": csv_table("from,to,mean_wait,unit", rows, rng)}, answers)
