"""Checks a run's list of cases against its plan: none may be missing, changed or played until it went well."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from ...core.inventory import inventory
from ...core.words import digest
from . import layout
from .findings import Fault


def ledger_faults(
    run: str, stored: layout.RunFile, entries: Sequence[layout.Entry], files: Collection[str]
) -> Iterator[Fault]:
    yield from (Fault(run=run, message=message) for message in _of_the_run(run, stored, entries, files))
    for entry in entries:
        yield from (Fault(run=run, case=entry.id, message=message) for message in _of_a_case(stored, entry))


def _of_the_run(
    run: str, stored: layout.RunFile, entries: Sequence[layout.Entry], files: Collection[str]
) -> Iterator[str]:
    info, declared = stored.run.info, inventory(stored.run.info.track)
    if stored.run.id != run:
        yield f"its file is that of run {stored.run.id}"
    if digest(sorted(entry.hash for entry in entries)) != info.inventory.hash:
        yield "its cases are not those that it planned: one was removed, added or changed"
    yield from (f"{case} is listed twice" for case, count in Counter(e.id for e in entries).items() if count > 1)
    is_ours = info.inventory.version == declared.version and info.inventory.suite != "custom"
    if is_ours and info.inventory.counts != declared.counts_in(info.exam):
        yield f"its categories are not weighted as inventory {declared.version} has them"
    if stored.origin != layout.origin_of(info):
        yield f"the origin of its evidence is {layout.origin_of(info)}"
    listed = {layout.trace_path(attempt.key) for entry in entries for attempt in entry.attempts}
    traces = (name for name in files if name.startswith(f"runs/{run}/traces/"))
    yield from (f"{name} belongs to none of its attempts" for name in traces if name not in listed)


def _of_a_case(stored: layout.RunFile, entry: layout.Entry) -> Iterator[str]:
    run, case, keys = stored.run, entry.case, [attempt.key for attempt in entry.attempts]
    if (case.id, case.hash) != (entry.id, entry.hash):
        yield "its frozen spec is not the one that was planned"
    if case.domain != (inventory(case.spec.track).domain_of(case.spec.category) or case.domain):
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
        which = f" for repeat {', '.join(missing[:10])}" * (run.info.repeats > 1)
        why = "" if run.status == "finished" else f". The run stopped because {run.reason}"
        yield f"it was planned, and has no finished episode{which}{why}"
    elif (entry.score, entry.excluded) != layout.standing(entry.attempts, run.info.repeats):
        yield "its stated score or exclusion is not that of its gradings"
