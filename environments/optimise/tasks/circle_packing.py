"""Pack circles of different sizes into the smallest circle around the origin."""

import numpy as np

from ..._shared.workbench import csv_table
from ..solutions import Numbers, distances, of_length, require

RADII = np.random.default_rng(1).uniform(1, 3.5, 18).round(2)


def files() -> dict[str, str]:
    """Return the table of radii."""
    return {"circles.csv": csv_table("circle,radius", enumerate(RADII))}


def gaps(centres: Numbers) -> Numbers:
    """Return the gap between each pair of circles. It is negative where they overlap."""
    return np.asarray(distances(centres) - np.add.outer(RADII, RADII)[np.triu_indices(len(RADII), 1)])


def value(numbers: Numbers) -> float:
    """Return the radius of the enclosing circle."""
    centres = of_length(numbers, 2 * len(RADII)).reshape(-1, 2)
    require((least := gaps(centres).min()) >= -1e-6, f"two circles overlap by {-least:.3g}")
    return float((np.hypot(*centres.T) + RADII).max())
