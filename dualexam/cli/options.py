"""The options that several commands share, alone and in groups."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, is_dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

from typer import Argument, Option

if TYPE_CHECKING:
    from ..core import Case
    from ..loading.selection import Selection

T = TypeVar("T")

RESULTS = Path("results")
MOST_GIGABYTES = 100.0
_SUITE_HELP = "The part of the inventory to take: full, or quick for a small budget. Agents also have hard and basic."
_BENCHMARK_HELP = "A known benchmark, in place of the shipped cases. `dualexam benchmarks` lists them."
_SPLIT_HELP = "Draw new cases of the same kind, with seeds that come from this private name."
_RUN_HELP = "A run's id or a prefix of it, latest, a config's name, or a tag KEY=VALUE."
_CONFIG_HELP = "A config file, or the file name of a shipped example. Each config is one run."
_OWN_CONFIG_HELP = "A config that gives the run its name, screen, tags and episode_budget."
_CASE_HELP = "Take the cases whose ids match, such as 'minesweeper/flags/*'. A spec's id stands for all its cases."
_SPEC_HELP = "Use your own spec, a Harbor task, or a folder of them, in place of the shipped specs."
_LIMIT_HELP = "Take only the first N cases, in a fixed order that mixes the categories."
_URL_HELP = "The server of the hosted model under test, or else of the hosted agent or judge beside it."
_PARTIAL_HELP = "Mark the cases that this machine cannot run as unsupported, and run the others."

Results = Annotated[Path, Option("--results", metavar="DIR", help="The folder in which runs are kept.")]
StoreUrl = Annotated[str | None, Option("--store", metavar="URL", help="A database to use in place of SQLite.")]
AsJson = Annotated[bool, Option("--json", help="Print only JSON on standard output.")]
Run = Annotated[str, Argument(metavar="RUN", help=_RUN_HELP)]

Configs = Annotated[list[str] | None, Option("--config", metavar="FILE", help=_CONFIG_HELP)]
OwnConfig = Annotated[str | None, Option(metavar="FILE", help=_OWN_CONFIG_HELP)]
Judges = Annotated[list[str] | None, Option("--judge", metavar="NAME", help="A judge, as provider:model.")]
TrackOption = Annotated[str | None, Option("--track", metavar="NAME", help="Take only this track or exam.")]
Categories = Annotated[list[str] | None, Option("--category", metavar="NAME", help="A category or an environment.")]
Scenarios = Annotated[list[str] | None, Option("--scenario", metavar="NAME", help="A scenario or an environment.")]
Suite = Annotated[str | None, Option("--suite", metavar="NAME", help=_SUITE_HELP)]
Cases = Annotated[list[str] | None, Option("--case", metavar="GLOB", help=_CASE_HELP)]
Specs = Annotated[list[Path] | None, Option("--spec", metavar="PATH", help=_SPEC_HELP)]
Limit = Annotated[int | None, Option("--limit", metavar="N", min=1, help=_LIMIT_HELP)]
Level = Annotated[int | None, Option("--level", metavar="N", min=1, help="Take every family at this level.")]
BenchmarkOption = Annotated[str | None, Option("--benchmark", metavar="NAME", help=_BENCHMARK_HELP)]
Split = Annotated[str | None, Option("--split", metavar="NAME", help=_SPLIT_HELP)]
RepeatsOption = Annotated[int | None, Option("--repeats", metavar="K", min=1, help="Play each case K times.")]
Concurrency = Annotated[int | None, Option("--concurrency", metavar="N", min=1, help="Play N episodes at a time.")]
Workers = Annotated[int | None, Option("--workers", metavar="N", min=0, help="Play in N processes on this machine.")]
Gpus = Annotated[str | None, Option("--gpus", metavar="LIST", help="Play in one process for each device, such as 0-7.")]
Cluster = Annotated[str | None, Option("--cluster", metavar="ADDRESS", help="Play on this Dask scheduler's workers.")]
Tags = Annotated[list[str] | None, Option("--tag", metavar="KEY=VALUE", help="A label to store with the run.")]
BudgetUsd = Annotated[float | None, Option("--budget-usd", metavar="DOLLARS", help="Cap the cost of each run.")]
BudgetTokens = Annotated[int | None, Option("--budget-tokens", metavar="N", help="Cap the tokens of each run.")]
BaseUrl = Annotated[str | None, Option("--base-url", metavar="URL", help=_URL_HELP)]
AllowPartial = Annotated[bool, Option("--allow-partial", help=_PARTIAL_HELP)]
DryRun = Annotated[bool, Option("--dry-run", help="Estimate the calls and the cost, without calling a model.")]
MostGigabytes = Annotated[float, Option("--max-gb", metavar="N", min=0, help="Refuse a bundle of over N gigabytes.")]

_AGENT_HELP = "The agent, as provider:model, my_file.py:MyClass, replay:FILE, or the control oracle, noop or random."
_GENERATOR_HELP = (
    "The generator, as provider:model, folder:DIR, command:LINE, my_file.py:MyClass, or a control such as frozen."
)
_EXPORT_HELP = "Write each case's first frame and prompts, and run nothing."
Agents = Annotated[list[str] | None, Option("--agent", metavar="NAME", help=_AGENT_HELP)]
Generators = Annotated[list[str] | None, Option("--generator", metavar="NAME", help=_GENERATOR_HELP)]
ExportInputs = Annotated[Path | None, Option("--export-inputs", metavar="DIR", help=_EXPORT_HELP)]


def with_option_groups(command: Callable[..., int]) -> Callable[..., int]:
    """Let a command take groups of options as dataclass parameters.

    Typer sees each group's fields as separate options, and the command receives the dataclass.
    """

    @wraps(command)
    def call(**given: object) -> int:
        return _call_with_groups(command, given)

    options = list(_options(command))
    vars(call)["__signature__"] = Signature(options)
    call.__annotations__ = {each.name: each.annotation for each in options}
    return call


@dataclass(frozen=True)
class CaseOptions:
    """The options that select cases within one track.

    The option for categories belongs to each command, because some call them scenarios.
    """

    suite: Suite = None
    case: Cases = None
    spec: Specs = None
    split: Split = None
    limit: Limit = None

    def on(
        self, track: "str | None", categories: list[str] | None, level: int | None = None, benchmark: str | None = None
    ) -> "Selection":
        """Return the selection that these options make in a track and its categories."""
        from ..loading.selection import Selection

        rest = categories or (), self.case or (), self.spec or (), self.suite, self.limit
        return Selection(track, *rest, split=self.split, level=level, benchmark=benchmark)


@dataclass(frozen=True, kw_only=True)
class AnyTrackOptions:
    """The options that select cases from any track."""

    track: TrackOption = None
    category: Categories = None
    level: Level = None
    benchmark: BenchmarkOption = None
    selecting: CaseOptions

    def cases(self) -> list["Case"]:
        """Return the selected cases."""
        from ..loading.selection import select

        return select(self.selecting.on(self.track, self.category, self.level, self.benchmark))


def _options(target: Callable[..., object]) -> Iterator[Parameter]:
    for each in signature(target).parameters.values():
        group = _group(each)
        yield from _options(group) if group else [each.replace(kind=Parameter.KEYWORD_ONLY)]


def _call_with_groups(target: Callable[..., T], given: Mapping[str, object]) -> T:
    groups = {name: _group(each) for name, each in signature(target).parameters.items()}
    return target(**{name: _call_with_groups(group, given) if group else given[name] for name, group in groups.items()})


def _group(parameter: Parameter) -> type | None:
    kind = parameter.annotation
    return kind if isinstance(kind, type) and is_dataclass(kind) else None
