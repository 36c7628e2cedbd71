"""The schema of a spec, which describes a family of cases.

A spec gives the initial condition, the permitted actions, the change that is required, the state that is protected, and
the evidence that these are graded on.
"""

import re
from collections.abc import Container, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from .base import EvidenceKind, Frozen, JsonObject
from .camera import CameraMove
from .errors import InputError, unknown
from .plugins import exam_entries, load_exam

_TOKEN = re.compile(
    r"""[bB]?[rR](?:\"\"\".*?\"\"\"|'''.*?'''|"[^"]*"|'[^']*')"""
    r"""|[bB]?(?:\"\"\"(?:\\.|.)*?\"\"\"|'''(?:\\.|.)*?'''|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
    r"|//[^\n]*|\d[\w.]*|\w+|[=!<>]=|&&|\|\||\S",
    re.DOTALL,
)

Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]*$", max_length=64)]
RegionName = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]*$", max_length=64)]
PhotoBox = tuple[NonNegativeInt, NonNegativeInt, PositiveInt, PositiveInt]
Form = Literal["at_end", "always", "ever", "never", "at_step", "by_step", "in_order", "facts"]
"""The time forms of a check, which say at which steps its condition must hold."""
FORMS: tuple[Form, ...] = ("at_end", "always", "ever", "never", "at_step", "by_step", "in_order", "facts")
CheckKind = Literal["effect", "preservation", "shared-state", "rule"]
MAX_SCRIPT_STEPS, MAX_STEP_SECONDS = 10_000, 3600
MAX_CASES, MAX_ROWS = 10_000, 1_000_000
GRADING_KEYS = frozenset({"goals", "constraints", "metrics", "scoring", "evidence"})
"""The keys of a spec that only say how an episode is graded. `rescore --spec` may change them."""
OWN_METRICS = ("success", "steps", "valid_actions", "invalid_actions")
"""The metrics that every agent's episode has."""


def tokenize(source: str) -> list[str]:
    """Split a CEL expression into tokens, without its comments."""
    return [token for token in _TOKEN.findall(source) if not token.startswith("//")]


def with_plain_spaces(source: str) -> str:
    """Replace the no-break spaces that were pasted between tokens, and keep those inside strings."""
    return re.sub(f"({_TOKEN.pattern})|\u00a0", lambda found: found[1] or " ", source, flags=re.DOTALL)


Condition = Annotated[str, AfterValidator(with_plain_spaces)]


# The docstrings of the models below are part of the JSON Schema that editors show, so internal notes are comments.


# A condition, with the step at which or by which it must hold.
class Timed(Frozen):
    step: PositiveInt
    holds: str


class Check(Frozen):
    """A goal or a constraint, in exactly one time form. Under a judge its conditions are questions; otherwise, CEL."""

    id: Name
    at_end: Condition | None = None
    always: Condition | None = None
    ever: Condition | None = None
    never: Condition | None = None
    at_step: Timed | None = None
    by_step: Timed | None = None
    in_order: tuple[Condition, ...] | None = Field(default=None, min_length=2)
    facts: Literal["change", "stay"] | None = Field(
        default=None, description="For short: the facts that a step changes must change; the others must stay."
    )
    progress: Condition | None = Field(
        default=None, description="A number from 0 to 1 that gives a goal partial credit."
    )
    weight: PositiveFloat = 1.0
    evidence: EvidenceKind | None = None
    kind: CheckKind | None = Field(default=None, description="What a world-model check tests, for `audit graders`.")
    question: str | None = Field(default=None, description="The condition in words, for a judge that stands in.")

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if sum(getattr(self, form) is not None for form in FORMS) != 1:
            raise ValueError(f"a check needs exactly one of {', '.join(FORMS)}")
        return self

    @property
    def form(self) -> Form:
        """The name of the one time form that is set."""
        return next(form for form in FORMS if getattr(self, form) is not None)

    @property
    def timed(self) -> Timed | None:
        """The step and condition of an `at_step` or `by_step` check, or None for any other."""
        return self.at_step or self.by_step

    @property
    def conditions(self) -> tuple[str, ...]:
        """Its conditions: several for `in_order`, none for `facts`, and otherwise one."""
        if self.timed:
            return (self.timed.holds,)
        single = (self.at_end, self.always, self.ever, self.never)
        return self.in_order or tuple(condition for condition in single if condition is not None)


class EpisodeLimits(Frozen):
    """Limits on one episode. Time spent waiting for a provider does not count."""

    steps: PositiveInt = 100
    tokens: PositiveInt | None = None
    seconds: PositiveFloat | None = None


# One step of a script that is written out in the spec.
class ScriptStep(Frozen):
    action: JsonObject | None = Field(default=None, description="Such as {name: flag, cell: C4}.")
    prompt: str | None = Field(default=None, description="Replaces the environment's words for the action.")
    seconds: PositiveFloat = Field(default=2.0, le=MAX_STEP_SECONDS)
    camera: CameraMove | None = Field(
        default=None,
        exclude_if=lambda move: move is None,
        description="On a photo: the step moves the camera, and does nothing else. Such as {yaw: -40}.",
    )

    @model_validator(mode="after")
    def _action_or_camera(self) -> Self:
        if self.action and self.camera:
            raise ValueError("`camera` is for a step on a photo. An environment moves its camera by its actions")
        return self


class Recipe(Frozen):
    """A script that the environment writes for each seed."""

    recipe: str
    steps: PositiveInt = Field(le=MAX_SCRIPT_STEPS)
    up_to: PositiveInt | None = Field(
        default=None, le=MAX_SCRIPT_STEPS, description="Each case draws its length from `steps` to this."
    )
    seconds: PositiveFloat = Field(default=2.0, le=MAX_STEP_SECONDS)

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.up_to is not None and self.up_to < self.steps:
            raise ValueError("`up_to` is less than `steps`")
        return self


class Level(Frozen):
    """What one level of a family changes in its spec."""

    cases: int = Field(default=0, ge=0, le=MAX_CASES, description="How many of the family's cases are at this level.")
    initial: JsonObject = Field(default={}, description="These keys replace those of the spec's `initial`.")
    budget: EpisodeLimits = Field(default=EpisodeLimits(), description="These limits replace the spec's.")


class Dataset(Frozen):
    """A table with one case in each row."""

    file: str = Field(description="A JSONL, JSON, CSV, TSV or Parquet file, relative to the spec.")
    cluster: str | None = Field(default=None, description="The column whose value related rows share.")
    attachments: tuple[str, ...] = Field(default=(), description="The columns that name pictures or videos to show.")
    reference: str = Field(default="answer", description="The column with a right reply, which the oracle gives.")

    @model_validator(mode="before")
    @classmethod
    def _from_short_forms(cls, data: object) -> object:
        if isinstance(data, dict) and isinstance(data.get("attachments"), str):
            return data | {"attachments": [data["attachments"]]}
        return {"file": data} if isinstance(data, str) else data


def level_id(family: str, level: int) -> str:
    """Return the id of the spec that one level of a family becomes."""
    return f"{family}/level-{level}"


class Spec(Frozen):
    """A family of cases. An exam that needs further keys subclasses it, and names the subclass in `Exam.spec_type`."""

    id: str = Field(pattern=r"^[a-z0-9][a-z0-9_-]*(/[a-z0-9][a-z0-9_-]*)*$", max_length=120)
    track: Name
    category: Name = Field(description="An agent category, or a world-model scenario.")
    cluster: str | None = Field(default=None, description="Related cases share one. By default, the spec's id.")
    per_cluster: PositiveInt | None = Field(
        default=None,
        exclude_if=lambda count: count is None,
        description="So many cases in a row share a world, such as a home, and are a cluster of their own.",
    )
    cases: int = Field(default=1, ge=1, le=MAX_ROWS)
    dataset: Dataset | None = Field(
        default=None,
        exclude_if=lambda dataset: dataset is None,
        description="A file with one case in each row. It takes the place of `cases`.",
    )
    levels: dict[PositiveInt, Level] = Field(
        default={},
        exclude_if=lambda levels: not levels,
        description="The family's levels of difficulty, from 1 up. They take the place of `cases`.",
    )
    level: PositiveInt | None = Field(
        default=None, exclude_if=lambda level: level is None, description="The level of a spec that has only one."
    )

    environment: str | None = Field(default=None, description="A registered name, or my_file.py:MyClass.")
    initial: JsonObject = {}
    photo: str | None = Field(default=None, description="The first frame of a spec with no environment.")
    objects: dict[RegionName, PhotoBox] = Field(
        default={},
        exclude_if=lambda objects: not objects,
        description="With a photo and `evidence: probes`: what may move, each as [left, top, width, height].",
    )
    zones: dict[RegionName, PhotoBox | str] = Field(
        default={},
        exclude_if=lambda zones: not zones,
        description="Where objects may go: each a box, or the file of a mask in which the zone is white.",
    )

    instruction: str = Field(default="", description="The agent's task, or the words that follow each prompt's action.")
    actions: str = Field(default="default", description="One of the environment's action sets.")
    allowed: tuple[str, ...] | None = Field(default=None, description="By default, the whole set.")
    budget: EpisodeLimits = EpisodeLimits()
    script: Recipe | tuple[ScriptStep, ...] | None = None

    goals: tuple[Check, ...] = Field(default=(), description="At least one, unless the exam does the scoring.")
    constraints: tuple[Check, ...] = ()
    scoring: Literal["strict", "graded"] | None = Field(
        default=None, description="By default, graded if any goal has a progress or a weight."
    )
    metrics: dict[Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$", max_length=64)], Condition] = Field(
        default={},
        exclude_if=lambda metrics: not metrics,
        description="Numbers to report beside an agent's score, each worked out after the last step.",
    )
    evidence: EvidenceKind | None = Field(default=None, description="By default: state, probes, or for a photo, judge.")

    oracle: str = Field(default="oracle", description="The environment's play that solves these cases.")
    shortcuts: tuple[str, ...] = Field(default=(), description="Tempting plays that must earn almost nothing.")

    credit: str | None = Field(
        default=None,
        exclude_if=lambda credit: credit is None,
        description="A sentence that says who made these cases. Reports show it.",
    )
    benchmark: Name | None = Field(
        default=None,
        exclude_if=lambda benchmark: benchmark is None,
        description="The installed benchmark that these cases are part of. `--benchmark` sets it.",
    )

    @model_validator(mode="after")
    def _cases_fit(self) -> Self:
        if self.dataset and self.levels:
            raise ValueError("a spec with `levels` has no `dataset`")
        if self.cases > MAX_CASES and not self.dataset:
            raise ValueError(f"`cases` is over the limit of {MAX_CASES:,}")
        return self

    @model_validator(mode="after")
    def _is_scored_one_way(self) -> Self:
        has_goals = load_exam(self.exam).has_goals
        if self.checks and not has_goals:
            raise ValueError(f"`{self.exam}` does the scoring, so this spec has no goals or constraints")
        if has_goals and not self.goals:
            raise ValueError("`goals` is missing: a spec needs at least one")
        return self

    @model_validator(mode="after")
    def _levels_fit(self) -> Self:
        if (self.levels or self.level) and (self.is_generated or not self.is_played):
            raise ValueError("only an agent spec has levels")
        if not self.levels:
            return self
        if given := sorted(self.model_fields_set & {"cases", "level"}):
            raise ValueError(f"a spec with `levels` has no `{given[0]}`. Give each level its number of `cases`")
        if not 1 <= sum(level.cases for level in self.levels.values()) <= MAX_CASES:
            raise ValueError(f"the `cases` of the levels must add up to a number from 1 to {MAX_CASES:,}")
        return self

    def at_level(self, number: int) -> Self:
        """Return one level of this family as a spec of its own, with as many cases as the whole family has.

        A family's levels are one cluster, unless `per_cluster` makes each of their worlds one.
        """
        level = self.levels[number]
        changes = {
            "id": level_id(self.id, number),
            "cluster": None if self.per_cluster else self.cluster or self.id,
            "cases": sum(each.cases for each in self.levels.values()),
            "levels": {},
            "level": number,
            "initial": self.initial | level.initial,
            "budget": self.budget.model_copy(update=level.budget.model_dump(exclude_unset=True)),
        }
        return self.model_copy(update=changes)

    def definition(self, *, exclude_defaults: bool = False) -> JsonObject:
        """Return what defines this spec's cases. That is not their number, their credit or the name of their file."""
        left_out: Any = {"cases": True, "credit": True, "dataset": {"file"}}
        return self.model_dump(mode="json", exclude_defaults=exclude_defaults, exclude=left_out)

    @property
    def family(self) -> str:
        """The id of the spec that this one is a level of, or else its own id."""
        return self.id.removesuffix(level_id("", self.level)) if self.level else self.id

    @property
    def exam(self) -> str:
        """The name of the exam that takes this spec."""
        return exam_of_spec(self.track, type(self).__pydantic_fields__)

    @property
    def is_played(self) -> bool:
        """Whether an agent chooses its actions, and not a script."""
        return bool(load_exam(self.exam).actor == "agent")

    @property
    def is_generated(self) -> bool:
        """Whether a generator answers its actions, and not the environment itself."""
        return bool(load_exam(self.exam).world == "generator")

    @property
    def photo_is_output(self) -> bool:
        """Whether the photo came from the model under test. If so, it is not part of a case's hash."""
        return False

    @property
    def checks(self) -> tuple[Check, ...]:
        """The goals, followed by the constraints."""
        return self.goals + self.constraints

    @property
    def graded(self) -> bool:
        """Whether the goals give partial credit."""
        partial = any(goal.progress is not None or goal.weight != 1 for goal in self.goals)
        partial = partial or any(self.evidence_for(goal) == "function" for goal in self.goals)
        return partial if self.scoring is None else self.scoring == "graded"

    @property
    def reads_photo(self) -> bool:
        """Whether probes read frames against this spec's own photo, with no shadow to say what is true."""
        is_probed = any(self.evidence_for(check) == "probes" for check in self.checks)
        return bool(self.photo) and load_exam(self.exam).reads_photos and is_probed

    @property
    def judged(self) -> bool:
        """Whether grading it needs a judge."""
        needs_one = bool(self.photo) and not self.reads_photo
        return needs_one or any(self.evidence_for(check) == "judge" for check in self.checks)

    def evidence_for(self, check: Check) -> EvidenceKind:
        """Return what a check is graded on: its own `evidence`, or else the spec's, or else the default."""
        default: EvidenceKind = "state" if not self.is_generated else "probes" if self.environment else "judge"
        return check.evidence or self.evidence or default

    def conditions_on(self, evidence: EvidenceKind) -> list[str]:
        """Return the conditions of the checks that are graded on one kind of evidence, each once."""
        checks = (check for check in self.checks if self.evidence_for(check) == evidence)
        return list(dict.fromkeys(condition for check in checks for condition in check.conditions))

    def kind_of(self, check: Check) -> CheckKind:
        """Return what a world-model check tests: its own `kind`, or else the default for its place and form."""
        return check.kind or ("effect" if check in self.goals else "preservation" if check.facts else "rule")


def script_lengths(spec: Spec) -> set[int]:
    """Return the lengths that a spec's script can have."""
    script = spec.script or ()
    return {len(script)} if isinstance(script, tuple) else set(range(script.steps, (script.up_to or script.steps) + 1))


def exam_of_spec(track: str, keys: Container[str]) -> str:
    """Return the exam for a spec that has this track and these keys. Raises `InputError` if there is none.

    In a track of several suites, a spec has one key that is named after its suite.
    """
    entries = exam_entries()
    if track in entries and entries[track].track == track:
        return track
    suites = [entry.name for entry in entries.values() if entry.track == track]
    if not suites:
        raise InputError(unknown("track", track, {entry.track for entry in entries.values()}), code="unknown_name")
    named = [suite for suite in suites if suite in keys]
    if len(named) != 1:
        choices = ", ".join(f"`{suite}`" for suite in suites)
        raise InputError(f"a spec of the {track} track has exactly one of {choices}", code="bad_spec")
    return named[0]


def spec_class(data: object) -> type[Spec]:
    """Return the class that parses a spec's data. Raises `InputError` if its exam is not installed."""
    if not isinstance(data, Mapping):
        return Spec
    # Without a track, an exam's own key still says which it is, so that the error is about the track and not that key.
    by_key = next((name for name in exam_entries() if name in data), None)
    exam = exam_of_spec(data["track"], data) if isinstance(data.get("track"), str) else by_key
    found: type[Spec] = load_exam(exam).spec_type if exam else Spec
    return found
