"""What the desktop's sandbox is made of, and whether this machine has it."""

import importlib.util
import platform
import sysconfig
from functools import cache
from pathlib import Path

from dualexam.core import Frozen
from dualexam.core.errors import install_hint
from dualexam.core.yamlfile import read_yaml

from .._shared import sandbox
from .clock import CALLS

_LIBRARIES = f"/usr/lib/{sysconfig.get_config_var('MULTIARCH') or f'{platform.machine()}-linux-gnu'}"
_MODULES = ("defusedxml", "jeepney", "openpyxl", "reportlab", "xcffib")


class System(Frozen):
    packages: dict[str, str]
    """For each Debian package, a file that shows that it is installed."""
    layout: sandbox.Layout
    start: str
    accessible: dict[str, str]
    """More variables, for a desktop whose tree is read."""
    files: dict[str, dict[str, str]]


@cache
def system() -> System:
    described = System.model_validate(read_yaml(Path(__file__).with_name("system.yaml")).data)
    return System.model_validate_json(described.model_dump_json().replace("$LIBRARIES", _LIBRARIES))


def missing() -> list[str]:
    lacking = sandbox.missing()
    if platform.machine() not in CALLS:
        lacking.append(f"the desktop needs a processor of one of these kinds: {', '.join(CALLS)}")
    if packages := " ".join(name for name, file in system().packages.items() if not Path(file).exists()):
        command = f"apt-get install --no-install-recommends {packages}"
        lacking.append(f"the desktop's programs are missing. On Debian, run: {command}")
    if modules := [name for name in _MODULES if not importlib.util.find_spec(name)]:
        lacking.append(f"the desktop needs {', '.join(modules)}. {install_hint('desktop')}")
    return lacking
