"""An executor whose work can be abandoned."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from queue import Empty, SimpleQueue
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
_LINGER = 1.0
"""Seconds that a thread waits for another task."""
_Inbox = SimpleQueue[Callable[[], Callable[[], None]]]


class DaemonThreads(Executor):
    """No task waits for a thread. `ThreadPoolExecutor` would lose one to each hung task, and wait for it at exit.

    A thread is named `dualexam` while it works.
    """

    def __init__(self) -> None:
        self._idle: list[_Inbox] = []

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()

        def work() -> Callable[[], None]:
            try:
                return partial(future.set_result, fn(*args, **kwargs))
            except BaseException as error:
                return partial(future.set_exception, error)

        try:
            self._idle.pop().put(work)
        except IndexError:
            inbox = _Inbox()
            inbox.put(work)
            threading.Thread(target=self._serve, args=(inbox,), name="dualexam", daemon=True).start()
        return future

    def _serve(self, inbox: _Inbox) -> None:
        thread = threading.current_thread()
        while self._take(inbox, thread):
            pass

    def _take(self, inbox: _Inbox, thread: threading.Thread) -> bool:
        try:
            work = inbox.get(timeout=_LINGER)
        except Empty:
            try:
                self._idle.remove(inbox)
            except ValueError:  # A task is on its way.
                return True
            return False
        thread.name = "dualexam"
        announce = work()
        thread.name = "dualexam (idle)"
        self._idle.append(inbox)  # Before the result, which may prompt the next task.
        announce()
        return True
