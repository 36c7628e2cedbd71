"""How plays get about the phone: by taps, swipes and long presses on what is drawn."""

from collections.abc import Iterator
from datetime import date

from dualexam.core import Action
from dualexam.core.gestures import Back, LongPress, Type

from .._shared.browser import LiveScreen
from .content import setting_at
from .shell import Shell

Moves = Iterator[Action]


class Thumb:
    def __init__(self, screen: LiveScreen, shell: Shell) -> None:
        self._screen, self._shell = screen, shell

    def tap(self, *commands: str) -> Moves:
        for command in commands:
            yield from self._screen.click_on(f'[data-tap="{command}"]')

    def choose(self, *labels: str) -> Moves:
        for label in labels:
            yield from self._screen.click_on(".sheet button", label)

    def hold(self, command: str, *labels: str) -> Moves:
        yield from self._screen.reveal(selector := f'[data-hold="{command}"]')
        spot = self._screen.locate(selector)
        assert spot
        yield LongPress(x=spot.x, y=spot.y)
        yield from self.choose(*labels)

    def fill(self, name: str, text: str) -> Moves:
        yield from self._screen.click_on(f'input[name="{name}"]')
        yield Type(text=text)

    def launch(self, app: str) -> Moves:
        """Goes to the app's first view."""
        if [view.name for view in self._shell.stack[1:2]] == [app]:
            yield from [Back()] * (len(self._shell.stack) - 2)
            return
        if self._shell.view.name != "home":
            yield from self.tap("system.home")
        yield from self._screen.click_on(".app", app.title())

    def scan(self, app: str) -> Moves:
        """To the end of its list."""
        yield from self.launch(app)
        yield from self._screen.reveal("main > :last-child")

    def read(self, number: str) -> Moves:
        """Back to the first message."""
        yield from self.launch("messages")
        yield from self.tap(f"messages.open:{number}")
        yield from self._screen.reveal(".bubble")

    def look_up(self, app: str, key: str) -> Moves:
        """A card of `contacts`, or one of the `notes`."""
        yield from self.launch(app)
        yield from self.tap(f"system.open:{app.removesuffix('s')}:{key}")

    def look_at(self, day: date) -> Moves:
        yield from self.launch("calendar")
        yield from self.tap(f"calendar.show:{day}")

    def send(self, text: str) -> Moves:
        yield from self.fill("text", text)
        yield from self.tap("messages.send")

    def pick(self, name: str, value: object) -> Moves:
        """In the form of an event."""
        if (held := self._shell.view.draft[name]) != str(value):
            opener = f"calendar.pick_day:{held}" if name == "day" else f"calendar.pick:{name}"
            yield from self.tap(opener, f"system.fill:{name}={value}")

    def set(self, path: str, value: str) -> Moves:
        yield from self.launch("settings")
        pages = path.split("/")[:-1]
        for depth in range(len(pages)):
            yield from self.tap(f"system.open:settings:{'/'.join(pages[: depth + 1])}/")
        if self._shell.data.settings[path] != value:
            yield from self.tap(f"settings.change:{path}")
            yield from self.choose(*[value] * isinstance(setting_at(path), list))
