"""A case's live environment, driven by moves as the record holds them, and shown as the agent's config says."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from pydantic import BaseModel

from ..core import Action, CallError, Case, Element, Finish, Observation, Screen, Text, UnsupportedError
from ..core.actions import ActionError, Choice, parse_action
from ..core.base import JsonObject
from ..core.errors import returned
from ..core.gestures import Pointing
from ..core.observations import Part
from ..core.plugins import prompt
from ..core.record import Move, Stepped
from ..core.screen import Viewing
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


class World:
    def __init__(self, case: Case, viewing: Viewing | None = None) -> None:
        self._actions = case.actions
        self._finished: set[str] = set()
        if viewing and issubclass(case.environment, Screen):
            check_viewable(case.environment, viewing)
        self.environment = screen = case.start()
        self._monitor = Monitor(screen, viewing) if viewing and isinstance(screen, Screen) else None

    def rules(self, seat: str) -> str:
        rules = self.environment.rules(seat)
        return f"{rules}\n\n{self._monitor.briefing}" if self._monitor else rules

    @property
    def due(self) -> tuple[str, ...]:
        seats = returned(self.environment.due(), tuple | list, "due", "a tuple of seats")
        return tuple(seat for seat in seats if seat not in self._finished)

    def observe(self, seat: str) -> Observation:
        if self._monitor:
            return self._monitor.observe()
        return returned(
            self.environment.observe(seat), tuple | list, "observe", "a tuple of Text, Image and Clip parts"
        )

    def state(self) -> JsonObject:
        return returned(self.environment.state(), BaseModel, "state", "its `State`").model_dump(mode="json")

    def parse(self, choice: Choice) -> Move:
        """On a screen, JSON has an agent's coordinates. A typed action has the screen's own, as every move does."""
        if isinstance(choice, ActionError):
            return Move(refused=str(choice))
        try:
            data = choice.to_json() if isinstance(choice, Action) else choice
            action = parse_action(data, self._actions)
        except ActionError as error:
            return Move(refused=str(error))
        if self._monitor and not isinstance(choice, Action):
            action = self._monitor.on_screen(action)
        return Move(action=action.to_json())

    def actions(self, moves: Mapping[str, Move]) -> dict[str, Action]:
        return {seat: parse_action(move.action, self._actions) for seat, move in moves.items() if move.action}

    def apply(self, moves: Mapping[str, Move]) -> dict[str, Move]:
        """Gives the moves back, with the environment's message on each that it refused."""
        actions = self.actions(moves)
        finishing = {seat for seat, action in actions.items() if isinstance(action, Finish)}
        self._finished |= finishing
        if finishing == moves.keys():
            return dict(moves)
        refused = self.environment.apply({seat: action for seat, action in actions.items() if seat not in finishing})
        returned(refused, Mapping, "apply", "a dict of messages by seat, which is {} if it refused nothing")
        return {
            seat: Move(action=move.action, refused=move.refused or refused.get(seat)) for seat, move in moves.items()
        }


def is_the_moves_fault(case: Case, earlier: Sequence[Stepped], moves: Mapping[str, Move], crash: Exception) -> bool:
    """They crash a fresh world in the same way, and some other moves do not: the machine itself is sound."""
    rng = np.random.default_rng(case.seed)

    def crashes(choose: Callable[[World], Mapping[str, Move]]) -> bool:
        world = World(case)
        with world.environment:
            for stepped in earlier:
                world.apply(stepped.moves)
            try:
                world.apply(choose(world))
            except type(crash):
                return True
        return False

    def others(world: World) -> dict[str, Move]:
        return {seat: world.parse(world.environment.random_action(seat, rng)) for seat in moves}

    if isinstance(crash, OSError | MemoryError | CallError):
        return False
    return crashes(lambda world: moves) and not all(crashes(others) for _ in range(3))
