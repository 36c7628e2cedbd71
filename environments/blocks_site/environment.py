"""The building site, which an agent plays with a pointer and keys."""

from collections.abc import Collection, Iterator
from typing import Literal

import numpy as np

from dualexam.core import Action, Image, Screen
from dualexam.core.gestures import Click, Press

from .._shared.boxes import is_in
from .._shared.briefing import rules_beside
from ..blocks.types import BLOCKS
from . import generation, rendering, types
from .generation import BlockMap
from .geometry import (
    LEVELS,
    MODEL_PLOT,
    OWN_PLOT,
    STOPS,
    VIEWS,
    BlockFace,
    GridCell,
    SiteCamera,
    faces_against,
    faces_of,
)

_ARROWS = {"ArrowLeft": "a", "ArrowRight": "d", "ArrowUp": "w", "ArrowDown": "s"}
_COLOURS = {str(number): colour for number, colour in enumerate(BLOCKS, 1)}


class BlocksSite(Screen):
    """A 3D building game. The agent walks around a model made of blocks, and builds a copy or a mirror image."""

    version = 1
    Initial, State = types.Initial, types.State
    action_sets = {"default": (Click, Press)}
    initial: types.Initial

    def begin(self) -> None:
        given = self.initial
        self.task = generation.generate_task(
            int(self.np_random.integers(2**31)), given.blocks, given.mirrored, given.mistakes
        )
        self.blocks = self.task.model | self.task.begun
        self.view = VIEWS[0, False]
        self._held: str = BLOCKS[0]

    def perform(self, action: Action) -> str | None:
        if isinstance(action, Click):
            return self._click(action)
        assert isinstance(action, Press)
        key, view = _ARROWS.get(action.keys, action.keys.lower()), self.view
        if key in _COLOURS:
            self._held = _COLOURS[key]
        elif key in ("a", "d"):
            self.view = VIEWS[(view.stop + action.times * (1 if key == "d" else -1)) % STOPS, view.is_raised]
        elif key in ("w", "s"):
            self.view = VIEWS[view.stop, key == "w"]
        else:
            return "only 1 to 5, W, A, S, D and the arrows do anything."
        return None

    def _click(self, click: Click) -> str | None:
        for colour, box in rendering.SLOTS.items():
            if is_in(click, box):
                self._held = colour
                return None
        if click.times > 1:
            return "click once at a time."
        face = self.view.pointed_at(click.x, click.y, self.blocks)
        if click.button == "left":
            return None if face and self.blocks.pop(face.cell, None) else "there is no block to mine there."
        if face is None or face.in_front not in MODEL_PLOT + OWN_PLOT:
            return f"blocks go only on the plots, and at most {LEVELS} high."
        self.blocks[face.in_front] = self._held
        return None

    def screenshot(self) -> Image:
        return rendering.draw(self.view, self.blocks, self._held)

    def state(self) -> types.State:
        return types.State(
            model=_as_strings(self.blocks, MODEL_PLOT),
            built=_as_strings(self.blocks, OWN_PLOT),
            wanted=_as_strings(self.task.wanted, OWN_PLOT),
            held=self._held,
            stop=self.view.stop,
            raised=self.view.is_raised,
        )

    def rules(self, seat: str) -> str:
        return rules_beside(__file__)

    def unfair(self) -> list[str]:
        return list(generation.unfair_reasons(self.task))

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        if rng.random() < 0.3:
            return Press(keys=str(rng.choice([*_COLOURS, *_ARROWS])))
        x, y = map(int, rng.integers((240, 150), (1040, 500)))
        return Click(x=x, y=y, button="right" if rng.random() < 0.8 else "left")

    def play_oracle(self, seat: str) -> Iterator[Action]:
        """Look from all four sides and from above, and then build."""
        yield from [Press(keys="d", times=2)] * 4
        yield Press(keys="w")
        yield from self._build(self.task.wanted)

    def play_from_the_front(self, seat: str) -> Iterator[Action]:
        """Build only the blocks that can be seen from the starting view."""
        hidden = generation.hidden_at_first(self.task)
        seen = {cell: colour for cell, colour in self.task.model.items() if cell not in hidden}
        return self._build(generation.copy_to_own_plot(seen, self.initial.mirrored))

    def play_wrong_way_round(self, seat: str) -> Iterator[Action]:
        """Build a mirror image where a copy is wanted, or a copy where a mirror image is wanted."""
        return self._build(generation.copy_to_own_plot(self.task.model, not self.initial.mirrored))

    def play_careless(self, seat: str) -> Iterator[Action]:
        """Remove every block from both plots."""
        for cell in reversed(generation.building_order(self.blocks)):
            yield from self._click_face(faces_of(cell), "left")

    def _build(self, wanted: BlockMap) -> Iterator[Action]:
        """Yield the actions that remove wrong blocks and then place the missing ones."""
        for cell in reversed(generation.building_order(self.task.begun)):
            if self.blocks[cell] != wanted.get(cell):
                yield from self._click_face(faces_of(cell), "left")
        for cell in generation.building_order(wanted):
            if cell not in self.blocks:
                if self._held != wanted[cell]:
                    yield Press(keys=next(key for key, colour in _COLOURS.items() if colour == wanted[cell]))
                yield from self._click_face(faces_against(cell, self.blocks), "right")

    def _click_face(self, faces: list[BlockFace], button: Literal["left", "right"]) -> Iterator[Action]:
        """Walk to the nearest view from which one of the faces can be clicked, and click it."""
        if found := generation.find_click(
            faces, self.blocks, sorted(VIEWS.values(), key=lambda view: len(self._walk(view)))
        ):
            view, (x, y) = found
            yield from self._walk(view)
            yield Click(x=x, y=y, button=button)

    def _walk(self, view: SiteCamera) -> list[Press]:
        """Return the key presses that lead to a view."""
        stops = (view.stop - self.view.stop) % STOPS
        keys = [Press(keys="d", times=stops)] if stops else []
        if view.is_raised != self.view.is_raised:
            keys.append(Press(keys="w" if view.is_raised else "s"))
        return keys


def _as_strings(blocks: BlockMap, plot: Collection[GridCell]) -> list[str]:
    """Return the blocks on a plot as strings of the form `x,y,z colour`."""
    return [f"{x},{y},{z} {blocks[x, y, z]}" for x, y, z in plot if (x, y, z) in blocks]
