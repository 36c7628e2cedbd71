"""The types that describe a stored run and its episodes, and the archive that they are read from."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Literal, NamedTuple, Protocol, Self, TypeVar

from pydantic import BaseModel, Field, PositiveFloat, PositiveInt

from . import secrets
from .base import Frozen, JsonObject, StopCode, digest
from .case import Case
from .errors import InputError, unknown
from .grade import Grade, Rubric
from .observations import BlobStore
from .record import Record
from .screen import Viewing

M = TypeVar("M", bound=BaseModel)


class RunBudget(Frozen):
    """The caps of a whole run."""

    usd: PositiveFloat | None = Field(default=None, description="Dollars for the whole run.")
    tokens: PositiveInt | None = Field(default=None, description="Input and output tokens for the whole run.")


class Estimate(Frozen):
    """What some calls probably used."""

    calls: int = 0
    tokens: int = 0
    usd: float | None = 0.0
    """None if one of the models has no price."""

    @classmethod
    def sum(cls, parts: Iterable["Estimate"]) -> Self:
        listed = list(parts)
        costs = [part.usd for part in listed if part.usd is not None]
        return cls(
            calls=sum(part.calls for part in listed),
            tokens=sum(part.tokens for part in listed),
            usd=sum(costs) if len(costs) == len(listed) else None,
        )


class Unconfirmed(Frozen):
    """All that a run may have been billed for, beyond the usage that its events record."""

    charged: Estimate = Estimate()
    """Calls that failed midway, or that gave no usable count."""
    in_flight: Estimate = Estimate()
    jobs: dict[str, Estimate] = {}
    """By id, the jobs that were ordered and have not been collected."""

    @property
    def total(self) -> Estimate:
        return Estimate.sum([self.charged, self.in_flight, *self.jobs.values()])


PromptStyle = Literal["still", "motion", "instruction-first"]
"""`still` asks for the picture after the action, and `motion` for the action as it happens. Both open with the action.

`instruction-first` puts the instruction, unchanged, before the action. It is the style of a stored run that names none.
"""

Status = Literal["running", "stopped", "finished"]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


class Selected(Frozen):
    """Which cases a run set out to take."""

    version: int
    split: str
    suite: str
    hash: str
    counts: dict[str, int]
    """The inventory's cases by category, which weight the indices."""


class RunInfo(Frozen):
    """What makes a run what it is. It never changes."""

    track: str
    name: str
    control: bool
    group: str
    inventory: Selected
    repeats: int
    tags: dict[str, str]
    model: JsonObject
    """The agent's or the generator's settings, with every default written out."""
    identity: JsonObject
    """What the model said of itself once loaded, such as the hash of its weights."""
    judge: JsonObject | None = None
    judge_version: str | None = None
    other_judges: tuple[JsonObject, ...] = ()
    """Those that vote with `judge`."""
    rubric: Rubric | None = None
    """None if there is no judge."""
    judges_all: bool = False
    """Whether the judges grade what the specs leave to probes."""
    allow_partial: bool = False
    episode_budget: JsonObject = {}
    screen: Viewing = Field(default=Viewing(), exclude_if=lambda screen: screen == Viewing())
    memory_suite: str | None = Field(default=None, exclude_if=lambda suite: suite is None)
    """The exam's name, if it is one suite of its track."""
    agent: JsonObject | None = Field(default=None, exclude_if=lambda agent: agent is None)
    """The settings of one that works with the generator: the pilot's, or a reviser."""
    options: JsonObject = Field(default={}, exclude_if=lambda options: not options)
    """The options of its exam. `Options.of` parses them."""
    prompts: PromptStyle = Field(default="instruction-first", exclude_if=lambda style: style == "instruction-first")
    """The style of a generator's prompts. A run keeps it when it is resumed."""
    config_file: str | None = None
    config: JsonObject = {}
    """The file as it was written, by which `resume` tells what has changed in it."""

    def without_secrets(self) -> Self:
        """Return it with a marker in place of every secret in a name, a tag or a setting."""
        fields = {"name", "tags", "model", "judge", "other_judges", "agent", "config", "options"}
        written = self.model_dump(mode="json", include=fields)
        changed = {key: hidden for key, value in written.items() if (hidden := secrets.hide(value)) != value}
        return self.model_validate(dict(self) | changed) if changed else self

    @property
    def exam(self) -> str:
        """The name of the run's exam."""
        return self.memory_suite or self.track

    @property
    def has_second_judge(self) -> bool:
        """Whether the last of the judges only rereads, and has no vote."""
        return self.options.get("second_judge") is not None

    @property
    def viewing(self) -> Viewing:
        """A screenshot that the agent's `context` would shrink is shrunk beforehand, so that points map back."""
        context = (self.agent or self.model).get("context")
        sides = (self.screen.side, context.get("image_side") if isinstance(context, dict) else None)
        least = min((side for side in sides if isinstance(side, int) and side > 0), default=None)
        return self.screen.model_copy(update={"side": least})


class Launch(Frozen):
    """One start or resumption of a run."""

    time: str
    versions: dict[str, str]
    concurrency: int
    workers: int = Field(default=0, exclude_if=lambda workers: not workers)
    gpus: tuple[int, ...] = Field(default=(), exclude_if=lambda gpus: not gpus)
    on_cluster: bool = Field(default=False, exclude_if=lambda on: not on)
    budget: JsonObject
    prices: dict[str, str | None]
    """Where the price of each model came from."""
    unconfirmed: Unconfirmed | None = Field(default=None, exclude_if=lambda unconfirmed: unconfirmed is None)
    """For the whole run so far. It is kept up to date while this launch goes, and format 1 has none."""
    stop_code: StopCode | None = Field(default=None, exclude_if=lambda code: code is None)
    changed: JsonObject = Field(default={}, exclude_if=lambda changed: not changed)
    """The settings that were laid over the config's: the address from --base-url, or a judge's raised `max_tokens`."""


class StoredRun(Frozen):
    id: str
    created: str
    status: Status
    reason: str | None
    info: RunInfo


class EpisodeKey(Frozen):
    run: str
    case: str
    variant: str | None = None
    repeat: int = 1
    attempt: int = 1
    parent: str | None = None
    shared_steps: int = 0
    """How many of the parent's first steps it shares."""

    @property
    def id(self) -> str:
        return digest(self.run, self.case, self.variant, self.repeat, self.attempt)[:16]


class Grading(Frozen):
    time: str
    grader: str
    grade: Grade


class StoredEpisode(Frozen):
    key: EpisodeKey
    grade: Grade | None
    """The latest; None while the episode is unfinished."""
    grader: str | None

    @property
    def order(self) -> tuple[str, str, int]:
        """In which reports list episodes."""
        return self.key.case, self.key.variant or "", self.key.repeat


class CallsOfKind(NamedTuple):
    """The most that one of some calls used, and the totals of those whose cost is unknown."""

    most_usd: float
    most_tokens: int
    unpriced_calls: int
    unpriced_input_tokens: int
    unpriced_output_tokens: int


class Spent(Frozen):
    calls: int = 0
    failed_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    usd: float | None = 0.0
    """None if the cost of any call is unknown."""
    priced_calls: int = 0
    priced_usd: float = 0.0
    served: tuple[str, ...] = ()
    """The model names that servers gave."""


class Archive(Protocol):
    @property
    def blobs(self) -> BlobStore: ...

    def runs(self) -> list[StoredRun]: ...

    def launches(self, run: str) -> list[Launch]: ...

    def cases(self, run: str) -> list[Case]: ...

    def episodes(self, run: str) -> list[StoredEpisode]: ...

    def spent(self, run: str) -> Spent: ...

    def record(self, key: EpisodeKey, case: Case) -> Record: ...

    def reading(self, evidence: str, reader: str, kind: type[M]) -> M | None: ...

    def revisions(self) -> dict[str, tuple[int, ...]]:
        """By run: numbers that change whenever it gains an episode or a grading."""


def run_named(name: str, ids: Sequence[str]) -> str:
    """By its id, a unique prefix of it, or `latest`. The oldest of `ids` comes first."""
    matches = ids[-1:] if name == "latest" else [run for run in ids if name and run.startswith(name)]
    if len(matches) > 1:
        raise InputError(f"{name!r} could be any of these runs: {', '.join(matches)}", code="unknown_run")
    if not matches:
        raise InputError(unknown("run", name, [*ids, "latest"] if ids else []), code="unknown_run")
    return matches[0]
