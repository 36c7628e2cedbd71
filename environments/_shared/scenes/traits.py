"""The objects in a staged scene, and how each of them may move in a generator's frames."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from dualexam.core import Thing

from .layout import SceneLayout
from .palette import PAINTS


@dataclass(frozen=True)
class ObjectTraits:
    """The traits of a scene's objects, which tell the grader what motion to allow.

    Each field holds patterns, such as `* arm`, for the names of the bodies and geoms that a layout poses. An object
    that is not listed is rigid, moves gradually and stays near its true place. `Thing` explains each trait.
    """

    jointed: Sequence[str] = ()
    posed_whole: Sequence[str] = ()
    """The jointed objects that have no part which moves by itself, such as a glass whose filling changes its look."""
    instant: Sequence[str] = ()
    roaming: Sequence[str] = ()
    movers: Sequence[str] = ()
    """The objects that the prompts name as moving other objects."""
    background: Sequence[str] = ()
    """Bodies that are not objects at all, but scenery that passes by."""
    has_visitor: bool = False
    """True if a hand comes into view during a step and then leaves again."""
    names: Mapping[str, str] = field(default_factory=dict)
    """Readable names for bodies whose own names say too little, by pattern. `{}` stands for the body's own name."""

    def things_in(self, layout: SceneLayout) -> dict[str, Thing]:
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
            if not _matches(body, self.background)
        }

    def still_in(self, layouts: Sequence[SceneLayout]) -> tuple[str, ...]:
        """Return the names of the things that have the same pose in all these layouts."""
        things = {body: thing for layout in layouts for body, thing in self.things_in(layout).items()}
        poses = [{**layout.geoms, **layout.bodies} for layout in layouts]
        moved = [thing for body, thing in things.items() if any(pose.get(body) != poses[0].get(body) for pose in poses)]
        # The layout does not say which parts belong to a jointed thing, so any movement may be that thing's.
        if any(not thing.is_instant for thing in moved) or any(each.joints != layouts[0].joints for each in layouts):
            moved += [each for body, each in things.items() if each.is_jointed and not _matches(body, self.posed_whole)]
        return tuple(sorted({thing.name for thing in things.values()} - {thing.name for thing in moved}))

    def _name(self, body: str, rgba: Sequence[float] | None) -> str:
        name = re.sub(r" \d+$", "", body)
        name = next((form.format(name) for pattern, form in self.names.items() if fnmatchcase(body, pattern)), name)
        paint = next((key for key, paint in PAINTS.items() if rgba and tuple(rgba[:3]) == paint.rgb), None)
        return f"{paint} {name}" if paint and paint not in name else name


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)
