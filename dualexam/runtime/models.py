"""Builds the models of a plan, and refuses a plan that this machine or its budget cannot run."""

import json
import logging
import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..core import Agent, Case, Cue, Generator, InputError, secrets
from ..core.base import JsonObject
from ..core.exam import all_exams, exam_named
from ..core.plugins import running_plugin
from ..core.runs import RunBudget, RunInfo
from ..grading.judge import current_rubric, judge_version
from ..loading.config import Model
from ..loading.selection import command_of
from ..loading.yaml_file import Document
from ..providers.generators.calls import first_inexpressible, why_unfit
from ..providers.generators.inputs import style_for
from ..providers.generators.session import close_plugin
from ..providers.pricing import Prices
from ..providers.process import HidesPaths
from .plan import Plan
from .script import script_of

log = logging.getLogger(__name__)

_judges: dict[object, tuple[Any, JsonObject]] = {}
"""The judges that are loaded, each with its identity. Plans that have the same judge share one."""
_judge_users = Counter[object]()
"""The number of plans that use each of those judges."""
_judges_lock = threading.Lock()


@dataclass(frozen=True)
class LoadedPlan:
    """A plan whose models are built."""

    plan: Plan
    agent: Agent | None
    """The agent under test, or the one that works with the generator. It is None for a control."""
    generator: Generator | None
    judges: Sequence[Agent]
    identity: JsonObject
    """What the models reported about themselves when they were prepared."""
    allow_partial: bool
    session_slots: threading.Semaphore | None = None
    """A semaphore with one slot for each episode that the generator can hold at once, if it has such a limit."""
    closing: ExitStack = field(default_factory=ExitStack)

    def close(self) -> None:
        """Close its models, once. A judge that another plan still uses stays open."""
        self.closing.close()

    @property
    def info(self) -> RunInfo:
        """The description of the run that is stored, without secrets."""
        plan, config, exam = self.plan, self.plan.config, self.plan.exam
        judges = [judge.settings.model_dump(mode="json") for judge in plan.judges]
        has_voters = len(judges) > (plan.options.get("second_judge") is not None)
        if self.generator:
            evidence = "judge" if has_voters else "probes"
            group = [self.generator.abilities.modality, exam.ranking_group(plan.options), evidence]
        else:
            shown = "" if config.screen.observation == "screenshot" else config.screen.observation
            group = [shown, exam.ranking_group(plan.options), "judge" if has_voters else "state"]
        labels = [model.settings.ranked_apart_as for model in (plan.model, plan.agent) if model]
        return RunInfo(
            track=exam.track,
            name=plan.name,
            control=any(model.kind is None for model in (plan.model, plan.agent) if model),
            group="/".join(filter(None, [*group, *labels])),
            inventory=plan.inventory,
            repeats=config.repeats,
            tags={key: str(value) for key, value in config.tags.items()},
            model=plan.model.settings.model_dump(mode="json"),
            identity=self.identity,
            judge=judges[0] if judges else None,
            judge_version=judge_version(plan.judges[0].settings, current_rubric()) if judges else None,
            other_judges=tuple(judges[1:]),
            rubric=current_rubric() if judges else None,
            judges_all=config.evidence == "judge",
            allow_partial=self.allow_partial,
            episode_budget=config.episode_budget.model_dump(exclude_none=True),
            screen=config.screen,
            memory_suite=None if exam.name == exam.track else exam.name,
            agent=plan.agent.settings.model_dump(mode="json") if plan.agent else None,
            options=plan.options,
            prompts=style_for(self.generator.abilities) if self.generator else "instruction-first",
            config_file=plan.document.path and str(plan.document.path.resolve()),
            config=plan.document.data if plan.document.path else {},
        ).without_secrets()


def load(plan: Plan, *, allow_partial: bool = False, surveying: bool = True) -> LoadedPlan:
    """Build a plan's models, which reads API keys and loads weights. Raises `InputError` if the plan cannot run.

    With `surveying`, it also warns of the cases that the generator will be unable to take.
    """
    with ExitStack() as closing:
        loaded = _load(plan, closing, allow_partial, surveying)
        return replace(loaded, closing=closing.pop_all())


def refuse_unrunnable(plan: Plan, lacking: Mapping[str, str]) -> None:
    """Raise `InputError` if any case cannot run. `lacking` says by case id what is missing."""
    if lacking:
        lines = [f"{len(lacking):,} of {len(plan.cases):,} cases cannot run here:"]
        lines += [f"  {count:,}: {reason}" for reason, count in Counter(lacking.values()).most_common()]
        if len(lacking) < len(plan.cases):
            lines.append("To run the rest, give --allow-partial.")
        raise InputError("\n".join(lines), code="missing_dependency")


def check_prices(models: Sequence[Model], budget: RunBudget, document: Document) -> None:
    """Raise `InputError` if the run has a dollar budget and one of its models has no price."""
    for model in models if budget.usd is not None else ():
        if Prices(model.settings).source is None:
            name = model.settings.model or model.settings.provider
            fix = f"Under `{model.role}`, add {model.settings.price_form}"
            message = f"a dollar budget needs a price, and {name} has none. {fix}, or cap `tokens` instead."
            raise document.error(("budget", "usd"), message, "no_price")


def prepared(model: Model, cases: Sequence[Case], private_paths: Sequence[Path] = ()) -> tuple[Any, JsonObject]:
    """Return the model with its weights loaded, and what it reports about itself.

    A model that starts a user's program as an agent is told which paths to keep from that program.
    """
    secrets.remember_exported()
    secrets.hide(model.settings.model_dump(mode="json"))  # From now on, no message shows its secrets.
    built = model.build()
    if isinstance(built, HidesPaths):
        built.hide_paths(private_paths)
    if not hasattr(built, "prepare"):
        return built, {}
    with model.document.at(model.role), running_plugin():
        identity = json.loads(json.dumps(built.prepare([case.id for case in cases]) or {}, default=str))
    if not isinstance(identity, dict):
        raise InputError(f"{type(built).__name__}.prepare must return a dict or None", code="bad_plugin")
    return built, identity


@contextmanager
def shared_judge(model: Model, cases: Sequence[Case]) -> Iterator[tuple[Agent, JsonObject]]:
    """Yield a prepared judge and its identity. Plans with the same judge share it, and the last of them closes it."""
    key = model.kind, model.settings.model_dump_json(), tuple(case.id for case in cases)
    with _judges_lock:
        if key not in _judges:
            _judges[key] = prepared(model, cases)
        _judge_users[key] += 1
    try:
        yield _judges[key]
    finally:
        with _judges_lock:
            _judge_users[key] -= 1
            if not _judge_users[key]:
                del _judge_users[key]
                close_plugin(_judges.pop(key)[0])


def survey(generator: Any, cases: Sequence[Case]) -> list[str]:
    """Return warnings about the cases that a generator will leave without a score, as far as is known without a call.

    The generator need not have been prepared.
    """
    scripts, found = LazyScripts(cases), []
    inputs = getattr(getattr(generator, "abilities", None), "inputs", frozenset({"text"}))
    if "text" not in inputs and (unfit := [case for case in scripts if first_inexpressible(inputs, scripts[case])]):
        reason = why_unfit(inputs, scripts[unfit[0]], exam_named(cases[0].spec.exam))
        found.append(f"{len(unfit)} of {len(cases)} cases are unsupported, such as {unfit[0]}: {reason}")
    return [*found, *generator.survey(scripts)] if hasattr(generator, "survey") else found


class LazyScripts(Mapping[str, Sequence[Cue]]):
    """The scripts of some cases by case id, each built when it is first asked for.

    A script that cannot be built is empty. Its episode will report the reason.
    """

    def __init__(self, cases: Sequence[Case]) -> None:
        self._cases = {case.id: case for case in cases}
        self._written: dict[str, Sequence[Cue]] = {}

    def __getitem__(self, name: str) -> Sequence[Cue]:
        case = self._cases[name]
        if name not in self._written:
            try:
                self._written[name] = () if case.environment.missing() else script_of(case)
            except Exception:
                self._written[name] = ()
        return self._written[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._cases)

    def __len__(self) -> int:
        return len(self._cases)


def _load(plan: Plan, closing: ExitStack, allow_partial: bool, surveying: bool) -> LoadedPlan:
    if not allow_partial:
        refuse_unrunnable(plan, plan.unrunnable())
    check_prices(plan.models, plan.config.budget, plan.document)
    plan = replace(plan, options=plan.exam.prepare(plan.cases, plan.options))
    _check_controls(plan)

    def built(model: Model | None) -> tuple[Any, JsonObject]:
        if model is None or model.kind is None:
            return None, {}
        plugin, reported = prepared(model, plan.cases, plan.private_paths)
        closing.callback(close_plugin, plugin)
        return plugin, reported

    tested, identity = built(plan.model)
    generator = _generator(plan, tested, surveying) if plan.model.role == "generator" else None
    judges = [closing.enter_context(shared_judge(judge, plan.cases)) for judge in plan.judges]
    identity |= {f"judge {number}": reported for number, (_, reported) in enumerate(judges, 1) if reported}
    agent, reported = built(plan.agent) if generator else (tested, {})
    if reported:
        identity |= {"agent": reported}
    sessions = generator.abilities.sessions if generator else None
    session_slots = threading.Semaphore(sessions) if sessions else None
    return LoadedPlan(plan, agent, generator, [judge for judge, _ in judges], identity, allow_partial, session_slots)


def _check_controls(plan: Plan) -> None:
    """Raise `InputError` if the plan names a control of another exam."""
    for model in (model for model in plan.models if model.kind is None):
        name, exam = model.settings.provider, plan.exam
        if model.role == "agent" and name not in exam.agent_controls:
            owners = (f"`dualexam {command_of(each.name)}`" for each in all_exams() if name in each.agent_controls)
            raise InputError(f"{name} is a control of {' and '.join(owners)} alone", code="unknown_name")
        if model.role == "generator" and name not in exam.generator_controls:
            problem = f"{name} is not a control of `dualexam {command_of(exam.name)}`"
            raise InputError(f"{problem}. Its controls: {', '.join(exam.generator_controls)}.", code="unknown_name")


def _generator(plan: Plan, plugin: Any, surveying: bool) -> Generator:
    """Return the plan's generator as its exam uses it. `plugin` is None for a control."""
    if plugin is None:
        plugin = plan.exam.control_generator(plan.model.settings, {case.id: case for case in plan.cases})
    elif not hasattr(plugin, "abilities"):
        raise InputError(f"{plan.model.settings.provider} declares no `abilities`", code="bad_plugin")
    elif surveying and plan.cases[0].spec.script:
        with running_plugin():
            for finding in survey(plugin, plan.cases):
                log.warning("%s", finding)
    return plan.exam.adapt_generator(plugin, plan.options)
