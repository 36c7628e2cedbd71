"""One episode, in which an actor chooses actions and a world answers them.

The loops in `driver.py` all play an episode in the same way: they call `begin`, and then `observe` and `act` until no
seat is `due`. Only `Episode` enforces the limits and writes the record, so every loop obeys the same rules.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.metadata import version
from mimetypes import guess_type
from typing import Self, TypeVar

from ..core import (
    Action,
    Blob,
    CallError,
    Case,
    Cue,
    Ending,
    Environment,
    Finish,
    Generation,
    Intent,
    Journal,
    Observation,
    Outcome,
    Record,
    Reply,
    Screen,
    Shadow,
    Text,
)
from ..core.actions import Choice, tool_for
from ..core.base import ReasonCode
from ..core.errors import describe, describe_crash
from ..core.models import NOTHING
from ..core.plugins import prompt
from ..core.record import (
    Began,
    Briefed,
    Ended,
    Event,
    Failed,
    Generated,
    Move,
    Noted,
    Observed,
    Replied,
    Revised,
    Stepped,
)
from ..core.runs import PromptStyle
from ..core.screen import Viewing
from ..grading.trace import value_at
from ..providers.generators.inputs import with_prompt
from ..providers.generators.session import GenerationSession
from .replay import events_for_step
from .script import CameraTracker, cue_for
from .world import World, moves_caused_crash

T = TypeVar("T")
log = logging.getLogger(__name__)

VERSION = version("dualexam")

STEP_TIMEOUT_S = 600.0
"""The seconds that an environment may take over one step, if the spec sets no time limit."""
GRACE_S = 2.0
"""The seconds past a time limit within which a step that is only slow, and not hung, can still end."""
CLOSE_TIMEOUT_S = 30.0
"""The seconds that an environment may take to close."""


class CannotRestoreError(Exception):
    """The stored steps cannot be continued, so the episode needs a new attempt."""


class AbandonedError(Exception):
    """Another thread abandoned the episode while this one was playing it."""


class Episode:
    """A case being played, with its environment, its clock and its record.

    Use it as a context manager, which closes the environment and the generator's session.
    """

    _world: World
    _camera: CameraTracker
    _premise: str

    def __init__(
        self,
        case: Case,
        journal: Journal | None = None,
        *,
        session: GenerationSession | None = None,
        past: Iterable[Event] = (),
        atomic: bool = False,
        viewing: Viewing | None = None,
        replying: bool = False,
    ) -> None:
        """Prepare an episode. The environment is not started until `begin`.

        Args:
            case: The case to play.
            journal: Where events are stored. Without one, they are kept only in `record`.
            session: The session of a generator that answers the actions. The environment is then its shadow.
            past: The events that were stored earlier, or that are shared with a parent.
            atomic: Whether to store the whole episode at its end, and nothing before.
            viewing: How the agent is shown a screen.
            replying: Whether a model's replies are recorded. If so, each step is stored together with the next reply,
                because until then it can be repeated from its own reply.
        """
        self.case, self.record = case, Record(case, past)
        self.clock = Clock(self.record.steps[-1].seconds if self.record.steps else 0.0)
        self._journal, self._session, self._atomic, self._replying = journal, session, atomic, replying
        self._viewing = viewing or Viewing()
        self._unwritten: list[Event] = []
        self._write_lock = threading.RLock()
        self._abandoned = self._is_closed = False
        self._buffer(
            Began(step=self.step, versions={"dualexam": VERSION, "environment": str(case.environment_version)})
        )

    @property
    def step(self) -> int:
        """The number of steps taken so far."""
        return max(len(self.record.steps) - 1, 0)

    @property
    def due(self) -> tuple[str, ...]:
        """The seats that must move next. There are none once the episode has ended."""
        return () if self.record.ended else self._world.due

    @property
    def environment(self) -> Environment:
        """The live environment. It exists once `begin` has been called."""
        return self._world.environment

    @property
    def has_generator(self) -> bool:
        """Whether a generator answers its actions."""
        return self._session is not None

    @property
    def prompt_style(self) -> PromptStyle:
        """The style of the prompts that its generator is given."""
        return self._session.prompt_style if self._session else "still"

    @property
    def is_hung(self) -> bool:
        """Whether the environment has stopped responding, in a step or while it closes."""
        if self._is_closed:
            return False
        if self.record.ended:
            return self.clock.seconds_since_tick > CLOSE_TIMEOUT_S
        return self.clock.is_hung(self.case.spec.budget.seconds)

    def begin(self) -> None:
        """Start the environment. Brief the seats of a new episode, or replay the past steps of a resumed one.

        Raises `CannotRestoreError` if the past steps cannot be continued.
        """
        with self._off_the_clock():
            self._world = World(self.case, None if self.case.spec.is_generated else self._viewing)
        if self._session:
            self._camera, self._premise = CameraTracker(self._shadow), self._shadow.premise()
        if self.record.steps:
            self._restore()
            return
        spec, environment = self.case.spec, self.environment
        briefings = {seat: self._briefing(seat) if spec.is_played else spec.instruction for seat in environment.seats}
        tools = tuple(map(tool_for, self.case.actions.values()))
        frame = self._shadow.frame() if self._session else None
        screen = environment.size if isinstance(environment, Screen) else None
        self._buffer(Briefed(step=0, briefings=briefings, tools=tools, frame=frame, screen=screen))
        self._record_step(self._step_event(0, {}, None))

    def observe(self, seat: str) -> Observation:
        """Return and record what a seat is shown before its next move.

        A second call in the same step returns the same.
        """
        for event in self.record.since(self.step, Observed):
            if (event.step, event.seat) == (self.step + 1, seat):
                return event.observation
        self._generate_frames()
        shown = (self.record.frames[-1],) if self._session else self._world.observe(seat)
        move = next((each.moves[seat] for each in reversed(self.record.steps) if seat in each.moves), Move())
        # When a generator answers, only the picture may show whether an action worked.
        shows_refusal = move.refused and (move.action is None or not self._session)
        heading = f"Turn {self.step + 1} of {self.case.spec.budget.steps}."
        # Blobs are copied, because the journal will free the bytes of those that it is given.
        copies = (part.model_copy() if isinstance(part, Blob) else part for part in shown)
        heading = f"Invalid action: {move.refused}\n{heading}" if shows_refusal else heading
        observation: Observation = (Text(text=heading), *copies)
        if self.environment.plain_reply and not shows_refusal:
            task = self.case.instruction if self.step == 0 else ""
            observation = (*observation[1:], *([Text(text=task)] if task else []))
        self._buffer(Observed(step=self.step + 1, seat=seat, observation=observation))
        return observation

    def record_reply(self, seat: str, reply: Reply) -> None:
        """Store a model's reply. Call it before acting on the reply."""
        self._write(Replied(step=self.step + 1, seat=seat, reply=reply))

    def record_revision(self, revised: Revised) -> None:
        """Store a reviser's prompt. Call it before the step is taken."""
        self._write(revised)

    def record_notes(self, noted: Noted) -> None:
        """Store the notes that an agent brings from an earlier try."""
        self._write(noted)

    def wait_for(self, call: Callable[[Callable[[CallError], None]], T]) -> T:
        """Call a provider with the clock stopped. `call` is given a function that records each failed try."""
        with self.clock.stopped():
            return call(self.record_failure)

    def record_failure(self, error: CallError) -> None:
        """Store a call that gave no answer, with what it cost."""
        self._write(Failed(step=self.step + 1, reason=describe(error), usage=error.usage, job=error.job))

    def act(self, choices: Mapping[str, Choice], cue: Cue | None = None) -> None:
        """Take one step, with a choice for each seat that is due, and end the episode if it is over.

        A script passes its own `cue`, and is not held to the spec's limits. Raises `ValueError` if the episode has
        ended, or if `choices` is not for exactly the seats that are due.
        """
        if not self.due or set(choices) != set(self.due):
            raise ValueError("the episode has ended" if self.record.ended else f"due to move: {', '.join(self.due)}")
        moves = {seat: self._world.parse(choice) for seat, choice in choices.items()}
        step, scripted, intended, intent = self.step + 1, cue is not None, None, None
        if self._session and not scripted:
            action = next(iter(self._world.actions(moves).values()), None)
            (cue, intent), intended = self._describe_action(step, action), self._camera.intended(action)
            if self._is_idle(cue):
                self._generate_frames()
        try:
            moves = self._world.apply(moves)
        except Exception as error:
            if self._session or not moves_caused_crash(self.case, self.record.steps[1:], moves, error):
                raise
            reason = f"its action crashed the world: {describe_crash(error)}"
            self._write(Ended(step=self.step, ending="error", reason=reason))
            return
        if cue and intended:
            cue = cue.model_copy(update={"camera": self._camera.taken(intended)})
        self._record_step(self._step_event(step, moves, cue, intent))
        if not scripted:
            self._end_if_over()

    def end(self, ending: Ending, reason: str | None = None) -> None:
        """End the episode because of something that the actor or the world did. It will be scored."""
        self._generate_frames()
        with self._off_the_clock():
            files = self.environment.files()
        blobs = {name: Blob.of(data, guess_type(name)[0] or "application/octet-stream") for name, data in files.items()}
        if reason is None and (seams := self.record.seams):
            steps = ", ".join(map(str, dict.fromkeys(seams)))
            reason = f"chained from {len(seams) + 1} clips by their last frames, with seams at steps {steps}"
        self._write(Ended(step=self.step, ending=ending, reason=reason, files=blobs))

    def exclude(self, outcome: Outcome, reason: str, ending: Ending = "error", code: ReasonCode = "other") -> None:
        """End the episode because of something outside the actor's control, such as an outage.

        It will not be scored.
        """
        self._write(Ended(step=self.step, ending=ending, outcome=outcome, reason=reason, reason_code=code))

    def abandon(self, reason: str | None = None) -> None:
        """Stop all further recording. Another thread calls this. With a `reason`, the episode first ends as invalid."""
        with self._write_lock:
            if reason and not self.record.ended:
                self.exclude("invalid", reason, "time_limit")
            self._abandoned = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        if self._session:
            self._session.close()
        try:
            if hasattr(self, "_world"):
                self.environment.close()
        except Exception as error:  # The record is complete, and must not be lost because of this.
            log.warning("%s: its environment did not close: %s", self.case.id, describe(error))
        self._is_closed = True
        with self._write_lock:
            if self._abandoned:
                raise AbandonedError
            steps = [count for count, event in enumerate(self._unwritten, 1) if isinstance(event, Stepped)]
            if steps and not self._atomic:
                self._store(steps[-1])

    @property
    def _shadow(self) -> Shadow:
        assert isinstance(self.environment, Shadow)
        return self.environment

    def _briefing(self, seat: str) -> str:
        """Return an agent's system prompt. Where it replies in plain text, its task is in its first observation."""
        rules, most = self._world.rules(seat), self.case.spec.budget.steps
        if self.environment.plain_reply:
            return rules
        steps = "one turn" if most == 1 else f"at most {most} turns"
        return prompt("agent", "briefing", rules=rules, instruction=self.case.instruction, steps=steps)

    def _off_the_clock(self) -> AbstractContextManager[None]:
        return self.clock.stopped() if self.case.environment.has_own_timeouts else nullcontext()

    def _describe_action(self, step: int, action: Action | None) -> tuple[Cue, Intent | None]:
        """Return the cue and the intent of an agent's action. The cue says nothing of the state or of the outcome."""
        cue = cue_for(self._shadow, step, action)
        if action is None or isinstance(action, Finish):
            return cue, None
        intent = self._shadow.intent(action)
        cue = cue.model_copy(update={"numbers": {}}) if self._shadow.numbers_show_state else cue
        return with_prompt(cue, intent.say, self._premise, self.prompt_style), intent

    def _is_idle(self, cue: Cue | None) -> bool:
        """Return whether an agent did nothing that could be drawn. The last frame is then reused, at no cost."""
        return self.case.spec.is_played and cue is not None and cue.action["name"] == NOTHING

    def _step_event(self, step: int, moves: dict[str, Move], cue: Cue | None, intent: Intent | None = None) -> Stepped:
        """Return the event of a step that was just taken, with the true state and what is needed to grade its frame."""
        view, state, said = self._session and self._shadow.view(), self._world.state(), {}
        if view and step:
            last = self.record.steps[-1]
            seen = next((each for each in reversed(self.record.steps) if each.view == view), last)
            values = {path: value_at(state, path) for path in view.paths + view.timed_paths}
            changed = (
                path for path in values if any(values[path] != value_at(each.state, path) for each in (last, seen))
            )
            said = {path: self._shadow.say(path, values[path]) for path in changed}
        return Stepped(
            step=step,
            moves=moves,
            state=state,
            cue=cue,
            intent=intent,
            view=view,
            reference=self._shadow.reference() if view else None,
            said=said,
            seconds=self.clock.seconds,
        )

    def _end_if_over(self) -> None:
        """End the episode if the environment has terminated, all seats have finished, or a limit is reached."""
        budget = self.case.spec.budget
        if self.environment.terminated and not self._session:  # A shadow never ends an episode.
            self.end("terminated")
        elif not self.due:
            self.end("finished")
        elif self.step >= budget.steps:
            self.end("step_limit")
        elif budget.tokens and self.record.tokens >= budget.tokens and not self._has_unused_reply():
            self.end("token_limit")
        elif budget.seconds and self.record.steps[-1].seconds >= budget.seconds:
            self.end("time_limit")

    def _has_unused_reply(self) -> bool:
        return bool(self.record.since(self.step, Replied))

    def _restore(self) -> None:
        """Replay the past steps in the environment, and check that they lead to the recorded states."""
        if self.environment.replay == "none" and (self.step or self.record.of(Observed)):
            raise CannotRestoreError("its environment does not replay")
        if self._session and not self._session.restorable and self.record.of(Generated):
            raise CannotRestoreError("its generator's session cannot be restored")
        with self.clock.stopped(watched=True):
            for stepped in self.record.steps:
                if stepped.step:
                    self._world.apply(stepped.moves)
                if self._world.state() != stepped.state:
                    raise CannotRestoreError(f"its replay differs at step {stepped.step}")
                if self._session and stepped.view:
                    for event in events_for_step(stepped, self._shadow):
                        self._buffer(event)
        if self.case.spec.script is None:
            self._end_if_over()

    def _generate_frames(self) -> None:
        """Generate the frames of all steps that have none yet.

        It is called only when a frame is needed, so that a generator that takes a whole script is given all of it.
        """
        while (session := self._session) and len(self.record.frames) < len(self.record.steps):
            stepped, last = self.record.steps[len(self.record.frames)], self.record.frames[-1]
            has_no_prompt = any(move.refused for move in stepped.moves.values()) and not session.can_express(
                stepped.cue
            )
            if self._is_idle(stepped.cue) or has_no_prompt:
                self._write(Generated(step=stepped.step, generation=Generation(clip=last), frames=(last,)))
            else:
                self._write(self.wait_for(lambda on_failure: session.next(self.record, on_failure, self._write)))

    def _buffer(self, event: Event) -> None:
        """Add an event to the record, and leave it to be stored with the next write."""
        with self._write_lock:
            if self._abandoned:
                raise AbandonedError
            self.clock.tick()
            self.record.add(event)
            self._unwritten.append(event)

    def _record_step(self, stepped: Stepped) -> None:
        if self._replying:
            self._buffer(stepped)
        else:
            self._write(stepped)

    def _write(self, event: Event) -> None:
        """Add an event to the record and store all unstored events. An atomic episode stores them only when it ends."""
        with self._write_lock:
            self._buffer(event)
            if isinstance(event, Ended) or not self._atomic:
                self._store(len(self._unwritten))

    def _store(self, count: int) -> None:
        """Append the first `count` unstored events to the journal."""
        if self._journal:
            self._journal.append(*self._unwritten[:count])
        del self._unwritten[:count]


class Clock:
    """The time that an episode has taken, without the time spent waiting for models. It also detects hangs."""

    def __init__(self, seconds: float = 0.0) -> None:
        self._last_tick = time.monotonic()
        self._origin = self._last_tick - seconds
        self._stopped_at: float | None = None
        self._is_watched = True

    @property
    def seconds(self) -> float:
        """The seconds that count against the episode's time limit."""
        return (self._stopped_at or time.monotonic()) - self._origin

    def tick(self) -> None:
        """Note that the episode has made progress."""
        self._last_tick = time.monotonic()

    @contextmanager
    def stopped(self, *, watched: bool = False) -> Iterator[None]:
        """Stop the clock within this block.

        Unless `watched` is set, the block cannot count as a hang either, because calls have timeouts of their own.
        """
        stopped_at = self._stopped_at = time.monotonic()
        self._is_watched = watched
        try:
            yield
        finally:
            self.tick()
            self._origin += time.monotonic() - stopped_at
            self._stopped_at, self._is_watched = None, True

    @property
    def seconds_since_tick(self) -> float:
        """The seconds since the last tick, or 0 while the clock is stopped and not watched."""
        return time.monotonic() - self._last_tick if self._is_watched else 0.0

    def is_hung(self, limit: float | None) -> bool:
        """Return whether the episode has made no progress for too long. `limit` is the spec's time limit, if any."""
        seconds_since_tick = self.seconds_since_tick
        if limit is None or self._stopped_at is not None:
            return seconds_since_tick > max(STEP_TIMEOUT_S, limit or 0.0)
        return seconds_since_tick > GRACE_S and self.seconds > limit * 1.25 + GRACE_S
