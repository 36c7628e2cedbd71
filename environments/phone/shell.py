"""What every app has: a stack of views, a sheet that slides over them, and a toast."""

from dataclasses import dataclass, field
from datetime import date

from .data import Data


@dataclass
class View:
    name: str
    """Of its template."""
    key: str = ""
    """What it shows: a record's key, a number, a day or a path."""
    draft: dict[str, str] = field(default_factory=dict)
    serial: int = 0
    """The page keeps a scroll position for each."""


@dataclass(frozen=True)
class Sheet:
    title: str
    options: dict[str, str]
    """By label, the command that it gives."""
    chosen: str | None = None
    """In a picker, the label that is ticked."""
    month: date | None = None
    """Of a date picker, which has no options."""


class Shell:
    def __init__(self, data: Data) -> None:
        self.data, self.stack = data, [View("home")]
        self.sheet: Sheet | None = None
        self.toast = ""
        self._opened = 0

    @property
    def view(self) -> View:
        return self.stack[-1]

    def push(self, name: str, key: str = "", draft: dict[str, str] | None = None) -> None:
        self._opened += 1
        self.stack.append(View(name, key, draft or {}, self._opened))

    def forget(self, name: str, key: str) -> None:
        """Closes the views of something that was deleted."""
        self.stack = [view for view in self.stack if (view.name, view.key) != (name, key)]

    def confirm(self, question: str, verb: str, command: str) -> None:
        self.sheet = Sheet(question, {verb: command, "Cancel": "system.dismiss"})


class App:
    """The command `app.verb:argument` calls `do_verb(argument)`."""

    def __init__(self, shell: Shell) -> None:
        self.shell, self.data = shell, shell.data
