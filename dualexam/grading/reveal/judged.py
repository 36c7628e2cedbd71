"""The stages of a delayed reveal, from a judge's answers."""

from ...core.reveal import GAP, REVEAL, SETUP
from ...core.shots import shot_of
from ..inquiry import Inquiry
from ..last_shot import task_of, words_of
from ..watching import evenly, shots_of
from .stages import TAIL, Hiding, Opening

_SHOWN = evenly(8)


def ask_hiding(inquiry: Inquiry) -> Hiding:
    record = inquiry.record
    setup = inquiry.ask("setup", SETUP, words_of(record, SETUP), shot=shot_of(record, SETUP), shares=_SHOWN)
    leaks = {
        inquiry.ask("leak", GAP, words_of(record, GAP), first=SETUP, shot=shot, shares=_SHOWN)
        for shot in (*shots_of(record, GAP)[:-1], shot_of(record, GAP))
    }
    return Hiding(setup == "yes", True if "yes" in leaks else None if "unknown" in leaks else False)


def ask_opening(inquiry: Inquiry) -> Opening:
    """The judge sees nothing from before the gap's end, and is asked of every answer, so that yes earns nothing."""
    task, shot = task_of(inquiry.record), shot_of(inquiry.record, REVEAL)

    def ask(name: str, answer: str = "") -> str:
        prompt = f"{task.actor} {task.operation}"
        return inquiry.ask(name, REVEAL, prompt, first=GAP, shot=shot, shares=TAIL, answer=answer)

    if (move := ask("move")) != "yes":
        return Opening(False, is_lost=move == "unknown")
    if ask("readable") != "yes":
        return Opening(True, False)
    seen = [answer for answer in sorted((task.target, *task.others)) if ask("inside", answer) == "yes"]
    is_right = seen == [task.target]
    return Opening(True, True, is_right, note=None if is_right else f"it shows {' and '.join(seen) or 'no answer'}")
