"""Shows a screen to an agent as its configuration says, and maps the agent's points back to the screen's pixels."""

import json
from collections.abc import Iterable

from ..core import Action, Observation, Text, UnsupportedError
from ..core.gestures import Pointing
from ..core.parts import Part
from ..core.screen import Element, Screen, Viewing
from ..core.shipped import prompt
from ..media.images import sendable

_THOUSAND = 1000
_LONGEST = 600
"""The most characters of one element's name or value."""


def check_viewable(screen: type[Screen], viewing: Viewing) -> None:
    if viewing.observation == "tree" and not screen.has_tree:
        raise UnsupportedError("this screen has no accessibility tree, and `screen.observation` is `tree`")


class Monitor:
    def __init__(self, screen: Screen, viewing: Viewing) -> None:
        self._screen, self._viewing = screen, viewing
        scale = min(1.0, (viewing.side or max(screen.size)) / max(screen.size))
        sent = tuple(max(1, round(side * scale)) for side in screen.size)
        self._extent = sent if viewing.coordinates == "pixels" else (_THOUSAND, _THOUSAND)
        self._shows_tree = screen.has_tree and viewing.observation != "screenshot"

    @property
    def briefing(self) -> str:
        across, down = self._extent
        lines = [prompt("agent", f"screen-{self._viewing.coordinates}", across=str(across), down=str(down))]
        return " ".join([*lines, *[prompt("agent", "screen-tree")] * self._shows_tree])

    def observe(self) -> Observation:
        screen = self._screen
        parts: list[Part] = [Text(text=caption)] if (caption := screen.caption()) else []
        if self._viewing.observation != "tree":
            parts.append(sendable(screen.screenshot(), self._viewing.side))
        if self._shows_tree:
            parts.append(Text(text=self._written(screen.tree())))
        return tuple(parts)

    def on_screen(self, action: Action) -> Action:
        """A point beyond the agent's extent stays beyond the screen, which refuses it."""
        mapped = {}
        for names, point in action.points.items() if isinstance(action, Pointing) else ():
            for name, given, extent, side in zip(names, point, self._extent, self._screen.size, strict=True):
                is_edge = given == extent and self._viewing.coordinates == "thousandths"
                mapped[name] = side - 1 if is_edge else min(int((given + 0.5) * side / extent), side)
        return action.model_copy(update=mapped)

    def _written(self, elements: Iterable[Element]) -> str:
        return "\n".join(["Accessibility tree:", *map(self._line, elements)])

    def _line(self, element: Element) -> str:
        words = [element.role]
        words += [_quoted(element.name)] if element.name else []
        words += [f"= {_quoted(element.value)}"] if element.value else []
        words += [f"[{', '.join(element.states)}]"] if element.states else []
        if element.box:
            left, top, width, height = element.box
            middle = zip((left + width / 2, top + height / 2), self._extent, self._screen.size, strict=True)
            words.append("at {}, {}".format(*(int(at * extent / side) for at, extent, side in middle)))
        return "  " * element.depth + " ".join(words)


def _quoted(text: str) -> str:
    return json.dumps(text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…", ensure_ascii=False)
