"""What each action does to the hideouts, and how a case and its twin are dealt."""

from typing import NamedTuple

from numpy.random import Generator as Rng

from dualexam.core import Action
from dualexam.core.reveal import Contents, Hideout

from .._shared.scenes import one_of
from .types import PLACES, Add, Hide, Initial, Open, Place, Remove, State, Swap, Wipe

MOST = 4
_COUNTS = {"presence": (0, 1, 2), "count": (2, 3, 4), "addition": (2, 3, 4), "removal": (0, 1, 2)}


class Deal(NamedTuple):
    laid_out: dict[str, Contents]
    gap: Action
    asked: Place
    answers: list[Contents]
    """The true one first."""


def deal(initial: Initial, rng: Rng, turn: int) -> Deal:
    """With the same `rng`, each `turn` in three has another answer, and nothing else differs but what is laid out."""
    asked, question = one_of(initial.places, rng), initial.question
    gap: Action
    if counts := _COUNTS.get(question):
        thing = one_of(initial.things, rng)
        answers = [{thing: counts[(turn + shift) % 3]} for shift in range(3)]
        gap = Add(place=asked) if question == "addition" else Remove(place=asked) if question == "removal" else Wipe()
        return Deal({asked: {thing: answers[0][thing] - _change(gap)}}, gap, asked, answers)
    answers = [{initial.things[(turn + shift) % 3]: 1} for shift in range(3)]
    first, second = (place for index in rng.permutation(3) if (place := PLACES[index]) != asked)
    pairs = {"swap": [(asked, first)], "shuffle": [(first, second), (asked, first)]}.get(question, [])
    at_last: dict[str, Contents] = dict(zip((asked, first, second), answers, strict=True))
    gap = Swap(pairs=[sorted(pair, key=PLACES.index) for pair in pairs]) if pairs else Wipe()
    return Deal(_swapped(at_last, pairs[::-1]), gap, asked, answers)


def after(state: State, action: Action) -> State | str:
    contents = state.contents
    named = [place for pair in action.pairs for place in pair] if isinstance(action, Swap) else []
    if absent := [place for place in [*named, getattr(action, "place", state.asked)] if place not in contents]:
        return f"nothing stands at the {absent[0]}."
    if isinstance(action, Hide) != bool(state.laid_out):
        return "hide the things first." if state.laid_out else "there is nothing to hide."
    match action:
        case Hide():
            return changed(state, contents=state.laid_out, laid_out={}, opened=())
        case Open():
            return changed(state, opened=tuple(sorted({*state.opened, action.place})))
        case _ if state.opened:
            return "something is open."
        case Swap():
            return changed(state, contents=_swapped(contents, list(action.pairs)))
        case Add() | Remove():
            ((thing, count),) = contents[action.place].items()
            if not 0 <= (count := count + _change(action)) <= MOST:
                return "it is full." if count > 0 else "it is empty."
            return changed(state, contents=contents | {action.place: {thing: count}})
    return state


def changed(state: State, **changes: object) -> State:
    """With what can then be seen."""
    state = state.model_copy(update=changes)
    things = [thing for thing in state.in_sight if thing != "lining"]
    shown = {place: state.contents[place] for place in state.opened if not state.draped}
    hideouts = {
        place: Hideout(
            cover="open" if place in state.opened else "closed",
            lining="seen" if place in shown else "unseen",
            floor="bare" if place in shown and not any(shown[place].values()) else "covered",
            things={thing: shown.get(place, {}).get(thing, 0) for thing in things},
        )
        for place in state.contents
    }
    lying = [*shown.values(), *state.laid_out.values()]
    seen = {thing: any(each.get(thing) for each in lying) for thing in things} | {"lining": bool(shown)}
    in_sight = {name: "seen" if is_seen else "unseen" for name, is_seen in seen.items()}
    return state.model_copy(update={"hideouts": hideouts, "in_sight": in_sight})


def _change(action: Action) -> int:
    return isinstance(action, Add) - isinstance(action, Remove)


def _swapped(contents: dict[str, Contents], pairs: list[tuple[Place, Place]]) -> dict[str, Contents]:
    for one, other in pairs:
        contents = contents | {one: contents[other], other: contents[one]}
    return {place: contents[place] for place in PLACES if place in contents}
