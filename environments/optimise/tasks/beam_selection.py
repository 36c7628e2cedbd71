"""Choose radiotherapy beams and their weights so that the dose is close to the prescribed one."""

import numpy as np

from ..._shared.workbench import csv_table
from ..solutions import Numbers, as_indices, require

MAX_BEAMS = 16
_X, _Y = (axis[np.hypot(*np.mgrid[-10:11, -10:11]) <= 10] for axis in np.mgrid[-10:11, -10:11])
_CORD = np.hypot(_X - 1, _Y + 1) < 1.8
_TUMOUR = (np.hypot(_X, _Y - 0.6) < 5.6) & (np.hypot(_X - 1, _Y + 1.5) > 2.8) & (_Y > -3 + 0.3 * _X)
PRESCRIBED, IMPORTANCE = 60 * _TUMOUR, np.select([_TUMOUR, _CORD], [1, 0.4], 0.01)


def _dose(angle: float, offset: float) -> Numbers:
    along, across = _X * np.cos(angle) + _Y * np.sin(angle), _Y * np.cos(angle) - _X * np.sin(angle)
    depth = along + np.sqrt(np.maximum(100 - across**2, 0))
    return np.asarray(np.exp(-0.05 * depth - (across - offset) ** 2 / 1.6).round(3))


DOSE = np.transpose([_dose(angle, offset) for angle in np.arange(21) * 2 * np.pi / 21 for offset in np.arange(-5.5, 6)])


def files() -> dict[str, str]:
    """Return the tables of voxels and of each beam's dose."""
    tissue = np.select([_TUMOUR, _CORD], ["tumour", "cord"], "other")
    voxels = zip(range(len(_X)), _X, _Y, tissue, PRESCRIBED, IMPORTANCE, strict=True)
    return {
        "voxels.csv": csv_table("voxel,x,y,tissue,prescribed,importance", voxels),
        "dose.csv": csv_table(",".join(f"beam{number}" for number in range(DOSE.shape[1])), DOSE.tolist()),
    }


def value(numbers: Numbers) -> float:
    """Return the weighted squared error of the dose. The numbers are pairs of a beam and its weight."""
    require(len(numbers) % 2 == 0 and len(numbers) <= 2 * MAX_BEAMS, f"it must be at most {MAX_BEAMS} pairs")
    beams, weights = as_indices(numbers[::2], DOSE.shape[1], "beam"), numbers[1::2]
    require((weights >= 0).all(), "a weight is negative")
    return float(IMPORTANCE @ (DOSE[:, beams] @ weights - PRESCRIBED) ** 2)
