"""Controls the pointer and the keyboard of an X display, through the XTEST extension."""

import socket
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import xcffib
import xcffib.xproto
import xcffib.xtest

from .taskbar import TaskbarWindow

_KEY_DOWN, _KEY_UP, _BUTTON_DOWN, _BUTTON_UP, _MOTION = range(2, 7)
_MESSAGE = 33
_ATOMS = (
    *("_NET_WM_WINDOW_TYPE", "_NET_WM_WINDOW_TYPE_TOOLTIP", "_NET_CLIENT_LIST", "_NET_ACTIVE_WINDOW", "_NET_WM_NAME"),
    *("_NET_WM_STATE", "_NET_WM_STATE_SKIP_TASKBAR", "WM_TRANSIENT_FOR", "TICK"),
)
_KEYSYMS = {
    "Enter": 0xFF0D, "Tab": 0xFF09, "Space": 0x20, "Backspace": 0xFF08, "Delete": 0xFFFF, "Escape": 0xFF1B,
    "Insert": 0xFF63, "Home": 0xFF50, "End": 0xFF57, "PageUp": 0xFF55, "PageDown": 0xFF56, "ArrowLeft": 0xFF51,
    "ArrowUp": 0xFF52, "ArrowRight": 0xFF53, "ArrowDown": 0xFF54, "shift": 0xFFE1, "ctrl": 0xFFE3, "alt": 0xFFE9,
    "\n": 0xFF0D, "\t": 0xFF09, **{f"F{number}": 0xFFBD + number for number in range(1, 13)},
}  # fmt: skip


class Display:
    """A connection to an X server.

    No method waits for the programs, but every request has reached the server once `flush` returns.
    """

    def __init__(self, connected: socket.socket) -> None:
        self._connection = xcffib.Connection(fd=connected.detach())
        self._core, self._test = self._connection.core, self._connection(xcffib.xtest.key)
        setup = self._connection.get_setup()
        self._root, self._own_bits = setup.roots[0].root, setup.resource_id_mask
        self._test.GrabControl(True)  # Otherwise a program that grabs the server would block this connection.
        self._atoms = {name: self._core.InternAtom(False, len(name), name).reply().atom for name in _ATOMS}
        codes = range(setup.min_keycode, setup.max_keycode + 1)
        mapping = self._core.GetKeyboardMapping(codes[0], len(codes)).reply()
        keysyms, width = list(mapping.keysyms), mapping.keysyms_per_keycode
        self._keys: dict[int, tuple[int, bool]] = {}
        for index, code in enumerate(codes):
            for level in (0, 1):
                self._keys.setdefault(keysyms[index * width + level], (code, bool(level)))
        self._spare = [code for index, code in enumerate(codes) if not keysyms[index * width] and code > codes[0]]

    def move(self, x: int, y: int) -> None:
        """Move the pointer to a position."""
        self._test.FakeInput(_MOTION, 0, 0, self._root, x, y, 0)

    def button(self, number: int, *, down: bool) -> None:
        """Press or release a pointer button."""
        self._fake(_BUTTON_DOWN if down else _BUTTON_UP, number)

    def click(self, number: int) -> None:
        """Press and release a pointer button."""
        for down in (True, False):
            self.button(number, down=down)

    def has_key(self, key: str) -> bool:
        """Return whether the keyboard has a key for a character or a key name."""
        return _keysym(key) in self._keys

    def assign_spare_key(self, character: str) -> None:
        """Assign a character to a spare key. The programs must already have read every earlier press of that key."""
        code = self._spare.pop(0)
        self._spare.append(code)
        self._keys = {keysym: key for keysym, key in self._keys.items() if key[0] != code}
        self._keys[_keysym(character)] = (code, False)
        self._core.ChangeKeyboardMapping(1, code, 2, [_keysym(character)] * 2)

    def press(self, key: str) -> None:
        """Press and release a key, with shift if it needs that."""
        code, is_shifted = self._keys[_keysym(key)]
        with self.holding(["shift"] if is_shifted else []):
            self._fake(_KEY_DOWN, code)
            self._fake(_KEY_UP, code)

    @contextmanager
    def holding(self, modifiers: Sequence[str]) -> Iterator[None]:
        """Hold modifier keys down for the length of a `with` block."""
        codes = [self._keys[_keysym(name)][0] for name in modifiers]
        for code in codes:
            self._fake(_KEY_DOWN, code)
        yield
        for code in reversed(codes):
            self._fake(_KEY_UP, code)

    def wake(self) -> None:
        """Wake each program by sending it a meaningless message.

        The high bits of a window's id identify its program.
        """
        windows = {each & ~self._own_bits: each for each in self._core.QueryTree(self._root).reply().children}
        for window in windows.values():
            self._core.SendEvent(
                False, window, 0, struct.pack("BBHII20x", _MESSAGE, 32, 0, window, self._atoms["TICK"])
            )
        self.flush()

    def hide_tooltips(self) -> None:
        """Hide any tooltips. GTK 3 has no setting that turns them off."""
        for window in self._core.QueryTree(self._root).reply().children:
            if self._atoms["_NET_WM_WINDOW_TYPE_TOOLTIP"] in self._numbers(window, "_NET_WM_WINDOW_TYPE"):
                self._core.UnmapWindow(window)

    def windows(self) -> list[TaskbarWindow]:
        """Return the windows on the task bar, in the order in which they were opened."""
        active = self._numbers(self._root, "_NET_ACTIVE_WINDOW")
        return [
            TaskbarWindow(self._property(window, "_NET_WM_NAME").decode(errors="replace"), window in active)
            for window in self._numbers(self._root, "_NET_CLIENT_LIST")
            if self._atoms["_NET_WM_STATE_SKIP_TASKBAR"] not in self._numbers(window, "_NET_WM_STATE")
            and not self._numbers(window, "WM_TRANSIENT_FOR")
        ]

    def flush(self) -> None:
        """Send all waiting requests to the server."""
        self._connection.flush()

    def close(self) -> None:
        """Disconnect from the server."""
        self._connection.disconnect()

    def _property(self, window: int, name: str) -> bytes:
        try:
            return bytes(self._core.GetProperty(False, window, self._atoms[name], 0, 0, 256).reply().value.buf())
        except xcffib.xproto.WindowError:
            return b""

    def _numbers(self, window: int, name: str) -> list[int]:
        data = self._property(window, name)
        return list(struct.unpack_from(f"{len(data) // 4}I", data))

    def _fake(self, kind: int, detail: int) -> None:
        self._test.FakeInput(kind, detail, 0, 0, 0, 0, 0)


def _keysym(key: str) -> int:
    return _KEYSYMS.get(key) or (ord(key) if ord(key) < 0x100 else 0x1000000 + ord(key))
