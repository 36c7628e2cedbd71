"""What a plan would take, without calling anything."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from ..core import Case, Frozen, InputError, Record, Text, UnsupportedError, Usage
from ..core.plugins import running_plugin
from ..core.record import Briefed
from ..core.rubric import rubric
from ..core.screen import Viewing
from ..grading.questions import for_a_judge, questions
from ..grading.time_forms import steps_asked
from ..models.agents.context import Context, as_sent, estimate_tokens
from ..models.prices import Prices
from ..store import Store
from .capabilities import survey
from .check import draw_case, play_case
from .conduct import conduct_of
from .controls import named_play, random_play
from .loading import check_prices
from .plan import Plan
from .script import previewing, script_of
from .world import World

_REPLY_TOKENS = 500
_EDIT = Usage(input_tokens=1300, image_tokens=1200, output_tokens=1500)
_FRAME_TOKENS = 1200
_TURNS_SEEN = 5
_SET_THE_COST = ("resolution", "durations", "size", "quality", "history")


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


class _Work(NamedTuple):
    """What the cases' scripts ask for, played once."""

    draws: list[Usage]
    """A guess at each of the generator's calls."""
    questions: int
    """For each judge."""
    frames: int
    """Shown with each question."""
    replies: int
    """Of an agent that works with the generator."""


def forecast(plan: Plan, store: Store | None) -> Forecast:
    lacking = plan.unrunnable()
    cases = [case for case in plan.cases if case.id not in lacking]
    player, obstacles = _built(plan, cases)
    work = _work(plan, cases, player) if plan.track != "agent" else None
    most = _most_calls(plan, cases, work)
    calls, usd, basis = (store and _from_an_earlier_run(plan, cases, store)) or _from_the_cases(plan, cases, work)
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
        missing=(*sorted(set(lacking.values())), *obstacles),
    )


def _built(plan: Plan, cases: Sequence[Case]) -> tuple[Any, list[str]]:
    """The agent or generator, if it can be built, and all that stands in the run's way. No weights are loaded."""
    player, found = None, []
    for model in plan.models:
        try:
            check_prices([model], plan.config.budget, plan.document)
        except InputError as error:
            found.append(error.message)
        try:
            built = model.build() if model.kind else None
            if model is plan.model and (player := built) is not None and plan.cases[0].spec.script:
                with running_plugin():
                    found += survey(player, cases)
        except InputError as error:
            found.append(error.message)
    return player, list(dict.fromkeys(found))


def _work(plan: Plan, cases: Sequence[Case], generator: Any) -> _Work:
    abilities = getattr(generator, "abilities", None) or getattr(plan.model.kind, "abilities", None)
    longest = getattr(abilities, "clip_seconds", None)
    likely_calls = getattr(plan.model.settings, "likely_calls", None)
    is_video = getattr(abilities, "modality", None) == "video" or hasattr(plan.model.settings, "durations")
    draws, asked, replies = list[Usage](), 0, 0
    for case in cases:
        with previewing(case):
            script, more = script_of(case), conduct_of(plan.exam).calls(case, plan.options)
            asked += _questions(for_a_judge(case) if plan.config.evidence == "judge" else case, len(script))
        asked, replies = asked + more.questions, replies + more.replies
        for seconds in [*(cue.seconds for cue in script), *more.seconds]:
            parts = math.ceil(seconds / longest) if longest else 1
            guess = _EDIT.model_copy(update={"video_seconds": seconds / parts}) if is_video else _EDIT
            draws += likely_calls(seconds) if likely_calls else [guess] * parts
    frames = 3 + rubric().frames_during * is_video
    return _Work(draws if plan.model.kind else [], asked, frames, replies if plan.agent and plan.agent.kind else 0)


def _questions(case: Case, steps: int) -> int:
    judged = [check for check in case.spec.checks if case.spec.evidence_for(check) == "judge"]
    if any(check.facts for check in judged):  # These follow from the true states.
        return len(set(questions(Record(case, draw_case(case, "frozen").events), rubric())))
    return len({(text, step) for check in judged for step in steps_asked(check, steps) for text in check.conditions})


def _most_calls(plan: Plan, cases: Sequence[Case], work: _Work | None) -> int:
    """Retries aside."""
    if work is not None:
        return len(work.draws) + work.questions * len(plan.judges) + work.replies
    return sum(case.spec.budget.steps * len(case.environment.seats) for case in cases) if plan.model.kind else 0


def _from_an_earlier_run(plan: Plan, cases: Sequence[Case], store: Store) -> tuple[float, float | None, str] | None:
    """Each case costs what its spec's scored episodes did, or else what the average one did."""
    settings, written = plan.model.settings, plan.model.settings.model_dump(mode="json")
    for run in reversed(store.runs()):
        is_alike = (run.info.model["provider"], run.info.model["model"]) == (settings.provider, settings.model)
        is_alike &= all(run.info.model.get(key) == written.get(key) for key in _SET_THE_COST)
        is_alike &= (run.info.screen, run.info.options) == (plan.config.screen, plan.options)
        is_alike &= (run.info.agent or {}).get("model") == (plan.agent and plan.agent.settings.model)
        judges = [each["model"] for each in (run.info.judge, *run.info.other_judges) if each]
        if not is_alike or run.info.exam != plan.exam or judges != [each.settings.model for each in plan.judges]:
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


def _from_the_cases(plan: Plan, cases: Sequence[Case], work: _Work | None) -> tuple[float, float | None, str]:
    prices = Prices(plan.model.settings)
    if work is not None:
        cost_of = {usage: prices.priced(usage).usd for usage in set(work.draws)}
        costs = [cost_of[usage] for usage in work.draws]
        verdict = Usage(input_tokens=400 + work.frames * _FRAME_TOKENS, output_tokens=_REPLY_TOKENS)
        for judge in plan.judges:
            costs += [Prices(judge.settings).priced(verdict).usd] * work.questions
        if plan.agent:
            turn = Usage(input_tokens=_TURNS_SEEN * (_FRAME_TOKENS + _REPLY_TOKENS), output_tokens=_REPLY_TOKENS)
            costs += [Prices(plan.agent.settings).priced(turn).usd] * work.replies
        basis = "a rough guess at the tokens of one call"
        if seconds := sum(usage.video_seconds for usage in work.draws) * plan.config.repeats:
            basis = f"{seconds:,.0f} s of video" + f" and {basis}" * bool(plan.judges or work.draws[0].tokens)
        return len(costs), _total(costs), basis
    if plan.model.kind is None:
        return 0, 0.0, "a control makes no calls"
    limits = getattr(plan.model.settings, "context", Context())
    samples = {case.spec.id: case for case in cases}
    by_spec = {spec: _oracle_calls(case, limits, plan.config.screen) for spec, case in samples.items()}
    calls = [usage for case in cases for usage in by_spec[case.spec.id]]
    basis = f"a rough guess: the oracle's steps, {_REPLY_TOKENS} tokens a reply, a warm cache"
    return len(calls), _total([prices.priced(usage).usd for usage in calls]), basis


def _oracle_calls(case: Case, limits: Context, viewing: Viewing) -> list[Usage]:
    """Random play stands in where there is no oracle."""
    with previewing(case):
        try:
            world = World(case, viewing)
        except UnsupportedError:
            return []
        with world.environment as environment:
            per_turn = estimate_tokens(as_sent(world.observe(environment.seats[0]), limits)) + _REPLY_TOKENS
        record = play_case(case, named_play() if case.environment.has_oracle else random_play(case.seed))
    briefing = estimate_tokens([Text(text=next(iter(record.of(Briefed)[0].briefings.values())))])
    sizes = (
        (stepped.step, min(briefing + stepped.step * per_turn, limits.tokens))
        for stepped in record.steps
        for _ in stepped.moves
    )
    return [
        Usage(input_tokens=size, cached_tokens=max(size - per_turn, 0) * (step > 1), output_tokens=_REPLY_TOKENS)
        for step, size in sizes
    ]


def _total(costs: Sequence[float | None]) -> float | None:
    return None if None in costs else sum(cost or 0.0 for cost in costs)
