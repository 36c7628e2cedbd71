"""The things in a staged scene, and what each may fairly do in a generator's frames."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from dualexam.core import Thing

from .layout import Layout
from .palette import PAINTS


@dataclass(frozen=True)
class Cast:
    """Each field holds patterns, such as `* arm`, for the names of the bodies and geoms that a layout poses.

    Whatever is not listed is rigid, moves gradually, and stays near its true place. `Thing` explains the traits.
    """

    jointed: Sequence[str] = ()
    instant: Sequence[str] = ()
    roaming: Sequence[str] = ()
    movers: Sequence[str] = ()
    """Those that the prompts name as moving the others."""
    passing: Sequence[str] = ()
    """Those that are no things at all, but scenery that goes by."""
    has_visitor: bool = False
    """Whether a hand comes into view during a step, and leaves again."""
    names: Mapping[str, str] = field(default_factory=dict)
    """By pattern, what to call a body whose own name says too little. `{}` stands for its own name."""

    def things_in(self, layout: Layout) -> dict[str, Thing]:
        """Return the things that a layout poses, by the name of each one's body or geom."""
        posed = {**layout.geoms, **layout.bodies}
        return {
            body: Thing(
                name=self._name(body, given["rgba"]),
                is_jointed=_matches(body, self.jointed),
                is_instant=_matches(body, self.instant),
                roams=_matches(body, self.roaming),
                is_mover=_matches(body, self.movers),
            )
            for body, given in sorted(posed.items())
            if not _matches(body, self.passing)
        }

    def still_in(self, layouts: Sequence[Layout]) -> tuple[str, ...]:
        """Return the names of the things that all these layouts pose alike."""
        things = {body: thing for layout in layouts for body, thing in self.things_in(layout).items()}
        poses = [{**layout.geoms, **layout.bodies} for layout in layouts]
        moved = [thing for body, thing in things.items() if any(pose.get(body) != poses[0].get(body) for pose in poses)]
        # A jointed thing may move by its parts, which the layout does not tie to it.
        if any(not thing.is_instant for thing in moved) or any(each.joints != layouts[0].joints for each in layouts):
            moved += [thing for thing in things.values() if thing.is_jointed]
        return tuple(sorted({thing.name for thing in things.values()} - {thing.name for thing in moved}))

    def _name(self, body: str, rgba: Sequence[float] | None) -> str:
        name = re.sub(r" \d+$", "", body)
        name = next((form.format(name) for pattern, form in self.names.items() if fnmatchcase(body, pattern)), name)
        paint = next((key for key, paint in PAINTS.items() if rgba and tuple(rgba[:3]) == paint.rgb), None)
        return f"{paint} {name}" if paint and paint not in name else name


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)
