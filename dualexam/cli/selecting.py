"""The options that select cases."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from . import options as o

if TYPE_CHECKING:
    from ..core import Case
    from ..core.words import Exam, Track
    from ..exams.selection import Selection


@dataclass(frozen=True)
class Selecting:
    """Within one track. Its command has the option for categories, which some call scenarios."""

    suite: o.Suite = None
    case: o.Cases = None
    spec: o.Specs = None
    split: o.Split = None
    limit: o.Limit = None

    def on(self, track: "Track | None", categories: list[str] | None) -> "Selection":
        from ..exams.selection import Selection

        rest = categories or (), self.case or (), self.spec or (), self.suite, self.limit
        return Selection(track, *rest, split=self.split)

    def in_memory(self, suite: "Exam", categories: list[str] | None) -> "Selection":
        return replace(self.on("memory", categories), memory_suite=suite)


@dataclass(frozen=True, kw_only=True)
class AcrossTracks:
    track: o.Track = None
    category: o.Categories = None
    selecting: Selecting

    def cases(self) -> list["Case"]:
        from ..exams.selection import select

        return select(self.selecting.on(self.track, self.category))
