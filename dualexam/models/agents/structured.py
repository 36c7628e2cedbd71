"""An answer in a given form. The provider holds its text to a schema, and the caller still gets one tool call."""

import json
from collections.abc import Callable
from typing import Any

from ...core import Conversation, InvalidError, Reply, Tool, ToolCall, Turn
from ...core.actions import parse_arguments
from ..failures import Json
from .json_actions import objects_in


def form_of(conversation: Conversation) -> Tool | None:
    """The form of the answer, with every field required and no other allowed, as strict modes demand."""
    if not conversation.structured:
        return None
    if len(conversation.tools) != 1:
        raise InvalidError(f"a structured conversation has one tool, and this one has {len(conversation.tools)}")
    (tool,) = conversation.tools
    return tool.model_copy(update={"parameters": rewritten(tool.parameters, _closed)})


def without_tools(conversation: Conversation) -> Conversation:
    turns = tuple(
        Turn(observation=turn.observation, reply=turn.reply.model_copy(update={"calls": ()}))
        for turn in conversation.turns
    )
    return conversation.model_copy(update={"tools": (), "turns": turns})


def with_call(reply: Reply, form: Tool) -> Reply:
    """The reply, with its JSON as the call. A server that ignores the schema may have put words around it."""
    text = reply.text.strip()
    if reply.ending or not text:
        return reply.model_copy(update={"calls": ()})
    if parse_arguments(text) is None and (found := list(objects_in(text))):
        text = json.dumps(found[-1])
    return reply.model_copy(update={"calls": (ToolCall(name=form.name, arguments=text),)})


def openai_format(form: Tool) -> Json:
    return {"name": form.name, "description": form.description, "schema": form.parameters, "strict": True}


def rewritten(schema: Any, change: Callable[[Json], Json]) -> Any:
    """A JSON Schema, with `change` made to it and to each schema within it."""
    if isinstance(schema, list):
        return [rewritten(each, change) for each in schema]
    if not isinstance(schema, dict):
        return schema
    inner = {key: rewritten(schema[key], change) for key in schema.keys() & {"items", "prefixItems", "anyOf", "oneOf"}}
    for key in schema.keys() & {"properties", "$defs"}:
        inner[key] = {name: rewritten(each, change) for name, each in schema[key].items()}
    return change(schema | inner)


def _closed(schema: Json) -> Json:
    kept = {key: value for key, value in schema.items() if key != "default"}
    if "properties" not in kept:
        return kept
    return kept | {"required": list(kept["properties"]), "additionalProperties": False}
