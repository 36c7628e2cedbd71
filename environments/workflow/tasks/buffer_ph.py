"""The pH of buffer mixtures, with activity corrections."""

import numpy as np
from scipy.optimize import brentq

from ..._shared.workbench import csv_table
from ..types import Problem

_ACIDS = {"phosphate": (0, [2.148, 7.198, 12.375]), "citrate": (0, [3.128, 4.761, 6.396]), "ammonia": (1, [9.245])}
_STOCKS = {
    "NaH2PO4": (1, 0, "phosphate"),
    "Na2HPO4": (2, 0, "phosphate"),
    "citric acid": (0, 0, "citrate"),
    "NH4Cl": (0, 1, "ammonia"),
    "NaOH": (1, 0, ""),
    "HCl": (0, 1, ""),
    "NaCl": (1, 1, ""),
}
_MIXES = ((0, 1, 6), (1, 2), (2, 4, 4), (3, 3, 4), (1, 3, 5, 6), (0, 2, 3, 4))


def make(rng: np.random.Generator) -> Problem:
    """Draw the recipes, and compute each flask's pH and ionic strength."""
    names, strengths = list(_STOCKS), rng.integers(15, 45, len(_STOCKS)) / 100
    poured, ph, ionic = [], {}, {}
    for flask, mix in zip("ABCDEF", _MIXES, strict=True):
        volumes, water = rng.integers(40, 200, len(mix)) / 10, int(rng.integers(6, 20)) / 100
        poured += [(flask, names[stock], ml, "mL") for stock, ml in zip(mix, volumes, strict=True)]
        poured.append((flask, "water", water, "L"))
        molar = np.bincount(mix, volumes, len(names)) * strengths / (volumes.sum() + 1000 * water)
        ph[flask], ionic[flask] = _equilibrium(dict(zip(names, molar, strict=True)))
    stocks = [
        (name, *((molar, "M") if index % 2 else (round(1000 * molar), "mM")), *_STOCKS[name])
        for index, (name, molar) in enumerate(zip(names, strengths, strict=True))
    ]
    acids = [(name, charge, " ".join(map(str, pkas))) for name, (charge, pkas) in _ACIDS.items()]
    files = {
        "recipes.csv": csv_table("flask,stock,volume,unit", poured),
        "stocks.csv": csv_table("stock,concentration,unit,sodium,chloride,acid", stocks),
        "acids.csv": csv_table("acid,charge,pka", acids),
    }
    return Problem(files, {"ph": ph, "ionic_strength": ionic})


def _equilibrium(molar: dict[str, float]) -> tuple[float, float]:
    def moment(power: int, ph: float, ionic: float) -> float:
        """Return the sum, over all ions, of the concentration times a power of the charge."""
        gamma = 10 ** (-0.509 * (ionic**0.5 / (1 + ionic**0.5) - 0.3 * ionic))
        total = (10**-ph + (-1) ** power * 10 ** (ph - 14)) / gamma
        for stock, (sodium, chloride, acid) in _STOCKS.items():
            total += molar[stock] * (sodium + (-1) ** power * chloride)
            if acid and molar[stock]:
                top, pkas = _ACIDS[acid]
                z = top - np.arange(len(pkas) + 1)
                forms = 10 ** np.cumsum([0, *(ph - np.array(pkas))]) / gamma ** (z * z)
                total += molar[stock] * forms @ z**power / forms.sum()
        return float(total)

    def neutral(ionic: float) -> float:
        return float(brentq(lambda ph: moment(1, ph, ionic), 0, 14))

    ionic = brentq(lambda ionic: moment(2, neutral(ionic), ionic) / 2 - ionic, 0, 1)
    return neutral(ionic), ionic
