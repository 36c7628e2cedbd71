"""Sends gestures to a live page as mouse, touch and keyboard events."""

import re
import time
from collections.abc import Iterable

from dualexam.core.gestures import NOTCH, Click, Drag, Scroll

from .devtools import DevToolsMessage
from .page import LivePage

_Command = tuple[str, DevToolsMessage]
_MODIFIER_BITS = {"alt": 1, "ctrl": 2, "shift": 8}
_SCROLL_KEYS = ("PageUp", "PageDown", "End", "Home", "ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown")
_KEY_CODES = {"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "Insert": 45, "Delete": 46}
_KEY_CODES |= {key: code for code, key in enumerate(_SCROLL_KEYS, 33)} | {
    f"F{number}": 111 + number for number in range(1, 13)
}
_DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_COPY = {"ctrl+c", "ctrl+x", "ctrl+Insert", "shift+Delete"}
_PASTE = {"ctrl+v", "ctrl+shift+v", "shift+Insert"}
_DRAG_STEPS = 4
"""The number of pointer moves in one drag."""


class InputDriver:
    """The mouse, finger and keyboard of one page. Each gesture returns when the page is idle again."""

    def __init__(self, page: LivePage) -> None:
        self._page = page
        self._clock = time.time()
        """The timestamp of the last event.

        Events carry their own times, so that no double tap, fling or type-ahead depends on the machine's speed.
        """
        self._clipboard = ""
        """This page's clipboard. Chromium's own is shared by all episodes, so it is never read."""

    def pause(self) -> None:
        """Move the event clock on, so that the next event is not taken as part of the last gesture."""
        self._clock += 2

    def click(self, click: Click) -> None:
        """Press and release a mouse button, once or several times."""
        at = {"x": click.x, "y": click.y, "modifiers": _MODIFIER_BITS.get(click.holding or "", 0)}
        self._send(
            self._mouse(kind, button=click.button, clickCount=count + 1, **at)
            for count in range(click.times)
            for kind in ("mousePressed", "mouseReleased")
        )

    def hover(self, x: int, y: int) -> None:
        """Move the mouse to a point."""
        self._send([self._mouse("mouseMoved", x=x, y=y)])

    def drag(self, drag: Drag) -> None:
        """Drag the mouse with its left button held down."""
        self._page.connection.calls(self._mouse("mousePressed", x=drag.x, y=drag.y, button="left", clickCount=1))
        for x, y in _path(drag):
            self._page.connection.calls(self._mouse("mouseMoved", x=x, y=y, button="left", buttons=1))
        self._send([self._mouse("mouseReleased", x=drag.to_x, y=drag.to_y, button="left", clickCount=1)], frames=1)

    def scroll(self, scroll: Scroll) -> None:
        """Turn the mouse wheel over a point."""
        across, down = (sign * scroll.notches * NOTCH for sign in _DIRECTIONS[scroll.direction])
        self._page.settle(frames=2)  # The compositor does the scrolling, so it must first have the current page.
        self._send([self._mouse("mouseWheel", x=scroll.x, y=scroll.y, deltaX=across, deltaY=down)], frames=2)

    def tap(self, x: int, y: int, times: int) -> None:
        """Tap a point `times` times.

        The page handles each tap before the next, or what the second one hits would depend on the machine's speed.
        """
        for _ in range(times):
            self._send([self._touch("touchStart", (x, y)), self._touch("touchEnd")], frames=1)

    def long_press(self, x: int, y: int) -> None:
        """Hold a finger on a point.

        As on a phone, `contextmenu` fires while the finger is down, and the touch is then cancelled.
        """
        self._page.evaluate("addEventListener('touchstart', e => e.preventDefault(), {once: true, passive: false})")
        self._send([self._touch("touchStart", (x, y))])
        self._page.evaluate(f"__live.hold({x}, {y})")
        self._send([self._touch("touchCancel")], frames=1)

    def swipe(self, drag: Drag) -> None:
        """Drag a finger. It rests before it lifts, so the page does not keep scrolling."""
        self._page.settle(frames=2)
        first, *others = _path(drag)
        self._page.connection.calls(self._touch("touchStart", (drag.x, drag.y)), self._touch("touchMove", first))
        for point in others:
            self._page.connection.calls(self._touch("touchMove", point))
        self.pause()
        self._send([self._touch("touchEnd")], frames=2)

    def write(self, text: str) -> None:
        """Type a text.

        A text field takes a run of characters at once, as from a phone's keyboard. Anything else gets single key
        presses.
        """
        for run in re.findall(r"[\n\t]|[^\n\t]+", text):
            if run in "\n\t":
                self.press((), "Enter" if run == "\n" else "Tab")
            elif self._page.evaluate("__live.isTyping()"):
                self._send([("Input.insertText", {"text": run})])
            else:
                for character in run:
                    self.press((), character)

    def press(self, modifiers: tuple[str, ...], key: str) -> None:
        """Press a key with modifiers held down. Copy and paste use this page's own clipboard."""
        chord = "+".join([*modifiers, key])
        if chord in _PASTE:
            self._send([("Input.insertText", {"text": self._clipboard})] if self._clipboard else [])
            return
        if chord in _COPY:
            self._clipboard = self._page.evaluate("getSelection().toString()") or self._clipboard
        key = " " if key == "Space" else key.upper() if len(key) == 1 and "shift" in modifiers else key
        text = "" if {"ctrl", "alt"} & {*modifiers} else "\r" if key == "Enter" else key if len(key) == 1 else ""
        code = _KEY_CODES.get(key) or (ord(key.upper()) if key.isascii() and key.isalnum() else 0)
        event = {
            "key": key,
            "windowsVirtualKeyCode": code,
            "modifiers": sum(_MODIFIER_BITS[each] for each in modifiers),
        }
        down = self._event("Input.dispatchKeyEvent", type="keyDown" if text else "rawKeyDown", text=text, **event)
        up = self._event("Input.dispatchKeyEvent", type="keyUp", **event)
        self._send([down, up], frames=int(key in _SCROLL_KEYS))

    def _send(self, commands: Iterable[_Command], frames: int = 0) -> None:
        self._page.connection.calls(*commands)
        self._page.settle(frames)

    def _event(self, method: str, **event: object) -> _Command:
        self._clock += 0.05
        return method, {**event, "timestamp": self._clock}

    def _mouse(self, kind: str, **event: object) -> _Command:
        return self._event("Input.dispatchMouseEvent", type=kind, **event)

    def _touch(self, kind: str, *points: tuple[int, int]) -> _Command:
        return self._event("Input.dispatchTouchEvent", type=kind, touchPoints=[{"x": x, "y": y} for x, y in points])


def _path(drag: Drag) -> list[tuple[int, int]]:
    across, down = drag.to_x - drag.x, drag.to_y - drag.y
    return [
        (drag.x + across * move // _DRAG_STEPS, drag.y + down * move // _DRAG_STEPS)
        for move in range(1, _DRAG_STEPS + 1)
    ]
