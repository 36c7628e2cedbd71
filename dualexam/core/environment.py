"""What an environment is: a seeded world that takes actions and gives observations.

An environment holds only the mechanics. What counts as success is written in the specs.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, Protocol, runtime_checkable

import gymnasium
import numpy as np
from gymnasium import Space
from numpy.typing import NDArray
from pydantic import BaseModel, JsonValue

from .actions import Action, Finish, as_numbers
from .base import Frozen, JsonObject
from .camera import Camera, Pose, Vector
from .observations import Clip, Image, Observation, Text
from .probes import Reference, View

PLAYER = "player"
"""The name of the seat in an environment that has only one. A seat is one agent's place in an episode."""

Facts = Mapping[str, JsonValue]
"""The values of facts, by their paths in the state."""

Observations = dict[str, Observation]
"""One observation for each seat."""

Memory = Literal["whole", "forgetful", "new-room"]
"""How a control of the revisit suite remembers the places that it has shown."""


class Sharing(NamedTuple):
    """What a case knows about its cluster, when several cases share one world."""

    seed: int
    """A seed that is the same for all cases of the cluster."""
    place: int
    """The case's index in the cluster, from 0."""
    size: int
    """The number of cases in the cluster."""
    number: int = 0
    """The cluster's index in its spec, from 0."""


class Environment(gymnasium.Env[Observations, Mapping[str, Action]], ABC):
    """A seeded world. Its module must import without its simulator, so that specs load on any machine.

    Besides the methods below, each method `play_NAME(seat)` that yields actions is a scripted policy, called a play.
    `play_oracle` must solve every case. `dualexam cases check` uses the other plays to try shortcuts and break rules.
    """

    version: ClassVar[int]
    """Raise it whenever the same seed and actions could give another episode. It is part of each case's hash."""
    replay: ClassVar[Literal["exact", "same_machine", "none"]] = "exact"
    """Whether the same seed and actions repeat an episode on any machine, only on the same one, or not at all."""
    Initial: ClassVar[type[BaseModel]] = Frozen
    """The type of a spec's `initial`."""
    State: ClassVar[type[BaseModel]]
    """The type of `state` in conditions."""
    Findings: ClassVar[type[BaseModel] | None] = None
    """The type of `findings` in conditions, which `examine` returns."""
    action_sets: ClassVar[Mapping[str, tuple[type[Action], ...]]] = {"default": ()}
    """The sets of actions that a spec can choose from, by name."""
    finish: ClassVar[type[Finish]] = Finish
    """The action that ends a seat's task. A subclass of `Finish` may give `answer` a type."""
    plain_reply: ClassVar[type[Action] | None] = None
    """The action that a reply in plain text stands for, with the text as its one argument.

    If it is set, a chat model is offered no tools, and is told only the rules, the observations and the instruction.
    """

    has_oracle: ClassVar[bool] = True
    """Whether `play_oracle` solves the cases. Only a wrapper of third-party environments may lack an oracle."""
    has_seeds: ClassVar[bool] = True
    """Whether another seed gives another case. If not, its cases have no private split."""
    runs_named_code: ClassVar[bool] = False
    """Whether `initial` can name a module or a file to run. If so, an untrusted spec must not be started."""
    needs: ClassVar[tuple[str, ...]] = ()
    """The marks (Dask resources) that a cluster's worker needs to run it, such as `browser`, `desktop` or `GPU`."""
    caches: ClassVar[bool] = False
    """Whether it keeps its renders on disk, so that `dualexam prepare` can render them in advance."""
    has_own_timeouts: ClassVar[bool] = False
    """Whether `launch` and `files` stop themselves if they hang. Their time is then off the episode's clock."""
    likely_steps: ClassVar[int | None] = None
    """The number of steps that a dry run assumes, where it would be too slow to play a case."""

    seats: tuple[str, ...] = (PLAYER,)
    terminated: bool = False
    """Whether the world has reached a final state. `apply` sets it."""
    sharing: Sharing | None = None
    """The case's place in its cluster. It is set before `begin`, if the spec has `per_cluster`."""
    row: JsonObject | None = None
    """The case's cells by column. It is set before `begin`, if the spec has a `dataset`."""

    def __init__(self, initial: Any = None, action_set: str = "default") -> None:
        self.initial: Any = self.Initial() if initial is None else initial
        self.action_set = action_set
        self.observation_space = ObservationSpace()
        self.action_space = ActionSpace(lambda rng: {seat: self.random_action(seat, rng) for seat in self.due()})

    @classmethod
    def for_spec(cls, initial: JsonObject, beside: Path) -> "type[Environment]":
        """Return the class to use for a spec: a subclass, if actions or plays depend on the spec's `initial`.

        `initial` has not been validated yet, and `beside` is the spec's folder. This is called often, so keep it fast.
        """
        return cls

    @classmethod
    def data_files(cls, initial: JsonObject, beside: Path) -> Sequence[Path | str]:
        """Return the files or folders that a spec's cases depend on, absolute or relative to the spec's folder.

        Their contents are part of each case's hash, so a run is never resumed over, or compared with, other data.
        """
        return ()

    @classmethod
    def packages(cls, initial: JsonObject) -> Sequence[str]:
        """Return the installed distributions whose versions are part of each case's hash."""
        return ()

    @classmethod
    def missing(cls) -> list[str]:
        """Return what this machine lacks to run the environment, each with the command that installs it."""
        return []

    @classmethod
    def describe(cls, initial: JsonObject) -> Mapping[str, str]:
        """Return lines for `dualexam cases show`, by label. They are shown in place of `initial`, and start nothing."""
        return {}

    @classmethod
    def offers(cls, kind: Literal["play", "recipe", "fault"]) -> dict[str, str]:
        """Return the method names of the plays, recipes or faults, keyed by the names that specs use for them."""
        methods = [name for name in dir(cls) if name.startswith(f"{kind}_")]
        return {name.removeprefix(f"{kind}_").replace("_", "-"): name for name in methods}

    @abstractmethod
    def begin(self) -> None:
        """Build the initial condition from `self.initial` and `self.np_random`."""

    @abstractmethod
    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        """Take one joint action, and return a message for each seat whose action was refused.

        A seat that made no valid action is absent from `actions`.
        """

    @abstractmethod
    def observe(self, seat: str) -> Observation:
        """Return what a seat sees now."""

    @abstractmethod
    def state(self) -> BaseModel:
        """Return the true state, as an instance of `State`. Agents never see it."""

    @abstractmethod
    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        """Return a random action for a seat, drawn with `rng`."""

    @abstractmethod
    def play_oracle(self, seat: str) -> Iterator[Action]:
        """Yield actions that solve the case.

        Each action is applied before the next is asked for. The seat finishes when the actions run out.
        """

    def launch(self) -> None:
        """Start what only a played episode needs, such as a container. It is called after `begin`."""

    def rules(self, seat: str) -> str:
        """Return what an agent is told about this world, before the spec's instruction."""
        return ""

    def due(self) -> tuple[str, ...]:
        """Return the seats that move in the next step."""
        return self.seats

    def files(self) -> Mapping[str, bytes]:
        """Return the files that the episode leaves as evidence, by name."""
        return {}

    def examine(self, files: Mapping[str, bytes]) -> BaseModel:
        """Measure the files that an episode of this case left, such as by running hidden tests, and return `Findings`.

        It is called on an environment that has just been started.
        """
        raise NotImplementedError

    def unfair(self) -> list[str]:
        """Return the reasons why this case cannot be solved from what an agent is shown, or none if it can.

        It is called on an environment that has just been started.
        """
        return []

    def difficulty(self) -> float | None:
        """Return the solver's measure of how hard this case is, in any unit, or None if it has no such measure.

        It is called on an environment that has just been started. In a family with levels, it must grow with the level.
        """
        return None

    def __exit__(self, *raised: Any) -> Literal[False]:
        self.close()
        return False

    def start(self, seed: int | None) -> None:
        """Reset the environment to its initial condition for a seed. Unlike `reset`, it renders nothing."""
        super().reset(seed=seed)
        self.terminated = False
        self.begin()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        self.start(seed)
        return {seat: self.observe(seat) for seat in self.seats}, {}

    def step(self, action: Mapping[str, Action]) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        refused = self.apply({seat: chosen for seat, chosen in action.items() if not isinstance(chosen, Finish)})
        observations = {seat: self.observe(seat) for seat in self.seats}
        return observations, 0.0, self.terminated, False, {"refused": dict(refused)}


class ObservationSpace(Space[dict[str, Observation]]):
    """The Gymnasium space of observations: a sequence of text, images and clips for each seat."""

    def contains(self, x: Any) -> bool:
        return isinstance(x, dict) and all(
            isinstance(parts, tuple | list) and all(isinstance(part, Text | Image | Clip) for part in parts)
            for parts in x.values()
        )


class ActionSpace(Space[Mapping[str, Action]]):
    """The Gymnasium space of joint actions: one `Action` for each seat that moves."""

    def __init__(self, draw: Callable[[np.random.Generator], Mapping[str, Action]]) -> None:
        super().__init__()
        self._draw = draw

    def sample(self, mask: Any | None = None, probability: Any | None = None) -> Mapping[str, Action]:
        return self._draw(self.np_random)

    def contains(self, x: Any) -> bool:
        return isinstance(x, Mapping) and all(isinstance(action, Action) for action in x.values())


class Intent(Frozen):
    """What an agent means to do with an action, in the pilot.

    Facts are named by globs over their paths. `cups.*=mat` names only those that have that value.
    """

    say: str = ""
    """The words that a generator is told."""
    about: tuple[str, ...] = ()
    """The facts that the action acts on."""
    needs: tuple[str, ...] = ()
    """The other facts that its outcome depends on."""
    is_check: bool = False
    """Whether the action only looks again, or waits."""


class Shadow(Environment):
    """A one-seat environment that takes the same actions as a generator, unseen, to say what should have happened.

    A method `recipe_NAME(steps, rng)` that yields actions is a script that specs can ask for.

    A method `fault_NAME(action, rng)` is called in place of `apply`. It takes the action wrongly, so that the frame
    differs from the true one in a single, smallest fact, and returns False where it cannot. `dualexam audit graders`
    shows such frames to the grader.
    """

    Seen: ClassVar[type[BaseModel]]
    """The part of `State` that probes read. It is the type of `state` in a world-model spec."""
    numbers_show_state: ClassVar[bool] = False
    """Whether `numbers` depends on the true state. If so, an agent's actions reach a generator only as words."""

    @abstractmethod
    def frame(self) -> Image:
        """Return the true frame of the current step."""

    @abstractmethod
    def view(self) -> View | None:
        """Return the probes for the current step, or None if nothing can be read."""

    def reference(self) -> Reference:
        """Return how the current step truly looks. Override it to say where the objects are in the true frame."""
        return Reference(frame=self.frame())

    @abstractmethod
    def words(self, action: Action) -> str:
        """Return a prompt that describes an action and says nothing of its result. The action is not yet applied."""

    def uncovers(self, action: Action) -> str:
        """Return what an action will reveal that a generator cannot know. Scripts add it to the prompt.

        The action is not yet applied.
        """
        return ""

    def say(self, path: str, value: JsonValue) -> str:
        """Return a fact that probes read, in words that a judge can check, such as `cell C4 shows a flag`."""
        return f"{path} is {value}"

    def premise(self) -> str:
        """Return the text that follows the action in each prompt of the pilot.

        It is called once, at the start. It holds the rules of the world, and never the task.
        """
        return ""

    def intent(self, action: Action) -> Intent:
        """Return what an agent means by an action in the pilot. Override it if `words` uses the state."""
        return Intent(say=self.words(action))

    def way(self) -> Sequence[Action] | None:
        """Return a shortest sequence of actions from here to the goal, or None if it is not known.

        The pilot uses it.
        """
        return None

    def vary(self, rng: np.random.Generator) -> None:
        """Render the same facts from now on as a generator fairly might: with other light, poses and placement."""

    def controls(self, action: Action) -> JsonObject:
        """Return an action as key presses or pointer input. The action is not yet applied."""
        return {}

    def numbers(self, action: Action) -> dict[str, float]:
        """Return an action as numbers, or nothing if they cannot express it. The action is not yet applied.

        Override it to add whatever else fixes the outcome, and is not shown by the first frame.
        """
        return as_numbers(action, self.action_sets[self.action_set])

    def depth(self) -> NDArray[np.float32] | None:
        """Return the depth of each pixel of `frame()` along the camera's axis, in metres, or None for a screen."""
        return None

    def camera(self) -> Camera | None:
        """Return the camera that takes `frame()`, in any world axes, or None for a screen."""
        return None

    def camera_path(self, action: Action) -> Sequence[Pose]:
        """Return the camera's poses during an action that only moves or holds it, at even times up to the action's end.

        The action is not yet applied. Such a step needs no text prompt. For any other action, return no poses: the
        camera is then taken to move by the shortest path to where it is found afterwards.
        """
        return ()

    def frames(self, count: int) -> Iterator[Image]:
        """Yield true frames at even times during the last action, ending with `frame()`.

        By default they are all equal.
        """
        return iter([self.frame()] * count)


class Landmark(Frozen):
    """The bounding box of an object that does not move, in the axes of the episode's first camera."""

    middle: Vector
    half: Vector
    """Half the box's size along each axis."""


class Surveyed(Frozen):
    """A base for a shadow's `State`. Its landmarks help the revisit suite to read the identity and state of objects."""

    landmarks: tuple[Landmark, ...]


@runtime_checkable
class Filmable(Protocol):
    """A shadow that the controls of the revisit suite can render as a clip."""

    def film(self, legs: Sequence[tuple[Action, int]], fps: float, *, reach: float, memory: Memory) -> Clip:
        """Render a clip from the shadow's start: the first frame, and then the given number of frames for each action.

        `reach` is the share of each action's movement that is really made.
        """
