"""The command `dualexam doctor`, which reports what this machine can run."""

import os
import platform
import shutil
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple

from . import options as o
from .output import show, show_json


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
