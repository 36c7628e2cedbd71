"""Random choices from a seeded generator."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

T = TypeVar("T")
Rng = np.random.Generator


def one_of(options: Sequence[T], rng: Rng) -> T:
    """Return one of the options, chosen uniformly at random."""
    return options[int(rng.integers(len(options)))]
