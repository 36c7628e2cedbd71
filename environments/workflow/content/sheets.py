"""Reads the data and writes the results, for the solutions beside it."""

import csv
import json
import sys
from pathlib import Path


def slip(name):
    return name in sys.argv[1:]


def rows(name):
    return list(csv.DictReader(Path(name).read_text().splitlines()))


def grouped(records, column):
    groups = {}
    for record in records:
        groups.setdefault(record[column], []).append(record)
    return groups


def report(**results):
    Path("results.json").write_text(json.dumps(results, indent=1, default=float))


def report_table(name, values):
    Path(f"{name}.csv").write_text(f"name,{name}\n" + "".join(f"{key},{value}\n" for key, value in values.items()))


def bisect(rising, low, high):
    for _ in range(70):
        middle = (low + high) / 2
        low, high = (low, middle) if rising(middle) > 0 else (middle, high)
    return low
