"""A drug's clearance and half-life, from blood samples."""

from datetime import datetime, timedelta
from itertools import pairwise

import numpy as np

from ..._shared.workbench import csv_table
from ..types import Problem, pick

_HOURS = (0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 12, 18, 24, 36, 48, 72)
_LIMIT = 5.0


def make(rng: np.random.Generator) -> Problem:
    """Draw the samples, and compute each subject's clearance and the mean half-life."""
    dosing, samples, clearances, half_lives = [], [], {}, []
    for subject in (f"P{number:02}" for number in range(1, 13)):
        per_kg, weighed_in = float(rng.choice([1.5, 3])), "lb" if int(subject[1:]) % 3 == 0 else "kg"
        kg_in_one = 0.45359237 if weighed_in == "lb" else 1
        weight = round(rng.uniform(55, 95) / kg_in_one, 1)
        dosed = datetime(2024, 5, 6, 8) + timedelta(days=int(rng.integers(5)), minutes=int(rng.integers(90)))
        dosing.append((subject, per_kg, weight, weighed_in, f"{dosed:%Y-%m-%d %H:%M}"))
        absorbs, leaves, lag = rng.uniform(0.8, 2), rng.uniform(0.09, 0.2), rng.uniform(0, 0.6)
        unit, spoiled, curve = pick(rng, "ng/mL", "mg/L"), rng.integers(3, 20), [(0.0, 0.0)]
        for index, nominal in enumerate(_HOURS):
            minutes = round(60 * nominal * rng.uniform(0.93, 1.12))
            since = max(minutes / 60 - lag, 0)
            level = round(600 * per_kg * (np.exp(-leaves * since) - np.exp(-absorbs * since)) * rng.lognormal(0, 0.06))
            level //= 3 if index == spoiled else 1
            written = "BLQ" if level < _LIMIT else level if unit == "ng/mL" else level / 1000
            drawn = f"{dosed + timedelta(minutes=minutes):%Y-%m-%d %H:%M}"
            samples.append((subject, nominal, drawn, written, unit, "haemolysed" if index == spoiled else ""))
            if index != spoiled and (level >= _LIMIT or not curve[-1][1]):
                curve.append((minutes / 60, level / 1000 if level >= _LIMIT else 0.0))
        t, c = np.transpose(curve)
        means = [(a - b) / np.log(a / b) if b < a else (a + b) / 2 for a, b in pairwise(c)]
        rate = -np.polyfit(t[-3:], np.log(c[-3:]), 1)[0]
        clearances[subject] = per_kg * weight * kg_in_one / (np.diff(t) @ means + c[-1] / rate)
        half_lives.append(np.log(2) / rate)
    files = {
        "dosing.csv": csv_table("subject,dose_mg_per_kg,weight,weight_unit,dosed_at", dosing),
        "samples.csv": csv_table("subject,nominal_h,drawn_at,concentration,unit,remark", samples, rng),
    }
    return Problem(files, {"clearance": clearances, "half_life": np.exp(np.mean(np.log(half_lives)))})
