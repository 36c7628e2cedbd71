"""Facts in a step's true state, by the paths that probes fill."""

from pydantic import JsonValue

from ..core.conditions import ConditionError
from ..core.record import Stepped


def value_at(state: JsonValue, path: str) -> JsonValue:
    for key in path.split("."):
        if not isinstance(state, dict) or key not in state:
            raise ConditionError(f"a probe fills {path}, which the true state does not have")
        state = state[key]
    return state


def in_view(stepped: Stepped) -> list[str]:
    return stepped.view.paths if stepped.view else []


def changed_in_view(before: Stepped, after: Stepped) -> list[str]:
    return [path for path in in_view(after) if value_at(after.state, path) != value_at(before.state, path)]
