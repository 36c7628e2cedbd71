"""Reads configs, and resolves the names of models in them and on the command line."""

import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    create_model,
    model_validator,
)
from pydantic.json_schema import models_json_schema

from ..core import Exam, Frozen, InputError, Settings, Spec, secrets
from ..core.base import JsonObject
from ..core.errors import unknown
from ..core.exam import all_exams
from ..core.models import ControlSettings
from ..core.plugins import exam_entries, file_of, load_class, registered, running_plugin
from ..core.runs import RunBudget
from ..core.screen import Viewing
from .yaml_file import Document, Place, read_yaml

Role = Literal["agent", "generator", "judge"]
ROLES: tuple[Role, ...] = ("agent", "generator", "judge")

LIVE = "object"
"""The provider of a model that was passed as an object."""
DEFAULT_CONCURRENCY = 8
"""The default number of episodes at a time."""
ConfigSource = Path | str | Mapping[str, Any]
"""A config as a file, as the name of a shipped example, or as a dict."""


class EpisodeBudget(Frozen):
    """Replaces the limits in each spec, which makes the cases different ones."""

    steps: PositiveInt | None = None
    """The most turns in one episode."""
    tokens: PositiveInt | None = None
    """The most tokens in one episode."""
    seconds: PositiveFloat | None = None
    """The most seconds for one episode, not counting the time spent waiting for a provider."""


def _devices(written: object) -> object:
    """Expand a list of devices that is written as text, such as `0-3,6`."""
    if not isinstance(written, str | int):
        return written
    spans = [re.fullmatch(r"\s*(\d{1,3})(?:-(\d{1,3}))?\s*", part) for part in str(written).split(",")]
    runs = [range(int(span[1]), int(span[2] or span[1]) + 1) if span else () for span in spans]
    if not all(runs):
        raise ValueError("expected the numbers of devices, such as 0-7 or 0,2")
    return [device for run in runs for device in run]


Devices = Annotated[tuple[NonNegativeInt, ...], BeforeValidator(_devices, json_schema_input_type=str | int | list[int])]


class Distribution(Frozen):
    """Where episodes are played. By default, they are played in this process."""

    workers: int = Field(default=0, ge=0, le=1024, description="The number of worker processes on this machine.")
    gpus: Devices = Field(default=(), description="The devices that get one process each, such as 0-7.")
    cluster: str | None = Field(default=None, min_length=1, description="The address of a Dask scheduler.")

    @model_validator(mode="after")
    def _only_one(self) -> Self:
        if sum(map(bool, (self.workers, self.gpus, self.cluster))) > 1:
            raise ValueError("give only one of `workers`, `gpus` and `cluster`")
        return self

    @classmethod
    def given(cls, workers: int | None, gpus: str | Sequence[int] | None, cluster: str | None) -> "Distribution | None":
        """Build one from the flags, or return None if none is given. Any flag replaces all three of a config's keys."""
        flags = {"workers": workers, "gpus": gpus, "cluster": cluster}
        chosen = {key: value for key, value in flags.items() if value is not None}
        return Document(None).parse(cls, chosen) if chosen else None

    @property
    def distribution(self) -> "Distribution | None":
        """These three keys without the rest of a config, or None if they leave the episodes in this process."""
        own = Distribution(workers=self.workers, gpus=self.gpus, cluster=self.cluster)
        return None if own == Distribution() else own

    @property
    def default_concurrency(self) -> int:
        """A concurrency that keeps every process busy. On a GPU, one episode is generated while another is graded."""
        return 2 * len(self.gpus) or max(DEFAULT_CONCURRENCY, self.workers)


@dataclass(frozen=True)
class Spending:
    """The flags that cap a run, and that say where its calls go."""

    usd: float | None = None
    tokens: int | None = None
    base_url: str | None = None

    def over(self, caps: RunBudget) -> RunBudget:
        """Return a config's caps, with the flags in their place."""
        given = {name: value for name, value in (("usd", self.usd), ("tokens", self.tokens)) if value is not None}
        return Document(None).parse(RunBudget, dict(caps) | given)


class Config(Distribution):
    """What to test, and at what cost."""

    model_config = ConfigDict(extra="allow")

    name: str | None = Field(default=None, description="The run's name in reports.")
    agent: JsonObject | str | None = None
    """The model that acts, as a mapping of its settings or as `provider:model`."""
    generator: JsonObject | str | None = None
    """The image or video model, in the same form as `agent`."""
    judge: JsonObject | str | Annotated[list[JsonObject | str], Field(min_length=1)] | None = Field(
        default=None, description="One judge, or a list of judges that vote."
    )
    evidence: Literal["judge"] | None = Field(default=None, description="Let the judge grade in place of the probes.")
    concurrency: int = Field(default=DEFAULT_CONCURRENCY, ge=1, le=4096, description="The most episodes at a time.")
    needs: tuple[str, ...] = Field(default=(), description="The marks that a cluster's worker needs for this run.")
    repeats: int = Field(default=1, ge=1, le=1000, description="The number of episodes for each case.")
    budget: RunBudget = RunBudget()
    """The caps on the cost of the whole run."""
    episode_budget: EpisodeBudget = EpisodeBudget()
    """Limits that replace those of each spec. The run is then ranked only with runs that have the same limits."""
    screen: Viewing = Viewing()
    """How an agent is shown screens."""
    tags: dict[str, str | int | float] = {}
    """Labels to store with the run, by which you can later name it or follow a trend."""

    @property
    def options(self) -> dict[str, Any]:
        """The keys that belong to exams, as they were written."""
        return self.model_extra or {}

    def options_for(self, exam: Exam) -> JsonObject:
        """Return the options of one exam, with every default written out."""
        return exam.options_type.of(self.options).model_dump(mode="json")


def parse_config(document: Document, data: Mapping[str, Any]) -> Config:
    """Validate a config's data. Raises `InputError` for a key that neither the engine nor any exam takes."""
    if not data.keys() <= Config.model_fields.keys():
        document.parse(_config_with_options(), data)
    return document.parse(Config, data)


def controls_for(role: Role) -> Iterator[str]:
    """Yield the names of the controls that any exam has for this role."""
    for exam in all_exams() if role != "judge" else ():
        yield from exam.agent_controls if role == "agent" else exam.generator_controls


@dataclass(frozen=True)
class Model:
    """An agent, generator or judge whose settings are valid, and which is not yet built."""

    settings: Settings
    kind: type[Any] | None
    """The plugin's class, or None for a control."""
    document: Document
    role: Role

    def build(self) -> Any:
        """Create an instance of the plugin. Raises `InputError` if its constructor fails."""
        assert self.kind is not None
        takes_settings = hasattr(self.kind, "Settings")
        with self.document.at(self.role), running_plugin():
            try:
                inspect.signature(self.kind).bind(*([self.settings] if takes_settings else []))
            except TypeError:
                problem = "has `Settings`, so it is built with them" if takes_settings else "is built with no arguments"
                raise InputError(f"{self.kind.__name__} {problem}, which its __init__ does not allow") from None
            return self.kind(self.settings) if takes_settings else self.kind()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the settings and not the class, since a class from a user's file cannot be imported by name."""
        return _unpickle_model, (self.role, self.settings.model_dump(mode="json"), self.document)

    @property
    def is_hosted(self) -> bool:
        """Whether the model is called at an address."""
        return "base_url" in type(self.settings).model_fields

    @property
    def file(self) -> Path | None:
        """The user's file that defines the model, if any."""
        return file_of(self.settings.provider, Path())


class LiveSettings(Settings):
    """The settings of an object that a Python program passes as a model."""

    free, parallel = True, False

    timeout: None = None


@dataclass(frozen=True)
class LiveModel(Model):
    """An agent or a generator that the caller has built, and goes on using. So it is never closed."""

    instance: Any = None

    @classmethod
    def of(cls, role: Role, instance: object) -> Self:
        """Wrap an object. Raises `InputError` if it lacks the method of its role."""
        kind, method = type(instance), "open" if role == "generator" else "reply"
        if isinstance(instance, type) or not hasattr(instance, method):
            raise InputError(f"expected a name, or an object with the method `{method}`, not {instance!r}")
        return cls(LiveSettings(provider=LIVE, model=kind.__name__), kind, Document(None), role, instance)

    def build(self) -> Any:
        members = ("reply", "open", "abilities", "prepare", "end")
        return SimpleNamespace(
            **{name: getattr(self.instance, name) for name in members if hasattr(self.instance, name)}
        )


def examples() -> dict[str, tuple[Path, str]]:
    """Return each shipped config by its file name, with the command of the exam that it is for."""
    entries = exam_entries().values()
    return {path.name: (path, each.command) for each in entries for path in sorted(each.folder.glob("examples/*.yaml"))}


def find_config(name: Path | str) -> Path:
    """Find a config in the working folder, or else among the shipped examples.

    Raises `InputError` if it is in neither.
    """
    path = Path(name).expanduser()
    if path.exists():
        return path
    if str(name) in examples():
        return examples()[str(name)][0]
    nearby = [str(path.with_name(each.name)) for each in path.parent.glob("*.y*ml")] if path.name else []
    raise InputError(unknown("config", str(name), [*nearby, *examples()]), code="missing_file")


def read_config(source: ConfigSource, base_url: str | None = None) -> tuple[Config, Document]:
    """Read and validate a config, and return it with its document.

    Raises `InputError` if a key or a model is wrong, or if it holds something that looks like an API key.
    """
    document = Document(dict(source)) if isinstance(source, Mapping) else read_yaml(find_config(source))
    config = parse_config(document, document.data)
    for role in ROLES:
        written_models(role, config, document, base_url)
    for place, text in _texts(document.data, ()):
        if secrets.holds_key(text):
            message = "this looks like an API key. Put it in an environment variable, and name that in `api_key_env`."
            raise document.error(place, message, "key_in_file")
    return config, document


def split_name(name: str) -> JsonObject:
    """Split `provider:model` at the first colon. In `my_file.py:MyClass:model`, the file and class are the provider."""
    file, is_file, rest = name.partition(".py:")
    provider, _, model = (rest if is_file else name).partition(":")
    named: JsonObject = {"provider": f"{file}.py:{provider}" if is_file else provider}
    return {**named, "model": model} if model else named


def written_models(role: Role, config: Config, document: Document, base_url: str | None = None) -> list[Model]:
    """Return the models that a config has for a role. `base_url` applies only to the first."""
    written = getattr(config, role)
    if isinstance(written, list):
        return [
            resolve(role, each, document, index, base_url=None if index else base_url)
            for index, each in enumerate(written)
        ]
    return [] if written is None else [resolve(role, written, document, base_url=base_url)]


def resolve(role: Role, data: JsonObject | str, document: Document, *index: int, base_url: str | None = None) -> Model:
    """Find a model's provider and validate its settings. Raises `InputError` if either is wrong.

    Paths are relative to the config, or else to the working folder. `index` is the model's position in a list of
    judges, for error messages. Only a hosted model takes `base_url`.
    """
    data = split_name(data) if isinstance(data, str) else data
    beside = document.path.parent if document.path else Path()
    provider = data.get("provider")
    if not isinstance(provider, str):
        document.parse(Settings, {key: value for key, value in data.items() if "prov" in key.lower()}, role, *index)
    assert isinstance(provider, str)
    group: Literal["agent", "generator"] = "generator" if role == "generator" else "agent"
    kind, shape = None, Settings
    with document.at(role, *index, "provider"):
        if (file := file_of(provider, beside)) or provider in registered(group):
            kind = load_class(group, provider, beside=beside)
            shape = getattr(kind, "Settings", Settings)
            if not hasattr(kind, method := "open" if role == "generator" else "reply"):
                raise InputError(f"{provider} has no method `{method}`, so it cannot be the {role}", code="bad_plugin")
            data = data | ({"provider": f"{file}:{kind.__name__}"} if file else {})
        elif provider in controls_for(role):
            shape = ControlSettings
        else:
            message = unknown("provider", provider, [*controls_for(role), *registered(group)])
            forms = "A name is provider:model, my_file.py:MyClass or, for frames that you already have, folder:DIR"
            raise InputError(message if "Did you" in message else f"{forms}; {message}", code="unknown_name")
    if base_url and "base_url" in shape.model_fields:
        data = data | {"base_url": base_url}
    settings = document.parse(shape, data, role, *index)
    with document.at(role, *index):
        return Model(settings.resolved(beside), kind, document, role)


def choose(role: Role, config: Config, document: Document, name: object, base_url: str | None = None) -> Model | None:
    """Return the model of this name or object, or without one the config's, or None if the config has none.

    A named model keeps the config's other settings if its provider is the same.
    """
    written = getattr(config, role)
    if name is None:
        return None if written is None else resolve(role, written, document, base_url=base_url)
    if not isinstance(name, str):
        if config.distribution:
            raise InputError("an object lives in this process, so it cannot be run on workers")
        return LiveModel.of(role, name)
    if "" in secrets.unfilled(secrets.hide(name)):
        problem = f"{secrets.hide(name)!r} holds a secret, which is never stored, so the run could not be resumed"
        raise InputError(f'{problem}. Export it as a variable and write "$NAME", or use a config', code="key_in_file")
    named = split_name(name)
    if isinstance(written, dict) and written["provider"] == named["provider"] != "folder":
        return resolve(role, written | named, document, base_url=base_url)
    return resolve(role, named, Document(None), base_url=base_url)


def choose_judges(config: Config, document: Document, names: Sequence[str], base_url: str | None = None) -> list[Model]:
    """Return the named judges, or else the config's.

    `base_url` is for the first, and for named ones of its provider.
    """
    first = split_name(names[0])["provider"] if names else None
    named = (
        choose("judge", config, document, name, base_url if split_name(name)["provider"] == first else None)
        for name in names
    )
    return list(filter(None, named)) or written_models("judge", config, document, base_url)


def second_judge(written: JsonObject | str, document: Document, judges: Sequence[Model], base_url: str | None) -> Model:
    """Resolve the second judge.

    It takes `base_url` if no other judge does, or if it shares their provider and has no address of its own.
    """
    data = split_name(written) if isinstance(written, str) else written
    providers = {judge.settings.provider for judge in judges if judge.is_hosted}
    takes_address = not providers or (data.get("provider") in providers and "base_url" not in data)
    return resolve("judge", data, document, base_url=base_url if takes_address else None)


def spec_schema() -> dict[str, Any]:
    """Return the JSON Schema of a spec, with the block of every installed exam, for editors."""
    literal: Any = Literal
    fields: dict[str, Any] = {"track": (literal[tuple(dict.fromkeys(exam.track for exam in all_exams()))], ...)}
    for exam in all_exams():
        own = exam.spec_type.model_fields.keys() - Spec.model_fields.keys()
        fields |= {name: (exam.spec_type.model_fields[name].annotation, None) for name in own}
    return create_model("Spec", __base__=Spec, __doc__="A family of cases.", **fields).model_json_schema()


def config_schema() -> dict[str, Any]:
    """Return the JSON Schema of a config, for editors. Each model's keys are those of the provider that it names."""
    providers = {
        group: {name: getattr(point.load(), "Settings", Settings) for name, point in registered(group).items()}
        for group in ("agent", "generator")
    }
    shapes = {_config_with_options(), *(shape for by_name in providers.values() for shape in by_name.values())}
    references, definitions = models_json_schema([(shape, "validation") for shape in sorted(shapes, key=str)])
    schema: dict[str, Any] = definitions["$defs"].pop("Config") | definitions
    for role in ROLES:
        by_name = providers["generator" if role == "generator" else "agent"]
        names = {
            "anyOf": [
                {"enum": [*by_name, *dict.fromkeys(controls_for(role))]},
                {"type": "string", "pattern": r"\.py:\w+$"},
            ]
        }
        branches = [
            {"if": {"properties": {"provider": {"const": name}}}, "then": references[shape, "validation"]}
            for name, shape in by_name.items()
        ]
        model = {"type": "object", "required": ["provider"], "properties": {"provider": names}, "allOf": branches}
        one: list[Any] = [model, {"type": "string", "description": "provider:model"}]
        several = [{"type": "array", "minItems": 1, "items": {"anyOf": one}}] if role == "judge" else []
        schema["properties"][role] = {"anyOf": one + several}
    return schema


@cache
def _config_with_options() -> type[Config]:
    """Return the type of a config with the options of every installed exam. This imports them all."""
    fields: dict[str, Any] = {
        name: (field.annotation, field)
        for exam in all_exams()
        for name, field in exam.options_type.model_fields.items()
    }
    options: dict[str, Any] = {"__doc__": Config.__doc__, "__cls_kwargs__": {"extra": "forbid"}}
    return create_model("Config", __base__=Config, **options, **fields)


def _unpickle_model(role: Role, settings: JsonObject, document: Document) -> Model:
    return replace(resolve(role, settings, Document(None)), document=document)


def _texts(value: object, place: Place) -> Iterator[tuple[Place, str]]:
    """Yield every string in some data, with its place."""
    if isinstance(value, str):
        yield place, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(item, (*place, key))
