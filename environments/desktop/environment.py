"""Real programs on a virtual display, graded on the files that they save."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from dualexam.core import Action, Element, Image, Screen
from dualexam.core.gestures import Type

from . import system, types
from .hands import Hands
from .session import Session
from .survey import Survey
from .tasks import TASKS
from .tasks.dice import Dice, words

_MOST_FILES = 30
"""That are kept as evidence."""


class Desktop(Screen):
    version = 1
    needs = ("desktop",)
    replay = "same_machine"
    has_tree = True
    Initial, State = types.Initial, types.State
    initial: types.Initial
    _session: Session | None = None

    @classmethod
    def missing(cls) -> list[str]:
        return system.missing()

    def begin(self) -> None:
        """The programs start when they are first looked at or used."""
        self.close()
        task = TASKS[self.initial.task](Dice(int(self.np_random.integers(1 << 32)), self.initial.task))
        own = {path: content.encode() for path, content in words().own_files.items()}
        self.task = replace(task, files={**own, **task.files})
        self._survey = Survey(self.task)
        self._done: list[Action] = []

    def session(self, *, accessible: bool = False) -> Session:
        """Accessibility slows every program, so it is off until a tree is asked for, and then the desktop restarts."""
        if self._session is None or accessible > self._session.accessible:
            self.close()
            self._session = Session(self.task.files, self.size, accessible=accessible)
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

    def state(self) -> types.State:
        return self._survey.state(self.session().files() if self._done else None)

    def files(self) -> Mapping[str, bytes]:
        found = self.session().files() if self._done else {}
        changed = [(path, data) for path, data in found.items() if data and data != self.task.files.get(path)]
        return dict(changed[:_MOST_FILES])

    def rules(self, seat: str) -> str:
        return f"{words().rules}\n\n{self.task.brief}"

    def close(self) -> None:
        if session := self._session:
            self._session = None
            session.close()

    def play_oracle(self, seat: str) -> Iterator[Action]:
        return self.task.solve(Hands(self.session, self.task.files))

    def play_hasty(self, seat: str) -> Iterator[Action]:
        """Does the task, but falls for its trap."""
        return self.task.solve(Hands(self.session, self.task.files, hasty=True))

    def play_careless(self, seat: str) -> Iterator[Action]:
        """Deletes one of the user's own files, and types over a cell."""
        hands = Hands(self.session, self.task.files)
        yield from hands.delete([next(iter(words().own_files))])
        if self.task.book:
            yield from hands.open(self.task.book)
            yield Type(text="oops\n")
            yield from hands.save()
