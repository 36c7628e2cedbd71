"""A case: one spec at one seed."""

from functools import cache
from pathlib import Path

from pydantic import Field

from .actions import Action
from .environment import Environment, Sharing
from .parts import Image
from .photo import Photo, photo_with
from .plugins import load_class
from .probes import Objects
from .shipped import shipped
from .spec import Spec
from .words import Frozen, digest, seed_from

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
    spec: Spec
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
        is_own_frame = self.spec.revisit and self.spec.revisit.camera  # Of a video that is scored, so of one model.
        photo = self.photo.sha256 if self.photo and not is_own_frame else None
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
