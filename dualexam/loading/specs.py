"""Finds specs, loads them from YAML files, and expands them into cases."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ..core import Benchmark, Case, Environment, Frozen, Image, InputError, Spec, TaskFormat
from ..core.base import hash_of
from ..core.case import PUBLIC, environment_class
from ..core.exam import Rows, exam_named
from ..core.plugins import exam_entries, exam_entry, file_of, load_class, registered, running_plugin, shipped
from ..core.spec import EpisodeLimits, exam_of_spec, level_id, spec_class
from .spec_rules import check_regions, check_spec
from .yaml_file import Document, read_yaml

OWN_DOMAIN = "custom"
"""The domain of a category that is in no inventory."""
FUNCTION = "the function"
"""The words before a checking function's name, among a case's dependencies."""
ORACLE_STEPS = "oracle_steps.txt"
"""The file in an exam's folder that has a line for each shipped case: its id, its hash and the oracle's steps."""
_TABLE_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".parquet")


class Levelled(Frozen):
    """The inventory that an exam's families with levels make up. It has the same counts as the one without them."""

    version: int
    suite: str
    """The name by which `--suite` takes it."""


class Inventory(Frozen):
    """The official set of an exam's cases: how many each category has, and its named subsets."""

    version: int
    domains: dict[str, dict[str, int]]
    """The number of cases, by domain and category."""
    suites: dict[str, tuple[str, ...]]
    """The named subsets, each as globs over case ids."""
    levelled: Levelled | None = None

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


def recorded_steps(case: Case) -> int | None:
    """Return the number of steps that the oracle takes in a shipped case, or None for any other case."""
    return _oracle_steps(case.spec.exam).get(case.hash[:12])


@cache
def _oracle_steps(exam: str) -> dict[str, int]:
    """Read an exam's table of the oracle's steps. Playing them all would take many minutes, and need every extra."""
    path = exam_entry(exam).folder / ORACLE_STEPS
    lines = path.read_text(encoding="utf-8").splitlines() if path.is_file() else []
    return {hashed: int(steps) for _, hashed, steps in map(str.split, lines)}


def spec_files(paths: Iterable[Path]) -> list[Path]:
    """Return the given files, and the specs and tasks under the given folders. Raises `InputError` if one has none."""
    found: list[Path] = []
    for path in (path.expanduser() for path in paths):
        if not path.is_dir():
            found.append(path)
        elif inside := list(_files_under(path)):
            found += inside
        else:
            raise InputError(f"holds no spec. {_what_is_taken()}", code="missing_file", file=path)
    return list({path.resolve(): path for path in found}.values())


def _files_under(folder: Path) -> Iterator[Path]:
    """Yield a task's marker file if the folder is a task, and otherwise the specs and tasks that are in it."""
    inside = sorted(folder.glob("[!.]*"))
    if markers := [path for path in inside if path.name in registered("format")]:
        yield markers[0]
        return
    for path in inside:
        yield from _files_under(path) if path.is_dir() else [path] * (path.suffix.lower() in (".yaml", ".yml"))


def _what_is_taken() -> str:
    tasks = "".join(f", a task's folder that has a {marker}" for marker in registered("format"))
    return f"--spec takes a YAML spec{tasks}, or a folder of those."


def _document_of(path: Path) -> Document:
    """Read a spec, or a task of another format as one. Raises `InputError` for a file of another kind."""
    if path.name in registered("format"):
        with running_plugin():
            return Document(load_class("format", path.name, beside=path.parent, base=TaskFormat)().spec(path), path)
    suffix = path.suffix.lower()
    try:
        document = read_yaml(path)
        if suffix in (".yaml", ".yml") or "track" in document.data:
            return document
    except InputError as error:
        if suffix in (".yaml", ".yml") or error.code == "missing_file":
            raise
    hint = f" To run its rows, write a spec that has `dataset: {path.name}`." if suffix in _TABLE_SUFFIXES else ""
    raise InputError(f"is not a spec. {_what_is_taken()}{hint}", code="bad_spec", file=path)


def benchmark_named(name: str) -> Benchmark:
    """Return an installed benchmark. Raises `InputError` if there is none of this name."""
    found: Benchmark = load_class("benchmark", name, beside=Path(), base=Benchmark)()
    return found


def why_it_cannot_run(benchmark: Benchmark) -> str | None:
    """Return what this machine lacks for a benchmark, or None if it has the version of the package that is needed."""
    try:
        found = version(benchmark.package)
    except PackageNotFoundError:
        found = "none"
    needs = f"{benchmark.title} needs {benchmark.package} {benchmark.version}, and this machine has {found}"
    return None if found == benchmark.version else f"{needs}. {benchmark.install}"


def benchmark_headings(name: str) -> "list[Heading]":
    """Return the headings of a benchmark's specs. Raises `InputError` if it cannot run here."""
    benchmark = benchmark_named(name)
    if problem := why_it_cannot_run(benchmark):
        raise InputError(problem, code="missing_dependency")
    own, source = {"benchmark": name, "credit": benchmark.credit}, shipped("specs") / "benchmarks" / name
    with running_plugin():
        return [each for spec in benchmark.specs() for each in _headings_of(Document(spec | own, source))]


def read_specs(paths: Iterable[Path]) -> list[tuple[Spec, Document]]:
    """Parse spec files without importing their environments. A family with levels gives one spec for each level.

    Raises `InputError` if a spec is invalid or repeats an id.
    """
    return [heading.read() for heading in headings_in(paths)]


def cases_of(spec: Spec, document: Document, read_photo: Callable[[Path], Image], split: str = PUBLIC) -> list[Case]:
    """Check a spec against its environment, and return its cases. Nothing is simulated or rendered."""
    source = (document.path or Path("spec.yaml")).resolve()
    with document.at("environment"):
        environment = environment_class(spec, source)
    if split != PUBLIC and not environment.has_seeds:
        raise InputError(f"the cases of {spec.id} are fixed, so --split cannot draw new ones", code="no_cases")
    table = _table_of(spec, document) if spec.dataset else None
    check_spec(spec, environment, document, inventory(spec.exam).counts, table.columns if table else None)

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
    if table:
        rows = enumerate(table.rows(spec, document.at), 1)
        return [first.model_copy(update={"index": index, "split": split, "row": row}) for index, row in rows]
    return [first.model_copy(update={"index": index, "split": split}) for index in range(1, spec.cases + 1)]


def _table_of(spec: Spec, document: Document) -> Rows:
    assert spec.dataset is not None
    path = (document.path or Path()).parent / Path(spec.dataset.file.replace("\\", "/")).expanduser()
    with document.at("dataset"):
        return exam_named(spec.exam).read_dataset(path)


def dependencies_of(environment: type[Environment], spec: Spec, beside: Path) -> dict[str, str]:
    """Return the hash of each data file, and the version of each package, that a spec's cases depend on."""
    with running_plugin():
        found = {name: f"{name} {version(name)}" for name in environment.packages(spec.initial)}
        paths = [beside / Path(each).expanduser() for each in environment.data_files(spec.initial, beside)]
    for name in spec.conditions_on("function"):
        found[f"{FUNCTION} {name}"] = f"{name}: {hash_of(file_of(name, beside) or beside)}"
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
    level: int | None
    in_mix: int
    """How many of its cases are taken when no level is asked for. They are its first ones."""
    read: Callable[[], tuple[Spec, Document]]
    """A function that returns the validated spec and its document."""


def headings_in(paths: Iterable[Path]) -> list[Heading]:
    """Read the specs in these files and folders, and return their headings. Raises `InputError` if an id repeats."""
    headings: dict[str, Heading] = {}
    for path in spec_files(paths):
        for heading in _headings_of(_document_of(path)):
            if heading.id in headings:
                message = f"{headings[heading.id].read()[1].path} has the id {heading.id!r} too"
                raise heading.read()[1].error(("id",), message, "bad_spec")
            headings[heading.id] = heading
    return list(headings.values())


@cache
def shipped_headings() -> Sequence[Heading]:
    """Return the headings of the shipped specs, and of those in the `specs` folder of an installed exam.

    Only the specs that a command selects are validated, since doing so for all of them would take seconds.
    """
    own = (entry.folder / "specs" for entry in exam_entries().values())
    paths = spec_files([shipped("specs"), *filter(Path.is_dir, own)])
    # PyYAML's parser is written in C, and is about ten times as fast as the one that gives each value its line.
    return tuple(each for path in paths for each in _skim(path, yaml.load(path.read_bytes(), yaml.CBaseLoader)))


def _headings_of(document: Document) -> Iterator[Heading]:
    """Yield the heading of a document's spec, or of each of its levels."""

    def heading(spec: Spec, document: Document, in_mix: int) -> Heading:
        named = spec.id, spec.track, spec.exam, spec.category, spec.environment, spec.cluster
        return Heading(*named, spec.cases, spec.level, in_mix, lambda: (spec, document))

    with document.at("track"):
        kind = spec_class(document.data)
    family = document.parse(kind, document.data)
    if family.dataset:
        if "cases" in document.data:
            raise document.error(("cases",), "a dataset has a case in each row. For fewer, use --limit", "bad_spec")
        budget = family.budget if family.environment else EpisodeLimits(**dict(family.budget) | {"steps": 1})
        family = family.model_copy(update={"cases": len(_table_of(family, document)), "budget": budget})
    if not family.levels:
        yield heading(family, document, family.cases)
    for number, level in sorted(family.levels.items()):
        at = ("levels", str(number))
        # A fault in a value that the level gives is reported at the level's line.
        lines = {place[2:]: line for place, line in document.lines.items() if place[:2] == at and len(place) > 3}
        yield heading(family.at_level(number), replace(document, lines={**document.lines, **lines}), level.cases)


def _skim(path: Path, keys: Mapping[str, Any]) -> Iterator[Heading]:
    """Yield the same headings as `_headings_of`, from a file's keys as plain text."""
    if "dataset" in keys:
        yield from _headings_of(read_yaml(path))
        return
    named = keys["track"], exam_of_spec(keys["track"], keys), keys["category"], keys.get("environment")
    mix = {int(number): int(level.get("cases", 0)) for number, level in keys.get("levels", {}).items()}
    if not mix:
        cases, level = int(keys.get("cases", 1)), int(keys.get("level", 0)) or None
        yield Heading(keys["id"], *named, keys.get("cluster"), cases, level, cases, partial(_parsed, path, keys["id"]))
    cluster = None if "per_cluster" in keys else keys.get("cluster", keys["id"])
    for level, cases in sorted(mix.items()):
        spec = level_id(keys["id"], level)
        yield Heading(spec, *named, cluster, sum(mix.values()), level, cases, partial(_parsed, path, spec))


def _parsed(path: Path, spec: str) -> tuple[Spec, Document]:
    return _parsed_file(path)[spec]


@cache
def _parsed_file(path: Path) -> dict[str, tuple[Spec, Document]]:
    return {heading.id: heading.read() for heading in _headings_of(read_yaml(path))}
