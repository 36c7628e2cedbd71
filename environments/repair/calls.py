"""A hidden test is a call and what it must give. Only the call goes into the sandbox."""

import json
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

RELATIVE = 1e-6


class Call(NamedTuple):
    test: str
    function: str
    """As `module.function`."""
    arguments: list[Any]
    expected: Any

    def is_met_by(self, line: str) -> bool:
        try:
            return _same(json.loads(line), self.expected)
        except (ArithmeticError, RecursionError, ValueError):
            return False


def call(test: str, arguments: Sequence[object], expected: object) -> Call:
    """`test` is the function, and after a colon, which of its tests this is."""
    plain = json.loads(json.dumps([arguments, expected], default=lambda value: value.tolist(), allow_nan=False))
    return Call(test, test.partition(":")[0], *plain)


def between(rng: np.random.Generator, low: float, high: float) -> float:
    """To four figures, as a person would write it."""
    return float(f"{rng.uniform(low, high):.4g}")


def _same(given: object, expected: object) -> bool:
    if isinstance(expected, list):
        return isinstance(given, list) and len(given) == len(expected) and all(map(_same, given, expected))
    if isinstance(expected, int | float):
        return isinstance(given, int | float) and math.isclose(given, expected, rel_tol=RELATIVE)
    return given == expected
