"""The types that describe a stored run and its episodes, and the archive that they are read from."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import lru_cache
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

PromptStyle = Literal["still", "motion", "instruction-first"]
"""How a generator's prompts are worded.

`still` asks for the picture after the action, and `motion` for the action as it happens. Both open with the action.
`instruction-first` puts the instruction, unchanged, before the action. It is the style of a stored run that names none.
"""

Status = Literal["running", "stopped", "finished"]


class RunBudget(Frozen):
    """The caps of a whole run."""

    usd: PositiveFloat | None = Field(default=None, description="The most dollars that the run may spend.")
    tokens: PositiveInt | None = Field(default=None, description="The most input and output tokens in the run.")


class Estimate(Frozen):
    """What some calls probably used."""

    calls: int = 0
    tokens: int = 0
    usd: float | None = 0.0
    """The cost in dollars, or None if one of the models has no price."""

    @classmethod
    def sum(cls, parts: Iterable["Estimate"]) -> Self:
        """Add estimates up. The cost is None if that of any part is."""
        listed = list(parts)
        costs = [part.usd for part in listed if part.usd is not None]
        return cls(
            calls=sum(part.calls for part in listed),
            tokens=sum(part.tokens for part in listed),
            usd=sum(costs) if len(costs) == len(listed) else None,
        )


class Unconfirmed(Frozen):
    """Everything that a run may have been billed for, beyond the usage that its events record."""

    charged: Estimate = Estimate()
    """The calls that failed midway, or that reported no usable count."""
    in_flight: Estimate = Estimate()
    """The calls that have been sent and not yet answered."""
    jobs: dict[str, Estimate] = {}
    """The jobs that were submitted and have not been collected, by id."""

    @property
    def total(self) -> Estimate:
        """The sum of all three kinds."""
        return Estimate.sum([self.charged, self.in_flight, *self.jobs.values()])


class Selected(Frozen):
    """Which cases a run planned to take."""

    version: int
    split: str
    suite: str
    hash: str
    counts: dict[str, int]
    """The inventory's number of cases in each category. These weight the indices."""


class RunInfo(Frozen):
    """The models, cases and settings that define a run. Only a run that is played by hand can gain cases."""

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
    """What the model reported about itself once it was loaded, such as the hash of its weights."""
    judge: JsonObject | None = None
    judge_version: str | None = None
    other_judges: tuple[JsonObject, ...] = ()
    """The settings of the judges after the first."""
    rubric: Rubric | None = None
    """The wording that the judges are given, or None if there is no judge."""
    judges_all: bool = False
    """Whether the judges also grade the checks that the specs leave to probes."""
    allow_partial: bool = False
    episode_budget: JsonObject = {}
    screen: Viewing = Field(default=Viewing(), exclude_if=lambda screen: screen == Viewing())
    memory_suite: str | None = Field(default=None, exclude_if=lambda suite: suite is None)
    """The exam's name, if it is one suite of its track."""
    agent: JsonObject | None = Field(default=None, exclude_if=lambda agent: agent is None)
    """The settings of an agent that works with the generator: the pilot's agent, or a reviser."""
    options: JsonObject = Field(default={}, exclude_if=lambda options: not options)
    """The options of its exam. `ExamOptions.of` parses them."""
    prompts: PromptStyle = Field(default="instruction-first", exclude_if=lambda style: style == "instruction-first")
    """The style of a generator's prompts. A run keeps it when it is resumed."""
    config_file: str | None = None
    config: JsonObject = {}
    """The config file as it was written. `resume` uses it to tell what has changed in the file."""

    def without_secrets(self) -> Self:
        """Return a copy with a marker in place of every secret in a name, a tag or a setting.

        The secrets are also remembered, so that no later message shows them.
        """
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
        """How the agent is shown screens.

        A screenshot that the agent's `context` would shrink is shrunk beforehand, so that its points can be mapped back
        to the screen.
        """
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
    """What the whole run may have been billed for so far. It is updated during the launch. Format 1 has none."""
    stop_code: StopCode | None = Field(default=None, exclude_if=lambda code: code is None)
    changed: JsonObject = Field(default={}, exclude_if=lambda changed: not changed)
    """The settings that overrode the config's: the address from --base-url, or a judge's raised `max_tokens`."""


class StoredRun(Frozen):
    """A run as the store lists it."""

    id: str
    created: str
    status: Status
    reason: str | None
    info: RunInfo


_recent_digest = lru_cache(maxsize=1024)(digest)


class EpisodeKey(Frozen):
    """What identifies one attempt at an episode."""

    run: str
    case: str
    variant: str | None = None
    """The name of a further episode that an exam asked for, or None for the case's original episode."""
    repeat: int = 1
    attempt: int = 1
    """The number of the attempt. It rises when stored steps cannot be continued and the episode starts over."""
    parent: str | None = None
    """The id of the episode that this one branches from, if any."""
    shared_steps: int = 0
    """How many of the parent's first steps it shares."""

    @property
    def id(self) -> str:
        """The id under which the attempt is stored."""
        return _recent_digest(self.run, self.case, self.variant, self.repeat, self.attempt)[:16]


class Grading(Frozen):
    """A grade, with when and by which version of the grader it was given."""

    time: str
    grader: str
    grade: Grade


class StoredEpisode(Frozen):
    """An episode as the store lists it."""

    key: EpisodeKey
    grade: Grade | None
    """The latest grade, or None while the episode is unfinished."""
    grader: str | None

    @property
    def order(self) -> tuple[str, str, int]:
        """The key by which reports sort episodes."""
        return self.key.case, self.key.variant or "", self.key.repeat


class CallsOfKind(NamedTuple):
    """The highest cost and token count among some calls, and the totals of those whose cost is unknown."""

    most_usd: float
    most_tokens: int
    unpriced_calls: int
    unpriced_input_tokens: int
    unpriced_output_tokens: int


class Spent(Frozen):
    """The totals of the calls that a run or an episode has recorded."""

    calls: int = 0
    failed_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    usd: float | None = 0.0
    """The cost in dollars, or None if the cost of any call is unknown."""
    priced_calls: int = 0
    priced_usd: float = 0.0
    served: tuple[str, ...] = ()
    """The model names that servers reported."""


class Archive(Protocol):
    """A read-only source of runs, such as a store or an audit bundle."""

    @property
    def blobs(self) -> BlobStore:
        """Where its frames, clips and files are kept."""

    def runs(self) -> list[StoredRun]:
        """Return all runs, oldest first."""

    def launches(self, run: str) -> list[Launch]:
        """Return a run's launches, oldest first."""

    def cases(self, run: str) -> list[Case]:
        """Return the cases that a run planned."""

    def episodes(self, run: str) -> list[StoredEpisode]:
        """Return the latest attempt at each of a run's episodes, with its latest grade."""

    def spent(self, run: str) -> Spent:
        """Return the totals of a run's calls."""

    def record(self, key: EpisodeKey, case: Case) -> Record:
        """Return an episode's record, including the events that it shares with a parent."""

    def reading(self, evidence: str, reader: str, kind: type[M]) -> M | None:
        """Return the reading that is stored under an evidence hash and a reader version, or None."""

    def revisions(self) -> dict[str, tuple[int, ...]]:
        """Return for each run some numbers that change whenever it gains an episode or a grading."""


def now() -> str:
    """Return the current time in UTC, in the form in which it is stored."""
    return datetime.now(UTC).isoformat(timespec="microseconds")


def run_named(name: str, ids: Sequence[str]) -> str:
    """Return the run id that a name stands for: the id itself, a unique prefix of it, or `latest`.

    `ids` is sorted oldest first. Raises `InputError` if the name matches no run, or several.
    """
    matches = ids[-1:] if name == "latest" else [run for run in ids if name and run.startswith(name)]
    if len(matches) > 1:
        raise InputError(f"{name!r} could be any of these runs: {', '.join(matches)}", code="unknown_run")
    if not matches:
        raise InputError(unknown("run", name, [*ids, "latest"] if ids else []), code="unknown_run")
    return matches[0]
