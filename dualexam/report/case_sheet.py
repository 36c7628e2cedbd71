"""One case, as `cases show` gives it."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table

from ..core import Case, Cue, Frozen, InputError, Tool
from ..core.prompts import action_words
from ..core.record import Briefed
from ..core.words import JsonObject
from ..exams.episode import Episode
from ..exams.script import previewing, script_of
from .wording import plain


class CaseSheet(Frozen):
    seed: int
    definition: JsonObject
    briefings: dict[str, str]
    tools: tuple[Tool, ...]
    steps: tuple[Cue, ...]


def sheet_of(case: Case) -> CaseSheet:
    if lacking := case.environment.missing():
        raise InputError(f"{case.id} cannot start here: {'; '.join(lacking)}", code="missing_dependency")
    with previewing(case):
        with Episode(case) as episode:
            episode.begin()
        steps = script_of(case) if case.spec.script else []
    briefed = episode.record.of(Briefed)[0]
    definition = case.spec.model_dump(mode="json", exclude_defaults=True)
    return CaseSheet(
        seed=case.seed, definition=definition, briefings=briefed.briefings, tools=briefed.tools, steps=tuple(steps)
    )


def render(case: Case, sheet: CaseSheet) -> Iterator[RenderableType]:
    spec = case.spec
    rows = [("track", f"{spec.track}, {case.domain}, {spec.category}"), ("spec", str(case.file))]
    rows += [("world", f"{spec.environment or spec.photo} {spec.initial or ''}"), ("seed", str(case.seed))]
    rows += [("object", f"{name}: {list(box)}") for name, box in spec.objects.items()]
    rows += [("zone", f"{name}: {zone if isinstance(zone, str) else list(zone)}") for name, zone in spec.zones.items()]
    for label, checks in (("goal", spec.goals), ("constraint", spec.constraints)):
        for check in checks:
            form = f"{check.form} {check.timed.step}" if check.timed else check.form
            rows.append((label, f"{check.id}, {form}: {check.facts or ', then '.join(check.conditions)}"))
    rows += [("told", text) for text in sheet.briefings.values() if text]
    if spec.is_played:
        rows += [("action", f"{t.name}({', '.join(t.parameters['properties'])}): {t.description}") for t in sheet.tools]
    rows += [(f"step {cue.step}", action_words(cue, spec.instruction)) for cue in sheet.steps]
    table = Table.grid(padding=(0, 2))
    table.add_column(style="cyan")
    table.add_column(overflow="fold")
    for label, text in rows:
        table.add_row(label, plain(text))
    yield from (plain(case.id, "bold"), table)
