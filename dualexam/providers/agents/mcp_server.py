"""Where an episode, which asks for actions, meets an outside agent, which asks for observations.

An MCP server in a thread of its own, over stdio or loopback HTTP, with tools that are plain blocking functions.
"""

import io
import math
import socket
import sys
import threading
import time
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Protocol

from pydantic import model_validator

from ...core import Conversation, Image, InputError, Observation, Settings, Text, Tool, ToolCall
from ...core.base import JsonObject
from ...core.errors import install_hint
from ...core.plugins import prompt
from ..context import ROOMY, Context, as_sent, over_defaults
from .chat import encoded

if TYPE_CHECKING:
    from mcp.server.lowlevel import Server


_GLANCE = 0.1


class TurnQueue:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._turn: Conversation | None = None
        self._call: ToolCall | None = None
        self._is_closed = False

    def ask(self, conversation: Conversation, stays: Callable[[float], bool]) -> ToolCall | None:
        """The episode's side. None once the desk is closed, or `stays` is false of the seconds waited."""
        began = time.monotonic()
        with self._changed:
            self._turn = conversation
            self._changed.notify_all()
            while self._call is None and not self._is_closed and stays(time.monotonic() - began):
                self._changed.wait(_GLANCE)
            call, self._call, self._turn = self._call, None, None
            return call

    def look(self) -> Conversation | None:
        """The agent's side: waits for a turn. None if there will be no more."""
        with self._changed:
            self._changed.wait_for(lambda: self._turn or self._is_closed)
            return None if self._is_closed else self._turn

    def act(self, call: ToolCall, is_meant: Callable[[Conversation], bool] = lambda turn: True) -> Conversation | None:
        """Answers the turn if the call `is_meant` for it, and waits for the next."""
        with self._changed:
            if (turn := self.look()) and is_meant(turn):
                self._call, self._turn = call, None
                self._changed.notify_all()
            return self.look()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()


NAME = "dualexam"
_FAREWELL = 3.0
"""Seconds that a client has to collect its last answer."""


class OutsideSettings(Settings):
    timeout: None = None
    context: Context = ROOMY

    @model_validator(mode="before")
    @classmethod
    def _over_the_roomy_limits(cls, data: Any) -> Any:
        return over_defaults(data, ROOMY)


class Toolbox(Protocol):
    """`seat` is that of the address's query, if it has one."""

    def tools(self, seat: str) -> Sequence[Tool]: ...

    def call(self, seat: str, name: str, arguments: JsonObject) -> Observation: ...


def missing() -> list[str]:
    return [] if find_spec("mcp") else [f"outside agents need the MCP SDK. {install_hint('mcp')}"]


def shown(turn: Conversation, limits: Context, *, recap: bool = False) -> Observation:
    """With a `recap`, for an agent that was not there when the earlier actions were taken."""
    deeds = [f"{call.name} {call.arguments}" for earlier in turn.turns for call in earlier.reply.calls]
    earlier = [Text(text=prompt("agent", "mcp-recap", actions="\n".join(deeds)))] if recap and deeds else []
    return (*earlier, *as_sent(turn.observation, limits))


class OverHttp:
    def __init__(self, toolbox: Toolbox, port: int, token: str | None = None) -> None:
        """With a `token`, it answers only requests that have it."""
        import uvicorn

        from ..access_token import TokenRequired

        unguarded = _server(toolbox).streamable_http_app(stateless_http=True, json_response=True)
        app = TokenRequired(unguarded, token) if token else unguarded
        try:
            listener = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            raise InputError(f"cannot listen on port {port}: {(error.strerror or '').partition(' (')[0]}") from None
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp" + (f"?token={token}" if token else "")
        config = uvicorn.Config(app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=1)
        self._server = uvicorn.Server(config)
        self.thread = threading.Thread(target=self._server.run, args=([listener],), name="mcp", daemon=True)
        self.thread.start()

    def close(self) -> None:
        self._server.should_exit = True
        self.thread.join(_FAREWELL)


class OverStdio:
    """Its thread ends when the client hangs up."""

    def __init__(self, toolbox: Toolbox) -> None:
        import anyio
        from mcp.server.stdio import stdio_server

        async def serve() -> None:
            assert sys.__stdin__ and sys.__stdout__  # The real ones: a run sends all else that is printed to stderr.
            reading = io.FileIO(sys.__stdin__.fileno(), "r", closefd=False)
            writing = io.FileIO(sys.__stdout__.fileno(), "w", closefd=False)
            stdin = anyio.wrap_file(io.TextIOWrapper(io.BufferedReader(reading), "utf-8", "replace"))
            stdout = anyio.wrap_file(io.TextIOWrapper(io.BufferedWriter(writing), "utf-8", newline="\n"))
            async with stdio_server(stdin, stdout) as (received, sent):
                await server.run(received, sent, server.create_initialization_options())

        server = _server(toolbox)
        self.thread = threading.Thread(target=anyio.run, args=(serve,), name="mcp", daemon=True)
        self.thread.start()

    def close(self) -> None:
        self.thread.join(_FAREWELL)


def _server(toolbox: Toolbox) -> "Server[Any]":
    import anyio
    from mcp import types
    from mcp.server.lowlevel import Server

    async def blocking(work: Any, context: Any, *arguments: Any) -> Any:
        """Each seat may wait for all the others, so there is no limit on threads."""
        seat = context.request.query_params.get("seat", "") if context.request else ""
        limiter = anyio.CapacityLimiter(math.inf)
        return await anyio.to_thread.run_sync(work, seat, *arguments, abandon_on_cancel=True, limiter=limiter)

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        tools: Sequence[Tool] = await blocking(toolbox.tools, context)
        return types.ListToolsResult(
            tools=[types.Tool(name=t.name, description=t.description, input_schema=t.parameters) for t in tools]
        )

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        parts: Observation = await blocking(toolbox.call, context, params.name, params.arguments or {})
        return types.CallToolResult(
            content=[
                types.TextContent(text=part.text)
                if isinstance(part, Text)
                else types.ImageContent(data=encoded(part), mime_type=part.media_type)
                for part in parts
                if isinstance(part, Text | Image)
            ]
        )

    return Server(NAME, on_list_tools=list_tools, on_call_tool=call_tool)
