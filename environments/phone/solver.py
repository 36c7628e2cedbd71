"""The steps that the phone's plays are made of. Each one taps, swipes or long-presses what is drawn."""

from collections.abc import Iterator
from datetime import date

from dualexam.core import Action
from dualexam.core.gestures import Back, LongPress, Type

from .._shared.browser import LiveScreen
from .content import setting_at
from .shell import Shell

Actions = Iterator[Action]


class PhoneSolver:
    """Uses the phone as a person would. Its methods yield actions, and each must be applied before the next."""

    def __init__(self, screen: LiveScreen, shell: Shell) -> None:
        self._screen, self._shell = screen, shell

    def tap(self, *commands: str) -> Actions:
        """Tap the elements that give these commands, in order."""
        for command in commands:
            yield from self._screen.click_on(f'[data-tap="{command}"]')

    def choose(self, *labels: str) -> Actions:
        """Tap the options with these labels in the open sheets, in order."""
        for label in labels:
            yield from self._screen.click_on(".sheet button", label)

    def hold(self, command: str, *labels: str) -> Actions:
        """Long-press the element that gives a command, and then choose `labels`."""
        yield from self._screen.reveal(selector := f'[data-hold="{command}"]')
        location = self._screen.locate(selector)
        assert location
        yield LongPress(x=location.x, y=location.y)
        yield from self.choose(*labels)

    def fill(self, name: str, text: str) -> Actions:
        """Tap a text field, and type into it."""
        yield from self._screen.click_on(f'input[name="{name}"]')
        yield Type(text=text)

    def launch(self, app: str) -> Actions:
        """Go to an app's first view."""
        if [view.name for view in self._shell.stack[1:2]] == [app]:
            yield from [Back()] * (len(self._shell.stack) - 2)
            return
        if self._shell.view.name != "home":
            yield from self.tap("system.home")
        yield from self._screen.click_on(".app", app.title())

    def scan(self, app: str) -> Actions:
        """Open an app, and scroll to the end of its list."""
        yield from self.launch(app)
        yield from self._screen.reveal("main > :last-child")

    def read(self, number: str) -> Actions:
        """Open a conversation, and scroll back to its first message."""
        yield from self.launch("messages")
        yield from self.tap(f"messages.open:{number}")
        yield from self._screen.reveal(".bubble")

    def look_up(self, app: str, key: str) -> Actions:
        """Open a card in `contacts`, or a note in `notes`."""
        yield from self.launch(app)
        yield from self.tap(f"system.open:{app.removesuffix('s')}:{key}")

    def look_at(self, day: date) -> Actions:
        """Show a day in the calendar."""
        yield from self.launch("calendar")
        yield from self.tap(f"calendar.show:{day}")

    def send(self, text: str) -> Actions:
        """Send a message in the open conversation."""
        yield from self.fill("text", text)
        yield from self.tap("messages.send")

    def pick(self, name: str, value: object) -> Actions:
        """Set a field of the event form with its picker, unless it already has the value."""
        if (held := self._shell.view.draft[name]) != str(value):
            opener = f"calendar.pick_day:{held}" if name == "day" else f"calendar.pick:{name}"
            yield from self.tap(opener, f"system.fill:{name}={value}")

    def set(self, path: str, value: str) -> Actions:
        """Go to a setting and give it a value."""
        yield from self.launch("settings")
        pages = path.split("/")[:-1]
        for depth in range(len(pages)):
            yield from self.tap(f"system.open:settings:{'/'.join(pages[: depth + 1])}/")
        if self._shell.data.settings[path] != value:
            yield from self.tap(f"settings.change:{path}")
            if isinstance(setting_at(path), list):
                yield from self.choose(value)
