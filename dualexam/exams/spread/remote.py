"""The driver's side: a plan whose models are loaded on workers."""

import logging
import pickle
import socket
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from queue import Empty, SimpleQueue
from typing import Any, Self

from distributed import KilledWorker
from distributed.comm import get_address_host

from ...core import InputError, StopRunError
from ...core.errors import describe
from ...core.grade import Grade
from ...models.budget import Budget
from ...models.gate import Gate
from ...store import Blobs, RunInfo, Store
from ..loading import check_prices, refuse_lacking
from ..plan import Plan
from ..worker import Job, gates_of
from . import station
from .desks import RunDesk, Say, Task, TaskDesk
from .line import Exchange, Line
from .placing import Marks, Placing, resources

log = logging.getLogger(__name__)
CLOSING = 15.0
"""Seconds that workers may take to let go of their models."""
_POLL = 0.2
_POLLS_TO_WARN = 100


class Remote:
    info: RunInfo

    def __init__(self, client: Any, plan: Plan, blobs: Blobs, say: Say, *, allow_partial: bool) -> None:
        check_prices(plan.models, plan.config.budget, plan.document)
        self.plan, self._client, self._allow_partial = plan, client, allow_partial
        try:
            self.placing = Placing(client, plan)
        except InputError:
            raise
        except Exception as error:
            fix = "The scheduler and every worker need this version of dualexam"
            raise InputError(f"the cluster cannot take a task: {describe(error)}. {fix}", code="bad_cluster") from None
        if not allow_partial:
            refuse_lacking(plan, self.placing.lacking)
        self.desk = RunDesk(pickle.dumps(plan), station.versions(plan), blobs, say)
        self._waiting: dict[str, SimpleQueue[Line | None]] = {}
        """By ticket: the lines of workers that have come for a task, and None once Dask has ended it."""
        self._lines: dict[str, Line] = {}
        self._stations: dict[Line, threading.Thread] = {}
        self._changing, self._is_closed = threading.Lock(), False
        # Workers reach the scheduler, so the interface that leads there is the likeliest to lead to them.
        self._exchange = Exchange(get_address_host(client.scheduler_comm.comm.local_address), self._on_line)

    def __enter__(self) -> Self:
        """Has one worker load the models, so that bad input is found before anything is spent."""
        try:
            self.have("loading the models", self.placing.of_run, lambda is_again: TaskDesk(self.desk.say), lambda: None)
        except BaseException as error:
            self.close()
            if isinstance(error, StopRunError):
                raise InputError(str(error), code="bad_worker") from None
            raise
        assert self.desk.info is not None
        self.info = self.desk.info.model_copy(update={"allow_partial": self._allow_partial})
        return self

    def __exit__(self, *raised: object) -> None:
        self.close()

    def close(self) -> None:
        with self._changing:
            if self._is_closed:
                return
            self._is_closed, stations = True, dict(self._stations)
            for line in self._lines.values():
                line.cut()
        for line in stations:
            line.cut(socket.SHUT_WR)  # The other end hangs up once it has closed its models.
        self._exchange.shutdown()
        self._exchange.server_close()
        deadline = time.monotonic() + CLOSING
        for thread in stations.values():
            thread.join(max(0.0, deadline - time.monotonic()))

    def worker(self, store: Store, info: RunInfo, budget: Budget, *, has_answered: bool) -> "RemoteWorker":
        return RemoteWorker(self, store, info, budget, gates_of(self.plan, budget, has_answered=has_answered))

    def have(self, name: str, marks: Marks, desk_for: Callable[[bool], TaskDesk], check: Callable[[], None]) -> Any:
        """Has a worker do a task, and serves it meanwhile. Only the latest to come for it is served."""
        ticket, desk = f"dualexam-{uuid.uuid4().hex}", None
        arrivals = self._waiting[ticket] = SimpleQueue()
        task = self._client.submit(station.work, self._exchange.address, ticket, key=ticket, resources=resources(marks))
        task.add_done_callback(lambda task: arrivals.put(None))
        try:
            while line := self._next(arrivals, marks, check if not (desk and desk.is_finished) else lambda: None):
                with line:
                    if desk is None or not desk.is_finished:
                        if desk:
                            log.warning("%s lost its worker, and goes on with another.", name)
                        with closing(desk := desk_for(desk is not None)):
                            if not desk.is_finished:
                                line.serve(desk)
            if desk is None or not desk.is_finished:
                raise StopRunError(_why_unfinished(name, task))
        finally:
            with self._changing:
                del self._waiting[ticket]
                if last := self._lines.pop(ticket, None):
                    last.cut()
            task.release()
        if isinstance(desk.result, Exception):
            raise desk.result
        return desk.result

    def _next(self, arrivals: SimpleQueue[Line | None], marks: Marks, check: Callable[[], None]) -> Line | None:
        polls = 0
        while True:
            with suppress(Empty):
                return arrivals.get(timeout=_POLL)
            check()
            if self._is_closed or self._client.status != "running":
                raise StopRunError("the Dask scheduler has gone")
            if (polls := polls + 1) % _POLLS_TO_WARN == 0 and (problem := self.placing.problem(marks)):
                self.desk.say(logging.WARNING, f"Waiting, because {problem}")

    def _on_line(self, ticket: str | None, line: Line) -> None:
        with self._changing:
            is_station = ticket is None and not self._is_closed
            if is_station:
                self._stations[line] = threading.current_thread()
            elif ticket in self._waiting and not self._is_closed:
                if earlier := self._lines.get(ticket):
                    earlier.cut()
                self._lines[ticket] = line
                self._waiting[ticket].put(line)
                return
        with line:
            if is_station:
                line.serve(self.desk)


class RemoteWorker:
    """Stands in for a `Worker`. The thread that would play an episode serves the worker that does."""

    def __init__(self, remote: Remote, store: Store, info: RunInfo, budget: Budget, gates: Sequence[Gate]) -> None:
        self._store, self._info, self._remote, self._budget, self._gates = store, info, remote, budget, gates

    def do(self, job: Job) -> Grade:
        placing = self._remote.placing

        def desk_for(is_again: bool) -> TaskDesk:
            task = Task(job.key, self._info, placing.lacking.get(job.case.id))
            desk = TaskDesk(self._remote.desk.say, task, self._store, self._gates)
            return self._after_loss(desk, task) if is_again else desk

        grade: Grade = self._remote.have(job.case.id, placing.of(job.case), desk_for, self._budget.check)
        return grade

    def close(self) -> None:
        self._remote.close()

    def _after_loss(self, desk: TaskDesk, task: Task) -> TaskDesk:
        """The lost worker may have begun another attempt, or even stored the grade."""
        for stored in self._store.episodes(task.key.run, task.key.case):
            if (stored.key.variant, stored.key.repeat) == (task.key.variant, task.key.repeat):
                desk.task = task._replace(key=stored.key)
                if stored.grade and stored.grade.outcome == "scored":
                    desk.finish(stored.grade)
        return desk


def _why_unfinished(name: str, task: Any) -> str:
    error = task.exception() if task.status == "error" else None
    if isinstance(error, KilledWorker):
        return f"{name}: {error.allowed_failures + 1} workers in a row died of it, as they do when memory runs out"
    return f"{name}: {describe(error) if error else 'its worker was cut off, or Dask cancelled it'}"
