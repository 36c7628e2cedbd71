"""Inbreeding and kinship, from a studbook in which animals were retagged."""

from functools import cache
from itertools import pairwise
from statistics import fmean

import numpy as np

from ..._shared.workbench import csv_table
from ..types import ExpectedAnswer, Problem, pick

_GENERATIONS, _SIZE = 8, 16


def make(rng: np.random.Generator) -> Problem:
    """Draw a pedigree, and compute the inbreeding and mean kinship of the living animals."""
    count, parents = _GENERATIONS * _SIZE, [(-1, -1)] * _SIZE
    for animal in range(_SIZE, count):
        born = animal // _SIZE * _SIZE
        sire, dam = 2 * rng.integers(max(born - 24, 0) // 2, born // 2, 2) + [0, 1]
        parents.append((int(sire) if rng.random() > 0.06 else -1, int(dam)))
    unused = (f"T{number}" for number in 1000 + rng.permutation(9000))
    tags = [[next(unused) for _ in range(rng.choice([1, 2, 3], p=[0.7, 0.18, 0.12]))] for _ in range(count)]

    @cache
    def kinship(a: int, b: int) -> float:
        if a < b:
            return kinship(b, a)
        if b < 0:
            return 0.0
        return (1 + kinship(*parents[a])) / 2 if a == b else fmean(kinship(parent, b) for parent in parents[a])

    def named(animal: int) -> str:
        return pick(rng, *tags[animal]) if animal >= 0 else pick(rng, "", "UNK", "WILD")

    living = range(count - 24, count)
    rows = [
        (named(animal), "MF"[animal % 2], *map(named, parents[animal]), "living" if animal in living else "dead")
        for animal in range(count)
    ]
    retags = [pair for own in tags for pair in pairwise(own)]
    files = {
        "studbook.csv": csv_table("tag,sex,sire,dam,status", rows, rng),
        "retags.csv": csv_table("old,new", retags, rng),
    }
    answers: dict[str, ExpectedAnswer] = {
        "inbreeding": {tags[animal][-1]: kinship(*parents[animal]) for animal in living},
        "mean_kinship": fmean(kinship(a, b) for a in living for b in living),
    }
    return Problem(files, answers)
