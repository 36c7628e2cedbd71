"""Place wind turbines in a circle so that their wakes cost as little power as possible."""

import numpy as np

from ..._shared.workbench import csv_table
from ..solutions import Numbers, distances, of_length, require

TURBINES, RADIUS, SPACING, _ROTOR = 20, 1100, 260, 130
_BEARINGS = np.arange(12) * 30 + 7
_SHARES = np.array([4, 5, 7, 6, 4, 5, 8, 14, 21, 13, 8, 5]) / 100


def files() -> dict[str, str]:
    """Return the table of wind directions."""
    return {"wind.csv": csv_table("from_degrees,share", zip(_BEARINGS, _SHARES, strict=True))}


def mean_yield(points: Numbers) -> float:
    """Return the mean power of the turbines over all wind directions, as a percentage of that without wakes."""
    places, downwind = points @ [1, 1j], -1j * np.exp(-1j * np.radians(_BEARINGS))
    apart = (places[:, None] - places) / downwind[:, None, None]
    width = 0.035 * apart.real.clip(0) + _ROTOR / 8**0.5
    wakes = (1 - np.sqrt(1 - 0.8 * _ROTOR**2 / (8 * width**2))) * np.exp(-((apart.imag / width) ** 2) / 2)
    lost = np.linalg.norm(wakes * (apart.real > 1e-6), axis=2)
    return float(100 * _SHARES @ ((1 - lost) ** 3).mean(axis=1))


def value(numbers: Numbers) -> float:
    """Return the mean yield of a valid layout."""
    points = of_length(numbers, 2 * TURBINES).reshape(-1, 2)
    require((far := np.hypot(*points.T).max()) <= RADIUS + 1e-3, f"a turbine is {far:.3f} m from the origin")
    require((near := distances(points).min()) >= SPACING - 1e-3, f"two turbines are {near:.3f} m apart")
    return mean_yield(points)
