"""A labeller's file: a table with the columns `item` and `label`, and perhaps a `note`."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from ...core import InputError
from ...core.errors import unknown
from ..documents import csv_text
from ..sheet import read_sheet
from .files import MOST_TEXT_BYTES

Label = Literal["pass", "fail", "ambiguous"]
LABELS: tuple[Label, ...] = get_args(Label)
PREFIX = "labels-"
_WORDS: dict[str, Label] = {
    **{word: label for label in LABELS for word in (label, label[0])},
    **dict.fromkeys(("unknown", "unsure", "?"), "ambiguous"),
}


class Labelled(NamedTuple):
    label: Label
    note: str = ""


def read_labels(path: Path, items: Collection[str]) -> dict[str, Labelled]:
    """By item. One with an empty label is not yet labelled."""
    labels: dict[str, Labelled] = {}
    for row in read_sheet(path, ("item", "label"), optional=("note",), most_bytes=MOST_TEXT_BYTES):
        item, word = row.cells["item"].lower(), row.cells["label"].lower()
        if not word:
            continue
        if item not in items:
            raise InputError(f"the sample has no item {item!r}", code="bad_table", file=path, line=row.line)
        if word not in _WORDS:
            raise InputError(unknown("label", word, LABELS), code="bad_table", file=path, line=row.line)
        if labels.setdefault(item, Labelled(_WORDS[word], row.cells["note"])).label != _WORDS[word]:
            raise InputError(f"{item} has another label further up", code="bad_table", file=path, line=row.line)
    return labels


def write_labels(path: Path, labels: Mapping[str, Labelled]) -> None:
    part = path.with_name(f".{path.name}.part")
    rows = ([item, *labelled] for item, labelled in sorted(labels.items()))
    part.write_text(csv_text([["item", "label", "note"], *rows]), encoding="utf-8")
    part.replace(path)
