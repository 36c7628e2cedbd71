"""The house as an environment: its words, scripts and faults."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import Action, Swatch, Zones
from dualexam.core.probes import Box

from .._shared.scenes import Cast, Differing, Layout, LookAway, LookBack, Moment, Staged, StagedInitial, Wait, one_of
from . import rules, staging, types
from .rules import at, changed, free_spots, placed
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

_OPTIONS = tuple(rules.options())


class House(Staged[types.State]):
    """You stand in a room with a low table, a bench, a sideboard with two drawers, two lamps and a door."""

    version = 1
    Initial, State, Seen = StagedInitial, types.State, types.Seen
    action_sets = {"default": (Put, Carry, Open, Close, Switch, Wire, LookAway, LookBack, Wait)}
    scene = Path(__file__).with_name("scene.xml")
    here, away, elsewhere = staging.HERE, staging.AWAY, "the other end of the room"
    cast = Cast(jointed=["door", "* drawer", "* lamp"], instant=["* lamp"], has_visitor=True)
    reach = 2.2

    def deal(self, rng: Rng) -> types.State:
        state = types.State(
            things={},
            places=dict.fromkeys(THINGS, UNSEEN),
            spots={},
            openings=dict.fromkeys(OPENINGS, "closed"),
            lamps={lamp: one_of(("on", "off"), rng) for lamp in LAMPS},
        )
        surfaces = ["table", "table", "table", "bench", one_of(SURFACES, rng)]
        for index, surface in zip(rng.permutation(len(THINGS)), surfaces, strict=True):
            dealt = placed(state, THINGS[index], surface)
            assert not isinstance(dealt, str)
            state = dealt
        return state

    def after(self, state: types.State, action: Action) -> types.State | str:
        return rules.after(state, action)

    def options(self, state: types.State) -> Iterable[Action]:
        return _OPTIONS

    def fewest(self, state: types.State, differing: Differing) -> int:
        """A drawer hides or shows what is in it, and the door may switch a lamp."""
        return sum(UNSEEN not in pair for pair in differing.values()) - (
            "wire" in self.initial.means or bool(state.wired)
        )

    def likeness(self, state: types.State) -> str:
        return str([super().likeness(state), state.places, state.wired])

    def arrange(self, layout: Layout, moment: Moment[types.State]) -> None:
        staging.arrange(layout, moment)

    def probes(self) -> Sequence[Zones | Swatch]:
        return staging.probes()

    def busy(self) -> Sequence[Box]:
        return [self.here.box((1.4, 0.6, 1.0), (0.45, 0.4, 1.0))]

    def tell(self, action: Action) -> str:
        now = self.now
        rule = f"The {now.wired} is wired to the door: it is on exactly while the door is open. " * bool(now.wired)
        match action:
            case Put(place=place) if place in BAGS:
                return (
                    f"{_named(action.item).capitalize()} is packed upright in the {place}, so that its top sticks out."
                )
            case Put():
                return f"{_named(action.item).capitalize()} is stood {_at(action.place)}."
            case Carry():
                return f"The {action.bag} is carried to the {action.to}, with whatever is in it."
            case Open(what="door"):
                return f"{rule}The door is swung wide open, onto a dark hallway."
            case Open():
                return f"The sideboard's {action.what} is pulled all the way out. It is lined in turquoise."
            case Close():
                return (
                    f"{rule}The door is shut."
                    if action.what == "door"
                    else f"The sideboard's {action.what} is pushed shut, which hides whatever is in it."
                )
            case Switch():
                is_on = now.lamps[action.lamp] == "on"
                return f"The {action.lamp} is switched {'off' if is_on else 'on, and its shade glows'}."
        assert isinstance(action, Wire)
        return f"From now on the door switches the {action.lamp}, and no other lamp. Nothing changes yet."

    def say(self, path: str, value: JsonValue) -> str:
        group, _, name = path.partition(".")
        if group == "view":
            return f"the table and the bench are {'in' if value == 'here' else 'out of'} view"
        return f"{_named(name)} is {_at(str(value)) if group == 'things' and value != UNSEEN else value}"

    # Scripts

    def recipe_packing(self, steps: int, rng: Rng) -> Iterator[Action]:
        """All three items go into the same bag, which is carried; then one is taken out, and so on."""
        bag = one_of(BAGS, rng)
        for step in range(steps):
            if step < 3:
                yield self.pick(rng, Put, where=lambda put: put.place == bag)
            elif step % 2:
                yield self.pick(rng, Carry, where=lambda carry: carry.bag == bag)
            else:
                yield self.pick(
                    rng, Put, where=lambda put: self.now.places[put.item] == bag and put.place not in DRAWERS
                )

    def recipe_two_bags(self, steps: int, rng: Rng) -> Iterator[Action]:
        for step in range(steps):
            yield self.pick(rng, Carry) if step % 3 == 2 else self.pick(rng, Put, where=lambda put: put.place in BAGS)

    def recipe_drawers(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Two items are shut away, and after some other steps the drawers are opened again."""
        order = [DRAWERS[index] for index in rng.permutation(2)]
        for drawer in order:
            yield Open(what=drawer)
            yield Put(item=one_of([item for item in ITEMS if self.now.places[item] not in DRAWERS], rng), place=drawer)
            yield Close(what=drawer)
        yield from (self.pick(rng, Switch, Carry) for _ in range(steps - 8))
        yield from (Open(what=order[index]) for index in rng.permutation(2))

    def recipe_fittings(self, steps: int, rng: Rng) -> Iterator[Action]:
        return (self.pick(rng, Open, Close, Switch) for _ in range(steps))

    def recipe_wiring(self, steps: int, rng: Rng) -> Iterator[Action]:
        """The door switches one lamp, and halfway through the other."""
        first, second = (LAMPS[index] for index in rng.permutation(2))
        for step in range(steps):
            lamp, is_open = first if step < steps // 2 else second, self.now.openings["door"] == "open"
            if self.now.wired != lamp:
                yield Wire(lamp=lamp) if (self.now.lamps[lamp] == "on") == is_open else Switch(lamp=lamp)
            elif step % 4 == 3:
                yield self.pick(rng, Put, Carry)
            else:
                yield Close(what="door") if is_open else Open(what="door")

    def recipe_return(self, steps: int, rng: Rng) -> Iterator[Action]:
        return self.with_a_visit(
            steps, rng, lambda count, rng: (self.pick(rng, (Put, Switch, Carry, Open)[n % 4]) for n in range(count))
        )

    # Faults

    def fault_object_added(self, action: Action, rng: Rng) -> bool:
        """A second one of an item."""

        def added(state: types.State) -> Iterator[types.State]:
            for item, surface in ((item, surface) for item in ITEMS for surface in SURFACES):
                for spot in free_spots(state, surface):
                    stray = Stray(item=item, paint=COLOURS[item], place=surface, spot=spot)
                    both = " and ".join(sorted(each for each in (state.things[item], surface) if each != UNSEEN))
                    yield state.model_copy(update={"strays": (stray,), "things": state.things | {item: both}})

        return self.slip(action, rng, added)

    def fault_object_lost(self, action: Action, rng: Rng) -> bool:
        def lost(state: types.State) -> Iterator[types.State]:
            return (changed(state, places=state.places | {each: UNSEEN}) for each in THINGS if not at(state, each))

        return self.slip(action, rng, lost)

    def fault_object_recoloured(self, action: Action, rng: Rng) -> bool:
        def recoloured(state: types.State) -> Iterator[types.State]:
            for item, surface in (
                (item, surface) for item in ITEMS for surface in SURFACES if state.places[item] == surface
            ):
                stray = Stray(item=item, paint="cyan", place=surface, spot=state.spots[item])
                yield changed(state, places=state.places | {item: UNSEEN}, strays=(stray,))

        return self.slip(action, rng, recoloured)

    def fault_old_rule_kept(self, action: Action, rng: Rng) -> bool:
        """The door leaves its lamp as it was."""
        before = self.now
        return (
            bool(before.wired)
            and not isinstance(action, Switch)
            and self.slip(action, rng, lambda state: [changed(state, lamps=before.lamps)])
        )


def _named(name: str) -> str:
    return f"the {next((COLOURS[item] + ' ' for item in ITEMS if item == name), '')}{name}"


def _at(place: str) -> str:
    return f"on the {place}" if place in SURFACES else f"in the {'open ' * (place in DRAWERS)}{place}"
