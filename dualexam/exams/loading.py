"""Builds the models of a plan, and refuses one that this machine or its budget cannot run."""

import json
import logging
import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..core import Agent, Case, InputError, secrets
from ..core.plugins import running_plugin
from ..core.prompts import style_for
from ..core.rubric import rubric
from ..core.words import JsonObject
from ..core.yamlfile import Document
from ..grading.judge import judge_version
from ..models.budget import RunBudget
from ..models.isolation import HidesPaths
from ..models.prices import Prices
from ..store import RunInfo
from . import planted
from .capabilities import survey
from .conduct import conduct_of
from .config import Model
from .drawing import close
from .plan import Plan
from .selection import command_of

log = logging.getLogger(__name__)
_judges: dict[object, tuple[Any, JsonObject]] = {}
_users = Counter[object]()
_sharing = threading.Lock()


@dataclass(frozen=True)
class Loaded:
    """A plan whose models are built."""

    plan: Plan
    player: Any
    """An agent or a generator; None for a control agent."""
    judges: Sequence[Agent]
    identity: JsonObject
    allow_partial: bool
    agent: Agent | None = None
    places: threading.Semaphore | None = None
    """One for each episode that the generator can hold at once."""
    closing: ExitStack = field(default_factory=ExitStack)

    def close(self) -> None:
        """Close its models, once. A judge that another plan still uses stays open."""
        self.closing.close()

    @property
    def info(self) -> RunInfo:
        plan, config = self.plan, self.plan.config
        evidence = "judge" if plan.judges else "state" if plan.track == "agent" else "probes"
        judges = [judge.settings.model_dump(mode="json") for judge in plan.judges]
        if plan.track != "agent":
            evidence = "probes" if plan.exam == "reveal" and not plan.cases[0].spec.judged else evidence
            parts = (self.player.abilities.modality, conduct_of(plan.exam).group(plan.options), evidence)
            group = "/".join(filter(None, parts))
        else:
            group = evidence if config.screen.observation == "screenshot" else f"{config.screen.observation}/{evidence}"
        labels = [model.settings.ranked_apart_as for model in (plan.model, plan.agent) if model]
        return RunInfo(
            track=plan.track,
            name=plan.name,
            control=plan.model.kind is None or (plan.track == "pilot" and not self.agent),
            group="/".join(filter(None, [group, *labels])),
            inventory=plan.inventory,
            repeats=config.repeats,
            tags={key: str(value) for key, value in config.tags.items()},
            model=plan.model.settings.model_dump(mode="json"),
            identity=self.identity,
            judge=judges[0] if judges else None,
            judge_version=judge_version(plan.judges[0].settings, rubric()) if judges else None,
            other_judges=tuple(judges[1:]),
            rubric=rubric() if judges else None,
            judges_all=config.evidence == "judge",
            allow_partial=self.allow_partial,
            episode_budget=config.episode_budget.model_dump(exclude_none=True),
            screen=config.screen,
            memory_suite=plan.exam if plan.track == "memory" else None,
            agent=plan.agent.settings.model_dump(mode="json") if plan.agent else None,
            options=plan.options,
            prompts="instruction-first" if plan.track == "agent" else style_for(self.player.abilities),
            config_file=plan.document.path and str(plan.document.path.resolve()),
            config=plan.document.data if plan.document.path else {},
        ).without_secrets()


def refuse_lacking(plan: Plan, lacking: Mapping[str, str]) -> None:
    if lacking:
        lines = [f"{len(lacking):,} of {len(plan.cases):,} cases cannot run here:"]
        lines += [f"  {count:,}: {reason}" for reason, count in Counter(lacking.values()).most_common()]
        if len(lacking) < len(plan.cases):
            lines.append("To run the rest, give --allow-partial.")
        raise InputError("\n".join(lines), code="missing_dependency")


def load(plan: Plan, *, allow_partial: bool = False, surveying: bool = True) -> Loaded:
    """Reads keys, and loads weights. While `surveying`, it also warns of what the generator will be unable to do."""
    with ExitStack() as closing:
        loaded = _load(plan, closing, allow_partial, surveying)
        return replace(loaded, closing=closing.pop_all())


def _load(plan: Plan, closing: ExitStack, allow_partial: bool, surveying: bool) -> Loaded:
    if not allow_partial:
        refuse_lacking(plan, plan.unrunnable())
    check_prices(plan.models, plan.config.budget, plan.document)
    model, conduct = plan.model, conduct_of(plan.exam)
    options = conduct.prepare(plan.cases, plan.options)
    plan = replace(plan, config=plan.config.model_copy(update=dict(options)))
    identity: JsonObject = {}
    if model.kind is not None:
        player, identity = prepared(model, plan.cases, plan.private_paths)
        closing.callback(close, player)
        if plan.track != "agent" and not hasattr(player, "abilities"):
            raise InputError(f"{model.settings.provider} declares no `abilities`", code="bad_plugin")
        with running_plugin():
            for finding in survey(player, plan.cases) if surveying and plan.cases[0].spec.script else ():
                log.warning("%s", finding)
    elif plan.track != "agent":
        if model.settings.provider not in conduct.controls:
            problem = f"{model.settings.provider} is not a control of `dualexam {command_of(plan.exam)}`"
            raise InputError(f"{problem}. Its controls: {', '.join(conduct.controls)}.", code="unknown_name")
        player = conduct.control(model.settings, {case.id: case for case in plan.cases})
    elif model.settings.provider in planted.AGENTS:
        raise InputError(f"{model.settings.provider} is a control of `dualexam pilot` alone", code="unknown_name")
    else:
        player = None
    if plan.track != "agent":
        player = conduct.fit(player, plan.options)
    judges = [closing.enter_context(shared_judge(judge, plan.cases)) for judge in plan.judges]
    identity |= {f"judge {seat}": said for seat, (_, said) in enumerate(judges, 1) if said}
    agent, said = prepared(plan.agent, plan.cases, plan.private_paths) if plan.agent and plan.agent.kind else (None, {})
    closing.callback(close, agent)
    identity |= {"agent": said} if said else {}
    sessions = player.abilities.sessions if plan.track != "agent" else None
    places = threading.Semaphore(sessions) if sessions else None
    return Loaded(plan, player, [judge for judge, _ in judges], identity, allow_partial, agent, places)


@contextmanager
def shared_judge(model: Model, cases: Sequence[Case]) -> Iterator[tuple[Agent, JsonObject]]:
    """Give a prepared judge. Plans that have the same one share a copy, and the last of them closes it."""
    key = model.kind, model.settings.model_dump_json(), tuple(case.id for case in cases)
    with _sharing:
        if key not in _judges:
            _judges[key] = prepared(model, cases)
        _users[key] += 1
    try:
        yield _judges[key]
    finally:
        with _sharing:
            _users[key] -= 1
            if not _users[key]:
                del _users[key]
                close(_judges.pop(key)[0])


def prepared(model: Model, cases: Sequence[Case], private_paths: Sequence[Path] = ()) -> tuple[Any, JsonObject]:
    """Return the model with its weights loaded, and what it says of itself.

    A model that starts a user's program as an agent is told which paths to keep from it.
    """
    secrets.remember_exported()
    secrets.hide(model.settings.model_dump(mode="json"))  # From now on, no message shows them.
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


def check_prices(models: Sequence[Model], budget: RunBudget, document: Document) -> None:
    for model in models if budget.usd is not None else ():
        if Prices(model.settings).source is None:
            name = model.settings.model or model.settings.provider
            fix = f"Under `{model.role}`, add {model.settings.price_form}"
            message = f"a dollar budget needs a price, and {name} has none. {fix}, or cap `tokens` instead."
            raise document.error(("budget", "usd"), message, "no_price")
