"""Runs `dualexam audit graders`, and reports a grader's rates of error by scenario, kind of check and fault."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Literal

from rich.console import RenderableType
from rich.text import Text

from dualexam.core import Frozen, InputError, StopRunError
from dualexam.core.errors import describe
from dualexam.grading.judge import current_rubric
from dualexam.loading.config import Config, ConfigSource, Spending, choose_judges, read_config
from dualexam.loading.selection import Selection, select
from dualexam.loading.yaml_file import Document
from dualexam.providers.budget import Budget
from dualexam.providers.caller import ModelCaller
from dualexam.report import terminal, wording
from dualexam.report.wording import counted, plain
from dualexam.runtime.models import check_prices, shared_judge
from dualexam.stats.intervals import wilson
from dualexam.vision.reader import ProbeReader

from .measure import GradedTrial, Sampling, by_judges, by_probes, measure
from .sets import SETS, SetName
from .trials import RIGHT


class ErrorRate(Frozen):
    """A count of errors among some frames, and its rate in percent with a 95% interval."""

    errors: int
    frames: int
    value: float | None
    low: float | None
    high: float | None


class Rates(Frozen):
    """How often right frames were rejected and wrong ones accepted, in one group of trials."""

    name: str
    false_rejects: ErrorRate
    false_accepts: ErrorRate


class Scenario(Rates):
    """The rates of one scenario, with those of each kind of check in it."""

    kinds: tuple[Rates, ...]


class GraderErrors(Frozen):
    """The result of `dualexam audit graders`."""

    format: Literal[1] = 1
    grader: str
    seed: int
    set: SetName
    clips: bool
    """Whether each trial was a whole clip."""
    pooled: Rates
    scenarios: tuple[Scenario, ...]
    faults: dict[str, ErrorRate]
    """The rate of false accepts for each fault."""
    unknown: int
    """The number of frames on which a check was `unknown`, which is never a pass."""
    unanswered: int
    """The number of frames that are left out, because a call to the judge failed."""
    usd: float | None
    stopped: str | None


def audit_graders(
    selection: Selection,
    names: Sequence[str],
    source: ConfigSource | None,
    sampling: Sampling,
    concurrency: int | None,
    keep: Path | None,
    spending: Spending,
) -> GraderErrors:
    """Measure the judges that `names` or the config `source` gives, or else the probes.

    If the budget runs out or the user presses Ctrl-C, what was measured until then is still returned. Raises
    `InputError` if the options do not fit together.
    """
    config, document = read_config(source) if source else (Config(), Document(None))
    cases, models = select(selection), choose_judges(config, document, names, spending.base_url)
    budget = Budget(spending.over(config.budget))
    check_prices(models, budget.caps, document)
    if spending.base_url and not any(model.is_hosted for model in models):
        raise InputError("--base-url is for a hosted judge, and none is named")
    if source and not models:
        raise document.error((), "this config has no `judge`. Leave out --config to measure the probes.", "missing_key")
    if sampling.is_clips and (models or not SETS[sampling.which].clips):
        problem = "a judge is measured on stills" if models else f"the {sampling.which} set has no faults of clips"
        raise InputError(f"{problem}. Leave out --clips.")
    concurrency = concurrency or (config.concurrency if models else None)
    closing = ExitStack()
    callers = [ModelCaller(model.settings, budget, concurrency or 1) for model in models]
    judges = [
        (closing.enter_context(shared_judge(model, []))[0], caller)
        for model, caller in zip(models, callers, strict=True)
    ]
    name = " and ".join(f"{each.settings.provider}:{each.settings.model}".rstrip(":") for each in models)
    grader, graded, stopped = by_judges(judges) if judges else by_probes, list[GradedTrial](), None
    trials = measure(cases, grader, sampling, concurrency, keep)
    try:
        for each in trials:
            graded.append(each)
    except (StopRunError, KeyboardInterrupt) as error:
        stopped = describe(error) if isinstance(error, StopRunError) else "it was interrupted"
    finally:
        closing.close()
    name = f"{name}, with rubric {current_rubric().version}" if judges else ProbeReader.version
    return errors_of(graded, name, sampling, budget.usd, stopped)


def errors_of(
    graded: Sequence[GradedTrial], grader: str, sampling: Sampling, usd: float | None, stopped: str | None
) -> GraderErrors:
    """Return the rates of error of these trials. Those that the judge did not answer are only counted."""
    answered = [each for each in graded if each.given is not None]
    scenarios = []
    for name in dict.fromkeys(each.scenario for each in answered):
        own = [each for each in answered if each.scenario == name]
        kinds = sorted({each.kinds[check] for each in own for check in each.checks})
        scenarios.append(Scenario(**dict(_rates(name, own)), kinds=tuple(_of_kind(kind, own) for kind in kinds)))
    faults = sorted({each.fault for each in answered} - {RIGHT})
    return GraderErrors(
        grader=grader,
        seed=sampling.seed,
        set=sampling.which,
        clips=sampling.is_clips,
        pooled=_rates("pooled", answered),
        scenarios=tuple(scenarios),
        faults={fault: _rate(each.is_error for each in answered if each.fault == fault) for fault in faults},
        unknown=sum("unknown" in (each.given or {}).values() for each in answered),
        unanswered=len(graded) - len(answered),
        usd=usd,
        stopped=stopped,
    )


def render(found: GraderErrors) -> Iterator[RenderableType]:
    """Yield the tables of errors by scenario and by fault, with their notes, for a terminal."""
    yield plain(f"Errors of {found.grader}, on the {found.set} set{' of clips' if found.clips else ''}", "bold")
    table = terminal.new_table("scenario", "right, rejected", "", "wrong, accepted", "")
    for scenario in found.scenarios:
        table.add_row(plain(scenario.name, "bold"), *_cells(scenario.false_rejects), *_cells(scenario.false_accepts))
        for kind in scenario.kinds:
            table.add_row(f"  {kind.name}", *_cells(kind.false_rejects), *_cells(kind.false_accepts), style="dim")
    if len(found.scenarios) > 1:
        table.add_row("pooled", *_cells(found.pooled.false_rejects), *_cells(found.pooled.false_accepts), style="bold")
    faults = terminal.new_table("fault", "accepted", "")
    for fault, rate in found.faults.items():
        faults.add_row(plain(fault), *_cells(rate))
    yield from (table, "", faults, "")
    if found.unknown:
        yield f"A check was unknown on {counted(found.unknown, 'frame')}, which is never a pass."
    if found.unanswered:
        yield Text(f"The judge gave no verdict on {counted(found.unanswered, 'frame')}, left out above.", "yellow")
    if found.stopped:
        yield plain(f"It stopped early, because {found.stopped}", "yellow")
    if found.usd != 0:
        yield f"Cost: {wording.dollars(found.usd)}."
    yield Text("[ ] is a 95% interval. These frames are simulated: none comes from a real generator.", "dim")


def _rates(name: str, graded: Sequence[GradedTrial]) -> Rates:
    right, wrong = (_rate(each.is_error for each in graded if (each.fault == RIGHT) == side) for side in (True, False))
    return Rates(name=name, false_rejects=right, false_accepts=wrong)


def _of_kind(kind: str, graded: Sequence[GradedTrial]) -> Rates:
    tested = [(each, checks) for each in graded if (checks := [c for c in each.checks if each.kinds[c] == kind])]
    right, wrong = (
        _rate(any(map(each.errs, checks)) for each, checks in tested if (each.fault == RIGHT) == side)
        for side in (True, False)
    )
    return Rates(name=kind, false_rejects=right, false_accepts=wrong)


def _rate(are_errors: Iterable[bool]) -> ErrorRate:
    errors, frames = sum(found := list(are_errors)), len(found)
    if not frames:
        return ErrorRate(errors=0, frames=0, value=None, low=None, high=None)
    low, high = wilson(errors / frames, frames)
    return ErrorRate(errors=errors, frames=frames, value=100 * errors / frames, low=100 * low, high=100 * high)


def _cells(rate: ErrorRate) -> tuple[str, str]:
    if rate.value is None:
        return "-", ""
    return f"{rate.errors}/{rate.frames}", f"{rate.value:.1f}% [{rate.low:.1f}, {rate.high:.1f}]"
