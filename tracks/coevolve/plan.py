"""Reads the config of an experiment, chooses its cases and builds its models. Bad input is refused here."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dualexam.core import Case, InputError, Shadow
from dualexam.core.base import JsonObject, digest, hash_of
from dualexam.core.exam import exam_named
from dualexam.core.plugins import running_plugin
from dualexam.loading.config import ConfigSource, Model, Role, read_config, written_models
from dualexam.loading.selection import Selection, select
from dualexam.loading.yaml_file import Document
from dualexam.providers.generators.session import close_plugin
from dualexam.runtime.models import prepared
from dualexam.runtime.plan import unrunnable

from .exam import CoevolveOptions, Design
from .learners import METHODS

TRACKS = ("agent", "wm", "pilot")
"""The exams whose tests every arm takes."""
_KEYS = ("name", "agent", "generator", "coevolve")


@dataclass(frozen=True)
class Plan:
    """An experiment before it starts."""

    name: str
    design: Design
    models: Mapping[Role, Model]
    cases: Mapping[str, Sequence[Case]]
    """The cases of each track. Tests and training take them in splits of their own."""

    def tests(self, track: str, seed: int) -> list[Case]:
        """Return the cases on which every arm of a seed is tested after every round."""
        return [case.model_copy(update={"split": f"test-{seed}"}) for case in self.cases[track]]

    @property
    def tasks(self) -> list[Case]:
        """One case of each spec of the agent track. Training draws new cases of these specs."""
        return list({case.spec.id: case for case in self.cases["agent"]}.values())

    def to_imagine(self, played: Case) -> Case:
        """Return the case of an imagined episode that starts where a real one did.

        If the probes give the rewards, it has the goals of the pilot's spec for the same task.
        """
        if self.design.imagined_reward == "generator":
            return played
        twin = next((case for case in self.cases["pilot"] if _world_of(case) == _world_of(played)), None)
        if twin is None:
            problem = f"the probes reward the goals of a pilot's spec, and {played.spec.id} has none"
            raise InputError(f"{problem} with the same `environment`, `initial`, `actions` and `allowed`")
        # The spec's id, the split and the number decide the seed, and so the start.
        spec = twin.spec.model_copy(update={"id": played.spec.id, "per_cluster": played.spec.per_cluster})
        return twin.model_copy(update={"spec": spec, "split": played.split, "index": played.index})

    def build(self, role: Role, closing: ExitStack) -> tuple[Any, bytes]:
        """Return a prepared model and its starting weights. `closing` closes the model."""
        model = self.models[role]
        built, _ = prepared(model, [case for cases in self.cases.values() for case in cases])
        closing.callback(close_plugin, built)
        with model.document.at(role), running_plugin():
            if role == "generator" and not hasattr(built, "abilities"):
                raise InputError("the generator declares no `abilities`", code="bad_plugin")
            weights = saved(built)
            built.load(weights)
            if saved(built) != weights:
                raise InputError(f"the {role} saves other bytes than it has just loaded", code="bad_plugin")
        return built, weights

    def manifest(self, weights: Mapping[Role, bytes]) -> JsonObject:
        """Return all on which a task's result depends besides its own inputs. Rounds and seeds can be added later."""
        manifest = self.design.model_dump(mode="json", exclude={"specs", "cases", "rounds", "seeds"})
        for role, model in self.models.items():
            manifest[f"{role} weights"] = hashlib.sha256(weights[role]).hexdigest()
            manifest[f"{role} settings"] = digest(model.settings.model_dump(mode="json", exclude={"provider", "model"}))
            manifest[f"{role} code"] = hash_of(model.file) if model.file else model.settings.provider
        cases = [case for track in TRACKS for case in self.cases[track]]
        code = {hash_of(file) for case in {case.spec.id: case for case in cases}.values() for file in case.code_files}
        graders = {track: exam_named(track).grader_version for track in TRACKS}
        return manifest | {"cases": digest([case.hash for case in cases], sorted(code)), "graders": dict(graders)}


def make_plan(source: ConfigSource, overrides: Mapping[str, object]) -> Plan:
    """Return the plan that a config describes. `overrides` replace keys of its `coevolve`.

    Raises `InputError` if the config, its models or its cases do not fit the experiment.
    """
    config, document = read_config(source)
    if others := [key for key in document.data if key not in _KEYS]:
        raise document.error((others[0],), f"`{others[0]}` means nothing to `dualexam coevolve`", "unknown_key")
    if missing := [key for key in _KEYS[1:] if document.data.get(key) is None]:
        raise document.error((), f"this config has no `{missing[0]}`", "missing_key")
    written = CoevolveOptions.of(config.options).model_dump()["coevolve"]
    design = Document(None).parse(Design, written | dict(overrides))
    name = config.name or (document.path.stem if document.path else "experiment")
    if not re.fullmatch(r"\w[\w .-]{0,99}", name):
        raise document.error(("name",), "the name is a folder's, so use at most 100 letters, digits, spaces and dashes")

    roles: tuple[Role, ...] = ("agent", "generator")
    models = {role: written_models(role, config, document)[0] for role in roles}
    for role, model in models.items():
        if lacking := [method for method in METHODS[role] if not hasattr(model.kind, method)]:
            problem = f"this {role} cannot update itself, since it lacks the methods {', '.join(lacking)}"
            raise document.error((role,), problem, "bad_plugin")

    beside = document.path.parent if document.path else Path()
    with document.at("coevolve"):
        chosen = select(
            Selection(cases=design.cases, specs=[beside / Path(each).expanduser() for each in design.specs])
        )
        plan = Plan(name, design, models, {track: [c for c in chosen if c.spec.exam == track] for track in TRACKS})
        _check_cases(plan, chosen)
    return plan


def saved(model: Any) -> bytes:
    """Return a model's weights. Raises `InputError` if its `save` gives anything but bytes."""
    if not isinstance(weights := model.save(), bytes):
        raise InputError(f"{type(model).__name__}.save must return bytes", code="bad_plugin")
    return weights


def _check_cases(plan: Plan, chosen: Sequence[Case]) -> None:
    if empty := [track for track, cases in plan.cases.items() if not cases]:
        raise InputError(f"the tests need cases of each of {', '.join(TRACKS)}, and there is none of {empty[0]}")
    for case in {case.spec.id: case for case in chosen}.values():
        if case.spec.exam not in TRACKS:
            raise InputError(f"{case.spec.id} is of none of the tracks {', '.join(TRACKS)}")
        if case.photo or case.spec.judged or not issubclass(case.environment, Shadow):
            raise InputError(f"{case.spec.id} needs an environment that gives true frames, and must need no judge")
        if not case.environment.has_seeds:
            raise InputError(f"{case.spec.id} is the same at every seed, so its tests would be trained on")
    if lacking := unrunnable(chosen):
        name, reason = next(iter(lacking.items()))
        raise InputError(f"{name} cannot run here: {reason}", code="missing_dependency")
    first, *others = plan.tasks
    if unlike := [case for case in others if case.actions != first.actions]:
        raise InputError(f"an agent learns one set of actions, but {first.spec.id} and {unlike[0].spec.id} have two")
    for case in plan.tasks:
        plan.to_imagine(case)


def _world_of(case: Case) -> tuple[object, ...]:
    return case.environment, case.spec.initial, case.actions
