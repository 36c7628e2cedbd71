"""Finds specs, loads them from YAML files, and expands them into cases."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ..core import Case, Environment, Frozen, Image, InputError, Spec
from ..core.base import hash_of
from ..core.case import PUBLIC, environment_class
from ..core.plugins import exam_entries, exam_entry, running_plugin, shipped
from ..core.spec import exam_of_spec, spec_class
from .spec_rules import check_regions, check_spec
from .yaml_file import Document, read_yaml

OWN_DOMAIN = "custom"
"""The domain of a category that is in no inventory."""


class Inventory(Frozen):
    """The official set of an exam's cases: how many each category has, and its named subsets."""

    version: int
    domains: dict[str, dict[str, int]]
    """The number of cases, by domain and category."""
    suites: dict[str, tuple[str, ...]]
    """The named subsets, each as globs over case ids."""

    @property
    def counts(self) -> dict[str, int]:
        """The number of cases in each category."""
        return {category: count for categories in self.domains.values() for category, count in categories.items()}

    def domain_of(self, category: str) -> str | None:
        """Return the domain of a category, or None if the inventory does not have it."""
        return next((domain for domain, categories in self.domains.items() if category in categories), None)


@cache
def inventory(exam: str) -> Inventory:
    """Return the inventory in an exam's folder. An exam that has none takes only a user's own specs."""
    path = exam_entry(exam).folder / "inventory.yaml"
    if not path.is_file():
        return Inventory(version=1, domains={}, suites={})
    document = read_yaml(path)
    return document.parse(Inventory, document.data)


def spec_files(paths: Iterable[Path]) -> list[Path]:
    """Return the given files, and the YAML files under the given folders. Raises `InputError` if a folder has none."""
    found: list[Path] = []
    for path in (path.expanduser() for path in paths):
        if not path.is_dir():
            found.append(path)
        elif inside := sorted(file for file in path.rglob("[!.]*") if file.suffix.lower() in (".yaml", ".yml")):
            found += inside
        else:
            raise InputError("holds no .yaml file", code="missing_file", file=path)
    return list({path.resolve(): path for path in found}.values())


def read_specs(paths: Iterable[Path]) -> list[tuple[Spec, Document]]:
    """Parse spec files without importing their environments. Raises `InputError` if one is invalid or repeats an id."""
    specs: dict[str, tuple[Spec, Document]] = {}
    for path in spec_files(paths):
        document = read_yaml(path)
        with document.at("track"):
            kind = spec_class(document.data)
        spec = document.parse(kind, document.data)
        if spec.id in specs:
            raise document.error(("id",), f"{specs[spec.id][1].path} has the id {spec.id!r} too", "bad_spec")
        specs[spec.id] = spec, document
    return list(specs.values())


def cases_of(spec: Spec, document: Document, read_photo: Callable[[Path], Image], split: str = PUBLIC) -> list[Case]:
    """Check a spec against its environment, and return its cases. Nothing is simulated or rendered."""
    source = (document.path or Path("spec.yaml")).resolve()
    with document.at("environment"):
        environment = environment_class(spec, source)
    check_spec(spec, environment, document, inventory(spec.exam).counts)

    def picture(what: str, file: str, *place: str) -> Image:
        try:
            return read_photo(source.parent / Path(file).expanduser())
        except (OSError, ValueError) as error:
            raise document.error(place, f"cannot read the {what}: {error}", "missing_file") from None

    photo = picture("photo", spec.photo, "photo") if spec.photo else None
    masks = {name: picture("mask", zone, "zones", name) for name, zone in spec.zones.items() if isinstance(zone, str)}
    if photo:
        check_regions(spec, photo, masks, document)
    with document.at("environment"):
        dependencies = dependencies_of(environment, spec, source.parent)
    folder = shipped("specs").resolve()
    source = source.relative_to(folder) if source.is_relative_to(folder) else source
    domain = inventory(spec.exam).domain_of(spec.category) or OWN_DOMAIN
    first = Case(
        spec=spec,
        index=1,
        domain=domain,
        environment_version=environment.version,
        photo=photo,
        masks=masks,
        dependencies=dependencies,
        source=source,
    )
    return [first.model_copy(update={"index": index, "split": split}) for index in range(1, spec.cases + 1)]


def dependencies_of(environment: type[Environment], spec: Spec, beside: Path) -> dict[str, str]:
    """Return the hash of each data file, and the version of each package, that a spec's cases depend on."""
    with running_plugin():
        found = {name: f"{name} {version(name)}" for name in environment.packages(spec.initial)}
        paths = [beside / Path(each).expanduser() for each in environment.data_files(spec.initial, beside)]
    for number, path in enumerate(paths, 1):
        try:
            found[f"data file {number}"] = f"{number}: {hash_of(path)}"
        except OSError as error:
            raise InputError(f"cannot read the data file {path}: {error.strerror}", code="missing_file") from None
    return found


class Heading(NamedTuple):
    """The keys of a spec by which cases are selected. They are known without validating the whole spec."""

    id: str
    track: str
    exam: str
    category: str
    environment: str | None
    cluster: str | None
    cases: int
    read: Callable[[], tuple[Spec, Document]]
    """A function that returns the validated spec and its document."""


def headings_in(paths: Iterable[Path]) -> list[Heading]:
    """Read the specs in these files and folders, and return their headings."""

    def heading(spec: Spec, document: Document) -> Heading:
        named = spec.category, spec.environment, spec.cluster
        return Heading(spec.id, spec.track, spec.exam, *named, spec.cases, lambda: (spec, document))

    return [heading(*each) for each in read_specs(paths)]


@cache
def shipped_headings() -> Sequence[Heading]:
    """Return the headings of the shipped specs, and of those in the `specs` folder of an installed exam.

    Only the specs that a command selects are validated, since doing so for all of them would take seconds.
    """
    own = (entry.folder / "specs" for entry in exam_entries().values())
    paths = spec_files([shipped("specs"), *filter(Path.is_dir, own)])
    # PyYAML's parser is written in C, and is about ten times as fast as the one that gives each value its line.
    return tuple(_heading(path, yaml.load(path.read_bytes(), yaml.CBaseLoader)) for path in paths)


def _heading(path: Path, keys: Mapping[str, Any]) -> Heading:
    exam = exam_of_spec(keys["track"], keys)
    named = keys["category"], keys.get("environment"), keys.get("cluster")
    return Heading(keys["id"], keys["track"], exam, *named, int(keys.get("cases", 1)), partial(_parsed, path))


@cache
def _parsed(path: Path) -> tuple[Spec, Document]:
    return read_specs([path])[0]
