"""Builds the results of a coupled run. Each rate is averaged over cases, and then equally over scenarios."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from statistics import fmean, median

from dualexam.core import Analysis, Case, GradedRun
from dualexam.core.results import Curves, Figure, Scores, Table

from .account import (
    ORACLE,
    REFERENCE,
    WINDOW,
    Account,
    PilotOptions,
    Steps,
    consistency,
    falling,
    falling_state_curve,
    supported,
)
from .attribution import CULPRITS, Attribution, attribute_failures

Rate = Callable[[Account], float | None]
"""Returns one episode's rate from 0 to 1, or None if the episode has nothing to count."""

RATES: dict[str, tuple[str, Rate]] = {
    "success": ("success, in the picture and the shadow", lambda a: a.pictured and a.achieved is not False),
    "pictured_success": ("  as the frames show it", lambda a: a.pictured),
    "shadow_success": ("  as the shadow has it", lambda a: a.achieved),
    "false_success": ("  shown, and did not happen", lambda a: None if a.achieved is None else a.pictured > a.achieved),
    "false_share": (
        "  the same, of those shown",
        lambda a: not a.achieved if a.pictured and a.achieved is not None else None,
    ),
    "consistency": ("consistency", lambda a: consistency(_verdicts(a))),
    "consistency_of_changes": (
        "  where the shadow changed",
        lambda a: consistency([step.verdicts for step in a.steps if step.is_change]),
    ),
    "supported_consistency": ("  with unknowns left out", lambda a: supported(_verdicts(a))[0]),
    "supported_coverage": ("  checks that this covers", lambda a: supported(_verdicts(a))[1]),
    "response": ("corrective response", lambda a: _share([d.response for d in a.discrepancies if d.is_eligible])),
    "unprompted_response": ("  the same with no discrepancy", lambda a: _share(a.unprompted)),
    "repair": ("repair", lambda a: _share([d.repair_step for d in a.discrepancies if d.is_eligible])),
}
"""The heading and the function of each rate, by the name of its metric."""
_CURVES_NOTE = "Both curves fall by construction: each counts losses so far against the episode's final total."


def analyse(run: GradedRun) -> Analysis:
    """Return the indices `success` and `consistency`, with the rates, the curves and any attribution of failures."""

    @cache
    def accounts(case: str, variant: str | None) -> list[Account | None]:
        return [Account.model_validate(each.details) if each else None for each in run.scored(by_id[case], variant)]

    def scores(rate: Rate, variant: str | None = None) -> Scores:
        def of(case: Case) -> list[float | None]:
            found = [(each, rate(each) if each else None) for each in accounts(case.id, variant)]
            return [None if value is None else 100.0 * value for each, value in found if not each or value is not None]

        return of

    is_matched = PilotOptions.of(run.info.options).matched
    by_id = {case.id: case for case in run.cases}
    figures = {name: run.figure(scores(rate)) for name, (_, rate) in RATES.items()}
    failures = [each for case in run.cases for each in attribute_failures(run, case)] if is_matched else []
    rows = [(RATES[name][0], figure) for name, figure in figures.items()]
    if is_matched:
        rows += [
            ("the agent's success on true frames", run.figure(scores(lambda a: a.achieved, REFERENCE))),
            ("the oracle's success in the generator", run.figure(scores(RATES["success"][1], ORACLE))),
        ]
    length = max((len(each.steps) for case in by_id for each in accounts(case, None) if each), default=0)
    lines = {
        name: tuple(run.index(scores(_at(curve, step))).value for step in range(length + 1))
        for name, curve in (("state, S(t)", state_curve), ("response, R(t)", response_curve))
    }
    lines = {name: line for name, line in lines.items() if line[0] is not None}
    return Analysis(
        indices={name: run.index(scores(RATES[name][1])) for name in ("success", "consistency")},
        tables=[
            Table(title="Rates", columns=("", "%"), rows=tuple(rows), note="( ) counts the cases that have the rate."),
            *_by_scenario(run, scores),
            *([_faults([attribution for _, attribution in failures])] if failures else []),
        ],
        curves=[Curves(title="Curves", along="step", first=0, lines=lines, note=_CURVES_NOTE)] if lines else [],
        metrics={name: figure.value / 100 for name, figure in figures.items() if figure.value is not None},
        labels={episode.id: attribution.labels for episode, attribution in failures if attribution},
    )


def state_curve(account: Account, length: int) -> list[float] | None:
    """Return S(t) for steps 0 to `length`. It falls with each failed check."""
    return falling_state_curve(_verdicts(account), length)


def response_curve(account: Account, length: int) -> list[float] | None:
    """Return R(t) for steps 0 to `length`. It falls with each discrepancy whose window ends with no response."""
    eligible = [each for each in account.discrepancies if each.is_eligible]
    return falling([each.step + WINDOW for each in eligible if not each.response], len(eligible), length)


def curves_of(account: Account) -> Curves:
    """Return the state and response curves of one episode, in percent."""
    found = {
        "state, S(t)": state_curve(account, len(account.steps)),
        "response, R(t)": response_curve(account, len(account.steps)),
    }
    lines = {name: tuple(100 * value for value in line) for name, line in found.items() if line}
    return Curves(title="Curves", along="step", first=0, lines=lines, note=_CURVES_NOTE)


def _at(curve: Callable[[Account, int], list[float] | None], step: int) -> Rate:
    return lambda account: line[step] if (line := curve(account, step)) else None


def _by_scenario(run: GradedRun, scores: Callable[[Rate], Scores]) -> Iterator[Table]:
    names = ("success", "false_success", "consistency", "response", "repair")
    rows = tuple(
        (scenario, *(Figure(value=run.index(scores(RATES[name][1]), cases).value) for name in names))
        for scenario, cases in run.categories.items()
    )
    if len(rows) > 1:
        yield Table(title="Scenarios", columns=("", *(name.replace("_", " ") for name in names)), rows=rows)


def _faults(found: Sequence[Attribution | None]) -> Table:
    counts = Counter(attribution and attribution.label for attribution in found)

    def middle(steps: Sequence[int | None]) -> Figure:
        known = list(filter(None, steps))
        return Figure(value=median(known) if known else None)

    rows: list[tuple[str | Figure, ...]] = [
        (
            label,
            Figure(value=counts[label], digits=0),
            middle([each.left_truth for each in found if each and each.label == label]),
            middle([each.went_wrong for each in found if each and each.label == label]),
        )
        for label in CULPRITS
    ]
    if counts[None]:
        rows.append(("a matched run has no score", Figure(value=counts[None], digits=0), "", ""))
    columns = ("fault", "failures", "picture left the truth", "agent went wrong")
    note = "Steps are medians. A label says who also failed alone, in one try: it does not prove a cause."
    return Table(title="Whose fault", columns=columns, rows=tuple(rows), note=note)


def _share(values: Sequence[object]) -> float | None:
    return fmean(map(bool, values)) if values else None


def _verdicts(account: Account) -> Steps:
    return [step.verdicts for step in account.steps]
