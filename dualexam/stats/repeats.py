"""Reliability over repeats of the same cases."""

from collections.abc import Iterator, Sequence
from statistics import fmean


def pass_k(successes: Sequence[int], repeats: int) -> Iterator[float]:
    """Yield, for each k from 1, the chance that k of a case's repeats all succeeded, averaged over the cases.

    The k repeats are drawn without replacement.
    """
    chances = [1.0] * len(successes)
    for drawn in range(repeats):
        left = zip(chances, successes, strict=True)
        chances = [chance * max(count - drawn, 0) / (repeats - drawn) for chance, count in left]
        yield fmean(chances)
