"""The MCP server through which an outside agent plays an episode.

It runs in its own thread, over stdio or loopback HTTP. Its tools are plain blocking functions.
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
from ..context import UNFOLDED_LIMITS, Context, as_sent, with_context_defaults
from .chat import encoded

if TYPE_CHECKING:
    from mcp.server.lowlevel import Server


_POLL_INTERVAL_S = 0.1

NAME = "dualexam"
_CLOSE_TIMEOUT_S = 3.0
"""The seconds that a client has to collect its last answer."""


class TurnQueue:
    """Passes turns from an episode to an outside agent, and the agent's actions back to the episode."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._turn: Conversation | None = None
        self._call: ToolCall | None = None
        self._is_closed = False

    def ask(self, conversation: Conversation, keep_waiting: Callable[[float], bool]) -> ToolCall | None:
        """Offer a turn to the agent, and wait for its action. The episode calls this.

        Returns None if the queue is closed, or if `keep_waiting` returns False for the seconds waited so far.
        """
        began = time.monotonic()
        with self._changed:
            self._turn = conversation
            self._changed.notify_all()
            while self._call is None and not self._is_closed and keep_waiting(time.monotonic() - began):
                self._changed.wait(_POLL_INTERVAL_S)
            call, self._call, self._turn = self._call, None, None
            return call

    def look(self) -> Conversation | None:
        """Wait for a turn and return it, or None if there will be no more. The agent's side calls this."""
        with self._changed:
            self._changed.wait_for(lambda: self._turn or self._is_closed)
            return None if self._is_closed else self._turn

    def act(self, call: ToolCall, is_meant: Callable[[Conversation], bool] = lambda turn: True) -> Conversation | None:
        """Answer the current turn if the call `is_meant` for it. Then wait for a turn, and return it as `look` does."""
        with self._changed:
            if (turn := self.look()) and is_meant(turn):
                self._call, self._turn = call, None
                self._changed.notify_all()
            return self.look()

    def close(self) -> None:
        """End the queue, and wake both sides."""
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()


class OutsideSettings(Settings):
    """The settings that all outside agents share."""

    timeout: None = None
    context: Context = UNFOLDED_LIMITS
    """Only `image_side` and `clip_fps` matter, because the harness keeps its own conversation."""

    @model_validator(mode="before")
    @classmethod
    def _fill_context_defaults(cls, data: Any) -> Any:
        return with_context_defaults(data, UNFOLDED_LIMITS)


class Toolbox(Protocol):
    """The tools that a server offers. `seat` is the value of `seat` in the address's query, or is empty."""

    def tools(self, seat: str) -> Sequence[Tool]:
        """Return the tools that a seat may call."""

    def call(self, seat: str, name: str, arguments: JsonObject) -> Observation:
        """Run a tool, and return its result. This may block."""


def missing() -> list[str]:
    """Return a message for the MCP SDK if it is not installed, or else an empty list."""
    return [] if find_spec("mcp") else [f"outside agents need the MCP SDK. {install_hint('mcp')}"]


def shown(turn: Conversation, limits: Context, *, recap: bool = False) -> Observation:
    """Return a turn's observation as it is sent. `recap` adds the earlier actions, for an agent that missed them."""
    actions = [f"{call.name} {call.arguments}" for earlier in turn.turns for call in earlier.reply.calls]
    earlier = [Text(text=prompt("agent", "mcp-recap", actions="\n".join(actions)))] if recap and actions else []
    return (*earlier, *as_sent(turn.observation, limits))


class HttpServer:
    """An MCP server on a loopback port."""

    def __init__(self, toolbox: Toolbox, port: int, token: str | None = None) -> None:
        """Start the server. If a `token` is given, it answers only requests that carry it."""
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
        """Stop the server, and wait briefly for its thread."""
        self._server.should_exit = True
        self.thread.join(_CLOSE_TIMEOUT_S)


class StdioServer:
    """An MCP server on standard input and output. Its thread ends when the client disconnects."""

    def __init__(self, toolbox: Toolbox) -> None:
        import anyio
        from mcp.server.stdio import stdio_server

        async def serve() -> None:
            # Use the real streams, because a run redirects everything else that is printed to stderr.
            assert sys.__stdin__ and sys.__stdout__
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
        """Wait briefly for the client to disconnect."""
        self.thread.join(_CLOSE_TIMEOUT_S)


def _server(toolbox: Toolbox) -> "Server[Any]":
    import anyio
    from mcp import types
    from mcp.server.lowlevel import Server

    async def blocking(work: Any, context: Any, *arguments: Any) -> Any:
        """Run a blocking tool in a thread.

        There is no limit on threads, since each seat may wait for all the others.
        """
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
