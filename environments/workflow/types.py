"""The types of a workflow: its problem, the results that a spec asks for, and how they are compared."""

import csv
import io
import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field, NonNegativeFloat

from dualexam.core import Frozen

CONTENT = Path(__file__).with_name("content")
TASKS = tuple(sorted(file.stem.replace("_", "-") for file in CONTENT.glob("*.txt")))

ExpectedAnswer = float | str | frozenset[str] | Mapping[str, float]


class Problem(NamedTuple):
    """The files and answers that a task makes from a seed.

    The answers are computed from the clean values, and never by reading the files.
    """

    files: Mapping[str, str]
    answers: Mapping[str, ExpectedAnswer]


def pick(rng: np.random.Generator, *words: str) -> str:
    """Return one of the words at random."""
    return words[rng.integers(len(words))]


RESULTS_FILE = "results.json"
MAX_ERROR = 1e6
"""The error of a result that is missing or malformed. No error is larger."""


class Output(Frozen):
    """One result that a spec asks for, with its description and its tolerances."""

    says: str
    relative: NonNegativeFloat = 0.0
    absolute: NonNegativeFloat = 0.0
    table: bool = False
    """Whether the result is a CSV file of its own, with names and numbers."""

    def file(self, name: str) -> str:
        """Return the name of the file that must hold the result."""
        return f"{name}.csv" if self.table else RESULTS_FILE

    def line(self, name: str) -> str:
        """Return the line of the task file that describes the result."""
        parts = []
        if self.relative:
            parts.append(f"{100 * self.relative:g}%")
        if self.absolute:
            parts.append(f"{self.absolute:g}")
        where = (
            f"`{name}.csv`, with a header line and then rows of a name and a number"
            if self.table
            else f"`{name}` in `{RESULTS_FILE}`"
        )
        return f"- {where}: {self.says}. " + (f"Tolerance: ±{' plus '.join(parts)}." if parts else "It must be exact.")

    def error(self, name: str, files: Mapping[str, bytes], answer: ExpectedAnswer) -> float:
        """Return how far the result in `files` is from `answer`, in tolerances.

        Of several numbers, the worst counts.
        """
        try:
            text = files[self.file(name)].decode("utf-8-sig")
            return self._error(_columns(text) if self.table else json.loads(text)[name], answer)
        except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError, csv.Error):
            return MAX_ERROR

    def _error(self, given: object, answer: ExpectedAnswer) -> float:
        if isinstance(answer, Mapping):
            if not isinstance(given, dict) or given.keys() != answer.keys():
                return MAX_ERROR
            return max(self._error(given[key], value) for key, value in answer.items())
        if isinstance(answer, frozenset):
            return 0.0 if isinstance(given, list) and set(given) == answer else MAX_ERROR
        if isinstance(answer, str):
            return 0.0 if str(given) == answer else MAX_ERROR
        if isinstance(given, bool) or not isinstance(given, int | float | str) or math.isnan(float(given)):
            return MAX_ERROR
        miss, tolerance = abs(float(given) - answer), self.absolute + self.relative * abs(answer)
        if not tolerance:
            return MAX_ERROR if miss else 0.0
        return float(min(miss / tolerance, MAX_ERROR))


def _columns(text: str) -> dict[str, str] | None:
    _, *rows = filter(None, csv.reader(io.StringIO(text, newline="")))
    values = {name.strip(): value for name, value in rows}
    return values if len(values) == len(rows) else None


class Initial(Frozen):
    """The task, and the results that the agent must leave."""

    task: Literal[TASKS]  # type: ignore[valid-type]
    outputs: dict[str, Output] = Field(min_length=1)


class Findings(Frozen):
    """How far the agent's results are from the answers."""

    errors: dict[str, float]
    """The error of each output, in tolerances: 1 is just within the tolerance."""
