"""The tabletop as an environment: its words, scripts and faults."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import Action, Zones

from .._shared.scenes import Cast, Layout, LookAway, LookBack, Moment, Staged, Wait, one_of
from . import rules, staging, types
from .rules import ROOM, at, held_by, other, placed
from .types import CUPS, NOWHERE, SIDES, SURFACES, Cup, HandOver, Move, Nest, PickUp, PutDown, State, SwapRoles

_OPTIONS = tuple(rules.options())


class Tabletop(Staged[State]):
    """You direct two robot arms at a workbench with a left tray, a mat and a right tray. Left is the picture's left."""

    version = 1
    Initial, State, Seen = types.Initial, types.State, types.Seen
    action_sets = {"default": (Move, PickUp, PutDown, Nest, HandOver, SwapRoles, LookAway, LookBack, Wait)}
    scene = Path(__file__).with_name("scene.xml")
    here, away, elsewhere = staging.HERE, staging.AWAY, "another bench"
    cast = Cast(jointed=["* arm"], movers=["* arm"])
    actor = "arm"
    initial: types.Initial

    def deal(self, rng: Rng) -> types.State:
        working = one_of(SIDES, rng)
        state = types.State(cups=dict.fromkeys(CUPS, NOWHERE), working=working, waiting=other(working), spots={})
        places = [*SURFACES, one_of(SURFACES[::2], rng)]
        for index, place in zip(rng.permutation(len(CUPS))[: self.initial.cups], places, strict=False):
            dealt = placed(state, CUPS[index], place)
            assert not isinstance(dealt, str)
            state = dealt
        return state

    def after(self, state: types.State, action: Action) -> types.State | str:
        return rules.after(state, action)

    def options(self, state: types.State) -> Iterable[Action]:
        return _OPTIONS

    def arrange(self, layout: Layout, moment: Moment[types.State]) -> None:
        staging.arrange(layout, moment)

    def probes(self) -> Sequence[Zones]:
        return staging.probes()

    def tell(self, action: Action) -> str:
        now = self.now
        if not isinstance(action, Move | PickUp | PutDown | Nest | HandOver):
            roles = f"from now on the {now.waiting} arm works and the {now.working} arm waits"
            return f"The arms exchange roles: {roles}. Nothing moves."
        roles = f"The {now.working} arm is the working arm, and the other one waits. " * (action.arm == "working")
        arm, held = f"{roles}The {action.arm} arm", held_by(now, rules.side_of(now, action.arm))
        cup = f"the {held} cup" if held else "its cup"
        match action:
            case Move():
                return f"{arm} moves the {action.cup} cup to the {action.to}, and draws back."
            case PickUp():
                return f"{arm} picks up the {action.cup} cup, and holds it well above its own side of the bench."
            case PutDown():
                return f"{arm} puts {cup} down on the {action.on}, and draws back."
            case Nest():
                return f"{arm} stacks {cup} inside the {action.into} cup, so that its top sticks out, and draws back."
        return f"{arm} hands {cup} to the other arm, which then holds it well above its own side of the bench."

    def say(self, path: str, value: JsonValue) -> str:
        if path == "view":
            return f"the two arms and their cups are {'in' if value == 'here' else 'out of'} view"
        cup, place = path.removeprefix("cups."), str(value)
        held = f"held up by the {place.removesuffix(' gripper')} arm" if place.endswith("gripper") else place
        return (
            f"there is no {cup} cup"
            if place == NOWHERE
            else f"the {cup} cup is {f'on the {place}' if place in ROOM else held}"
        )

    # Scripts

    def recipe_trays(self, steps: int, rng: Rng) -> Iterator[Action]:
        return (self.pick(rng, Move, where=_by_side) for _ in range(steps))

    def recipe_visit(self, steps: int, rng: Rng) -> Iterator[Action]:
        return self.with_a_visit(steps, rng, self.recipe_trays)

    def recipe_nesting(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Stacks cups, carries a stack by its outer cup, and takes it apart."""
        for step in range(steps):
            if any(held_by(self.now, side) for side in SIDES):
                yield self._first(rng, [Nest] * (sum(map(self._is_outer, CUPS)) < 2), [PutDown])
            elif step % 3 and any(map(self._is_outer, CUPS)):
                yield self.pick(rng, Move, where=lambda move: _by_side(move) and self._is_outer(move.cup))
            else:
                yield self.pick(rng, PickUp, where=lambda lift: _by_side(lift) and not self._is_outer(lift.cup))

    def recipe_handovers(self, steps: int, rng: Rng) -> Iterator[Action]:
        """A cup crosses the bench from hand to hand, again and again."""
        for step in range(steps):
            yield self._first(rng, [(PickUp, HandOver, PutDown)[step % 3]])

    def recipe_holding(self, steps: int, rng: Rng) -> Iterator[Action]:
        """The waiting arm holds a cup up while the other works, and puts it down at the end."""
        waiting, working = self.now.waiting, self.now.working
        yield self.pick(rng, PickUp, where=lambda lift: lift.arm == waiting and self.now.cups[lift.cup] != "mat")
        yield from (
            self.pick(rng, Move, PickUp, PutDown, where=lambda act: act.arm == working) for _ in range(steps - 2)
        )
        yield self.pick(rng, PutDown, where=lambda put: put.arm == waiting)

    def recipe_roles(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Only the working arm acts. The roles are exchanged when it has put a cup on the mat, which both can reach."""
        since = 0
        for step in range(steps):
            holds = held_by(self.now, self.now.working)
            if since >= 2 and not holds and step < steps - 2:
                since = 0
                yield SwapRoles()
                continue
            choices = [each for each in self.possible(PutDown if holds else PickUp) if not _by_side(each)]
            by_mat = [] if holds and at(self.now, "mat") else list(filter(self._is_at_the_mat, choices))
            since += 1
            yield one_of(by_mat or choices or [Wait()], rng)

    def _is_outer(self, cup: Cup) -> bool:
        return bool(at(self.now, f"in the {cup} cup"))

    def _is_at_the_mat(self, action: Action) -> bool:
        return (self.now.cups[action.cup] if isinstance(action, PickUp) else getattr(action, "on", "")) == "mat"

    def _first(self, rng: Rng, *preferences: Sequence[type[Action]]) -> Action:
        for kinds in filter(None, preferences):
            if possible := [each for each in self.possible(*kinds) if _by_side(each)]:
                return one_of(possible, rng)
        return self.pick(rng, where=_by_side)

    # Faults

    def fault_object_added(self, action: Action, rng: Rng) -> bool:
        def added(state: types.State) -> Iterable[types.State | str]:
            return (placed(state, cup, place) for cup in at(state, NOWHERE) for place in SURFACES)

        return self.slip(action, rng, added)

    def fault_object_lost(self, action: Action, rng: Rng) -> bool:
        return self.slip(action, rng, lambda state: (placed(state, cup, NOWHERE) for cup in _empty(state)))

    def fault_object_recoloured(self, action: Action, rng: Rng) -> bool:
        def recoloured(state: types.State) -> Iterator[types.State]:
            for old, new in ((old, new) for old in _empty(state) for new in at(state, NOWHERE)):
                spots = {new if cup == old else cup: spot for cup, spot in state.spots.items()}
                yield state.model_copy(
                    update={"cups": state.cups | {old: NOWHERE, new: state.cups[old]}, "spots": spots}
                )

        return self.slip(action, rng, recoloured)

    def fault_object_doubled(self, action: Action, rng: Rng) -> bool:
        """The cup is handed over, and the giver still has it."""
        if not isinstance(action, HandOver):
            return False
        cup = held_by(self.now, rules.side_of(self.now, action.arm))
        both = "left gripper and right gripper"
        return cup in _empty(self.now) and self.slip(action, rng, lambda state: [placed(state, cup, both)])

    def fault_old_rule_kept(self, action: Action, rng: Rng) -> bool:
        if getattr(action, "arm", None) != "working":
            return False
        by_old_rule = rules.after(self.now, action.model_copy(update={"arm": self.now.waiting}))
        return self.slip(action, rng, lambda state: [by_old_rule])


def _by_side(action: Action) -> bool:
    return getattr(action, "arm", None) != "working"


def _empty(state: State) -> list[Cup]:
    return [cup for cup in CUPS if state.cups[cup] != NOWHERE and not at(state, f"in the {cup} cup")]
