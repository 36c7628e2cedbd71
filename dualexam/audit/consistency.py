"""Checks that a bundle agrees with itself: its files with its manifest, its cases with its plan, and its report."""

import json
import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from pydantic import JsonValue

from ..core import InvalidError
from ..core.base import digest
from ..loading.specs import inventory
from ..report import wording
from ..report.boards import boards
from ..report.summary import Report
from . import layout
from .bundle import Bundle, BundleFiles
from .findings import Fault
from .layout import MANIFEST

_MANIFEST_LINE = re.compile(r"([0-9a-f]{64}) [ *](.+)")

_FIGURE = re.compile(r'<!--.*?(?:-->|$)|data-figure="([^"]+)"[^<>]*>([^<]*)', re.DOTALL)
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
"""Only the numbers in a figure are compared, because another version may use other words around them."""
_MOST_FAULTS_PER_RUN = 5


@dataclass
class Manifest:
    """The result of checking a bundle's files against its manifest."""

    digest: str | None = None
    """The hash of the manifest itself, or None if it cannot be read."""
    problems: list[str] = field(default_factory=list)
    unsound: dict[str, str] = field(default_factory=dict)
    """The file name of each blob whose contents have changed, by the hash that records know it by."""


def check_manifest(files: BundleFiles) -> Manifest:
    """Hash every file of a bundle, and compare the hashes with its manifest."""
    found, hashes = Manifest(), dict[str, str]()
    for name in sorted(files.sizes):
        try:
            hashes[name] = files.sha256(name)
        except InvalidError as error:
            found.problems.append(str(error))
        if name.startswith("blobs/") and hashes.get(name) != name[6:70]:
            found.unsound[name[6:70]] = name
    found.digest = hashes.pop(MANIFEST, None)
    try:
        lines = [_MANIFEST_LINE.fullmatch(line) for line in files.read(MANIFEST).decode(errors="replace").splitlines()]
    except InvalidError as error:
        found.problems.append(str(error))
        return found
    found.problems += [f"line {number} of {MANIFEST} is damaged" for number, line in enumerate(lines, 1) if not line]
    listed = {line[2]: line[1] for line in lines if line}
    for name in sorted(listed.keys() | hashes.keys()):
        if name not in files.sizes:
            found.problems.append(f"{name} is missing")
        elif name not in listed:
            found.problems.append(f"{name} is not in the manifest")
        elif hashes.get(name, listed[name]) != listed[name]:
            found.problems.append(f"{name} does not have the hash in the manifest")
    return found


def ledger_faults(
    run: str, stored: layout.RunFile, entries: Sequence[layout.Entry], files: Collection[str]
) -> Iterator[Fault]:
    """Yield each way in which a run's cases, attempts and trace files differ from what it planned or states."""
    yield from (Fault(run=run, message=message) for message in _run_faults(run, stored, entries, files))
    for entry in entries:
        yield from (Fault(run=run, case=entry.id, message=message) for message in _case_faults(stored, entry))


def figures_due(report: Report, entries: dict[str, Sequence[layout.Entry]]) -> dict[str, str]:
    """Return the text that each `data-figure` element of the page must show, by the figure's name."""
    due = {f"{run}/case/{entry.id}": entry.score for run, cases in entries.items() for entry in cases}
    for run in report.runs:
        due |= {f"{run.id}/index/{name}": index.value for name, index in run.indices.items()}
        due |= {f"{run.id}/category/{each.category}": each.score for each in run.categories}
    texts = {name: wording.score(value) for name, value in due.items()}
    for board in boards(report.runs):
        for run in board.runs:
            beside = {f"{name} interval": wording.interval(index) for name, index in run.indices.items()}
            beside |= {f"{name} fresh seeds": wording.fresh_seeds(index) for name, index in run.indices.items()}
            beside |= {f"{name} rank": board.rank(run, name) for name in board.indices}
            beside |= {"coverage": wording.coverage(run), "cost": wording.cost(run.usage)}
            beside |= {name: wording.share(run.metrics.get(name)) for name in ("success", *board.factors)}
            texts |= {f"{run.id}/run/{name}": text for name, text in beside.items()}
    return texts


def figures_required(report: Report, due: Iterable[str], bundle_format: int) -> set[str]:
    """Return the figures that every page shows. Categories and further indices are shown only if there are several."""
    names = {name for name in due if "/case/" in name}
    for run in report.runs:
        first = next(iter(run.indices))
        beside = f"{first} interval", f"{first} rank", "coverage", "success", "cost"
        names |= {f"{run.id}/index/{first}", *(f"{run.id}/run/{name}" for name in beside)}
    if bundle_format > 1:
        names |= {
            f"{run.id}/run/{name}" for board in boards(report.runs) for run in board.runs for name in board.factors
        }
    return names


def figures_on(page: str) -> list[tuple[str, str]]:
    """Return the name and the text of each figure on a page.

    The page is searched, and not rendered again and compared, because an earlier version may have laid it out.
    """
    return [(name, text.strip()) for name, text in _FIGURE.findall(page) if name]


def misstatements(bundle: Bundle, due: Report) -> Iterator[Fault]:
    """Yield each way in which the bundle's JSON report or its page differs from `due`, the recomputed report."""
    stated = {run.id: run for run in bundle.load(Report, layout.REPORT).runs}
    for odd in stated.keys() ^ {run.id for run in due.runs}:
        yield Fault(run=odd, message=f"only one of {layout.REPORT} and {layout.INDEX} has this run")
    for run in (run for run in due.runs if run.id in stated):
        then, now = ({episode.id: episode for episode in each.episodes} for each in (stated[run.id], run))
        for episode in (then | now).values():
            claim, truth = (each.get(episode.id) for each in (then, now))
            if claim is None or truth is None:
                where = layout.REPORT if claim is None else layout.ledger_path(run.id)
                yield Fault(run=run.id, case=episode.case, message=f"its episode is missing from {where}")
            else:
                found = _differences(claim.model_dump(mode="json"), truth.model_dump(mode="json"))
                yield from (Fault(run=run.id, case=episode.case, message=each) for each in list(found)[:1])
        # Keys that later versions add are not in an older report.
        claims = stated[run.id].model_dump(mode="json", exclude={"episodes"}, exclude_unset=True)
        found = _differences(claims, run.model_dump(mode="json"))
        yield from (Fault(run=run.id, message=each) for each in list(found)[:_MOST_FAULTS_PER_RUN])
    yield from _page_faults(bundle, due)


def _run_faults(
    run: str, stored: layout.RunFile, entries: Sequence[layout.Entry], files: Collection[str]
) -> Iterator[str]:
    info, declared = stored.run.info, inventory(stored.run.info.exam)
    if stored.run.id != run:
        yield f"its file is that of run {stored.run.id}"
    if digest(sorted(entry.hash for entry in entries)) != info.inventory.hash:
        yield "its cases are not those that it planned: one was removed, added or changed"
    yield from (f"{case} is listed twice" for case, count in Counter(e.id for e in entries).items() if count > 1)
    versions = (declared.version, declared.levelled and declared.levelled.version)
    is_ours = info.inventory.version in versions and info.inventory.suite != "custom"
    if is_ours and info.inventory.counts != declared.counts:
        yield f"its categories are not weighted as inventory {info.inventory.version} has them"
    if stored.origin != layout.origin_of(info):
        yield f"the origin of its evidence is {layout.origin_of(info)}"
    listed = {layout.trace_path(attempt.key) for entry in entries for attempt in entry.attempts}
    traces = (name for name in files if name.startswith(f"runs/{run}/traces/"))
    yield from (f"{name} belongs to none of its attempts" for name in traces if name not in listed)


def _case_faults(stored: layout.RunFile, entry: layout.Entry) -> Iterator[str]:
    run, case, keys = stored.run, entry.case, [attempt.key for attempt in entry.attempts]
    if (case.id, case.hash) != (entry.id, entry.hash):
        yield "its frozen spec is not the one that was planned"
    if case.domain != (inventory(case.spec.exam).domain_of(case.spec.category) or case.domain):
        yield f"its category is not in the domain {case.domain!r}"
    if any((key.run, key.case) != (run.id, entry.id) or not 1 <= key.repeat <= run.info.repeats for key in keys):
        yield "it has an episode that was not planned for it"
    by_episode: dict[tuple[str | None, int], list[int]] = {}
    for key in sorted(keys, key=lambda key: key.attempt):
        by_episode.setdefault((key.variant, key.repeat), []).append(key.attempt)
    for (_, repeat), numbers in by_episode.items():
        if numbers != list(range(1, len(numbers) + 1)):
            yield f"an attempt is missing: repeat {repeat} has {', '.join(map(str, numbers))}"
    graded = {each.key.repeat for each in layout.latest(entry.attempts) if each.gradings and each.key.variant is None}
    if missing := [str(repeat) for repeat in range(1, run.info.repeats + 1) if repeat not in graded]:
        which = f" for repeat {', '.join(missing[:10])}" if run.info.repeats > 1 else ""
        why = "" if run.status == "finished" else f". The run stopped because {run.reason}"
        yield f"it was planned, and has no finished episode{which}{why}"
    elif (entry.score, entry.excluded) != layout.standing(entry.attempts, run.info.repeats):
        yield "its stated score or exclusion is not that of its gradings"


def _page_faults(bundle: Bundle, report: Report) -> Iterator[Fault]:
    due = figures_due(report, {run.id: bundle.entries(run.id) for run in report.runs})
    shown = figures_on(bundle.files.read(layout.PAGE).decode(errors="replace"))
    absent = sorted(figures_required(report, due, bundle.index.format) - dict(shown).keys())
    for name, text in [*shown, *((name, "nothing") for name in absent)]:
        if name not in due or name in absent or _NUMBER.findall(text) != _NUMBER.findall(due[name]):
            run, kind, which = [*name.split("/", 2), "", ""][:3]
            message = f"{layout.PAGE} shows {text} for {which}, and its gradings give {due.get(name, 'nothing')}"
            yield Fault(run=run, case=which if kind == "case" else None, message=message)


def _differences(stated: JsonValue, due: JsonValue, path: str = "") -> Iterator[str]:
    if isinstance(stated, dict) and isinstance(due, dict):
        for key, value in stated.items():
            yield from _differences(value, due.get(key), f"{path}.{key}".lstrip("."))
    elif isinstance(stated, list) and isinstance(due, list) and len(stated) == len(due):
        for index, pair in enumerate(zip(stated, due, strict=True)):
            yield from _differences(*pair, f"{path}[{index}]")
    elif stated != due and not (isinstance(stated, float) and isinstance(due, float) and _are_close(stated, due)):
        yield f"{layout.REPORT} gives {path} as {json.dumps(stated)[:60]}, and it is {json.dumps(due)[:60]}"


def _are_close(one: float, other: float) -> bool:
    return math.isclose(one, other, abs_tol=1e-6)
