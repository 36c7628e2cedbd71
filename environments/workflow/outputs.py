"""The results that a spec asks for: how they are described, read and compared."""

import csv
import io
import json
import math
from collections.abc import Mapping

from pydantic import NonNegativeFloat

from dualexam.core import Frozen

from .problem import Answer

RESULTS = "results.json"
FAR = 1e6
"""The error of a result that is missing or malformed, and the most that any has."""


class Output(Frozen):
    says: str
    relative: NonNegativeFloat = 0.0
    absolute: NonNegativeFloat = 0.0
    table: bool = False
    """Whether it is a CSV file of its own, of names and numbers."""

    def file(self, name: str) -> str:
        return f"{name}.csv" if self.table else RESULTS

    def line(self, name: str) -> str:
        parts = [f"{100 * self.relative:g}%"] * bool(self.relative) + [f"{self.absolute:g}"] * bool(self.absolute)
        where = (
            f"`{name}.csv`, with a header line and then rows of a name and a number"
            if self.table
            else f"`{name}` in `{RESULTS}`"
        )
        return f"- {where}: {self.says}. " + (f"Tolerance: ±{' plus '.join(parts)}." if parts else "It must be exact.")

    def error(self, name: str, files: Mapping[str, bytes], answer: Answer) -> float:
        """In tolerances. Of several numbers, the worst."""
        try:
            text = files[self.file(name)].decode("utf-8-sig")
            return self._error(_columns(text) if self.table else json.loads(text)[name], answer)
        except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError, csv.Error):
            return FAR

    def _error(self, given: object, answer: Answer) -> float:
        if isinstance(answer, Mapping):
            if not isinstance(given, dict) or given.keys() != answer.keys():
                return FAR
            return max(self._error(given[key], value) for key, value in answer.items())
        if isinstance(answer, frozenset):
            return 0.0 if isinstance(given, list) and set(given) == answer else FAR
        if isinstance(answer, str):
            return 0.0 if str(given) == answer else FAR
        if isinstance(given, bool) or not isinstance(given, int | float | str) or math.isnan(float(given)):
            return FAR
        miss, tolerance = abs(float(given) - answer), self.absolute + self.relative * abs(answer)
        return float(min(miss / tolerance, FAR)) if tolerance else FAR * bool(miss)


def _columns(text: str) -> dict[str, str] | None:
    _, *rows = filter(None, csv.reader(io.StringIO(text, newline="")))
    values = {name.strip(): value for name, value in rows}
    return values if len(values) == len(rows) else None
