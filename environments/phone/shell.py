"""What all apps share: a stack of views, a sheet that slides over them, and a toast."""

from dataclasses import dataclass, field
from datetime import date

from .data import PhoneData


@dataclass
class AppView:
    """One screen of an app, on the stack of views."""

    name: str
    """The name of its template."""
    key: str = ""
    """What it shows: a record's key, a phone number, a day or a path."""
    draft: dict[str, str] = field(default_factory=dict)
    serial: int = 0
    """A number that tells views apart. The page keeps a scroll position for each."""


@dataclass(frozen=True)
class Sheet:
    """A menu, dialog or picker that covers the bottom of the screen."""

    title: str
    options: dict[str, str]
    """The command that each option gives, by its label."""
    chosen: str | None = None
    """The label that is ticked, in a picker."""
    month: date | None = None
    """The month that a date picker shows. A date picker has no options."""


class Shell:
    """The phone's data, and what is on its screen."""

    def __init__(self, data: PhoneData) -> None:
        self.data, self.stack = data, [AppView("home")]
        self.sheet: Sheet | None = None
        self.toast = ""
        self._opened = 0

    @property
    def view(self) -> AppView:
        """The view on top of the stack."""
        return self.stack[-1]

    def push(self, name: str, key: str = "", draft: dict[str, str] | None = None) -> None:
        """Open a view on top of the others."""
        self._opened += 1
        self.stack.append(AppView(name, key, draft or {}, self._opened))

    def forget(self, name: str, key: str) -> None:
        """Close the views of a record that was deleted."""
        self.stack = [view for view in self.stack if (view.name, view.key) != (name, key)]

    def confirm(self, question: str, verb: str, command: str) -> None:
        """Open a dialog that gives `command` if the user taps `verb`."""
        self.sheet = Sheet(question, {verb: command, "Cancel": "system.dismiss"})


class App:
    """The base class of apps. The command `app.verb:argument` calls the app's `do_verb(argument)`."""

    def __init__(self, shell: Shell) -> None:
        self.shell, self.data = shell, shell.data
