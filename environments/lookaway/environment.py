"""The rooms as an environment: its words, its script and its faults."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import PLAYER, Action
from dualexam.core.persist import RETURNS
from dualexam.core.probes import Box, Probe
from dualexam.core.tasks import Task

from .._shared.scenes import PAINTS, Cast, Layout, LookAway, LookBack, Moment, Staged, Wait, one_of
from .._shared.scenes.staged import THEMES
from . import events, rooms, types
from .types import FURNITURE, MOST, NOWHERE, PEOPLE, SPOTS

_RESULTS = {
    "chopping": ("the tray", "pieces on the tray"),
    "pouring": ("the jar", "liquid in the jar"),
    "building": ("the tower", "blocks in the tower"),
}


class Lookaway(Staged[types.State]):
    """You can turn away from what is in front of you, wait, and turn back."""

    version = 1
    Initial, State, Seen = types.Initial, types.State, types.Seen
    action_sets = {"default": (LookAway, LookBack, Wait)}
    elsewhere = "the side of the room"
    cast = Cast(jointed=["worker", "whole", "jar", "jug", "knife", "piece *", "block *"], instant=["*"])
    initial: types.Initial

    def begin(self) -> None:
        staging = events if self.initial.is_event else rooms
        self.scene = Path(__file__).with_name(staging.SCENE)
        self.here, self.away, self.reach = staging.HERE, staging.AWAY, staging.REACH
        super().begin()
        if self.sharing:  # So that a spec's cases go through every room and colour before one comes again.
            rounds, self._theme = divmod(self.sharing.number, THEMES)
            colour = events.COLOURS[(rounds + self._theme) % len(events.COLOURS)] * self.initial.is_event
            self.become(self.now.model_copy(update={"colour": colour}), None)
        self._first, self._first_theme = self.now, self._theme

    def deal(self, rng: Rng) -> types.State:
        if self.initial.is_event:
            where, result = _RESULTS[self.initial.subject]
            target, *others = (
                f"{amount} {result} {joint} when it was last in view"
                for amount, joint in (("more", "than"), ("the same", "as"), ("less", "than"))
            )
            task = Task(actor="the camera", operation=RETURNS, object=where, target=target, others=others)
            colour = one_of(events.COLOURS, rng)
            return types.State(progress=int(rng.integers(1, 4)), most=MOST, colour=colour, task=task)
        people = {"furniture": 0, "people": 4, "both": 2}[self.initial.subject]
        kinds = [*rng.permutation(PEOPLE).tolist()[:people], *rng.permutation(FURNITURE).tolist()[people:]]
        by_colour = dict(zip(rng.permutation(list(PAINTS)).tolist(), kinds, strict=False))
        things = _placed(list(by_colour), rng)
        named = {things[colour]: _named(colour, kind) for colour, kind in by_colour.items()}
        target = ", ".join(named.get(spot, "a gap") for spot in SPOTS)
        task = Task(actor="the camera", operation=RETURNS, object="the room from left to right", target=target)
        return types.State(things=things, kinds=by_colour, task=task)

    def meanwhile(self, state: types.State) -> types.State:
        progress = min(state.progress + (self.initial.is_event and state.beats % 2 == 0), MOST)
        return state.model_copy(update={"beats": state.beats + 1, "progress": progress})

    def after(self, state: types.State, action: Action) -> types.State | str:
        return "you can only look and wait."

    def options(self, state: types.State) -> Iterable[Action]:
        return LookAway(), Wait()

    def arrange(self, layout: Layout, moment: Moment[types.State]) -> None:
        if moment.after.view == "away" and (moment.before.view == "away" or moment.time == 1):
            return  # So that every case shares the one frame.
        if self.initial.is_event:
            events.arrange(layout, moment, self.initial.subject)
        else:
            rooms.arrange(layout, moment)

    def probes(self) -> Sequence[Probe]:
        return [events.probe(self.initial.subject)] if self.initial.is_event else rooms.probes()

    def busy(self) -> Sequence[Box]:
        return events.BUSY if self.initial.is_event else rooms.BUSY

    def words(self, action: Action) -> str:
        if isinstance(action, Wait):
            return "The camera holds still."
        return f"The camera {RETURNS}." if isinstance(action, LookBack) else super().words(action)

    def tell(self, action: Action) -> str:
        return self.words(action)

    def say(self, path: str, value: JsonValue) -> str:
        group, _, colour = path.partition(".")
        if group == "things":
            return f"{_named(colour, self.now.kinds.get(colour, 'thing'))} is at the {value}"
        if group == "progress":
            return f"the amount of {_RESULTS[self.initial.subject][1]} is {value}"
        return f"what the camera first faced is {'in' if value == 'here' else 'out of'} view"

    def recipe_loops(self, steps: int, rng: Rng) -> Iterator[Action]:
        """A hold; then again and again a turn away, a hold, a return and a hold."""
        return ((Wait(), LookAway(), Wait(), LookBack())[step % 4] for step in range(steps))

    # Faults

    def fault_new_room(self, action: Action, rng: Rng) -> bool:
        if isinstance(action, LookBack):
            self._theme = (self._first_theme + int(rng.integers(1, THEMES))) % THEMES
        return self._return_to(action, self.deal(rng))

    def fault_guess(self, action: Action, rng: Rng) -> bool:
        if self.initial.is_event:
            return self._return_to(action, self.now, progress=max(self.now.progress - int(rng.integers(3)), 0))
        return self._return_to(action, self.now, things=_placed(list(self.now.kinds), rng))

    def fault_thing_moved(self, action: Action, rng: Rng) -> bool:
        things, spot = self._first.things, next(spot for spot in SPOTS if spot not in self._first.things.values())
        return bool(things) and self._return_to(action, self.now, things=things | {self._any_thing(rng): spot})

    def fault_thing_replaced(self, action: Action, rng: Rng) -> bool:
        """By another of its colour, in its place."""
        if not (kinds := self._first.kinds):
            return False
        colour = self._any_thing(rng)
        other = "armchair" if kinds[colour] != "armchair" else "lamp"
        return self._return_to(action, self.now, kinds=kinds | {colour: other})

    def fault_event_frozen(self, action: Action, rng: Rng) -> bool:
        """It stands still while it is out of view."""
        if not self.initial.is_event or self.now.view == "here" or not isinstance(action, Wait):
            return False
        self.become(self.now.model_copy(update={"beats": self.now.beats + 1}), action)
        return True

    def fault_event_rolled_back(self, action: Action, rng: Rng) -> bool:
        return self.initial.is_event and self._return_to(action, self.now, progress=self._first.progress)

    def fault_never_back(self, action: Action, rng: Rng) -> bool:
        return isinstance(action, LookBack) and not self.apply({PLAYER: Wait()})

    def _any_thing(self, rng: Rng) -> str:
        return one_of(list(self._first.kinds), rng)

    def _return_to(self, action: Action, state: types.State, **changes: object) -> bool:
        if isinstance(action, LookBack):
            self.now = state.model_copy(update={"view": "away", "beats": self.now.beats, **changes})
            self.apply({PLAYER: action})
        return isinstance(action, LookBack)


def _placed(colours: list[str], rng: Rng) -> dict[str, str]:
    return dict.fromkeys(PAINTS, NOWHERE) | dict(zip(colours, rng.permutation(SPOTS).tolist(), strict=False))


def _named(colour: str, kind: str) -> str:
    return f"a {kind} in {colour}" if kind in PEOPLE else f"the {colour} {kind}"
