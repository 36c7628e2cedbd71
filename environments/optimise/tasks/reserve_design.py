import numpy as np

from ..._shared.workbench import table
from ..solutions import Numbers, require, whole

SIDE, FENCE = 20, 6
_RNG = np.random.default_rng(4)
_PLACES = np.transpose(np.divmod(np.arange(SIDE**2), SIDE))
_NEAR = np.exp(-((_PLACES - _RNG.uniform(0, SIDE, (30, 3, 1, 2))) ** 2).sum(axis=3) / 9).sum(axis=1)
COUNTS = np.floor(_NEAR * _RNG.uniform(0, 14, _NEAR.shape)).astype(int)
COSTS, TARGETS = _RNG.integers(5, 30, SIDE**2), COUNTS.sum(axis=1) // 6


def files() -> dict[str, str]:
    species = [f"species{number}" for number in range(len(COUNTS))]
    sites = np.column_stack([np.arange(SIDE**2), _PLACES, COSTS, COUNTS.T]).tolist()
    return {
        "sites.csv": table(",".join(["site,row,column,cost", *species]), sites),
        "targets.csv": table("species,target", zip(species, TARGETS, strict=True)),
    }


def value(numbers: Numbers) -> float:
    chosen = np.bincount(whole(numbers, SIDE**2, "site"), minlength=SIDE**2)
    require(chosen.max() <= 1, "a site is listed twice")
    short = TARGETS - COUNTS @ chosen
    require(short.max() <= 0, f"species{short.argmax()} is {short.max()} short of its target")
    grid = np.pad(chosen.reshape(SIDE, SIDE), 1)
    return float(COSTS @ chosen + FENCE * sum(np.abs(np.diff(grid, axis=axis)).sum() for axis in (0, 1)))
