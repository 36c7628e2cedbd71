"""Loads specs from YAML files, and expands them into cases."""

from collections.abc import Callable, Iterable
from importlib.metadata import version
from pathlib import Path

from .case import PUBLIC, Case, environment_class
from .environment import Environment
from .errors import InputError
from .file_hashes import hash_of
from .inventory import inventory
from .parts import Image
from .plugins import running_plugin
from .shipped import shipped
from .spec import Spec
from .spec_rules import check_regions, check_spec
from .yamlfile import Document, read_yaml

OWN_DOMAIN = "custom"
"""The domain of a category that is in no inventory."""


def spec_files(paths: Iterable[Path]) -> list[Path]:
    """The files themselves, and the YAML files under each folder."""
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
    """Parses specs without touching their environments."""
    specs: dict[str, tuple[Spec, Document]] = {}
    for path in spec_files(paths):
        document = read_yaml(path)
        spec = document.parse(Spec, document.data)
        if spec.id in specs:
            raise document.error(("id",), f"{specs[spec.id][1].path} has the id {spec.id!r} too", "bad_spec")
        specs[spec.id] = spec, document
    return list(specs.values())


def cases_of(spec: Spec, document: Document, read_photo: Callable[[Path], Image], split: str = PUBLIC) -> list[Case]:
    """Checks the spec against its environment. Nothing is simulated or rendered."""
    source = (document.path or Path("spec.yaml")).resolve()
    with document.at("environment"):
        environment = environment_class(spec, source)
    check_spec(spec, environment, document)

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
    domain = inventory(spec.track).domain_of(spec.category) or OWN_DOMAIN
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
