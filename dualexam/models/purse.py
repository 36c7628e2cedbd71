"""A run's budget, and the signal that stops the run."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import Field, PositiveFloat, PositiveInt

from ..core import Frozen, StopRunError, Usage


class RunBudget(Frozen):
    usd: PositiveFloat | None = Field(default=None, description="Dollars for the whole run.")
    tokens: PositiveInt | None = Field(default=None, description="Input and output tokens for the whole run.")


class Purse:
    def __init__(self, budget: RunBudget, usd: float = 0.0, tokens: int = 0, *, is_known: bool = True) -> None:
        self.budget, self.tokens = budget, tokens
        self._paid, self._is_known = usd, is_known
        self._guessed = 0.0
        self.reason: str | None = None
        """Why the run was stopped."""
        self._stopped, self._interrupted = threading.Event(), threading.Event()
        self._changed = threading.Condition()
        self._in_flight = 0
        self._dearest = Usage()

    @property
    def usd(self) -> float | None:
        """Spent so far; None once a call's cost was unknown."""
        return self._paid if self._is_known else None

    def stop(self, reason: str) -> None:
        """Calls in flight go on, and no new one starts. The first reason stands."""
        self.reason = self.reason or reason
        self._stopped.set()

    def interrupt(self, reason: str) -> None:
        """Also ends the waits for jobs."""
        self.stop(reason)
        self._interrupted.set()

    def wait(self, seconds: float) -> None:
        """For a job that is paid for: like any call in flight, it goes on when the budget is spent."""
        if self._interrupted.wait(seconds):
            self.check()

    def check(self) -> None:
        if self.reason is not None:
            raise StopRunError(self.reason)

    def sleep(self, seconds: float) -> None:
        self._stopped.wait(seconds)
        self.check()

    @contextmanager
    def admit(self) -> Iterator[None]:
        """Lets one call through. Near a cap, calls go one at a time, so that a run overshoots by about one call."""
        with self._changed:
            while self.reason is None and self._in_flight and self._spent(self._in_flight):
                self._changed.wait(0.2)
            if reason := self._spent(0):
                self.stop(reason)
            self.check()
            self._in_flight += 1
        try:
            yield
        finally:
            with self._changed:
                self._in_flight -= 1
                self._changed.notify_all()

    def pay(self, usage: Usage) -> None:
        with self._changed:
            self.tokens += usage.tokens
            costs = [usd for usd in (self._dearest.usd, usage.usd) if usd is not None]
            self._dearest = Usage(input_tokens=max(self._dearest.tokens, usage.tokens), usd=max(costs, default=None))
            if usage.usd is not None:
                self._paid += usage.usd
                return
            self._is_known = False
            self.set_aside()
            if self.budget.usd is not None and not costs:
                self.stop("the server reports no usage, so a dollar budget cannot be kept. Set `price: {call: N}`")

    def set_aside(self) -> None:
        """Counts a call whose cost is unknown against the cap, as dear as the dearest so far."""
        with self._changed:
            self._guessed += self._dearest.usd or 0.0

    def _spent(self, more_calls: int) -> str | None:
        """The cap that is reached once this many more calls are paid, each as dear as the dearest so far."""
        dearest = self._dearest
        usd = self._paid + self._guessed + more_calls * (dearest.usd or 0.0)
        if self.budget.usd is not None and usd >= self.budget.usd:
            dollars = f"{self.budget.usd:,.6f}"
            return f"the budget of ${dollars[:-4]}{dollars[-4:].rstrip('0')} is spent"
        if self.budget.tokens is not None and self.tokens + more_calls * dearest.tokens >= self.budget.tokens:
            return f"the budget of {self.budget.tokens:,} tokens is spent"
        return None
