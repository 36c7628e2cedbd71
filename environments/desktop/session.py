"""Runs one desktop: its sandbox, its display and its clock."""

import os
import socket
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager

import cv2
import numpy as np

from dualexam.core import Action, Element, Image
from dualexam.core.gestures import Click, Drag, Hover, Press, Scroll, Type
from dualexam.media.images import encode

from .._shared.sandbox import Sandbox, SandboxError
from .._shared.sandbox.sandbox import HOME
from . import clock, taskbar
from .system import system

_RUN = "/run"
_AFTER_ACTION_MS = 1200
"""The virtual time that passes after every action.

It is longer than a double click may take, and than a folder takes to appear.
"""
_WITHIN_GESTURE_MS = 50
"""The virtual time between the parts of one gesture."""
_BEFORE_ENTER_MS = 250
"""The virtual time before Enter is typed.

A file dialog ignores Enter until it has checked the name, which it does after a pause.
"""
_HANG_TIMEOUT_S = 300.0
_BUTTONS = {"left": 1, "right": 3}
_WHEEL = {"up": 4, "down": 5, "left": 6, "right": 7}
_DRAG_STEPS = 6
_FILE_MTIME = 1_740_992_400
"""The modification time of the case's files, which is 3 March 2025."""


def folders_of(paths: Iterable[str]) -> set[str]:
    """Return every folder that the paths lie in, at any depth."""
    return {path[:at] for path in paths for at, letter in enumerate(path) if letter == "/"}


class DesktopSession:
    """A running desktop whose home folder starts with `files`. Call `close` to stop it."""

    def __init__(self, files: Mapping[str, bytes], size: tuple[int, int], *, accessible: bool) -> None:
        from .accessibility import AccessibilityBus
        from .display import Display

        self._size, self.accessible = size, accessible
        config = system()
        variables = config.layout.variables | (config.accessible if accessible else {})
        settings = {top: {path: text.encode() for path, text in each.items()} for top, each in config.files.items()}
        settings[_RUN][clock.FILE] = clock.file_content(0)
        command = ["sh", "-c", config.start, "sh", "{}x{}x24".format(*size)]
        with ExitStack() as opened:
            layout = config.layout.model_copy(update={"variables": variables})
            self.sandbox = opened.enter_context(Sandbox(command, layout, settings))
            self._fill(files)
            self._clock = clock.VirtualClock(self.sandbox, _RUN)
            opened.callback(self._clock.close)
            with self._watchdog():
                self._clock.run(0, lambda: None)
                self._display = Display(self._connect("/tmp", ".X11-unix/X0"))
                opened.callback(self._display.close)
                self._frame = os.open("Xvfb_screen0", os.O_RDONLY, dir_fd=self.sandbox.folders[_RUN].descriptor)
                opened.callback(os.close, self._frame)
                if accessible:
                    self._bus = AccessibilityBus(self._connect(_RUN, "bus"))
                    opened.callback(self._bus.close)
                self._advance_time(_AFTER_ACTION_MS)
            self.close = weakref.finalize(self, opened.pop_all().close)

    def perform(self, action: Action) -> None:
        """Perform a gesture, and let virtual time pass until the programs have reacted."""
        with self._watchdog():
            self._gesture(action)
            self._advance_time(_AFTER_ACTION_MS)
            if not isinstance(action, Hover):
                self._display.hide_tooltips()
                self._advance_time(_WITHIN_GESTURE_MS)

    def screenshot(self) -> Image:
        """Return a picture of the screen. Xvfb keeps the screen in a file, whose last bytes are the pixels."""
        width, height = self._size
        length = width * height * 4
        pixels = np.frombuffer(os.pread(self._frame, length, os.fstat(self._frame).st_size - length), np.uint8)
        return encode(np.asarray(cv2.cvtColor(pixels.reshape(height, width, 4), cv2.COLOR_BGRA2RGB)))

    def tree(self) -> list[Element]:
        """Return the accessibility tree, with the task bar. The session must have been started as `accessible`."""
        with self._watchdog():
            return [*self._bus.elements((0, 0, self._size[0], taskbar.TOP)), *taskbar.elements(self.windows())]

    def windows(self) -> list[taskbar.TaskbarWindow]:
        """Return the windows on the task bar."""
        return self._display.windows()

    def files(self) -> dict[str, bytes | None]:
        """Return the files in the home folder, except for the programs' own hidden ones."""
        found = self.sandbox.folders[HOME].read_all()
        return {path: data for path, data in found.items() if not path.startswith(".")}

    def _fill(self, files: Mapping[str, bytes]) -> None:
        home = self.sandbox.folders[HOME]
        home.write(files)
        for path in {*files, *folders_of(files)}:
            os.utime(path, (_FILE_MTIME, _FILE_MTIME), dir_fd=home.descriptor)

    def _connect(self, folder: str, path: str) -> socket.socket:
        """Connect to a socket in the sandbox.

        Use this only while the desktop starts, before an agent could have put a link in the socket's place.
        """
        connection = socket.socket(socket.AF_UNIX)
        try:
            connection.connect(f"/proc/self/fd/{self.sandbox.folders[folder].descriptor}/{path}")
        except OSError:
            connection.close()
            raise SandboxError(f"the desktop did not start: {self.sandbox.output()[-500:]}") from None
        return connection

    @contextmanager
    def _watchdog(self) -> Iterator[None]:
        """Kill the sandbox if the block takes too long.

        A server that never answers would block the episode for ever, and killing it ends the wait with an error.
        """
        watchdog = threading.Timer(_HANG_TIMEOUT_S, self.sandbox.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            yield
        finally:
            watchdog.cancel()

    def _advance_time(self, milliseconds: int) -> None:
        self._display.flush()
        self._clock.run(milliseconds, self._display.wake)

    def _gesture(self, action: Action) -> None:
        display = self._display
        if isinstance(action, Click | Drag | Hover | Scroll):
            display.move(action.x, action.y)
            self._advance_time(0)
        match action:
            case Click():
                with display.holding([action.holding] if action.holding else []):
                    for _ in range(action.times):
                        for down in (True, False):
                            display.button(_BUTTONS[action.button], down=down)
                            self._advance_time(_WITHIN_GESTURE_MS if action.times == 1 else 0)
            case Drag():
                display.button(1, down=True)
                for x, y in np.linspace((action.x, action.y), (action.to_x, action.to_y), _DRAG_STEPS + 1)[1:]:
                    self._advance_time(_WITHIN_GESTURE_MS)
                    display.move(round(x), round(y))
                self._advance_time(_WITHIN_GESTURE_MS)
                display.button(1, down=False)
            case Scroll():
                for _ in range(action.notches):
                    display.click(_WHEEL[action.direction])
                    self._advance_time(0)
            case Press():
                modifiers, key = action.chord
                for count in range(action.times):
                    if count:
                        self._advance_time(_WITHIN_GESTURE_MS)
                    with display.holding(modifiers):
                        display.press(key)
            case Type():
                self._type(action.text)

    def _type(self, text: str) -> None:
        """Type a text. Each key is handled before the next, or the result would depend on how fast the programs run."""
        for character in text:
            if not self._display.has_key(character):
                self._display.assign_spare_key(character)
                self._advance_time(0)
            if character == "\n":
                self._advance_time(_BEFORE_ENTER_MS)
            self._display.press(character)
            self._advance_time(_WITHIN_GESTURE_MS if character in "\n\t" else 0)
