"""Reliability over repeats of the same cases."""

from collections.abc import Sequence
from math import comb
from statistics import fmean


def pass_k(successes: Sequence[int], repeats: int, k: int) -> float:
    """The chance that k of a case's repeats, drawn without replacement, all succeeded; averaged over the cases."""
    return fmean(comb(count, k) / comb(repeats, k) for count in successes)
