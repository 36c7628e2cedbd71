"""Loads the description of the desktop's sandbox, and checks that this machine has what it needs."""

import importlib.util
import platform
import sysconfig
from functools import cache
from pathlib import Path

from dualexam.core import Frozen
from dualexam.core.errors import install_hint
from dualexam.loading.yaml_file import read_yaml

from .._shared import sandbox
from .clock import WAIT_CALLS

_LIBRARIES = f"/usr/lib/{sysconfig.get_config_var('MULTIARCH') or f'{platform.machine()}-linux-gnu'}"
_MODULES = ("defusedxml", "jeepney", "openpyxl", "reportlab", "xcffib")


class SystemConfig(Frozen):
    """The contents of `system.yaml`."""

    packages: dict[str, str]
    """For each Debian package, a file that exists when it is installed."""
    layout: sandbox.SandboxLayout
    start: str
    accessible: dict[str, str]
    """The extra environment variables for a desktop whose accessibility tree is read."""
    files: dict[str, dict[str, str]]


@cache
def system() -> SystemConfig:
    """Return the contents of `system.yaml`, with this machine's library folder filled in."""
    described = SystemConfig.model_validate(read_yaml(Path(__file__).with_name("system.yaml")).data)
    return SystemConfig.model_validate_json(described.model_dump_json().replace("$LIBRARIES", _LIBRARIES))


def missing() -> list[str]:
    """Return what this machine lacks for the desktop, each with the command that installs it."""
    lacking = sandbox.missing()
    if platform.machine() not in WAIT_CALLS:
        lacking.append(f"the desktop needs a processor of one of these kinds: {', '.join(WAIT_CALLS)}")
    if packages := " ".join(name for name, file in system().packages.items() if not Path(file).exists()):
        command = f"apt-get install --no-install-recommends {packages}"
        lacking.append(f"the desktop's programs are missing. On Debian, run: {command}")
    if modules := [name for name in _MODULES if not importlib.util.find_spec(name)]:
        lacking.append(f"the desktop needs {', '.join(modules)}. {install_hint('desktop')}")
    return lacking
