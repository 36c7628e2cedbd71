"""A run before it starts. Whatever is wrong with the input is found here or in `loading`, before anything is spent."""

import itertools
import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..core import Case, InputError, Spec, secrets
from ..core.inventory import inventory
from ..core.options import Options
from ..core.plugins import file_of
from ..core.screen import Viewing
from ..core.shipped import shipped
from ..core.words import Exam, JsonObject, Track, digest
from ..core.yamlfile import Document
from ..grading.questions import for_a_judge
from ..store.rows import Selected
from .conduct import conduct_of
from .config import (
    Config,
    ConfigSource,
    Model,
    Role,
    Spending,
    Spread,
    choose,
    choose_judges,
    read_config,
    second_judge,
)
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
    agents: Sequence[str] = ()
    """Those that work with each generator: the pilot's, or revisers."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Keys of `Options`. A dict is laid over the one that a config has."""
    spread: Spread | None = None
    spending: Spending = field(default_factory=Spending)


@dataclass(frozen=True)
class Plan:
    name: str
    cases: Sequence[Case]
    inventory: Selected
    model: Model
    judges: Sequence[Model]
    config: Config
    document: Document
    agent: Model | None = None
    """One that works with the generator."""
    store_paths: Sequence[Path] = ()
    changed: JsonObject = field(default_factory=dict)
    """For its launch: the settings that flags, or a resume, have laid over the config's."""

    @property
    def private_paths(self) -> list[Path]:
        """Where an outside agent could read this run's results, or the answers to its cases."""
        firsts = {case.spec.id: case for case in self.cases}.values()
        paths = [*self.store_paths, *(case.file for case in firsts)]
        for case in firsts:
            beside = case.file.parent
            paths += filter(None, [file_of(case.spec.environment or "", beside)])
            paths += (
                beside / Path(each).expanduser() for each in case.environment.data_files(case.spec.initial, beside)
            )
        return paths

    @property
    def exam(self) -> Exam:
        return self.cases[0].spec.exam

    @property
    def options(self) -> Options:
        return self.config.of(self.exam)

    @property
    def track(self) -> Track:
        return self.cases[0].spec.track

    @property
    def models(self) -> list[Model]:
        return [self.model, *self.judges, *filter(None, [self.agent])]

    def unrunnable(self) -> dict[str, str]:
        return unrunnable(self.cases)


def unrunnable(cases: Sequence[Case]) -> dict[str, str]:
    """What this machine lacks, by case."""
    lacking = {kind: "; ".join(kind.missing()) for kind in {case.environment for case in cases}}
    return {case.id: lacking[case.environment] for case in cases if lacking[case.environment]}


def role_in(track: Track) -> Role:
    return "agent" if track == "agent" else "generator"


def make_plans(request: Request) -> list[Plan]:
    """One for each config and name; two where some cases are judged and some are not, to keep their scores apart."""
    read = [read_config(source, request.spending.base_url) for source in request.configs] or [
        (Config(), Document(None))
    ]
    cases = select(request.selection)
    exam, plans = cases[0].spec.exam, []
    conduct, base_url = conduct_of(exam), request.spending.base_url
    changed: JsonObject = {"base_url": secrets.hide(base_url)} if base_url else {}
    for written, document in read:
        if document.path:
            is_shipped = document.path.is_relative_to(shipped("tracks"))
            log.info("Config: %s%s", "the shipped example " * is_shipped, document.path.resolve())
        config = _overridden(written, request)
        _check_fit(config, document, exam)
        for label, model, agent in _teams(request, config, document, cases[0].spec):
            is_taken = model.is_hosted or (agent and agent.is_hosted)
            named_judges = choose_judges(config, document, request.judges, None if is_taken else base_url)
            for judged in (False, True):
                if part := [with_budget(case, config) for case in cases if _is_judged(case, config) == judged]:
                    is_wanted = (judged and conduct.needs_judge) or (
                        conduct.may_judge and bool(request.judges or config.judge)
                    )
                    judges = _needed(named_judges, part) if is_wanted else ()
                    if second := config.of(exam).second_judge:
                        judges = [*judges, second_judge(second, document, judges, None if is_taken else base_url)]
                    chosen = selected(part, request.selection, config)
                    plans.append(Plan(label, part, chosen, model, judges, config, document, agent, changed=changed))
    if base_url and not any(model.is_hosted for plan in plans for model in plan.models):
        raise InputError("--base-url is for a hosted model, and this run has none")
    return plans


def _overridden(written: Config, request: Request) -> Config:
    flags = {"repeats": request.repeats, "concurrency": request.concurrency, "evidence": request.evidence}
    overrides: dict[str, Any] = {key: value for key, value in flags.items() if value is not None}
    overrides |= dict(request.spread or {}) | {"budget": request.spending.over(written.budget)}
    if "concurrency" not in written.model_fields_set:
        overrides.setdefault("concurrency", (request.spread or written).usual_concurrency)
    for key, value in request.options.items():
        own = written.model_dump(exclude_unset=True).get(key)
        overrides[key] = own | value if isinstance(own, dict) and isinstance(value, dict) else value
    return Document(None).parse(Config, dict(written) | overrides | {"tags": {**written.tags, **request.tags}})


def _check_fit(config: Config, document: Document, exam: Exam) -> None:
    if exam not in ("agent", "pilot") and config.episode_budget.model_dump(exclude_none=True):
        raise document.error(("episode_budget",), "a script has a fixed length: `episode_budget` is for agents")
    if exam != "agent" and config.screen != Viewing():
        raise document.error(("screen",), "a generator is shown frames as they are: `screen` is for agents")
    if exam == "agent" and config.evidence:
        raise document.error(("evidence",), "an agent's episodes are graded on exact state, never by a judge")
    if exam != "wm" and config.evidence:
        raise document.error(("evidence",), "only in `dualexam wm` can a judge stand in for the probes")


def _teams(
    request: Request, config: Config, document: Document, spec: Spec
) -> Iterator[tuple[str, Model, Model | None]]:
    """Each run's name, the model under test, and the agent that works with it."""
    role, is_pilot = role_in(spec.track), spec.track == "pilot"

    def named(role: Role, name: str | None, base_url: str | None) -> tuple[str, Model]:
        if (model := choose(role, config, document, name, base_url)) is None:
            problem = f"this config has no `{role}`" if request.configs else f"no {role} is named"
            raise document.error((), f"{problem}. Give --{role} NAME, or a --config that has one.", "missing_key")
        return name or ":".join(filter(None, [Path(model.settings.provider).name, model.settings.model])), model

    wants_controls = role == "generator" and config.generator is None and (config.agent is None or spec.track != "wm")
    names: Sequence[str | None] = request.names or (conduct_of(spec.exam).shown if wants_controls else [None])
    agents: Sequence[str | None] = request.agents or ["oracle" if is_pilot and config.agent is None else None]
    is_revised = config.of(spec.exam).revise is not None and bool(request.agents or config.agent)
    for name, partner in itertools.product(names, agents):
        label, model = named(role, name, request.spending.base_url)
        if is_pilot and model.settings.provider == "folder":
            raise InputError("frames that were made beforehand cannot answer an agent. Run your model as `command:`.")
        agent = None
        if is_pilot or is_revised:
            agent_label, agent = named("agent", partner, None if model.is_hosted else request.spending.base_url)
            label = f"{agent_label} in {label}" if is_pilot else f"{label} revised by {agent_label}"
        if is_revised and agent and agent.kind is None:
            raise InputError("a control cannot revise prompts. Name a model, or none for the rule-based reviser.")
        is_own = len(agents) == 1 and (name is None or (len(names) == 1 and getattr(config, role) is None))
        yield secrets.hide((is_own and config.name) or label), model, agent


def with_budget(case: Case, config: Config) -> Case:
    if not (caps := config.episode_budget.model_dump(exclude_none=True)):
        return case
    budget = case.spec.budget.model_copy(update=caps)
    return case.model_copy(update={"spec": case.spec.model_copy(update={"budget": budget})})


def _is_judged(case: Case, config: Config) -> bool:
    if config.evidence == "judge" and not for_a_judge(case).spec.goals:
        raise InputError(
            f"{case.spec.id} has no goal that a judge can be asked. Give one a `question`.", file=case.file
        )
    return case.spec.judged or config.evidence == "judge"


def _needed(judges: Sequence[Model], cases: Sequence[Case]) -> Sequence[Model]:
    if not judges:
        message = f"{cases[0].spec.id} is graded by a judge. Give --judge NAME, or `judge:` in the config."
        raise InputError(message, code="missing_key")
    return judges


def selected(cases: Sequence[Case], selection: Selection, config: Config) -> Selected:
    declared = inventory(cases[0].spec.track)
    counts = declared.counts_in(cases[0].spec.exam)
    is_own = bool(selection.specs or selection.given) or any(case.spec.category not in counts for case in cases)
    if is_own:  # They are an inventory of their own.
        counts = {}
        for spec in {case.spec.id: case.spec for case in cases}.values():
            counts[spec.category] = counts.get(spec.category, 0) + spec.cases
    is_custom = is_own or config.episode_budget.model_dump(exclude_none=True)
    return Selected(
        version=declared.version,
        split=cases[0].split,
        suite="custom" if is_custom else selection.suite or "full",
        hash=digest(sorted(case.hash for case in cases)),
        counts=counts,
    )
