"""The house as an environment, with its scripts and faults."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import Action, Swatch, Zones
from dualexam.core.probes import Box

from .._shared.scenes import (
    Differences,
    LookAway,
    LookBack,
    ObjectTraits,
    SceneLayout,
    Staged,
    StagedInitial,
    Transition,
    Wait,
    one_of,
)
from . import rendering, rules, types, wording
from .probes import make_probes
from .rules import changed, free_spots, placed, things_at
from .types import (
    BAGS,
    COLOURS,
    DRAWERS,
    ITEMS,
    LAMPS,
    OPENINGS,
    SURFACES,
    THINGS,
    UNSEEN,
    Carry,
    Close,
    Open,
    Put,
    Stray,
    Switch,
    Wire,
)

_CANDIDATE_ACTIONS = tuple(rules.candidate_actions())


class House(Staged[types.State]):
    """You stand in a room with a low table, a bench, a sideboard with two drawers, two lamps and a door."""

    version = 1
    Initial, State, Seen = StagedInitial, types.State, types.Seen
    action_sets = {"default": (Put, Carry, Open, Close, Switch, Wire, LookAway, LookBack, Wait)}
    scene = Path(__file__).with_name("scene.xml")
    here, away = rendering.HERE, rendering.AWAY
    away_description = "the other end of the room"
    object_traits = ObjectTraits(jointed=["door", "* drawer", "* lamp"], instant=["* lamp"], has_visitor=True)
    camera_distance = 2.2

    def generate_state(self, rng: Rng) -> types.State:
        state = types.State(
            things={},
            places=dict.fromkeys(THINGS, UNSEEN),
            spots={},
            openings=dict.fromkeys(OPENINGS, "closed"),
            lamps={lamp: one_of(("on", "off"), rng) for lamp in LAMPS},
        )
        surfaces = ["table", "table", "table", "bench", one_of(SURFACES, rng)]
        for index, surface in zip(rng.permutation(len(THINGS)), surfaces, strict=True):
            outcome = placed(state, THINGS[index], surface)
            assert not isinstance(outcome, str)
            state = outcome
        return state

    def next_state(self, state: types.State, action: Action) -> types.State | str:
        return rules.next_state(state, action)

    def candidate_actions(self, state: types.State) -> Iterable[Action]:
        return _CANDIDATE_ACTIONS

    def min_steps(self, state: types.State, differences: Differences) -> int:
        """Count the facts that differ, allowing that a drawer hides or shows an item and the door may switch a lamp."""
        steps = sum(UNSEEN not in pair for pair in differences.values())
        return steps - 1 if "wire" in self.initial.means or state.wired else steps

    def state_key(self, state: types.State) -> str:
        return str([super().state_key(state), state.places, state.wired])

    def pose_scene(self, layout: SceneLayout, transition: Transition[types.State]) -> None:
        rendering.pose_scene(layout, transition)

    def probes(self) -> Sequence[Zones | Swatch]:
        return make_probes()

    def moving_regions(self) -> Sequence[Box]:
        return [self.here.box((1.4, 0.6, 1.0), (0.45, 0.4, 1.0))]

    def describe_action(self, action: Action) -> str:
        return wording.describe_action(self.current, action)

    def say(self, path: str, value: JsonValue) -> str:
        return wording.describe_fact(path, value)

    # Scripts

    def recipe_packing(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Put all three items into one bag. Then take turns carrying the bag and taking an item out."""
        bag = one_of(BAGS, rng)
        for step in range(steps):
            if step < 3:
                yield self.pick_action(rng, Put, where=lambda put: put.place == bag)
            elif step % 2:
                yield self.pick_action(rng, Carry, where=lambda carry: carry.bag == bag)
            else:
                yield self.pick_action(
                    rng, Put, where=lambda put: self.current.places[put.item] == bag and put.place not in DRAWERS
                )

    def recipe_two_bags(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Put items into either bag, and carry a bag in every third step."""
        for step in range(steps):
            yield (
                self.pick_action(rng, Carry)
                if step % 3 == 2
                else self.pick_action(rng, Put, where=lambda put: put.place in BAGS)
            )

    def recipe_drawers(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Shut two items in the drawers, do some other steps, and open the drawers again."""
        order = [DRAWERS[index] for index in rng.permutation(2)]
        for drawer in order:
            yield Open(what=drawer)
            yield Put(
                item=one_of([item for item in ITEMS if self.current.places[item] not in DRAWERS], rng), place=drawer
            )
            yield Close(what=drawer)
        yield from (self.pick_action(rng, Switch, Carry) for _ in range(steps - 8))
        yield from (Open(what=order[index]) for index in rng.permutation(2))

    def recipe_fittings(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Open and close the door and the drawers, and switch the lamps."""
        return (self.pick_action(rng, Open, Close, Switch) for _ in range(steps))

    def recipe_wiring(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Wire the door to one lamp, and halfway through the script to the other."""
        first, second = (LAMPS[index] for index in rng.permutation(2))
        for step in range(steps):
            lamp, is_open = first if step < steps // 2 else second, self.current.openings["door"] == "open"
            if self.current.wired != lamp:
                yield Wire(lamp=lamp) if (self.current.lamps[lamp] == "on") == is_open else Switch(lamp=lamp)
            elif step % 4 == 3:
                yield self.pick_action(rng, Put, Carry)
            else:
                yield Close(what="door") if is_open else Open(what="door")

    def recipe_return(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Take mixed actions, with a look away in the second half."""
        return self.with_look_away(
            steps,
            rng,
            lambda count, rng: (self.pick_action(rng, (Put, Switch, Carry, Open)[n % 4]) for n in range(count)),
        )

    # Faults

    def fault_object_added(self, action: Action, rng: Rng) -> bool:
        """Show a second copy of an item."""

        def added(state: types.State) -> Iterator[types.State]:
            for item, surface in ((item, surface) for item in ITEMS for surface in SURFACES):
                for spot in free_spots(state, surface):
                    stray = Stray(item=item, paint=COLOURS[item], place=surface, spot=spot)
                    both = " and ".join(sorted(each for each in (state.things[item], surface) if each != UNSEEN))
                    yield state.model_copy(update={"strays": (stray,), "things": state.things | {item: both}})

        return self.apply_wrongly(action, rng, added)

    def fault_object_lost(self, action: Action, rng: Rng) -> bool:
        """Leave out an item or an empty bag."""

        def lost(state: types.State) -> Iterator[types.State]:
            return (
                changed(state, places=state.places | {each: UNSEEN}) for each in THINGS if not things_at(state, each)
            )

        return self.apply_wrongly(action, rng, lost)

    def fault_object_recoloured(self, action: Action, rng: Rng) -> bool:
        """Show an item in another colour."""

        def recoloured(state: types.State) -> Iterator[types.State]:
            for item, surface in (
                (item, surface) for item in ITEMS for surface in SURFACES if state.places[item] == surface
            ):
                stray = Stray(item=item, paint="cyan", place=surface, spot=state.spots[item])
                yield changed(state, places=state.places | {item: UNSEEN}, strays=(stray,))

        return self.apply_wrongly(action, rng, recoloured)

    def fault_old_rule_kept(self, action: Action, rng: Rng) -> bool:
        """Leave the wired lamp as it was when the door moves."""
        before = self.current
        return (
            bool(before.wired)
            and not isinstance(action, Switch)
            and self.apply_wrongly(action, rng, lambda state: [changed(state, lamps=before.lamps)])
        )
