"""What a spec must satisfy beyond its schema: it has to fit its track and its environment."""

import inspect
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypedDict, cast

from pydantic import BaseModel, create_model

from ..core import Action, Environment, Image, Shadow, Spec
from ..core.actions import ActionError, parse_action
from ..core.base import is_a
from ..core.case import allowed_actions
from ..core.errors import misspelt, unknown
from ..core.exam import exam_named
from ..core.plugins import load_function
from ..core.probes import OBJECT_STATES
from ..core.spec import OWN_METRICS, Check, Recipe
from .conditions import check_condition
from .yaml_file import Document, Place


def check_spec(
    spec: Spec,
    environment: type[Environment],
    document: Document,
    categories: Collection[str],
    columns: Mapping[str, Any] | None = None,
) -> None:
    """Check that a spec fits its exam, its environment and the columns of its dataset.

    Raises `InputError` at the first fault.
    """
    rules = _Rules(spec, environment, document, columns)
    rules.check_environment()
    if typo := misspelt("category", spec.category, categories):
        raise document.error(("category",), typo, "unknown_name")
    rules.check_world()
    rules.check_script()
    rules.check_metrics()
    if fault := exam_named(spec.exam).check_spec(spec, environment):
        raise document.error((spec.exam,), fault, "bad_spec")
    seen: set[str] = set()
    for group, checks in (("goals", spec.goals), ("constraints", spec.constraints)):
        for index, check in enumerate(checks):
            rules.require(check.id not in seen, (group, index, "id"), f"two checks have the id {check.id!r}")
            seen.add(check.id)
            rules.check_form(check, (group, index))
            rules.check_conditions(check, (group, index))


def check_regions(spec: Spec, photo: Image, masks: Mapping[str, Image], document: Document) -> None:
    """Raise `InputError` if a box does not lie within the photo, or a mask has another size."""
    size = f"the photo is {photo.width} × {photo.height}"
    for group, regions in (("objects", spec.objects), ("zones", spec.zones)):
        for name, box in regions.items():
            if not isinstance(box, str) and (box[0] + box[2] > photo.width or box[1] + box[3] > photo.height):
                reach = f"this box reaches to ({box[0] + box[2]}, {box[1] + box[3]})"
                raise document.error(
                    (group, name), f"{reach}, and {size}. A box is [left, top, width, height]", "bad_spec"
                )
            if group == "objects" and min(box[2:]) < max(photo.width, photo.height, 600) / 150:  # type: ignore[operator]
                raise document.error(
                    (group, name), f"this object is too small to be followed, since {size}", "bad_spec"
                )
    for name, mask in masks.items():
        if (mask.width, mask.height) != (photo.width, photo.height):
            raise document.error(("zones", name), f"this mask is {mask.width} × {mask.height}, and {size}", "bad_spec")


@dataclass
class _Rules:
    """The checks on one spec. Each method raises `InputError` with the line of the fault."""

    spec: Spec
    environment: type[Environment]
    document: Document
    columns: Mapping[str, Any] | None

    def require(self, holds: object, place: Place, message: str) -> None:
        """Raise unless `holds` is true."""
        if not holds:
            raise self.document.error(place, message, "bad_spec")

    def require_name(self, kind: str, name: str, valid: Any, *place: str | int) -> None:
        """Raise unless a name is among the valid ones."""
        if name not in valid:
            raise self.document.error(place, unknown(kind, name, valid), "unknown_name")

    def check_environment(self) -> None:
        """Check that the environment's class declares and implements all that it must."""
        kind, at = self.environment, ("environment",)
        if issubclass(kind, Shadow) and self.spec.is_generated:
            fix = "Set it to the model of the part of `State` that probes read"
            self.require(is_a(getattr(kind, "Seen", None), BaseModel), at, f"{kind.__name__} has no `Seen`. {fix}")
        sets, state = kind.action_sets.values(), getattr(kind, "State", None)
        are_actions = all(isinstance(each, tuple | list) and all(is_a(one, Action) for one in each) for each in sets)
        self.require(
            are_actions, at, f"{kind.__name__}.action_sets must hold tuples of Action classes, such as (Move,)"
        )
        self.require(isinstance(getattr(kind, "version", None), int), at, f"{kind.__name__} needs a whole `version`")
        self.require(is_a(state, BaseModel), at, f"{kind.__name__} needs `State`, a pydantic model")
        self.require(inspect.ismethod(kind.missing), at, f"{kind.__name__}.missing must be a classmethod")
        lacking = ", ".join(sorted(kind.__abstractmethods__))
        self.require(not lacking, at, f"{kind.__name__} lacks these methods: {lacking}")

    def check_world(self) -> None:
        """Check that the spec has the keys that its exam needs, and names only what its environment offers."""
        spec, environment = self.spec, self.environment
        if not spec.is_generated:
            self.require(spec.environment or spec.dataset, (), "an agent spec needs an `environment` or a `dataset`")
            message = "an environment shows its own observations, so its dataset has no `attachments`"
            self.require(not (spec.environment and spec.dataset and spec.dataset.attachments), ("dataset",), message)
        else:
            self.require(spec.environment or spec.photo, (), "a spec needs an `environment` or a `photo`")
            message = f"{spec.environment} has no probes and no true frames, so it cannot test a world model"
            self.require(issubclass(environment, Shadow), ("environment",), message)
            self.require(spec.scoring is None, ("scoring",), "only an agent spec chooses its `scoring`")
        if spec.is_played:
            asks_itself = spec.environment and environment.plain_reply
            self.require(spec.instruction or asks_itself, ("instruction",), "an agent spec needs an `instruction`")
            self.require(spec.script is None, ("script",), "only a world-model spec has a `script`")
        else:
            self.require(spec.script, ("script",), "a world-model spec needs a `script`")
        self.require(not (spec.environment and spec.photo), ("photo",), "give an `environment` or a `photo`, not both")
        for key in ("objects", "zones"):
            message = f"`{key}` is for a world-model spec with a `photo` and `evidence: probes`"
            self.require(spec.reads_photo or not getattr(spec, key), (key,), message)
        for name in spec.zones.keys() & OBJECT_STATES:
            self.require(
                False, ("zones", name), f"{name!r} is what an object outside the zones reads as, so rename this one"
            )
        self.document.parse(environment.Initial, spec.initial, "initial")
        self.require_name("action set", spec.actions, environment.action_sets, "actions")
        offered = [action.name for action in (*environment.action_sets[spec.actions], environment.finish)]
        for index, name in enumerate(spec.allowed or ()):
            self.require_name("action", name, offered, "allowed", index)
        self.require_name("play", spec.oracle, environment.offers("play"), "oracle")
        for index, name in enumerate(spec.shortcuts):
            self.require_name("play", name, environment.offers("play"), "shortcuts", index)

    def check_script(self) -> None:
        """Check the script's recipe or actions, and its length."""
        script = self.spec.script
        if isinstance(script, Recipe):
            self.require_name("recipe", script.recipe, self.environment.offers("recipe"), "script", "recipe")
            longest = script.up_to or script.steps
        else:
            longest = len(script or ())
            actions = allowed_actions(self.spec, self.environment)
            del actions["finish"]
            for index, step in enumerate(script or ()):
                if self.spec.photo:
                    holds = step.prompt and not step.action
                    self.require(holds, ("script", index), "a step on a photo has a `prompt` and no `action`")
                    continue
                self.require(step.action, ("script", index), "this step needs an `action`")
                try:
                    parse_action(step.action or {}, actions)
                except ActionError as error:
                    raise self.document.error(("script", index, "action"), str(error), "bad_spec") from None
        self.require(longest <= self.spec.budget.steps, ("script",), "the script is longer than `budget.steps`")

    def check_metrics(self) -> None:
        """Check the names and the expressions of the spec's metrics."""
        for name, source in self.spec.metrics.items():
            self.require(not self.spec.is_generated, ("metrics",), "only an agent spec has `metrics`")
            self.require(name not in OWN_METRICS, ("metrics", name), f"every episode already has the metric {name!r}")
            with self.document.at("metrics", name):
                check_condition(
                    source, self._scope(*self.spec.checks) | dict.fromkeys(("met", "broken"), list[str]), number=True
                )

    def check_form(self, check: Check, place: Place) -> None:
        """Check that a goal's or a constraint's time form, evidence and other keys fit together."""
        spec, is_goal, at = self.spec, place[0] == "goals", (*place, check.form)
        evidence = spec.evidence_for(check)
        needs_judge = spec.photo and not exam_named(spec.exam).reads_photos
        possible: tuple[str, ...] = ("judge",) if needs_judge else ("probes", "judge")
        if not spec.is_generated:
            possible = ("state", "files", *exam_named(spec.exam).evidence_on_answers)
        message = f"this spec's evidence can be {' or '.join(possible)}, not {evidence}"
        self.require(evidence in possible, (*place, "evidence") if check.evidence else ("evidence",), message)
        if is_goal:
            message = f"`{check.form}` holds when nothing is done, so it belongs under `constraints`"
            self.require(check.form not in ("always", "never") and check.facts != "stay", at, message)
        self.require(is_goal or check.facts != "change", at, "`facts: change` belongs under `goals`")
        self.require(
            not check.facts or not (spec.photo or spec.is_played), at, "`facts` needs an environment and a script"
        )
        kinds = {spec.evidence_for(other) for other in spec.checks if other.facts}
        self.require(not check.facts or len(kinds) == 1, at, "all the checks on `facts` need the same evidence")
        can_be_asked = evidence == "probes" and check.form not in ("facts", "in_order")
        message = "only a single condition on probes has a `question`"
        self.require(check.question is None or can_be_asked, (*place, "question"), message)
        self.require(evidence != "files" or check.at_end, at, "files are read once, so check them with `at_end`")
        if not spec.is_generated and evidence in ("judge", "function"):
            self.require(check.at_end, at, f"a {evidence} checks the final answer, so write it as `at_end`")
            self.require(not check.progress, (*place, "progress"), f"a check by a {evidence} has no `progress`")
        for key, given in (("progress", check.progress is not None), ("weight", check.weight != 1)):
            message = f"only a goal of a graded agent spec has a `{key}`"
            self.require(not given or (is_goal and not spec.is_generated and spec.graded), (*place, key), message)
        if check.timed:
            script = spec.script
            last = script.steps if isinstance(script, Recipe) else len(script) if script else spec.budget.steps
            self.require(check.timed.step <= last, at, f"step {check.timed.step} is past the last step, {last}")

    def check_conditions(self, check: Check, place: Place) -> None:
        """Type-check the CEL of a goal or a constraint."""
        if self.spec.evidence_for(check) == "judge":
            return
        scope = self._scope(check)
        with self.document.at(*place, check.form):
            if self.spec.evidence_for(check) == "function":
                load_function(check.conditions[0], beside=(self.document.path or Path()).resolve().parent)
                return
            for condition in check.conditions:
                check_condition(condition, scope)
        if check.progress is not None:
            with self.document.at(*place, "progress"):
                check_condition(check.progress, scope, number=True)

    def _scope(self, *checks: Check) -> dict[str, Any]:
        """Return the types of the variables that the conditions of these checks may use."""
        environment = self.environment
        scope: dict[str, Any] = {"step": int, "action": Any}
        state, typed_dict = environment.State, cast(Any, TypedDict)
        if self.columns:
            scope["row"] = typed_dict("Row", dict(self.columns))
        if self.spec.is_generated and issubclass(environment, Shadow):
            state, scope["truth"] = environment.Seen, environment.State
        elif len(environment.seats) == 1:
            scope["answer"] = environment.finish.model_fields["answer"].annotation
        else:
            scope["answer"] = Any
        if len(environment.seats) == 1:
            scope["action"] = _any_of(*allowed_actions(self.spec, environment).values())
        if any(self.spec.evidence_for(check) == "files" for check in checks):
            scope["files"] = dict[str, Any]
            scope |= {"findings": environment.Findings} if environment.Findings else {}
        return scope | dict.fromkeys(("state", "prev", "start"), state)


@cache
def _any_of(*actions: type[Action]) -> type:
    """Return the type of `action` in a condition. It has a name, and the arguments of every allowed action."""
    names: Any = (*(action.name for action in actions), "none", "invalid")
    arguments: dict[str, Any] = {key: (Any, None) for action in actions for key in action.model_fields}
    literal: Any = Literal
    return create_model("Action", name=(literal[names], ...), **arguments)
