"""The studio as an environment, with its scripts and faults."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import Action, Offset, Zones
from dualexam.core.probes import Box

from .._shared.scenes import LookAway, LookBack, ObjectTraits, SceneLayout, Staged, Transition, Wait, one_of
from . import rendering, rules, types, wording
from .probes import make_probes
from .rules import present, with_fact
from .types import (
    CHAIRS,
    GAZES,
    NOWHERE,
    PEOPLE,
    PROPS,
    TABLE,
    Look,
    LowerHand,
    MakeHost,
    PutBack,
    RaiseHand,
    Sit,
    Take,
)

_CANDIDATE_ACTIONS = tuple(rules.candidate_actions())


class Studio(Staged[types.State]):
    """You direct figures who sit on four chairs, counted from the picture's left. Each goes by its shirt's colour."""

    version = 1
    Initial, State, Seen = types.Initial, types.State, types.Seen
    action_sets = {"default": (Look, RaiseHand, LowerHand, Sit, Take, PutBack, MakeHost, LookAway, LookBack, Wait)}
    unseen = ("host",)
    scene = Path(__file__).with_name("scene.xml")
    here, away = rendering.HERE, rendering.AWAY
    away_description = "the side of the studio"
    object_traits = ObjectTraits(jointed=PEOPLE, movers=PEOPLE, names=dict.fromkeys(PEOPLE, "person in {}"))
    actor_field = "who"
    camera_distance = 3.0
    initial: types.Initial

    def generate_state(self, rng: Rng) -> types.State:
        people = [PEOPLE[index] for index in rng.permutation(len(PEOPLE))[: self.initial.people]]
        seats = {
            person: str(CHAIRS[index]) for person, index in zip(people, rng.permutation(len(CHAIRS)), strict=False)
        }
        return types.State(
            seats={person: seats.get(person, NOWHERE) for person in PEOPLE},
            gazes={person: "ahead" if person in people else NOWHERE for person in PEOPLE},
            hands=dict.fromkeys(PEOPLE, "down"),
            props=dict.fromkeys(PROPS, TABLE),
            host=people[0],
            former_host=people[1],
        )

    def next_state(self, state: types.State, action: Action) -> types.State | str:
        return rules.next_state(state, action)

    def candidate_actions(self, state: types.State) -> Iterable[Action]:
        return _CANDIDATE_ACTIONS

    def pose_scene(self, layout: SceneLayout, transition: Transition[types.State]) -> None:
        rendering.pose_scene(layout, transition)

    def probes(self) -> Sequence[Zones | Offset]:
        return make_probes()

    def moving_regions(self) -> Sequence[Box]:
        return [self.here.box((0, 0, 0.75), (1.27, 0, 0.42))]

    def describe_action(self, action: Action) -> str:
        return wording.describe_action(self.current, action)

    def say(self, path: str, value: JsonValue) -> str:
        return wording.describe_fact(path, value)

    # Scripts

    def recipe_gazes(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Have the figures turn their heads."""
        return self._by_turns(steps, rng, [Look])

    def recipe_gestures(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Have the figures raise and lower their hands, and turn a head in every third step."""
        return self._by_turns(steps, rng, [RaiseHand, LowerHand], [RaiseHand, LowerHand], [Look])

    def recipe_passing(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Have the figures pass the props to each other, and sometimes change seats."""
        return self._by_turns(steps, rng, [Take], [Take], [Take], [Take, PutBack], [Sit])

    def recipe_seats(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Have the figures change seats. Each keeps its gaze, its raised hand and what it holds."""
        return self._by_turns(steps, rng, [Take], [Sit], [Look], [Sit], [RaiseHand], [Sit])

    def recipe_host(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Have each host in turn raise a hand, do something else, and lower the hand."""
        for step in range(steps):
            if step % 4 == 3:
                yield MakeHost(
                    person=one_of([each for each in present(self.current) if each != self.current.host], rng)
                )
            elif step % 4 == 1:
                yield self.pick_action(rng, Look, Sit, where=lambda action: action.who == "host")
            else:
                yield LowerHand(who="host") if step % 4 else RaiseHand(who="host")

    def recipe_return(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Follow the seats recipe, with a look away in its second half."""
        return self.with_look_away(steps, rng, self.recipe_seats)

    def _by_turns(self, steps: int, rng: Rng, *turns: Sequence[type[Action]]) -> Iterator[Action]:
        """Go round the lists in `turns`, and choose an action of one of a list's kinds in each step."""
        for step in range(steps):
            yield one_of(self._by_name(*turns[step % len(turns)]) or self._by_name(Look), rng)

    def _by_name(self, *kinds: type[Action]) -> list[Action]:
        """Return the possible actions that name a figure by its colour, and not as the host."""
        return [each for each in self.possible_actions(*kinds) if getattr(each, "who", "") != "host"]

    # Faults

    def fault_bystander_moved(self, action: Action, rng: Rng) -> bool:
        """Have another figure turn its head, or raise or lower a hand."""

        def moved(state: types.State) -> Iterator[types.State]:
            for person in present(state):
                yield with_fact(state, "gazes", person, one_of(GAZES, rng))
                yield with_fact(state, "hands", person, "up" if state.hands[person] == "down" else "down")

        return self.apply_wrongly(action, rng, moved)

    def fault_object_added(self, action: Action, rng: Rng) -> bool:
        """Show a prop that a figure holds on the table too."""

        def doubled(state: types.State) -> Iterator[types.State]:
            held = ((prop, place) for prop, place in state.props.items() if place != TABLE)
            return (with_fact(state, "props", prop, f"{place} and {TABLE}") for prop, place in held)

        return self.apply_wrongly(action, rng, doubled)

    def fault_object_lost(self, action: Action, rng: Rng) -> bool:
        """Leave out a prop."""
        return self.apply_wrongly(
            action, rng, lambda state: (with_fact(state, "props", prop, NOWHERE) for prop in PROPS)
        )

    def fault_identity_changed(self, action: Action, rng: Rng) -> bool:
        """Show two figures in each other's seats."""

        def swapped(state: types.State) -> Iterator[types.State]:
            one, other = (present(state)[index] for index in rng.permutation(len(present(state)))[:2])
            yield with_fact(with_fact(state, "seats", one, state.seats[other]), "seats", other, state.seats[one])

        return self.apply_wrongly(action, rng, swapped)

    def fault_old_rule_kept(self, action: Action, rng: Rng) -> bool:
        """Have the former host act in place of the host."""
        if getattr(action, "who", None) != "host":
            return False
        by_old_host = rules.next_state(self.current, action.model_copy(update={"who": self.current.former_host}))
        return self.apply_wrongly(action, rng, lambda state: [by_old_host])
