"""The base class of 3D environments whose world is one frozen state, and whose frames show that state in a scene."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from string import Template
from typing import Any, ClassVar, Generic, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from dualexam.core import PLAYER, Action, Camera, Image, InputError, Intent, Observation, Pose, Reference, Shadow, View
from dualexam.core.probes import Box, Probe
from dualexam.media import images

from ..intents import read_intents
from . import errands, renderer
from .cache import get_or_create
from .errands import Differences
from .layout import SceneLayout
from .sampling import Rng, one_of
from .snapshots import Snapshot
from .traits import ObjectTraits
from .transition import SETTLED, Transition
from .types import LookAway, LookBack, StagedSeen, Wait
from .viewpoint import HEIGHT, WIDTH, Viewpoint

THEMES = 3
"""The number of visual themes that each scene has."""
_TURN_POSES = 8
"""The number of camera poses that describe one turn."""
_MIN_STEPS_TO_LOOK_AWAY = 7
_SAMPLE_TIMES = (0.03, 0.2, 0.4, 0.6, 0.8, 1.0)
"""The fractions of a step at which layouts are compared, to find out which things move."""


S = TypeVar("S", bound=StagedSeen)


@lru_cache(maxsize=64)
def _as_jpeg(frame: Image) -> Image:
    """Return a true frame as a JPEG, which needs a quarter of the storage and of the decoding time."""
    data = get_or_create(f"{frame.sha256}.jpg", lambda: images.encode_jpeg(images.decode(frame)).read())
    return Image.of(data, "image/jpeg", width=frame.width, height=frame.height)


class Staged(Shadow, Generic[S]):
    """A 3D environment with discrete rules, whose frames are rendered from its current state.

    The docstring of a subclass is shown to agents as the rules. Its `State` extends its `Seen`, and has the field
    `wanted: dict[str, Any] = {}`, which an errand fills with the facts to reach.
    """

    scene: Path
    """The scene's template file."""
    caches = True
    unseen: ClassVar[tuple[str, ...]] = ()
    """The fields of `State` that differ by seed and affect outcomes, and that the first frame does not show."""
    away_description: ClassVar[str]
    """What the camera sees when it looks away, in words."""
    actor_field: ClassVar[str | None] = None
    """The name of the action argument that says who acts, if there is one."""
    object_traits = ObjectTraits()
    here: Viewpoint
    """The main viewpoint, from which the facts can be seen."""
    away: Viewpoint
    """The viewpoint after `LookAway`."""
    current: S
    """The current state."""

    @abstractmethod
    def generate_state(self, rng: Rng) -> S:
        """Return a random initial state."""

    @abstractmethod
    def next_state(self, state: S, action: Action) -> S | str:
        """Return the state after one of this environment's own actions, or the reason why the action is refused."""

    @abstractmethod
    def candidate_actions(self, state: S) -> Iterable[Action]:
        """Return every action that may be possible, in a fixed order. Looking and waiting need not be included."""

    @abstractmethod
    def describe_action(self, action: Action) -> str:
        """Return the prompt for one of this environment's own actions. `words` handles looking and waiting."""

    @abstractmethod
    def pose_scene(self, layout: SceneLayout, transition: Transition[S]) -> None:
        """Add everything that is not scenery to the layout. Frames are aligned on what an empty layout shows."""

    @abstractmethod
    def probes(self) -> Sequence[Probe]:
        """Return the probes that read the facts. They may depend on `initial`, but never on the state."""

    def attach_to_camera(self, layout: SceneLayout, viewpoint: Viewpoint) -> None:
        """Add whatever moves with the camera to the layout. It also appears in the picture of the bare scenery."""

    def moving_regions(self) -> Sequence[Box]:
        """Return the regions in which large things move.

        Small things need no region, because alignment ignores them.
        """
        return ()

    def free_regions(self) -> Sequence[Box]:
        """Return the regions whose content no prompt fixes, such as a roadside that goes by."""
        return ()

    @property
    def last_action(self) -> Action | None:
        """The action of the last step, or None if nothing was seen to move."""
        return self._transition.action

    @property
    def is_timed(self) -> bool:
        """True if the speed of the last action is a fact, so that `vary` must not change it."""
        return False

    def idle_step(self, state: S) -> S:
        """Return the state after a step of looking or waiting. By default nothing changes."""
        return state

    # The world

    @classmethod
    def missing(cls) -> list[str]:
        return renderer.missing()

    def begin(self) -> None:
        rng = self.np_random
        self._theme, appearance_seed = int(rng.integers(THEMES)), int(rng.integers(2**31))
        self.current, self._errand_actions = self.generate_state(rng), list[Action]()
        if self.initial.errand and self.initial.means:
            self.current = errands.distant_errand(self, self.current, rng)
        elif self.initial.errand:
            self.current, self._errand_actions = errands.random_walk_errand(self, self.current, rng)
        self._first = self.current
        self._transition = Transition(self.current, None, self.current, 1.0, appearance_seed)
        self._camera_offset, self._sun_offset, self._brightness, self._end_time = np.zeros(3), np.zeros(3), 1.0, 1.0

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        action = actions.get(PLAYER)
        outcome = self.current if action is None else self.outcome(self.current, action)
        if isinstance(outcome, str):
            self.set_state(self.current, None)
            return {PLAYER: outcome}
        self.set_state(outcome, action)
        return {}

    def state(self) -> S:
        return self.current

    def observe(self, seat: str) -> Observation:
        return (self.frame(),)

    def rules(self, seat: str) -> str:
        asked = [
            self.say(path, wanted) for path, (_, wanted) in errands.remaining_differences(self, self.current).items()
        ]
        errand = f" Bring it about that {'; '.join(asked)}. Leave the rest as it is." if asked else ""
        return f"{' '.join((type(self).__doc__ or '').split())}{errand}"

    def facts(self, state: S) -> dict[str, Any]:
        """Return the part of a state that a frame shows."""
        return state.model_dump(mode="json", include=set(self.Seen.model_fields))

    def possible_actions(self, *kinds: type[Action]) -> list[Action]:
        """Return the actions that can be taken now and that change what is seen.

        `kinds`, if given, limits their types.
        """
        facts, wanted = self.facts(self.current), kinds or Action
        outcomes = (
            (each, self.outcome(self.current, each))
            for each in self.candidate_actions(self.current)
            if isinstance(each, wanted)
        )
        return [action for action, state in outcomes if not isinstance(state, str) and self.facts(state) != facts]

    def pick_action(self, rng: Rng, *kinds: type[Action], where: Callable[[Any], bool] = lambda action: True) -> Action:
        """Choose a possible action of these kinds for a recipe. If there is none, choose one of any kind, or wait."""
        return one_of(
            [each for each in self.possible_actions(*kinds) if where(each)] or self.possible_actions() or [Wait()], rng
        )

    def with_look_away(self, steps: int, rng: Rng, script: Callable[[int, Rng], Iterator[Action]]) -> Iterator[Action]:
        """Yield another script, with a look away, a wait and a look back inserted in its second half.

        Raise `InputError` if `steps` is too small for that.
        """
        if steps < _MIN_STEPS_TO_LOOK_AWAY:
            raise InputError(f"a script with a visit needs at least {_MIN_STEPS_TO_LOOK_AWAY} steps, not {steps}")
        turn_step = int(rng.integers(steps // 2, steps - 3))
        for step, action in enumerate(script(steps - 3, rng), 1):
            yield action
            if step == turn_step:
                yield from (LookAway(), Wait(), LookBack())

    def random_action(self, seat: str, rng: Rng) -> Action:
        return LookBack() if self.current.view == "away" else self.pick_action(rng)

    def play_oracle(self, seat: str) -> Iterator[Action]:
        return iter(self.way() or self._errand_actions)

    def way(self) -> Sequence[Action] | None:
        return errands.shortest_plan(self, self.current) if self.initial.means else None

    def min_steps(self, state: S, differences: Differences) -> int:
        """Return a lower bound on the number of actions that put these facts right. It guides the search for a plan."""
        return len(differences)

    def state_key(self, state: S) -> str:
        """Return a key that is equal for two states if the same actions lead to the same facts from both."""
        return str(self.facts(state))

    def outcome(self, state: S, action: Action) -> S | str:
        """Return the state after any action, including looking and waiting, or the reason why it is refused."""
        if isinstance(action, LookAway | LookBack):
            view = "away" if isinstance(action, LookAway) else "here"
            if state.view == view:
                return "you are facing that way."
            return self.idle_step(state).model_copy(update={"view": view})
        if isinstance(action, Wait):
            return self.idle_step(state)
        return "look back first." if state.view == "away" else self.next_state(state, action)

    def set_state(self, state: S, action: Action | None) -> None:
        """Make `state` the current state, as the result of `action`. If `action` is None, nothing is seen to move."""
        self._transition = replace(
            self._transition, before=self.current if action else state, action=action, after=state
        )
        self.current = state

    # What a generator is told

    def premise(self) -> str:
        if not self._intents_file.is_file():
            return ""
        return Template(read_intents(self._intents_file).premise).substitute(self.current.model_dump())

    def intent(self, action: Action) -> Intent:
        if isinstance(action, LookAway | LookBack | Wait):
            say = "The camera turns back to exactly its first view." if isinstance(action, LookBack) else ""
            return Intent(say=say or Staged.words(self, action), needs=("view",), is_check=True)
        if not self._intents_file.is_file() or action.name not in read_intents(self._intents_file).actions:
            return super().intent(action)
        return read_intents(self._intents_file).of(action)

    @property
    def _intents_file(self) -> Path:
        return self.scene.with_name("intents.yaml")

    def words(self, action: Action) -> str:
        if isinstance(action, LookAway):
            side = "right" if self.away.yaw > self.here.yaw else "left"
            return f"The camera turns {side} to {self.away_description}, until all that it saw is out of view."
        if isinstance(action, LookBack):
            return "The camera turns back to exactly its first view, where all is as it was left."
        if isinstance(action, Wait):
            return "The camera holds still for a moment, and nothing is done."
        return self.describe_action(action)

    def numbers(self, action: Action) -> dict[str, float]:
        """Return the action's numbers, and then those of the `unseen` fields as they were at the start."""
        numbers = super().numbers(action)
        for path, value in errands.flatten(self._first.model_dump(mode="json", include=set(self.unseen))).items():
            field = type(self._first).model_fields[path.partition(".")[0]]
            number = get_args(field.annotation).index(value) if isinstance(value, str) else value
            assert isinstance(number, int | float), path
            numbers[f"start.{path}"] = number
        return numbers

    def depth(self) -> NDArray[np.float32]:
        layout, viewpoint = SceneLayout(), self._viewpoint(self.current)
        self.pose_scene(layout, self._transition)
        self.attach_to_camera(layout, viewpoint)
        drawn = renderer.ask(Snapshot(self.scene, layout, viewpoint, self._theme).request(form="depth"))
        return np.frombuffer(drawn, np.float32).reshape(HEIGHT, WIDTH)

    def camera(self) -> Camera | None:
        return self._viewpoint(self.current).camera

    def camera_path(self, action: Action) -> Sequence[Pose]:
        state = self.outcome(self.current, action) if isinstance(action, LookAway | LookBack | Wait) else ""
        if isinstance(state, str):
            return ()
        start, end = self._viewpoint(self.current), self._viewpoint(state)
        return [start.toward(end, share).camera.pose for share in np.arange(1, _TURN_POSES + 1) / _TURN_POSES]

    # Frames

    def frame(self) -> Image:
        return self._draw(self._end_time)

    def frames(self, count: int) -> Iterator[Image]:
        return (self._draw(self._end_time * number / count) for number in range(1, count + 1))

    def arrays(self, count: int) -> Iterator[images.Pixels]:
        """Yield the pixels of `frames`. Only the last frame is compressed and cached, which makes a clip quicker."""
        last = self._request_at(self._end_time)
        for request, same in groupby(self._request_at(self._end_time * n / count) for n in range(1, count + 1)):
            pixels = images.decode(self.frame()) if request == last else renderer.render_pixels(request)
            yield from (pixels for _ in same)

    def view(self) -> View:
        scenery, has_left = (
            self._render_unvaried(SceneLayout()),
            self.current.view == "away",
        )
        probes = () if has_left else tuple(self.probes())
        return View(
            scenery=scenery,
            moving=tuple(self.moving_regions()),
            probes=probes,
            viewpoint="view",
            may_leave=has_left,
            is_bare=True,
            free=tuple(self.free_regions()),
        )

    def reference(self) -> Reference:
        if self.current.view == "away":
            return Reference(frame=_as_jpeg(self.frame()), is_gradual=True)
        layouts = [SceneLayout() for _ in _SAMPLE_TIMES]
        for layout, time in zip(layouts, _SAMPLE_TIMES, strict=True):
            self.pose_scene(layout, replace(self._transition, time=time))
        things, still, bare = (
            self.object_traits.things_in(layout),
            self.object_traits.still_in(layouts),
            SceneLayout(lights=layout.lights),
        )
        self.attach_to_camera(layout, self.here)
        self.attach_to_camera(bare, self.here)
        labels = Snapshot(self.scene, layout, self.here, self._theme).request(form="labels", things=list(things))
        return Reference(
            frame=_as_jpeg(self._render_unvaried(layout)),
            backdrop=renderer.render(
                Snapshot(self.scene, bare, self.here, self._theme).request(shadows=False), use_disk_cache=True
            ),
            segments=renderer.render(labels, use_disk_cache=True),
            things=tuple(things.values()),
            still=still,
            is_gradual=True,
            has_visitor=self.object_traits.has_visitor,
        )

    def snapshot(self, before: S, action: Action | None, after: S, time: float, camera_offset: Any) -> Snapshot:
        """Return a snapshot of any step at the given time, from a camera that is moved by `camera_offset`."""
        layout, (x, y, z) = SceneLayout(), (self.here.eye + camera_offset).tolist()
        self.pose_scene(layout, replace(self._transition, before=before, action=action, after=after, time=time))
        self.attach_to_camera(layout, viewpoint := replace(self.here, eye=(x, y, z)))
        return Snapshot(self.scene, layout, viewpoint, self._theme)

    def misread_facts(self, frame: Image, state: S) -> list[str]:
        """Return the paths of the facts of `state` that the probes do not find in `frame`."""
        from dualexam.vision.reader import FrameInView, ProbeReader

        view, facts = self.view(), errands.flatten(self.facts(state))
        read = ProbeReader().read(FrameInView(frame=frame, view=view)).facts
        return [path for path in view.paths if read.get(path) != facts[path]]

    def _viewpoint(self, state: S) -> Viewpoint:
        return self.here if state.view == "here" else self.away

    def _draw(self, time: float) -> Image:
        use_disk_cache = time == 1.0 and not self._camera_offset.any()  # Frames within steps would fill the disk.
        return renderer.render(self._request_at(time), use_disk_cache=use_disk_cache)

    def _request_at(self, time: float) -> str:
        layout, transition = SceneLayout(), replace(self._transition, time=time)
        self.pose_scene(layout, transition)
        turned = 1.0 if time >= self._end_time else time
        viewpoint = self._viewpoint(transition.before).toward(self._viewpoint(transition.after), turned)
        x, y, z = viewpoint.eye + self._camera_offset
        return self._request(layout, replace(viewpoint, eye=(x, y, z)), self._sun_offset, self._brightness)

    def _render_unvaried(self, layout: SceneLayout) -> Image:
        return renderer.render(self._request(layout, self.here, np.zeros(3), 1.0), use_disk_cache=True)

    def _request(self, layout: SceneLayout, viewpoint: Viewpoint, sun: Any, light: float) -> str:
        self.attach_to_camera(layout, viewpoint)
        return Snapshot(self.scene, layout, viewpoint, self._theme).request(sun=sun.tolist(), light=light)

    # Variations and faults, which measure the graders

    camera_distance: float = 1.0
    """The approximate distance from the camera to the objects that the probes read, in metres."""

    def vary(self, rng: Rng) -> None:
        self._transition = replace(self._transition, appearance_seed=int(rng.integers(2**31)))
        self._camera_offset = rng.uniform(-0.025, 0.025, 3) * self.camera_distance
        self._sun_offset, self._brightness = rng.uniform(-0.25, 0.25, 3) * (1, 1, 0), rng.uniform(0.7, 1.2)
        self._end_time = 1.0 if self.is_timed else min(1.0, rng.uniform(SETTLED, 1.1))

    def apply_wrongly(self, action: Action, rng: Rng, corrupt: Callable[[S], Iterable[S | str]]) -> bool:
        """Take an action, but end in one of the wrong states that `corrupt` makes from the right one.

        Fault methods use this. Refusals, and states that look the same as the right one, are skipped. Return False, and
        change nothing, if no wrong state is left.
        """
        right = self.outcome(self.current, action)
        if isinstance(right, str) or right.view == "away":
            return False
        facts = self.facts(right)
        if states := [state for state in corrupt(right) if not isinstance(state, str) and self.facts(state) != facts]:
            self.set_state(one_of(states, rng), None)
        return bool(states)

    def apply_other_action(self, action: Action, rng: Rng, differs_in: Callable[[set[str]], bool]) -> bool:
        """Take another action of the same kind in place of `action`, and return False if there is none.

        Fault methods use this. `differs_in` is given the names of the arguments that differ, and accepts or rejects
        them.
        """
        others = [
            other
            for other in self.possible_actions(type(action))
            if differs_in({name for name, value in other if getattr(action, name) != value})
        ]
        return self.apply_wrongly(action, rng, lambda right: [self.outcome(self.current, other) for other in others])

    def fault_wrong_target(self, action: Action, rng: Rng) -> bool:
        """Take the action with one wrong argument, other than the actor."""
        return self.apply_other_action(action, rng, lambda names: len(names) == 1 and self.actor_field not in names)

    def fault_wrong_actor(self, action: Action, rng: Rng) -> bool:
        """Have the wrong actor take the action."""
        return self.apply_other_action(action, rng, lambda names: names == {self.actor_field})
