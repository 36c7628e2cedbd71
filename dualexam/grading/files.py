"""Reads the files that an episode left.

Conditions see their contents as `files`, and what the case's environment measured of them as `findings`.
"""

import csv
import io
import json
import math

from pydantic import BaseModel

from ..core import Blob, Case, Frozen, Spec
from ..core.base import JsonObject
from ..core.errors import returned
from ..core.grade import FileReading
from ..core.record import StoredReading
from ..loading.conditions import mentions

MAX_BYTES = 10_000_000


class File(Frozen):
    """The evidence for `FileReader`: one file that an episode left."""

    name: str
    blob: Blob


class FileReader:
    """Reads JSON as its value, CSV as a list of rows keyed by column name, and anything else as text."""

    version = "files/1"
    reading = FileReading

    def read(self, evidence: File) -> FileReading:
        """Parse a file. One that is too large or malformed is marked as unreadable."""
        data, name = evidence.blob.read(), evidence.name.lower()
        if len(data) > MAX_BYTES:
            return FileReading(readable=False)
        try:
            text = data.decode("utf-8-sig")
            value: object = text
            if name.endswith(".json"):
                value = json.loads(text, parse_constant=_finite, parse_float=_finite)
            elif name.endswith(".csv"):
                value = list(csv.DictReader(io.StringIO(text, newline=""), restkey="", restval=""))
            return FileReading.model_validate_json(json.dumps({"value": value}))
        except (ValueError, RecursionError, csv.Error):
            return FileReading(readable=False)


class Work(Frozen):
    """The evidence for `Examiner`: all the files that an episode left."""

    case: str
    """The hash of the case."""
    files: dict[str, Blob]


class Findings(StoredReading):
    """What an environment's `examine` returned, as JSON."""

    value: JsonObject


def needs_findings(spec: Spec) -> bool:
    """Return whether any of a spec's conditions or metrics uses `findings`."""
    checks = [check for check in spec.checks if spec.evidence_for(check) == "files"]
    sources = [source for check in checks for source in (*check.conditions, check.progress or "")]
    return bool(checks) and any(mentions(source, "findings") for source in (*sources, *spec.metrics.values()))


class Examiner:
    """A reader that has a case's environment measure the files that an episode left."""

    version = "examiner/1"
    reading = Findings

    def __init__(self, case: Case) -> None:
        self._case = case

    def read(self, evidence: Work) -> Findings:
        """Start a fresh environment, and return what its `examine` finds."""
        with self._case.start() as environment:
            found = environment.examine({name: blob.read() for name, blob in evidence.files.items()})
        return Findings(value=returned(found, BaseModel, "examine", "its `Findings`").model_dump(mode="json"))


def _finite(text: str) -> float | None:
    return number if math.isfinite(number := float(text)) else None
