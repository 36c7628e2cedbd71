"""Samples checks for people to label blind, and reads and writes their files of labels."""

import csv
import io
import itertools
import json
import random
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar, get_args

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from ..core import Case, Frozen, Image, InputError, Record, Verdict
from ..core.base import seed_from
from ..core.errors import describe, unknown
from ..core.exam import exam_named
from ..core.plugins import exam_entries
from ..core.record import shot_of
from ..core.runs import Archive, StoredEpisode, StoredRun
from ..core.spec import Check
from ..loading.yaml_file import read_text
from ..media import images
from ..report.as_graded import AsGraded
from ..report.boards import graders_of, rescore_note
from ..report.documents import csv_text
from ..report.score_table import read_sheet
from ..report.wording import inert
from .bundle import MOST_TEXT_BYTES, Writer, writing

M = TypeVar("M", bound=BaseModel)

Label = Literal["pass", "fail", "ambiguous"]
LABELS: tuple[Label, ...] = get_args(Label)
PREFIX = "labels-"
"""The start of the name of a labeller's file. The labeller's name follows it."""
_LABEL_SPELLINGS: dict[str, Label] = {
    **{word: label for label in LABELS for word in (label, label[0])},
    **dict.fromkeys(("unknown", "unsure", "?"), "ambiguous"),
}
"""The label that each accepted spelling stands for."""

GRADER, CONSENSUS = "grader", "consensus"
"""The names of the raters who are not people. No labeller may take them."""
_FORMULA = r"'*\s*[-=+@]"
"""The start of a note that is stored after an apostrophe, so that a spreadsheet does not run it as a formula."""

KEY, BLIND, ITEMS, SHEET = "key.json", "blind", "items.json", "labels.csv"
_FACT_STATEMENTS = {
    "change": "The change that the step asks for appears, and the frame before did not already show it.",
    "stay": "Nothing else changes in this step, except the viewpoint or an earlier slip that is put right.",
}
"""The statements that labellers see for the checks that follow from facts."""


class Labelled(NamedTuple):
    """A labeller's verdict on one item."""

    label: Label
    note: str = ""


class SampleItem(Frozen):
    """One check as a labeller sees it. Its paths are relative to the blind folder."""

    item: str
    check: str
    prompt: str
    start: str
    before: str
    after: str
    clip: str | None = None


class Items(Frozen):
    """The contents of `items.json`: all that labellers see."""

    format: int = 1
    items: tuple[SampleItem, ...]


class Drawn(Frozen):
    """The source of one sampled check and the grader's verdict on it, which a labeller must not see."""

    item: str
    run: str
    episode: str
    case: str
    check: str
    step: int
    scenario: str
    modality: str
    evidence: str
    verdict: Verdict


class Key(Frozen):
    """The contents of `key.json`: the source and the verdict of each item."""

    format: int = 1
    seed: int
    items: tuple[Drawn, ...]


@dataclass(frozen=True)
class _Source:
    """A scored episode from which checks can be sampled."""

    run: StoredRun
    episode: StoredEpisode
    case: Case


@dataclass(frozen=True)
class _Unit:
    """One check at one step of an episode, with the grader's verdict."""

    source: _Source
    check: Check
    step: int
    verdict: Verdict


def read_labels(path: Path, items: Collection[str]) -> dict[str, Labelled]:
    """Read a labeller's table, with the columns `item`, `label` and perhaps `note`, and return the labels by item.

    A row with an empty label is skipped. Raises `InputError` for an item that is not in `items`, an unknown label, or
    two different labels for one item.
    """
    labels: dict[str, Labelled] = {}
    for row in read_sheet(path, ("item", "label"), optional=("note",), most_bytes=MOST_TEXT_BYTES):
        item, word = row.cells["item"].lower(), row.cells["label"].lower()
        if not word:
            continue
        if item not in items:
            raise InputError(f"the sample has no item {item!r}", code="bad_table", file=path, line=row.line)
        if word not in _LABEL_SPELLINGS:
            raise InputError(unknown("label", word, LABELS), code="bad_table", file=path, line=row.line)
        labelled = Labelled(_LABEL_SPELLINGS[word], _as_typed(row.cells["note"]))
        if labels.setdefault(item, labelled).label != labelled.label:
            raise InputError(f"{item} has another label further up", code="bad_table", file=path, line=row.line)
    return labels


def read_notes(path: Path) -> dict[str, str]:
    """Return the notes in a labeller's table by item, including those on items that have no label yet."""
    rows = read_sheet(path, ("item", "label"), optional=("note",), most_bytes=MOST_TEXT_BYTES)
    return {row.cells["item"].lower(): _as_typed(row.cells["note"]) for row in rows if row.cells["note"]}


def save_label(path: Path, item: str, label: Label | None, note: str | None) -> None:
    """Set an item's label, its note or both in a labeller's table. None leaves that cell as it is.

    The table keeps its other rows and columns, its separator and its encoding. It is replaced in one step and under a
    lock, so that it is never half written, and two viewers that save at once lose nothing.
    """
    changes: dict[str, str] = {"label": label} if label else {}
    if note is not None:
        changes["note"] = inert(f"'{note}" if re.match(_FORMULA, note) else note)
    with FileLock(path.with_name(f".{path.name}.lock")):
        data = path.read_bytes() if path.exists() else b"item,label,note\n"
        encoding = json.detect_encoding(data)
        text = data.decode(encoding)
        delimiter, rows, top = _table_in(text, path)
        names = [cell.strip().lower() for cell in rows[top]]
        if changes.get("note") and "note" not in names:
            rows[top].append("note")
            names.append("note")
        column = names.index("item")
        own = [row for row in rows[top + 1 :] if row[column:] and row[column].strip().lower() == item]
        if not own:
            own.append([*[""] * column, item])
            rows += own
        for row in own:
            row += [""] * (len(names) - len(row))
            for name in changes.keys() & names:
                row[names.index(name)] = changes[name]
        buffer, part = io.StringIO(), path.with_name(f".{path.name}.part")
        csv.writer(buffer, delimiter=delimiter, lineterminator="\r\n" if "\r\n" in text else "\n").writerows(rows)
        part.write_bytes(buffer.getvalue().encode(encoding))
        part.replace(path)


def can_be_sampled(run: StoredRun) -> bool:
    """Return whether a run's checks can be put to people as questions about frames."""
    return run.info.exam in exam_entries() and exam_named(run.info.exam).judge_may_replace_probes


def draw_sample(archive: Archive, runs: Sequence[StoredRun], size: int, seed: int, out: Path) -> Key:
    """Write a blind sample of up to `size` checks to `out`, and return its key.

    It takes equally from each scenario and modality, and within those from as many episodes as it can. Raises
    `InputError` if a run needs to be rescored, or if there is nothing to sample.
    """
    strata: dict[tuple[str, str], list[_Source]] = {}
    for run in sorted((run for run in runs if can_be_sampled(run)), key=lambda run: run.id):
        cases = {case.id: case for case in archive.cases(run.id)}
        episodes = sorted(archive.episodes(run.id), key=lambda episode: episode.key.id)
        if note := rescore_note(run.id, graders_of(episodes, run.info.exam), run.info.exam):
            raise InputError(f"a sample needs the installed grader's verdicts. {note}", code="not_comparable")
        for episode in episodes:
            if episode.grade and episode.grade.outcome == "scored":
                source = _Source(run, episode, cases[episode.key.case])
                strata.setdefault((source.case.spec.category, _modality(run)), []).append(source)
    streams = [_units(archive, strata[name], random.Random(seed_from(seed, name))) for name in sorted(strata)]
    units = list(itertools.islice(_round_robin(streams), size))
    if not units:
        message = "these runs have no scored world-model episode. An agent's checks are exact, and need no labels."
        raise InputError(message, code="no_cases")
    random.Random(seed).shuffle(units)
    named = {f"c{number:03d}": unit for number, unit in enumerate(units, 1)}
    key = Key(seed=seed, items=tuple(itertools.starmap(_drawn, named.items())))
    with writing(out) as writer:
        items = tuple(_write_item(archive, writer, name, unit) for name, unit in named.items())
        columns = [column for column in SampleItem.model_fields if column != "item"]
        rows = ([each.item, "", "", *(getattr(each, column) for column in columns)] for each in items)
        writer.add(f"{BLIND}/{SHEET}", csv_text([["item", "label", "note", *columns], *rows]))
        writer.add(f"{BLIND}/{ITEMS}", Items(items=items).model_dump_json(indent=1))
        writer.add(KEY, key.model_dump_json(indent=1))
    return key


def read_part(kind: type[M], path: Path) -> M:
    """Parse one JSON file of a sample. Raises `InputError` if it is missing or damaged."""
    if not path.is_file():
        raise InputError(f"is not a sample: it has no {path.name}", code="missing_file", file=path.parent)
    try:
        return kind.model_validate_json(read_text(path, MOST_TEXT_BYTES))
    except ValidationError as error:
        raise InputError(f"is damaged: {describe(error)}", file=path) from None


def _as_typed(note: str) -> str:
    """Return a stored note without the apostrophe that protects it in a spreadsheet."""
    return note[1:] if re.match(f"'{_FORMULA}", note) else note


def _table_in(text: str, path: Path) -> tuple[str, list[list[str]], int]:
    """Return the separator of a labeller's table, all its rows as they are, and the index of its header."""
    for delimiter in ",;\t|":
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=delimiter != "\t"))
        for index, row in enumerate(rows):
            if {"item", "label"} <= {cell.strip().lower() for cell in row}:
                return delimiter, rows, index
    raise InputError("found no header with the columns item, label", code="bad_table", file=path, line=1)


def _units(archive: Archive, sources: list[_Source], rng: random.Random) -> Iterator[_Unit]:
    def of(source: _Source) -> Iterator[_Unit]:
        graded = AsGraded(archive, source.run.info, source.episode)
        trace = graded.trace(_record(archive, source))
        verdicts = graded.verdicts(trace)
        units = [
            _Unit(source, check, step, verdict)
            for check in (trace.spec.checks if trace else ())
            for step, verdict in verdicts.get(check.id, {}).items()
            if verdict != "inapplicable" and not check.in_order
        ]
        del trace, graded  # Many of these generators are open at once.
        yield from rng.sample(units, len(units))

    return _round_robin([of(source) for source in rng.sample(sources, len(sources))])


def _round_robin(streams: list[Iterator[_Unit]]) -> Iterator[_Unit]:
    """Yield from each stream in turn. It is lazy, so only the episodes that are sampled are loaded."""
    while streams:
        live = []
        for stream in streams:
            if unit := next(stream, None):
                live.append(stream)
                yield unit
        streams = live


def _record(archive: Archive, source: _Source) -> Record:
    return archive.record(source.episode.key, source.case)


def _modality(run: StoredRun) -> str:
    return run.info.group.partition("/")[0]


def _drawn(name: str, unit: _Unit) -> Drawn:
    source = unit.source
    return Drawn(
        item=name,
        run=source.run.id,
        episode=source.episode.key.id,
        case=source.case.id,
        check=unit.check.id,
        step=unit.step,
        scenario=source.case.spec.category,
        modality=_modality(source.run),
        evidence=source.case.spec.evidence_for(unit.check),
        verdict=unit.verdict,
    )


def _write_item(archive: Archive, writer: Writer, name: str, unit: _Unit) -> SampleItem:
    record, step = _record(archive, unit.source), unit.step

    def picture(role: str, frame: Image) -> str:
        """Write a frame and return its path. It is encoded again, because its metadata may name the generator."""
        writer.add(f"{BLIND}/frames/{name}-{role}.png", images.encode(images.decode(frame)).read())
        return f"frames/{name}-{role}.png"

    clip = None
    if shot := shot_of(record, step):
        from ..media.video import playable

        clip = f"frames/{name}.mp4"
        writer.add(f"{BLIND}/{clip}", playable(shot).read())
    cue = record.steps[step].cue
    return SampleItem(
        item=name,
        check=_statement(unit.check),
        prompt=cue.prompt if cue else "",
        start=picture("start", record.frames[0]),
        before=picture("before", record.frames[step - 1]),
        after=picture("after", record.frames[step]),
        clip=clip,
    )


def _statement(check: Check) -> str:
    if check.facts:
        return _FACT_STATEMENTS[check.facts]
    words, is_wanted = check.question or check.conditions[0], check.form != "never"
    if words.rstrip().endswith("?"):
        return f"The answer is {'yes' if is_wanted else 'no'}: {words}"
    return f"In the frame after the step, this is {'true' if is_wanted else 'false'}: {words}"
