"""The reference environment: mechanics only. What counts as success is in the specs.

The reference environment: mechanics only. What counts as success is in the specs.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, Protocol, runtime_checkable

import gymnasium
import numpy as np
from gymnasium import Space
from pydantic import BaseModel, JsonValue

from .actions import Action, Finish
from .base import Frozen, JsonObject
from .camera import Camera, Pose, Vector
from .observations import Clip, Image, Observation, Text
from .probes import Reference, View


class ObservationSpace(Space[dict[str, Observation]]):
    def contains(self, x: Any) -> bool:
        return isinstance(x, dict) and all(
            isinstance(parts, tuple | list) and all(isinstance(part, Text | Image | Clip) for part in parts)
            for parts in x.values()
        )


class ActionSpace(Space[Mapping[str, Action]]):
    def __init__(self, draw: Callable[[np.random.Generator], Mapping[str, Action]]) -> None:
        super().__init__()
        self._draw = draw

    def sample(self, mask: Any | None = None, probability: Any | None = None) -> Mapping[str, Action]:
        return self._draw(self.np_random)

    def contains(self, x: Any) -> bool:
        return isinstance(x, Mapping) and all(isinstance(action, Action) for action in x.values())


Facts = Mapping[str, JsonValue]


class Intent(Frozen):
    """Facts are named by globs over their paths. `cups.*=mat` names only those that have that value."""

    say: str = ""
    """What a generator is told."""
    about: tuple[str, ...] = ()
    """The facts that it acts on."""
    needs: tuple[str, ...] = ()
    """Other facts that its outcome depends on."""
    is_check: bool = False
    """Whether it only looks again, or waits."""


PLAYER = "player"
"""The seat of a one-seat environment."""

Observations = dict[str, Observation]


class Sharing(NamedTuple):
    """What a case knows of the others in its cluster."""

    seed: int
    """The same for them all."""
    place: int
    """From 0."""
    size: int
    number: int = 0
    """The cluster's place in its spec, from 0."""


class Environment(gymnasium.Env[Observations, Mapping[str, Action]], ABC):
    """A seeded world. Its module must import without its simulator, so that specs load anywhere.

    Besides the methods below, a method `play_NAME(seat)` that yields actions is a way of playing.
    `play_oracle` must solve every case; `dualexam cases check` uses the others to try shortcuts and break rules.
    """

    version: ClassVar[int]
    replay: ClassVar[Literal["exact", "same_machine", "none"]] = "exact"
    Initial: ClassVar[type[BaseModel]] = Frozen
    """The type of a spec's `initial`."""
    State: ClassVar[type[BaseModel]]
    """The type of `state` in conditions."""
    Findings: ClassVar[type[BaseModel] | None] = None
    """The type of `findings` in conditions, which `examine` gives."""
    action_sets: ClassVar[Mapping[str, tuple[type[Action], ...]]] = {"default": ()}
    finish: ClassVar[type[Finish]] = Finish
    """A subclass may give `answer` a type."""

    has_oracle: ClassVar[bool] = True
    """Only a wrapper of others' environments may lack one."""
    runs_named_code: ClassVar[bool] = False
    """Whether `initial` can name a module or a file to run, so that a stranger's spec must not be started."""
    needs: ClassVar[tuple[str, ...]] = ()
    """The marks that a cluster's worker must have to take it, such as `browser`, `desktop` or `GPU`."""
    caches: ClassVar[bool] = False
    """Whether it keeps its renders on disk, so that `dualexam prepare` can draw them beforehand."""

    seats: tuple[str, ...] = (PLAYER,)
    terminated: bool = False
    sharing: Sharing | None = None
    """Set before `begin`, if the spec has `per_cluster`."""

    def __init__(self, initial: Any = None, action_set: str = "default") -> None:
        self.initial: Any = self.Initial() if initial is None else initial
        self.action_set = action_set
        self.observation_space = ObservationSpace()
        self.action_space = ActionSpace(lambda rng: {seat: self.random_action(seat, rng) for seat in self.due()})

    @classmethod
    def for_spec(cls, initial: JsonObject, beside: Path) -> "type[Environment]":
        """A subclass, where actions or plays depend on the spec's unchecked `initial`. It is asked for often."""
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
        """What this machine lacks, each with the command that installs it."""
        return []

    @classmethod
    def offers(cls, kind: Literal["play", "recipe", "fault"]) -> dict[str, str]:
        """The methods of one kind, by the names that specs use for them."""
        methods = [name for name in dir(cls) if name.startswith(f"{kind}_")]
        return {name.removeprefix(f"{kind}_").replace("_", "-"): name for name in methods}

    @abstractmethod
    def begin(self) -> None:
        """Builds the initial condition from `self.initial` and `self.np_random`."""

    @abstractmethod
    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        """Takes one joint action, and returns a message for each seat whose action it refused.

        A seat that made no valid action is absent from `actions`.
        """

    @abstractmethod
    def observe(self, seat: str) -> Observation: ...

    @abstractmethod
    def state(self) -> BaseModel: ...

    @abstractmethod
    def random_action(self, seat: str, rng: np.random.Generator) -> Action: ...

    @abstractmethod
    def play_oracle(self, seat: str) -> Iterator[Action]:
        """Each action is applied before the next is asked for. Running out of actions finishes the episode."""

    def rules(self, seat: str) -> str:
        """What an agent is told about this world, before the spec's instruction."""
        return ""

    def due(self) -> tuple[str, ...]:
        """The seats that move in the next step."""
        return self.seats

    def files(self) -> Mapping[str, bytes]:
        """The files that the episode leaves as evidence."""
        return {}

    def examine(self, files: Mapping[str, bytes]) -> BaseModel:
        """Measures what an episode of this case left, such as by running hidden tests. It has just been started."""
        raise NotImplementedError

    def unfair(self) -> list[str]:
        """Why this case, just begun, cannot be solved from what an agent is shown. Empty if it can."""
        return []

    def __exit__(self, *raised: Any) -> Literal[False]:
        self.close()
        return False

    def start(self, seed: int | None) -> None:
        """`reset` without rendering."""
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


class Shadow(Environment):
    """A one-seat environment that can stand behind a generator.

    A method `recipe_NAME(steps, rng)` that yields actions is a script that specs can ask for.
    A method `fault_NAME(action, rng)` takes the action wrongly, in place of `apply`, so that the frame differs from
    the true one in one smallest fact. It gives False where it cannot. `dualexam audit graders` shows such frames.
    """

    Seen: ClassVar[type[BaseModel]]
    """The part of `State` that probes read: the type of `state` in a world-model spec."""

    @abstractmethod
    def frame(self) -> Image:
        """The true frame."""

    @abstractmethod
    def view(self) -> View | None:
        """The probes for the current step, or None if nothing can be read."""

    def reference(self) -> Reference:
        """Return how the current step truly looks. Override it to say where the objects are in the true frame."""
        return Reference(frame=self.frame())

    @abstractmethod
    def words(self, action: Action) -> str:
        """The action, not yet applied, as a prompt. It says nothing of the result."""

    def uncovers(self, action: Action) -> str:
        """What the action, not yet applied, will show that a generator cannot know. Scripts add it to the prompt."""
        return ""

    def say(self, path: str, value: JsonValue) -> str:
        """A fact that probes read, in words that a judge can check: `cell C4 shows a flag`."""
        return f"{path} is {value}"

    def premise(self) -> str:
        """For the pilot, at the start: what follows the action in each prompt. It holds the rules, never the task."""
        return ""

    def intent(self, action: Action) -> Intent:
        """For the pilot. Override it if `words` draw on the state."""
        return Intent(say=self.words(action))

    def way(self) -> Sequence[Action] | None:
        """For the pilot: a shortest way from here to the goal, or None if it is not known."""
        return None

    def vary(self, rng: np.random.Generator) -> None:
        """From now on, draws the same facts as a generator fairly might: with other light, poses and placing."""

    def controls(self, action: Action) -> JsonObject:
        """The action, not yet applied, as keys or pointer."""
        return {}

    def camera(self) -> Camera | None:
        """The camera that takes `frame()`, in any world axes. None for a screen."""
        return None

    def camera_path(self, action: Action) -> Sequence[Pose]:
        """For an action, not yet applied, that only moves or holds the camera: its poses at even times, to the end.

        Such a step needs no words. For any other, the camera goes the shortest way to where it is found afterwards.
        """
        return ()

    def frames(self, count: int) -> Iterator[Image]:
        """True frames spread evenly over the last action, ending with `frame()`. By default it took no time."""
        return iter([self.frame()] * count)


Memory = Literal["whole", "forgetful", "new-room"]


class Landmark(Frozen):
    """The box around a thing that stays put, in the axes of the episode's first camera."""

    middle: Vector
    half: Vector


class Surveyed(Frozen):
    """A shadow whose `State` is a subclass of this has object identity and state read with its help."""

    landmarks: tuple[Landmark, ...]


@runtime_checkable
class Filmable(Protocol):
    """A shadow that the suite's controls can draw."""

    def film(self, legs: Sequence[tuple[Action, int]], fps: float, *, reach: float, memory: Memory) -> Clip:
        """From its start: the first frame, then so many for each action, of which it makes the share `reach`."""
