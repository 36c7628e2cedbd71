"""Reads the files that an episode left, for conditions to see as `files`."""

import csv
import io
import json
import math

from pydantic import JsonValue

from ..core import Blob, Frozen

MAX_BYTES = 10_000_000


class File(Frozen):
    name: str
    blob: Blob


class FileReading(Frozen):
    readable: bool = True
    value: JsonValue = None


class FileReader:
    """JSON as its value, CSV as a list of rows by column name, and anything else as text."""

    version = "files/1"
    reading = FileReading

    def read(self, evidence: File) -> FileReading:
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


def _finite(text: str) -> float | None:
    return number if math.isfinite(number := float(text)) else None
