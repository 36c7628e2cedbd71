"""Actions as JSON in plain text, for models that make no tool calls."""

import json
import re

from ...core import Conversation, Reply, ToolCall
from ...core.shipped import prompt

_NAME_KEYS = ("action", "name", "tool")
_ARGUMENT_KEYS = ("arguments", "parameters", "args")
_SEARCHED = 20_000
"""Only the end of a reply is searched, so that a runaway reply costs no more time than another."""


def without_tools(conversation: Conversation) -> Conversation:
    """The same conversation, with the tools described in its briefing."""
    actions = "\n".join(
        f"- {tool.name}: {tool.description} {json.dumps(tool.parameters)}" for tool in conversation.tools
    )
    turns = tuple(
        turn.model_copy(update={"reply": turn.reply.model_copy(update={"calls": ()})}) for turn in conversation.turns
    )
    briefing = prompt("agent", "json-actions", briefing=conversation.briefing, actions=actions)
    return conversation.model_copy(update={"briefing": briefing, "tools": (), "turns": turns})


def with_call(reply: Reply) -> Reply:
    """The reply, with the last action in its text as its call. A whole action counts even if the text was cut off."""
    text = reply.text.rpartition("</think>")[2][-_SEARCHED:]
    call, position = None, 0
    for opening in re.finditer(r'\{\s*"', text):
        if opening.start() < position:
            continue
        try:
            found, position = json.JSONDecoder().raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            continue
        if key := next((key for key in _NAME_KEYS if isinstance(found.get(key), str)), None):
            name = found.pop(key)
            nested = [found[key] for key in _ARGUMENT_KEYS if isinstance(found.get(key), dict)]
            call = ToolCall(name=name.encode(errors="replace").decode(), arguments=json.dumps((nested or [found])[0]))
    if call is None or reply.ending not in (None, "output_limit"):
        return reply.model_copy(update={"calls": ()})
    return reply.model_copy(update={"calls": (call,), "ending": None})
