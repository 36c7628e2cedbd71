"""Which runs can be ranked, and their ranks."""

from collections.abc import Sequence

MOST_MISSING = 0.02


def misses_little(planned: int, scored: int) -> bool:
    return planned - scored <= MOST_MISSING * planned


def ranks(lower_bounds: Sequence[float]) -> list[int]:
    """From 1 for the best. Ties share a rank."""
    return [1 + sum(other > value + 1e-9 for other in lower_bounds) for value in lower_bounds]
