"""One generator's session within one episode."""

from collections.abc import Callable, Sequence
from typing import cast

from ..core import (
    CallError,
    Cue,
    Generation,
    Generator,
    Image,
    InvalidError,
    JobSession,
    Record,
    Session,
    Start,
    UnsupportedError,
)
from ..core.errors import returned
from ..core.record import Generated, Ordered
from ..models.gate import Gate
from .orders import Order


class Drawing:
    def __init__(self, generator: Generator, seed: int, gate: Gate | None = None) -> None:
        self._generator, self._seed, self._gate = generator, seed, gate
        self._session: Session | None = None
        self.restorable = generator.abilities.restorable

    def next(
        self, record: Record, on_failure: Callable[[CallError], None], on_order: Callable[[Ordered], None]
    ) -> Generated:
        """Draws the first of the steps that have no frame, and as many more as the generator takes at once."""
        abilities, drawn = self._generator.abilities, len(record.frames) - 1
        script = [stepped.cue for stepped in record.steps if stepped.cue]
        cues = script[drawn:] if abilities.span == "script" else script[drawn : drawn + 1]
        if not all(abilities.inputs & {"text", *cue.controls} for cue in cues):
            raise UnsupportedError(f"this generator takes {' or '.join(sorted(abilities.inputs))}; the case has none")
        earlier = tuple(zip(script, record.frames[1:], strict=False))
        start = Start(case=record.case.id, seed=self._seed, frame=record.frames[0], earlier=earlier)
        if abilities.jobs and self._gate:
            order = Order(
                lambda: cast(JobSession, self._generator.open(start)), cues, record, self._gate, on_order, on_failure
            )
            generation, job = order.fill(), order.job
        else:
            generation, job = self._generate(start, cues, on_failure), None
        try:
            return _with_frames(generation, cues)
        except ValueError as problem:
            error = InvalidError(f"the generator's output for step {cues[0].step} is unusable: {problem}")
            error.usage, error.job = generation.usage, job
            on_failure(error)
            raise error from None

    def _generate(self, start: Start, cues: Sequence[Cue], on_failure: Callable[[CallError], None]) -> Generation:
        tried: list[Session] = []
        failed_cleanly: list[Session] = []

        def send() -> Generation:
            # A call that fails or hangs may leave its session in any state, so the next try opens another.
            if not tried or self.restorable or not start.earlier:
                tried.append((not tried and self._session) or cast(Session, self._generator.open(start)))
            elif len(failed_cleanly) == len(tried):
                tried.append(tried[-1])
            else:
                raise InvalidError("a call timed out, and the generator's session cannot be restored")
            session = tried[-1]
            if not hasattr(session, "generate"):
                raise InvalidError("`open` must return a session, which has a method `generate`")
            try:
                return returned(session.generate(cues), Generation, "generate")
            except CallError:
                failed_cleanly.append(session)
                raise

        generation = self._gate.call(send, on_failure) if self._gate else send()
        self._session = tried[-1]
        return generation


def _with_frames(generation: Generation, cues: Sequence[Cue]) -> Generated:
    if isinstance(generation.clip, Image):
        return Generated(step=cues[0].step, generation=generation, frames=(generation.clip,))
    from ..media import video

    ends = generation.ends or video.step_ends(generation.clip, [cue.seconds for cue in cues])
    if len(ends) > len(cues) or list(ends) != sorted(set(ends)):
        raise ValueError(f"at most {len(cues)} steps must each end on a later frame, and they end on {list(ends)}")
    frames = tuple(video.frames_at(generation.clip, ends))
    return Generated(step=cues[0].step, generation=generation.model_copy(update={"ends": ends}), frames=frames)
