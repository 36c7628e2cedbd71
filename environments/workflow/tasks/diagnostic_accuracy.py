"""The accuracy of a scan, when only some patients had a biopsy to verify it."""

import numpy as np

from ..._shared.workbench import csv_table
from ..types import Problem, pick

_PATIENTS = 1800
_VERIFIED = np.array([[0.12, 0.15, 0.3, 0.8, 0.95], [0.4, 0.55, 0.75, 0.9, 0.95], [0.2, 0.2, 0.6, 0.6, 0.9]])


def make(rng: np.random.Generator) -> Problem:
    """Draw the patients, and compute the accuracy measures, corrected for verification bias."""
    clinic = rng.integers(3, size=_PATIENTS)
    ill = rng.random(_PATIENTS) < np.array([0.12, 0.45, 0.25])[clinic]
    score = np.digitize(rng.normal(ill * rng.uniform(1.1, 1.6)), [-0.4, 0.3, 0.9, 1.6])
    verified = rng.random(_PATIENTS) < _VERIFIED[clinic, score]
    stratum = 5 * clinic + score
    verified[np.unique(stratum, return_index=True)[1]] = True
    numbers = 1 + rng.permutation(_PATIENTS + 100)
    biopsies = [(f"{number:06}", pick(rng, "benign", "malignant")) for number in numbers[_PATIENTS:]]
    for number, is_ill, is_verified in zip(numbers, ill, verified, strict=False):
        results = []
        if is_verified:
            results.append("malignant" if is_ill else "benign")
            if rng.random() < 0.2:
                results.append("benign")
        if rng.random() < 0.08:
            results.append("inadequate")
        biopsies += [(f"{number:06}", pick(rng, result, result, result.upper())) for result in results]
    weight = verified * np.bincount(stratum)[stratum] / np.bincount(stratum, verified)[stratum]
    cases, others = weight * ill / (weight @ ill), weight * ~ill / (weight @ ~ill)
    sensitivity, specificity = cases @ (score >= 3), others @ (score < 3)
    answers = {
        "sensitivity": sensitivity,
        "specificity": specificity,
        "auc": cases @ (np.sign(score[:, None] - score) + 1) @ others / 2,
        "screening_ppv": 0.02 * sensitivity / (0.02 * sensitivity + 0.98 * (1 - specificity)),
    }
    scans = zip(numbers, np.array(["east", "north", "west"])[clinic], score + 1, strict=False)
    files = {
        "scans.csv": csv_table("patient,clinic,score", scans),
        "biopsies.csv": csv_table("patient,histology", biopsies, rng),
    }
    return Problem(files, answers)
