"""Turns JSON in a model's text into tool calls.

This serves models that make no tool calls, and write their actions as JSON. It also serves structured answers: the
provider holds the text to a schema, and the caller still gets one tool call.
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
_SIMPLE_SCHEMA_KEYS = {"type", "description", "pattern", "examples"}
_SEARCHED_CHARACTERS = 20_000
"""Only the end of a reply is searched, so that a very long reply takes no more time than any other."""


def without_tools(conversation: Conversation) -> Conversation:
    """Return the conversation with its tools described in the briefing, and none passed as tools."""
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
    """Return a description of a tool, as a form to fill in.

    Small models copy a JSON Schema instead of obeying it, so a schema is shown only where it is needed.
    """
    arguments, required = tool.parameters["properties"], tool.parameters.get("required", ())
    blanks = "".join(f', "{name}": {_blank(each)}' for name, each in arguments.items())
    lines = [tool.description, f'{{"action": "{tool.name}"{blanks}}}']
    for name, schema in arguments.items():
        kind = schema.get("type") if schema.keys() <= _SIMPLE_SCHEMA_KEYS else json.dumps(schema)
        lines.append(
            f"  {name} ({kind}{'' if name in required else ', optional'}) {schema.get('description', '')}".rstrip()
        )
    return "\n".join(
        [*lines, *([f"  $defs: {json.dumps(shared)}"] if (shared := tool.parameters.get("$defs")) else [])]
    )


def objects_in(reply: str) -> Iterator[dict[str, Any]]:
    """Yield the outermost JSON objects in a reply, skipping its reasoning."""
    text, position = reply.rpartition("</think>")[2][-_SEARCHED_CHARACTERS:], 0
    for opening in re.finditer(r'\{\s*"', text):
        if opening.start() < position:
            continue
        try:
            found, position = json.JSONDecoder().raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            continue
        yield found


def with_call(reply: Reply) -> Reply:
    """Return the reply with the last action in its text as its call.

    A complete action counts even in truncated text.
    """
    call = None
    for found in objects_in(reply.text):
        if key := next((key for key in _NAME_KEYS if isinstance(found.get(key), str)), None):
            name = found.pop(key)
            nested = [found[key] for key in _ARGUMENT_KEYS if isinstance(found.get(key), dict)]
            call = ToolCall(name=name.encode(errors="replace").decode(), arguments=json.dumps((nested or [found])[0]))
    if call is None or reply.ending not in (None, "output_limit"):
        return reply.model_copy(update={"calls": ()})
    return reply.model_copy(update={"calls": (call,), "ending": None})


def answer_form(conversation: Conversation) -> Tool | None:
    """Return the tool that describes a structured answer, or None if the conversation is not structured.

    Every field is required and no other is allowed, as strict modes demand. Raises `InvalidError` unless a structured
    conversation has exactly one tool.
    """
    if not conversation.structured:
        return None
    if len(conversation.tools) != 1:
        raise InvalidError(f"a structured conversation has one tool, and this one has {len(conversation.tools)}")
    (tool,) = conversation.tools
    return tool.model_copy(update={"parameters": rewritten(tool.parameters, _strict)})


def without_form(conversation: Conversation) -> Conversation:
    """Return the conversation without its tools or any earlier calls, for a request that takes none."""
    turns = tuple(
        Turn(observation=turn.observation, reply=turn.reply.model_copy(update={"calls": ()}))
        for turn in conversation.turns
    )
    return conversation.model_copy(update={"tools": (), "turns": turns})


def with_form_as_call(reply: Reply, form: Tool) -> Reply:
    """Return the reply with its JSON as the call. A server that ignores the schema may have put words around it."""
    text = reply.text.strip()
    if reply.ending or not text:
        return reply.model_copy(update={"calls": ()})
    if parse_arguments(text) is None and (found := list(objects_in(text))):
        text = json.dumps(found[-1])
    return reply.model_copy(update={"calls": (ToolCall(name=form.name, arguments=text),)})


def openai_format(form: Tool) -> JsonBody:
    """Return a form as the strict JSON Schema format of OpenAI's APIs."""
    return {"name": form.name, "description": form.description, "schema": form.parameters, "strict": True}


def rewritten(schema: Any, change: Callable[[JsonBody], JsonBody]) -> Any:
    """Return a JSON Schema with `change` applied to it and to each schema within it."""
    if isinstance(schema, list):
        return [rewritten(each, change) for each in schema]
    if not isinstance(schema, dict):
        return schema
    inner = {key: rewritten(schema[key], change) for key in schema.keys() & {"items", "prefixItems", "anyOf", "oneOf"}}
    for key in schema.keys() & {"properties", "$defs"}:
        inner[key] = {name: rewritten(each, change) for name, each in schema[key].items()}
    return change(schema | inner)


def _blank(schema: dict[str, Any]) -> str:
    return json.dumps(schema["examples"][0]) if schema.get("examples") else _BLANKS.get(schema.get("type", ""), "...")


def _strict(schema: JsonBody) -> JsonBody:
    kept = {key: value for key, value in schema.items() if key != "default"}
    if "properties" not in kept:
        return kept
    return kept | {"required": list(kept["properties"]), "additionalProperties": False}
