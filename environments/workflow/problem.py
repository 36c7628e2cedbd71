"""What a task makes of a seed."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

Answer = float | str | frozenset[str] | Mapping[str, float]


class Problem(NamedTuple):
    """The answers are worked out from the clean values, and never by reading the files."""

    files: Mapping[str, str]
    answers: Mapping[str, Answer]


def pick(rng: np.random.Generator, *words: str) -> str:
    return words[rng.integers(len(words))]
