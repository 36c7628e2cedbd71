"""Typed actions, and the tools that agents are offered for them."""

import inspect
import json
import re
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, ClassVar

from pydantic import JsonValue, ValidationError, WithJsonSchema

from .agents import Tool
from .errors import unknown
from .words import Frozen, JsonObject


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


class Finish(Action):
    """End the task. Give your answer, if one was asked for."""

    answer: Annotated[Any, WithJsonSchema({"type": "string"})] = None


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
