"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

RESULTS = Path("results")
MOST_GIGABYTES = 100.0
_SPLIT = "Draw new cases of the same shape from this private seed."

Results = Annotated[Path, Option("--results", metavar="DIR", help="Where runs are kept.")]
StoreUrl = Annotated[str | None, Option("--store", metavar="URL", help="A database to use instead of SQLite in DIR.")]
Json = Annotated[bool, Option("--json", help="Print JSON alone on stdout.")]
Run = Annotated[str, Argument(metavar="RUN", help="An id, a unique prefix, or latest.")]

Configs = Annotated[list[str] | None, Option("--config", metavar="FILE", help="A config, or a shipped example's name.")]
OwnConfig = Annotated[str | None, Option(metavar="FILE", help="For its name, screen, tags and episode_budget.")]
Judges = Annotated[list[str] | None, Option("--judge", metavar="NAME", help="provider:model. Several judges vote.")]
Track = Annotated[Literal["agent", "wm", "pilot", "memory"] | None, Option("--track", help="By default, every track.")]
Categories = Annotated[list[str] | None, Option("--category", metavar="NAME", help="A category or an environment.")]
Scenarios = Annotated[list[str] | None, Option("--scenario", metavar="NAME", help="A scenario or an environment.")]
Suite = Annotated[str | None, Option("--suite", metavar="NAME", help="full, or quick for a small budget.")]
Cases = Annotated[list[str] | None, Option("--case", metavar="GLOB", help="Case ids, such as 'minesweeper/flags/*'.")]
Specs = Annotated[list[Path] | None, Option("--spec", metavar="PATH", help="Your own spec, or a folder of them.")]
Limit = Annotated[int | None, Option("--limit", metavar="N", min=1, help="Take the first N cases.")]
Split = Annotated[str | None, Option("--split", metavar="NAME", help=_SPLIT)]
Repeats = Annotated[int | None, Option("--repeats", metavar="K", min=1, help="Episodes per case.")]
Concurrency = Annotated[int | None, Option("--concurrency", metavar="N", min=1, help="Episodes at a time.")]
Workers = Annotated[int | None, Option("--workers", metavar="N", min=0, help="Play in N processes on this machine.")]
Gpus = Annotated[str | None, Option("--gpus", metavar="LIST", help="Play in one process for each device, such as 0-7.")]
Cluster = Annotated[str | None, Option("--cluster", metavar="ADDRESS", help="Play on this Dask scheduler's workers.")]
Tags = Annotated[list[str] | None, Option("--tag", metavar="KEY=VALUE", help="A label to store with the run.")]
BudgetUsd = Annotated[float | None, Option("--budget-usd", metavar="DOLLARS", help="A cap for each whole run.")]
BudgetTokens = Annotated[int | None, Option("--budget-tokens", metavar="N", help="A cap for each whole run.")]
BaseUrl = Annotated[str | None, Option("--base-url", metavar="URL", help="The address of the hosted model's server.")]
AllowPartial = Annotated[bool, Option("--allow-partial", help="Leave out cases that this machine cannot run.")]
DryRun = Annotated[bool, Option("--dry-run", help="Show cases, calls, cost and what is missing; call nothing.")]
MostGigabytes = Annotated[float, Option("--max-gb", metavar="N", min=0, help="The most that a bundle may hold.")]

_AGENT = "provider:model, my_file.py:MyClass, or a control: oracle, noop, random."
_GENERATOR = "provider:model, folder:DIR, command:LINE, my_file.py:MyClass, or a control such as reference or frozen."
_EXPORT = "Write each case's first frame and prompts, and run nothing."
Agents = Annotated[list[str] | None, Option("--agent", metavar="NAME", help=_AGENT)]
Generators = Annotated[list[str] | None, Option("--generator", metavar="NAME", help=_GENERATOR)]
ExportInputs = Annotated[Path | None, Option("--export-inputs", metavar="DIR", help=_EXPORT)]
