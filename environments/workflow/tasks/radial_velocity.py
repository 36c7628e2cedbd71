"""A planet's orbit, from the radial velocities of two observatories."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares, newton

from ..._shared.workbench import csv_table
from ..types import Problem

_SPECTRA = 90


def make(rng: np.random.Generator) -> Problem:
    """Draw the measurements, and fit the orbit and the planet's minimum mass."""
    days, south = np.sort(rng.uniform(0, 420, _SPECTRA)).round(4), rng.random(_SPECTRA) < 0.45
    snr = np.where(rng.permutation(_SPECTRA) < 8, rng.integers(6, 19, _SPECTRA), rng.integers(30, 160, _SPECTRA))
    errors = (1 + 30 / np.sqrt(snr)).round(2)

    def velocity(orbit: NDArray[np.float64]) -> NDArray[np.float64]:
        period, e, amplitude, periastron, argument, *zeros = orbit
        mean = 2 * np.pi * (days - periastron) / period
        anomaly = newton(lambda x: x - e * np.sin(x) - mean, mean + e * np.sin(mean), lambda x: 1 - e * np.cos(x))
        true = 2 * np.arctan(np.sqrt((1 + e) / (1 - e)) * np.tan(anomaly / 2))
        return np.asarray(amplitude * (np.cos(true + argument) + e * np.cos(argument)) + np.where(south, *zeros))

    true = rng.uniform([17, 0.3, 45, 200, 0, 12_000, -40], [60, 0.55, 90, 220, 6.28, 30_000, 40])
    seen = rng.normal(velocity(true) + 120 * (snr < 20), errors).round(2)
    fit = least_squares(lambda orbit: ((velocity(orbit) - seen) / errors)[snr >= 20], true, method="lm", xtol=1e-14)
    period, e, amplitude = fit.x[:3]
    mass = amplitude * np.sqrt(1 - e * e) * (period * 86400 * (0.92 * 1.32712e20) ** 2 / (2 * np.pi)) ** (1 / 3)
    northern = [(f"{2460000.5 + days[n]:.4f}", seen[n], errors[n], snr[n]) for n in np.flatnonzero(~south)]
    southern = [
        (f"{60000 + days[n]:.4f}", f"{seen[n] / 1000:.5f}", f"{errors[n] / 1000:.5f}", snr[n])
        for n in np.flatnonzero(south)
    ]
    files = {
        "north.csv": csv_table("jd,rv_m_s,error_m_s,snr", northern),
        "south.csv": csv_table("mjd,rv_km_s,error_km_s,snr", southern),
    }
    answers = {"period": period, "eccentricity": e, "semi_amplitude": amplitude, "minimum_mass": mass / 1.26687e17}
    return Problem(files, answers)
