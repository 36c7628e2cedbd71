"""The packages are kept sound in `content`, and each one's faults in a YAML file beside it."""

import importlib
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from string import Template

import numpy as np

from dualexam.core import Frozen
from dualexam.core.yamlfile import read_yaml

from .._shared.workbench.workbench import TASK
from .calls import Call

CONTENT = Path(__file__).with_name("content")
PACKAGES = tuple(sorted(file.stem for file in CONTENT.glob("*.yaml")))


class Fault(Frozen):
    report: str
    shown_by: str
    """The hidden test of which the report gives one more instance."""
    file: str
    right: str
    wrong: str


@cache
def faults_of(package: str) -> Mapping[str, Fault]:
    described = read_yaml(CONTENT / f"{package}.yaml").data
    return {name: Fault.model_validate(fault) for name, fault in described.items()}


@lru_cache(maxsize=64)
def draw_calls(package: str, seed: int) -> tuple[Call, ...]:
    """One of each hidden test."""
    return tuple(importlib.import_module(f".hidden.{package}", __package__).calls(np.random.default_rng(seed)))


def example_of(package: str, fault: Fault, seed: int) -> Call:
    return next(call for call in draw_calls(package, seed) if call.test == fault.shown_by)


def first_files(package: str, fault: Fault, example: Call) -> dict[str, str]:
    files = {
        f"{package}/{file.name}": content(f"{package}/{file.name}") for file in sorted(CONTENT.glob(f"{package}/*.py"))
    }
    files[f"{package}/{fault.file}"] = files[f"{package}/{fault.file}"].replace(fault.right, fault.wrong)
    words = {"package": package, "report": fault.report}
    return {
        TASK: filled("task.txt", example, **words),
        "reproduce.py": filled("reproduce.txt", example, **words),
        **files,
    }


def content(name: str) -> str:
    return (CONTENT / name).read_text(encoding="utf-8")


def filled(name: str, call: Call, **words: str) -> str:
    module, function = call.function.split(".")
    arguments = ", ".join(map(repr, call.arguments))
    return Template(content(name)).substitute(
        words, module=module, function=function, arguments=arguments, expected=repr(call.expected)
    )
