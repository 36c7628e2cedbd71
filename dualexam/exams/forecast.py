"""What a plan would take, without calling anything."""

from collections.abc import Sequence
from statistics import fmean

from ..core import Case, Frozen, InputError, Text, Usage
from ..core.record import Briefed
from ..grading.time_forms import steps_asked
from ..models.agents.context import Context, estimate_tokens
from ..models.prices import Prices
from ..store import Store
from .check import play_case
from .controls import named_play
from .plan import Plan, check_prices
from .script import previewing, script_of

_REPLY_TOKENS = 500
_EDIT = Usage(input_tokens=1300, image_tokens=1200, output_tokens=1500)
_VERDICT = Usage(input_tokens=4000, output_tokens=_REPLY_TOKENS)


class Forecast(Frozen):
    config: str
    track: str
    cases: tuple[str, ...]
    episodes: int
    calls: int
    """Expected, by the same method as the cost."""
    most_calls: int
    usd: float | None
    budget_usd: float | None
    basis: str
    missing: tuple[str, ...]


def forecast(plan: Plan, store: Store | None) -> Forecast:
    lacking = plan.unrunnable()
    cases = [case for case in plan.cases if case.id not in lacking]
    steps = list(map(_script_length, cases)) if plan.track == "wm" else []
    most = _most_calls(plan, cases, steps)
    calls, usd, basis = (store and _from_an_earlier_run(plan, cases, store)) or _from_the_cases(plan, cases, steps)
    repeats = plan.config.repeats
    return Forecast(
        config=plan.name,
        track=plan.track,
        cases=tuple(case.id for case in plan.cases),
        episodes=len(plan.cases) * repeats,
        calls=round(calls * repeats),
        most_calls=most * repeats,
        usd=None if usd is None else usd * repeats,
        budget_usd=plan.config.budget.usd,
        basis=basis,
        missing=(*sorted(set(lacking.values())), *_obstacles(plan)),
    )


def _script_length(case: Case) -> int:
    with previewing(case):
        return len(script_of(case))


def _obstacles(plan: Plan) -> list[str]:
    found = []
    for model in plan.models:
        try:
            check_prices([model], plan.config.budget, plan.document)
            if model.kind:
                model.build()
        except InputError as error:
            found.append(error.message)
    return found


def _most_calls(plan: Plan, cases: Sequence[Case], steps: Sequence[int]) -> int:
    """Retries aside. `steps` has the length of each case's script, if they have scripts."""
    if plan.track == "agent":
        own, judged = sum(case.spec.budget.steps * len(case.environment.seats) for case in cases), 0
    else:
        own, judged = sum(steps), sum(map(_questions, cases, steps))
    return (0 if plan.model.kind is None else own) + judged


def _questions(case: Case, steps: int) -> int:
    judged = [check for check in case.spec.checks if case.spec.evidence_for(check) == "judge"]
    return sum(len(check.conditions) * len(steps_asked(check, steps)) for check in judged)


def _from_an_earlier_run(plan: Plan, cases: Sequence[Case], store: Store) -> tuple[float, float | None, str] | None:
    """Each case costs what its spec's scored episodes did, or else what the average one did."""
    settings = plan.model.settings
    for run in reversed(store.runs()):
        is_alike = (run.info.model["provider"], run.info.model["model"]) == (settings.provider, settings.model)
        if not is_alike or run.info.track != plan.track or bool(run.info.judge) != bool(plan.judge):
            continue
        scored = [each.key for each in store.episodes(run.id) if each.grade and each.grade.outcome == "scored"]
        spent = [(key.case.rpartition("/")[0], store.spent(run.id, key.id)) for key in scored]
        if not spent or any(each.usd is None for _, each in spent):
            continue
        alike = [[each for spec, each in spent if spec == case.spec.id] or [e for _, e in spent] for case in cases]
        calls = sum(fmean(each.calls for each in group) for group in alike)
        usd = sum(fmean(each.usd or 0.0 for each in group) for group in alike)
        return calls, usd, f"the {len(spent)} scored episodes of run {run.id}"
    return None


def _from_the_cases(plan: Plan, cases: Sequence[Case], steps: Sequence[int]) -> tuple[float, float | None, str]:
    prices = Prices(plan.model.settings)
    if plan.track == "wm":
        costs = [prices.priced(_EDIT).usd] * sum(steps)
        if plan.judge:
            costs += [Prices(plan.judge.settings).priced(_VERDICT).usd] * sum(map(_questions, cases, steps))
        return _most_calls(plan, cases, steps), _total(costs), "a rough guess at the tokens of one call"
    if plan.model.kind is None:
        return 0, 0.0, "a control makes no calls"
    limit = getattr(plan.model.settings, "context", Context()).tokens
    by_spec = {spec: _oracle_calls(case, limit) for spec, case in {case.spec.id: case for case in cases}.items()}
    calls = [usage for case in cases for usage in by_spec[case.spec.id]]
    basis = f"a rough guess: the oracle's steps, {_REPLY_TOKENS} tokens a reply, a warm cache"
    return len(calls), _total([prices.priced(usage).usd for usage in calls]), basis


def _oracle_calls(case: Case, limit: int) -> list[Usage]:
    with previewing(case), case.start() as environment:
        record = play_case(case, named_play())
        per_turn = estimate_tokens(environment.observe(environment.seats[0])) + _REPLY_TOKENS
    briefing = estimate_tokens([Text(text=next(iter(record.of(Briefed)[0].briefings.values())))])
    sizes = (
        (stepped.step, min(briefing + stepped.step * per_turn, limit))
        for stepped in record.steps
        for _ in stepped.moves
    )
    return [
        Usage(input_tokens=size, cached_tokens=max(size - per_turn, 0) * (step > 1), output_tokens=_REPLY_TOKENS)
        for step, size in sizes
    ]


def _total(costs: Sequence[float | None]) -> float | None:
    return None if None in costs else sum(cost or 0.0 for cost in costs)
