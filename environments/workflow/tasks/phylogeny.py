"""Evolutionary distances and a tree, from a messy DNA alignment."""

import textwrap
from itertools import combinations

import numpy as np

from ..types import Problem, pick

_TAXA = ("Outgroup", "Alder", "Birch", "Cedar", "Elm", "Hazel", "Larch", "Maple", "Oak", "Rowan")
_SITES = 5000


def make(rng: np.random.Generator) -> Problem:
    """Draw a tree and its sequences, and compute the distances, clades and tree length."""
    branches: list[list[int]] = [[0]]
    codes = np.zeros((len(_TAXA), _SITES), int)

    def evolve(sequence: np.ndarray, length: float) -> np.ndarray:
        """Return a mutated copy of a sequence. A, G, C and T are 0 to 3, so a transition flips the low bit."""
        for flip, share in ((1, 0.7), (2, 0.15), (3, 0.15)):
            sequence = sequence ^ flip * (rng.poisson(length * share, _SITES) % 2)
        return sequence

    def grow(sequence: np.ndarray, taxa: list[int]) -> None:
        if len(taxa) == 1:
            codes[taxa[0]] = sequence
            return
        cut = rng.integers(1, len(taxa))
        for side in (taxa[:cut], taxa[cut:]):
            branches.append(side)
            grow(evolve(sequence, rng.uniform(0.035, 0.06) if side[1:] else rng.uniform(0.02, 0.2)), side)

    codes[0] = rng.integers(4, size=_SITES)
    grow(evolve(codes[0], 0.15), (1 + rng.permutation(len(_TAXA) - 1)).tolist())
    letters, records = np.array(list("AGCT"))[codes], []
    for index, name in enumerate(_TAXA):
        for start in rng.integers(_SITES, size=8):
            letters[index, start : start + rng.integers(10, 70)] = pick(rng, "-", "-", "N")
        letters[index, rng.integers(_SITES, size=15)] = pick(rng, "R", "Y")
        text = "".join(letters[index])
        text = text[::-1].translate(str.maketrans("ACGTRY", "TGCAYR")) if index % 4 == 3 else text
        text = pick(rng, text, text.lower(), text.replace("T", "U"))
        lines = textwrap.fill(text, 70, break_on_hyphens=False)
        records.append(f">{name} accession=X{rng.integers(10_000, 99_999)}\n{lines}\n")
    known, pairs, distances = np.isin(letters, list("AGCT")), list(combinations(range(len(_TAXA)), 2)), []
    for a, b in pairs:
        flips = (codes[a] ^ codes[b])[known[a] & known[b]]
        p, q = np.mean(flips == 1), np.mean(flips > 1)
        distances.append(-np.log(1 - 2 * p - q) / 2 - np.log(1 - 2 * q) / 4)
    crossed = np.array([[(a in side) != (b in side) for side in branches] for a, b in pairs], float)
    answers = {
        "distances": dict(zip(_TAXA[1:], distances, strict=False)),
        "clades": frozenset("+".join(sorted(_TAXA[each] for each in side)) for side in branches if side[1:]),
        "tree_length": np.linalg.lstsq(crossed, distances)[0].sum(),
    }
    return Problem({"alignment.fasta": "".join(rng.permutation(records))}, answers)
