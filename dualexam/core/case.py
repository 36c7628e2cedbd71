"""A case, which is one spec at one seed, and the stand-in environments of the cases whose specs name none."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import Field, SerializeAsAny, create_model, field_validator

from .actions import Action, Finish
from .base import Frozen, JsonObject, digest, seed_from
from .environment import Environment, Shadow, Sharing
from .errors import UnsupportedError
from .observations import Image, Observation, Part
from .plugins import file_of, load_class, shipped
from .probes import OBJECT_STATES, Objects, Reference, View
from .spec import Spec, spec_class

PUBLIC = "public"
"""The name of the split that everyone has."""


class Say(Action):
    """Do one thing in the scene, said in a plain sentence."""

    text: str


class Photo(Shadow):
    """The environment of a case that starts from a photo. It has no state, and always shows that photo."""

    version = 0
    State = Seen = Frozen
    action_sets = {"default": (Say,)}
    initial: Image
    objects: Objects | None = None
    """The objects and zones in the photo. They are set before it starts, if probes read the frames."""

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


class Row(Frozen):
    """One row of a dataset, with the text that a spec's templates give for it."""

    values: JsonObject
    """Its cells by column. A cell that holds a single value holds it as text, which is empty if the cell is blank."""
    instruction: str
    attachments: tuple[Part, ...] = Field(default=(), exclude_if=lambda attachments: not attachments)
    questions: dict[str, str] = Field(default={}, exclude_if=lambda questions: not questions)
    """What a judge is asked, by the template in the spec."""


class SingleTurn(Environment):
    """The environment of a dataset's case. It shows the row's pictures and videos, and the reply is the answer."""

    version = 1
    State = Frozen
    plain_reply, has_seeds = Finish, False
    initial: Frozen
    attachments: Observation = ()
    reference: str | None = None
    """A right reply, if the row has one."""

    def begin(self) -> None:
        pass

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        return {}

    def observe(self, seat: str) -> Observation:
        return self.attachments

    def state(self) -> Frozen:
        return Frozen()

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        return Finish(answer=f"{rng.integers(2**32):x}")

    def play_oracle(self, seat: str) -> Iterator[Action]:
        if not self.reference:
            raise UnsupportedError("its row has no right reply. Name that column under `dataset`, as `reference`")
        yield Finish(answer=self.reference)


def case_id(spec: str, index: int) -> str:
    """Return the id of a spec's case: the spec's id, and the case's number in two digits."""
    return f"{spec}/{index:02d}"


def environment_class(spec: Spec, source: Path) -> type[Environment]:
    """Return the class of a spec's environment. `source` is the spec's file, against which paths are resolved."""
    if spec.environment is None and spec.dataset:
        return SingleTurn
    if spec.environment is None:
        return photo_with(tuple(spec.objects), tuple(spec.zones)) if spec.reads_photo else Photo
    beside = _folder_of(source)
    return _load_environment(spec.environment, beside).for_spec(spec.initial, beside)


def allowed_actions(spec: Spec, environment: type[Environment]) -> dict[str, type[Action]]:
    """Return the actions that a spec allows, by name. `finish` is always among them."""
    offered = environment.action_sets[spec.actions]
    chosen = [action for action in offered if spec.allowed is None or action.name in spec.allowed]
    return {action.name: action for action in (*chosen, environment.finish)}


class Case(Frozen):
    """One spec at one seed. An episode is one attempt at a case."""

    spec: SerializeAsAny[Spec]
    index: int
    """The number of the case within its spec, from 1."""
    split: str = PUBLIC
    domain: str
    environment_version: int
    photo: Image | None = None
    masks: dict[str, Image] = Field(default={}, exclude_if=lambda masks: not masks)
    """The zones that the spec gives as image files, by name."""
    dependencies: dict[str, str] = Field(default={}, exclude_if=lambda dependencies: not dependencies)
    """The hash of each data file, and the version of each package, that its environment declares."""
    source: Path
    """The spec's file. For a shipped spec, the path is relative to the specs folder. Grading does not read the file."""
    row: Row | None = Field(default=None, exclude_if=lambda row: row is None)
    corrects: "Case | None" = Field(default=None, exclude_if=lambda case: case is None)
    """The case as it was before `rescore --spec` corrected how it is graded."""

    @field_validator("spec", mode="before")
    @classmethod
    def _as_its_exams_spec(cls, spec: object) -> object:
        return spec if isinstance(spec, Spec) else spec_class(spec).model_validate(spec)

    @property
    def file(self) -> Path:
        """The full path of the spec's file."""
        return _file(self.source)

    @property
    def code_files(self) -> list[Path]:
        """The user's Python files that its spec names: its environment's, and those of its checking functions."""
        names = [self.spec.environment or "", *self.spec.conditions_on("function")]
        return [file for name in names if (file := file_of(name, self.file.parent))]

    @property
    def id(self) -> str:
        """The spec's id and the case's number."""
        return case_id(self.spec.id, self.index)

    @property
    def seed(self) -> int:
        """The seed of the environment. It depends on the split, the spec's id and the case's number."""
        return seed_from(self.split, self.spec.id, self.index)

    @property
    def cluster(self) -> str:
        """The name of the group of related cases that this one belongs to. Intervals treat each cluster as one unit."""
        name, size = self.spec.cluster or self.spec.id, self.spec.per_cluster
        if self.row and self.spec.dataset and (column := self.spec.dataset.cluster):
            return f"{name}#{self.row.values[column]}"
        if self.row and not (size or self.spec.cluster):
            size = 1
        return f"{name}#{(self.index - 1) // size + 1}" if size else name

    @property
    def hash(self) -> str:
        """A hash of everything that defines the case.

        It leaves out defaults and the number of cases, so that neither a new key nor more cases change it.
        """
        spec = self.spec.definition(exclude_defaults=True)
        photo = self.photo.sha256 if self.photo and not self.spec.photo_is_output else None
        masks = [mask.sha256 for _, mask in sorted(self.masks.items())]
        data = [*sorted(self.dependencies.values()), *([self.row.model_dump(mode="json")] if self.row else [])]
        return digest(spec, self.seed, self.environment_version, photo, *masks, *data)

    @property
    def instruction(self) -> str:
        """The spec's instruction, filled in with the case's row if it has one."""
        return self.row.instruction if self.row else self.spec.instruction

    @property
    def environment(self) -> type[Environment]:
        """The class of the case's environment."""
        return environment_class(self.spec, self.file)

    @property
    def actions(self) -> dict[str, type[Action]]:
        """The allowed actions, by name."""
        return allowed_actions(self.spec, self.environment)

    def start(self) -> Environment:
        """Return a new environment at this case's initial condition. The caller must close it."""
        kind = self.environment
        environment = kind(self.photo or kind.Initial.model_validate(self.spec.initial), self.spec.actions)
        if isinstance(environment, Photo) and self.spec.reads_photo:
            environment.objects = Objects.model_validate(
                {"boxes": self.spec.objects, "zones": self.spec.zones | self.masks}
            )
        environment.row = self.row.values if self.row else None
        if isinstance(environment, SingleTurn) and self.row and self.spec.dataset:
            right = self.row.values.get(self.spec.dataset.reference)
            environment.attachments = self.row.attachments
            environment.reference = Finish(answer=right[0] if isinstance(right, list) and right else right).answer
        if size := self.spec.per_cluster:
            number, place = divmod(self.index - 1, size)
            environment.sharing = Sharing(seed_from(self.split, self.cluster), place, size, number)
        try:
            # Nothing in a dataset's row is random, and seeding each would slow a large one.
            environment.start(None if kind is SingleTurn else self.seed)
        except BaseException:
            environment.close()
            raise
        return environment


@cache
def _folder_of(source: Path) -> Path:
    return source.parent


@cache
def _file(source: Path) -> Path:
    return shipped("specs") / source


@cache
def _load_environment(name: str, beside: Path) -> type[Environment]:
    return load_class("environment", name, beside=beside, base=Environment)
