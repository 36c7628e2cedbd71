"""An episode: an actor chooses, a world answers. Whoever drives it, it alone enforces the budgets and records."""

import logging
import threading
from collections.abc import Callable, Iterable, Mapping
from importlib.metadata import version
from mimetypes import guess_type
from typing import Self, TypeVar

import numpy as np
from pydantic import BaseModel, JsonValue

from ..core import (
    Action,
    Blob,
    CallError,
    Case,
    Cue,
    Ending,
    Environment,
    Finish,
    Journal,
    Observation,
    Outcome,
    Record,
    Reply,
    Shadow,
    Text,
)
from ..core.actions import ActionError, parse_action, tool_for
from ..core.errors import describe, describe_crash, returned
from ..core.record import Began, Briefed, Ended, Event, Failed, Move, Observed, Replied, Stepped
from ..core.shipped import prompt
from ..core.words import JsonObject
from . import clock
from .drawing import Drawing
from .script import cue_for

Choice = Action | Mapping[str, JsonValue] | ActionError
"""An action, typed or as JSON; or what was wrong with an attempt at one, which costs a step like any other."""
T = TypeVar("T")
log = logging.getLogger(__name__)
_PARTS = "a tuple of Text, Image and Clip parts"
VERSION = version("dualexam")


class CannotRestoreError(Exception):
    """The stored steps cannot be taken up, so the episode needs a new attempt."""


class AbandonedError(Exception):
    """The episode was given up while this thread was busy in it."""


class Episode:
    environment: Environment

    def __init__(
        self,
        case: Case,
        journal: Journal | None = None,
        *,
        drawing: Drawing | None = None,
        past: Iterable[Event] = (),
        atomic: bool = False,
    ) -> None:
        """With a `drawing`, a generator answers and the environment is its shadow.

        `past` is what was stored earlier or is shared with a parent. An `atomic` episode is stored whole at its end.
        """
        self.case, self.record = case, Record(case, past)
        self.clock = clock.Clock(self.record.steps[-1].seconds if self.record.steps else 0.0)
        self._journal, self._drawing, self._atomic = journal, drawing, atomic
        self._unwritten: list[Event] = []
        self._finished: set[str] = set()
        self._writing = threading.RLock()
        self._abandoned = self._is_closed = False
        self._note(Began(step=self.step, versions={"dualexam": VERSION, "environment": str(case.environment_version)}))

    @property
    def step(self) -> int:
        """The steps taken so far."""
        return max(len(self.record.steps) - 1, 0)

    @property
    def due(self) -> tuple[str, ...]:
        """The seats that must move next; none once the episode has ended."""
        if self.record.ended:
            return ()
        seats = returned(self.environment.due(), tuple | list, "due", "a tuple of seats")
        return tuple(seat for seat in seats if seat not in self._finished)

    @property
    def is_hung(self) -> bool:
        """Whether the world has stopped answering, in a step or while it closes."""
        if self._is_closed:
            return False
        return (
            self.clock.silent > clock.CLOSING
            if self.record.ended
            else self.clock.is_hung(self.case.spec.budget.seconds)
        )

    def begin(self) -> None:
        """Starts the world, and brings it to where the past left it."""
        self._actions = self.case.actions
        self.environment = environment = self.case.start()
        if self.record.steps:
            self._restore()
            return
        spec = self.case.spec
        steps = "one turn" if spec.budget.steps == 1 else f"at most {spec.budget.steps} turns"
        briefings = {
            seat: prompt("agent", "briefing", rules=environment.rules(seat), instruction=spec.instruction, steps=steps)
            if spec.track == "agent"
            else spec.instruction
            for seat in environment.seats
        }
        tools = tuple(map(tool_for, self._actions.values()))
        self._note(Briefed(step=0, briefings=briefings, tools=tools, frame=self._drawing and self._shadow.frame()))
        self._write(self._stepped(0, {}, None))

    def observe(self, seat: str) -> Observation:
        """What the seat is shown before its next move. Asking twice gives the same."""
        for event in reversed(self.record.events):
            if isinstance(event, Observed) and (event.step, event.seat) == (self.step + 1, seat):
                return event.observation
        self._draw()
        world = (
            (self.record.frames[-1],)
            if self._drawing
            else returned(self.environment.observe(seat), tuple | list, "observe", _PARTS)
        )
        move = next((each.moves[seat] for each in reversed(self.record.steps) if seat in each.moves), Move())
        # Behind a generator, whether an action worked is for the picture to show.
        told = move.refused and (move.action is None or not self._drawing)
        heading = f"Turn {self.step + 1} of {self.case.spec.budget.steps}."
        observation = (Text(text=f"Invalid action: {move.refused}\n{heading}" if told else heading), *world)
        self._note(Observed(step=self.step + 1, seat=seat, observation=observation))
        return observation

    def hear(self, seat: str, reply: Reply) -> None:
        """Stores a model's reply. Call it before acting on the reply."""
        self._write(Replied(step=self.step + 1, seat=seat, reply=reply))

    def wait_for(self, call: Callable[[Callable[[CallError], None]], T]) -> T:
        """Makes a call to a provider with the clock stopped, giving it the means to record each failed try."""
        with self.clock.stopped():
            return call(
                lambda error: self._write(Failed(step=self.step + 1, reason=describe(error), usage=error.usage))
            )

    def act(self, choices: Mapping[str, Choice], cue: Cue | None = None) -> None:
        """Takes one step: a choice for each seat that is due. A script gives its own `cue`, and has no budget."""
        if not self.due or set(choices) != set(self.due):
            raise ValueError("the episode has ended" if self.record.ended else f"due to move: {', '.join(self.due)}")
        moves = {seat: self._parse(choice) for seat, choice in choices.items()}
        step, scripted = self.step + 1, cue is not None
        if self._drawing and cue is None:
            cue = cue_for(self._shadow, step, next(iter(self._taken(moves).values()), None))
        try:
            refused = self._apply(self.environment, moves)
        except Exception as error:
            if self._drawing or not self._is_the_actions_fault(moves, error):
                raise
            self._write(
                Ended(step=self.step, ending="error", reason=f"its action crashed the world: {describe_crash(error)}")
            )
            return
        moves |= {seat: moves[seat].model_copy(update={"refused": message}) for seat, message in refused.items()}
        self._write(self._stepped(step, moves, cue))
        if not scripted:
            self._end_if_over()

    def end(self, ending: Ending, reason: str | None = None) -> None:
        """Ends it for something that the actor or the world did, which is scored."""
        self._draw()
        files = self.environment.files()
        blobs = {name: Blob.of(data, guess_type(name)[0] or "application/octet-stream") for name, data in files.items()}
        self._write(Ended(step=self.step, ending=ending, reason=reason, files=blobs))

    def exclude(self, outcome: Outcome, reason: str, ending: Ending = "error") -> None:
        """Ends it for something that happened to it, which is not scored."""
        self._write(Ended(step=self.step, ending=ending, outcome=outcome, reason=reason))

    def abandon(self, reason: str | None = None) -> None:
        """From another thread: nothing more is recorded. With a reason, it first ends as invalid."""
        with self._writing:
            if reason and not self.record.ended:
                self.exclude("invalid", reason, "time_limit")
            self._abandoned = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        try:
            if hasattr(self, "environment"):
                self.environment.close()
        except Exception as error:  # The record is whole, and must not be lost over this.
            log.warning("%s: its environment did not close: %s", self.case.id, describe(error))
        self._is_closed = True
        if self._abandoned:
            raise AbandonedError

    @property
    def _shadow(self) -> Shadow:
        assert isinstance(self.environment, Shadow)
        return self.environment

    def _parse(self, choice: Choice) -> Move:
        try:
            if isinstance(choice, ActionError):
                raise choice
            data = choice.to_json() if isinstance(choice, Action) else choice
            return Move(action=parse_action(data, self._actions).to_json())
        except ActionError as error:
            return Move(refused=str(error))

    def _taken(self, moves: Mapping[str, Move]) -> dict[str, Action]:
        return {seat: parse_action(move.action, self._actions) for seat, move in moves.items() if move.action}

    def _apply(self, environment: Environment, moves: Mapping[str, Move]) -> Mapping[str, str]:
        taken = self._taken(moves)
        finishing = {seat for seat, action in taken.items() if isinstance(action, Finish)}
        self._finished |= finishing
        if finishing == moves.keys():
            return {}
        refused = environment.apply({seat: action for seat, action in taken.items() if seat not in finishing})
        return returned(refused, Mapping, "apply", "a dict of messages by seat, which is {} if it refused nothing")

    def _state(self) -> JsonObject:
        return returned(self.environment.state(), BaseModel, "state", "its `State`").model_dump(mode="json")

    def _stepped(self, step: int, moves: dict[str, Move], cue: Cue | None) -> Stepped:
        view = self._drawing and self._shadow.view()
        return Stepped(step=step, moves=moves, state=self._state(), cue=cue, view=view, seconds=self.clock.seconds)

    def _end_if_over(self) -> None:
        budget = self.case.spec.budget
        if self.environment.terminated and not self._drawing:  # A shadow never ends an episode.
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
        return any(replied.step > self.step for replied in self.record.of(Replied))

    def _restore(self) -> None:
        if self.environment.replay == "none" and (self.step or self.record.of(Observed)):
            raise CannotRestoreError("its environment does not replay")
        if self._drawing and not self._drawing.restorable and len(self.record.frames) > 1:
            raise CannotRestoreError("its generator's session cannot be restored")
        with self.clock.stopped(watched=True):
            for stepped in self.record.steps:
                if stepped.step:
                    self._apply(self.environment, stepped.moves)
                if self._state() != stepped.state:
                    raise CannotRestoreError(f"its replay differs at step {stepped.step}")
        if self.case.spec.script is None:
            self._end_if_over()

    def _is_the_actions_fault(self, moves: Mapping[str, Move], crash: Exception) -> bool:
        """They crash a fresh world in the same way, and some other actions do not: the machine is sound."""

        def crashes(choose: Callable[[Environment], Mapping[str, Move]]) -> bool:
            with self.case.start() as world:
                for stepped in self.record.steps[1:]:
                    self._apply(world, stepped.moves)
                try:
                    self._apply(world, choose(world))
                except type(crash):
                    return True
            return False

        def others(world: Environment) -> dict[str, Move]:
            return {seat: self._parse(world.random_action(seat, rng)) for seat in moves}

        rng = np.random.default_rng(self.case.seed)
        if isinstance(crash, OSError | MemoryError | CallError):
            return False
        return crashes(lambda world: moves) and not all(crashes(others) for _ in range(3))

    def _draw(self) -> None:
        """Frames are drawn only when needed, so a generator that takes a whole script gets it whole."""
        while (drawing := self._drawing) and len(self.record.frames) < len(self.record.steps):
            self._write(self.wait_for(lambda on_failure: drawing.next(self.record, on_failure)))

    def _note(self, event: Event) -> None:
        """Records an event that can wait for the next write."""
        with self._writing:
            if self._abandoned:
                raise AbandonedError
            self.clock.tick()
            self.record.add(event)
            self._unwritten.append(event)

    def _write(self, event: Event) -> None:
        with self._writing:
            self._note(event)
            if self._journal and (isinstance(event, Ended) or not self._atomic):
                self._journal.append(*self._unwritten)
                self._unwritten.clear()
