"""The actions and facts in words, for the prompts of generators, judges and errands."""

from pydantic import JsonValue

from dualexam.core import Action

from .rules import SUPPLY
from .types import MIN_START_LEVEL, Pump, SetInterlock, SetValve, Start, State, Stop, Valve


def describe_action(state: State, action: Action) -> str:
    """Return the prompt for an action that has not yet been applied."""
    if isinstance(action, SetValve):
        return f"As this step begins, {_named(action.valve)} is {'opened' if action.to == 'open' else 'closed'}."
    if isinstance(action, SetInterlock):
        return f"From now on {_interlock(action.pump, action.to)}. That by itself moves nothing."
    if isinstance(action, Start):
        rule = _interlock(action.pump, state.interlocks[action.pump])
        return f"{rule}. As this step begins, {action.pump}'s start button is pressed."
    assert isinstance(action, Stop)
    return f"As this step begins, {action.pump} is stopped."


def describe_fact(path: str, value: JsonValue) -> str:
    """Return one fact in words that a judge can check."""
    fact, _, name = path.partition(".")
    return {
        "view": f"the three tanks are {'in' if value == 'here' else 'out of'} view",
        "levels": f"the water in tank {name}'s sight glass stands at mark {value}",
        "gauges": f"the needle of tank {name}'s gauge points to {value}",
        "valves": f"{_named(name)} is {value}, with its lever pointing {'up' if value == 'open' else 'right'}",
        "pumps": f"pump {name} is {value}, with its lamp {'green' if value == 'running' else 'dark'}",
    }[fact]


def describe_start_condition(pump: Pump) -> str:
    """Describe when an armed interlock lets a pump start."""
    return f"lets it start only if tank {SUPPLY[pump]} stands at mark {MIN_START_LEVEL} or higher"


def _named(valve: Valve | str) -> str:
    return f"valve {valve}" if valve.startswith("V") else f"the {valve} valve"


def _interlock(pump: Pump, mode: str) -> str:
    condition = describe_start_condition(pump) if mode == "armed" else "lets it start at any level"
    return f"{pump}'s interlock is {mode}, and {condition}"
