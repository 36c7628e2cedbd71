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
    """The number of the step."""
    holds: str
    """The condition."""


class Check(Frozen):
    """A goal or a constraint, in exactly one time form. Under a judge its conditions are questions; otherwise, CEL."""

    id: Name
    """The check's name in reports."""
    at_end: Condition | None = None
    """A condition that must hold after the last step."""
    always: Condition | None = None
    """A condition that must hold after every step. Only a constraint can use it."""
    ever: Condition | None = None
    """A condition that must hold after at least one step."""
    never: Condition | None = None
    """A condition that must hold after no step. Only a constraint can use it."""
    at_step: Timed | None = None
    """A condition that must hold after one given step."""
    by_step: Timed | None = None
    """A condition that must hold after some step, up to a given one."""
    in_order: tuple[Condition, ...] | None = Field(default=None, min_length=2)
    """Conditions that must each hold at a later step than the one before."""
    facts: Literal["change", "stay"] | None = Field(
        default=None, description="For world models: the facts that a step changes must `change`, or the others `stay`."
    )
    progress: Condition | None = Field(
        default=None, description="An expression from 0 to 1 that gives a goal partial credit."
    )
    weight: PositiveFloat = 1.0
    """The goal's weight in a graded score."""
    evidence: EvidenceKind | None = None
    """What this check is graded on, in place of the spec's `evidence`."""
    kind: CheckKind | None = Field(default=None, description="What a world-model check tests, for `audit graders`.")
    question: str | None = Field(default=None, description="The condition as a question, for `--evidence judge`.")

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
    """The most turns in one episode."""
    tokens: PositiveInt | None = None
    """The most tokens in one episode."""
    seconds: PositiveFloat | None = None
    """The most seconds for one episode, not counting the time spent waiting for a provider."""


# One step of a script that is written out in the spec.
class ScriptStep(Frozen):
    action: JsonObject | None = Field(default=None, description="An action, such as {name: flag, cell: C4}.")
    prompt: str | None = Field(default=None, description="The prompt, in place of the environment's own words.")
    seconds: PositiveFloat = Field(default=2.0, le=MAX_STEP_SECONDS)
    """The length of the step."""
    camera: CameraMove | None = Field(
        default=None,
        exclude_if=lambda move: move is None,
        description="On a photo, a camera move such as {yaw: -40}. The step then does nothing else.",
    )

    @model_validator(mode="after")
    def _action_or_camera(self) -> Self:
        if self.action and self.camera:
            raise ValueError("`camera` is for a step on a photo. An environment moves its camera by its actions")
        return self


class Recipe(Frozen):
    """A script that the environment writes for each seed."""

    recipe: str
    """The name of one of the environment's recipes, which writes a script for each seed."""
    steps: PositiveInt = Field(le=MAX_SCRIPT_STEPS)
    """The number of steps."""
    up_to: PositiveInt | None = Field(
        default=None, le=MAX_SCRIPT_STEPS, description="Each case draws its length from `steps` to this."
    )
    seconds: PositiveFloat = Field(default=2.0, le=MAX_STEP_SECONDS)
    """The length of each step."""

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
    """`dataset: FILE` is short for this."""
    cluster: str | None = Field(default=None, description="The column whose value related rows share.")
    """Each such group then counts once in intervals. By default, every row is its own cluster."""
    attachments: tuple[str, ...] = Field(default=(), description="The columns that name pictures or videos to show.")
    """A cell holds one or more paths, relative to the file, or in Parquet a picture's bytes."""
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
    """The spec's name. Its cases are named `<id>/01`, `<id>/02` and so on."""
    track: Name
    """The track that takes these cases, such as `agent`, `wm`, `pilot` or `memory`."""
    category: Name = Field(description="An agent category, a world-model scenario, or a name of your own.")
    cluster: str | None = Field(default=None, description="A name that related specs share. The default is the id.")
    per_cluster: PositiveInt | None = Field(
        default=None,
        exclude_if=lambda count: count is None,
        description="The number of cases in a row that share a world, such as a home, and form a cluster.",
    )
    cases: int = Field(default=1, ge=1, le=MAX_ROWS)
    """The number of cases."""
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
    """Each number maps to what that level changes. All levels form one cluster, unless `per_cluster` is set."""
    level: PositiveInt | None = Field(
        default=None, exclude_if=lambda level: level is None, description="The level of a spec that has only one."
    )

    environment: str | None = Field(default=None, description="An environment's name, or `my_file.py:MyClass`.")
    initial: JsonObject = {}
    """The environment's settings."""
    photo: str | None = Field(default=None, description="The first frame of a spec with no environment.")
    objects: dict[RegionName, PhotoBox] = Field(
        default={},
        exclude_if=lambda objects: not objects,
        description="With a photo and `evidence: probes`, the box of each thing that may move.",
    )
    """A box is [left, top, width, height] in the photo's pixels, and should fit its object closely."""
    zones: dict[RegionName, PhotoBox | str] = Field(
        default={},
        exclude_if=lambda zones: not zones,
        description="The places that objects may reach. Each is a box, or a mask file in which the zone is white.",
    )

    instruction: str = Field(default="", description="The agent's task, or the words that follow each prompt's action.")
    actions: str = Field(default="default", description="One of the environment's action sets.")
    allowed: tuple[str, ...] | None = Field(default=None, description="The actions of that set that may be used.")
    """By default, all of them may be. `finish` is always allowed."""
    budget: EpisodeLimits = EpisodeLimits()
    """The limits on one episode."""
    script: Recipe | tuple[ScriptStep, ...] | None = None
    """The fixed steps that a generator must draw."""

    goals: tuple[Check, ...] = Field(default=(), description="The checks that say what must be achieved.")
    """At least one is required, except in the memory suites."""
    constraints: tuple[Check, ...] = ()
    """The checks that say what must not be harmed."""
    scoring: Literal["strict", "graded"] | None = Field(
        default=None, description="The default is `graded` if any goal has `progress` or `weight`, and else `strict`."
    )
    metrics: dict[Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$", max_length=64)], Condition] = Field(
        default={},
        exclude_if=lambda metrics: not metrics,
        description="Expressions whose values are reported beside an agent's score, by name.",
    )
    """They are evaluated after the last step, and may also read `met` and `broken`, which list the goals that passed
    and the constraints that failed. A value of `null` is left out of the mean.
    """
    evidence: EvidenceKind | None = Field(default=None, description="What the checks are graded on.")
    """The default is `state` for agents, `probes` for generators, and `judge` for a photo."""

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
