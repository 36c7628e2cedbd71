"""Facts in a step's true state, by the paths that probes fill."""

from pydantic import JsonValue

from ..core import Record
from ..core.conditions import ConditionError
from ..core.shots import shot_of


def value_at(state: JsonValue, path: str) -> JsonValue:
    for key in path.split("."):
        if not isinstance(state, dict) or key not in state:
            raise ConditionError(f"a probe fills {path}, which the true state does not have")
        state = state[key]
    return state


def in_view(record: Record, step: int) -> list[str]:
    """A fact that takes time to show is in view only in a clip."""
    if (view := record.steps[step].view) is None:
        return []
    timed = view.timed_paths
    return view.paths + timed if timed and shot_of(record, step) else view.paths


def changed_in_view(record: Record, step: int) -> list[str]:
    before, after = (each.state for each in record.steps[step - 1 : step + 1])
    return [path for path in in_view(record, step) if value_at(after, path) != value_at(before, path)]
