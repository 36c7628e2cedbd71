"""The studio as an environment: its words, scripts and faults."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import Action, Offset, Zones
from dualexam.core.probes import Box

from .._shared.scenes import Cast, Layout, LookAway, LookBack, Moment, Staged, Wait, one_of
from . import rules, staging, types
from .rules import Deed, held_by, present, with_fact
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

_OPTIONS = tuple(rules.options())
_PROPS = {"ball": "the purple ball", "book": "the turquoise book"}
_GAZES = {
    "left": "toward the left of the picture",
    "right": "toward the right of the picture",
    "ahead": "at the camera",
}


class Studio(Staged[types.State]):
    """You direct figures who sit on four chairs, counted from the picture's left. Each goes by its shirt's colour."""

    version = 1
    Initial, State, Seen = types.Initial, types.State, types.Seen
    action_sets = {"default": (Look, RaiseHand, LowerHand, Sit, Take, PutBack, MakeHost, LookAway, LookBack, Wait)}
    scene = Path(__file__).with_name("scene.xml")
    here, away, elsewhere = staging.HERE, staging.AWAY, "the side of the studio"
    cast = Cast(jointed=PEOPLE, movers=PEOPLE, names=dict.fromkeys(PEOPLE, "person in {}"))
    actor, reach = "who", 3.0
    initial: types.Initial

    def deal(self, rng: Rng) -> types.State:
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

    def after(self, state: types.State, action: Action) -> types.State | str:
        return rules.after(state, action)

    def options(self, state: types.State) -> Iterable[Action]:
        return _OPTIONS

    def arrange(self, layout: Layout, moment: Moment[types.State]) -> None:
        staging.arrange(layout, moment)

    def probes(self) -> Sequence[Zones | Offset]:
        return staging.probes()

    def busy(self) -> Sequence[Box]:
        return [self.here.box((0, 0, 0.75), (1.27, 0, 0.42))]

    def tell(self, action: Action) -> str:
        if isinstance(action, MakeHost):
            return f"From now on the person in {action.person} is the host. Nobody moves."
        assert isinstance(action, Deed)
        who = f"The person in {action.who}"
        if action.who == "host":
            who = f"The person in {self.now.host} is the host, and only the host may have a hand up. The host"
        match action:
            case Look():
                return (
                    f"{who} turns their head to look {_GAZES[action.toward]}, so that the cap's peak points that way."
                )
            case RaiseHand():
                return f"{who} raises their free hand high above their head, and keeps it there."
            case LowerHand():
                return f"{who} lowers their raised hand."
            case Sit():
                return f"{who} moves to the {action.chair} chair from the left, and sits there just as they sat before."
            case Take():
                return f"{who} takes {_PROPS[action.prop]}, and holds it in front of their chest."
        prop = held_by(self.now, rules.person_of(self.now, action.who))
        return f"{who} puts {_PROPS[prop] if prop else 'what they hold'} on the table."

    def say(self, path: str, value: JsonValue) -> str:
        group, _, name = path.partition(".")
        if group == "props":
            return f"{_PROPS[name]} is {'on the table' if value == TABLE else f'held by the person in {value}'}"
        return {
            "view": f"the people on their chairs are {'in' if value == 'here' else 'out of'} view",
            "seats": f"the person in {name} sits on the {value} chair from the left",
            "gazes": f"the person in {name} looks {_GAZES.get(str(value))}",
            "hands": f"the person in {name} has {'a' if value == 'up' else 'no'} hand raised",
        }[group]

    # Scripts

    def recipe_gazes(self, steps: int, rng: Rng) -> Iterator[Action]:
        return self._by_turns(steps, rng, [Look])

    def recipe_gestures(self, steps: int, rng: Rng) -> Iterator[Action]:
        return self._by_turns(steps, rng, [RaiseHand, LowerHand], [RaiseHand, LowerHand], [Look])

    def recipe_passing(self, steps: int, rng: Rng) -> Iterator[Action]:
        return self._by_turns(steps, rng, [Take], [Take], [Take], [Take, PutBack], [Sit])

    def recipe_seats(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Each takes its gaze, its raised hand and what it holds along to the new chair."""
        return self._by_turns(steps, rng, [Take], [Sit], [Look], [Sit], [RaiseHand], [Sit])

    def recipe_host(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Each host in turn raises a hand, does something else, and lowers it."""
        for step in range(steps):
            if step % 4 == 3:
                yield MakeHost(person=one_of([each for each in present(self.now) if each != self.now.host], rng))
            elif step % 4 == 1:
                yield self.pick(rng, Look, Sit, where=lambda deed: deed.who == "host")
            else:
                yield LowerHand(who="host") if step % 4 else RaiseHand(who="host")

    def recipe_return(self, steps: int, rng: Rng) -> Iterator[Action]:
        return self.with_a_visit(steps, rng, self.recipe_seats)

    def _by_turns(self, steps: int, rng: Rng, *turns: Sequence[type[Action]]) -> Iterator[Action]:
        for step in range(steps):
            yield one_of(self._by_name(*turns[step % len(turns)]) or self._by_name(Look), rng)

    def _by_name(self, *kinds: type[Action]) -> list[Action]:
        """The possible ones that do not call a figure the host."""
        return [each for each in self.possible(*kinds) if getattr(each, "who", "") != "host"]

    # Faults

    def fault_bystander_moved(self, action: Action, rng: Rng) -> bool:
        """Another figure turns its head, or raises or lowers a hand."""

        def moved(state: types.State) -> Iterator[types.State]:
            for person in present(state):
                yield with_fact(state, "gazes", person, one_of(GAZES, rng))
                yield with_fact(state, "hands", person, "up" if state.hands[person] == "down" else "down")

        return self.slip(action, rng, moved)

    def fault_object_added(self, action: Action, rng: Rng) -> bool:
        """What a figure holds is on the table too."""

        def doubled(state: types.State) -> Iterator[types.State]:
            held = ((prop, place) for prop, place in state.props.items() if place != TABLE)
            return (with_fact(state, "props", prop, f"{place} and {TABLE}") for prop, place in held)

        return self.slip(action, rng, doubled)

    def fault_object_lost(self, action: Action, rng: Rng) -> bool:
        return self.slip(action, rng, lambda state: (with_fact(state, "props", prop, NOWHERE) for prop in PROPS))

    def fault_identity_changed(self, action: Action, rng: Rng) -> bool:
        """Two figures are in each other's places."""

        def swapped(state: types.State) -> Iterator[types.State]:
            one, other = (present(state)[index] for index in rng.permutation(len(present(state)))[:2])
            yield with_fact(with_fact(state, "seats", one, state.seats[other]), "seats", other, state.seats[one])

        return self.slip(action, rng, swapped)

    def fault_old_rule_kept(self, action: Action, rng: Rng) -> bool:
        if getattr(action, "who", None) != "host":
            return False
        by_old_host = rules.after(self.now, action.model_copy(update={"who": self.now.former_host}))
        return self.slip(action, rng, lambda state: [by_old_host])
