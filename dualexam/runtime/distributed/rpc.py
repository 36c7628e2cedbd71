"""The encrypted connection on which a worker calls its coordinator, and the services that it may call there.

Each end proves that it has the key that was made for this run.
"""

import pickle
import selectors
import socket
import socketserver
import ssl
import tempfile
import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self

from distributed import Security

from ...core import CallError, Grade, InputError, StopRunError, Usage
from ...core.errors import describe
from ...core.runs import EpisodeKey, RunInfo
from ...core.secrets import unfilled
from ...providers.caller import CallAttempt, ModelCaller
from ...store import Blobs, EpisodeStore

_KEEPALIVE = {"TCP_KEEPIDLE": 30, "TCP_KEEPINTVL": 10, "TCP_KEEPCNT": 6}
"""With these TCP options, a machine that vanishes is noticed within 90 seconds."""
_HANDSHAKE_TIMEOUT_S = 20.0
_IGNORE_DATES = 0x200000
"""OpenSSL's flag to ignore a certificate's dates. It is made as the run starts, and a worker's clock may be behind."""
_CALL_ERROR_FIELDS = ("usage", "job", "ends_job", "leaves_job", "maybe_billed")
"""The attributes that every `CallError` has."""

Log = Callable[[int, str], None]
"""A function that logs a message at a level."""


class DisconnectedError(StopRunError):
    """The coordinator has gone, or has given this episode to another worker."""


@dataclass(frozen=True)
class Address:
    """Where a coordinator listens, with the certificate and the key that a worker needs to connect to it."""

    host: str
    port: int
    certificate: str = field(repr=False)
    key: str = field(repr=False)


class RpcConnection:
    """One end of a connection between a worker and its coordinator. Messages are pickled."""

    def __init__(self, connected: socket.socket, address: Address, *, is_server: bool) -> None:
        connected.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
        for name, value in (_KEEPALIVE | {"TCP_NODELAY": 1}).items():
            if hasattr(socket, name):
                connected.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
        connected.settimeout(_HANDSHAKE_TIMEOUT_S)
        self._socket = _context(address, is_server=is_server).wrap_socket(connected, server_side=is_server)
        self._socket.settimeout(None)
        self._reader = self._socket.makefile("rb")
        self._call_lock = threading.Lock()

    @classmethod
    def connect(cls, address: Address, ticket: str | None) -> Self:
        """Connect to a coordinator. The ticket names the task, and is None for a process's own connection."""
        connection = cls(
            socket.create_connection((address.host, address.port), _HANDSHAKE_TIMEOUT_S), address, is_server=False
        )
        connection.send(ticket)
        return connection

    def send(self, message: object) -> None:
        """Send one message."""
        data = pickle.dumps(message)
        self._socket.sendall(len(data).to_bytes(8) + data)

    def receive(self) -> Any:
        """Wait for one message and return it. Raises `EOFError` once the other end has disconnected."""
        header = self._reader.read(8)
        data = self._reader.read(size := int.from_bytes(header))
        if len(header) < 8 or len(data) < size:
            raise EOFError
        return pickle.loads(data)

    def is_readable(self, seconds: float) -> bool:
        """Wait up to `seconds`, and return whether the other end has sent something or disconnected."""
        with selectors.DefaultSelector() as selector:
            selector.register(self._socket, selectors.EVENT_READ)
            return bool(selector.select(seconds))

    def call(self, method: str, *arguments: object) -> Any:
        """Call a method of the coordinator's service, and return its result or raise its error.

        Raises `DisconnectedError` if the coordinator does not answer.
        """
        try:
            with self._call_lock:
                self.send((method, arguments))
                result, error = self.receive()
        except (EOFError, OSError):
            raise DisconnectedError("the coordinator no longer answers") from None
        if error:
            raise error
        return result

    def serve(self, service: object) -> None:
        """Answer calls with the methods of `service`, until either end disconnects."""
        with suppress(EOFError, OSError):
            while True:
                method, arguments = self.receive()
                try:
                    answer: tuple[object, Exception | None] = getattr(service, method)(*arguments), None
                except Exception as error:
                    answer = None, portable(error)
                self.send(answer)

    def disconnect(self, how: int = socket.SHUT_RDWR) -> None:
        """Shut the connection down. It is safe to call from any thread."""
        with suppress(OSError):
            socket.socket.shutdown(self._socket, how)  # The TLS socket's own method would turn encryption off.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self.disconnect()
        weakref.finalize(self, _close, self._reader, self._socket)  # Its last user may be an abandoned thread.


class RpcServer(socketserver.ThreadingTCPServer):
    """A server on a free port. It passes each connection and its ticket to `on_connection`, in a thread of its own."""

    daemon_threads = True
    request_queue_size = socket.SOMAXCONN

    def __init__(self, host: str, on_connection: Callable[[Any, RpcConnection], None]) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, 0), socketserver.BaseRequestHandler)
        keys = Security.temporary()
        self.address = Address(host, self.server_address[1], keys.tls_client_cert, keys.tls_client_key)
        self._on_connection = on_connection
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()

    def process_request_thread(self, request: Any, client_address: object) -> None:
        try:
            connection = RpcConnection(request, self.address, is_server=True)
            ticket = connection.receive()
        except (EOFError, OSError):
            request.close()
        else:
            self._on_connection(ticket, connection)


class WorkerTask(NamedTuple):
    """The episode that a worker is to play."""

    key: EpisodeKey
    info: RunInfo
    lacking: str | None
    """Why no worker can take its case, if none can."""


@dataclass
class RunService:
    """What the coordinator offers to a process that loads the run's models."""

    plan: bytes
    """The pickled plan. It is sent as bytes, since unpickling it runs a user's files and can fail."""
    versions: dict[str, str]
    blobs: Blobs
    say: Log
    info: RunInfo | None = None
    """The run's description, from the first process that loaded the models."""

    def brief(self) -> tuple[bytes, dict[str, str], str, bool]:
        """Return the plan, the required code versions, the blobs' location, and whether this worker is first."""
        return self.plan, self.versions, self.blobs.location, self.info is None

    def has_blob(self, sha256: str) -> bool:
        """Return whether the coordinator can read a blob. A worker uses it to check that they share their blobs."""
        self.blobs.forget()
        return self.blobs.claim(sha256)

    def loaded(self, info: RunInfo) -> None:
        """Note that a worker has loaded the models. Raises `InputError` if they differ from the first worker's."""
        first = self.info = self.info or info
        for name in ("identity", "model", "agent", "judge", "other_judges", "group", "options"):
            if (here := getattr(info, name)) != (there := getattr(first, name)) and not any(unfilled(there)):
                raise InputError(f"its {name} is {here}, and the other workers' is {there}", code="bad_worker")


@dataclass
class TaskService:
    """What the coordinator offers to one worker during one try at an episode."""

    say: Log
    task: WorkerTask | None = None
    """The episode to play, or None if the worker is only to load the models."""
    store: EpisodeStore | None = None
    callers: Sequence[ModelCaller] = ()
    result: Grade | Exception | None = None
    is_finished: bool = False
    _calls: list[ExitStack] = field(default_factory=list)
    """The model calls that are in flight."""

    def brief(self) -> WorkerTask | None:
        """Return the task."""
        return self.task

    def query(self, method: str, *arguments: object) -> Any:
        """Call a method of the store's `Queries`."""
        assert self.store is not None
        return getattr(self.store.queries, method)(*arguments)

    def caller(self, index: int, method: str, *arguments: object) -> Any:
        """Call a method of the `ModelCaller` at this index."""
        return getattr(self.callers[index], method)(*arguments)

    def enter(self, index: int, guess: Usage, job: str | None) -> CallAttempt:
        """Wait until the budget and the rate limits admit a model call, and count it as in flight."""
        held = ExitStack()
        ticket = held.enter_context(self.callers[index].admitted(guess, job))
        self._calls.append(held)
        return ticket

    def leave(self) -> None:
        """End the latest model call."""
        self._calls.pop().close()

    def finish(self, result: Grade | Exception | None) -> None:
        """Take the task's result."""
        self.result, self.is_finished = result, True

    def close(self) -> None:
        """End the calls that were in flight when the worker was lost.

        They are never settled, so an estimate is charged.
        """
        while self._calls:
            self.leave()


def portable(error: BaseException) -> Exception:
    """Convert an error to one of the engine's own, which any process can unpickle, with no secret in its message."""
    if isinstance(error, InputError):
        return InputError(error.message, code=error.code, file=error.file, line=error.line)
    if not isinstance(error, CallError):
        return RuntimeError(describe(error))
    kind = next(each for each in type(error).__mro__ if each.__module__.startswith("dualexam."))
    plain: Exception = kind(describe(error))
    vars(plain).update({name: getattr(error, name) for name in (*vars(plain), *_CALL_ERROR_FIELDS)})
    return plain


@lru_cache(maxsize=16)
def _context(address: Address, *, is_server: bool) -> ssl.SSLContext:
    """Return a TLS context in which both ends present the run's certificate, and trust no other."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER if is_server else ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_REQUIRED
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.verify_flags |= _IGNORE_DATES
    context.load_verify_locations(cadata=address.certificate)
    if is_server:
        context.num_tickets = 0  # A waiting worker would mistake session tickets for a disconnection.
    with tempfile.TemporaryDirectory(prefix="dualexam-") as private:
        (file := Path(private, "key.pem")).write_text(address.certificate + address.key, encoding="ascii")
        context.load_cert_chain(file)
    return context


def _close(reader: BinaryIO, connection: socket.socket) -> None:
    reader.close()
    connection.close()
