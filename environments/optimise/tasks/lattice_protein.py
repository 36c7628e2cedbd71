"""Fold a protein on a square lattice so that as many hydrophobic residues as possible touch."""

import numpy as np

from ..solutions import Numbers, as_indices, of_length, require

HYDROPHOBIC = np.random.default_rng(3).random(80) < 0.55


def files() -> dict[str, str]:
    """Return the file with the sequence."""
    return {"sequence.txt": "".join(np.where(HYDROPHOBIC, "H", "P")) + "\n"}


def value(numbers: Numbers) -> float:
    """Return the number of contacts between hydrophobic residues that are not neighbours in the chain."""
    steps = as_indices(of_length(numbers, len(HYDROPHOBIC) - 1), 4, "step")
    places = np.cumsum([0, *np.array([1, 1j, -1, -1j])[steps]])
    require(len(set(places)) == len(places), "the chain runs into itself")
    touching = np.triu(np.abs(places[:, None] - places) == 1, 2)
    return float(touching[np.ix_(HYDROPHOBIC, HYDROPHOBIC)].sum())
