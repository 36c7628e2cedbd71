"""Choose the cheapest sites for a nature reserve that protects enough of every species."""

import numpy as np

from ..._shared.workbench import csv_table
from ..solutions import Numbers, as_indices, require

SIDE, FENCE = 20, 6
_RNG = np.random.default_rng(4)
_PLACES = np.transpose(np.divmod(np.arange(SIDE**2), SIDE))
_NEAR = np.exp(-((_PLACES - _RNG.uniform(0, SIDE, (30, 3, 1, 2))) ** 2).sum(axis=3) / 9).sum(axis=1)
COUNTS = np.floor(_NEAR * _RNG.uniform(0, 14, _NEAR.shape)).astype(int)
COSTS, TARGETS = _RNG.integers(5, 30, SIDE**2), COUNTS.sum(axis=1) // 6


def files() -> dict[str, str]:
    """Return the tables of sites and of species targets."""
    species = [f"species{number}" for number in range(len(COUNTS))]
    sites = np.column_stack([np.arange(SIDE**2), _PLACES, COSTS, COUNTS.T]).tolist()
    return {
        "sites.csv": csv_table(",".join(["site,row,column,cost", *species]), sites),
        "targets.csv": csv_table("species,target", zip(species, TARGETS, strict=True)),
    }


def value(numbers: Numbers) -> float:
    """Return the cost of the chosen sites and of the fence around them."""
    chosen = np.bincount(as_indices(numbers, SIDE**2, "site"), minlength=SIDE**2)
    require(chosen.max() <= 1, "a site is listed twice")
    short = TARGETS - COUNTS @ chosen
    require(short.max() <= 0, f"species{short.argmax()} is {short.max()} short of its target")
    grid = np.pad(chosen.reshape(SIDE, SIDE), 1)
    return float(COSTS @ chosen + FENCE * sum(np.abs(np.diff(grid, axis=axis)).sum() for axis in (0, 1)))
