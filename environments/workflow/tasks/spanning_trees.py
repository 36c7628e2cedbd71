"""The number of spanning trees of a cable network, from surveys that overlap."""

from collections.abc import Sequence

import numpy as np

from ..._shared.workbench import csv_table
from ..types import Problem, pick

_STATIONS = 44


def make(rng: np.random.Generator) -> Problem:
    """Draw a network, and count its spanning trees."""
    ring = [(a, (a + 1) % _STATIONS) for a in range(_STATIONS)]
    others = [(int(a), int(b)) for a, b in rng.integers(_STATIONS, size=(75, 2))]
    cables = ring + others + others[:12] + [(3, 3), (17, 17)]
    cut = set(rng.choice(np.arange(_STATIONS, len(cables)), 9, replace=False).tolist())
    names, rows = rng.permutation(_STATIONS), []
    ids = [1, 2, *(3 + rng.permutation(len(cables) - 2))]
    for index, ends in enumerate(cables):
        for survey in ("2019", "2024") if index in cut or rng.random() < 0.3 else (pick(rng, "2019", "2024"),):
            a, b = (pick(rng, "ST", "ST", "st", " St") + f"{names[end]:02}" for end in rng.permutation(ends))
            rows.append((f"C{ids[index]:03}", a, b, survey, "cut" if index in cut and survey == "2024" else "sound"))
    sound = [cable for index, cable in enumerate(cables) if index not in cut]
    whole = _trees(sound)
    both = whole - _trees(sound[1:]) - _trees([sound[0], *sound[2:]]) + _trees(sound[2:])
    files = {"cables.csv": csv_table("id,station_a,station_b,survey,condition", rows, rng)}
    return Problem(files, {"trees": str(whole), "trees_with_both": str(both)})


def _trees(cables: Sequence[tuple[int, int]]) -> int:
    """Count spanning trees by Kirchhoff's theorem, using Bareiss's elimination to stay in whole numbers."""
    laplacian = np.zeros((_STATIONS, _STATIONS), dtype=object)
    for a, b in cables:
        for place, change in (((a, a), 1), ((b, b), 1), ((a, b), -1), ((b, a), -1)):
            laplacian[place] += change
    minor, last = laplacian[1:, 1:], 1
    while len(minor) > 1 and minor[0, 0]:
        minor, last = (minor[1:, 1:] * minor[0, 0] - np.outer(minor[1:, 0], minor[0, 1:])) // last, minor[0, 0]
    return int(minor[0, 0])
