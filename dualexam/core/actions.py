"""Typed actions, and the tools that agents are offered for them."""

import inspect
import json
import re
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BeforeValidator, JsonValue, ValidationError, WithJsonSchema
from pydantic_core import from_json

from .base import Frozen, JsonObject
from .errors import unknown
from .models import Reply, Tool

_DEEPEST = 32


class Action(Frozen):
    """Subclass it: the class name in snake_case names the tool, the docstring describes it, fields are arguments."""

    name: ClassVar[str]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        declared = inspect.get_annotations(cls)
        if "name" in declared and "name" not in vars(cls):
            raise TypeError(f"{cls.__name__}: an action cannot have an argument called 'name'")
        if "name" not in vars(cls) and getattr(cls, "name", None) != "finish":
            cls.name = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()

    def to_json(self) -> JsonObject:
        """The form in records, scripts and exports: `{"name": "flag", "cell": "C4"}`."""
        return {"name": self.name, **self.model_dump(mode="json")}


def _as_text(answer: object) -> object:
    return answer if answer is None or isinstance(answer, str) else json.dumps(answer)


def _unwrapped(given: object) -> object:
    return from_json(given) if isinstance(given, str) else given


OR_AS_TEXT = BeforeValidator(_unwrapped)
"""For a typed answer. Some models write an object as JSON text, and may have no second turn to put that right."""


class Finish(Action):
    """End the task. Give your answer, if one was asked for."""

    answer: Annotated[Any, BeforeValidator(_as_text), WithJsonSchema({"type": "string"})] = None


class ActionError(ValueError):
    """An action that cannot be taken. The message is written for the agent."""


@cache
def tool_for(action: type[Action]) -> Tool:
    schema = action.model_json_schema()
    description = " ".join(schema.pop("description", Finish.__doc__ if issubclass(action, Finish) else "").split())
    del schema["title"]
    for argument in schema["properties"].values():
        argument.pop("title", None)
        if argument.get("default", ...) is None:
            del argument["default"]
    return Tool(name=action.name, description=description, parameters=schema)


def parse_arguments(text: str) -> JsonObject | None:
    """A tool call's arguments, or None unless they are a JSON object that a record can hold."""
    try:
        arguments = json.loads(text or "{}")
        return arguments if isinstance(arguments, dict) and _depth(arguments) <= _DEEPEST else None
    except (ValueError, RecursionError):
        return None


def _depth(value: object) -> int:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    return 0 if inner is None else 1 + max(map(_depth, inner), default=0)


def parse_action(data: Mapping[str, JsonValue], allowed: Mapping[str, type[Action]]) -> Action:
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
    """None unless the reply is whole, and is one valid call of that form."""
    if reply.ending is not None or [call.name for call in reply.calls] != [form.name]:
        return None
    try:
        return form.model_validate_json(reply.calls[0].arguments)
    except ValidationError:
        return None


Choice = Action | Mapping[str, JsonValue] | ActionError
"""An action, typed or as JSON; or what was wrong with an attempt at one, which costs a step like any other."""
