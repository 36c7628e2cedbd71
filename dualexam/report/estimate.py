"""Estimates the calls and the cost of a plan without calling anything, for a dry run."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from statistics import fmean
from typing import Any, NamedTuple

from ..core import Case, Clip, Frozen, Image, InputError, Record, Screen, Text, UnsupportedError, Usage, secrets
from ..core.base import JsonObject
from ..core.case import PUBLIC
from ..core.plugins import exam_entry, running_plugin
from ..core.record import Briefed
from ..core.runs import Spent
from ..core.screen import Viewing
from ..grading.judge import current_rubric, for_a_judge, questions
from ..grading.trace import steps_asked
from ..loading.config import Model
from ..providers.context import REPLY_TOKENS, UNFOLDED_LIMITS, Context, as_sent, estimate_tokens, image_tokens
from ..providers.pricing import Prices
from ..runtime.driver import control_generator, named_play, play_in_memory, random_play
from ..runtime.models import check_prices, survey
from ..runtime.plan import Plan
from ..runtime.script import as_input_errors, script_of
from ..runtime.world import World
from ..stats.indices import category_from
from ..store import Store
from .comparison import detectable_difference

CASE_SIZES = "case_sizes.txt"
"""The file in an exam's folder that `benchmarks/case_sizes.py` writes."""
_GENERATOR_CALL = Usage(input_tokens=1300, image_tokens=1200, output_tokens=1500)
"""A guess at the tokens that one generator call uses."""
_FRAME_TOKENS = 1200
_OBSERVATION_TOKENS = 600
"""A guess at the tokens of an observation, in an environment that is not played for the estimate."""
_ROWS_SAMPLED = 30
_TURNS_SEEN = 5
"""A guess at the number of turns in a request to an agent that works with a generator."""
_LONG_REPLY_TOKENS = 4000
"""The tokens that a reasoning model may average in a reply. It is used until a run has measured that."""
_GUESSED_RANGE, _MEASURED_RANGE = (0.5, 3.0), (0.8, 1.25)
"""The low and high factors on the cost of a call: for a guess, and for the mean of an earlier run."""
_ENOUGH_EPISODES = 3
"""The fewest earlier episodes of a spec from which the length of its others is estimated."""
_LATEST_RUNS = 3
_COST_NEUTRAL_SETTINGS = {"api_key_env", "timeout", "retries", "stream", "base_url"}
"""The settings of a model that do not change what its calls cost."""


class RunEstimate(Frozen):
    """The calls and the cost that one run is expected to take."""

    config: str
    track: str
    cases: tuple[str, ...]
    """The cases that the figures are for."""
    left_out: tuple[str, ...]
    """The cases that cannot run on this machine. They are in none of the figures."""
    episodes: int
    calls: int
    """The expected number of calls, found by the same method as the cost."""
    most_calls: int
    usd: float | None
    usd_range: tuple[float, float] | None
    budget_usd: float | None
    basis: str
    missing: tuple[str, ...]
    clusters: int | None
    """The number of groups of related cases, or None if `compare` gives no difference in the exam's indices."""
    detectable_difference: float | None
    """The points by which two such runs must differ for `compare` to find it 80% of the time, if any will do."""


class _Cost(NamedTuple):
    """The cost of playing some cases once."""

    calls: float
    usd: tuple[float, float, float] | None
    """The low, likely and high cost in dollars, or None if a model has no price."""
    basis: str


class _Work(NamedTuple):
    """The calls that the cases' scripts need when they are played once."""

    draws: list[Usage]
    """A guess at the usage of each call to the generator."""
    questions: int
    """The number of questions for each judge."""
    frames: int
    """The number of frames that are shown with each question."""
    replies: int
    """The number of replies from an agent that works with the generator."""


@dataclass
class _Measured:
    """The usage of the scored episodes of earlier runs with the same settings."""

    runs: list[str] = field(default_factory=list)
    episodes: list[Spent] = field(default_factory=list)
    by_spec: dict[str, list[Spent]] = field(default_factory=dict)
    """The usage by spec id. Only specs that have not changed since, even in their budgets, are listed by their id."""

    @property
    def calls(self) -> int:
        """The number of calls in all these episodes."""
        return sum(each.calls for each in self.episodes)

    def __str__(self) -> str:
        return f"{len(self.episodes):,} scored episodes of run {', '.join(self.runs)}"


class Shown(NamedTuple):
    """One picture or clip in an observation."""

    width: int
    height: int
    frames: int
    """The number of its frames that are sent. For a clip that is sampled, that is at one frame a second."""
    is_sampled: bool


class CaseSize(Frozen):
    """What an agent's cost in a case depends on, whatever the model."""

    calls: int
    """The number of calls that the oracle's play would take, or else random play."""
    briefing: int
    """The tokens of the system prompt."""
    text: int
    """The tokens of the text in the first observation."""
    shown: tuple[Shown, ...] = ()

    def observation_tokens(self, limits: Context, screen_side: int | None) -> int:
        """Return the tokens of the first observation, as it is sent to a model with these limits."""
        clips = sum(each.is_sampled for each in self.shown)
        room = limits.images - sum(each.frames for each in self.shown if not each.is_sampled)
        tokens, side = self.text, min(filter(None, (limits.image_side, screen_side, math.inf)))
        for width, height, frames, is_sampled in self.shown:
            sent = min(math.ceil(frames * limits.clip_fps), max(1, room // clips)) if is_sampled else frames
            scale = min(1.0, side / max(width, height))
            tokens += sent * image_tokens(round(width * scale), round(height * scale))
        return tokens


def measured_size(case: Case, viewing: Viewing) -> CaseSize:
    """Start a case and play it, to find its size. A case that cannot be shown in this way has a size of 0."""
    if steps := case.environment.likely_steps:
        briefing = estimate_tokens([Text(text=case.instruction)]) + _OBSERVATION_TOKENS
        return CaseSize(calls=min(steps, case.spec.budget.steps), briefing=briefing, text=_OBSERVATION_TOKENS)
    with as_input_errors(case):
        try:
            world = World(case, viewing)
        except UnsupportedError:
            return CaseSize(calls=0, briefing=0, text=0)
        with world.environment as environment:
            first = world.observe(seat := environment.seats[0])
            sent = [(part, as_sent((part,), UNFOLDED_LIMITS)) for part in first]
            calls, told = 1, world.rules(seat) + case.instruction
        if not environment.plain_reply:
            record = play_in_memory(case, named_play() if environment.has_oracle else random_play(case.seed))
            calls, told = sum(len(each.moves) for each in record.steps), record.of(Briefed)[0].briefings[seat]
    shown = [
        Shown(images[0].width, images[0].height, len(images), isinstance(part, Clip) and not part.whole)
        for part, parts in sent
        if (images := [each for each in parts if isinstance(each, Image)])
    ]
    text = estimate_tokens([each for _, parts in sent for each in parts if isinstance(each, Text)])
    return CaseSize(calls=calls, briefing=estimate_tokens([Text(text=told)]), text=text, shown=tuple(shown))


def size_key(case: Case) -> str:
    """Return the name under which the size of a case's spec is recorded. It changes when the spec does."""
    return f"{case.spec.id} {case.model_copy(update={'index': 1, 'split': PUBLIC}).hash[:12]}"


@cache
def recorded_sizes(exam: str) -> dict[str, CaseSize]:
    """Return the size of one case of each of an exam's shipped specs. Playing them would take minutes."""
    path = exam_entry(exam).folder / CASE_SIZES
    lines = path.read_text(encoding="utf-8").splitlines() if path.is_file() else []
    return {key: CaseSize.model_validate_json(size) for key, size in (line.split(": ", 1) for line in lines)}


class _RequestGrowth:
    """A model of how the requests of one case grow."""

    def __init__(self, case: Case, plan: Plan) -> None:
        self._limits: Context = getattr(plan.model.settings, "context", Context())
        self._prices, self._seats = Prices(plan.model.settings), len(case.environment.seats)
        self._verdict_prices = [Prices(judge.settings) for judge in plan.judges] * len(case.spec.conditions_on("judge"))
        viewing = plan.config.screen if issubclass(case.environment, Screen) else Viewing()
        recorded = recorded_sizes(case.spec.exam).get(size_key(case)) if viewing.observation == "screenshot" else None
        size = recorded or measured_size(case, viewing)
        self.oracle_calls, self._briefing = size.calls, size.briefing
        self._observation = size.observation_tokens(self._limits, viewing.side)

    def cost_with_judges(self, calls: int, reply: int) -> float | None:
        """Return `cost`, with that of the judges' verdicts on the answer."""
        verdict = Usage(input_tokens=400 + self._briefing + self._observation + reply, output_tokens=REPLY_TOKENS)
        return _total([self.cost(calls, reply), *(prices.priced(verdict).usd for prices in self._verdict_prices)])

    def cost(self, calls: int, reply: int) -> float | None:
        """Return the dollars for this many calls, each with a reply of this many tokens. Turns are sampled evenly."""
        turns, per_turn = math.ceil(calls / self._seats), self._observation + reply
        sampled = [turns * (2 * part + 1) // (2 * min(turns, 10)) + 1 for part in range(min(turns, 10))]
        sizes = [(turn, min(self._briefing + turn * per_turn, self._limits.tokens)) for turn in sampled]
        usages = (
            Usage(input_tokens=size, cached_tokens=max(size - per_turn, 0) if turn > 1 else 0, output_tokens=reply)
            for turn, size in sizes
        )
        total = _total([self._prices.priced(usage).usd for usage in usages])
        return total and total * calls / len(sizes)


def estimate_run(plan: Plan, store: Store | None) -> RunEstimate:
    """Estimate a plan's calls and cost. Earlier runs in `store` with the same settings make it more exact."""
    lacking = plan.unrunnable()
    cases = [case for case in plan.cases if case.id not in lacking]
    player, obstacles = _build_and_check(plan, cases)
    work = _work(plan, cases, player) if plan.exam.world == "generator" else None
    most = _most_calls(plan, cases, work)
    measured = _measured(plan, cases, store) if store else _Measured()
    calls, usd, basis = _agent_cost(plan, cases, measured) if work is None else _generator_cost(plan, work, measured)
    repeats = plan.config.repeats * plan.exam.episodes_per_case(plan.options)
    return RunEstimate(
        config=plan.name,
        track=plan.exam.track,
        cases=tuple(case.id for case in cases),
        left_out=tuple(lacking),
        episodes=len(cases) * repeats,
        calls=round(calls * repeats),
        most_calls=most * repeats,
        usd=usd and usd[1] * repeats,
        usd_range=usd and (usd[0] * repeats, usd[2] * repeats),
        budget_usd=plan.config.budget.usd,
        basis=basis,
        missing=(*sorted(set(lacking.values())), *obstacles),
        clusters=len({case.cluster for case in cases}) if plan.exam.weightings else None,
        detectable_difference=_detectable(plan, cases) if plan.exam.weightings else None,
    )


def _detectable(plan: Plan, cases: Sequence[Case]) -> float | None:
    categories = [
        category_from(within[0].domain, name, count, [(case.cluster, [0.0]) for case in within])
        for name, count in plan.inventory.counts.items()
        if (within := [case for case in cases if case.spec.category == name])
    ]
    return detectable_difference(categories, plan.exam.weightings[0])


def _build_and_check(plan: Plan, cases: Sequence[Case]) -> tuple[Any, list[str]]:
    """Return the agent or generator, if it can be built, and all that would stop the run. No weights are loaded."""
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
        with as_input_errors(case):
            script, more = script_of(case), plan.exam.extra_calls(case, plan.options)
            asked += _count_questions(for_a_judge(case) if plan.config.evidence == "judge" else case, len(script))
        asked, replies = asked + more.questions, replies + more.replies
        for seconds in [*(cue.seconds for cue in script), *more.seconds]:
            parts = math.ceil(seconds / longest) if longest else 1
            guess = (
                _GENERATOR_CALL.model_copy(update={"video_seconds": seconds / parts}) if is_video else _GENERATOR_CALL
            )
            draws += likely_calls(seconds) if likely_calls else [guess] * parts
    frames = 3 + (current_rubric().frames_during if is_video else 0)
    return _Work(draws if plan.model.kind else [], asked, frames, replies if plan.agent and plan.agent.kind else 0)


def _count_questions(case: Case, steps: int) -> int:
    judged = [check for check in case.spec.checks if case.spec.evidence_for(check) == "judge"]
    if any(check.facts for check in judged):  # Their questions follow from the true states.
        return len(
            set(
                questions(
                    Record(case, play_in_memory(case, generator=control_generator(case, "frozen")).events),
                    current_rubric(),
                )
            )
        )
    return len({(text, step) for check in judged for step in steps_asked(check, steps) for text in check.conditions})


def _most_calls(plan: Plan, cases: Sequence[Case], work: _Work | None) -> int:
    """Return the most calls that one repeat can take, without counting retries.

    `work` is None if no generator takes part. A model with no `kind` is a control, which makes no calls.
    """
    if work is not None:
        return len(work.draws) + work.questions * len(plan.judges) + work.replies
    turns = sum(case.spec.budget.steps * len(case.environment.seats) for case in cases) if plan.model.kind else 0
    return turns + sum(_verdicts(plan, case) for case in cases)


def _verdicts(plan: Plan, case: Case) -> int:
    """Return the number of calls to judges that an agent's answer takes."""
    return len(plan.judges) * len(case.spec.conditions_on("judge")) if plan.judges else 0


def _measured(plan: Plan, cases: Sequence[Case], store: Store) -> _Measured:
    found, specs = _Measured(), {case.spec.id: case.spec for case in cases}
    for run in reversed(store.runs()):
        info = run.info
        stored = [each for each in (info.model, info.judge, *info.other_judges, info.agent) if each]
        is_alike = (info.exam, info.screen) == (plan.exam.name, plan.config.screen)
        is_alike = is_alike and plan.exam.options_type.of(info.options) == plan.exam.options_type.of(plan.options)
        if not (is_alike and len(stored) == len(plan.models) and all(map(_costs_the_same, plan.models, stored))):
            continue
        same = {case.id: case.spec.id for case in store.cases(run.id) if specs.get(case.spec.id) == case.spec}
        graded = store.episodes(run.id)
        for key in (each.key for each in graded if each.grade and each.grade.outcome == "scored"):
            if (spent := store.spent(run.id, key.id)).usd is not None and spent.calls:
                found.episodes.append(spent)
                found.by_spec.setdefault(same.get(key.case, ""), []).append(spent)
                if run.id not in found.runs:
                    found.runs.append(run.id)
        if len(found.runs) == _LATEST_RUNS:
            break
    return found


def _costs_the_same(model: Model, stored: JsonObject) -> bool:
    now = secrets.hide(model.settings.model_dump(mode="json"))
    return all(now.get(key) == value for key, value in stored.items() if key not in _COST_NEUTRAL_SETTINGS)


def _generator_cost(plan: Plan, work: _Work, measured: _Measured) -> _Cost:
    """Estimate the cost of a generator's run. Its scripts fix the number of calls, so only their cost is unsure."""
    cost_of = {usage: Prices(plan.model.settings).priced(usage).usd for usage in set(work.draws)}
    costs = [cost_of[usage] for usage in work.draws]
    verdict = Usage(input_tokens=400 + work.frames * _FRAME_TOKENS, output_tokens=REPLY_TOKENS)
    for judge in plan.judges:
        costs += [Prices(judge.settings).priced(verdict).usd] * work.questions
    if plan.agent:
        turn = Usage(input_tokens=_TURNS_SEEN * (_FRAME_TOKENS + REPLY_TOKENS), output_tokens=REPLY_TOKENS)
        costs += [Prices(plan.agent.settings).priced(turn).usd] * work.replies
    seconds = sum(usage.video_seconds for usage in work.draws) * plan.config.repeats
    if measured.calls and len(plan.models) == 1 and not seconds:
        usd = len(costs) * sum(each.usd or 0.0 for each in measured.episodes) / measured.calls
        return _Cost(len(costs), _cost_range(usd, _MEASURED_RANGE), f"the cost of a call in the {measured}")
    prices = [model.settings.price for model in plan.models if not model.settings.free or model.settings.price]
    is_exact = all(price and not (price.input or price.output) for price in prices)
    parts = [f"{seconds:,.0f} s of video"] if seconds else []
    parts += (
        ["the config's price" if prices else "models that cost nothing"]
        if is_exact
        else ["a rough guess at the tokens of one call"]
    )
    total = _total(costs)
    return _Cost(
        len(costs),
        None if total is None else _cost_range(total, (1, 1) if is_exact else _GUESSED_RANGE),
        " and ".join(parts),
    )


def _agent_cost(plan: Plan, cases: Sequence[Case], measured: _Measured) -> _Cost:
    """Estimate the cost of an agent's run, from the oracle's steps at the low end to every step at the high end."""
    if plan.model.kind is None and not plan.judges:
        return _Cost(0, (0.0, 0.0, 0.0), "a control makes no calls")
    replies = round(sum(each.output_tokens for each in measured.episodes) / measured.calls) if measured.calls else None
    longest = min(_LONG_REPLY_TOKENS, getattr(plan.model.settings, "max_tokens", None) or _LONG_REPLY_TOKENS)
    per_call = sum(each.usd or 0.0 for each in measured.episodes) / measured.calls if measured.calls else 0.0
    by_spec, grouped = {}, dict[str, list[Case]]()
    for case in cases:
        grouped.setdefault(case.spec.id, []).append(case)
    for spec, same in grouped.items():
        # The rows of a dataset differ in length, so several stand for it.
        sampled = same[:: math.ceil(len(same) / _ROWS_SAMPLED)] if same[0].row else same[-1:]
        growths, earlier, case = (
            [_RequestGrowth(each, plan) for each in sampled],
            measured.by_spec.get(spec, []),
            same[-1],
        )
        most = case.spec.budget.steps * len(case.environment.seats)
        calls, reply = fmean(each.oracle_calls for each in growths), replies or min(REPLY_TOKENS, longest)
        usd = _mean([each.cost_with_judges(each.oracle_calls, reply) for each in growths])
        high = _mean([each.cost_with_judges(most, 2 * replies if replies else longest) for each in growths])
        calls += _verdicts(plan, case)
        if usd is None or high is None:
            by_spec[spec] = _Cost(calls, None, "")
        elif len(earlier) >= min(_ENOUGH_EPISODES, case.spec.cases):
            costs = [each.usd or 0.0 for each in earlier]
            range_of_spec = _MEASURED_RANGE[0] * min(costs), fmean(costs), _MEASURED_RANGE[1] * max(costs)
            by_spec[spec] = _Cost(fmean(each.calls for each in earlier), range_of_spec, "measured")
        else:
            likely = max(usd, calls * per_call, *(each.usd or 0.0 for each in earlier))
            by_spec[spec] = _Cost(calls, (_GUESSED_RANGE[0] * usd, likely, max(high, most * per_call, likely)), "")
    own = [by_spec[case.spec.id] for case in cases]
    priced = [each.usd for each in own if each.usd]
    low, likely, high = (sum(usd[part] for usd in priced) for part in range(3))
    known = sum(bool(each.basis) for each in own)
    length = (
        f"{replies:,} tokens a reply, as in the {measured}"
        if replies
        else f"{min(REPLY_TOKENS, longest):,} to {longest:,} tokens a reply"
    )
    bases = [f"the {measured}, for {known:,} of the cases"] if known else []
    if known < len(own):
        bases.append(
            f"a rough guess that runs from the oracle's steps to every step allowed, with a warm cache and {length}"
        )
    return _Cost(
        sum(each.calls for each in own), (low, likely, high) if len(priced) == len(own) else None, "; and ".join(bases)
    )


def _cost_range(usd: float, factors: tuple[float, float]) -> tuple[float, float, float]:
    return usd * factors[0], usd, usd * factors[1]


def _total(costs: Sequence[float | None]) -> float | None:
    return None if None in costs else sum(cost or 0.0 for cost in costs)


def _mean(costs: Sequence[float | None]) -> float | None:
    return (total := _total(costs)) and total / len(costs)
