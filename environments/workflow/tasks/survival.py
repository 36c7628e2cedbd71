"""Survival analysis of a patient registry with delayed entry."""

from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from ..._shared.workbench import csv_table
from ..types import Problem, pick

_FORMATS = {"Aarhus": "%Y-%m-%d", "Leeds": "%d/%m/%Y", "Tulsa": "%m/%d/%Y"}


def make(rng: np.random.Generator) -> Problem:
    """Draw a registry, and compute the hazard ratio and the survival of each arm."""
    site, age = rng.integers(3, size=700), rng.integers(40, 85, 700)
    new = rng.random(700) < 0.75 - 0.15 * site - (age - 60) / 150
    death = np.ceil(1300 * rng.weibull(1.3, 700) / np.exp((0.03 * (age - 60) - 0.5 * new + 0.35 * site) / 1.3))
    entry = np.floor(rng.exponential(np.where(new, 420, 200)) * (rng.random(700) < 0.8))
    leaving = np.minimum(death, entry + rng.integers(200, 2600, 700))
    site, age, new, death, entry, leaving = (each[death > entry] for each in (site, age, new, death, entry, leaving))
    died, rows = death == leaving, []
    for index in range(len(site)):
        place, diagnosed = list(_FORMATS)[site[index]], date(2010, 1, 1) + timedelta(int(rng.integers(1500)))
        reports = [
            (leaving[index], pick(rng, "died", "Died", "deceased") if died[index] else pick(rng, "alive", "lost"))
        ]
        if leaving[index] - entry[index] > 60 and rng.random() < 0.25:
            reports.append((rng.integers(entry[index] + 1, leaving[index]), "alive"))
        for day, status in reports:
            days = (f"{diagnosed + timedelta(int(each)):{_FORMATS[place]}}" for each in (0, entry[index], day))
            rows.append((f"R{index:04}", place, "new" if new[index] else "standard", age[index], *days, status))

    days, places = np.unique(np.column_stack([leaving, site])[died], axis=0).T[:, :, None]
    at_risk = (entry < days) & (days <= leaving) & (site == places)
    dying = at_risk & died & (leaving == days)
    ties = dying.sum(axis=1)
    each_death, shares = np.repeat(np.arange(len(ties)), ties), np.concatenate([np.arange(n) / n for n in ties])

    def loss(beta: NDArray[np.float64]) -> float:
        risk = np.exp(beta[0] * new + beta[1] * (age - 60) / 10)
        pools = (at_risk @ risk)[each_death] - shares * (dying @ risk)[each_death]
        return float(np.log(pools).sum() - np.log(risk[died]).sum())

    def curve(arm: NDArray[np.bool_]) -> NDArray[np.float64]:
        day = np.arange(1826)[:, None]
        pool = ((entry < day) & (day <= leaving) & arm).sum(axis=1)
        return np.asarray(np.cumprod(1 - ((day == leaving) & died & arm).sum(axis=1) / np.maximum(pool, 1)))

    curves = {"new": curve(new), "standard": curve(~new)}
    answers = {
        "hazard_ratio": np.exp(minimize(loss, np.zeros(2), jac="3-point").x[0]),
        "survival": {arm: each[730] for arm, each in curves.items()},
        "days_gained": (curves["new"] - curves["standard"])[:1825].sum(),
    }
    return Problem(
        {"registry.csv": csv_table("patient,site,arm,age,diagnosed,enrolled,last_seen,status", rows, rng)}, answers
    )
