import numpy as np

from ..._shared.workbench import table
from ..solutions import Numbers, distances, require, sized

TURBINES, RADIUS, SPACING, _ROTOR = 20, 1100, 260, 130
_BEARINGS = np.arange(12) * 30 + 7
_SHARES = np.array([4, 5, 7, 6, 4, 5, 8, 14, 21, 13, 8, 5]) / 100


def files() -> dict[str, str]:
    return {"wind.csv": table("from_degrees,share", zip(_BEARINGS, _SHARES, strict=True))}


def mean_yield(points: Numbers) -> float:
    places, downwind = points @ [1, 1j], -1j * np.exp(-1j * np.radians(_BEARINGS))
    apart = (places[:, None] - places) / downwind[:, None, None]
    width = 0.035 * apart.real.clip(0) + _ROTOR / 8**0.5
    wakes = (1 - np.sqrt(1 - 0.8 * _ROTOR**2 / (8 * width**2))) * np.exp(-((apart.imag / width) ** 2) / 2)
    lost = np.linalg.norm(wakes * (apart.real > 1e-6), axis=2)
    return float(100 * _SHARES @ ((1 - lost) ** 3).mean(axis=1))


def value(numbers: Numbers) -> float:
    points = sized(numbers, 2 * TURBINES).reshape(-1, 2)
    require((far := np.hypot(*points.T).max()) <= RADIUS + 1e-3, f"a turbine is {far:.3f} m from the origin")
    require((near := distances(points).min()) >= SPACING - 1e-3, f"two turbines are {near:.3f} m apart")
    return mean_yield(points)
