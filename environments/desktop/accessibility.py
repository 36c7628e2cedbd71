"""Reads the accessibility tree of the active window and its menus from the programs, through AT-SPI."""

import socket
from collections.abc import Iterator
from itertools import islice
from typing import Any

from jeepney import DBusAddress, MessageType, new_method_call
from jeepney.auth import BEGIN
from jeepney.io.blocking import DBusConnection

from dualexam.core import Element
from dualexam.core.probes import Box

_Node = tuple[str, str]
"""A program's name on the bus, and the path of one of its objects."""
_ROOT = "/org/a11y/atspi/accessible/root"
_ACTIVE, _SENSITIVE, _SHOWING = 1, 24, 25
_STATES = {4: "checked", 10: "expanded", 12: "focused", 20: "pressed", 23: "selected"}
_LAYOUT_ROLES = {
    "filler",
    "panel",
    "scroll pane",
    "split pane",
    "viewport",
    "separator",
    "scroll bar",
    "unknown",
    "icon",
}
_MAX_ELEMENTS, _MAX_CHILDREN, _MAX_DEPTH, _MAX_TEXT_LENGTH = 600, 600, 40, 20_000
_REPLY_TIMEOUT_S = 30.0


class AccessibilityBus:
    """A connection to the desktop's D-Bus, on which the programs offer their accessibility trees."""

    def __init__(self, connected: socket.socket) -> None:
        # Name no user, so that the bus asks the kernel. This process's user has a different id in the sandbox.
        connected.sendall(b"\0AUTH EXTERNAL\r\nDATA\r\n")
        with connected.makefile("rb", buffering=0) as replies:
            replies.readline(), replies.readline()
        connected.sendall(BEGIN)
        self._connection = DBusConnection(connected)

    def elements(self, screen: Box) -> list[Element]:
        """Return the visible elements of the active window and of open menus, clipped to `screen`."""
        programs = sorted(self._connection.bus_proxy.ListNames()[0], key=lambda name: (len(name), name))
        found: list[Element] = []
        for program in programs:
            if program.startswith(":") and program != self._connection.unique_name:
                for window in self._children((program, _ROOT)):
                    if self._states(window) >> _ACTIVE & 1 or self._call(window, "Accessible.GetRoleName") == "window":
                        found += islice(self._walk(window, screen, screen, 0, 0), _MAX_ELEMENTS - len(found))
        return found

    def close(self) -> None:
        """Disconnect from the bus."""
        self._connection.close()

    def _walk(
        self, node: _Node, clip: Box, screen: Box, depth: int, level: int, is_page: bool = False
    ) -> Iterator[Element]:
        states = self._states(node)
        if not (states >> _SHOWING & 1 or is_page) or level > _MAX_DEPTH:
            return
        role = self._call(node, "Accessible.GetRoleName") or "unknown"
        extents = self._call(node, "Component.GetExtents", "u", 0)
        box = _within(extents, screen if "menu" in role else clip) if extents else None
        if is_page and not (box and states >> _SHOWING & 1):  # This is a page whose tab is hidden.
            role = "filler"
        if box is None and role not in _LAYOUT_ROLES:
            return
        name = (self._property(node, "Accessible", "Name") or "").strip()
        text = "" if role in _LAYOUT_ROLES else self._text(node)
        if not name and "button" in role:
            name = self._property(node, "Accessible", "Description") or ""
        is_shown = role not in _LAYOUT_ROLES or bool(name and role == "panel")
        if is_shown and (name or text or role not in ("label", "table cell")):
            words = [word for bit, word in _STATES.items() if states >> bit & 1]
            words += [] if states >> _SENSITIVE & 1 else ["disabled"]
            lines = text.splitlines() if "\n" in text.strip() else []
            value = "" if lines or text.strip() == name else text.strip()
            yield Element(role=role, name=name, value=value, states=tuple(words), box=box, depth=depth)
            yield from (Element(role="line", value=line, depth=depth + 1) for line in lines)
            depth += 1
        inner = box if box and role == "scroll pane" else clip
        for child in self._children(node):
            yield from self._walk(child, inner, screen, depth, level + 1, role == "page tab list")

    def _text(self, node: _Node) -> str:
        if "org.a11y.atspi.Text" not in (self._call(node, "Accessible.GetInterfaces") or ()):
            return ""
        return str(self._call(node, "Text.GetText", "ii", 0, -1) or "")[:_MAX_TEXT_LENGTH]

    def _children(self, node: _Node) -> list[_Node]:
        return list(self._call(node, "Accessible.GetChildren") or ())[:_MAX_CHILDREN]

    def _states(self, node: _Node) -> int:
        return int((self._call(node, "Accessible.GetState") or [0])[0])

    def _property(self, node: _Node, interface: str, name: str) -> Any:
        variant = self._ask(node, "org.freedesktop.DBus.Properties", "Get", "ss", (f"org.a11y.atspi.{interface}", name))
        return variant and variant[1]

    def _call(self, node: _Node, method: str, signature: str | None = None, *arguments: object) -> Any:
        interface, _, name = method.partition(".")
        return self._ask(node, f"org.a11y.atspi.{interface}", name, signature, arguments)

    def _ask(self, node: _Node, interface: str, method: str, signature: str | None, body: tuple[object, ...]) -> Any:
        """Call a method of an object, and return its result. Return None if the object lacks the method or has gone."""
        message = new_method_call(DBusAddress(node[1], node[0], interface), method, signature, body)
        reply = self._connection.send_and_get_reply(message, timeout=_REPLY_TIMEOUT_S)
        return reply.body[0] if reply.header.message_type == MessageType.method_return and reply.body else None


def _within(box: Box, clip: Box) -> Box | None:
    left, top = max(box[0], clip[0]), max(box[1], clip[1])
    right, bottom = min(box[0] + box[2], clip[0] + clip[2]), min(box[1] + box[3], clip[1] + clip[3])
    return (left, top, right - left, bottom - top) if right > left and bottom > top else None
