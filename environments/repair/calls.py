"""A hidden test is a function call and its expected result. Only the call goes into the sandbox."""

import json
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

RELATIVE_TOLERANCE = 1e-6


class HiddenCall(NamedTuple):
    """One instance of a hidden test."""

    test: str
    function: str
    """The function to call, as `module.function`."""
    arguments: list[Any]
    expected: Any

    def is_met_by(self, line: str) -> bool:
        """Return whether a line of JSON holds the expected result."""
        try:
            return _same(json.loads(line), self.expected)
        except (ArithmeticError, RecursionError, ValueError):
            return False


def call(test: str, arguments: Sequence[object], expected: object) -> HiddenCall:
    """Build a call from values that may be numpy's.

    `test` is the function, optionally followed by a colon and a label that tells its tests apart.
    """
    plain = json.loads(json.dumps([arguments, expected], default=lambda value: value.tolist(), allow_nan=False))
    return HiddenCall(test, test.partition(":")[0], *plain)


def between(rng: np.random.Generator, low: float, high: float) -> float:
    """Draw a number between `low` and `high`, rounded to four significant figures as a person would write it."""
    return float(f"{rng.uniform(low, high):.4g}")


def _same(given: object, expected: object) -> bool:
    if isinstance(expected, list):
        return isinstance(given, list) and len(given) == len(expected) and all(map(_same, given, expected))
    if isinstance(expected, int | float):
        return isinstance(given, int | float) and math.isclose(given, expected, rel_tol=RELATIVE_TOLERANCE)
    return given == expected
