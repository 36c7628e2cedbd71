"""A connection on which a worker calls its driver. Each end first proves that it has the run's own key."""

import os
import secrets
import socket
import socketserver
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing import AuthenticationError
from multiprocessing.connection import Connection, answer_challenge, deliver_challenge
from typing import Any, Self

from ...core import CallError, InputError, StopRunError
from ...core.errors import describe

_KEEPALIVE = {"TCP_KEEPIDLE": 30, "TCP_KEEPINTVL": 10, "TCP_KEEPCNT": 6}
"""A machine that vanishes is noticed in 90 seconds."""


class CutError(StopRunError):
    """The driver has gone, or has given this episode to another worker."""


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    key: bytes = field(repr=False)


class Line:
    def __init__(self, connected: socket.socket) -> None:
        connected.settimeout(None)
        connected.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
        for name, value in (_KEEPALIVE | {"TCP_NODELAY": 1}).items():
            if hasattr(socket, name):
                connected.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
        self._socket, self.messages = connected, Connection(os.dup(connected.fileno()))
        self._one_call = threading.Lock()

    @classmethod
    def dial(cls, address: Address, ticket: str | None) -> Self:
        line = cls(socket.create_connection((address.host, address.port), 20))
        answer_challenge(line.messages, address.key)
        deliver_challenge(line.messages, address.key)
        line.messages.send(ticket)
        return line

    def call(self, method: str, *arguments: object) -> Any:
        """Gives or raises what the method of the driver's desk does."""
        try:
            with self._one_call:
                self.messages.send((method, arguments))
                result, error = self.messages.recv()
        except (EOFError, OSError):
            raise CutError("the driver no longer answers") from None
        if error:
            raise error
        return result

    def serve(self, desk: object) -> None:
        """Answers calls until either end hangs up."""
        with suppress(EOFError, OSError):
            while True:
                method, arguments = self.messages.recv()
                try:
                    answer: tuple[object, Exception | None] = getattr(desk, method)(*arguments), None
                except Exception as error:
                    answer = None, portable(error)
                self.messages.send(answer)

    def cut(self, how: int = socket.SHUT_RDWR) -> None:
        """From any thread."""
        with suppress(OSError):
            self._socket.shutdown(how)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self.cut()  # Its descriptor closes with its last user, which may be an abandoned thread.
        self._socket.close()


class Exchange(socketserver.ThreadingTCPServer):
    """Takes calls on a free port, and hands each line to `on_line` with its ticket, in a thread of its own."""

    daemon_threads = True
    request_queue_size = socket.SOMAXCONN

    def __init__(self, host: str, on_line: Callable[[Any, Line], None]) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, 0), socketserver.BaseRequestHandler)
        self.address, self._on_line = Address(host, self.server_address[1], secrets.token_bytes(32)), on_line
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()

    def process_request_thread(self, request: Any, client_address: object) -> None:
        try:
            line = Line(request)
            deliver_challenge(line.messages, self.address.key)
            answer_challenge(line.messages, self.address.key)
            ticket = line.messages.recv()
        except (EOFError, OSError, AuthenticationError, AssertionError):
            request.close()
        else:
            self._on_line(ticket, line)


def portable(error: BaseException) -> Exception:
    """As one of the engine's own errors, which any process can unpickle, and with no key in its message."""
    if isinstance(error, InputError):
        return InputError(error.message, code=error.code, file=error.file, line=error.line)
    if not isinstance(error, CallError):
        return RuntimeError(describe(error))
    kind = next(each for each in type(error).__mro__ if each.__module__.startswith("dualexam."))
    plain: Exception = kind(describe(error))
    vars(plain).update({name: getattr(error, name) for name in (*vars(plain), "usage", "job", "ends_job")})
    return plain
