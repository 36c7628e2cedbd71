"""Actions as JSON in plain text, for models that make no tool calls.

An answer in a given form. The provider holds its text to a schema, and the caller still gets one tool call.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from ...core import Conversation, InvalidError, Reply, Text, Tool, ToolCall, Turn
from ...core.actions import parse_arguments
from ...core.plugins import prompt
from ..errors import JsonBody

_NAME_KEYS = ("action", "name", "tool")
_ARGUMENT_KEYS = ("arguments", "parameters", "args")
_BLANKS = {"string": '"..."', "array": "[...]", "object": "{...}"}
_PLAIN = {"type", "description", "pattern", "examples"}
_SEARCHED = 20_000
"""Only the end of a reply is searched, so that a runaway reply costs no more time than another."""


def without_tools(conversation: Conversation) -> Conversation:
    """The same conversation, with the tools described in its briefing."""
    actions = "\n\n".join(map(described, conversation.tools))
    reminder = Text(text=prompt("agent", "json-reminder", names=", ".join(tool.name for tool in conversation.tools)))
    turns = tuple(
        Turn(observation=(*turn.observation, reminder), reply=turn.reply.model_copy(update={"calls": ()}))
        for turn in conversation.turns
    )
    briefing = prompt("agent", "json-actions", briefing=conversation.briefing, actions=actions)
    latest = (*conversation.observation, reminder)
    return Conversation(id=conversation.id, briefing=briefing, tools=(), turns=turns, observation=latest)


def described(tool: Tool) -> str:
    """As a form to fill in. Small models copy a JSON Schema instead of obeying it, so it is given only if needed."""
    arguments, required = tool.parameters["properties"], tool.parameters.get("required", ())
    blanks = "".join(f', "{name}": {_blank(each)}' for name, each in arguments.items())
    lines = [tool.description, f'{{"action": "{tool.name}"{blanks}}}']
    for name, schema in arguments.items():
        kind = schema.get("type") if schema.keys() <= _PLAIN else json.dumps(schema)
        lines.append(
            f"  {name} ({kind}{'' if name in required else ', optional'}) {schema.get('description', '')}".rstrip()
        )
    return "\n".join(
        [*lines, *([f"  $defs: {json.dumps(shared)}"] if (shared := tool.parameters.get("$defs")) else [])]
    )


def _blank(schema: dict[str, Any]) -> str:
    return json.dumps(schema["examples"][0]) if schema.get("examples") else _BLANKS.get(schema.get("type", ""), "...")


def objects_in(reply: str) -> Iterator[dict[str, Any]]:
    """The outermost JSON objects in a reply, after its reasoning."""
    text, position = reply.rpartition("</think>")[2][-_SEARCHED:], 0
    for opening in re.finditer(r'\{\s*"', text):
        if opening.start() < position:
            continue
        try:
            found, position = json.JSONDecoder().raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            continue
        yield found


def with_call(reply: Reply) -> Reply:
    """The reply, with the last action in its text as its call. A whole action counts even if the text was cut off."""
    call = None
    for found in objects_in(reply.text):
        if key := next((key for key in _NAME_KEYS if isinstance(found.get(key), str)), None):
            name = found.pop(key)
            nested = [found[key] for key in _ARGUMENT_KEYS if isinstance(found.get(key), dict)]
            call = ToolCall(name=name.encode(errors="replace").decode(), arguments=json.dumps((nested or [found])[0]))
    if call is None or reply.ending not in (None, "output_limit"):
        return reply.model_copy(update={"calls": ()})
    return reply.model_copy(update={"calls": (call,), "ending": None})


def form_of(conversation: Conversation) -> Tool | None:
    """The form of the answer, with every field required and no other allowed, as strict modes demand."""
    if not conversation.structured:
        return None
    if len(conversation.tools) != 1:
        raise InvalidError(f"a structured conversation has one tool, and this one has {len(conversation.tools)}")
    (tool,) = conversation.tools
    return tool.model_copy(update={"parameters": rewritten(tool.parameters, _closed)})


def without_form(conversation: Conversation) -> Conversation:
    turns = tuple(
        Turn(observation=turn.observation, reply=turn.reply.model_copy(update={"calls": ()}))
        for turn in conversation.turns
    )
    return conversation.model_copy(update={"tools": (), "turns": turns})


def with_form_call(reply: Reply, form: Tool) -> Reply:
    """The reply, with its JSON as the call. A server that ignores the schema may have put words around it."""
    text = reply.text.strip()
    if reply.ending or not text:
        return reply.model_copy(update={"calls": ()})
    if parse_arguments(text) is None and (found := list(objects_in(text))):
        text = json.dumps(found[-1])
    return reply.model_copy(update={"calls": (ToolCall(name=form.name, arguments=text),)})


def openai_format(form: Tool) -> JsonBody:
    return {"name": form.name, "description": form.description, "schema": form.parameters, "strict": True}


def rewritten(schema: Any, change: Callable[[JsonBody], JsonBody]) -> Any:
    """A JSON Schema, with `change` made to it and to each schema within it."""
    if isinstance(schema, list):
        return [rewritten(each, change) for each in schema]
    if not isinstance(schema, dict):
        return schema
    inner = {key: rewritten(schema[key], change) for key in schema.keys() & {"items", "prefixItems", "anyOf", "oneOf"}}
    for key in schema.keys() & {"properties", "$defs"}:
        inner[key] = {name: rewritten(each, change) for name, each in schema[key].items()}
    return change(schema | inner)


def _closed(schema: JsonBody) -> JsonBody:
    kept = {key: value for key, value in schema.items() if key != "default"}
    if "properties" not in kept:
        return kept
    return kept | {"required": list(kept["properties"]), "additionalProperties": False}
