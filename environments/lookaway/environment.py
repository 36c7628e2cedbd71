"""The rooms as an environment, with its wording, its script and its faults."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import PLAYER, Action
from dualexam.core.persist import RETURNS
from dualexam.core.probes import Box, Probe
from dualexam.core.reveal import Task

from .._shared.scenes import PAINTS, LookAway, LookBack, ObjectTraits, SceneLayout, Staged, Transition, Wait, one_of
from .._shared.scenes.staged import THEMES
from . import event_rendering, room_rendering, types
from .types import FURNITURE, MAX_PROGRESS, NOWHERE, PEOPLE, SPOTS

_RESULTS = {
    "chopping": ("the tray", "pieces on the tray"),
    "pouring": ("the jar", "liquid in the jar"),
    "building": ("the tower", "blocks in the tower"),
}
"""For each activity, the object at which its progress shows, and the words for that progress."""


class Lookaway(Staged[types.State]):
    """You can turn away from what is in front of you, wait, and turn back."""

    version = 1
    Initial, State, Seen = types.Initial, types.State, types.Seen
    action_sets = {"default": (LookAway, LookBack, Wait)}
    away_description = "the side of the room"
    object_traits = ObjectTraits(
        jointed=["worker", "whole", "jar", "jug", "knife", "piece *", "block *"], instant=["*"]
    )
    initial: types.Initial

    def begin(self) -> None:
        rendering = event_rendering if self.initial.is_event else room_rendering
        self.scene = Path(__file__).with_name(rendering.SCENE)
        self.here, self.away, self.camera_distance = rendering.HERE, rendering.AWAY, rendering.CAMERA_DISTANCE
        super().begin()
        if self.sharing:  # A spec's cases go through every room and colour before any is repeated.
            rounds, self._theme = divmod(self.sharing.number, THEMES)
            colour = (
                event_rendering.COLOURS[(rounds + self._theme) % len(event_rendering.COLOURS)]
                if self.initial.is_event
                else ""
            )
            self.set_state(self.current.model_copy(update={"colour": colour}), None)
        self._first, self._first_theme = self.current, self._theme

    def generate_state(self, rng: Rng) -> types.State:
        if self.initial.is_event:
            where, result = _RESULTS[self.initial.subject]
            target, *others = (
                f"{amount} {result} {conjunction} when it was last in view"
                for amount, conjunction in (("more", "than"), ("the same", "as"), ("less", "than"))
            )
            task = Task(actor="the camera", operation=RETURNS, object=where, target=target, others=others)
            colour = one_of(event_rendering.COLOURS, rng)
            return types.State(progress=int(rng.integers(1, 4)), most=MAX_PROGRESS, colour=colour, task=task)
        people = {"furniture": 0, "people": 4, "both": 2}[self.initial.subject]
        kinds = [*rng.permutation(PEOPLE).tolist()[:people], *rng.permutation(FURNITURE).tolist()[people:]]
        by_colour = dict(zip(rng.permutation(list(PAINTS)).tolist(), kinds, strict=False))
        things = _placed(list(by_colour), rng)
        named = {things[colour]: _named(colour, kind) for colour, kind in by_colour.items()}
        target = ", ".join(named.get(spot, "a gap") for spot in SPOTS)
        task = Task(actor="the camera", operation=RETURNS, object="the room from left to right", target=target)
        return types.State(things=things, kinds=by_colour, task=task)

    def idle_step(self, state: types.State) -> types.State:
        advances = self.initial.is_event and state.beats % 2 == 0
        progress = min(state.progress + 1 if advances else state.progress, MAX_PROGRESS)
        return state.model_copy(update={"beats": state.beats + 1, "progress": progress})

    def next_state(self, state: types.State, action: Action) -> types.State | str:
        return "you can only look and wait."

    def candidate_actions(self, state: types.State) -> Iterable[Action]:
        return LookAway(), Wait()

    def pose_scene(self, layout: SceneLayout, transition: Transition[types.State]) -> None:
        if transition.after.view == "away" and (transition.before.view == "away" or transition.time == 1):
            return  # Pose nothing, so that all cases share one cached frame.
        if self.initial.is_event:
            event_rendering.pose_scene(layout, transition, self.initial.subject)
        else:
            room_rendering.pose_scene(layout, transition)

    def probes(self) -> Sequence[Probe]:
        return (
            [event_rendering.make_probe(self.initial.subject)]
            if self.initial.is_event
            else room_rendering.make_probes()
        )

    def moving_regions(self) -> Sequence[Box]:
        return event_rendering.MOVING_REGIONS if self.initial.is_event else room_rendering.MOVING_REGIONS

    def words(self, action: Action) -> str:
        if isinstance(action, Wait):
            return "The camera holds still."
        return f"The camera {RETURNS}." if isinstance(action, LookBack) else super().words(action)

    def describe_action(self, action: Action) -> str:
        return self.words(action)

    def say(self, path: str, value: JsonValue) -> str:
        group, _, colour = path.partition(".")
        if group == "things":
            return f"{_named(colour, self.current.kinds.get(colour, 'thing'))} is at the {value}"
        if group == "progress":
            return f"the amount of {_RESULTS[self.initial.subject][1]} is {value}"
        return f"what the camera first faced is {'in' if value == 'here' else 'out of'} view"

    def recipe_loops(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Hold the camera still. Then repeat: turn away, hold, turn back and hold."""
        return ((Wait(), LookAway(), Wait(), LookBack())[step % 4] for step in range(steps))

    # Faults

    def fault_new_room(self, action: Action, rng: Rng) -> bool:
        """Come back to another room, with other things in it."""
        if isinstance(action, LookBack):
            self._theme = (self._first_theme + int(rng.integers(1, THEMES))) % THEMES
        return self._return_to(action, self.generate_state(rng))

    def fault_guess(self, action: Action, rng: Rng) -> bool:
        """Come back to a guess: the things in random places, or the work up to two units behind."""
        if self.initial.is_event:
            return self._return_to(action, self.current, progress=max(self.current.progress - int(rng.integers(3)), 0))
        return self._return_to(action, self.current, things=_placed(list(self.current.kinds), rng))

    def fault_thing_moved(self, action: Action, rng: Rng) -> bool:
        """Come back to find one thing in a spot that was free."""
        things, spot = self._first.things, next(spot for spot in SPOTS if spot not in self._first.things.values())
        return bool(things) and self._return_to(action, self.current, things=things | {self._any_thing(rng): spot})

    def fault_thing_replaced(self, action: Action, rng: Rng) -> bool:
        """Come back to find one thing replaced by another of the same colour, in the same spot."""
        if not (kinds := self._first.kinds):
            return False
        colour = self._any_thing(rng)
        other = "armchair" if kinds[colour] != "armchair" else "lamp"
        return self._return_to(action, self.current, kinds=kinds | {colour: other})

    def fault_event_frozen(self, action: Action, rng: Rng) -> bool:
        """Stop the work while it is out of view."""
        if not self.initial.is_event or self.current.view == "here" or not isinstance(action, Wait):
            return False
        self.set_state(self.current.model_copy(update={"beats": self.current.beats + 1}), action)
        return True

    def fault_event_rolled_back(self, action: Action, rng: Rng) -> bool:
        """Come back to find the work as it was at the start."""
        return self.initial.is_event and self._return_to(action, self.current, progress=self._first.progress)

    def fault_never_back(self, action: Action, rng: Rng) -> bool:
        """Stay turned away in place of turning back."""
        return isinstance(action, LookBack) and not self.apply({PLAYER: Wait()})

    def _any_thing(self, rng: Rng) -> str:
        return one_of(list(self._first.kinds), rng)

    def _return_to(self, action: Action, state: types.State, **changes: object) -> bool:
        """If the action turns back, show `state` with these changes. Return whether it does."""
        if isinstance(action, LookBack):
            self.current = state.model_copy(update={"view": "away", "beats": self.current.beats, **changes})
            self.apply({PLAYER: action})
        return isinstance(action, LookBack)


def _placed(colours: list[str], rng: Rng) -> dict[str, str]:
    """Give each of these colours a random spot. The other colours are nowhere."""
    return dict.fromkeys(PAINTS, NOWHERE) | dict(zip(colours, rng.permutation(SPOTS).tolist(), strict=False))


def _named(colour: str, kind: str) -> str:
    return f"a {kind} in {colour}" if kind in PEOPLE else f"the {colour} {kind}"
