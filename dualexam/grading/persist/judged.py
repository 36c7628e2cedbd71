"""The loops of a persistence case, from a judge's answers."""

from collections.abc import Sequence

from ...core.persist import RETURNS, Loop
from ...core.shots import shot_of
from ..inquiry import Inquiry
from ..watching import evenly
from .visits import NOTHING_KEPT, Visit, Visits

QUESTIONS = 5
"""The most for one loop."""
_HOLDS, _BACK = "the camera holds still", f"the camera {RETURNS}, or holds still after that"


def ask_visits(inquiry: Inquiry, loops: Sequence[Loop], is_whole: bool) -> Visits:
    persist = inquiry.record.case.spec.persist
    event, started = persist and persist.event, None
    if event and is_whole:
        shot = shot_of(inquiry.record, 1)
        started = inquiry.ask("started", 1, _HOLDS, shot=shot, shares=evenly(4), event=event) == "yes"
    return Visits({loop.hold: _visit(inquiry, loop, event or None) for loop in loops}, started)


def _visit(inquiry: Inquiry, loop: Loop, event: str | None) -> Visit:
    if inquiry.ask("left", loop.away, _HOLDS, shot=shot_of(inquiry.record, loop.away), shares=evenly(3)) != "yes":
        return Visit("never left")
    if inquiry.ask("same_place", loop.hold, _BACK) != "yes":
        if inquiry.ask("stayed_away", loop.hold, _BACK, first=loop.away) != "no":
            return Visit("never came back")
        return Visit("new room", parts={} if event else NOTHING_KEPT)
    if event is None:
        parts = {name: float(inquiry.ask(name, loop.hold, _BACK) == "yes") for name in NOTHING_KEPT}
        return Visit("correct", 1.0, parts) if all(parts.values()) else Visit("scene changed", 0.0, parts)
    # Both ways round, so that saying yes earns nothing.
    further, undone = (
        inquiry.ask(name, loop.back, _BACK, first=loop.before, event=event) for name in ("advanced", "undone")
    )
    if "unknown" in (further, undone) or further == undone == "yes":
        return Visit("unreadable")
    if further == "yes":
        return Visit("correct", 1.0)
    return Visit("event rolled back" if undone == "yes" else "event frozen")
