"""Loads the phone's YAML files, and looks up settings in them."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from dualexam.loading.yaml_file import read_yaml

ON, OFF = "On", "Off"


@cache
def content(name: str) -> Any:
    """Return the data of a YAML file, by its path from this folder without the suffix."""
    return read_yaml(Path(__file__).parent / f"{name}.yaml").data


def setting_at(path: str) -> Any:
    """Return the settings node at a path. A page is a mapping, a choice is a list, and a switch is "switch"."""
    node = content("settings")
    for name in filter(None, path.split("/")):
        node = node[name]
    return node


def options_at(path: str) -> list[str]:
    """Return the values that the setting at a path can have."""
    return node if isinstance(node := setting_at(path), list) else [OFF, ON]


def setting_paths(page: str = "") -> Iterator[str]:
    """Yield the path of every setting on a page and on the pages below it."""
    for name, node in setting_at(page).items():
        yield from setting_paths(f"{page}{name}/") if isinstance(node, dict) else [page + name]
