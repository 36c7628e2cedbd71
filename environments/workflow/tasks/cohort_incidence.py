"""The standardised incidence ratio of a cohort of workers."""

import numpy as np
from scipy.special import gammaincinv

from ..._shared.workbench import csv_table
from ..types import Problem, pick

_WORKERS = 1500


def make(rng: np.random.Generator) -> Problem:
    """Draw a cohort, and compute its person-years, observed cases and incidence ratio."""
    born, male = rng.uniform(1915, 1975, _WORKERS).round(2), rng.random(_WORKERS) < 0.7
    hired = (born + rng.uniform(18, 45, _WORKERS)).round(2)
    # Events fall between hundredths, so that none ties with a limit of follow-up, or with another.
    diagnosed = (hired + 85 * rng.weibull(2, _WORKERS)).round(2) + 0.003
    died = (hired + 52 * rng.weibull(3.5, _WORKERS)).round(2) + 0.005
    emigrated = (hired + rng.exponential(250, _WORKERS)).round(2) + 0.007
    start = np.maximum(hired + 5, 1990)
    end = np.minimum(np.min([diagnosed, died, emigrated, born + 85], axis=0), 2020)
    rates, years, expected = [], 0.0, 0.0
    for sex, members in (("female", ~male), ("male", male)):
        for age in range(20, 90, 10):
            for year in range(1990, 2020, 5):
                rate = round(
                    (32 if sex == "male" else 22) * np.exp(age / 20 + (year - 1990) / 80) * rng.uniform(0.9, 1.1), 1
                )
                rates.append((sex, f"{age}-{age + 9}", f"{year}-{year + 4}", rate))
                spent = np.minimum(end, np.minimum(born + age + 10, year + 5))
                spent = (spent - np.maximum(start, np.maximum(born + age, year))).clip(0) @ members
                years, expected = years + spent, expected + spent * rate / 1e5
    rows = []
    for index in range(_WORKERS):
        events = (
            f"{each[index]:.3f}" if each[index] <= min(died[index], 2023) else ""
            for each in (diagnosed, died, emigrated)
        )
        sex = pick(rng, "M", "m", "male") if male[index] else pick(rng, "F", "f", "female")
        rows.append((f"W{index:04}", sex, born[index], hired[index], *events))
    observed = int(np.sum((end == diagnosed) & (end > start)))
    low, high = gammaincinv([observed, observed + 1], [0.025, 0.975]) / expected
    files = {
        "workers.csv": csv_table("worker,sex,born,hired,diagnosed,died,emigrated", rows),
        "rates.csv": csv_table("sex,age,period,cases_per_100000_person_years", rates),
    }
    ratio = {"estimate": observed / expected, "low": low, "high": high}
    return Problem(files, {"person_years": years, "observed": observed, "ratio": ratio})
