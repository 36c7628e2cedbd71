"""Finds the agent's first mistake, by how far each of its actions left the shadow from the goal."""

from collections.abc import Callable, Collection

from ...core import PLAYER, Frozen, Record, Shadow
from ...core.actions import parse_action
from ...core.record import Move
from ..examiner import Findings

Distance = Callable[[int], int | None]
"""The fewest actions that are left after a step, if that is known."""


class Played(Frozen):
    case: str
    """Its hash."""
    moves: tuple[Move, ...]
    sighted: tuple[int, ...]
    """The steps that were chosen on a right picture."""


def first_mistake(record: Record, sighted: Collection[int], distance: Distance) -> int | None:
    """An action that is refused, or leaves the goal no nearer; a look or a wait that loses ground; an early finish."""
    for stepped in (record.steps[step] for step in sorted(sighted)):
        move, before = stepped.moves[PLAYER], distance(stepped.step - 1)
        if move.refused:
            return stepped.step
        if before is None:
            continue
        if stepped.intent is None:
            return stepped.step if before else None
        after = distance(stepped.step)
        if after is None or after >= before + stepped.intent.is_check:
            return stepped.step
    return None


class DistanceReader:
    """Searches only as far as the first mistake, since a search from far away is slow."""

    version = "distances/1"
    reading = Findings

    def __init__(self, record: Record) -> None:
        self._record = record

    def read(self, evidence: Played) -> Findings:
        case, moves, found = self._record.case, iter(enumerate(evidence.moves, 1)), dict[str, int | None]()
        with case.start() as shadow:
            assert isinstance(shadow, Shadow)
            taken = 0

            def distance(step: int) -> int | None:
                nonlocal taken
                while taken < step:
                    taken, move = next(moves)
                    shadow.apply({PLAYER: parse_action(move.action, case.actions)} if move.action else {})
                if str(step) not in found:
                    way = shadow.way()
                    found[str(step)] = None if way is None else len(way)
                return found[str(step)]

            first_mistake(self._record, evidence.sighted, distance)
        return Findings(value=found)
