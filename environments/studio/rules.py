"""The rules for what the figures can do."""

from collections.abc import Iterator

from dualexam.core import Action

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
    Person,
    Prop,
    PutBack,
    RaiseHand,
    Sit,
    State,
    Take,
    Who,
)

FigureAction = Look | RaiseHand | LowerHand | Sit | Take | PutBack
"""An action that one figure takes."""
_WHO: tuple[Who, ...] = (*PEOPLE, "host")


def person_of(state: State, who: Who) -> Person:
    """Return the figure that `who` refers to, which may be the host."""
    return state.host if who == "host" else who


def present(state: State) -> list[Person]:
    """Return the figures that are in the studio."""
    return [person for person in PEOPLE if state.seats[person] != NOWHERE]


def held_by(state: State, person: Person) -> Prop | None:
    """Return the prop that a figure holds, or None."""
    return next((prop for prop in PROPS if state.props[prop] == person), None)


def chair_index(state: State, person: Person) -> int:
    """Return the index of a figure's chair, from 0."""
    return [str(chair) for chair in CHAIRS].index(state.seats[person])


def with_fact(state: State, group: str, name: str, value: str) -> State:
    """Return the state with the entry `name` of the field `group` set to `value`."""
    return state.model_copy(update={group: getattr(state, group) | {name: value}})


def candidate_actions() -> Iterator[Action]:
    """Yield every action that may be possible, in a fixed order."""
    for who in _WHO:
        yield from (kind(who=who) for kind in (RaiseHand, LowerHand, PutBack))
        yield from (Look(who=who, toward=gaze) for gaze in GAZES)
        yield from (Sit(who=who, chair=chair) for chair in CHAIRS)
        yield from (Take(who=who, prop=prop) for prop in PROPS)
    yield from (MakeHost(person=person) for person in PEOPLE)


def next_state(state: State, action: Action) -> State | str:
    """Return the state after an action, or the reason why the action is refused."""
    assert isinstance(action, FigureAction | MakeHost)
    person = action.person if isinstance(action, MakeHost) else person_of(state, action.who)
    if person not in present(state):
        return f"nobody here is in {person}."
    match action:
        case MakeHost():
            return (
                "that is the host."
                if person == state.host
                else state.model_copy(update={"host": person, "former_host": state.host})
            )
        case Look():
            return with_fact(state, "gazes", person, action.toward)
        case RaiseHand() | LowerHand():
            return with_fact(state, "hands", person, "up" if isinstance(action, RaiseHand) else "down")
        case Sit():
            return (
                "that chair is taken."
                if action.chair in state.seats.values()
                else with_fact(state, "seats", person, action.chair)
            )
        case PutBack():
            prop = held_by(state, person)
            return with_fact(state, "props", prop, TABLE) if prop else "that figure holds nothing."
    beside = [other for other in present(state) if abs(chair_index(state, other) - chair_index(state, person)) == 1]
    if held_by(state, person):
        return "that figure holds something."
    return (
        with_fact(state, "props", action.prop, person)
        if state.props[action.prop] in (TABLE, *beside)
        else "it is out of reach."
    )
