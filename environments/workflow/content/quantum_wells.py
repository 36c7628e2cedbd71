"""By finite volumes on a fine mesh."""

import numpy as np
from scipy.linalg import eigh_tridiagonal
from sheets import report, rows, slip

STEP, UNITS = 0.005, {"nm": 1, "angstrom": 0.1, "meV": 1, "eV": 1000}


def amount(text):
    value, unit = text.split()
    return float(value) * UNITS[unit]


layers = sorted(rows("layers.csv"), key=lambda row: int(row["layer"]))
outside = "1 nm" if slip("small-box") else "25 nm"
cells = [round(amount(row["thickness"] or outside) / STEP) for row in layers]
edge = np.repeat([amount(row["band_edge"]) for row in layers], cells)
mass = np.repeat([float(layers[1]["mass"] if slip("one-mass") else row["mass"]) for row in layers], cells)
hop = 38.0998 / STEP**2 * 2 / (np.r_[mass[0], mass] + np.r_[mass, mass[-1]])
levels, waves = eigh_tridiagonal(edge - edge.min() + hop[1:] + hop[:-1], -hop[1:-1], select="i", select_range=(0, 3))
report(levels=dict(enumerate(levels, 1)), share=np.sum(waves[cells[0] : cells[0] + cells[1], 0] ** 2))
