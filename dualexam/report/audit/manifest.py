"""Checks a bundle's files against its manifest, and its blobs against their names."""

import re
from dataclasses import dataclass, field

from ...core import InvalidError
from .files import Files
from .layout import MANIFEST

_LINE = re.compile(r"([0-9a-f]{64}) [ *](.+)")


@dataclass
class Manifest:
    digest: str | None = None
    problems: list[str] = field(default_factory=list)
    unsound: dict[str, str] = field(default_factory=dict)
    """The files of blobs that do not have the hash by which records refer to them, by that hash."""


def check_manifest(files: Files) -> Manifest:
    found, hashes = Manifest(), dict[str, str]()
    for name in sorted(files.sizes):
        try:
            hashes[name] = files.sha256(name)
        except InvalidError as error:
            found.problems.append(str(error))
        if name.startswith("blobs/") and hashes.get(name) != name[6:70]:
            found.unsound[name[6:70]] = name
    found.digest = hashes.pop(MANIFEST, None)
    try:
        lines = [_LINE.fullmatch(line) for line in files.read(MANIFEST).decode(errors="replace").splitlines()]
    except InvalidError as error:
        found.problems.append(str(error))
        return found
    found.problems += [f"line {number} of {MANIFEST} is damaged" for number, line in enumerate(lines, 1) if not line]
    listed = {line[2]: line[1] for line in lines if line}
    for name in sorted(listed.keys() | hashes.keys()):
        if name not in files.sizes:
            found.problems.append(f"{name} is missing")
        elif name not in listed:
            found.problems.append(f"{name} is not in the manifest")
        elif hashes.get(name, listed[name]) != listed[name]:
            found.problems.append(f"{name} does not have the hash in the manifest")
    return found
