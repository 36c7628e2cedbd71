"""A run before it starts. Everything that can be wrong with the input is found here, before anything is spent."""

import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..core import Agent, Case, InputError
from ..core.inventory import inventory
from ..core.plugins import running_plugin
from ..core.rubric import rubric
from ..core.screen import Viewing
from ..core.shipped import shipped
from ..core.words import JsonObject, Track, digest
from ..core.yamlfile import Document
from ..grading.judge import judge_version
from ..grading.questions import for_a_judge
from ..models.prices import Prices
from ..models.purse import RunBudget
from ..store import RunInfo
from ..store.rows import Selected
from . import controls
from .capabilities import survey
from .config import Config, ConfigSource, Model, Role, choose, choose_judges, read_config
from .selection import Selection, select

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    """What a command or a script asks for. Options that are set override the configs."""

    selection: Selection
    names: Sequence[str] = ()
    configs: Sequence[ConfigSource] = ()
    judges: Sequence[str] = ()
    repeats: int | None = None
    concurrency: int | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    allow_partial: bool = False
    evidence: str | None = None


@dataclass(frozen=True)
class Plan:
    name: str
    cases: Sequence[Case]
    inventory: Selected
    model: Model
    judges: Sequence[Model]
    config: Config
    document: Document

    @property
    def track(self) -> Track:
        return self.cases[0].spec.track

    @property
    def models(self) -> list[Model]:
        return [self.model, *self.judges]

    def unrunnable(self) -> dict[str, str]:
        """What this machine lacks, by case."""
        lacking = {kind: "; ".join(kind.missing()) for kind in {case.environment for case in self.cases}}
        return {case.id: lacking[case.environment] for case in self.cases if lacking[case.environment]}


@dataclass(frozen=True)
class Loaded:
    """A plan whose models are built."""

    plan: Plan
    player: Any
    """An agent or a generator; None for a control agent."""
    judges: Sequence[Agent]
    identity: JsonObject
    allow_partial: bool

    @property
    def info(self) -> RunInfo:
        plan, config = self.plan, self.plan.config
        evidence = "judge" if plan.judges else "state" if plan.track == "agent" else "probes"
        judges = [judge.settings.model_dump(mode="json") for judge in plan.judges]
        if plan.track == "wm":
            group = f"{self.player.abilities.modality}/{evidence}"
        else:
            group = evidence if config.screen.observation == "screenshot" else f"{config.screen.observation}/{evidence}"
        return RunInfo(
            track=plan.track,
            name=plan.name,
            control=plan.model.kind is None,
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
            config_file=plan.document.path and str(plan.document.path.resolve()),
            config=plan.document.data if plan.document.path else {},
        )


def role_in(track: Track) -> Role:
    return "agent" if track == "agent" else "generator"


def make_plans(request: Request) -> list[Plan]:
    """One for each config and name; two where some cases are judged and some are not, to keep their scores apart."""
    read = [read_config(source) for source in request.configs] or [(Config(), Document(None))]
    cases = select(request.selection)
    role = role_in(cases[0].spec.track)
    flags = {"repeats": request.repeats, "concurrency": request.concurrency, "evidence": request.evidence}
    plans = []
    for written, document in read:
        if document.path:
            is_shipped = document.path.is_relative_to(shipped("tracks"))
            log.info("Config: %s%s", "the shipped example " * is_shipped, document.path.resolve())
        overrides = {key: value for key, value in flags.items() if value is not None}
        config = Document(None).parse(Config, dict(written) | overrides | {"tags": {**written.tags, **request.tags}})
        if role == "generator" and config.episode_budget.model_dump(exclude_none=True):
            raise document.error(("episode_budget",), "a script has a fixed length: `episode_budget` is for agents")
        if role == "generator" and config.screen != Viewing():
            raise document.error(("screen",), "a generator is shown frames as they are: `screen` is for agents")
        if role == "agent" and config.evidence:
            raise document.error(("evidence",), "an agent's episodes are graded on exact state, never by a judge")
        controls_wanted = role == "generator" and config.generator is None and config.agent is None
        names: Sequence[str | None] = request.names or (controls.GENERATORS if controls_wanted else [None])
        for name in names:
            model = choose(role, config, document, name)
            if model is None:
                problem = f"this config has no `{role}`" if request.configs else "no agent is named"
                raise document.error((), f"{problem}. Give --{role} NAME, or a --config that has one.", "missing_key")
            settings, own = model.settings, name is None or (len(names) == 1 and getattr(config, role) is None)
            label = (
                (own and config.name) or name or ":".join(filter(None, [Path(settings.provider).name, settings.model]))
            )
            for judged in (False, True):
                if part := [with_budget(case, config) for case in cases if _is_judged(case, config) == judged]:
                    judges = _judges(config, document, request.judges, part) if judged else ()
                    chosen = selected(part, request.selection, config)
                    plans.append(Plan(label, part, chosen, model, judges, config, document))
    return plans


def with_budget(case: Case, config: Config) -> Case:
    budget = case.spec.budget.model_copy(update=config.episode_budget.model_dump(exclude_none=True))
    return case.model_copy(update={"spec": case.spec.model_copy(update={"budget": budget})})


def load(plan: Plan, *, allow_partial: bool = False) -> Loaded:
    """Reads keys, and loads weights."""
    if (lacking := plan.unrunnable()) and not allow_partial:
        count = f"{len(lacking)} of {len(plan.cases)} cases cannot run here"
        message = f"{count}: {'; '.join(sorted(set(lacking.values())))}. To run the rest, give --allow-partial."
        raise InputError(message, code="missing_dependency")
    check_prices(plan.models, plan.config.budget, plan.document)
    model = plan.model
    identity: JsonObject = {}
    if model.kind is not None:
        player, identity = prepared(model, plan.cases)
        if plan.track == "wm" and not hasattr(player, "abilities"):
            raise InputError(f"{model.settings.provider} declares no `abilities`", code="bad_plugin")
        with running_plugin():
            for finding in survey(player, plan.cases) if plan.track == "wm" else ():
                log.warning("%s", finding)
    elif plan.track == "wm":
        player = controls.ControlGenerator(model.settings, {case.id: case for case in plan.cases})
    else:
        player = None
    judges = [prepared(judge, plan.cases) for judge in plan.judges]
    identity |= {f"judge {seat}": said for seat, (_, said) in enumerate(judges, 1) if said}
    return Loaded(plan, player, [judge for judge, _ in judges], identity, allow_partial)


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


def _is_judged(case: Case, config: Config) -> bool:
    if config.evidence == "judge" and not for_a_judge(case).spec.goals:
        raise InputError(
            f"{case.spec.id} has no goal that a judge can be asked. Give one a `question`.", file=case.file
        )
    return case.spec.judged or config.evidence == "judge"


def _judges(config: Config, document: Document, names: Sequence[str], cases: Sequence[Case]) -> list[Model]:
    if not (judges := choose_judges(config, document, names)):
        message = f"{cases[0].spec.id} is graded by a judge. Give --judge NAME, or `judge:` in the config."
        raise InputError(message, code="missing_key")
    return judges


def selected(cases: Sequence[Case], selection: Selection, config: Config) -> Selected:
    declared = inventory(cases[0].spec.track)
    counts = declared.counts
    if selection.specs:  # They are an inventory of their own.
        counts = {}
        for spec in {case.spec.id: case.spec for case in cases}.values():
            counts[spec.category] = counts.get(spec.category, 0) + spec.cases
    is_custom = selection.specs or config.episode_budget.model_dump(exclude_none=True)
    return Selected(
        version=declared.version,
        split=cases[0].split,
        suite="custom" if is_custom else selection.suite or "full",
        hash=digest(sorted(case.hash for case in cases)),
        counts=counts,
    )
