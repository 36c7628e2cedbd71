"""What the cylinders hold at the start, and how pouring and adding change it."""

from collections.abc import Iterator, Mapping
from itertools import permutations, product

from dualexam.core import Action

from .chemistry import INDICATORS, Solute, Solution
from .types import CAPACITY, CYLINDERS, DOSES, EMPTY, TITRANT_MOLAR, Cylinder, Dilute, Pour, State, StockName, Titrate

Choices = tuple[Solution, ...]


def _solutions(solute: Solute, *samples: tuple[int, float]) -> Choices:
    """Return one solution of a solute for each pair of volume and molarity."""
    return tuple(Solution.of(ml, molar, solute) for ml, molar in samples)


_SMALL = ((10, 0.1), (10, 0.2), (20, 0.05), (20, 0.1))
_LARGE = ((20, 0.1), (30, 0.1), (40, 0.1), (30, 0.2))
_WEAK = _solutions("acetic acid", (10, 0.2), (20, 0.1), (10, 0.3), (20, 0.15))
STOCKS: dict[StockName, tuple[Choices, ...]] = {
    "acids and bases": (
        _solutions("HCl", *_LARGE),
        _solutions("NaOH", *_LARGE),
        (Solution(ml=10), Solution(ml=20)),
        (Solution(),),
    ),
    "samples": (
        _solutions("HCl", *_SMALL),
        _solutions("HCl", *_SMALL),
        _solutions("HCl", (10, 0.1)),
        _solutions("NaOH", *_SMALL[:2]),
    ),
    "weak acid": (_WEAK, _WEAK, _solutions("acetic acid", (10, 0.1), (10, 0.2)), _solutions("HCl", *_SMALL)),
}
"""For each stock, the solutions that each of the four cylinders may start with. The cylinders are shuffled."""


def with_contents(state: State, changed: Mapping[Cylinder, Solution]) -> State:
    """Return the state with new contents in some cylinders, and with the volumes and colours updated to match."""
    contents, indicator = {**state.contents, **changed}, INDICATORS[state.indicator]
    volumes = {name: contents[name].ml for name in CYLINDERS}
    colours = {name: indicator.colour(contents[name].ph) if volumes[name] else EMPTY for name in CYLINDERS}
    return state.model_copy(update={"contents": contents, "volumes": volumes, "colours": colours})


def switched(state: State) -> State:
    """Return the state with the other titrant in the burette."""
    return state.model_copy(update={"titrant": "HCl" if state.titrant == "NaOH" else "NaOH", "has_switched": True})


def candidate_actions() -> Iterator[Pour | Dilute | Titrate]:
    """Yield every action that may be possible, in a fixed order."""
    yield from (Pour(source=source, into=into, ml=ml) for source, into in permutations(CYLINDERS, 2) for ml in DOSES)
    yield from (kind(into=into, ml=ml) for kind in (Dilute, Titrate) for into, ml in product(CYLINDERS, DOSES))


def next_state(state: State, action: Action) -> State | str:
    """Return the state after an action, or the reason why the action is refused."""
    if not isinstance(action, Pour | Dilute | Titrate):
        return switched(state)
    held = state.contents[action.into]
    if held.ml + action.ml > CAPACITY:
        return f"cylinder {action.into} has no room for {action.ml} mL."
    if isinstance(action, Pour):
        source = state.contents[action.source]
        if action.source == action.into:
            return "a cylinder cannot be poured into itself."
        if source.ml < action.ml:
            return f"cylinder {action.source} holds less than {action.ml} mL."
        rest, poured = source.portion(source.ml - action.ml), source.portion(action.ml)
        return with_contents(state, {action.source: rest, action.into: held + poured})
    if not held.ml:
        return f"cylinder {action.into} is empty, so it holds no indicator."
    dose = Solution.of(action.ml, TITRANT_MOLAR if isinstance(action, Titrate) else 0.0, state.titrant)
    return with_contents(state, {action.into: held + dose}).model_copy(update={"added": state.added + action.ml})
