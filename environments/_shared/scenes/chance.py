"""Seeded choices."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

T = TypeVar("T")
Rng = np.random.Generator


def one_of(options: Sequence[T], rng: Rng) -> T:
    return options[int(rng.integers(len(options)))]
