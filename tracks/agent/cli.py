"""The commands of the agent exam: `dualexam agent`, `benchmarks`, `serve` and `play`."""

import json
import sys
from collections import deque
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from dualexam.cli import options as o
from dualexam.cli.exam import RunOptions, run_exam
from dualexam.cli.options import CaseOptions, with_option_groups
from dualexam.cli.output import show, show_json, show_report, watching

if TYPE_CHECKING:
    from dualexam.core import Conversation
    from dualexam.core.runs import EpisodeKey

    from .by_hand import Played

_PORT_HELP = "Listen for HTTP on 127.0.0.1; 0 takes a free port. By default, stdin and stdout."
_ACT_HELP = 'An action, such as \'{"name": "click", "x": 40, "y": 80}\'. Several are taken in order.'
_TRIES_HELP = "Try each case K times, with the agent's own notes from the try before."
_NAME_HELP = "Gather the cases that are played under this name into one run."
_STDIN_HELP = "Go on with actions from standard input, one on each line, without starting the world again."


@with_option_groups
def agent(
    names: o.Agents = None,
    category: o.Categories = None,
    level: o.Level = None,
    tries: Annotated[int | None, Option("--tries", metavar="K", min=1, max=20, help=_TRIES_HELP)] = None,
    benchmark: o.BenchmarkOption = None,
    *,
    shared: RunOptions,
) -> int:
    """Test a model's actions in fixed environments."""
    selection = shared.selecting.on("agent", category, level, benchmark)
    return run_exam(shared.request(selection, names, options={"tries": tries} if tries else {}), shared)


def benchmarks(results: o.Results = o.RESULTS, store: o.StoreUrl = None, as_json: o.AsJson = False) -> int:
    """List the known benchmarks that `agent --benchmark NAME` runs."""
    from rich.table import Table

    from dualexam.core.plugins import registered
    from dualexam.loading.specs import benchmark_named, why_it_cannot_run
    from dualexam.report.wording import plain

    keys = ("title", "makers", "source", "licence", "package", "version", "differences")
    listed = [
        {"name": name, **{key: getattr(each, key) for key in keys}, "missing": why_it_cannot_run(each)}
        for name, each in ((name, benchmark_named(name)) for name in sorted(registered("benchmark")))
    ]
    if as_json:
        show_json(benchmarks=listed)
        return 0
    for entry in listed:
        table = Table.grid(padding=(0, 2))
        table.add_column(style="cyan", min_width=11)
        table.add_column(overflow="fold")
        for key in ("makers", "source", "licence", "version", "differences", "missing"):
            if text := f"{entry['package']} {entry['version']}" if key == "version" else entry[key]:
                table.add_row(key, plain(text))
        show([plain(f"{entry['name']}: {entry['title']}", "bold"), table, ""])
    return 0


@with_option_groups
def serve(
    port: Annotated[int | None, Option(metavar="N", min=0, max=65535, help=_PORT_HELP)] = None,
    name: Annotated[str | None, Option("--name", metavar="NAME", help="The run's name in reports.")] = None,
    config: o.OwnConfig = None,
    category: o.Categories = None,
    level: o.Level = None,
    benchmark: o.BenchmarkOption = None,
    *,
    selecting: CaseOptions,
    repeats: o.RepeatsOption = None,
    allow_partial: o.AllowPartial = False,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.AsJson = False,
) -> int:
    """Offer the agent track's cases, one after another, as MCP tools."""
    from dualexam.api import run_request
    from dualexam.loading.config import read_config
    from dualexam.runtime.plan import Request

    written = read_config(config)[1].data if config else {}
    own = {"agent": {"provider": "serve", "port": port}, "name": name or written.get("name") or "serve"}
    selection = selecting.on("agent", category, level, benchmark)
    request = Request(selection, configs=[written | own], repeats=repeats, concurrency=1, allow_partial=allow_partial)
    with watching() as watcher:
        report = run_request(request, results, store, watcher)
    with redirect_stdout(sys.stderr if port is None else sys.stdout):
        show_report(report, as_json, source=(results, store))
    return 0 if report.ok else 1


def play(
    case: Annotated[str | None, Argument(metavar="[CASE]", help="The case to begin.")] = None,
    episode: Annotated[str | None, Option(metavar="ID", help="The episode to go on with.")] = None,
    name: Annotated[str | None, Option("--name", metavar="NAME", help=_NAME_HELP)] = None,
    act: Annotated[list[str] | None, Option(metavar="JSON", help=_ACT_HELP)] = None,
    stdin: Annotated[bool, Option("--stdin", help=_STDIN_HELP)] = False,
    frames: Annotated[Path | None, Option(metavar="DIR", help="For pictures. By default, play/ in --results.")] = None,
    config: o.OwnConfig = None,
    spec: o.Specs = None,
    split: o.Split = None,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.AsJson = False,
) -> int:
    """Take an agent's case yourself, step by step."""
    from dualexam.loading.config import Config, read_config
    from dualexam.loading.selection import Selection, select_one
    from dualexam.runtime.plan import with_budget
    from dualexam.store import Store

    from .by_hand import go_on, start

    if (case is None) == (episode is None):
        raise BadParameter("give a CASE to begin, or --episode ID to go on")
    if episode and (config or spec or split or name):
        raise BadParameter("an episode keeps the name, config, spec and split it began with", param_hint="--episode")
    if name is not None and not name.strip():
        raise BadParameter("a run's name cannot be blank", param_hint="--name")
    if broken := [each for each in act or () if not _is_an_object(each)]:
        raise BadParameter(f"{broken[0]!r} is not a JSON object, so no action was taken", param_hint="--act")
    terminal = _PlayTerminal(deque(act or ()), stdin, frames or results / "play", as_json, is_new=episode is None)
    if case is None:
        with Store(results, store, create=False) as opened:
            played = go_on(opened, episode or "", terminal.ask)
    else:
        settings = read_config(config)[0] if config else Config()
        chosen = with_budget(select_one(Selection("agent", cases=[case], specs=spec or (), split=split)), settings)
        with Store(results, store) as opened:
            played = start(opened, chosen, settings, terminal.ask, name)
    terminal.close(played)
    return int(played.grade is not None and played.grade.outcome != "scored")


def _is_an_object(text: str) -> bool:
    from dualexam.core.actions import parse_arguments

    return bool(text) and parse_arguments(text) is not None


class _PlayTerminal:
    """The terminal of `dualexam play`. It shows each turn that has no action waiting, as one line under --json."""

    def __init__(self, acts: deque[str], reads: bool, folder: Path, as_json: bool, *, is_new: bool) -> None:
        self._acts, self._reads, self._folder, self._as_json = acts, reads, folder, as_json
        self._briefs_all = not acts and not is_new

    def ask(self, key: "EpisodeKey", conversation: "Conversation") -> str | None:
        """Return the next action, from --act or else from standard input, or None if there is none."""
        if self._acts:
            return self._acts.popleft()
        self._show(key, conversation)
        for line in map(str.strip, sys.stdin if self._reads else ()):
            if _is_an_object(line):
                return line
            if line:
                print("That is not a JSON object, so no action was taken.", file=sys.stderr)
        return None

    def close(self, played: "Played") -> None:
        """Print the episode's grade, or the command that continues it."""
        key, grade = played.key, played.grade
        if self._acts:
            print(f"The episode has ended, so {len(self._acts)} of the actions were not taken.", file=sys.stderr)
        if grade is None:
            print(f"To go on: dualexam play --episode {key.id} --act JSON", file=sys.stderr)
        elif self._as_json:
            self._print_json(key, turn=None, grade=grade.model_dump(mode="json"))
        else:
            verdict = grade.outcome if grade.score is None else f"score {grade.score:.1f}"
            failed = "".join(f"\n  {each.check}: {each.verdict} at step {each.step}" for each in grade.failed)
            print(f"{key.case}: {grade.ending}, {verdict}.{f' {grade.reason}' if grade.reason else ''}{failed}")

    def _show(self, key: "EpisodeKey", conversation: "Conversation") -> None:
        from dualexam.core import PLAYER

        from .by_hand import lines, written

        turn = written(conversation, self._folder / key.id)
        if self._as_json:
            self._print_json(key, turn=turn.model_dump(mode="json", exclude_none=True), grade=None)
        else:
            briefed = bool(conversation.turns) and not self._briefs_all
            print(*lines(turn, briefed=briefed, names_seat=turn.seat != PLAYER), sep="\n", flush=True)
        self._briefs_all = False

    def _print_json(self, key: "EpisodeKey", **fields: object) -> None:
        print(json.dumps({"format": 1, "run": key.run, "episode": key.id, "case": key.case, **fields}), flush=True)


COMMANDS = {"agent": agent, "benchmarks": benchmarks, "play": play, "serve": serve}
