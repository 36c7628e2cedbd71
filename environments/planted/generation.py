"""Builds each problem around a design of cost 0, in a way that leaves no simple trace of that design."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from scipy.optimize import linear_sum_assignment

from .._shared.workbench import csv_table
from .types import Design, Instance

_CARRIER_SHARE = 0.15


def channels(rng: np.random.Generator, masts: int, colours: int) -> Instance:
    """Return a graph to colour. Its mean degree is just above that at which random graphs stop being colourable."""
    optimum = rng.permutation(np.arange(masts) % colours)
    first, second = np.triu_indices(masts, 1)
    allowed = np.flatnonzero(optimum[first] != optimum[second])
    degree = (2 * colours - 1) * math.log(colours)
    chosen = np.sort(rng.choice(allowed, min(round(masts * degree / 2), len(allowed)), replace=False))
    first, second = first[chosen], second[chosen]
    files = {"interference.csv": csv_table("mast,other", zip(first, second, strict=True))}
    return Instance(
        files, colours, optimum, lambda design: int((design[first] == design[second]).sum()), masts * math.log2(colours)
    )


def latin_square(rng: np.random.Generator, order: int, blanks: int) -> Instance:
    """Return a Latin square with equally many blanks in each row and column, which is the hardest pattern."""
    square, is_blank = _random_square(rng, order), _random_square(rng, order) < blanks

    def cost(design: Design) -> int:
        filled = square.copy()
        filled[is_blank] = design
        return sum(order - len(set(line)) for line in (*filled.tolist(), *filled.T.tolist()))

    files = {"layout.txt": _matrix(np.where(is_blank, -1, square))}
    return Instance(files, order, square[is_blank], cost, order * math.log2(math.factorial(blanks)))


def trial_arms(rng: np.random.Generator, clinics: int, covariates: int) -> Instance:
    """Return clinics that can be split into two arms with equal totals of every covariate."""
    optimum = rng.permutation(np.arange(clinics) % 2)
    signs = 2 * optimum - 1
    counts: list[Design] = []
    while len(counts) < covariates:
        drawn = rng.integers(100, size=(2000, clinics))
        counts.extend(drawn[drawn @ signs == 0])
    table = np.array([np.ones(clinics, np.int64), *counts[:covariates]])
    header = ",".join(["clinic", *(f"stratum_{number + 1}" for number in range(covariates))])
    files = {"clinics.csv": csv_table(header, ([clinic, *row] for clinic, row in enumerate(table[1:].T)))}
    return Instance(files, 2, optimum, lambda design: int(np.abs(table @ (2 * design - 1)).sum()) // 2, clinics)


def pools(rng: np.random.Generator, plants: int, count: int) -> Instance:
    """Return the number of carriers in each of some random pools. With fewer pools, each must decide more bits."""
    carriers = round(_CARRIER_SHARE * plants)
    optimum = rng.permutation(np.arange(plants) < carriers).astype(np.int64)
    members = np.vstack([np.ones(plants, np.int64), rng.integers(2, size=(count - 1, plants))])
    found = members @ optimum
    files = {"pools.txt": _matrix(members), "carriers.txt": _matrix(found[:, None])}
    bits = math.log2(math.comb(plants, carriers)) / count
    return Instance(files, 2, optimum, lambda design: int(np.abs(members @ design - found).sum()), bits)


def stacking(rng: np.random.Generator, layers: int, _: int) -> Instance:
    """Return the periodic autocorrelation of a sequence of two kinds of layer.

    Sequences with a few very strong reflections are much easier than others, so the one taken is the median of several
    by the geometric mean of its intensities.
    """
    drawn = np.array([rng.permutation(np.arange(layers) % 2) for _ in range(41)])
    flatness = np.log(np.abs(np.fft.rfft(drawn)[:, 1:]) + 1e-3).sum(axis=1)
    optimum = drawn[np.argsort(flatness)[len(drawn) // 2]]

    def pairs(design: Design) -> Design:
        return np.array([design @ np.roll(design, shift) for shift in range(layers // 2 + 1)])

    wanted = pairs(optimum)
    files = {"patterson.csv": csv_table("shift,pairs", enumerate(wanted))}
    return Instance(files, 2, optimum, lambda design: int(np.abs(pairs(design) - wanted).sum()), layers)


def _random_square(rng: np.random.Generator, order: int) -> Design:
    """Return a Latin square, each row of which is a random matching of the columns to their unused symbols."""
    used, rows = np.zeros((order, order)), []
    for _ in range(order):
        columns, symbols = linear_sum_assignment(rng.random((order, order)) + order * used)
        used[columns, symbols] = 1
        rows.append(symbols)
    return np.array(rows)[rng.permutation(order)]


def _matrix(rows: Design) -> str:
    return "".join(" ".join(map(str, row)) + "\n" for row in rows.tolist())


MAKERS: Mapping[str, Callable[[np.random.Generator, int, int], Instance]] = {
    "channels": channels,
    "latin-square": latin_square,
    "trial-arms": trial_arms,
    "pools": pools,
    "stacking": stacking,
}
