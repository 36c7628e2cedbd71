"""The types that describe a desktop task."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from PIL.Image import Image

from dualexam.core import Action
from dualexam.core.probes import Box

from ..documents import CellValue
from ..parsing import CellKey
from ..solver import DesktopSolver


@dataclass(frozen=True)
class TargetPicture:
    """A picture as it should be saved."""

    picture: Image
    hide: Box | None = None
    """The box that must be covered."""
    crop: Box | None = None
    """If given, only this part of `picture` is wanted."""

    @property
    def size(self) -> tuple[int, int]:
        """The wanted width and height."""
        return self.crop[2:] if self.crop else self.picture.size


@dataclass(frozen=True)
class DesktopTask:
    """The files that a task starts with, what is wanted of them, and a way to do it."""

    brief: str
    files: Mapping[str, bytes]
    """The files, by path from the home folder. A path that ends in a slash is an empty folder."""
    solve: Callable[[DesktopSolver], Iterator[Action]]
    """Yields the actions that do the task. With a hasty solver, it falls for the task's trap instead."""
    book: str | None = None
    """The path of the workbook that `cells` are in."""
    cells: Mapping[CellKey, CellValue] = field(default_factory=dict)
    """The wanted values of cells."""
    lines: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The wanted lines of text files, by path."""
    places: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a starting file, all the paths at which its content must end up."""
    pictures: Mapping[str, TargetPicture] = field(default_factory=dict)
    """The wanted pictures, by path."""
