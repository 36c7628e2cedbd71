"""Writes the data tables that the agent is given."""

import csv
import io
from collections.abc import Iterable, Sequence

import numpy as np


def csv_table(header: str, rows: Iterable[Sequence[object]], shuffle: np.random.Generator | None = None) -> str:
    """Return rows as CSV text, under a comma-separated header. If `shuffle` is given, it shuffles the rows."""
    listed, text = list(rows), io.StringIO()
    if shuffle:
        shuffle.shuffle(listed)
    csv.writer(text, lineterminator="\n").writerows([header.split(","), *listed])
    return text.getvalue()
