"""The base of an environment whose world is one frozen state, and whose frames are that state posed on a stage."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from string import Template
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from dualexam.core import PLAYER, Action, Camera, Image, InputError, Intent, Observation, Pose, Reference, Shadow, View
from dualexam.core.intents import read_intents
from dualexam.core.probes import Box, Probe
from dualexam.media import images

from . import errands, renderer
from .cache import kept
from .cast import Cast
from .chance import Rng, one_of
from .errands import Differing
from .layout import Layout
from .moment import SETTLED, Moment
from .takes import Take
from .types import LookAway, LookBack, Situation, Wait
from .viewpoint import Viewpoint

THEMES = 3
_TURN_POSES = 8
_FEWEST_WITH_A_VISIT = 7
_MOMENTS = (0.03, 0.2, 0.4, 0.6, 0.8, 1.0)
"""The shares of a step at which it is found out which things move in it."""


S = TypeVar("S", bound=Situation)


@lru_cache(maxsize=64)
def _compact(frame: Image) -> Image:
    """Return a true frame as a JPEG, which takes a quarter of the room in a store and of the time to decode."""
    data = kept(f"{frame.sha256}.jpg", lambda: images.encode_jpeg(images.decode(frame)).read())
    return Image.of(data, "image/jpeg", width=frame.width, height=frame.height)


class Staged(Shadow, Generic[S]):
    """`State` extends `Seen`, and has `wanted: dict[str, Any] = {}`, which an errand fills with the facts to reach."""

    scene: Path
    caches = True
    elsewhere: ClassVar[str]
    """What the camera turns to, in words."""
    actor: ClassVar[str | None] = None
    """The argument of an action that says who takes it."""
    cast = Cast()
    here: Viewpoint
    away: Viewpoint
    now: S

    @abstractmethod
    def deal(self, rng: Rng) -> S: ...

    @abstractmethod
    def after(self, state: S, action: Action) -> S | str:
        """The next state, or why the action cannot be taken."""

    @abstractmethod
    def options(self, state: S) -> Iterable[Action]:
        """At least every action that can be taken, but for looking and waiting, in a fixed order."""

    @abstractmethod
    def tell(self, action: Action) -> str:
        """`words`, for this environment's own actions."""

    @abstractmethod
    def arrange(self, layout: Layout, moment: Moment[S]) -> None:
        """Poses all that is not scenery. What is left out of an empty layout is what frames are aligned on."""

    @abstractmethod
    def probes(self) -> Sequence[Probe]:
        """They may depend on `initial`, and never on the state."""

    def attach(self, layout: Layout, viewpoint: Viewpoint) -> None:
        """Poses what moves with the camera, in the scenery too."""

    def busy(self) -> Sequence[Box]:
        """Where large things move. Small ones need no mention: alignment passes over them."""
        return ()

    def free(self) -> Sequence[Box]:
        """Return the regions whose content no prompt fixes, such as a roadside that goes by."""
        return ()

    @property
    def last_action(self) -> Action | None:
        return self._moment.action

    @property
    def is_timed(self) -> bool:
        """Whether the last action's pace is a fact, which `vary` must leave as it is."""
        return False

    def meanwhile(self, state: S) -> S:
        """What happens in a step of looking or waiting."""
        return state

    # The world

    @classmethod
    def missing(cls) -> list[str]:
        return renderer.missing()

    def begin(self) -> None:
        rng = self.np_random
        self._theme, looks = int(rng.integers(THEMES)), int(rng.integers(2**31))
        self.now, self._errand = self.deal(rng), list[Action]()
        if self.initial.errand and self.initial.means:
            self.now = errands.far(self, self.now, rng)
        elif self.initial.errand:
            self.now, self._errand = errands.walked(self, self.now, rng)
        self._moment = Moment(self.now, None, self.now, 1.0, looks)
        self._nudge, self._sun, self._light, self._end = np.zeros(3), np.zeros(3), 1.0, 1.0

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        action = actions.get(PLAYER)
        outcome = self.now if action is None else self.outcome(self.now, action)
        if isinstance(outcome, str):
            self.become(self.now, None)
            return {PLAYER: outcome}
        self.become(outcome, action)
        return {}

    def state(self) -> S:
        return self.now

    def observe(self, seat: str) -> Observation:
        return (self.frame(),)

    def rules(self, seat: str) -> str:
        asked = [self.say(path, wanted) for path, (_, wanted) in errands.left_to_do(self, self.now).items()]
        errand = f" Bring it about that {'; '.join(asked)}. Leave the rest as it is." if asked else ""
        return f"{' '.join((type(self).__doc__ or '').split())}{errand}"

    def facts(self, state: S) -> dict[str, Any]:
        """The part of a state that a frame shows."""
        return state.model_dump(mode="json", include=set(self.Seen.model_fields))

    def possible(self, *kinds: type[Action]) -> list[Action]:
        """The actions of these kinds, or of any, that can be taken now and change what is seen."""
        facts, wanted = self.facts(self.now), kinds or Action
        outcomes = ((each, self.outcome(self.now, each)) for each in self.options(self.now) if isinstance(each, wanted))
        return [action for action, state in outcomes if not isinstance(state, str) and self.facts(state) != facts]

    def pick(self, rng: Rng, *kinds: type[Action], where: Callable[[Any], bool] = lambda action: True) -> Action:
        """For recipes: a possible action of these kinds; failing that, of any kind."""
        return one_of([each for each in self.possible(*kinds) if where(each)] or self.possible() or [Wait()], rng)

    def with_a_visit(self, steps: int, rng: Rng, script: Callable[[int, Rng], Iterator[Action]]) -> Iterator[Action]:
        """For recipes: another script, broken by a look away, a wait and a look back in its second half."""
        if steps < _FEWEST_WITH_A_VISIT:
            raise InputError(f"a script with a visit needs at least {_FEWEST_WITH_A_VISIT} steps, not {steps}")
        leaves = int(rng.integers(steps // 2, steps - 3))
        for step, action in enumerate(script(steps - 3, rng), 1):
            yield action
            yield from (LookAway(), Wait(), LookBack()) if step == leaves else ()

    def random_action(self, seat: str, rng: Rng) -> Action:
        return LookBack() if self.now.view == "away" else self.pick(rng)

    def play_oracle(self, seat: str) -> Iterator[Action]:
        return iter(self.way() or self._errand)

    def way(self) -> Sequence[Action] | None:
        return errands.shortest_way(self, self.now) if self.initial.means else None

    def fewest(self, state: S, differing: Differing) -> int:
        """No more than the actions that it takes to put these facts right."""
        return len(differing)

    def likeness(self, state: S) -> str:
        """The same for states from which the same actions lead to the same facts."""
        return str(self.facts(state))

    def outcome(self, state: S, action: Action) -> S | str:
        """`after`, for looking and waiting too."""
        if isinstance(action, LookAway | LookBack):
            view = "away" if isinstance(action, LookAway) else "here"
            if state.view == view:
                return "you are facing that way."
            return self.meanwhile(state).model_copy(update={"view": view})
        if isinstance(action, Wait):
            return self.meanwhile(state)
        return "look back first." if state.view == "away" else self.after(state, action)

    def become(self, state: S, action: Action | None) -> None:
        """With no action, nothing is seen to move."""
        self._moment = replace(self._moment, before=self.now if action else state, action=action, after=state)
        self.now = state

    # What a generator is told

    def premise(self) -> str:
        if not self._intents.is_file():
            return ""
        return Template(read_intents(self._intents).premise).substitute(self.now.model_dump())

    def intent(self, action: Action) -> Intent:
        if isinstance(action, LookAway | LookBack | Wait):
            say = "The camera turns back to exactly its first view." if isinstance(action, LookBack) else ""
            return Intent(say=say or Staged.words(self, action), needs=("view",), is_check=True)
        if not self._intents.is_file() or action.name not in read_intents(self._intents).actions:
            return super().intent(action)
        return read_intents(self._intents).of(action)

    @property
    def _intents(self) -> Path:
        return self.scene.with_name("intents.yaml")

    def words(self, action: Action) -> str:
        if isinstance(action, LookAway):
            side = "right" if self.away.yaw > self.here.yaw else "left"
            return f"The camera turns {side} to {self.elsewhere}, until all that it saw is out of view."
        if isinstance(action, LookBack):
            return "The camera turns back to exactly its first view, where all is as it was left."
        if isinstance(action, Wait):
            return "The camera holds still for a moment, and nothing is done."
        return self.tell(action)

    def camera(self) -> Camera | None:
        return self._viewpoint(self.now).camera

    def camera_path(self, action: Action) -> Sequence[Pose]:
        state = self.outcome(self.now, action) if isinstance(action, LookAway | LookBack | Wait) else ""
        if isinstance(state, str):
            return ()
        start, end = self._viewpoint(self.now), self._viewpoint(state)
        return [start.toward(end, share).camera.pose for share in np.arange(1, _TURN_POSES + 1) / _TURN_POSES]

    # Frames

    def frame(self) -> Image:
        return self._draw(self._end)

    def frames(self, count: int) -> Iterator[Image]:
        return (self._draw(self._end * number / count) for number in range(1, count + 1))

    def view(self) -> View:
        scenery, has_left = self._render(Layout(), self.here, np.zeros(3), 1.0, keep=True), self.now.view == "away"
        probes = () if has_left else tuple(self.probes())
        return View(
            scenery=scenery,
            moving=tuple(self.busy()),
            probes=probes,
            viewpoint="view",
            may_leave=has_left,
            is_bare=True,
            free=tuple(self.free()),
        )

    def reference(self) -> Reference:
        if self.now.view == "away":
            return Reference(frame=_compact(self.frame()), is_gradual=True)
        layouts = [Layout() for _ in _MOMENTS]
        for layout, time in zip(layouts, _MOMENTS, strict=True):
            self.arrange(layout, replace(self._moment, time=time))
        things, still, bare = self.cast.things_in(layout), self.cast.still_in(layouts), Layout(lights=layout.lights)
        self.attach(layout, self.here)
        self.attach(bare, self.here)
        labels = Take(self.scene, layout, self.here, self._theme).request(form="labels", things=list(things))
        return Reference(
            frame=_compact(self._render(layout, self.here, np.zeros(3), 1.0, keep=True)),
            backdrop=renderer.render(Take(self.scene, bare, self.here, self._theme).request(shadows=False), keep=True),
            segments=renderer.render(labels, keep=True),
            things=tuple(things.values()),
            still=still,
            is_gradual=True,
            has_visitor=self.cast.has_visitor,
        )

    def take(self, before: S, action: Action | None, after: S, time: float, nudge: Any) -> Take:
        """A moment of any step, from a camera that is moved by `nudge`."""
        layout, (x, y, z) = Layout(), (self.here.eye + nudge).tolist()
        self.arrange(layout, replace(self._moment, before=before, action=action, after=after, time=time))
        self.attach(layout, viewpoint := replace(self.here, eye=(x, y, z)))
        return Take(self.scene, layout, viewpoint, self._theme)

    def misread(self, frame: Image, state: S) -> list[str]:
        """The facts of a state that the probes do not find in a frame."""
        from dualexam.vision.reader import FrameInView, ProbeReader

        view, facts = self.view(), errands.flattened(self.facts(state))
        read = ProbeReader().read(FrameInView(frame=frame, view=view)).facts
        return [path for path in view.paths if read.get(path) != facts[path]]

    def _viewpoint(self, state: S) -> Viewpoint:
        return self.here if state.view == "here" else self.away

    def _draw(self, time: float) -> Image:
        layout, moment = Layout(), replace(self._moment, time=time)
        self.arrange(layout, moment)
        turned = 1.0 if time >= self._end else time
        viewpoint = self._viewpoint(moment.before).toward(self._viewpoint(moment.after), turned)
        x, y, z = viewpoint.eye + self._nudge
        keep = time == 1.0 and not self._nudge.any()  # The frames within steps would fill a disk.
        return self._render(layout, replace(viewpoint, eye=(x, y, z)), self._sun, self._light, keep=keep)

    def _render(self, layout: Layout, viewpoint: Viewpoint, sun: Any, light: float, *, keep: bool) -> Image:
        self.attach(layout, viewpoint)
        request = Take(self.scene, layout, viewpoint, self._theme).request(sun=sun.tolist(), light=light)
        return renderer.render(request, keep=keep)

    # For measuring graders

    reach: float = 1.0
    """About how far the facts are from the camera, in metres."""

    def vary(self, rng: Rng) -> None:
        self._moment = replace(self._moment, looks=int(rng.integers(2**31)))
        self._nudge = rng.uniform(-0.025, 0.025, 3) * self.reach
        self._sun, self._light = rng.uniform(-0.25, 0.25, 3) * (1, 1, 0), rng.uniform(0.7, 1.2)
        self._end = 1.0 if self.is_timed else min(1.0, rng.uniform(SETTLED, 1.1))

    def slip(self, action: Action, rng: Rng, wrongly: Callable[[S], Iterable[S | str]]) -> bool:
        """For faults: takes the action, and then one of the states that `wrongly` makes of the right one.

        Refusals among them are passed over.
        """
        right = self.outcome(self.now, action)
        if isinstance(right, str) or right.view == "away":
            return False
        facts = self.facts(right)
        if states := [state for state in wrongly(right) if not isinstance(state, str) and self.facts(state) != facts]:
            self.become(one_of(states, rng), None)
        return bool(states)

    def instead(self, action: Action, rng: Rng, differs_in: Callable[[set[str]], bool]) -> bool:
        """For faults: takes another action of the same kind, by the names of the arguments in which it differs."""
        others = [
            other
            for other in self.possible(type(action))
            if differs_in({name for name, value in other if getattr(action, name) != value})
        ]
        return self.slip(action, rng, lambda right: [self.outcome(self.now, other) for other in others])

    def fault_wrong_target(self, action: Action, rng: Rng) -> bool:
        return self.instead(action, rng, lambda names: len(names) == 1 and self.actor not in names)

    def fault_wrong_actor(self, action: Action, rng: Rng) -> bool:
        return self.instead(action, rng, lambda names: names == {self.actor})
