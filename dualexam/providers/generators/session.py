"""Runs a generator within one episode: opens its sessions, makes its calls, and turns its output into events."""

import logging
import threading
from collections.abc import Callable, Sequence
from typing import cast

from ...core import (
    CallError,
    Cue,
    Generation,
    Generator,
    Image,
    InvalidError,
    JobSession,
    Record,
    Session,
    Settings,
    UnsupportedError,
    Usage,
)
from ...core.errors import describe, returned
from ...core.exam import StepEnds, exam_named
from ...core.record import Generated, Ordered
from ...core.runs import PromptStyle
from ..caller import ModelCaller
from ..errors import CallTimeoutError
from .calls import Call, VideoJob, first_inexpressible, next_call, starts_anew, why_unfit
from .inputs import style_for

log = logging.getLogger(__name__)


class GenerationSession:
    """One episode's use of a generator. It reopens the generator's own session after a failure, where it can."""

    def __init__(
        self,
        generator: Generator,
        seed: int,
        caller: ModelCaller | None = None,
        places: threading.Semaphore | None = None,
        prompt_style: PromptStyle | None = None,
    ) -> None:
        """Set up the session. From its first call until it is closed, it holds one of the `places`.

        Without a `prompt_style`, the prompts are in the style that suits the generator.
        """
        self.prompt_style = prompt_style or style_for(generator.abilities)
        self._generator, self._seed, self._caller, self._slots = generator, seed, caller, places
        self._session: Session | None = None
        self._ended_sessions = 0
        """The number of sessions that were ended.

        A session that opens too late is thus not taken for the current one.
        """
        self._has_slot = False
        self.restorable = generator.abilities.restorable or starts_anew(generator.abilities)

    def next(
        self, record: Record, on_failure: Callable[[CallError], None], on_order: Callable[[Ordered], None]
    ) -> Generated:
        """Generate the first step that has no frame, and as many further steps as the generator takes at once.

        Raises `UnsupportedError` if the generator cannot be given a step, and `InvalidError` if its output is unusable.
        """
        abilities = self._generator.abilities
        left = record.steps[len(record.frames) :]
        if reason := why_unfit(
            abilities.inputs, [each.cue for each in left if each.cue], exam_named(record.case.spec.exam)
        ):
            raise UnsupportedError(reason)
        call = next_call(record, abilities, self._seed)
        if self._slots and not self._has_slot:
            self._has_slot = self._slots.acquire()
        if abilities.jobs and self._caller:
            video_job = VideoJob(
                lambda: cast(JobSession, self._generator.open(call.start)),
                call.cues,
                _since_last_clip(record),
                self._caller,
                on_order,
                on_failure,
            )
            generation, job = video_job.run(likely_generator_usage(self._caller.settings, call.cues)), video_job.job
        else:
            generation, job = self._generate(call, on_failure), None
        try:
            return _generated_event(generation, call, record)
        except ValueError as problem:
            first, last = call.cues[0].step, call.cues[-1].step
            is_one = first == last or isinstance(generation.clip, Image)
            steps = f"step {first}" if is_one else f"steps {first} to {last}"
            error = InvalidError(f"the generator's output for {steps} is unusable: {problem}")
            error.usage, error.job = generation.usage, job
            on_failure(error)
            raise error from None

    def can_express(self, cue: Cue | None) -> bool:
        """Return whether this step can be expressed in the generator's inputs.

        For example, a click off the screen has no pointer, so it means nothing to a generator that takes no words.
        """
        return cue is not None and first_inexpressible(self._generator.abilities.inputs, [cue]) is None

    def close(self) -> None:
        """End the generator's session, and free its place for another episode."""
        self._end_session()
        if self._slots and self._has_slot:
            self._has_slot = False
            self._slots.release()

    def _generate(self, call: Call, on_failure: Callable[[CallError], None]) -> Generation:
        can_reopen = self.restorable or not call.start.earlier
        if starts_anew(self._generator.abilities):
            self._end_session()
        ended_before = self._ended_sessions

        def send() -> Generation:
            if ended_before != self._ended_sessions and not can_reopen:
                raise InvalidError("a call timed out, and the generator's session cannot be restored")
            return returned((self._session or self._open(call)).generate(call.cues), Generation, "generate")

        def failed(error: CallError) -> None:
            # A call that fails or hangs may leave its session in any state, so the next attempt opens another.
            if can_reopen or isinstance(error, CallTimeoutError):
                self._end_session()
            on_failure(error)

        return (
            self._caller.call(send, failed, likely_generator_usage(self._caller.settings, call.cues))
            if self._caller
            else send()
        )

    def _open(self, call: Call) -> Session:
        ended_before = self._ended_sessions
        session = cast(Session, self._generator.open(call.start))
        if not hasattr(session, "generate"):
            raise InvalidError("`open` must return a session, which has a method `generate`")
        if ended_before != self._ended_sessions:
            close_plugin(session)
            raise InvalidError("the session opened after its call was given up")
        self._session = session
        return session

    def _end_session(self) -> None:
        session, self._session, self._ended_sessions = self._session, None, self._ended_sessions + 1
        close_plugin(session)


def likely_generator_usage(settings: Settings, cues: Sequence[Cue]) -> Usage:
    """Return what a generator's call for these steps will probably use."""
    seconds = sum(cue.seconds for cue in cues)
    likely_calls: Callable[[float], list[Usage]] | None = getattr(settings, "likely_calls", None)
    return likely_calls(seconds)[0] if likely_calls else Usage(video_seconds=seconds)


def close_plugin(plugin: object, method: str = "close", *arguments: str) -> None:
    """Call a closing method of a model or a session, if it has one. A failure is only logged, so no work is lost."""
    try:
        getattr(plugin, method, lambda *arguments: None)(*arguments)
    except Exception as error:
        log.warning("%s did not %s: %s", type(plugin).__name__, method, describe(error))


def _since_last_clip(record: Record) -> Record:
    """Return the record after its last clip.

    Each part of a step has its own job, and earlier parts' jobs have ended.
    """
    last = max((index for index, event in enumerate(record.events) if isinstance(event, Generated)), default=-1)
    return Record(record.case, record.events[last + 1 :])


def _generated_event(generation: Generation, call: Call, record: Record) -> Generated:
    """Return the event for a generation, with the last frame of each step. Raises `ValueError` if it is unusable."""
    first, clip, ends, lag = call.cues[0], generation.clip, generation.ends, 0.0
    if isinstance(clip, Image):
        frames: tuple[Image, ...] = (clip,)
    else:
        from ...media import video

        ends = ends or video.step_ends(clip, [cue.seconds for cue in call.cues])
        is_ordered = list(ends) == sorted(set(ends)) or video.can_show(video.timestamps(clip), ends)
        if len(ends) > len(call.cues) or not is_ordered:
            steps = len(call.cues)
            raise ValueError(f"at most {steps} steps must each end on a later frame, and they end on {list(ends)}")
        frames = tuple(video.frames_at(clip, ends))
        # A clip that is read in several calls has already stated where its steps end.
        is_new = all(event.generation.clip != clip for event in record.of(Generated))
        if is_new and 1 < len(ends) == len(call.cues):
            steps_shown = record.steps[first.step - 1 : first.step + len(ends)]
            exam = exam_named(record.case.spec.exam)
            ends, frames, lag = exam.match_steps(clip, StepEnds(ends, frames), record, steps_shown)
    is_midway = first.part is not None and first.part[0] < first.part[1]
    return Generated(
        step=first.step,
        generation=generation.model_copy(update={"ends": () if is_midway else ends}),
        frames=() if is_midway else frames,
        midway=frames[0] if is_midway else None,
        seam=call.is_seam,
        lag=lag,
    )
