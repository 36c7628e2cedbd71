"""Watches the HTTP responses of a call: it limits their size, and closes them when the call is given up."""

import socket
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

from ..core import InvalidError

T = TypeVar("T")
MOST_RESPONSE_BYTES = 300_000_000
"""After decompression. Half a minute of 4K video takes about a third of it."""
_current: ContextVar["Connections | None"] = ContextVar("connections", default=None)


class Connections:
    """The responses that one call has begun to receive."""

    def __init__(self) -> None:
        self._responses: list[Any] = []
        self._is_hung_up = False
        self._changing = threading.Lock()

    def watching(self, send: Callable[[], T]) -> T:
        """Run `send` in this thread, and note each response that a client with `EVENT_HOOKS` gets meanwhile."""
        token = _current.set(self)
        try:
            return send()
        finally:
            _current.reset(token)

    def add(self, response: Any) -> None:
        with self._changing:
            self._responses.append(response)
        if self._is_hung_up:
            self.hang_up()

    def hang_up(self) -> None:
        """Close the connections, so that the server stops working on the call. It may be called from any thread.

        A server that has sent nothing yet is closed by the client's read timeout, which is as long as the call's.
        """
        with self._changing:
            self._is_hung_up = True
            for response in (each for each in self._responses if not each.is_closed):
                with suppress(OSError):  # TLS is bypassed, since another thread is reading through it.
                    connection = response.extensions["network_stream"].get_extra_info("socket")
                    socket.socket.shutdown(connection, socket.SHUT_RDWR)


def _on_response(response: Any) -> None:
    if connections := _current.get():
        connections.add(response)
    response.iter_bytes = partial(_limited_bytes, weakref.ref(response))  # A cycle would keep its body in memory.


def _limited_bytes(reference: Callable[[], Any], *arguments: Any, **keywords: Any) -> Iterator[bytes]:
    response, size = reference(), 0
    for chunk in type(response).iter_bytes(response, *arguments, **keywords):
        if (size := size + len(chunk)) > MOST_RESPONSE_BYTES:
            error = InvalidError(f"the response is larger than the limit of {MOST_RESPONSE_BYTES:,} bytes")
            error.maybe_billed = True
            raise error
        yield chunk


EVENT_HOOKS: dict[str, list[Callable[[Any], None]]] = {"response": [_on_response]}
"""For the `event_hooks` of every HTTP client that calls a model."""
