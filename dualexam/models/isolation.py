"""Hides the answers and the results from an outside agent's harness, with bubblewrap.

The harness keeps the network and the rest of the user's files, since it needs its model, its code and its keys.
"""

import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Protocol, runtime_checkable

from ..core.environment import cache_folder

NOT_ISOLATED = "not-isolated"
"""The label of a run whose agent could read them."""
_WHOLE_MACHINE = ("--dev-bind", "/", "/", "--unshare-pid", "--proc", "/proc", "--cap-drop", "ALL")
"""Other processes are hidden, since their command lines and open files lead to what is hidden."""


@runtime_checkable
class HidesPaths(Protocol):
    """An agent that starts a user's program."""

    def hide_paths(self, paths: Sequence[Path]) -> None:
        """Keep these files and folders from it."""


def can_isolate() -> bool:
    """Return whether bubblewrap is installed, and is allowed to make namespaces."""
    return (program := shutil.which("bwrap")) is not None and _works(program)


@cache
def _works(program: str) -> bool:
    return subprocess.run([program, *_WHOLE_MACHINE, "true"], capture_output=True).returncode == 0


def isolated(words: Sequence[str], private: Iterable[Path], folder: Path) -> list[str]:
    """Return a command line that runs `words` in `folder`, with the private paths empty.

    The folder's neighbours, which belong to other seats, are hidden too.
    """
    needed = [Path.home(), Path(sys.prefix), Path(tempfile.gettempdir()), *map(Path, filter(os.path.isabs, words))]
    needed = [Path(os.path.realpath(path)) for path in needed]
    found = {path.resolve() for path in (*_with_bytecode(private), *_answers()) if path.exists()}
    hidden = {path for path in found if not any(each.is_relative_to(path) for each in needed)}
    masks: list[str] = []
    for path in sorted(path for path in hidden if hidden.isdisjoint(path.parents)):
        masks += ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
    own = ["--tmpfs", str(folder.parent), "--bind", str(folder), str(folder), "--chdir", str(folder)]
    return [shutil.which("bwrap") or "bwrap", *_WHOLE_MACHINE, *masks, *own, "--", *words]


def _with_bytecode(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        yield path
        if path.suffix == ".py":
            yield Path(importlib.util.cache_from_source(str(path)))


def _answers() -> Iterator[Path]:
    """Yield the shipped environments, with their oracles, specs and renders; and in a clone, its history."""
    for name in ("environments", "specs"):
        spec = importlib.util.find_spec(f"dualexam.{name}")
        yield from map(Path, (spec and spec.submodule_search_locations) or ())
    yield cache_folder()
    if ((clone := Path(__file__).parents[2]) / "pyproject.toml").is_file():
        yield from (clone / ".git", clone / "build")
