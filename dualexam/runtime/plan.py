"""Turns a request into plans, each of which describes one run before it starts.

Whatever is wrong with the input is found here or in `models.py`, before anything is spent.
"""

import itertools
import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from ..core import Case, Exam, InputError, secrets
from ..core.base import JsonObject, digest
from ..core.exam import all_exams, exam_named
from ..core.runs import Selected
from ..core.screen import Viewing
from ..grading.judge import for_a_judge
from ..loading.config import (
    Config,
    ConfigSource,
    Distribution,
    Model,
    Role,
    Spending,
    choose,
    choose_judges,
    examples,
    parse_config,
    read_config,
    second_judge,
)
from ..loading.selection import Selection, command_of, select
from ..loading.specs import Inventory, inventory, shipped_headings
from ..loading.yaml_file import Document
from .episode import VERSION

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    """What a command or a script asks for. Options that are set override the configs."""

    selection: Selection
    names: Sequence[object] = ()
    """The models under test, each as its name or as an object."""
    configs: Sequence[ConfigSource] = ()
    judges: Sequence[str] = ()
    repeats: int | None = None
    concurrency: int | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    allow_partial: bool = False
    evidence: str | None = None
    agents: Sequence[object] = ()
    """The agents that work with each generator: the pilot's agents, or revisers."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The exam's own options. A value that is a dict is merged into the config's."""
    distribution: Distribution | None = None
    spending: Spending = field(default_factory=Spending)


@dataclass(frozen=True)
class Plan:
    """One run before it starts: its cases, its settings, and its models, which are not yet built."""

    name: str
    cases: Sequence[Case]
    inventory: Selected
    model: Model
    judges: Sequence[Model]
    config: Config
    document: Document
    options: JsonObject
    """The options of its exam, with every default written out."""
    agent: Model | None = None
    """The agent that works with the generator, if there is one."""
    store_paths: Sequence[Path] = ()
    """The local files and folders that hold the store."""
    changed: JsonObject = field(default_factory=dict)
    """The settings in which flags or a resume override the config. They are recorded with the launch."""

    @property
    def private_paths(self) -> list[Path]:
        """The paths at which an outside agent could read this run's results, or the answers to its cases."""
        firsts = {case.spec.id: case for case in self.cases}.values()
        paths = [*self.store_paths, *(case.file for case in firsts)]
        for case in firsts:
            beside = case.file.parent
            paths += case.code_files
            paths += [beside / Path(case.spec.dataset.file).expanduser()] if case.spec.dataset else []
            paths += (
                beside / Path(each).expanduser() for each in case.environment.data_files(case.spec.initial, beside)
            )
        return paths

    @property
    def exam(self) -> Exam:
        """The exam that its cases belong to."""
        return exam_named(self.cases[0].spec.exam)

    @property
    def models(self) -> list[Model]:
        """The model under test, then the judges, and then any agent that works with the generator."""
        return [self.model, *self.judges, *filter(None, [self.agent])]

    def unrunnable(self) -> dict[str, str]:
        """Return what this machine lacks, by the id of each of the plan's cases that it cannot run."""
        return unrunnable(self.cases)


def unrunnable(cases: Sequence[Case]) -> dict[str, str]:
    """Return what this machine lacks, by the id of each case that it cannot run."""
    lacking = {kind: "; ".join(kind.missing()) for kind in {case.environment for case in cases}}
    return {case.id: lacking[case.environment] for case in cases if lacking[case.environment]}


def tested_role(exam: Exam) -> Role:
    """Return the role of the model that a run of this exam is stored under."""
    return "generator" if exam.world == "generator" else "agent"


def make_plans(request: Request) -> list[Plan]:
    """Return a plan for each config and model of a request. Raises `InputError` if the request is wrong.

    If only some of the cases need a judge, there are two plans instead, to keep their scores apart.
    """
    read = [read_config(source, request.spending.base_url) for source in request.configs] or [
        (Config(), Document(None))
    ]
    cases = select(request.selection)
    exam, plans = exam_named(cases[0].spec.exam), []
    base_url = request.spending.base_url
    changed: JsonObject = {"base_url": secrets.hide(base_url)} if base_url else {}
    for written, document in read:
        if document.path:
            is_shipped = any(document.path == path for path, _ in examples().values())
            log.info("Config: %s%s", "the shipped example " if is_shipped else "", document.path.resolve())
        config = _overridden(written, request)
        _check_fit(config, document, exam)
        options = config.options_for(exam)
        for label, model, agent in _model_pairs(request, config, document, exam):
            exam.check_model(model.settings, options)
            url_is_taken = model.is_hosted or (agent and agent.is_hosted)
            named_judges = choose_judges(config, document, request.judges, None if url_is_taken else base_url)
            for judged in (False, True):
                if part := [with_budget(case, config) for case in cases if _is_judged(case, config) == judged]:
                    is_wanted = judged if exam.judge_use == "needed" else bool(request.judges or config.judge)
                    judges = _require_judges(named_judges, part) if is_wanted else ()
                    if isinstance(second := options.get("second_judge"), dict | str) and second:
                        judges = [*judges, second_judge(second, document, judges, None if url_is_taken else base_url)]
                    chosen = selected(part, request.selection, config)
                    plans.append(
                        Plan(label, part, chosen, model, judges, config, document, options, agent, changed=changed)
                    )
    if base_url and not any(model.is_hosted for plan in plans for model in plan.models):
        raise InputError("--base-url is for a hosted model, and this run has none")
    return plans


def with_budget(case: Case, config: Config) -> Case:
    """Return the case with the config's `episode_budget` in place of its spec's limits."""
    if not (caps := config.episode_budget.model_dump(exclude_none=True)):
        return case
    budget = case.spec.budget.model_copy(update=caps)
    return case.model_copy(update={"spec": case.spec.model_copy(update={"budget": budget})})


def selected(cases: Sequence[Case], selection: Selection, config: Config) -> Selected:
    """Return the description of a run's cases that is stored with it."""
    declared = inventory(cases[0].spec.exam)
    counts = declared.counts
    is_own = any([selection.specs, selection.given, selection.benchmark])
    is_own = is_own or any(case.spec.category not in counts for case in cases)
    if is_own:  # A user's own specs form an inventory of their own.
        counts = {}
        taken = Counter(case.spec.id for case in cases)
        for spec in {case.spec.id: case.spec for case in cases}.values():
            count = spec.cases if spec.family == spec.id else taken[spec.id]
            counts[spec.category] = counts.get(spec.category, 0) + count
    is_levelled = declared.levelled and not is_own and all(case.spec.level for case in cases)
    is_custom = is_own or config.episode_budget.model_dump(exclude_none=True)
    return Selected(
        version=declared.levelled.version if declared.levelled and is_levelled else declared.version,
        split=cases[0].split,
        suite="custom" if is_custom else _suite_of(cases, selection, declared),
        hash=digest(sorted(case.hash for case in cases)),
        counts=counts,
    )


def _suite_of(cases: Sequence[Case], selection: Selection, declared: Inventory) -> str:
    """Return the name of the set that shipped cases are part of: `full` for a whole inventory, by whatever name."""
    levels = {case.spec.level for case in cases}
    if levels == {None}:
        return selection.suite if selection.suite and declared.suites.get(selection.suite) != ("*",) else "full"
    if None in levels:
        return "custom"
    in_mix = {each.id: each.in_mix for each in shipped_headings()}
    if selection.level is None and all(case.index <= in_mix.get(case.spec.id, 0) for case in cases):
        return "full"
    return f"level {levels.pop()}" if len(levels) == 1 else "custom"


def _overridden(written: Config, request: Request) -> Config:
    """Return a config with the request's options in place of its own."""
    flags = {"repeats": request.repeats, "concurrency": request.concurrency, "evidence": request.evidence}
    overrides: dict[str, Any] = {key: value for key, value in flags.items() if value is not None}
    overrides |= dict(request.distribution or {}) | {"budget": request.spending.over(written.budget)}
    if "concurrency" not in written.model_fields_set:
        overrides.setdefault("concurrency", (request.distribution or written).default_concurrency)
    for key, value in request.options.items():
        own = written.options.get(key)
        overrides[key] = own | value if isinstance(own, dict) and isinstance(value, dict) else value
    return parse_config(Document(None), dict(written) | overrides | {"tags": {**written.tags, **request.tags}})


def _check_fit(config: Config, document: Document, exam: Exam) -> None:
    """Raise `InputError` if the config has a key that means nothing in this exam."""
    if exam.actor == "script" and config.episode_budget.model_dump(exclude_none=True):
        raise document.error(("episode_budget",), "a script has a fixed length: `episode_budget` is for agents")
    if exam.world == "generator" and config.screen != Viewing():
        raise document.error(("screen",), "a generator is shown frames as they are: `screen` is for agents")
    if exam.world == "environment" and config.evidence:
        raise document.error(("evidence",), "a judge grades an agent only where a spec has `evidence: judge`")
    if config.evidence and not exam.judge_may_replace_probes:
        allowed = (f"`dualexam {command_of(each.name)}`" for each in all_exams() if each.judge_may_replace_probes)
        raise document.error(("evidence",), f"only in {' and '.join(allowed)} can a judge stand in for the probes")


def _model_pairs(
    request: Request, config: Config, document: Document, exam: Exam
) -> Iterator[tuple[str, Model, Model | None]]:
    """Yield each run's name, the model under test, and the agent that works with it, if any."""
    role, is_coupled = tested_role(exam), (exam.actor, exam.world) == ("agent", "generator")

    def named(role: Role, name: object, base_url: str | None) -> tuple[str, Model]:
        if (model := choose(role, config, document, name, base_url)) is None:
            problem = f"this config has no `{role}`" if request.configs else f"no {role} is named"
            raise document.error((), f"{problem}. Give --{role} NAME, or a --config that has one.", "missing_key")
        own = ":".join(filter(None, [Path(model.settings.provider).name, model.settings.model]))
        return name if isinstance(name, str) else own, model

    may_have_agent = is_coupled or not exam.has_goals
    wants_controls = role == "generator" and config.generator is None and (config.agent is None or may_have_agent)
    names: Sequence[object] = request.names or (exam.default_generators if wants_controls else ()) or ([None])
    agents: Sequence[object] = request.agents or ["oracle" if is_coupled and config.agent is None else None]
    is_revised = exam.has_reviser(config.options_for(exam)) and bool(request.agents or config.agent)
    for name, partner in itertools.product(names, agents):
        label, model = named(role, name, request.spending.base_url)
        if is_coupled and model.settings.provider == "folder":
            raise InputError("frames that were made beforehand cannot answer an agent. Run your model as `command:`.")
        agent = None
        if is_coupled or is_revised:
            agent_label, agent = named("agent", partner, None if model.is_hosted else request.spending.base_url)
            label = f"{agent_label} in {label}" if is_coupled else f"{label} revised by {agent_label}"
        if is_revised and agent and agent.kind is None:
            raise InputError("a control cannot revise prompts. Name a model, or none for the rule-based reviser.")
        is_own = len(agents) == 1 and (name is None or (len(names) == 1 and getattr(config, role) is None))
        yield secrets.hide((is_own and config.name) or label), model, agent


def _is_judged(case: Case, config: Config) -> bool:
    if config.evidence == "judge" and not for_a_judge(case).spec.goals:
        raise InputError(
            f"{case.spec.id} has no goal that a judge can be asked. Give one a `question`.", file=case.file
        )
    return case.spec.judged or config.evidence == "judge"


def _require_judges(judges: Sequence[Model], cases: Sequence[Case]) -> Sequence[Model]:
    """Return the judges. Raises `InputError` if there are none."""
    if not judges:
        message = f"{cases[0].spec.id} is graded by a judge. Give --judge NAME, or `judge:` in the config."
        raise InputError(message, code="missing_key")
    return judges


def versions_of(plan: Plan) -> dict[str, str]:
    """Return the versions of dualexam and of the grader, and the hashes of the user's files that the models use."""
    files = {file.name: sha256(file.read_bytes()).hexdigest() for model in plan.models if (file := model.file)}
    files |= getattr(plan.model.settings, "hashes", dict)()
    return {"dualexam": VERSION, "grader": plan.exam.grader_version} | files
