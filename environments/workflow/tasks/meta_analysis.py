"""A random-effects meta-analysis of trials with interim reports and mixed units."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import stdtrit

from ..._shared.workbench import csv_table
from ..types import Problem, pick

_TRIALS = 18


def make(rng: np.random.Generator) -> Problem:
    """Draw the reports, and compute the pooled effect, its interval and the variance between trials."""
    rows, trials = [], []
    for trial, registry in enumerate(rng.choice(900_000, _TRIALS, replace=False)):
        size = round(rng.lognormal(4.3, 0.9)) + 20
        effect = rng.normal(-0.8, 0.15 if size > 90 else 0.45)
        for is_interim in (False, True) if trial < 5 else (False,):
            unit, kind = pick(rng, "mmol/L", "mg/dL"), ("SD", "SE", "CI")[trial % 3]
            scale, n = 38.67 if unit == "mg/dL" else 1, (size + rng.integers(8, size=2)) // (2 if is_interim else 1)
            in_errors = scale * (np.sqrt(n) if kind == "SD" else np.full(2, 3.92 if kind == "CI" else 1))
            errors = rng.uniform(0.6, 0.9, 2) / np.sqrt(n)
            means, spreads = (scale * rng.normal([effect - 0.1, -0.1], errors)).round(3), (errors * in_errors).round(3)
            arms = (value for arm in zip(n, means, spreads, strict=True) for value in arm)
            rows.append((f"TR{registry + 100_000}", rng.integers(2005, 2024), unit, kind, *arms))
            if not is_interim:
                trials.append(((means[0] - means[1]) / scale, np.sum((spreads / in_errors) ** 2)))
    y, v = np.transpose(trials)

    def loss(between: float) -> float:
        w = 1 / (v + between)
        return float(np.log(w.sum()) - np.log(w).sum() + w @ (y - np.average(y, weights=w)) ** 2)

    between = minimize_scalar(loss, bounds=(0, 2), options={"xatol": 1e-10}).x
    pooled = np.average(y, weights=1 / (v + between))
    spread = np.average((y - pooled) ** 2, weights=1 / (v + between)) / (_TRIALS - 1)
    half = stdtrit(_TRIALS - 1, 0.975) * np.sqrt(spread)
    header = "registry,year,unit,spread_kind,drug_n,drug_mean,drug_spread,control_n,control_mean,control_spread"
    answers = {"pooled": pooled, "tau_squared": between, "interval": {"low": pooled - half, "high": pooled + half}}
    return Problem({"reports.csv": csv_table(header, rows, rng)}, answers)
