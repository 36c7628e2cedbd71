import numpy as np

from ..._shared.workbench import table
from ..solutions import Numbers, distances, require, sized

RADII = np.random.default_rng(1).uniform(1, 3.5, 18).round(2)


def files() -> dict[str, str]:
    return {"circles.csv": table("circle,radius", enumerate(RADII))}


def gaps(centres: Numbers) -> Numbers:
    return np.asarray(distances(centres) - np.add.outer(RADII, RADII)[np.triu_indices(len(RADII), 1)])


def value(numbers: Numbers) -> float:
    centres = sized(numbers, 2 * len(RADII)).reshape(-1, 2)
    require((least := gaps(centres).min()) >= -1e-6, f"two circles overlap by {-least:.3g}")
    return float((np.hypot(*centres.T) + RADII).max())
