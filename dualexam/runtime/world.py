"""A case's live environment. It takes moves in their recorded form, and is shown as the agent's config says."""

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
_MAX_ELEMENT_CHARS = 600
"""The most characters of one element's name or value."""


class World:
    """A started environment, with checks on what its methods return and a note of which seats have finished."""

    def __init__(self, case: Case, viewing: Viewing | None = None) -> None:
        self._actions = case.actions
        self._finished: set[str] = set()
        if viewing and issubclass(case.environment, Screen):
            check_viewable(case.environment, viewing)
        self.environment = screen = case.start()
        try:
            self.environment.launch()
        except BaseException:
            self.environment.close()
            raise
        self._presenter = ScreenPresenter(screen, viewing) if viewing and isinstance(screen, Screen) else None

    def rules(self, seat: str) -> str:
        """Return what an agent is told about the environment, and about its screen if it has one."""
        rules = self.environment.rules(seat)
        return f"{rules}\n\n{self._presenter.briefing}" if self._presenter else rules

    @property
    def due(self) -> tuple[str, ...]:
        """The seats that move next, without those that have finished."""
        seats = returned(self.environment.due(), tuple | list, "due", "a tuple of seats")
        return tuple(seat for seat in seats if seat not in self._finished)

    def observe(self, seat: str) -> Observation:
        """Return what a seat sees now."""
        if self._presenter:
            return self._presenter.observe()
        return returned(
            self.environment.observe(seat), tuple | list, "observe", "a tuple of Text, Image and Clip parts"
        )

    def state(self) -> JsonObject:
        """Return the true state as JSON."""
        return returned(self.environment.state(), BaseModel, "state", "its `State`").model_dump(mode="json")

    def parse(self, choice: Choice) -> Move:
        """Turn a choice into a move. An invalid choice becomes a move that is refused.

        On a screen, a choice in JSON has the agent's coordinates. A typed action has the screen's, as every move does.
        """
        if isinstance(choice, ActionError):
            return Move(refused=str(choice))
        try:
            data = choice.to_json() if isinstance(choice, Action) else choice
            action = parse_action(data, self._actions)
        except ActionError as error:
            return Move(refused=str(error))
        if self._presenter and not isinstance(choice, Action):
            action = self._presenter.on_screen(action)
        return Move(action=action.to_json())

    def actions(self, moves: Mapping[str, Move]) -> dict[str, Action]:
        """Return the typed action of each move that has one, by seat."""
        return {seat: parse_action(move.action, self._actions) for seat, move in moves.items() if move.action}

    def apply(self, moves: Mapping[str, Move]) -> dict[str, Move]:
        """Apply the moves, and return them with the environment's message on each one that it refused."""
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


def moves_caused_crash(case: Case, earlier: Sequence[Stepped], moves: Mapping[str, Move], crash: Exception) -> bool:
    """Return whether the moves, and not the machine, caused a crash.

    They did if they crash a fresh world in the same way after the `earlier` steps, while some random moves do not.
    """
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


def check_viewable(screen: type[Screen], viewing: Viewing) -> None:
    """Raise `UnsupportedError` if a screen cannot be shown as the config asks."""
    if viewing.observation == "tree" and not screen.has_tree:
        raise UnsupportedError("this screen has no accessibility tree, and `screen.observation` is `tree`")


class ScreenPresenter:
    """Shows a screen to an agent at the size and in the form that its config sets, and maps its points back."""

    def __init__(self, screen: Screen, viewing: Viewing) -> None:
        self._screen, self._viewing = screen, viewing
        scale = min(1.0, (viewing.side or max(screen.size)) / max(screen.size))
        sent = tuple(max(1, round(side * scale)) for side in screen.size)
        self._extent = sent if viewing.coordinates == "pixels" else (_THOUSAND, _THOUSAND)
        self._shows_tree = screen.has_tree and viewing.observation != "screenshot"

    @property
    def briefing(self) -> str:
        """The sentences that tell the agent how coordinates work, and how to read the tree if it is shown one."""
        across, down = self._extent
        lines = [prompt("agent", f"screen-{self._viewing.coordinates}", across=str(across), down=str(down))]
        if self._shows_tree:
            lines.append(prompt("agent", "screen-tree"))
        return " ".join(lines)

    def observe(self) -> Observation:
        """Return the caption, with the screenshot, the accessibility tree or both."""
        screen = self._screen
        parts: list[Part] = [Text(text=caption)] if (caption := screen.caption()) else []
        if self._viewing.observation != "tree":
            parts.append(sendable(screen.screenshot(), self._viewing.side))
        if self._shows_tree:
            parts.append(Text(text=self._tree_text(screen.tree())))
        return tuple(parts)

    def on_screen(self, action: Action) -> Action:
        """Convert an action from the agent's coordinates to the screen's.

        A point outside the agent's range stays outside the screen, which then refuses it.
        """
        mapped = {}
        for names, point in action.points.items() if isinstance(action, Pointing) else ():
            for name, given, extent, side in zip(names, point, self._extent, self._screen.size, strict=True):
                is_edge = given == extent and self._viewing.coordinates == "thousandths"
                mapped[name] = side - 1 if is_edge else min(int((given + 0.5) * side / extent), side)
        return action.model_copy(update=mapped)

    def _tree_text(self, elements: Iterable[Element]) -> str:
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
    return json.dumps(text if len(text) <= _MAX_ELEMENT_CHARS else f"{text[:_MAX_ELEMENT_CHARS]}…", ensure_ascii=False)
