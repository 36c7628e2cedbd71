"""Runs episodes side by side until they are done or the run must stop."""

import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any

from ..core import StopRunError, Usage
from ..core.errors import describe
from ..core.grade import Grade
from ..models.prices import Prices
from ..models.purse import Purse
from ..models.threads import DaemonThreads
from ..store import EpisodeKey, Spent, Store, StoreError
from ..store.rows import Launch, now
from .episode import VERSION
from .grader_versions import current_version
from .loading import Loaded
from .plan import Plan
from .worker import Job, Worker, further_jobs

if TYPE_CHECKING:
    from .spread.remote import Remote, RemoteWorker

INTERRUPTED = "it was interrupted"
PATIENCE = 5.0
"""Seconds that an interrupted run waits for the replies that it has paid for."""
_LOOK = 0.2
"""Seconds between looks for a hung episode."""


@dataclass
class Progress:
    run: str
    name: str
    total: int
    purse: Purse
    grades: list[tuple[EpisodeKey, Grade]] = field(default_factory=list)
    """In the order that they came, starting with those from before a resume."""
    _seen: int = 0
    _scored: int = 0
    _sum: float = 0.0

    @property
    def score(self) -> float | None:
        new = [grade.score for key, grade in self.grades[self._seen :] if grade.score is not None and not key.variant]
        self._seen, self._scored, self._sum = len(self.grades), self._scored + len(new), self._sum + sum(new)
        return self._sum / self._scored if self._scored else None


Watcher = Callable[[Progress], None]
"""Called from the run's own thread, a few times a second."""


def versions_of(plan: Plan) -> dict[str, str]:
    files = {file.name: sha256(file.read_bytes()).hexdigest() for model in plan.models if (file := model.file)}
    files |= getattr(plan.model.settings, "hashes", dict)()
    return {"dualexam": VERSION, "grader": current_version(plan.exam)} | files


def launch_of(plan: Plan) -> Launch:
    judges = [f"judge {seat}" if seat > 1 else "judge" for seat in range(1, len(plan.judges) + 1)]
    roles = [plan.model.role, *judges, "agent"]
    return Launch(
        time=now(),
        versions=versions_of(plan),
        concurrency=plan.config.concurrency,
        workers=plan.config.workers,
        gpus=plan.config.gpus,
        on_cluster=bool(plan.config.cluster),
        budget=plan.config.budget.model_dump(exclude_none=True),
        prices={name: Prices(model.settings).source for name, model in zip(roles, plan.models, strict=False)},
    )


def start_run(store: Store, loaded: "Loaded | Remote", watcher: Watcher | None = None) -> tuple[str, str | None]:
    """Gives the run's id, and the reason if it stopped early."""
    plan = loaded.plan
    with store.new_run(loaded.info, plan.cases, launch_of(plan)) as run:
        repeats = range(1, plan.config.repeats + 1)
        jobs = (
            Job(EpisodeKey(run=run, case=case.id, repeat=n), case, is_new=True) for n in repeats for case in plan.cases
        )
        return run, Runner(store, run, loaded, watcher).finish(jobs)


def _purse_after(spent: Spent, plan: Plan) -> Purse:
    """Earlier calls of unknown cost count as the average one did, or else at the price that the model has now."""
    usage = Usage(input_tokens=spent.input_tokens, output_tokens=spent.output_tokens)
    usd = spent.priced_usd * (spent.calls / spent.priced_calls) if spent.priced_calls else 0.0
    if spent.calls and not spent.priced_calls:
        usd = Prices(plan.model.settings).priced(usage).usd or 0.0
    return Purse(plan.config.budget, usd, usage.tokens, is_known=spent.usd is not None)


class Runner:
    """The caller holds the run's lock."""

    def __init__(self, store: Store, run: str, loaded: "Loaded | Remote", watcher: Watcher | None = None) -> None:
        plan, spent = loaded.plan, store.spent(run)
        self._store, self._concurrency = store, plan.config.concurrency
        self._loaded, self._info = loaded, store.run(run).info
        self._purse = _purse_after(spent, plan)
        self._worker: Worker | RemoteWorker
        if isinstance(loaded, Loaded):
            self._worker = Worker(store, self._info, loaded, self._purse, has_answered=spent.calls > 0)
        else:
            self._worker = loaded.worker(store, self._info, self._purse, has_answered=spent.calls > 0)
        self._executor = DaemonThreads()
        self._active, self._done = dict[Future[Grade], Job](), SimpleQueue[Future[Grade]]()
        self._looked = time.monotonic()
        self._watcher = watcher or (lambda progress: None)
        self._leave_at = float("inf")
        self.progress = Progress(run, plan.name, 0, self._purse)

    def finish(self, jobs: Iterable[Job]) -> str | None:
        """Plays the jobs and closes the run. Gives the reason if it stopped early."""
        try:
            self.play(jobs)
            while len(self.progress.grades) == self.progress.total and (
                further := further_jobs(self._store, self.progress.run, self._info, self._loaded.plan.cases)
            ):
                self.play(further)
        finally:
            self._worker.close()
        reason = self._purse.reason if len(self.progress.grades) < self.progress.total else None
        with suppress(StoreError):  # A run left as running reads as stopped once its lock is free.
            self._store.set_status(self.progress.run, "stopped" if reason else "finished", reason)
        return reason or (INTERRUPTED if self._leave_at < float("inf") else None)

    def play(self, jobs: Iterable[Job]) -> None:
        waiting, active = deque(jobs), self._active
        self.progress.total = len(self.progress.grades) + len(waiting)
        try:
            with self._stopping_on_signals():
                while time.monotonic() < self._leave_at:
                    while waiting and len(active) < self._concurrency and self._purse.reason is None:
                        self._start(self._worker.do, waiting.popleft())
                    self._watcher(self.progress)
                    if not active:
                        break
                    with suppress(Empty):
                        if (future := self._done.get(timeout=_LOOK)) in active:
                            self._collect(active.pop(future), future)
                    if time.monotonic() > self._looked + _LOOK:
                        self._free_hung()
        finally:
            for job in active.values():
                self._purse.interrupt(INTERRUPTED)
                if job.episode:
                    job.episode.abandon()

    def _start(self, work: Callable[..., Grade], job: Job, *more: object) -> None:
        future = self._executor.submit(work, job, *more)
        self._active[future] = job
        future.add_done_callback(self._done.put)

    def _free_hung(self) -> None:
        """Such an episode's thread cannot be ended, but can lose its slot."""
        self._looked = time.monotonic()
        for future, job in list(self._active.items()):
            if job.episode and job.episode.is_hung and not future.done():
                assert isinstance(self._worker, Worker)  # Other processes watch their own episodes.
                del self._active[future]
                self._start(self._worker.give_up, job, job.episode)
                job.episode = None

    def _collect(self, job: Job, future: Future[Grade]) -> None:
        try:
            grade = future.result()
        except StopRunError as error:
            self._purse.stop(describe(error))
        except Exception as error:
            self._purse.stop(f"{job.case.id} could not be recorded: {describe(error)}")
        else:
            self.progress.grades.append((job.key, grade))
        job.episode = None

    @contextmanager
    def _stopping_on_signals(self) -> Iterator[None]:
        def interrupt(number: int, frame: Any) -> None:
            is_first = self._leave_at == float("inf")
            self._leave_at = time.monotonic() + (PATIENCE if is_first else 0)
            self._purse.interrupt(INTERRUPTED)

        is_main = threading.current_thread() is threading.main_thread()
        before = {each: signal.signal(each, interrupt) for each in (signal.SIGINT, signal.SIGTERM) if is_main}
        try:
            yield
        finally:
            for each, handler in before.items():
                signal.signal(each, handler)
