"""The tabletop as an environment, with its scripts and faults."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import Action, Zones

from .._shared.scenes import LookAway, LookBack, ObjectTraits, SceneLayout, Staged, Transition, Wait, one_of
from . import rendering, rules, types, wording
from .probes import make_probes
from .rules import cups_at, held_by, other, placed
from .types import CUPS, NOWHERE, SIDES, SURFACES, Cup, HandOver, Move, Nest, PickUp, PutDown, State, SwapRoles

_CANDIDATE_ACTIONS = tuple(rules.candidate_actions())


class Tabletop(Staged[State]):
    """You direct two robot arms at a workbench with a left tray, a mat and a right tray. Left is the picture's left."""

    version = 1
    Initial, State, Seen = types.Initial, types.State, types.Seen
    action_sets = {"default": (Move, PickUp, PutDown, Nest, HandOver, SwapRoles, LookAway, LookBack, Wait)}
    unseen = ("working",)
    numbers_show_state = True
    scene = Path(__file__).with_name("scene.xml")
    here, away = rendering.HERE, rendering.AWAY
    away_description = "another bench"
    object_traits = ObjectTraits(jointed=["* arm"], movers=["* arm"])
    actor_field = "arm"
    initial: types.Initial

    def generate_state(self, rng: Rng) -> types.State:
        working = one_of(SIDES, rng)
        state = types.State(cups=dict.fromkeys(CUPS, NOWHERE), working=working, waiting=other(working), spots={})
        places = [*SURFACES, one_of(SURFACES[::2], rng)]
        for index, place in zip(rng.permutation(len(CUPS))[: self.initial.cups], places, strict=False):
            outcome = placed(state, CUPS[index], place)
            assert not isinstance(outcome, str)
            state = outcome
        return state

    def next_state(self, state: types.State, action: Action) -> types.State | str:
        return rules.next_state(state, action)

    def candidate_actions(self, state: types.State) -> Iterable[Action]:
        return _CANDIDATE_ACTIONS

    def pose_scene(self, layout: SceneLayout, transition: Transition[types.State]) -> None:
        rendering.pose_scene(layout, transition)

    def probes(self) -> Sequence[Zones]:
        return make_probes()

    def describe_action(self, action: Action) -> str:
        return wording.describe_action(self.current, action)

    def numbers(self, action: Action) -> dict[str, float]:
        after = self.outcome(self.current, action)
        taken, reached = (None, self.current) if isinstance(after, str) else (action, after)
        step = replace(self._transition, before=self.current, action=taken, after=reached)
        return super().numbers(action) | rendering.gripper_targets(step)

    def say(self, path: str, value: JsonValue) -> str:
        return wording.describe_fact(path, value)

    # Scripts

    def recipe_trays(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Move cups between the trays and the mat."""
        return (self.pick_action(rng, Move, where=_names_a_side) for _ in range(steps))

    def recipe_visit(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Follow the trays recipe, with a look away in its second half."""
        return self.with_look_away(steps, rng, self.recipe_trays)

    def recipe_nesting(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Stack cups, carry a stack by its outer cup, and take it apart."""
        for step in range(steps):
            if any(held_by(self.current, side) for side in SIDES):
                may_nest = sum(map(self._is_outer, CUPS)) < 2
                yield self._pick_preferred(rng, [Nest] if may_nest else [], [PutDown])
            elif step % 3 and any(map(self._is_outer, CUPS)):
                yield self.pick_action(rng, Move, where=lambda move: _names_a_side(move) and self._is_outer(move.cup))
            else:
                yield self.pick_action(
                    rng, PickUp, where=lambda lift: _names_a_side(lift) and not self._is_outer(lift.cup)
                )

    def recipe_handovers(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Pass cups across the bench from one arm to the other, again and again."""
        for step in range(steps):
            yield self._pick_preferred(rng, [(PickUp, HandOver, PutDown)[step % 3]])

    def recipe_holding(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Have the waiting arm hold a cup up while the other works, and put it down at the end."""
        waiting, working = self.current.waiting, self.current.working
        yield self.pick_action(
            rng, PickUp, where=lambda lift: lift.arm == waiting and self.current.cups[lift.cup] != "mat"
        )
        yield from (
            self.pick_action(rng, Move, PickUp, PutDown, where=lambda act: act.arm == working) for _ in range(steps - 2)
        )
        yield self.pick_action(rng, PutDown, where=lambda put: put.arm == waiting)

    def recipe_roles(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Have only the working arm act. Exchange the roles after it puts a cup on the mat, which both can reach."""
        since = 0
        for step in range(steps):
            holds = held_by(self.current, self.current.working)
            if since >= 2 and not holds and step < steps - 2:
                since = 0
                yield SwapRoles()
                continue
            choices = [each for each in self.possible_actions(PutDown if holds else PickUp) if not _names_a_side(each)]
            by_mat = [] if holds and cups_at(self.current, "mat") else list(filter(self._is_at_the_mat, choices))
            since += 1
            yield one_of(by_mat or choices or [Wait()], rng)

    def _is_outer(self, cup: Cup) -> bool:
        """Return whether another cup stands in this one."""
        return bool(cups_at(self.current, f"in the {cup} cup"))

    def _is_at_the_mat(self, action: Action) -> bool:
        return (self.current.cups[action.cup] if isinstance(action, PickUp) else getattr(action, "on", "")) == "mat"

    def _pick_preferred(self, rng: Rng, *preferences: Sequence[type[Action]]) -> Action:
        """Choose an action from the first list of kinds that has a possible one, or else any action."""
        for kinds in filter(None, preferences):
            if possible := [each for each in self.possible_actions(*kinds) if _names_a_side(each)]:
                return one_of(possible, rng)
        return self.pick_action(rng, where=_names_a_side)

    # Faults

    def fault_object_added(self, action: Action, rng: Rng) -> bool:
        """Show a cup that should not be there."""

        def added(state: types.State) -> Iterable[types.State | str]:
            return (placed(state, cup, place) for cup in cups_at(state, NOWHERE) for place in SURFACES)

        return self.apply_wrongly(action, rng, added)

    def fault_object_lost(self, action: Action, rng: Rng) -> bool:
        """Leave out a cup."""
        return self.apply_wrongly(
            action, rng, lambda state: (placed(state, cup, NOWHERE) for cup in _empty_cups(state))
        )

    def fault_object_recoloured(self, action: Action, rng: Rng) -> bool:
        """Show a cup in another colour."""

        def recoloured(state: types.State) -> Iterator[types.State]:
            for old, new in ((old, new) for old in _empty_cups(state) for new in cups_at(state, NOWHERE)):
                spots = {new if cup == old else cup: spot for cup, spot in state.spots.items()}
                yield state.model_copy(
                    update={"cups": state.cups | {old: NOWHERE, new: state.cups[old]}, "spots": spots}
                )

        return self.apply_wrongly(action, rng, recoloured)

    def fault_object_doubled(self, action: Action, rng: Rng) -> bool:
        """Show the cup in both grippers after it is handed over."""
        if not isinstance(action, HandOver):
            return False
        cup = held_by(self.current, rules.side_of(self.current, action.arm))
        both = "left gripper and right gripper"
        return cup in _empty_cups(self.current) and self.apply_wrongly(
            action, rng, lambda state: [placed(state, cup, both)]
        )

    def fault_old_rule_kept(self, action: Action, rng: Rng) -> bool:
        """Have the waiting arm act in place of the working one."""
        if getattr(action, "arm", None) != "working":
            return False
        by_old_rule = rules.next_state(self.current, action.model_copy(update={"arm": self.current.waiting}))
        return self.apply_wrongly(action, rng, lambda state: [by_old_rule])


def _names_a_side(action: Action) -> bool:
    """Return whether an action names its arm as left or right, and not by its role."""
    return getattr(action, "arm", None) != "working"


def _empty_cups(state: State) -> list[Cup]:
    """Return the cups that are present and hold no other cup."""
    return [cup for cup in CUPS if state.cups[cup] != NOWHERE and not cups_at(state, f"in the {cup} cup")]
