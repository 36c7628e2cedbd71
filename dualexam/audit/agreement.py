"""Measures how far the labellers of a sample agree, with each other and with the grader."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Literal

from rich.console import RenderableType
from rich.text import Text

from ..core import Frozen, InputError
from ..report import terminal, wording
from ..report.wording import counted, plain
from ..stats import agreement
from .sample import BLIND, CONSENSUS, GRADER, KEY, PREFIX, SHEET, Drawn, Key, Label, read_labels, read_part

Labels = Mapping[str, Label]
"""One rater's labels, by item."""


class Coefficient(Frozen):
    """A coefficient of agreement, with its 95% interval. It has no value if all labels are the same."""

    value: float | None
    low: float | None
    high: float | None


class Between(Frozen):
    """The agreement between some raters, on the whole sample or on one stratum of it."""

    who: tuple[str, ...]
    stratum: str | None = None
    checks: int
    same: float | None
    """The share of the checks on which they all gave one label."""
    kappa: Coefficient | None
    """Cohen's kappa. It is None unless there are exactly two raters."""
    alpha: Coefficient


class Disagreement(Frozen):
    """A sampled check that needs a second look, with the labels that it got."""

    drawn: Drawn
    labels: dict[str, Label]
    adjudicated: Label | None


class Agreements(Frozen):
    """The result of `dualexam audit agreement`."""

    format: Literal[1] = 1
    checks: int
    labelled: dict[str, int]
    """The number of checks that each labeller has labelled."""
    among_labellers: tuple[Between, ...]
    against_grader: tuple[Between, ...]
    ambiguous: tuple[Disagreement, ...]
    """The checks that any labeller marked as ambiguous."""
    disagreements: tuple[Disagreement, ...]
    """The checks on which the labellers disagreed, before adjudication."""
    grader_differs: tuple[Disagreement, ...]
    """The checks on which the grader differs from the consensus."""


def agreement_of(folder: Path, files: Sequence[Path] = (), adjudicated: Path | None = None) -> Agreements:
    """Compare the labels of the sample in `folder` with each other and with the grader's verdicts.

    `files` has one file for each labeller, and defaults to those in the blind folder. The consensus is the label in
    `adjudicated`, or else that of the majority. Raises `InputError` if a file is bad, or if nothing is labelled.
    """
    folder = folder.expanduser()
    drawn = {each.item: each for each in read_part(Key, folder / KEY).items}
    ruled = _labels(adjudicated, drawn) if adjudicated else {}
    people = _labellers(folder, files, adjudicated, drawn)
    given = {item: {name: own[item] for name, own in people.items() if item in own} for item in drawn}
    grader: dict[str, Label] = {
        item: each.verdict if each.verdict in ("pass", "fail") else "ambiguous" for item, each in drawn.items()
    }
    consensus = {item: label for item in drawn if (label := ruled.get(item) or _majority(list(given[item].values())))}

    def between(raters: Mapping[str, Labels], stratum: str | None = None) -> Between:
        return _between(raters, [each for each in drawn.values() if stratum in (None, _stratum(each))], stratum)

    def listed(items: Iterator[str]) -> tuple[Disagreement, ...]:
        return tuple(Disagreement(drawn=drawn[item], labels=given[item], adjudicated=ruled.get(item)) for item in items)

    strata, both = sorted(set(map(_stratum, drawn.values()))), {CONSENSUS: consensus, GRADER: grader}
    among = [between(people)] if len(people) > 2 else []
    among += [between(dict(two)) for two in itertools.combinations(people.items(), 2)]
    against = [between({name: own, GRADER: grader}) for name, own in people.items()]
    if len(people) > 1 or ruled:
        against.append(between(both))
    against += [between(both, stratum) for stratum in strata if len(strata) > 1]
    return Agreements(
        checks=len(drawn),
        labelled={name: len(own) for name, own in people.items()},
        among_labellers=tuple(among),
        against_grader=tuple(against),
        ambiguous=listed(item for item in drawn if "ambiguous" in given[item].values()),
        disagreements=listed(item for item in drawn if len(set(given[item].values())) > 1),
        grader_differs=listed(item for item, label in consensus.items() if label != grader[item]),
    )


def render(found: Agreements) -> Iterator[RenderableType]:
    """Yield the tables of agreement and the lists of disputed checks, for a terminal."""
    labelled = ", ".join(f"{name} {count}" for name, count in found.labelled.items())
    yield from (plain(f"Of {counted(found.checks, 'check')}, labelled: {labelled}"), "")
    for title, rows in (("among labellers", found.among_labellers), ("against the grader", found.against_grader)):
        table = terminal.new_table(title, "checks", "same", "kappa", "alpha")
        for row in rows:
            who = f"  {row.stratum}" if row.stratum else ", ".join(name for name in row.who if name != GRADER)
            table.add_row(
                plain(who),
                str(row.checks),
                wording.share(row.same),
                _format_coefficient(row.kappa),
                _format_coefficient(row.alpha),
            )
        yield from (table, "") if rows else ()
    for title, items in (
        ("Ambiguous to a labeller", found.ambiguous),
        ("Labellers disagreed, before adjudication", found.disagreements),
        ("The grader differs from the consensus", found.grader_differs),
    ):
        yield Text(f"{title}: {len(items)}", "bold")
        table = terminal.new_table("item", "case", "check", "labels", "grader", left=5)
        for each in items[: terminal.MOST_LINES]:
            drawn, labels = each.drawn, each.labels | ({"adjudicated": each.adjudicated} if each.adjudicated else {})
            said = ", ".join(f"{name} {label}" for name, label in labels.items())
            table.add_row(
                *map(plain, (drawn.item, drawn.case, f"{drawn.check}, step {drawn.step}", said, drawn.verdict))
            )
        more = len(items) - terminal.MOST_LINES
        yield from (table, f"... and {more} more in --json\n" if more > 0 else "") if items else ()
    yield Text("[ ] is a 95% interval. With one label throughout, kappa and alpha have no value.", "dim")


def _labellers(
    folder: Path, files: Sequence[Path], adjudicated: Path | None, drawn: Mapping[str, Drawn]
) -> dict[str, Labels]:
    people: dict[str, Labels] = {}
    found = {path.expanduser().resolve(): path for path in files or sorted((folder / BLIND).glob("labels*.csv"))}
    for path in (path for resolved, path in found.items() if not adjudicated or resolved != adjudicated.resolve()):
        name = path.stem.removeprefix(PREFIX)
        if name in (*people, GRADER, CONSENSUS):
            raise InputError(f"a labeller is named after the file, and {name!r} is taken. Rename it.", file=path)
        if labels := _labels(path, drawn):
            people[name] = labels
    if not people:
        where = folder / BLIND
        message = f"no check is labelled yet. Run `dualexam view {where}`, or fill in a copy of {where / SHEET}"
        raise InputError(f"{message} and save it there as {PREFIX}NAME.csv", code="missing_file")
    return people


def _labels(path: Path, drawn: Mapping[str, Drawn]) -> Labels:
    return {item: labelled.label for item, labelled in read_labels(path.expanduser(), drawn).items()}


def _majority(labels: Sequence[Label]) -> Label | None:
    return next((label for label, count in Counter(labels).items() if 2 * count > len(labels)), None)


def _stratum(drawn: Drawn) -> str:
    return f"{drawn.scenario}, {drawn.modality}, {drawn.evidence}"


def _between(raters: Mapping[str, Labels], drawn: Sequence[Drawn], stratum: str | None) -> Between:
    labelled = [(each.episode, [own[each.item] for own in raters.values() if each.item in own]) for each in drawn]
    episodes, units = [episode for episode, unit in labelled if unit[1:]], [unit for _, unit in labelled if unit[1:]]
    pairs = [(unit[0], unit[1]) for unit in units]
    return Between(
        who=tuple(raters),
        stratum=stratum,
        checks=len(units),
        same=fmean(len(set(unit)) == 1 for unit in units) if units else None,
        kappa=_coefficient(agreement.kappa(pairs, episodes)) if len(raters) == 2 else None,
        alpha=_coefficient(agreement.alpha(units, clusters=episodes)),
    )


def _coefficient(found: agreement.Agreement) -> Coefficient:
    low, high = found.interval or (None, None)
    return Coefficient(value=found.value, low=low, high=high)


def _format_coefficient(found: Coefficient | None) -> str:
    return "-" if found is None or found.value is None else f"{found.value:z.2f} [{found.low:z.2f}, {found.high:z.2f}]"
