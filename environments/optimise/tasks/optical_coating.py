"""Choose the thicknesses of a coating's layers so that it reflects a target spectrum."""

import numpy as np

from ..._shared.workbench import csv_table
from ..solutions import Numbers, of_length, require

LAYERS, THICKEST = 20, 300
_WAVELENGTHS = np.arange(400, 801, 5)
_WANTED = np.select([abs(_WAVELENGTHS - centre) <= 20 for centre in (455, 560, 700)], [0.9, 0.6, 0.95], 0.0)


def files() -> dict[str, str]:
    """Return the table of target reflectances."""
    return {"target.csv": csv_table("wavelength_nm,reflectance", zip(_WAVELENGTHS, _WANTED, strict=True))}


def misses(thicknesses: Numbers) -> Numbers:
    """Return the reflectance minus its target at each wavelength.

    It is computed from the admittance that each layer presents, from the glass upwards.
    """
    admittance = np.array(1.52 + 0j)
    for layer in reversed(range(LAYERS)):
        index = (2.35, 1.46)[layer % 2]
        turn = 1j * np.tan(2 * np.pi * index * thicknesses[..., layer, None] / _WAVELENGTHS)
        admittance = index * (admittance + index * turn) / (index + admittance * turn)
    return np.asarray(np.abs((1 - admittance) / (1 + admittance)) ** 2 - _WANTED)


def value(numbers: Numbers) -> float:
    """Return the root mean square error of the reflectance."""
    require(
        ((of_length(numbers, LAYERS) >= 0) & (numbers <= THICKEST)).all(), f"a thickness is not from 0 to {THICKEST}"
    )
    return float(np.sqrt(np.mean(misses(numbers) ** 2)))
