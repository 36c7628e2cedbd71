"""The building game as an environment, with its controls, scripts and faults."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import Action
from dualexam.core.base import JsonObject
from dualexam.core.probes import Box, Probe

from .._shared.scenes import (
    Differences,
    LookAway,
    LookBack,
    ObjectTraits,
    SceneLayout,
    Staged,
    Transition,
    Viewpoint,
    Wait,
    one_of,
)
from . import rendering, rules, types, wording
from .probes import make_probes
from .rules import fall_path, filled, toggled
from .types import BLOCKS, CELLS, EMPTY, Place, Remove, Select, State, ToggleGravity

_CANDIDATE_ACTIONS = tuple(rules.candidate_actions())


class Blocks(Staged[State]):
    """You build with cubes before a wall, in cells whose columns are lettered A to F and whose rows are numbered 1 to 3
    from the ground. The hotbar's slots 1 to 5 hold red, yellow, green, blue and purple blocks, without limit."""

    version = 1
    Initial, State, Seen = types.Initial, types.State, types.Seen
    action_sets = {"default": (Select, Place, Remove, ToggleGravity, LookAway, LookBack, Wait)}
    scene = Path(__file__).with_name("scene.xml")
    here, away = rendering.HERE, rendering.AWAY
    away_description = "a hut by a pond"
    object_traits = ObjectTraits(jointed=["*"], instant=["*"], roaming=["crosshair"], names={"[A-F][1-3]": "block"})
    camera_distance = 7.0
    initial: types.Initial

    def generate_state(self, rng: Rng) -> types.State:
        held = one_of(BLOCKS, rng)
        state = types.State(cells=dict.fromkeys(CELLS, EMPTY), slot=held, hand=held, gravity="off")
        for _ in range(self.initial.blocks):
            cell = one_of([cell for cell in CELLS if state.cells[cell] == EMPTY], rng)
            state = filled(state, fall_path(state, cell)[-1], one_of(BLOCKS, rng))
        return state

    def next_state(self, state: types.State, action: Action) -> types.State | str:
        return rules.next_state(state, action)

    def candidate_actions(self, state: types.State) -> Iterable[Action]:
        return _CANDIDATE_ACTIONS

    def min_steps(self, state: types.State, differences: Differences) -> int:
        """Count one action for each block to break or place, each colour to select, and a change of gravity."""
        cells = [pair for path, pair in differences.items() if path.startswith("cells.")]
        colours, last = {new for _, new in cells} - {EMPTY, state.hand}, differences.get("hand", [state.hand])[-1]
        selects = len(colours | {last}) if colours else int(last != state.hand)
        return sum(each != EMPTY for pair in cells for each in pair) + selects + ("gravity" in differences)

    def pose_scene(self, layout: SceneLayout, transition: Transition[types.State]) -> None:
        rendering.pose_scene(layout, transition)

    def attach_to_camera(self, layout: SceneLayout, viewpoint: Viewpoint) -> None:
        rendering.attach_overlay(layout, viewpoint)

    def probes(self) -> Sequence[Probe]:
        return make_probes()

    def moving_regions(self) -> Sequence[Box]:
        return (*rendering.OVERLAYS, self.here.box((0, 0, 1.5), (3, 0.5, 1.5)))

    def free_regions(self) -> Sequence[Box]:
        return (rendering.FOREARM,)

    def describe_action(self, action: Action) -> str:
        return wording.describe_action(self.current, action)

    def words(self, action: Action) -> str:
        words = super().words(action)
        return f"{words} The hotbar and the hand stay on screen." if isinstance(action, LookAway) else words

    def controls(self, action: Action) -> JsonObject:
        if isinstance(action, Place | Remove):
            x, y = rendering.pointer(action.cell)
            return {"pointer": {"x": x, "y": y, "button": "right" if isinstance(action, Place) else "left"}}
        if isinstance(action, Select):
            return {"keys": [str(action.slot)]}
        return {"keys": ["g"]} if isinstance(action, ToggleGravity) else {}

    def say(self, path: str, value: JsonValue) -> str:
        return wording.describe_fact(path, value)

    # Scripts

    def recipe_building(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Place blocks on the ground or on other blocks, so that the prompt needs no rule about gravity."""
        for step in range(steps):
            yield (
                self.pick_action(rng, Select)
                if step % 4 == 2
                else self.pick_action(rng, Place, where=self._is_supported)
            )

    def recipe_mining(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Break blocks, and place one in every fourth step."""
        return (self.pick_action(rng, Place if step % 4 == 3 else Remove) for step in range(steps))

    def recipe_hotbar(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Select and place blocks. Every other time, break a block between selecting and placing."""
        kinds = Select, Place, Select, Remove, Place
        for step in range(steps):
            kind = kinds[step % len(kinds)]
            yield self.pick_action(rng, kind, where=lambda act: not isinstance(act, Place) or self._is_supported(act))

    def recipe_gravity(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Place every block above a gap, so that where it ends up depends on gravity."""
        kinds = Place, ToggleGravity, Select, Place, Place, ToggleGravity
        for step in range(steps):
            kind = kinds[step % len(kinds)]
            yield self.pick_action(
                rng, kind, where=lambda act: not isinstance(act, Place) or not self._is_supported(act)
            )

    def recipe_visit(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Follow the hotbar recipe, with a look away in its second half."""
        return self.with_look_away(steps, rng, self.recipe_hotbar)

    def _is_supported(self, place: Place) -> bool:
        return fall_path(self.current, place.cell) == [place.cell]

    # Faults

    def fault_object_added(self, action: Action, rng: Rng) -> bool:
        """Show a block in an empty cell."""
        return self._refill(action, rng, [EMPTY], BLOCKS)

    def fault_object_lost(self, action: Action, rng: Rng) -> bool:
        """Leave out a block."""
        return self._refill(action, rng, BLOCKS, [EMPTY])

    def fault_object_recoloured(self, action: Action, rng: Rng) -> bool:
        """Show a block in another colour."""
        return self._refill(action, rng, BLOCKS, BLOCKS)

    def fault_selection_split(self, action: Action, rng: Rng) -> bool:
        """Show another block in either the hotbar or the hand."""
        changes = [{name: block} for name in ("slot", "hand") for block in BLOCKS]
        return self.apply_wrongly(action, rng, lambda state: (state.model_copy(update=change) for change in changes))

    def fault_old_rule_kept(self, action: Action, rng: Rng) -> bool:
        """Show the gravity switch correctly, but move the block as if the switch were the other way."""
        if not isinstance(action, Place) or isinstance(
            by_old_rule := rules.next_state(toggled(self.current), action), str
        ):
            return False
        return self.apply_wrongly(action, rng, lambda state: [toggled(by_old_rule)])

    def _refill(self, action: Action, rng: Rng, old: Sequence[str], new: Sequence[str]) -> bool:
        """Take the action, and then change one cell that holds one of `old` to one of `new`."""

        def refilled(state: types.State) -> Iterator[types.State]:
            return (filled(state, cell, content) for cell in CELLS if state.cells[cell] in old for content in new)

        return self.apply_wrongly(action, rng, refilled)
