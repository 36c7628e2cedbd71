"""Typed actions, and the tools that agents are offered for them."""

import inspect
import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Annotated, Any, ClassVar, TypeVar, get_args

from pydantic import BeforeValidator, JsonValue, ValidationError, WithJsonSchema
from pydantic_core import from_json

from .base import Frozen, JsonObject
from .errors import unknown
from .models import Reply, Tool

_MAX_DEPTH = 32
"""The deepest nesting that is accepted in a tool call's arguments."""


class Action(Frozen):
    """The base of every action. Each subclass is offered to agents as a tool.

    The class name in snake_case is the tool's name, the docstring is its description, and the fields are its arguments.
    Models read all three, so changing them changes the prompt.
    """

    name: ClassVar[str]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        declared = inspect.get_annotations(cls)
        if "name" in declared and "name" not in vars(cls):
            raise TypeError(f"{cls.__name__}: an action cannot have an argument called 'name'")
        if "name" not in vars(cls) and getattr(cls, "name", None) != "finish":
            cls.name = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()

    def to_json(self) -> JsonObject:
        """Return the action as records, scripts and exports hold it, such as `{"name": "flag", "cell": "C4"}`."""
        return {"name": self.name, **self.model_dump(mode="json")}


def _as_text(answer: object) -> object:
    return answer if answer is None or isinstance(answer, str) else json.dumps(answer)


def _parse_if_text(given: object) -> object:
    return from_json(given) if isinstance(given, str) else given


OR_AS_TEXT = BeforeValidator(_parse_if_text)
"""A validator that also accepts a typed answer as JSON text.

Some models write an object as text, and may have no second turn in which to correct that.
"""


class Finish(Action):
    """End the task. Give your answer, if one was asked for."""

    answer: Annotated[Any, BeforeValidator(_as_text), WithJsonSchema({"type": "string"})] = None


class ActionError(ValueError):
    """An action that cannot be taken. The message is written for the agent."""


Choice = Action | Mapping[str, JsonValue] | ActionError
"""What a seat chooses in one step: a typed action, an action as JSON, or the error of a failed attempt at one.

A failed attempt costs a step like any other choice.
"""


@cache
def tool_for(action: type[Action]) -> Tool:
    """Return the tool that agents are offered for an action."""
    schema = action.model_json_schema()
    description = " ".join(schema.pop("description", Finish.__doc__ if issubclass(action, Finish) else "").split())
    del schema["title"]
    for argument in schema["properties"].values():
        argument.pop("title", None)
        if argument.get("default", ...) is None:
            del argument["default"]
    return Tool(name=action.name, description=description, parameters=schema)


def as_numbers(action: Action, kinds: Sequence[type[Action]]) -> dict[str, float]:
    """Return an action as its index among `kinds` and the arguments of them all, or nothing if it has free text.

    A choice is its index among the argument's choices, and a cell such as C4 is its column and its row, from 0. An
    argument that this action lacks is -1.
    """
    numbers = {"action": float(kinds.index(type(action)))}
    for name in dict.fromkeys(name for kind in kinds for name in kind.model_fields):
        field, value = type(action).model_fields.get(name), getattr(action, name, -1)
        if name == "cell" and (cell := re.fullmatch(r"([A-Z])(\d+)|-1", str(value).upper())):
            numbers |= {"column": ord(cell[1] or "@") - ord("A"), "row": int(cell[2] or 0) - 1}
        elif field and value in (choices := get_args(field.annotation)) and isinstance(value, str):
            numbers[name] = choices.index(value)
        elif isinstance(value, int | float):
            numbers[name] = value
        else:
            return {}
    return numbers


def parse_arguments(text: str) -> JsonObject | None:
    """Return a tool call's arguments, or None if they are not a JSON object that a record can hold."""
    try:
        arguments = json.loads(text or "{}")
        return arguments if isinstance(arguments, dict) and _depth(arguments) <= _MAX_DEPTH else None
    except (ValueError, RecursionError):
        return None


def parse_action(data: Mapping[str, JsonValue], allowed: Mapping[str, type[Action]]) -> Action:
    """Parse an action from its JSON form. Raises `ActionError` if it is not allowed or its arguments are wrong."""
    arguments = dict(data)
    name = str(arguments.pop("name", ""))
    if name not in allowed:
        raise ActionError(unknown("action", name, allowed))
    if extra := [key for key in arguments if key not in allowed[name].model_fields]:
        takes = ", ".join(allowed[name].model_fields) or "none"
        raise ActionError(f"wrong arguments for {name}: there is no {extra[0]!r}. It takes: {takes}.")
    try:
        return allowed[name].model_validate_json(json.dumps(arguments, allow_nan=False))
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5])
        raise ActionError(f"wrong arguments for {name}: {faults}.") from None
    except ValueError:
        raise ActionError(f"wrong arguments for {name}: numbers must be finite.") from None


A = TypeVar("A", bound=Action)


def answer_in(reply: Reply, form: type[A]) -> A | None:
    """Return the answer in a reply, or None unless the reply is complete and has exactly one valid call of `form`."""
    if reply.ending is not None or [call.name for call in reply.calls] != [form.name]:
        return None
    try:
        return form.model_validate_json(reply.calls[0].arguments)
    except ValidationError:
        return None


def _depth(value: object) -> int:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    return 0 if inner is None else 1 + max(map(_depth, inner), default=0)
