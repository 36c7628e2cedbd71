"""Two half-lives, from counts with background and dead time."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares
from scipy.special import kl_div

from ..._shared.workbench import csv_table
from ..types import Problem


def make(rng: np.random.Generator) -> Problem:
    """Draw the counts, and fit the initial rates and half-lives."""
    lengths = np.repeat([20, 40, 120, 240], [8, 10, 10, 10])
    starts = int(rng.integers(15, 30)) + np.cumsum(lengths + 3) - lengths
    true, ambient = np.log(rng.uniform([15_000, 900, 20, 280], [30_000, 2000, 32, 520])), rng.uniform(3, 6)

    def expected(logs: NDArray[np.float64], background: float) -> NDArray[np.float64]:
        rates, lives = np.exp(logs[:2, None]), np.exp(logs[2:, None]) / np.log(2)
        events = (rates * lives * np.exp(-starts / lives) * -np.expm1(-lengths / lives)).sum(0) + background * lengths
        return np.asarray(events / (1 + events * 12e-6 / lengths))

    counts, sound = rng.poisson(expected(true, ambient)), ~np.isin(np.arange(38), rng.choice(np.arange(4, 30), 2))
    counts[~sound] //= 2
    rows = [("foil", starts[n], lengths[n], counts[n], "" if sound[n] else "HV trip") for n in range(38)]
    empty = rng.poisson(ambient * np.array([600, 1800]))
    rows += [("background", 5000, 600, empty[0], ""), ("background", 5700, 1800, empty[1], "")]

    def deviances(logs: NDArray[np.float64]) -> NDArray[np.float64]:
        mean = expected(logs, empty.sum() / 2400)
        return np.asarray(np.sign(counts - mean) * np.sqrt(np.abs(kl_div(counts, mean))))[sound]

    fit = np.exp(least_squares(deviances, true).x)
    answers = {"initial_rates": {"short": fit[0], "long": fit[1]}, "half_lives": {"short": fit[2], "long": fit[3]}}
    return Problem({"counts.csv": csv_table("source,start_s,length_s,counts,remark", rows)}, answers)
