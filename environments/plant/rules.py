"""How water moves through the plant, and when a pump starts."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from dualexam.core import Action

from .types import FULL, LEAST_TO_START, PUMPS, VALVES, Pump, SetInterlock, SetValve, Start, State, Stop, Tank, Valve


class Line(NamedTuple):
    valve: Valve
    pump: Pump | None
    source: Tank | None
    into: Tank | None


LINES = (
    Line("inlet", None, None, "A"),
    Line("V1", "P1", "A", "B"),
    Line("V2", "P2", "B", "C"),
    Line("drain", None, "C", None),
)
SUPPLY = {line.pump: line.source for line in LINES if line.pump and line.source}


def is_on(state: State, line: Line) -> bool:
    return state.valves[line.valve] == "open" and (line.pump is None or state.pumps[line.pump] == "running")


def is_stalled(state: State, line: Line) -> bool:
    """It would draw from an empty tank, or fill a full one."""
    return bool((line.source and state.levels[line.source] == 0) or (line.into and state.levels[line.into] == FULL))


def filled(state: State, changed: Mapping[Tank, int]) -> State:
    levels = {**state.levels, **changed}
    return state.model_copy(update={"levels": levels, "gauges": {tank: str(mark) for tank, mark in levels.items()}})


def flowed(state: State) -> State:
    """All lines move at once, by the levels at the start of the step."""
    moving = [line for line in LINES if is_on(state, line) and not is_stalled(state, line)]
    gains = {tank: sum((line.into == tank) - (line.source == tank) for line in moving) for tank in state.levels}
    return filled(state, {tank: state.levels[tank] + gain for tank, gain in gains.items()})


def flipped(state: State, pump: Pump) -> SetInterlock:
    return SetInterlock(pump=pump, to="bypassed" if state.interlocks[pump] == "armed" else "armed")


def options() -> Iterator[Action]:
    for valve in VALVES:
        yield from (SetValve(valve=valve, to="open"), SetValve(valve=valve, to="closed"))
    for pump in PUMPS:
        yield from (Start(pump=pump), Stop(pump=pump))


def operated(state: State, action: Action) -> State | str:
    """The action alone, before any water moves."""
    if isinstance(action, SetValve):
        if state.valves[action.valve] == action.to:
            return f"it is {action.to}."
        return state.model_copy(update={"valves": state.valves | {action.valve: action.to}})
    if isinstance(action, SetInterlock):
        if state.interlocks[action.pump] == action.to:
            return f"it is {action.to}."
        switched = tuple(sorted({*state.switched, action.pump}))
        return state.model_copy(
            update={"interlocks": state.interlocks | {action.pump: action.to}, "switched": switched}
        )
    assert isinstance(action, Start | Stop)
    pump, wanted = action.pump, "running" if isinstance(action, Start) else "stopped"
    if state.pumps[pump] == wanted:
        return f"it is {wanted}."
    if wanted == "running" and state.interlocks[pump] == "armed" and state.levels[SUPPLY[pump]] < LEAST_TO_START:
        return state
    return state.model_copy(update={"pumps": state.pumps | {pump: wanted}})


def after(state: State, action: Action) -> State | str:
    outcome = operated(state, action)
    return outcome if isinstance(outcome, str) else flowed(outcome)
