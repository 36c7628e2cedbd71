"""Turns a script into calls to a generator, and runs the calls that are paid jobs.

Each clip continues from the last frame of the one before. A job's id is stored before the job is polled, so that it can
always be collected and is never submitted twice.
"""

import itertools
import logging
import math
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...core import (
    Abilities,
    CallError,
    Cue,
    Exam,
    Generation,
    InvalidError,
    JobFailedError,
    JobSession,
    Record,
    Start,
    TransientError,
    Usage,
)
from ...core.base import seed_from
from ...core.errors import returned
from ...core.exam import exam_named
from ...core.plugins import prompt
from ...core.record import Failed, Generated, Ordered
from ...media.poses import has_keys, part_of
from ..caller import CallAttempt, ModelCaller, backoff

log = logging.getLogger(__name__)

_ROUNDING_S = 1e-6

FIRST_POLL_S = 1.0
"""The seconds between the first two polls of a job. The wait then grows, up to `MAX_POLL_S`."""
MAX_POLL_S = 10.0
_MAX_LOST_JOBS = 2
"""A call gives up after this many lost jobs, because a service that loses every job may still bill each one."""


def first_inexpressible(inputs: frozenset[str], script: Sequence[Cue]) -> Cue | None:
    """Return the first step that cannot be expressed in these kinds of input, or None if all can."""
    return next((cue for cue in script if not any(way <= inputs for way in _sufficient_inputs(cue))), None)


def why_unfit(inputs: frozenset[str], script: Sequence[Cue], exam: Exam) -> str | None:
    """Return why a generator that takes only these inputs cannot be given every step, or None if it can."""
    if (cue := first_inexpressible(inputs, script)) is None:
        return None
    problem = f"this generator takes only {' or '.join(sorted(inputs))}, and step {cue.step} needs words."
    return f"{problem} {exam.advice_for(inputs)}".strip()


class Call(NamedTuple):
    """One call to a generator: where it starts, and the steps that it covers."""

    start: Start
    cues: list[Cue]
    is_seam: bool
    """Whether a model with a limit on clip length continues here from frames alone."""


def starts_anew(abilities: Abilities) -> bool:
    """Return whether a long script is split into pieces that the model treats as separate scripts."""
    return abilities.span == "script" and abilities.clip_seconds is not None


def next_call(record: Record, abilities: Abilities, seed: int) -> Call:
    """Return the call for the first step with no frame, and as many further steps as the generator takes at once."""
    script = [stepped.cue for stepped in record.steps if stepped.cue]
    if abilities.inputs & {"poses", "keys"}:
        script = [cue.model_copy(update={"camera": cue.camera_path(record.frames[0])}) for cue in script]
    drawn, longest = len(record.frames) - 1, abilities.clip_seconds or math.inf
    if (abilities.modality, abilities.span) == ("image", "step"):
        longest = exam_named(record.case.spec.exam).seconds_per_still or longest
    parts = _parts(script[drawn], longest)
    midway = [event.midway for event in record.of(Generated) if event.midway and event.step == drawn + 1]
    earlier = (*zip(script, record.frames[1:], strict=False), *zip(parts, midway, strict=False))
    cues = [parts[len(midway)]]
    if abilities.span == "script" and len(parts) == 1:
        elapsed = itertools.accumulate(cue.seconds for cue in script[drawn:])
        cues = [cue for cue, end in zip(script[drawn:], elapsed, strict=True) if end <= longest + _ROUNDING_S]
    if earlier and starts_anew(abilities):
        return Call(
            Start(case=record.case.id, seed=seed_from(seed, drawn, len(midway)), frame=earlier[-1][1]), cues, True
        )
    start = Start(case=record.case.id, seed=seed, frame=record.frames[0], earlier=earlier)
    return Call(start, cues, bool(earlier and abilities.clip_seconds and abilities.restorable))


def open_job(record: Record, step: int) -> str | None:
    """Return the job that was submitted for this step, or None if there is none or it is known to have failed."""
    ended = {failed.job for failed in record.of(Failed)}
    jobs = [ordered.job for ordered in record.of(Ordered) if ordered.step == step]
    return jobs[-1] if jobs and jobs[-1] not in ended else None


class VideoJob:
    """Submits one job to a video service, and polls it until it ends.

    The caller treats the whole job as one call: it has one reservation in the budget, and is paid for once.
    """

    def __init__(
        self,
        open_session: Callable[[], JobSession],
        cues: Sequence[Cue],
        record: Record,
        caller: ModelCaller,
        on_order: Callable[[Ordered], None],
        on_failure: Callable[[CallError], None],
    ) -> None:
        self._open_session, self._cues, self._caller, self._case = open_session, cues, caller, record.case.id
        self._on_order, self._on_failure = on_order, on_failure
        self._lost = 0
        self.job = open_job(record, cues[0].step)

    def run(self, guess: Usage) -> Generation:
        """Return the job's result, submitting it first if needed. `guess` is what it will probably use."""
        return self._caller.retry(self._attempt, self._on_failure, guess, self.job)

    def _attempt(self, ticket: CallAttempt) -> Generation:
        try:
            return self._submit_and_collect(ticket)
        except CallError as error:
            raise self._close_job_if_ended(error) from None

    def _submit_and_collect(self, ticket: CallAttempt) -> Generation:
        session = self._caller.timed(self._open_session)
        if not (hasattr(session, "order") and hasattr(session, "collect")):
            raise InvalidError("with `jobs`, `open` must return a session that has the methods `order` and `collect`")
        if self.job is None:
            self.job = self._submit(session)
            self._on_order(Ordered(step=self._cues[0].step, job=self.job))
        self._caller.ordered(ticket, self.job)
        return self._collect(session, self.job)

    def _submit(self, session: JobSession) -> str:
        try:
            return returned(self._caller.timed(lambda: session.order(self._cues)), str, "order", "the job's id")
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
        settings, began = self._caller.settings, time.monotonic()
        pause, failures = FIRST_POLL_S, 0
        while True:
            try:
                generation = self._caller.timed(lambda: session.collect(job, self._cues))
            except TransientError as error:
                if error.ends_job:
                    raise
                self._on_failure(TransientError(f"collecting job {job}: {error}"))
                failures += 1
                if failures > settings.retries * (2 if error.rate_limited else 1):
                    raise self._uncollected_error(f"job {job} gave no answer in {failures} tries: {error}") from None
                self._caller.show_wait(error)
                wait = backoff(failures) if error.wait is None else error.wait
            else:
                if generation is not None:
                    return returned(generation, Generation, "collect", "a Generation or None")
                wait, pause, failures = pause, min(pause * 1.5, MAX_POLL_S), 0
            if settings.timeout is not None and time.monotonic() + wait - began > settings.timeout:
                raise self._uncollected_error(f"job {job} was not ready within {settings.timeout:g} s")
            self._caller.wait(wait)

    def _uncollected_error(self, problem: str) -> InvalidError:
        return InvalidError(f"{problem}. `dualexam resume` collects it without ordering it again")

    def _close_job_if_ended(self, error: CallError) -> CallError:
        """Close the job if it has ended, and return the error to raise.

        A job whose error reports usage has ended too. Otherwise its cost would be counted again.
        """
        job = self.job
        if not error.ends_job and error.usage is None:
            error.leaves_job = job is not None
            return error
        if isinstance(error, JobFailedError) and error.maybe_billed:
            log.warning("%s: job %s gave nothing, and may have been billed: %s", self._case, job, error)
            usage, self._lost = error.usage, self._lost + 1
            kind = TransientError if self._lost < _MAX_LOST_JOBS else InvalidError
            error = kind(f"job {job} gave nothing, and may have been billed: {error}")
            error.usage, error.maybe_billed = usage, True
        error.job, self.job = job, None
        return error


def _sufficient_inputs(cue: Cue) -> list[set[str]]:
    """Return the sets of inputs that can express a step. All the inputs of one set are needed together."""
    ways = [{"text"}, set(cue.controls) or {"text"}, {"numbers" if cue.numbers else "text"}]
    if cue.camera and cue.camera.is_whole_step:
        ways += [{"poses"}, {"keys"}] if has_keys(cue.camera) else [{"poses"}]
    return ways


def _parts(cue: Cue, longest: float) -> list[Cue]:
    """Split a step that is longer than one clip into equal parts. The step is graded on its last part."""
    count = math.ceil((cue.seconds - _ROUNDING_S) / longest)
    if count <= 1:
        return [cue]
    return [
        cue.model_copy(
            update={
                "prompt": prompt("generator", "go-on", prompt=cue.prompt, part=part, parts=count)
                if part > 1
                else cue.prompt,
                "seconds": cue.seconds / count,
                "camera": cue.camera and part_of(cue.camera, part - 1, count),
                "part": (part, count),
            }
        )
        for part in range(1, count + 1)
    ]
