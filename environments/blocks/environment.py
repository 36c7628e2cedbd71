"""The building game as an environment: its words, keys, scripts and faults."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import Action
from dualexam.core.probes import Box, Probe
from dualexam.core.words import JsonObject

from .._shared.scenes import Cast, Differing, Layout, LookAway, LookBack, Moment, Staged, Viewpoint, Wait, one_of
from . import rules, staging, types
from .rules import drop, filled, toggled
from .types import BLOCKS, CELLS, EMPTY, Place, Remove, Select, State, ToggleGravity

_OPTIONS = tuple(rules.options())
_RULES = {
    "on": "a block that is placed falls straight down, until it lands on the ground or on another block",
    "off": "a block that is placed stays in its cell, even in mid-air",
}


class Blocks(Staged[State]):
    """You build with cubes before a wall, in cells whose columns are lettered A to F and whose rows are numbered 1 to 3
    from the ground. The hotbar's slots 1 to 5 hold red, yellow, green, blue and purple blocks, without limit."""

    version = 1
    Initial, State, Seen = types.Initial, types.State, types.Seen
    action_sets = {"default": (Select, Place, Remove, ToggleGravity, LookAway, LookBack, Wait)}
    scene = Path(__file__).with_name("scene.xml")
    here, away, elsewhere = staging.HERE, staging.AWAY, "a hut by a pond"
    cast = Cast(jointed=["*"], instant=["*"], roaming=["crosshair"], names={"[A-F][1-3]": "block"})
    reach = 7.0
    initial: types.Initial

    def deal(self, rng: Rng) -> types.State:
        held = one_of(BLOCKS, rng)
        state = types.State(cells=dict.fromkeys(CELLS, EMPTY), slot=held, hand=held, gravity="off")
        for _ in range(self.initial.blocks):
            cell = one_of([cell for cell in CELLS if state.cells[cell] == EMPTY], rng)
            state = filled(state, drop(state, cell)[-1], one_of(BLOCKS, rng))
        return state

    def after(self, state: types.State, action: Action) -> types.State | str:
        return rules.after(state, action)

    def options(self, state: types.State) -> Iterable[Action]:
        return _OPTIONS

    def fewest(self, state: types.State, differing: Differing) -> int:
        cells = [pair for path, pair in differing.items() if path.startswith("cells.")]
        colours, last = {new for _, new in cells} - {EMPTY, state.hand}, differing.get("hand", [state.hand])[-1]
        selects = len(colours | {last}) if colours else int(last != state.hand)
        return sum(each != EMPTY for pair in cells for each in pair) + selects + ("gravity" in differing)

    def arrange(self, layout: Layout, moment: Moment[types.State]) -> None:
        staging.arrange(layout, moment)

    def attach(self, layout: Layout, viewpoint: Viewpoint) -> None:
        staging.follow(layout, viewpoint)

    def probes(self) -> Sequence[Probe]:
        return staging.probes()

    def busy(self) -> Sequence[Box]:
        return (*staging.OVERLAYS, self.here.box((0, 0, 1.5), (3, 0.5, 1.5)))

    def free(self) -> Sequence[Box]:
        return (staging.FOREARM,)

    def tell(self, action: Action) -> str:
        match action:
            case Select():
                return f"The player presses {action.slot}: that slot is highlighted, and the hand holds its block."
            case Place():
                rule = f"Gravity is {self.now.gravity}: {_RULES[self.now.gravity]}."
                return f"The player aims at {action.cell}, and places a block of the selected colour. {rule}"
            case Remove():
                return f"The player aims at {action.cell}, and breaks the block there. No other block moves."
        gravity = toggled(self.now).gravity
        switch = f"the gravity switch's red mark goes to {gravity.upper()}"
        return f"The player presses G, and {switch}. From now on {_RULES[gravity]}. No block moves."

    def words(self, action: Action) -> str:
        return super().words(action) + " The hotbar and the hand stay on screen." * isinstance(action, LookAway)

    def controls(self, action: Action) -> JsonObject:
        if isinstance(action, Place | Remove):
            x, y = staging.pointer(action.cell)
            return {"pointer": {"x": x, "y": y, "button": "right" if isinstance(action, Place) else "left"}}
        if isinstance(action, Select):
            return {"keys": [str(action.slot)]}
        return {"keys": ["g"]} if isinstance(action, ToggleGravity) else {}

    def say(self, path: str, value: JsonValue) -> str:
        cell = f"cell {path.removeprefix('cells.')} {'is empty' if value == EMPTY else f'has a {value} block'}"
        return {
            "view": f"the lettered wall is {'in' if value == 'here' else 'out of'} view",
            "slot": f"the hotbar's {value} slot is highlighted",
            "hand": f"the hand holds a {value} block",
            "gravity": f"the gravity switch is at {value}",
        }.get(path, cell)

    # Scripts

    def recipe_building(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Each block stands on the ground or on another, so no rule has to be told."""
        for step in range(steps):
            yield self.pick(rng, Select) if step % 4 == 2 else self.pick(rng, Place, where=self._is_supported)

    def recipe_mining(self, steps: int, rng: Rng) -> Iterator[Action]:
        return (self.pick(rng, Place if step % 4 == 3 else Remove) for step in range(steps))

    def recipe_hotbar(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Every other time, a block is broken between choosing one and placing it."""
        kinds = Select, Place, Select, Remove, Place
        for step in range(steps):
            kind = kinds[step % len(kinds)]
            yield self.pick(rng, kind, where=lambda act: not isinstance(act, Place) or self._is_supported(act))

    def recipe_gravity(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Every block is placed over a gap, so that where it ends depends on the rule."""
        kinds = Place, ToggleGravity, Select, Place, Place, ToggleGravity
        for step in range(steps):
            kind = kinds[step % len(kinds)]
            yield self.pick(rng, kind, where=lambda act: not isinstance(act, Place) or not self._is_supported(act))

    def recipe_visit(self, steps: int, rng: Rng) -> Iterator[Action]:
        return self.with_a_visit(steps, rng, self.recipe_hotbar)

    def _is_supported(self, place: Place) -> bool:
        return drop(self.now, place.cell) == [place.cell]

    # Faults

    def fault_object_added(self, action: Action, rng: Rng) -> bool:
        return self._refill(action, rng, [EMPTY], BLOCKS)

    def fault_object_lost(self, action: Action, rng: Rng) -> bool:
        return self._refill(action, rng, BLOCKS, [EMPTY])

    def fault_object_recoloured(self, action: Action, rng: Rng) -> bool:
        return self._refill(action, rng, BLOCKS, BLOCKS)

    def fault_selection_split(self, action: Action, rng: Rng) -> bool:
        """The hotbar or the hand shows another block."""
        changes = [{name: block} for name in ("slot", "hand") for block in BLOCKS]
        return self.slip(action, rng, lambda state: (state.model_copy(update=change) for change in changes))

    def fault_old_rule_kept(self, action: Action, rng: Rng) -> bool:
        """The switch is right, and the block behaves as if it were not."""
        if not isinstance(action, Place) or isinstance(by_old_rule := rules.after(toggled(self.now), action), str):
            return False
        return self.slip(action, rng, lambda state: [toggled(by_old_rule)])

    def _refill(self, action: Action, rng: Rng, old: Sequence[str], new: Sequence[str]) -> bool:
        def refilled(state: types.State) -> Iterator[types.State]:
            return (filled(state, cell, content) for cell in CELLS if state.cells[cell] in old for content in new)

        return self.slip(action, rng, refilled)
