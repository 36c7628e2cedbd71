"""Sees one paid job through: its id is stored before it is polled, so it is collected and not ordered again."""

import logging
import time
from collections.abc import Callable, Sequence

from ..core import CallError, Cue, Generation, InvalidError, JobFailedError, JobSession, Record, TransientError, Usage
from ..core.errors import returned
from ..core.record import Failed, Ordered
from ..models.gate import Gate, Ticket, backoff

log = logging.getLogger(__name__)
FIRST_POLL = 1.0
LONGEST_POLL = 10.0
_MOST_LOST = 2
"""A service that loses every job may still bill each one."""


def open_job(record: Record, step: int) -> str | None:
    """The job that was ordered for this step, unless it is known to give nothing."""
    over = {failed.job for failed in record.of(Failed)}
    jobs = [ordered.job for ordered in record.of(Ordered) if ordered.step == step]
    return jobs[-1] if jobs and jobs[-1] not in over else None


class Order:
    """To the gate, the whole of a job is one call: it holds one place under the budget, and is paid for once."""

    def __init__(
        self,
        open_session: Callable[[], JobSession],
        cues: Sequence[Cue],
        record: Record,
        gate: Gate,
        on_order: Callable[[Ordered], None],
        on_failure: Callable[[CallError], None],
    ) -> None:
        self._open_session, self._cues, self._gate, self._case = open_session, cues, gate, record.case.id
        self._on_order, self._on_failure = on_order, on_failure
        self._lost = 0
        self.job = open_job(record, cues[0].step)

    def fill(self, guess: Usage) -> Generation:
        """Return the job's result. `guess` is what it will probably use."""
        return self._gate.retry(self._try, self._on_failure, guess, self.job)

    def _try(self, ticket: Ticket) -> Generation:
        try:
            return self._order_and_collect(ticket)
        except CallError as error:
            raise self._settled(error) from None

    def _order_and_collect(self, ticket: Ticket) -> Generation:
        session = self._gate.timed(self._open_session)
        if not (hasattr(session, "order") and hasattr(session, "collect")):
            raise InvalidError("with `jobs`, `open` must return a session that has the methods `order` and `collect`")
        if self.job is None:
            self.job = self._order(session)
            self._on_order(Ordered(step=self._cues[0].step, job=self.job))
        self._gate.ordered(ticket, self.job)
        return self._collect(session, self.job)

    def _order(self, session: JobSession) -> str:
        try:
            return returned(self._gate.timed(lambda: session.order(self._cues)), str, "order", "the job's id")
        except TransientError as error:
            if error.rate_limited or error.turned_away:
                raise
            unclear = InvalidError(
                f"the order got no clear answer ({error}). It may have been taken and billed, "
                "so only `dualexam resume` orders it again"
            )
            unclear.maybe_billed = True
            raise unclear from None

    def _collect(self, session: JobSession, job: str) -> Generation:
        settings, began = self._gate.settings, time.monotonic()
        pause, failures = FIRST_POLL, 0
        while True:
            try:
                generation = self._gate.timed(lambda: session.collect(job, self._cues))
            except TransientError as error:
                if error.ends_job:
                    raise
                self._on_failure(TransientError(f"collecting job {job}: {error}"))
                failures += 1
                if failures > settings.retries * (2 if error.rate_limited else 1):
                    raise self._left(f"job {job} gave no answer in {failures} tries: {error}") from None
                self._gate.show_wait(error)
                wait = backoff(failures) if error.wait is None else error.wait
            else:
                if generation is not None:
                    return returned(generation, Generation, "collect", "a Generation or None")
                wait, pause, failures = pause, min(pause * 1.5, LONGEST_POLL), 0
            if settings.timeout is not None and time.monotonic() + wait - began > settings.timeout:
                raise self._left(f"job {job} was not ready within {settings.timeout:g} s")
            self._gate.wait(wait)

    def _left(self, problem: str) -> InvalidError:
        return InvalidError(f"{problem}. `dualexam resume` collects it without ordering it again")

    def _settled(self, error: CallError) -> CallError:
        """Closes the job if it is over. One whose cost is being counted is, or it would be counted again."""
        job = self.job
        if not error.ends_job and error.usage is None:
            error.leaves_job = job is not None
            return error
        if isinstance(error, JobFailedError) and error.maybe_billed:
            log.warning("%s: job %s gave nothing, and may have been billed: %s", self._case, job, error)
            usage, self._lost = error.usage, self._lost + 1
            kind = TransientError if self._lost < _MOST_LOST else InvalidError
            error = kind(f"job {job} gave nothing, and may have been billed: {error}")
            error.usage, error.maybe_billed = usage, True
        error.job, self.job = job, None
        return error
