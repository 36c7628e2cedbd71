"""The hidden tests of `clinkit`, a package of clinical calculations."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import expm
from scipy.special import comb, ndtri

from ..calls import HiddenCall, between, call


def calls(rng: np.random.Generator) -> Iterator[HiddenCall]:
    """Yield each hidden test once, with arguments drawn from `rng`."""
    age, kg, creatinine = int(rng.integers(50, 80)), between(rng, 55, 90), between(rng, 90, 160)
    clearance = (140 - age) * kg * 88.401697 / 72 / creatinine
    for unit, value in {"umol/L": creatinine, "mg/L": creatinine * 0.11312}.items():
        yield call(f"renal.creatinine_clearance: {unit}", [age, kg, False, value, unit], clearance)
        yield call(f"renal.carboplatin_dose: {unit}", [5, age, kg, True, value, unit], 4.25 * clearance + 125)
    yield call("renal.carboplatin_dose: capped", [6, 20, kg, False, 0.4], 900)
    yield call("units.to_mg_per_dl: molar", ["glucose", kg / 10, "mmol/L"], kg * 1.8016)
    yield call("units.to_mg_per_dl: mass", ["urea", kg / 100, "g/L"], kg)

    cleared, volume, absorption = between(rng, 3, 8), between(rng, 30, 60), between(rng, 0.7, 2)
    rates, hours = np.array([[-absorption, 0], [absorption, -cleared / volume]]), between(rng, 17, 23)
    levels = [expm(rates * (hours - given))[1, 0] * 250 / volume for given in (0, 8, 16)]
    for kind, share in {"whole": 1.0, "partial": between(rng, 0.3, 0.7)}.items():
        drug, doses = [cleared, volume, absorption, share], [[given, 250] for given in (0, 8, 16, 24)]
        yield call(f"kinetics.oral_level: {kind}", [250, hours, *drug], share * levels[0])
        yield call(f"kinetics.oral_course: {kind}", [doses, hours, *drug], share * sum(levels))
    duration = between(rng, 1, 4)
    course, starts = [duration, 12, cleared, volume], 12 * np.arange(300)
    peak, trough = (
        np.sum(np.exp(-cleared / volume * (ago - duration)) - np.exp(-cleared / volume * ago)) / duration / cleared
        for ago in (starts + duration, starts + 12)
    )
    yield call("kinetics.infusion_peak", [800, *course], 800 * peak)
    yield call("kinetics.infusion_trough", [800, *course], 800 * trough)
    yield call("kinetics.dose_for_trough", [15, *course], 15 / trough)

    for kind, times in {"distinct": 1 + rng.permutation(16), "tied": np.r_[3, 3, 3, 9, rng.integers(1, 9, 12)]}.items():
        died, first = np.r_[True, False, True, False, rng.random(12) < 0.7], np.arange(16) % 2 == 0
        records = [[time, int(dead)] for time, dead in zip(times, died, strict=True)]
        weights, excess, variance = np.full(16, 1 / 16), 0.0, 0.0
        for index in np.flatnonzero(~died & (times <= 6))[np.argsort(times[~died & (times <= 6)])]:
            later = times > times[index]  # This is Efron's redistribution to the right.
            weights[later] += weights[index] / later.sum()
        yield call(f"survival.kaplan_meier: {kind}", [records, 6], weights[times > 6].sum())
        for time in np.unique(times[died]):
            pool, dying = times >= time, died & (times == time)
            k = np.arange(dying.sum() + 1)
            ways = comb(np.sum(pool & first), k) * comb(np.sum(pool & ~first), k[::-1])
            excess += np.sum(dying & first) - (mean := np.average(k, weights=ways))
            variance += np.average((k - mean) ** 2, weights=ways)
        yield call(f"survival.log_rank: {kind}", [records[::2], records[1::2]], excess**2 / variance)
    yield call("risk_sets.counts_at", [records, 3], [np.sum(times > 2), np.sum(died[times == 3])])

    level, (a, b) = between(rng, 0.9, 0.99), rng.integers([15, 45], [35, 70])
    z, p, q = -ndtri((1 - level) / 2), a / 200, b / 210
    half = z * np.sqrt((1 - p) / a + (1 - q) / b)
    yield call("intervals.critical_value", [level], z)
    yield call("trials.risk_ratio", [a, 200, b, 210, level], np.exp(np.log(p / q) + np.array([0, -half, half])))
    size = np.ceil((z + ndtri(0.9)) ** 2 * (p - p * p + q - q * q) / (p - q) ** 2)
    yield call("trials.arm_size", [p, q, 1 - level, 0.9], size)
