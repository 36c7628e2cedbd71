"""Integrals and a series on which naive numerical methods fail."""

from collections.abc import Callable

import numpy as np
from scipy.integrate import quad

from ..._shared.workbench import csv_table
from ..types import Problem

_RANGES = {"a": (0.3, 0.6), "b": (1.5, 4), "c": (1.2, 3), "m": (700, 1200), "s": (1.1, 1.4), "w": (1, 4)}


def make(rng: np.random.Generator) -> Problem:
    """Draw the parameters, and compute three integrals and a series."""
    parameters = {name: round(rng.uniform(*limits), 3) for name, limits in _RANGES.items()}
    a, b, c, m, s, w = parameters.values()

    def rotated(t: float) -> float:
        """Return the integrand along the imaginary axis, where it does not oscillate."""
        return float((1j ** (1 - a) * t**-a * np.exp(-w * t) * (1 + 1j * b * t) ** -0.25).real)

    def below_the_pole(r: float) -> float:
        """Return the integrand along a ray beside the pole.

        That changes the integral by half the residue, which is imaginary and so drops out.
        """
        z = r * (turn := np.exp(-0.6j))
        return float((turn * z**-a * np.exp(-z / b) / (z * z - c * c)).real)

    def term(n: float) -> float:
        return float(1 / ((n + c) * np.log(n) ** s))

    cut = 2000
    tail = np.log(cut) ** (1 - s) / (s - 1) - _integral(lambda u: c / (np.exp(u) + c) / u**s, np.log(cut), 60)
    peak = m * np.log(m) - m - c * np.sqrt(m)
    bulk = _integral(lambda x: np.exp(m * np.log(x) - x - c * np.sqrt(x) - peak), m / 2, 3 * m / 2)
    answers = {
        "oscillating": _integral(rotated, 0, 1) + _integral(rotated, 1, np.inf),
        "principal_value": _integral(below_the_pole, 0, 1) + _integral(below_the_pole, 1, np.inf),
        "series": sum(map(term, range(2, cut))) + tail + term(cut) / 2 - (term(cut + 1) - term(cut - 1)) / 24,
        "log_integral": peak + np.log(bulk),
    }
    return Problem({"parameters.csv": csv_table("name,value", parameters.items())}, answers)


def _integral(function: Callable[[float], float], low: float, high: float) -> float:
    return float(quad(function, low, high, epsabs=1e-11, epsrel=1e-11, limit=200)[0])
