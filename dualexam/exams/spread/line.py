"""An encrypted connection on which a worker calls its driver. Each end proves that it has the run's own key."""

import pickle
import selectors
import socket
import socketserver
import ssl
import tempfile
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, Self

from distributed import Security

from ...core import CallError, InputError, StopRunError
from ...core.errors import describe

_KEEPALIVE = {"TCP_KEEPIDLE": 30, "TCP_KEEPINTVL": 10, "TCP_KEEPCNT": 6}
"""A machine that vanishes is noticed in 90 seconds."""
_HANDSHAKE = 20.0
_IGNORE_DATES = 0x200000
"""OpenSSL's flag. The certificate is made as the run starts, and a worker's clock may be behind."""
_OF_EVERY_ERROR = ("usage", "job", "ends_job", "leaves_job", "maybe_billed")


class CutError(StopRunError):
    """The driver has gone, or has given this episode to another worker."""


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    certificate: str = field(repr=False)
    key: str = field(repr=False)


@lru_cache(maxsize=16)
def _context(address: Address, *, is_server: bool) -> ssl.SSLContext:
    """Both ends present the run's certificate, and trust no other."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER if is_server else ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_REQUIRED
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.verify_flags |= _IGNORE_DATES
    context.load_verify_locations(cadata=address.certificate)
    if is_server:
        context.num_tickets = 0  # They would look like the driver hanging up, to a worker that waits for that.
    with tempfile.TemporaryDirectory(prefix="dualexam-") as private:
        (file := Path(private, "key.pem")).write_text(address.certificate + address.key, encoding="ascii")
        context.load_cert_chain(file)
    return context


class Line:
    """One end of such a connection."""

    def __init__(self, connected: socket.socket, address: Address, *, is_server: bool) -> None:
        connected.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
        for name, value in (_KEEPALIVE | {"TCP_NODELAY": 1}).items():
            if hasattr(socket, name):
                connected.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
        connected.settimeout(_HANDSHAKE)
        self._socket = _context(address, is_server=is_server).wrap_socket(connected, server_side=is_server)
        self._socket.settimeout(None)
        self._reader = self._socket.makefile("rb")
        self._one_call = threading.Lock()

    @classmethod
    def dial(cls, address: Address, ticket: str | None) -> Self:
        line = cls(socket.create_connection((address.host, address.port), _HANDSHAKE), address, is_server=False)
        line.send(ticket)
        return line

    def send(self, message: object) -> None:
        data = pickle.dumps(message)
        self._socket.sendall(len(data).to_bytes(8) + data)

    def receive(self) -> Any:
        """Raises `EOFError` once the other end has hung up."""
        header = self._reader.read(8)
        data = self._reader.read(size := int.from_bytes(header))
        if len(header) < 8 or len(data) < size:
            raise EOFError
        return pickle.loads(data)

    def is_readable(self, seconds: float) -> bool:
        """Wait for the other end to send something or to hang up."""
        with selectors.DefaultSelector() as selector:
            selector.register(self._socket, selectors.EVENT_READ)
            return bool(selector.select(seconds))

    def call(self, method: str, *arguments: object) -> Any:
        """Gives or raises what the method of the driver's desk does."""
        try:
            with self._one_call:
                self.send((method, arguments))
                result, error = self.receive()
        except (EOFError, OSError):
            raise CutError("the driver no longer answers") from None
        if error:
            raise error
        return result

    def serve(self, desk: object) -> None:
        """Answers calls until either end hangs up."""
        with suppress(EOFError, OSError):
            while True:
                method, arguments = self.receive()
                try:
                    answer: tuple[object, Exception | None] = getattr(desk, method)(*arguments), None
                except Exception as error:
                    answer = None, portable(error)
                self.send(answer)

    def cut(self, how: int = socket.SHUT_RDWR) -> None:
        """From any thread."""
        with suppress(OSError):
            socket.socket.shutdown(self._socket, how)  # The TLS socket's own method would turn encryption off.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self.cut()
        weakref.finalize(self, _close, self._reader, self._socket)  # Its last user may be an abandoned thread.


def _close(reader: BinaryIO, connection: socket.socket) -> None:
    reader.close()
    connection.close()


class Exchange(socketserver.ThreadingTCPServer):
    """Takes calls on a free port, and hands each line to `on_line` with its ticket, in a thread of its own."""

    daemon_threads = True
    request_queue_size = socket.SOMAXCONN

    def __init__(self, host: str, on_line: Callable[[Any, Line], None]) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, 0), socketserver.BaseRequestHandler)
        keys = Security.temporary()
        self.address = Address(host, self.server_address[1], keys.tls_client_cert, keys.tls_client_key)
        self._on_line = on_line
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()

    def process_request_thread(self, request: Any, client_address: object) -> None:
        try:
            line = Line(request, self.address, is_server=True)
            ticket = line.receive()
        except (EOFError, OSError):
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
    vars(plain).update({name: getattr(error, name) for name in (*vars(plain), *_OF_EVERY_ERROR)})
    return plain
