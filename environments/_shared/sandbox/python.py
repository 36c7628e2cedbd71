"""A sandbox layout with this Python, numpy and scipy.

No other package is visible. Above all, dualexam is hidden, because it holds the answers.
"""

import importlib.util
import platform
import site
import sys
import sysconfig
from functools import cache
from pathlib import Path

from .caps import MACHINES, Caps
from .sandbox import HOME, Sandbox, SandboxLayout, missing

_PREFIX, _PACKAGES = "/opt/python", "/opt/packages"
_SYSTEM = ("/usr/bin", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/etc/alternatives")


@cache
def python_layout() -> SandboxLayout:
    """Return the layout of a sandbox that can run bash and Python, under the default caps."""
    base = Path(sys.base_prefix).resolve()
    program = str(Path(getattr(sys, "_base_executable", sys.executable)).resolve())
    moved = {f"{_PREFIX}/bin/{name}": program for name in ("python", "python3")}
    moved |= {f"{_PREFIX}/{name}": str(base / name) for name in ("lib", sys.platlibdir)}
    moved |= {f"{_PREFIX}/shared/{file.name}": str(file) for file in (base / "lib").glob("libpython3.*.so.*")}
    packages = sysconfig.get_path("purelib", "posix_user", {"userbase": _PACKAGES})
    for name in ("numpy", "scipy"):
        found = importlib.util.find_spec(name)
        assert found and found.origin
        folder = Path(found.origin).resolve().parent
        # Conda's builds find their libraries by relative paths, so they must keep their place.
        place = f"{_PREFIX}/{folder.parent.relative_to(base)}" if base / "lib" in folder.parents else packages
        moved |= {f"{place}/{each.name}": str(each) for each in (folder, folder.with_suffix(".libs"))}
    shown = {path: path for path in _SYSTEM} | moved
    return SandboxLayout(
        readable=_SYSTEM,
        moved=moved,
        hidden=tuple(
            sorted(path for inside, source in shown.items() for path in _folders_to_hide(Path(source), inside))
        ),
        writable={HOME: 64, "/tmp": 64, "/dev/shm": 8, "/run": 8},
        output="/run/output",
        variables={
            "PATH": f"{_PREFIX}/bin:/usr/bin:/bin",
            "LD_LIBRARY_PATH": f"{_PREFIX}/shared",
            "PYTHONUSERBASE": _PACKAGES,
            **dict.fromkeys(("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED", "PYTHONHASHSEED"), "1"),
            **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        },
        caps=Caps(),
    )


def missing_python() -> list[str]:
    """Return what this machine lacks to run Python in a sandbox."""
    if lacking := missing():
        return lacking
    if platform.machine() not in MACHINES:
        return [f"the sandbox needs a processor of one of these kinds: {', '.join(MACHINES)}"]
    return list(_trial_run_errors())


@cache
def _trial_run_errors() -> tuple[str, ...]:
    try:
        with Sandbox(["bash", "-c", "python -c 'import numpy, scipy' && true"], python_layout()) as sandbox:
            if sandbox.wait(120) == 0:
                return ()
            output = sandbox.output().strip()[-300:]
    except OSError as error:
        output = str(error)
    return (f"Python, numpy and scipy fail in the sandbox, which needs Linux 5.14, bash and util-linux: {output}",)


def _folders_to_hide(source: Path, inside: str) -> set[str]:
    """Return the folders inside `source` that must be hidden, by their paths in the sandbox.

    They are the folders of installed packages, and dualexam's own.
    """
    others = [*source.glob("python*/*-packages"), *map(Path, site.getsitepackages()), Path(__file__).parents[3]]
    real = [each.resolve() for each in others if each.is_dir()]
    return {f"{inside}/{each.relative_to(source.resolve())}" for each in real if source.resolve() in each.parents}
