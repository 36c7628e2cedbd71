"""The worker's side of a distributed run: it loads the run's models, and plays episodes with them.

Its database queries and its budget accounting are forwarded to the coordinator.
"""

import logging
import pickle
import socket
import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from hashlib import sha256
from queue import Empty, SimpleQueue
from typing import Any, cast

from ...core import CallError, Grade, InputError, Settings, StopRunError, TransientError, Usage
from ...core.errors import describe
from ...core.secrets import scrub_message
from ...providers.caller import CallAttempt, DaemonThreads, ModelCaller
from ...store import Blobs, EpisodeStore
from ...store.episodes import Queries
from ..executor import EpisodeExecutor, Job
from ..models import load
from ..plan import Plan, versions_of
from .rpc import Address, DisconnectedError, RpcConnection, WorkerTask, portable

_POLL_S = 0.2
_processes: dict[Address, "WorkerProcess"] = {}
_load_lock = threading.Lock()
_imported: dict[str, str] = {}
"""The hash that each user's file had when this process first used it."""


def run_task(address: Address, ticket: str) -> None:
    """Connect to the coordinator, do the task that the ticket names, and report its result. Dask runs this function."""
    try:
        connection = RpcConnection.connect(address, ticket)
    except (OSError, EOFError) as error:
        problem = f"{socket.gethostname()} cannot reach the coordinator at {address.host} ({describe(error)})"
        raise StopRunError(f"{problem}. Start dualexam on a machine that the workers can connect to") from None
    with connection, suppress(DisconnectedError):
        task: WorkerTask | None = connection.call("brief")
        try:
            process = _worker_process(address, is_first=task is None)
            result: Grade | Exception | None = task and process.take(task, connection)
            process.log.forward(connection)
        except (Exception, SystemExit) as error:
            result = portable(error)
        connection.call("finish", result)


def code_versions(plan: Plan) -> dict[str, str]:
    """Return the versions of all code that must be the same in every process. A user's file is keyed by its path."""
    cases = {case.spec.id: case for case in plan.cases}.values()
    own = [file for case in cases for file in case.code_files]
    files = {str(file): file for file in (*own, *(model.file for model in plan.models)) if file}
    return versions_of(plan) | {name: sha256(file.read_bytes()).hexdigest() for name, file in files.items()}


class WorkerProcess:
    """A run's models in this process. They stay loaded as long as its own connection to the coordinator lasts."""

    def __init__(self, address: Address) -> None:
        with ExitStack() as stack:
            connection = stack.enter_context(RpcConnection.connect(address, None))
            self.log = stack.enter_context(_LogForwarder.installed())
            pickled, wanted, location, is_first = connection.call("brief")
            plan: Plan = pickle.loads(pickled)
            _check_versions(code_versions(plan), wanted)
            self._blobs = _shared_blobs(location, partial(connection.call, "has_blob"))
            self._loaded = load(plan, allow_partial=True, surveying=is_first)
            stack.callback(self._loaded.close)
            connection.call("loaded", self._loaded.info)
            self._cases, self._lacking = {case.id: case for case in plan.cases}, plan.unrunnable()
            self._serial_locks = [None if model.settings.parallel else threading.Lock() for model in plan.models]
            self._is_over = False
            threading.Thread(
                target=self._run_until_disconnected, args=(address, connection, stack.pop_all()), daemon=True
            ).start()

    def take(self, task: WorkerTask, connection: RpcConnection) -> Grade:
        """Play and grade one episode, with the store and the budget that are behind `connection`."""
        job = Job(task.key, self._cases[task.key.case])
        lacking = task.lacking or self._lacking.get(job.case.id)
        if lacking and not task.info.allow_partial:
            raise StopRunError(f"{job.case.id} cannot run on {socket.gethostname()}: {lacking}")
        models = enumerate(self._loaded.plan.models)
        callers = [
            RemoteCaller(model.settings, connection, index, self._serial_locks[index]) for index, model in models
        ]
        store = EpisodeStore(cast(Queries, RemoteQueries(connection)), self._blobs)
        executor = EpisodeExecutor(store, task.info, self._loaded, callers, {job.case.id: lacking} if lacking else {})
        playing = DaemonThreads().submit(executor.do, job)
        while not wait([playing], _POLL_S).done:
            if job.episode and job.episode.is_hung:
                return executor.give_up(job, job.episode)
            if self._is_over:  # Whatever the episode is waiting for, it must not keep one of Dask's threads.
                raise DisconnectedError("the run is over")
        return playing.result()

    def _run_until_disconnected(self, address: Address, connection: RpcConnection, stack: ExitStack) -> None:
        """Forward log messages until the coordinator disconnects, and then close the models."""
        with stack:
            with suppress(DisconnectedError, OSError):
                while not connection.is_readable(_POLL_S):  # The coordinator sends nothing unasked, so it has left.
                    self.log.forward(connection)
            self._is_over = True
        with _load_lock:
            del _processes[address]


class RemoteQueries:
    """A proxy for the store's `Queries`, which runs each query in the coordinator."""

    def __init__(self, connection: RpcConnection) -> None:
        self._connection = connection

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return partial(self._connection.call, "query", method)


class RemoteCaller(ModelCaller):
    """A `ModelCaller` that makes its calls here, and leaves all accounting and waiting to the coordinator's caller."""

    def __init__(
        self, settings: Settings, connection: RpcConnection, index: int, serial_lock: "threading.Lock | None"
    ) -> None:
        self.settings, self._connection, self._index, self._serial_lock = settings, connection, index, serial_lock
        self._ask = partial(connection.call, "caller", index)
        self._threads = DaemonThreads()

    @contextmanager
    def admitted(self, guess: Usage, job: str | None) -> Iterator[CallAttempt]:
        with self._serial_lock or nullcontext():
            ticket = self._connection.call("enter", self._index, guess, job)
            try:
                yield ticket
            finally:
                self._connection.call("leave")

    def ordered(self, ticket: CallAttempt, job: str) -> None:
        self._ask("ordered", ticket, job)

    def settle_answer(self, ticket: CallAttempt, usage: Usage | None, written: int) -> Usage | None:
        return cast(Usage | None, self._ask("settle_answer", ticket, usage, written))

    def settle_failure(self, ticket: CallAttempt, error: CallError) -> CallError:
        return cast(CallError, self._ask("settle_failure", ticket, portable(error)))

    def back_off(self, error: TransientError, tries: int, began: float) -> None:
        self._ask("back_off", error, tries, began)

    def show_wait(self, error: TransientError | None) -> None:
        self._ask("show_wait", error and portable(error))

    def wait(self, seconds: float) -> None:
        self._ask("wait", seconds)


def _worker_process(address: Address, *, is_first: bool) -> "WorkerProcess":
    """Return this process's models for a run, and load them if this is its first task of that run."""
    with _load_lock:
        if address not in _processes:
            try:
                _processes[address] = WorkerProcess(address)
            except InputError as error:
                if is_first:
                    raise
                raise StopRunError(f"a worker on {socket.gethostname()} cannot take this run: {error}") from None
        return _processes[address]


def _check_versions(own: dict[str, str], wanted: dict[str, str]) -> None:
    """Raise `InputError` if this process's code differs from the coordinator's, or changed after its import."""
    for name, version in wanted.items():
        if own.get(name) != version:
            raise InputError(f"{name} on {socket.gethostname()} differs from the coordinator's", code="bad_worker")
        if name.startswith("/") and _imported.setdefault(name, version) != version:
            raise InputError(f"{name} has changed since the workers imported it. Restart them", code="bad_worker")


def _shared_blobs(location: str, coordinator_has: Callable[[str], bool]) -> Blobs:
    """Open the blobs at a location. Raises `InputError` unless the coordinator can read a test blob written there."""
    blobs, data = Blobs(location), uuid.uuid4().bytes
    name, problem = sha256(data).hexdigest(), "what it writes there does not reach the coordinator"
    try:
        blobs.put(name, lambda: data)
        is_shared = coordinator_has(name)
        with suppress(OSError):
            blobs.remove(name)
        if is_shared:
            return blobs
    except Exception as error:
        problem = describe(error)
    fix = "Put --results on a shared folder, or set DUALEXAM_BLOBS to one or to s3://BUCKET/PATH"
    raise InputError(f"{socket.gethostname()} cannot keep blobs in {location}: {problem}. {fix}", code="bad_store")


class _LogForwarder(logging.Handler):
    """A handler that queues the engine's messages for the coordinator to show."""

    def __init__(self) -> None:
        super().__init__()
        self._queued: SimpleQueue[tuple[int, str]] = SimpleQueue()

    @classmethod
    @contextmanager
    def installed(cls) -> Iterator["_LogForwarder"]:
        """Yield a handler that is installed within this block."""
        handler, logger = cls(), logging.getLogger("dualexam")
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
        try:
            yield handler
        finally:
            logger.removeHandler(handler)

    def emit(self, record: logging.LogRecord) -> None:
        if not record.name.startswith(__package__):  # In a cluster of threads, the coordinator logs here too.
            self._queued.put((record.levelno, scrub_message(record.getMessage())))

    def forward(self, connection: RpcConnection) -> None:
        """Send the queued messages to the coordinator."""
        with suppress(Empty):
            while True:
                connection.call("say", *self._queued.get_nowait())
