"""The commands that say what this machine can run, and get the rest: `dualexam doctor` and `dualexam install`."""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from importlib.metadata import metadata, requires
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import typer

from . import options as o
from .options import AnyTrackOptions, CaseOptions, with_option_groups
from .output import show, show_json

_EXTRA_COMMAND = re.compile(r"\bdualexam install ([\w-]+)")
_APT_COMMAND = re.compile(r"\bapt(?:-get)? install(?: --[\w-]+)*((?: [a-z0-9][\w+-]*(?:\.\w+)*)+)")
"""The two commands that `install` carries out, where an environment's `missing` names them."""


class Diagnostic(NamedTuple):
    """One row of the report: what was checked, its status, and the details."""

    name: str
    status: Literal["ok", "missing", "broken"]
    detail: str


def doctor(results: o.Results = o.RESULTS, store: o.StoreUrl = None, as_json: o.AsJson = False) -> int:
    """Say what this machine can run, and how to get the rest. Nothing is called."""
    from ..report.terminal import new_table
    from ..report.wording import plain
    from ..runtime.episode import VERSION

    python = Diagnostic("dualexam", "ok", f"{VERSION} on Python {platform.python_version()}")
    findings = [python, _store(results, store), *_environments(), *_providers(), _local_models(), _workers()]
    if as_json:
        show_json(checks=[finding._asdict() for finding in findings])
        return 0
    table = new_table("what", "status", "detail", left=3)
    for name, status, detail in findings:
        table.add_row(name, plain(status, {"ok": "green", "missing": "yellow", "broken": "red"}[status]), plain(detail))
    show([table])
    return 0


@with_option_groups
def install(
    extras: Annotated[list[str] | None, typer.Argument(help="Extras to install, such as sim or reports.")] = None,
    *,
    chosen: AnyTrackOptions,
    yes: Annotated[bool, typer.Option("--yes", help="Run the commands without asking.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only print the commands.")] = False,
) -> int:
    """Install extras by name, or all that the selected cases need.

    Python packages go into the environment that dualexam runs in. On Debian, system packages are installed too.
    """
    from ..core import InputError

    has_selection = chosen != AnyTrackOptions(selecting=CaseOptions())
    if not (extras or has_selection):
        raise InputError("name an extra, such as sim, or select cases, as with --suite quick")
    kinds = {case.environment for case in chosen.cases()} if has_selection else set()
    lacking = sorted({problem for kind in kinds for problem in kind.missing()})
    commands = install_commands(extras or (), lacking)
    for command in commands:
        print(shlex.join(command))
    for problem in lacking:
        if not (_EXTRA_COMMAND.search(problem) or (_APT_COMMAND.search(problem) and shutil.which("apt-get"))):
            print(f"This must be mended by hand: {problem}")
    if not (commands or lacking):
        print("This machine has all that these cases need.")
    if commands and not dry_run:
        if not yes:
            typer.confirm("Run these commands?", abort=True)
        return int(any(subprocess.run(command).returncode for command in commands))
    return int(bool(lacking) and not commands)


def install_commands(extras: Iterable[str], lacking: Iterable[str]) -> list[list[str]]:
    """Return the commands that install some extras, and what the messages of `missing` methods ask for."""
    messages, commands = "\n".join(lacking), []
    if wanted := {*extras, *_EXTRA_COMMAND.findall(messages)}:
        # An environment that uv made has no pip.
        pip = (
            [sys.executable, "-m", "pip", "install"] if find_spec("pip") else ["uv", "pip", "install", "-p", sys.prefix]
        )
        commands.append([*pip, *sorted({each for extra in wanted for each in _requirements_of(extra)})])
    if (packages := set("".join(_APT_COMMAND.findall(messages)).split())) and shutil.which("apt-get"):
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
        commands += [[*apt, "update"], [*apt, "install", "-y", "--no-install-recommends", *sorted(packages)]]
    return commands


def _requirements_of(extra: str) -> Iterator[str]:
    """Yield the packages of an extra. Asking pip for dualexam itself could fetch a stranger's package of that name."""
    from ..core import InputError
    from ..core.errors import unknown

    if extra not in (known := metadata("dualexam").get_all("Provides-Extra", [])):
        raise InputError(unknown("extra", extra, known), code="unknown_name")
    for line in requires("dualexam") or ():
        requirement, _, marker = line.partition("; ")
        if marker == f'extra == "{extra}"' and (own := re.fullmatch(r"dualexam\[(.+)\]", requirement)):
            yield from (each for name in own[1].split(",") for each in _requirements_of(name))
        elif marker == f'extra == "{extra}"':
            yield requirement


def _store(results: Path, url: str | None) -> Diagnostic:
    from ..core import InputError
    from ..report.wording import counted
    from ..store import NoRunsError, Store

    folder = results.expanduser().resolve()
    try:
        with Store(folder, url, create=False) as opened:
            runs = len(opened.runs())
    except NoRunsError:
        runs = 0
    except InputError as error:
        return Diagnostic("store", "broken", error.message)
    existing = next(each for each in (folder, *folder.parents) if each.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        return Diagnostic("store", "broken", f"{existing} is not a folder that you can write to")
    return Diagnostic(
        "store", "ok", f"{counted(runs, 'run')}; {shutil.disk_usage(existing).free / 1e9:.0f} GB free for {folder}"
    )


def _environments() -> Iterator[Diagnostic]:
    from ..core.errors import describe
    from ..core.plugins import load_class, registered

    for name in sorted(registered("environment")):
        try:
            kind = load_class("environment", name, beside=Path())
            problems = kind.missing()
        except Exception as error:
            yield Diagnostic(name, "broken", describe(error))
            continue
        yield Diagnostic(name, "missing" if problems else "ok", "; ".join(problems) or f"version {kind.version}")


def _providers() -> Iterator[Diagnostic]:
    """Check the providers that need a key or a package. An agent and a generator of one name have the same needs."""
    from ..core.errors import describe
    from ..core.plugins import registered

    for name, point in sorted((registered("generator") | registered("agent")).items()):
        try:
            kind = point.load()
        except Exception as error:
            yield Diagnostic(name, "broken", describe(error))
            continue
        problems = list(kind.missing()) if hasattr(kind, "missing") else []
        field = kind.Settings.model_fields.get("api_key_env") if hasattr(kind, "Settings") else None
        variable = field and field.default
        if variable and not os.environ.get(variable, "").strip():
            problems.append(f"{variable} is not set")
        if variable or hasattr(kind, "missing"):
            ready = f"{variable} is set" if variable else "ready"
            yield Diagnostic(name, "missing" if problems else "ok", "; ".join(problems) or ready)


def _local_models() -> Diagnostic:
    from ..core.errors import install_hint
    from ..providers.generators.diffusers import is_installed
    from ..providers.in_process import devices

    if not is_installed():
        return Diagnostic("diffusers", "missing", f"diffusers is not installed. {install_hint('local')}")
    return Diagnostic("diffusers", "ok", f"on {', '.join(devices())}")


def _workers() -> Diagnostic:
    from ..core.errors import install_hint

    if not find_spec("distributed"):
        return Diagnostic("workers", "missing", f"Dask is not installed. {install_hint('cluster')}")
    return Diagnostic("workers", "ok", f"{os.cpu_count()} cores here")
