"""A case's live environment, driven by moves as the record holds them."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from pydantic import BaseModel, JsonValue

from ..core import Action, CallError, Case, Finish, Observation
from ..core.actions import ActionError, parse_action
from ..core.errors import returned
from ..core.record import Move, Stepped
from ..core.screen import Screen, Viewing
from ..core.words import JsonObject
from .monitor import Monitor, check_viewable

Choice = Action | Mapping[str, JsonValue] | ActionError
"""An action, typed or as JSON; or what was wrong with an attempt at one, which costs a step like any other."""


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
