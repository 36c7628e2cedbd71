"""Builds a case by putting one fault into a package.

The packages in `content` are correct, and the faults of each are listed in a YAML file beside it.
"""

import importlib
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from string import Template

import numpy as np

from dualexam.core import Frozen
from dualexam.loading.yaml_file import read_yaml

from .._shared.workbench import TASK_FILE
from .calls import HiddenCall

CONTENT = Path(__file__).with_name("content")
PACKAGES = tuple(sorted(file.stem for file in CONTENT.glob("*.yaml")))


class PackageFault(Frozen):
    """One fault of a package: in `file`, the text `right` is replaced by `wrong`."""

    report: str
    """The bug report that the agent is given."""
    shown_by: str
    """The name of a hidden test that fails. The report's example is another instance of this test."""
    file: str
    right: str
    wrong: str


@cache
def faults_of(package: str) -> Mapping[str, PackageFault]:
    """Return the faults of a package, by name."""
    described = read_yaml(CONTENT / f"{package}.yaml").data
    return {name: PackageFault.model_validate(fault) for name, fault in described.items()}


@lru_cache(maxsize=64)
def draw_calls(package: str, seed: int) -> tuple[HiddenCall, ...]:
    """Return one instance of each hidden test of a package."""
    return tuple(importlib.import_module(f".hidden.{package}", __package__).calls(np.random.default_rng(seed)))


def example_of(package: str, fault: PackageFault, seed: int) -> HiddenCall:
    """Return the failing call that the bug report shows."""
    return next(call for call in draw_calls(package, seed) if call.test == fault.shown_by)


def first_files(package: str, fault: PackageFault, example: HiddenCall) -> dict[str, str]:
    """Return the files that the agent starts with: the task, a script that shows the fault, and the package."""
    files = {
        f"{package}/{file.name}": content(f"{package}/{file.name}") for file in sorted(CONTENT.glob(f"{package}/*.py"))
    }
    files[f"{package}/{fault.file}"] = files[f"{package}/{fault.file}"].replace(fault.right, fault.wrong)
    words = {"package": package, "report": fault.report}
    return {
        TASK_FILE: fill_template("task.txt", example, **words),
        "reproduce.py": fill_template("reproduce.txt", example, **words),
        **files,
    }


def content(name: str) -> str:
    """Return the text of a file in the `content` folder."""
    return (CONTENT / name).read_text(encoding="utf-8")


def fill_template(name: str, call: HiddenCall, **words: str) -> str:
    """Return a template from `content`, filled in with a call and with `words`."""
    module, function = call.function.split(".")
    arguments = ", ".join(map(repr, call.arguments))
    return Template(content(name)).substitute(
        words, module=module, function=function, arguments=arguments, expected=repr(call.expected)
    )
