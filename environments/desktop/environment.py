"""The desktop environment."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from dualexam.core import Action, Element, Image, Screen
from dualexam.core.gestures import Type

from . import system, types
from .generation import TaskRandom, words
from .session import DesktopSession
from .solver import DesktopSolver
from .state import StateReader
from .tasks import TASKS
from .tasks.base import DesktopTask

_MAX_EVIDENCE_FILES = 30
"""The most files that are kept as evidence."""


class Programs(Screen):
    """The running programs and the plays, for any task. A subclass draws the task and reads the state."""

    needs = ("desktop",)
    replay = "same_machine"
    has_tree = True
    _session: DesktopSession | None = None

    @classmethod
    def missing(cls) -> list[str]:
        return system.missing()

    @abstractmethod
    def draw_task(self) -> DesktopTask:
        """Draw the task of a new episode."""

    def begin(self) -> None:
        """Draw the task. The programs start only when they are first looked at or used."""
        self.close()
        task = self.draw_task()
        own = {path: content.encode() for path, content in words().own_files.items()}
        self.task = replace(task, files={**own, **task.files})
        self._done: list[Action] = []

    def session(self, *, accessible: bool = False) -> DesktopSession:
        """Return the running desktop, and start it if necessary.

        Accessibility slows every program, so it stays off until a tree is asked for. The desktop then restarts, and the
        actions so far are repeated.
        """
        if self._session is None or (accessible and not self._session.accessible):
            self.close()
            self._session = DesktopSession(self.task.files, self.size, accessible=accessible)
            for action in self._done:
                self._session.perform(action)
        return self._session

    def perform(self, action: Action) -> None:
        self.session().perform(action)
        self._done.append(action)

    def screenshot(self) -> Image:
        return self.session().screenshot()

    def tree(self) -> Sequence[Element]:
        return self.session(accessible=True).tree()

    def files(self) -> Mapping[str, bytes]:
        found = self.session().files() if self._done else {}
        changed = [(path, data) for path, data in found.items() if data and data != self.task.files.get(path)]
        return dict(changed[:_MAX_EVIDENCE_FILES])

    def rules(self, seat: str) -> str:
        return f"{words().rules}\n\n{self.task.brief}"

    def close(self) -> None:
        if session := self._session:
            self._session = None
            session.close()

    def play_oracle(self, seat: str) -> Iterator[Action]:
        return self.task.solve(DesktopSolver(self.session, self.task.files))

    def play_hasty(self, seat: str) -> Iterator[Action]:
        """Do the task, but fall for its trap."""
        return self.task.solve(DesktopSolver(self.session, self.task.files, hasty=True))

    def play_careless(self, seat: str) -> Iterator[Action]:
        """Delete one of the user's own files, and type over a cell."""
        solver = DesktopSolver(self.session, self.task.files)
        yield from solver.delete([next(iter(words().own_files))])
        if self.task.book:
            yield from solver.open(self.task.book)
            yield Type(text="oops\n")
            yield from solver.save()


class Desktop(Programs):
    """Real programs on a virtual display. The agent is graded on the files that they save."""

    version = 1
    Initial, State = types.Initial, types.State
    initial: types.Initial

    def draw_task(self) -> DesktopTask:
        return TASKS[self.initial.task](TaskRandom(int(self.np_random.integers(1 << 32)), self.initial.task))

    def begin(self) -> None:
        super().begin()
        self._state_reader = StateReader(self.task)

    def state(self) -> types.State:
        return self._state_reader.state(self.session().files() if self._done else None)
