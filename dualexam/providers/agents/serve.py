"""The agent behind `dualexam serve`. Whichever MCP client connects plays one case after another."""

import json
import logging
import threading
from collections.abc import Sequence

from pydantic import Field

from ...core import PLAYER, Conversation, InputError, Observation, Reply, StopRunError, Text, Tool, ToolCall
from ...core.base import JsonObject
from ...core.plugins import prompt
from ..process import NOT_ISOLATED
from . import mcp_server
from .mcp_server import TurnQueue

log = logging.getLogger(__name__)
_OBSERVE = Tool(
    name="observe",
    description="Show the case at hand: its briefing, its actions and the latest observation. It costs no turn.",
    parameters={"type": "object", "properties": {}},
)
_ACT = Tool(
    name="act",
    description="Take one of the case's actions, and see what follows.",
    parameters={
        "type": "object",
        "properties": {"action": {"type": "string"}, "arguments": {"type": "object"}},
        "required": ["action"],
    },
)


class ServeSettings(mcp_server.OutsideSettings):
    """The settings of the MCP server that an outside agent connects to."""

    port: int | None = Field(
        default=None,
        ge=0,
        le=65535,
        description="The port for HTTP, or 0 for a free one. Without it, standard input and output are used.",
    )

    @property
    def ranked_apart_as(self) -> str:
        return NOT_ISOLATED


class ServedAgent:
    """An agent that waits for an MCP client to choose each action."""

    Settings = ServeSettings
    missing = staticmethod(mcp_server.missing)

    def __init__(self, settings: ServeSettings) -> None:
        if problems := self.missing():
            raise InputError(problems[0], code="missing_dependency")
        self._settings, self._turn_queue = settings, TurnQueue()
        self._server: mcp_server.HttpServer | mcp_server.StdioServer | None = None
        self._free = threading.Condition()
        self._playing: str | None = None
        """The episode that the client is playing now. The others wait for it to end."""
        self._briefed: set[str] = set()

    def prepare(self, cases: Sequence[str]) -> None:
        """Start the MCP server, on stdio or on the port in the settings."""
        if (port := self._settings.port) is None:
            self._server = mcp_server.StdioServer(self)
        else:
            from ..access_token import new_token

            self._server = mcp_server.HttpServer(self, port, new_token())
            log.info("The MCP server is at %s", self._server.url)

    def reply(self, conversation: Conversation) -> Reply:
        """Wait for this episode's turn, and return the client's action. Raises `StopRunError` if the client left."""
        with self._free:
            self._free.wait_for(lambda: self._playing in (None, _episode_of(conversation)))
            self._playing = _episode_of(conversation)
        call = self._turn_queue.ask(conversation, lambda waited: bool(self._server and self._server.thread.is_alive()))
        if call is None:
            raise StopRunError("the MCP client left")
        return Reply(calls=(call,))

    def end(self, episode: str) -> None:
        """Let the next episode begin, if this one was being played."""
        with self._free:
            self._playing = None if self._playing == episode else self._playing
            self._free.notify_all()

    def close(self) -> None:
        """Stop the MCP server."""
        self._turn_queue.close()
        if self._server:
            self._server.close()

    def tools(self, seat: str) -> Sequence[Tool]:
        """Return the two tools, which are the same for every case."""
        return _OBSERVE, _ACT

    def call(self, seat: str, name: str, arguments: JsonObject) -> Observation:
        """Run `observe` or `act`, and return what the client sees next."""
        given = arguments.get("arguments", {})
        if name == _OBSERVE.name:
            return self._shown(self._turn_queue.look(), in_full=True)
        if name != _ACT.name or not isinstance(arguments.get("action"), str):
            return (Text(text=prompt("agent", "mcp-usage")),)
        call = ToolCall(name=str(arguments["action"]), arguments=given if isinstance(given, str) else json.dumps(given))
        # An action that was meant for the previous case must not be applied to this one.
        turn = self._turn_queue.act(call, lambda turn: turn.id in self._briefed)
        if turn and not any(each.startswith(_episode_of(turn)) for each in self._briefed):
            return (Text(text=prompt("agent", "mcp-next")),)
        return self._shown(turn, in_full=False)

    def _shown(self, turn: Conversation | None, *, in_full: bool) -> Observation:
        if turn is None:
            return (Text(text=prompt("agent", "mcp-over")),)
        seat, is_new = turn.id.partition("/")[2], turn.id not in self._briefed
        self._briefed.add(turn.id)
        texts = [f"You now act for the seat {json.dumps(seat)}."] if seat != PLAYER else []
        if in_full or is_new:
            texts += [turn.briefing, f"The actions: {json.dumps([tool.model_dump() for tool in turn.tools])}"]
        return (*(Text(text=text) for text in texts), *mcp_server.shown(turn, self._settings.context, recap=is_new))


def _episode_of(conversation: Conversation) -> str:
    return conversation.id.partition("/")[0]
