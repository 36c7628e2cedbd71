"""Builds the models of a plan, and refuses one that this machine or its budget cannot run."""

import json
import logging
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..core import Agent, Case, InputError
from ..core.plugins import running_plugin
from ..core.prompts import style_for
from ..core.rubric import rubric
from ..core.words import JsonObject
from ..core.yamlfile import Document
from ..grading.judge import judge_version
from ..models.prices import Prices
from ..models.purse import RunBudget
from ..store import RunInfo
from . import planted
from .capabilities import survey
from .conduct import conduct_of
from .config import Model
from .plan import Plan
from .selection import command_of

log = logging.getLogger(__name__)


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
        return RunInfo(
            track=plan.track,
            name=plan.name,
            control=plan.model.kind is None or (plan.track == "pilot" and not self.agent),
            group=group,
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
        )


def refuse_lacking(plan: Plan, lacking: Mapping[str, str]) -> None:
    if lacking:
        lines = [f"{len(lacking):,} of {len(plan.cases):,} cases cannot run here:"]
        lines += [f"  {count:,}: {reason}" for reason, count in Counter(lacking.values()).most_common()]
        if len(lacking) < len(plan.cases):
            lines.append("To run the rest, give --allow-partial.")
        raise InputError("\n".join(lines), code="missing_dependency")


def load(plan: Plan, *, allow_partial: bool = False, surveying: bool = True) -> Loaded:
    """Reads keys, and loads weights. While `surveying`, it also warns of what the generator will be unable to do."""
    if not allow_partial:
        refuse_lacking(plan, plan.unrunnable())
    check_prices(plan.models, plan.config.budget, plan.document)
    model, conduct = plan.model, conduct_of(plan.exam)
    options = conduct.prepare(plan.cases, plan.options)
    plan = replace(plan, config=plan.config.model_copy(update=dict(options)))
    identity: JsonObject = {}
    if model.kind is not None:
        player, identity = prepared(model, plan.cases)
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
    judges = [prepared(judge, plan.cases) for judge in plan.judges]
    identity |= {f"judge {seat}": said for seat, (_, said) in enumerate(judges, 1) if said}
    agent, said = prepared(plan.agent, plan.cases) if plan.agent and plan.agent.kind else (None, {})
    identity |= {"agent": said} if said else {}
    sessions = player.abilities.sessions if plan.track != "agent" else None
    places = threading.Semaphore(sessions) if sessions else None
    return Loaded(plan, player, [judge for judge, _ in judges], identity, allow_partial, agent, places)


def prepared(model: Model, cases: Sequence[Case]) -> tuple[Any, JsonObject]:
    """The model with its weights loaded, and what it says of itself."""
    built = model.build()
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
