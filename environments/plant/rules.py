"""How water moves through the plant, and when a pump starts."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from dualexam.core import Action

from .types import FULL, MIN_START_LEVEL, PUMPS, VALVES, Pump, SetInterlock, SetValve, Start, State, Stop, Tank, Valve


class PipeLine(NamedTuple):
    """A pipe with a valve, and perhaps a pump. A `source` or `into` of None is outside the plant."""

    valve: Valve
    pump: Pump | None
    source: Tank | None
    into: Tank | None


LINES = (
    PipeLine("inlet", None, None, "A"),
    PipeLine("V1", "P1", "A", "B"),
    PipeLine("V2", "P2", "B", "C"),
    PipeLine("drain", None, "C", None),
)
SUPPLY = {line.pump: line.source for line in LINES if line.pump and line.source}
"""The tank from which each pump draws."""


def is_on(state: State, line: PipeLine) -> bool:
    """Return whether a line's valve is open and its pump, if it has one, is running."""
    return state.valves[line.valve] == "open" and (line.pump is None or state.pumps[line.pump] == "running")


def is_stalled(state: State, line: PipeLine) -> bool:
    """Return whether a line would draw from an empty tank or fill a full one."""
    return bool((line.source and state.levels[line.source] == 0) or (line.into and state.levels[line.into] == FULL))


def with_levels(state: State, changed: Mapping[Tank, int]) -> State:
    """Return the state with new levels in some tanks, and with the gauges updated to match."""
    levels = {**state.levels, **changed}
    return state.model_copy(update={"levels": levels, "gauges": {tank: str(mark) for tank, mark in levels.items()}})


def after_flow(state: State) -> State:
    """Return the state after one step of flow. All lines move at once, by the levels at the start of the step."""
    moving = [line for line in LINES if is_on(state, line) and not is_stalled(state, line)]
    gains = {tank: sum((line.into == tank) - (line.source == tank) for line in moving) for tank in state.levels}
    return with_levels(state, {tank: state.levels[tank] + gain for tank, gain in gains.items()})


def flip_interlock(state: State, pump: Pump) -> SetInterlock:
    """Return the action that switches a pump's interlock to its other mode."""
    return SetInterlock(pump=pump, to="bypassed" if state.interlocks[pump] == "armed" else "armed")


def candidate_actions() -> Iterator[Action]:
    """Yield every action that may be possible, in a fixed order."""
    for valve in VALVES:
        yield from (SetValve(valve=valve, to="open"), SetValve(valve=valve, to="closed"))
    for pump in PUMPS:
        yield from (Start(pump=pump), Stop(pump=pump))


def operated(state: State, action: Action) -> State | str:
    """Return the state after the action alone, before any water moves, or the reason why it is refused."""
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
    if wanted == "running" and state.interlocks[pump] == "armed" and state.levels[SUPPLY[pump]] < MIN_START_LEVEL:
        return state
    return state.model_copy(update={"pumps": state.pumps | {pump: wanted}})


def next_state(state: State, action: Action) -> State | str:
    """Return the state after an action, or the reason why the action is refused."""
    outcome = operated(state, action)
    return outcome if isinstance(outcome, str) else after_flow(outcome)
