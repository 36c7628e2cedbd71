"""A task: the files that it starts with, what is wanted of them, and a way to do it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from PIL.Image import Image

from dualexam.core import Action
from dualexam.core.probes import Box

from .documents import Value
from .hands import Hands
from .meaning import Cell


@dataclass(frozen=True)
class Target:
    """A picture as it should be saved."""

    picture: Image
    hide: Box | None = None
    crop: Box | None = None
    """Only this part of `picture` is wanted."""

    @property
    def size(self) -> tuple[int, int]:
        return self.crop[2:] if self.crop else self.picture.size


@dataclass(frozen=True)
class Task:
    brief: str
    files: Mapping[str, bytes]
    """By path from the home folder. A path that ends in a slash is an empty folder."""
    solve: Callable[[Hands], Iterator[Action]]
    """With hasty hands, it falls for the task's trap."""
    book: str | None = None
    """The workbook that `cells` are in."""
    cells: Mapping[Cell, Value] = field(default_factory=dict)
    lines: Mapping[str, Sequence[str]] = field(default_factory=dict)
    places: Mapping[str, Sequence[str]] = field(default_factory=dict)
    pictures: Mapping[str, Target] = field(default_factory=dict)
