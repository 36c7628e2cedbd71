"""A paired study of gene expression per cell, with spike-ins, reference RNA and genotypes."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from ..._shared.workbench import csv_table
from ...workflow.types import Problem

DEFECTS = (
    "swapped-libraries",
    "mixed-libraries",
    "gc-bias",
    "degraded",
    "genomic-dna",
    "weak-spike",
    "cell-counter",
    "ambient-rna",
    "feeder-cells",
)
_DONORS, _GENES, _SPIKES, _INTERGENIC, _MOUSE, _SITES = 24, 120, 24, 12, 8, 40
_KINDS = np.repeat(["gene", "spike-in", "intergenic", "mouse gene"], [_GENES, _SPIKES, _INTERGENIC, _MOUSE])
_CULTURES, _REFERENCES, _BLANKS = 2 * _DONORS, 6, 3
_ALL = _CULTURES + _REFERENCES + _BLANKS
_SHEET = "library,content,donor,condition,cells,counter,spike_lot,spike_ul,three_prime_bias,pcr_cycles,operator"
Values = NDArray[np.float64]


def make(rng: np.random.Generator, defects: Collection[str]) -> Problem:
    """Return the study's records, and each gene's true change."""
    study = _Study(rng, defects)
    molecules = study.extract()
    origins = study.mislabel()
    return Problem(study.sequence(molecules, origins), {"changes": study.answer()})


class _Study:
    """Holds what is true of the cultures. The first half are controls, and the second half are treated."""

    def __init__(self, rng: np.random.Generator, defects: Collection[str]) -> None:
        self.rng, self.defects = rng, defects
        self.treated = (np.arange(_ALL) // _DONORS == 1).astype(float)
        self.is_culture = np.arange(_ALL) < _CULTURES
        self.kilobases, self.gc = rng.uniform(0.6, 5, len(_KINDS)).round(2), rng.uniform(0.3, 0.7, len(_KINDS)).round(3)
        self.changes = rng.uniform(0.3, 0.7) + rng.normal(0, 1.3, _GENES) * (rng.random(_GENES) < 0.5)
        self.cells = rng.uniform(0.8, 1.25, _ALL) * (1 - 0.2 * self.treated)
        self.spike_ul = rng.choice([1.0, 2.0], _ALL)
        self.lot, self.counter = self._lopsided(), self._lopsided()
        self.lot[_CULTURES:] = np.arange(_ALL - _CULTURES) % 2
        self.decay = rng.uniform(0, 0.004, _ALL) + self._confounded("degraded", 0.08)

    def answer(self) -> dict[str, float]:
        return {f"G{gene + 1:03}": float(change) for gene, change in enumerate(self.changes)}

    def extract(self) -> Values:
        """Return the molecules of each feature in each library."""
        rng, is_gene = self.rng, _KINDS == "gene"
        usual = rng.lognormal(0, 0.7, _GENES)
        donors = np.tile(usual * rng.lognormal(0, 0.15, (_DONORS, _GENES)), (2, 1))
        per_cell = donors * 2 ** np.outer(self.treated[:_CULTURES], self.changes)
        molecules = np.zeros((_ALL, len(_KINDS)))
        molecules[:_CULTURES, is_gene] = (
            self.cells[:_CULTURES, None] * per_cell * rng.lognormal(0, 0.008, per_cell.shape)
        )
        molecules[_CULTURES:-_BLANKS, is_gene] = usual * rng.lognormal(0, 0.4, _GENES)
        molecules[:, _KINDS == "mouse gene"] = np.outer(
            self.is_culture * rng.uniform(0.8, 1.2, _ALL), np.full(_MOUSE, 0.002)
        )
        feeders = self._confounded("feeder-cells", 1)
        self.feeder_profile = np.zeros(len(_KINDS))
        self.feeder_profile[_KINDS == "mouse gene"] = rng.uniform(0.5, 2, _MOUSE)
        alike = rng.choice(np.flatnonzero(self.changes < np.median(self.changes)), 10, replace=False)
        self.feeder_profile[alike] = usual[alike] * 2 ** self.changes[alike] * rng.uniform(0.3, 0.5, 10)
        molecules += np.outer(feeders, self.feeder_profile)
        molecules *= np.exp(-np.outer(self.decay, self.kilobases))
        genomic = rng.uniform(0, 2e-4, _ALL) * self.is_culture + self._confounded("genomic-dna", 0.04)
        molecules += np.outer(genomic, self.kilobases * np.isin(_KINDS, ["gene", "intergenic"]))
        strength = 1 - 0.3 * self.lot * ("weak-spike" in self.defects)
        self.spikes = rng.uniform(0.3, 1.5, _SPIKES).round(2)
        molecules[:, _KINDS == "spike-in"] = np.outer(self.spike_ul * strength, self.spikes)
        if "ambient-rna" in self.defects:
            strongest = np.argsort(-np.abs(self.changes))[:30]
            stray = rng.choice(strongest, 8, replace=False)
            molecules[:, stray] += 0.5 * usual[stray]
        bias = rng.normal(0, 0.03, _ALL) + self._confounded("gc-bias", 1.8)
        self.cycles = 12 + rng.integers(3, size=_ALL)
        return np.asarray(molecules * np.exp(np.outer(bias, self.gc - 0.4)))

    def mislabel(self) -> Values:
        """Return the share of each library's reads that comes from each tube."""
        origins, donors = np.eye(_ALL), self.rng.permutation(_DONORS).tolist()
        if "swapped-libraries" in self.defects:
            pair = [donors.pop(), _DONORS + donors.pop()]
            origins[pair] = origins[pair[::-1]]
        if "mixed-libraries" in self.defects:
            for _ in range(4):
                origins[donors.pop(), _DONORS + donors.pop()] = self.rng.uniform(0.3, 0.45)
        return np.asarray(origins / origins.sum(axis=1, keepdims=True))

    def sequence(self, molecules: Values, origins: Values) -> dict[str, str]:
        """Return the files."""
        rng = self.rng
        shares = origins @ (molecules / molecules.sum(axis=1, keepdims=True))
        counts = rng.poisson(shares * rng.uniform(2e7, 4e7, (_ALL, 1)))
        genotypes = rng.integers(3, size=(_DONORS, _SITES))
        alleles = origins[:_CULTURES, :_CULTURES] @ np.tile(genotypes, (2, 1)) / 2
        fractions = rng.binomial(600, 0.002 + 0.996 * alleles) / 600
        names = [f"S{number + 1:02}" for number in rng.permutation(_ALL)]
        order = np.argsort(names)
        features = [f"{'X' if number >= _GENES else 'G'}{number + 1:03}" for number in range(len(_KINDS))]
        sites = ",".join(f"snp{site + 1}" for site in range(_SITES))
        amounts = [""] * _GENES + self.spikes.tolist() + [""] * (_INTERGENIC + _MOUSE)
        overcount = 1 + 0.3 * ("cell-counter" in self.defects)
        beads = [
            (f"2025-03-{day:02}", f"C{counter + 1}", 100000, round(1e5 * overcount**counter * rng.normal(1, 0.006)))
            for day in range(3, 15)
            for counter in range(2)
        ]
        read = self.cells * overcount**self.counter * rng.normal(1, 0.006, _ALL)
        bias = origins @ (1 + 8 * self.decay) + rng.normal(0, 0.004, _ALL)
        return {
            "libraries.csv": csv_table(_SHEET, (self._row(row, names[row], read[row], bias[row]) for row in order)),
            "features.csv": csv_table(
                "feature,kind,kilobases,gc,amount_per_ul",
                zip(features, _KINDS, self.kilobases, self.gc, amounts, strict=True),
            ),
            "counts.csv": csv_table(
                ",".join(["feature", *sorted(names)]),
                ([name, *row] for name, row in zip(features, counts[order].T, strict=True)),
            ),
            "genotypes.csv": csv_table(
                f"donor,{sites}", ([f"D{donor + 1:02}", *row] for donor, row in enumerate(genotypes))
            ),
            "alleles.csv": csv_table(
                f"library,{sites}", ([names[row], *fractions[row].round(3)] for row in order if row < _CULTURES)
            ),
            "beads.csv": csv_table("date,counter,certified,counted", beads),
        }

    def _row(self, row: int, name: str, cells: float, bias: float) -> tuple[object, ...]:
        culture: tuple[object, ...] = ("reference RNA" if row < _ALL - _BLANKS else "water", "", "", "", "")
        if row < _CULTURES:
            condition = "treated" if self.treated[row] else "control"
            counter = f"C{int(self.counter[row]) + 1}"
            culture = ("culture", f"D{row % _DONORS + 1:02}", condition, round(2e5 * cells), counter)
        spike = (f"K{int(self.lot[row]) + 1}", self.spike_ul[row])
        return name, *culture, *spike, f"{bias:.3f}", self.cycles[row], self.rng.choice(["an", "bo", "cy"])

    def _lopsided(self) -> Values:
        """Return 1 for five sixths of the treated cultures and a sixth of the controls, and 0 for the rest."""
        halves = [self.rng.permutation(np.arange(_DONORS) < share * _DONORS // 6) for share in (1, 5)]
        return np.concatenate([*halves, np.zeros(_ALL - _CULTURES)])

    def _confounded(self, defect: str, size: float) -> Values:
        """Return the amount of a defect in each library. It is mostly in the treated cultures."""
        return self._lopsided() * self.rng.uniform(0.6, 1.4, _ALL) * size * (defect in self.defects)
