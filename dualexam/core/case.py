"""A case, which is one spec at one seed, and the stand-in environment of a case that starts from a photo."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import Field, SerializeAsAny, create_model, field_validator

from .actions import Action
from .base import Frozen, digest, seed_from
from .environment import Environment, Shadow, Sharing
from .observations import Image, Observation
from .plugins import load_class, shipped
from .probes import OBJECT_STATES, Objects, Reference, View
from .spec import Spec, spec_class


class Say(Action):
    """Do one thing in the scene, said in a plain sentence."""

    text: str


class Photo(Shadow):
    version = 0
    State = Seen = Frozen
    action_sets = {"default": (Say,)}
    initial: Image
    objects: Objects | None = None
    """Set before it starts, if probes read the frames."""

    def begin(self) -> None:
        pass

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        return {}

    def observe(self, seat: str) -> Observation:
        return (self.initial,)

    def state(self) -> Frozen:
        return Frozen()

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        return Say(text="Nothing happens.")

    def play_oracle(self, seat: str) -> Iterator[Action]:
        return iter(())

    def frame(self) -> Image:
        return self.initial

    def view(self) -> View | None:
        if self.objects is None:
            return None
        return View(scenery=self.initial, moving=tuple(self.objects.boxes.values()), probes=(), objects=self.objects)

    def reference(self) -> Reference:
        return Reference(frame=self.initial, is_gradual=True)

    def words(self, action: Action) -> str:
        assert isinstance(action, Say)
        return action.text


@cache
def photo_with(objects: tuple[str, ...], zones: tuple[str, ...]) -> type[Photo]:
    """Return a `Photo` whose `Seen` has these objects, so that conditions on them are checked when a spec loads."""
    literal: Any = Literal
    states: dict[str, Any] = dict.fromkeys(objects, (literal[(*zones, *OBJECT_STATES)], ...))
    seen = create_model("Seen", objects=(create_model("Objects", **states), ...), scene_intact=(bool, ...))
    return type("Photo", (Photo,), {"Seen": seen})


PUBLIC = "public"
"""The split that everyone has."""


def case_id(spec: str, index: int) -> str:
    return f"{spec}/{index:02d}"


def environment_class(spec: Spec, source: Path) -> type[Environment]:
    if spec.environment is None:
        return photo_with(tuple(spec.objects), tuple(spec.zones)) if spec.reads_photo else Photo
    beside = _folder_of(source)
    return _named(spec.environment, beside).for_spec(spec.initial, beside)


@cache
def _folder_of(source: Path) -> Path:
    return source.parent


@cache
def _file(source: Path) -> Path:
    return shipped("specs") / source


@cache
def _named(name: str, beside: Path) -> type[Environment]:
    return load_class("environment", name, beside=beside, base=Environment)


def allowed_actions(spec: Spec, environment: type[Environment]) -> dict[str, type[Action]]:
    offered = environment.action_sets[spec.actions]
    chosen = [action for action in offered if spec.allowed is None or action.name in spec.allowed]
    return {action.name: action for action in (*chosen, environment.finish)}


class Case(Frozen):
    spec: SerializeAsAny[Spec]
    index: int
    split: str = PUBLIC
    domain: str
    environment_version: int
    photo: Image | None = None
    masks: dict[str, Image] = Field(default={}, exclude_if=lambda masks: not masks)
    """By name, the zones that the spec gives as files."""
    dependencies: dict[str, str] = Field(default={}, exclude_if=lambda dependencies: not dependencies)
    """The hash of each data file, and the version of each package, that its environment declares."""
    source: Path
    """The spec's file; for a shipped spec, relative to their folder. A case is graded without it."""

    @field_validator("spec", mode="before")
    @classmethod
    def _as_its_exams_spec(cls, spec: object) -> object:
        return spec if isinstance(spec, Spec) else spec_class(spec).model_validate(spec)

    @property
    def file(self) -> Path:
        return _file(self.source)

    @property
    def id(self) -> str:
        return case_id(self.spec.id, self.index)

    @property
    def seed(self) -> int:
        return seed_from(self.split, self.spec.id, self.index)

    @property
    def cluster(self) -> str:
        name, size = self.spec.cluster or self.spec.id, self.spec.per_cluster
        return f"{name}#{(self.index - 1) // size + 1}" if size else name

    @property
    def hash(self) -> str:
        """Leaves out defaults and the number of cases, so that neither a new key nor more cases change it."""
        spec = self.spec.model_dump(mode="json", exclude_defaults=True, exclude={"cases"})
        photo = self.photo.sha256 if self.photo and not self.spec.photo_is_output else None
        masks = [mask.sha256 for _, mask in sorted(self.masks.items())]
        return digest(spec, self.seed, self.environment_version, photo, *masks, *sorted(self.dependencies.values()))

    @property
    def environment(self) -> type[Environment]:
        return environment_class(self.spec, self.file)

    @property
    def actions(self) -> dict[str, type[Action]]:
        return allowed_actions(self.spec, self.environment)

    def start(self) -> Environment:
        """A new environment at this case's initial condition. The caller closes it."""
        kind = self.environment
        environment = kind(self.photo or kind.Initial.model_validate(self.spec.initial), self.spec.actions)
        if isinstance(environment, Photo) and self.spec.reads_photo:
            environment.objects = Objects.model_validate(
                {"boxes": self.spec.objects, "zones": self.spec.zones | self.masks}
            )
        if size := self.spec.per_cluster:
            number, place = divmod(self.index - 1, size)
            environment.sharing = Sharing(seed_from(self.split, self.cluster), place, size, number)
        try:
            environment.start(self.seed)
        except BaseException:
            environment.close()
            raise
        return environment
