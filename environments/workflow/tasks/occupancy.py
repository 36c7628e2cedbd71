"""An occupancy model for frogs in ponds, where a visit may miss them."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from ..._shared.workbench import csv_table
from ..types import Problem, pick

_PONDS = 260


def make(rng: np.random.Generator) -> Problem:
    """Draw the visits, and fit the model's coefficients."""
    percent, minutes = rng.integers(2, 99, _PONDS), rng.integers(2, 13, (_PONDS, 5)) * 5
    made = rng.random(minutes.shape) < rng.choice([0, 0.5, 0.9], (_PONDS, 1), p=[0.03, 0.37, 0.6])

    def chances(x: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        return expit(x[0] + x[1] * percent / 100), expit(x[2] + x[3] * minutes / 60)

    true = rng.uniform([-1.4, 1.8, -1.7, 1.6], [-0.8, 2.8, -1.2, 2.4])
    psi, p = chances(true)
    heard = made & (rng.random(_PONDS) < psi)[:, None] & (rng.random(p.shape) < p)
    silent = ~heard.any(axis=1)

    def joint(x: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return the probability of each pond's history jointly with the pond being occupied, and in total."""
        psi, p = chances(x)
        occupied = psi * np.where(heard, p, 1 - p * made).prod(axis=1)
        return occupied, occupied + (1 - psi) * silent

    fit = minimize(lambda x: -np.log(joint(x)[1]).sum(), true, jac="3-point").x
    visits = []
    for (pond, visit), length in np.ndenumerate(minutes):
        count = heard[pond, visit] * rng.integers(1, 9) if made[pond, visit] else pick(rng, "", "-1", "-99")
        visits.append((f"P{pond:03}", visit + 1, length, count))
    ponds = [(f"P{pond:03}", pick(rng, f"{share}%", str(share / 100))) for pond, share in enumerate(percent)]
    files = {
        "ponds.csv": csv_table("pond,forest", ponds, rng),
        "visits.csv": csv_table("pond,visit,minutes,frogs", visits),
    }
    coefficients = dict(zip(("b0", "b1", "a0", "a1"), fit, strict=True))
    return Problem(files, {"coefficients": coefficients, "overlooked": np.divide(*joint(fit))[silent].sum()})
