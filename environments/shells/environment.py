"""The shell game as an environment. The agent sees all the clips once, and gives one answer."""

from collections.abc import Iterator
from pathlib import Path
from string import Template, ascii_uppercase

from dualexam.core import Action, Clip, Image
from dualexam.loading.yaml_file import read_yaml

from .._shared.briefing import rules_beside
from .._shared.scenes import Snapshot, render_clip
from .._shared.sequencing import FPS, ShuffledClips
from . import types
from .generation import generate_tasks
from .rendering import TableCamera
from .solver import Search, first_fit, search_size

_MIN_THING_PIXELS, _MIN_BEAD_PIXELS, _MIN_ORNAMENT_PIXELS = 180, 35, 250
_WORDING = read_yaml(Path(__file__).with_name("wording.yaml")).data


class Shells(ShuffledClips):
    """Two games with covers that look alike. A clip shows one move and a glimpse, and never the whole state."""

    version = 1
    Initial = types.Initial
    initial: types.Initial

    def begin(self) -> None:
        rng = self.np_random
        self.tasks, shown = generate_tasks(self.initial, int(rng.integers(2**31)))
        self._camera = TableCamera(self.initial, rng)
        self.clips = dict(zip(ascii_uppercase, shown, strict=False))
        letters = [ascii_uppercase[shown.index(step)] for task in self.tasks for step in task.steps]
        self.orders = letters[: len(self.tasks[0].steps)], letters[len(self.tasks[0].steps) :]

    def stills(self) -> dict[str, Image]:
        return {title: self._camera.still(title, contents).photo() for title, contents in self._ends().items()}

    def clip(self, letter: str) -> Clip:
        return render_clip(self.frames(letter), FPS)

    def frames(self, letter: str) -> list[Snapshot]:
        """Return the snapshots of the clip with this letter."""
        return self._camera.clip(f"Clip {letter}", self.clips[letter])

    def rules(self, seat: str) -> str:
        initial = self.initial
        amounts = {"fewest": initial.fewest, "most": initial.fewest + initial.kinds - 1, "kinds": initial.kinds}
        amounts |= {"cells": initial.cells}
        moves = dict.fromkeys(_WORDING["moves"].get(move, _WORDING["moves"]["slide"]) for move in initial.moves)
        return rules_beside(
            __file__,
            places=initial.places,
            things=Template(_WORDING["things"][initial.things]).substitute(amounts),
            last=_WORDING["last"][initial.glimpses - 1],
            moves=Template(" ".join(moves)).substitute(degrees=f"{360 / initial.kinds:g}"),
            camera=_WORDING["camera"][2 if initial.handheld else initial.orbit > 0],
        )

    def difficulty(self) -> float:
        """Return the number of partial orders that fit the glimpses, all of which a search has to rule out."""
        return search_size(self.tasks, self.initial.kinds)

    def unfair(self) -> list[str]:
        """Check that one order fits, and that each clip shows its glimpses, its bead and the ornaments."""
        count = len(list(Search(self.tasks, self.initial.kinds).orderings()))
        reasons = [f"{count} orders fit the clips"] * (count != 1)
        for letter, step in self.clips.items():
            frames = self.frames(letter)
            wanted = [dict[str, int]() for _ in frames]
            for bodies in wanted if self.initial.handheld else wanted[:1]:
                bodies |= dict.fromkeys(self._camera.ornaments, _MIN_ORNAMENT_PIXELS)
            for frame, glimpse in ((0, step.before), (-1, step.after)):
                least = _MIN_BEAD_PIXELS if self.initial.things == "beads" else _MIN_THING_PIXELS
                wanted[frame] |= dict.fromkeys(self._camera.bodies_of(glimpse) if glimpse else (), least)
            for frame in (1, 2) if step.move.bead else ():
                wanted[frame]["rolling bead"] = _MIN_BEAD_PIXELS
            for snapshot, bodies in zip(frames, wanted, strict=True):
                visible = snapshot.visible() if bodies else {}
                shown = {body: visible[body].pixels if body in visible else 0 for body in bodies}
                reasons += [f"clip {letter} shows `{k}` in {shown[k]} pixels" for k in bodies if shown[k] < bodies[k]]
        return reasons

    def play_first_fit(self, seat: str) -> Iterator[Action]:
        """Always take the first clip that fits, and never go back. It is even told the lengths of the tasks."""
        letter_of = {step: letter for letter, step in self.clips.items()}
        shown = [self.clips[letter] for letter in self.letters]
        yield self.split([letter_of[step] for step in first_fit(self.tasks, shown, self.initial.kinds)])

    def _ends(self) -> dict[str, types.Contents]:
        return {
            f"Task {number}, {end}": contents
            for number, task in enumerate(self.tasks, 1)
            for end, contents in (("at its start", task.start), ("at its end", task.end))
        }
