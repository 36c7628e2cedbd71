"""The base of an environment whose world is one frozen state, and whose frames are that state posed on a stage."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from string import Template
from typing import Any, ClassVar, Generic, Literal, TypeVar

import numpy as np
from pydantic import Field, JsonValue

from dualexam.core import PLAYER, Action, Camera, Frozen, Image, Intent, Observation, Pose, Shadow, View
from dualexam.core.intents import read_intents
from dualexam.core.probes import Box, Probe

from . import renderer
from .layout import Layout
from .moment import SETTLED, Moment
from .search import shortest
from .takes import Take
from .viewpoint import Viewpoint

T = TypeVar("T")
Rng = np.random.Generator
Differing = Mapping[str, tuple[Any, Any]]
"""By path: what a fact is, and what it should be."""
THEMES = 3
_TURN_POSES = 8
_WALKS = 6


class LookAway(Action):
    """Turn away, to the other side of the place."""


class LookBack(Action):
    """Turn back to the first view."""


class Wait(Action):
    """Do nothing for a moment."""


class StagedInitial(Frozen):
    errand: int = Field(default=0, ge=0, le=30, description="For an agent: so many actions lead to `state.wanted`.")
    means: tuple[str, ...] = Field(default=(), description="The actions that an errand is run with, by a shortest way.")


class Situation(Frozen):
    """The base of `Seen`."""

    view: Literal["here", "away"] = "here"


S = TypeVar("S", bound=Situation)


class Staged(Shadow, Generic[S]):
    """`State` extends `Seen`, and has `wanted: dict[str, Any] = {}`, which an errand fills with the facts to reach."""

    scene: Path
    caches = True
    elsewhere: ClassVar[str]
    """What the camera turns to, in words."""
    actor: ClassVar[str | None] = None
    """The argument of an action that says who takes it."""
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
        if self.initial.errand:
            (self._set_far_errand if self.initial.means else self._set_errand)(rng)
        self._moment = Moment(self.now, None, self.now, 1.0, looks)
        self._nudge, self._sun, self._light, self._end = np.zeros(3), np.zeros(3), 1.0, 1.0

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        action = actions.get(PLAYER)
        outcome = self.now if action is None else self._outcome(self.now, action)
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
        wanted, now = _flat(getattr(self.now, "wanted", {})), _flat(self.facts(self.now))
        differing = [self.say(path, value) for path, value in wanted.items() if value != now[path]]
        errand = f" Bring it about that {'; '.join(differing)}. Leave the rest as it is." if differing else ""
        return f"{' '.join((type(self).__doc__ or '').split())}{errand}"

    def facts(self, state: S) -> dict[str, Any]:
        """The part of a state that a frame shows."""
        return state.model_dump(mode="json", include=set(self.Seen.model_fields))

    def possible(self, *kinds: type[Action]) -> list[Action]:
        """The actions of these kinds, or of any, that can be taken now and change what is seen."""
        wanted, facts = (
            (each for each in self.options(self.now) if isinstance(each, kinds or Action)),
            self.facts(self.now),
        )
        outcomes = ((action, self._outcome(self.now, action)) for action in wanted)
        return [action for action, state in outcomes if not isinstance(state, str) and self.facts(state) != facts]

    def pick(self, rng: Rng, *kinds: type[Action], where: Callable[[Any], bool] = lambda action: True) -> Action:
        """For recipes: a possible action of these kinds; failing that, of any kind."""
        return one_of([each for each in self.possible(*kinds) if where(each)] or self.possible() or [Wait()], rng)

    def with_a_visit(self, steps: int, rng: Rng, script: Callable[[int, Rng], Iterator[Action]]) -> Iterator[Action]:
        """For recipes: another script, broken by a look away, a wait and a look back in its second half."""
        leaves = int(rng.integers(steps // 2, steps - 3))
        for step, action in enumerate(script(steps - 3, rng), 1):
            yield action
            yield from (LookAway(), Wait(), LookBack()) if step == leaves else ()

    def random_action(self, seat: str, rng: Rng) -> Action:
        return LookBack() if self.now.view == "away" else self.pick(rng)

    def play_oracle(self, seat: str) -> Iterator[Action]:
        return iter(self.way() or self._errand)

    def way(self) -> Sequence[Action] | None:
        if not self.initial.means:
            return None
        wanted = _flat(getattr(self.now, "wanted", {}))

        def least(state: S) -> int:
            now = _flat(self.facts(state))
            differing = {path: (now[path], value) for path, value in wanted.items() if now[path] != value}
            return max(self.fewest(state, differing), 1) if differing else 0

        return shortest(self.now, self._onward, least, self.likeness)

    def fewest(self, state: S, differing: Differing) -> int:
        """No more than the actions that it takes to put these facts right."""
        return len(differing)

    def likeness(self, state: S) -> str:
        """The same for states from which the same actions lead to the same facts."""
        return str(self.facts(state))

    def _onward(self, state: S) -> Iterator[tuple[Action, S]]:
        """By the errand's means."""
        for action in (*self.options(state), Wait(), LookBack()):
            if action.name in self.initial.means and not isinstance(outcome := self._outcome(state, action), str):
                yield action, outcome

    def _outcome(self, state: S, action: Action) -> S | str:
        if isinstance(action, LookAway | LookBack):
            view = "away" if isinstance(action, LookAway) else "here"
            return (
                "you are facing that way."
                if state.view == view
                else self.meanwhile(state).model_copy(update={"view": view})
            )
        if isinstance(action, Wait):
            return self.meanwhile(state)
        return "look back first." if state.view == "away" else self.after(state, action)

    def become(self, state: S, action: Action | None) -> None:
        """With no action, nothing is seen to move."""
        self._moment = replace(self._moment, before=self.now if action else state, action=action, after=state)
        self.now = state

    def _set_errand(self, rng: Rng) -> None:
        """A walk that never comes back to what was seen before."""
        start, seen = self.now, [self.facts(self.now)]
        for _ in range(self.initial.errand):
            steps = [(action, self.after(self.now, action)) for action in self.possible()]
            if fresh := [
                (a, state) for a, state in steps if not isinstance(state, str) and self.facts(state) not in seen
            ]:
                action, self.now = one_of(fresh, rng)
                self._errand.append(action)
                seen.append(self.facts(self.now))
        self.now = start.model_copy(update={"wanted": seen[-1]})

    def _set_far_errand(self, rng: Rng) -> None:
        """Of a few walks, the one whose end is furthest by the shortest way."""
        start, best = self.now, (-1, self.now)
        for _ in range(_WALKS):
            self.now = start.model_copy(update={"wanted": self._walk(start, rng)})
            best = max(best, (len(self.way() or ()), self.now), key=lambda each: each[0])
            if best[0] == self.initial.errand:
                break
        self.now = best[1]

    def _walk(self, start: S, rng: Rng) -> dict[str, Any]:
        """It makes away from the start, and tries each kind of action as often."""
        state = start
        first, seen = _flat(self.facts(start)), [self.facts(start)]

        def distance(state: S) -> int:
            facts = _flat(self.facts(state))
            return self.fewest(start, {path: (old, facts[path]) for path, old in first.items() if old != facts[path]})

        for _ in range(self.initial.errand):
            fresh = [(action, after) for action, after in self._onward(state) if self.facts(after) not in seen]
            if steps := [step for step in fresh if distance(step[1]) > distance(state)] or fresh:
                kind = one_of(sorted({action.name for action, _ in steps}), rng)
                state = one_of([after for action, after in steps if action.name == kind], rng)
                seen.append(self.facts(state))
        return seen[-1]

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
        return (
            "The camera holds still for a moment, and nothing is done."
            if isinstance(action, Wait)
            else self.tell(action)
        )

    def camera(self) -> Camera | None:
        return self._viewpoint(self.now).camera

    def camera_path(self, action: Action) -> Sequence[Pose]:
        state = self._outcome(self.now, action) if isinstance(action, LookAway | LookBack | Wait) else ""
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
        return View(scenery=scenery, moving=tuple(self.busy()), probes=probes, viewpoint="view", may_leave=has_left)

    def take(self, before: S, action: Action | None, after: S, time: float, nudge: Any) -> Take:
        """A moment of any step, from a camera that is moved by `nudge`."""
        layout, (x, y, z) = Layout(), (self.here.eye + nudge).tolist()
        self.arrange(layout, replace(self._moment, before=before, action=action, after=after, time=time))
        self.attach(layout, viewpoint := replace(self.here, eye=(x, y, z)))
        return Take(self.scene, layout, viewpoint, self._theme)

    def misread(self, frame: Image, state: S) -> list[str]:
        """The facts of a state that the probes do not find in a frame."""
        from dualexam.vision.reader import FrameInView, ProbeReader

        view, facts = self.view(), _flat(self.facts(state))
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
        stage = {"scene": str(self.scene), "theme": self._theme, "sun": sun.tolist(), "light": light}
        return renderer.render(renderer.request_for(layout=asdict(layout), **viewpoint.request, **stage), keep=keep)

    # For measuring graders

    reach: float = 1.0
    """About how far the facts are from the camera, in metres."""

    def vary(self, rng: Rng) -> None:
        self._moment = replace(self._moment, looks=int(rng.integers(2**31)))
        self._nudge = rng.uniform(-0.025, 0.025, 3) * self.reach
        self._sun, self._light = rng.uniform(-0.25, 0.25, 3) * (1, 1, 0), rng.uniform(0.7, 1.2)
        self._end = 1.0 if self.is_timed else min(1.0, rng.uniform(SETTLED, 1.1))

    def slip(self, action: Action, rng: Rng, wrongly: Callable[[S], Iterable[S]]) -> bool:
        """For faults: takes the action, and then one of the states that `wrongly` makes of the right one."""
        right = self._outcome(self.now, action)
        if isinstance(right, str) or right.view == "away":
            return False
        if states := [state for state in wrongly(right) if self.facts(state) != self.facts(right)]:
            self.become(one_of(states, rng), None)
        return bool(states)

    def instead(self, action: Action, rng: Rng, differs_in: Callable[[set[str]], bool]) -> bool:
        """For faults: takes another action of the same kind, by the names of the arguments in which it differs."""
        others = [
            other
            for other in self.possible(type(action))
            if differs_in({name for name, value in other if getattr(action, name) != value})
        ]
        before = self.now
        outcomes = [self._outcome(before, other) for other in others]
        return self.slip(action, rng, lambda right: [state for state in outcomes if not isinstance(state, str)])

    def fault_wrong_target(self, action: Action, rng: Rng) -> bool:
        return self.instead(action, rng, lambda names: len(names) == 1 and self.actor not in names)

    def fault_wrong_actor(self, action: Action, rng: Rng) -> bool:
        return self.instead(action, rng, lambda names: names == {self.actor})


def one_of(options: Sequence[T], rng: Rng) -> T:
    return options[int(rng.integers(len(options)))]


def _flat(facts: Mapping[str, JsonValue], prefix: str = "") -> dict[str, JsonValue]:
    flat: dict[str, JsonValue] = {}
    for name, value in facts.items():
        flat |= _flat(value, f"{prefix}{name}.") if isinstance(value, dict) else {prefix + name: value}
    return flat
