"""Data for the agent, as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence

import numpy as np


def table(header: str, rows: Iterable[Sequence[object]], shuffle: np.random.Generator | None = None) -> str:
    listed, text = list(rows), io.StringIO()
    if shuffle:
        shuffle.shuffle(listed)
    csv.writer(text, lineterminator="\n").writerows([header.split(","), *listed])
    return text.getvalue()
