import threading

import pytest

from dualexam.providers import caller as threads
from dualexam.providers.caller import DaemonThreads


def test_a_thread_takes_the_next_task_even_after_an_error_and_no_task_waits_behind_a_hung_one():
    executor, free = DaemonThreads(), threading.Event()
    first = executor.submit(threading.current_thread).result(30)
    with pytest.raises(ZeroDivisionError):
        executor.submit(divmod, 1, 0).result(30)
    hung = executor.submit(lambda: free.wait() and threading.current_thread())
    other = executor.submit(threading.current_thread).result(30)
    free.set()
    assert hung.result(30) == first
    assert other is not first


def test_threads_leave_when_idle_and_no_task_is_lost_to_one_that_is_leaving(monkeypatch):
    monkeypatch.setattr(threads, "_IDLE_TIMEOUT_S", 1e-6)
    executor = DaemonThreads()
    used = {executor.submit(threading.current_thread).result(30) for _ in range(200)}
    for thread in used:
        thread.join(30)
    assert not any(thread.is_alive() for thread in used)
