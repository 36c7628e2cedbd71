"""Fold changes in gene expression, from qPCR plates with failed wells."""

import numpy as np

from ..._shared.workbench import csv_table
from ..types import Problem

_GENES = ("ACTB", "RPLP0", "IL6", "SOCS3", "TNF")


def make(rng: np.random.Generator) -> Problem:
    """Draw the plates, and compute the amplification factors and fold changes."""
    dilutions, standards, factors = np.repeat(5 ** np.arange(5), 2), [], []
    for gene in _GENES:
        series = rng.normal(18 + np.log(dilutions) / np.log(rng.uniform(1.78, 1.97)), 0.06).round(2)
        standards += [(gene, dilution, cq) for dilution, cq in zip(dilutions, series, strict=True)]
        factors.append(10 ** (-1 / np.polyfit(-np.log10(dilutions), series, 1)[0]))
    effect, base = np.array([0, 0, *rng.uniform(1, 3.5, 3) * [-1, 1, -1]]), rng.uniform(19, 27, 5)
    names = (f"M{number + 1:02}" for number in rng.permutation(12))
    wells: list[tuple[object, ...]] = []
    ratios: dict[str, list[np.ndarray]] = {"control": [], "treated": []}
    samples = []

    def measure(plate: int, sample: str, true: np.ndarray) -> np.ndarray:
        means = []
        for gene, cq in zip(_GENES, true, strict=True):
            three, fault = (cq + rng.uniform(-0.15, 0.15, 3)).round(2).tolist(), rng.random()
            last = "Undetermined" if fault < 0.08 else round(cq + rng.uniform(1.5, 4), 2) if fault < 0.25 else three[2]
            wells.extend((plate, sample, gene, each) for each in (*three[:2], last))
            means.append(np.mean(three[: 2 if fault < 0.25 else 3]))
        return np.array(means)

    for plate, treated in enumerate((1, 2, 3), 1):
        shifted = base + rng.normal(0, 0.8, 5)
        calibrator = measure(plate, "calibrator", shifted)
        for group in ["treated"] * treated + ["control"] * (4 - treated):
            samples.append((name := next(names), group))
            own = measure(plate, name, rng.normal(shifted + rng.normal() + effect * (group == "treated"), 0.25))
            quantity = np.array(factors) ** (calibrator - own)
            ratios[group].append(quantity / np.sqrt(quantity[0] * quantity[1]))
    folds = (np.prod(ratios["treated"], axis=0) / np.prod(ratios["control"], axis=0)) ** (1 / 6)
    files = {
        "standards.csv": csv_table("gene,dilution,cq", standards),
        "wells.csv": csv_table("plate,sample,gene,cq", wells, rng),
        "samples.csv": csv_table("sample,group", sorted(samples)),
    }
    answers = {
        "factors": dict(zip(_GENES, factors, strict=True)),
        "fold_changes": dict(zip(_GENES[2:], folds[2:], strict=True)),
    }
    return Problem(files, answers)
