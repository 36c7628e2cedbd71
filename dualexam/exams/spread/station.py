"""The worker's side: a run's models in this process, and the episodes that are played with them."""

import logging
import pickle
import socket
import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from hashlib import sha256
from queue import Empty, SimpleQueue
from typing import cast

from ...core import InputError, StopRunError
from ...core.errors import describe
from ...core.grade import Grade
from ...core.plugins import file_of
from ...core.secrets import scrub_message
from ...models.threads import DaemonThreads
from ...store import Blobs, Evidence
from ...store.queries import Queries
from ..loading import load
from ..plan import Plan
from ..runner import versions_of
from ..worker import Job, Taker
from .desks import Task
from .far import FarGate, FarQueries
from .line import Address, CutError, Line, portable

_POLL = 0.2
_stations: dict[Address, "Station"] = {}
_loading = threading.Lock()
_imported: dict[str, str] = {}
"""The hash that each user's file had when this process first used it."""


def work(address: Address, ticket: str) -> None:
    """The task that Dask runs."""
    try:
        line = Line.dial(address, ticket)
    except (OSError, EOFError) as error:
        problem = f"{socket.gethostname()} cannot reach the driver at {address.host} ({describe(error)})"
        raise StopRunError(f"{problem}. Start dualexam on a machine that the workers can connect to") from None
    with line, suppress(CutError):
        task: Task | None = line.call("brief")
        try:
            station = _station(address, is_first=task is None)
            result: Grade | Exception | None = task and station.take(task, line)
            station.log.forward(line)
        except (Exception, SystemExit) as error:
            result = portable(error)
        line.call("finish", result)


def versions(plan: Plan) -> dict[str, str]:
    """Of all the code that must be the same in every process. A user's file goes by its path."""
    cases = {case.spec.id: case for case in plan.cases}.values()
    own = [file_of(case.spec.environment or "", case.file.parent) for case in cases]
    files = {str(file): file for file in (*own, *(model.file for model in plan.models)) if file}
    return versions_of(plan) | {name: sha256(file.read_bytes()).hexdigest() for name, file in files.items()}


def _station(address: Address, *, is_first: bool) -> "Station":
    with _loading:
        if address not in _stations:
            try:
                _stations[address] = Station(address)
            except InputError as error:
                if is_first:
                    raise
                raise StopRunError(f"a worker on {socket.gethostname()} cannot take this run: {error}") from None
        return _stations[address]


class Station:
    """It lasts as long as its own line to the driver."""

    def __init__(self, address: Address) -> None:
        with ExitStack() as stack:
            line = stack.enter_context(Line.dial(address, None))
            self.log = stack.enter_context(_Log.kept())
            pickled, wanted, location, is_first = line.call("brief")
            plan: Plan = pickle.loads(pickled)
            _check_versions(versions(plan), wanted)
            self._blobs = _shared(location, partial(line.call, "has_blob"))
            self._loaded = load(plan, allow_partial=True, surveying=is_first)
            stack.callback(self._loaded.close)
            line.call("loaded", self._loaded.info)
            self._cases, self._lacking = {case.id: case for case in plan.cases}, plan.unrunnable()
            self._turns = [None if model.settings.parallel else threading.Lock() for model in plan.models]
            self._is_over = False
            threading.Thread(target=self._keep, args=(address, line, stack.pop_all()), daemon=True).start()

    def take(self, task: Task, line: Line) -> Grade:
        job = Job(task.key, self._cases[task.key.case])
        lacking = task.lacking or self._lacking.get(job.case.id)
        if lacking and not task.info.allow_partial:
            raise StopRunError(f"{job.case.id} cannot run on {socket.gethostname()}: {lacking}")
        models = enumerate(self._loaded.plan.models)
        gates = [FarGate(model.settings, line, seat, self._turns[seat]) for seat, model in models]
        store = Evidence(cast(Queries, FarQueries(line)), self._blobs)
        taker = Taker(store, task.info, self._loaded, gates, {job.case.id: lacking} if lacking else {})
        playing = DaemonThreads().submit(taker.do, job)
        while not wait([playing], _POLL).done:
            if job.episode and job.episode.is_hung:
                return taker.give_up(job, job.episode)
            if self._is_over:  # Whatever the episode is waiting for, it must not keep one of Dask's threads.
                raise CutError("the run is over")
        return playing.result()

    def _keep(self, address: Address, line: Line, stack: ExitStack) -> None:
        with stack:
            with suppress(CutError, OSError):
                while not line.is_readable(_POLL):  # The driver only ever answers, so this is it hanging up.
                    self.log.forward(line)
            self._is_over = True
        with _loading:
            del _stations[address]


def _check_versions(own: dict[str, str], wanted: dict[str, str]) -> None:
    for name, version in wanted.items():
        if own.get(name) != version:
            raise InputError(f"{name} on {socket.gethostname()} differs from the driver's", code="bad_worker")
        if name.startswith("/") and _imported.setdefault(name, version) != version:
            raise InputError(f"{name} has changed since the workers imported it. Restart them", code="bad_worker")


def _shared(location: str, driver_has: Callable[[str], bool]) -> Blobs:
    blobs, data = Blobs(location), uuid.uuid4().bytes
    name, problem = sha256(data).hexdigest(), "what it writes there does not reach the driver"
    try:
        blobs.put(name, lambda: data)
        is_shared = driver_has(name)
        with suppress(OSError):
            blobs.remove(name)
        if is_shared:
            return blobs
    except Exception as error:
        problem = describe(error)
    fix = "Put --results on a shared folder, or set DUALEXAM_BLOBS to one or to s3://BUCKET/PATH"
    raise InputError(f"{socket.gethostname()} cannot keep blobs in {location}: {problem}. {fix}", code="bad_store")


class _Log(logging.Handler):
    """Keeps the engine's messages for the driver to show."""

    def __init__(self) -> None:
        super().__init__()
        self._unsaid: SimpleQueue[tuple[int, str]] = SimpleQueue()

    @classmethod
    @contextmanager
    def kept(cls) -> Iterator["_Log"]:
        handler, logger = cls(), logging.getLogger("dualexam")
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
        try:
            yield handler
        finally:
            logger.removeHandler(handler)

    def emit(self, record: logging.LogRecord) -> None:
        if not record.name.startswith(__package__):  # In a cluster of threads, the driver's are here too.
            self._unsaid.put((record.levelno, scrub_message(record.getMessage())))

    def forward(self, line: Line) -> None:
        with suppress(Empty):
            while True:
                line.call("say", *self._unsaid.get_nowait())
