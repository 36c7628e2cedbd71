"""Configs, and the `NAME`s that stand in for them."""

import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from ..core import Frozen, InputError, Settings, secrets
from ..core.errors import unknown
from ..core.options import Options
from ..core.plugins import file_of, load_class, registered, running_plugin
from ..core.screen import Viewing
from ..core.shipped import shipped
from ..core.words import JsonObject
from ..core.yamlfile import Document, Place, read_yaml
from ..models.budget import RunBudget
from . import controls, planted
from .conduct import every_control

Role = Literal["agent", "generator", "judge"]
ROLES: tuple[Role, ...] = ("agent", "generator", "judge")
CONTROLS: dict[Role, tuple[str, ...]] = {
    "agent": (*controls.AGENTS, *planted.AGENTS),
    "generator": controls.GENERATORS,
    "judge": (),
}
CONCURRENCY = 8
ConfigSource = Path | str | Mapping[str, Any]
"""A file, the name of a shipped example, or what a file would hold."""


class EpisodeBudget(Frozen):
    """Replaces the limits in each spec, which makes the cases different ones."""

    steps: PositiveInt | None = None
    tokens: PositiveInt | None = None
    seconds: PositiveFloat | None = None


def _devices(written: object) -> object:
    if not isinstance(written, str | int):
        return written
    spans = [re.fullmatch(r"\s*(\d{1,3})(?:-(\d{1,3}))?\s*", part) for part in str(written).split(",")]
    runs = [range(int(span[1]), int(span[2] or span[1]) + 1) if span else () for span in spans]
    if not all(runs):
        raise ValueError("expected the numbers of devices, such as 0-7 or 0,2")
    return [device for run in runs for device in run]


Devices = Annotated[tuple[NonNegativeInt, ...], BeforeValidator(_devices, json_schema_input_type=str | int | list[int])]


class Spread(Frozen):
    """Where episodes are played. By default, in this process."""

    workers: int = Field(default=0, ge=0, le=1024, description="Processes on this machine.")
    gpus: Devices = Field(default=(), description="One process for each of these devices, such as 0-7.")
    cluster: str | None = Field(default=None, min_length=1, description="The address of a Dask scheduler.")

    @model_validator(mode="after")
    def _only_one(self) -> Self:
        if sum(map(bool, (self.workers, self.gpus, self.cluster))) > 1:
            raise ValueError("give only one of `workers`, `gpus` and `cluster`")
        return self

    @classmethod
    def given(cls, workers: int | None, gpus: str | Sequence[int] | None, cluster: str | None) -> "Spread | None":
        """From flags, which replace all three of a config's keys; None if there is none."""
        flags = {"workers": workers, "gpus": gpus, "cluster": cluster}
        chosen = {key: value for key, value in flags.items() if value is not None}
        return Document(None).parse(cls, chosen) if chosen else None

    @property
    def spread(self) -> "Spread | None":
        """Only these keys; None if they leave the episodes in this process."""
        own = Spread(workers=self.workers, gpus=self.gpus, cluster=self.cluster)
        return None if own == Spread() else own

    @property
    def usual_concurrency(self) -> int:
        """Keeps every process busy. On a device, one episode is drawn while another is graded."""
        return 2 * len(self.gpus) or max(CONCURRENCY, self.workers)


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


class Config(Options, Spread):
    """What to test, and at what cost."""

    name: str | None = Field(default=None, description="The run's name in reports.")
    agent: JsonObject | str | None = None
    generator: JsonObject | str | None = None
    judge: JsonObject | str | Annotated[list[JsonObject | str], Field(min_length=1)] | None = Field(
        default=None, description="One judge, or a list of those that vote."
    )
    evidence: Literal["judge"] | None = Field(default=None, description="Has the judge grade in place of the probes.")
    concurrency: int = Field(default=CONCURRENCY, ge=1, le=4096, description="Episodes at a time.")
    needs: tuple[str, ...] = Field(default=(), description="The marks of the cluster's workers that take this run.")
    repeats: int = Field(default=1, ge=1, le=1000, description="Episodes per case.")
    budget: RunBudget = RunBudget()
    episode_budget: EpisodeBudget = EpisodeBudget()
    screen: Viewing = Viewing()
    tags: dict[str, str | int | float] = {}


@dataclass(frozen=True)
class Model:
    """An agent, generator or judge whose settings are valid, and which is not yet built."""

    settings: Settings
    kind: type[Any] | None
    """None for a control."""
    document: Document
    role: Role

    def build(self) -> Any:
        assert self.kind is not None
        takes_settings = hasattr(self.kind, "Settings")
        with self.document.at(self.role), running_plugin():
            try:
                inspect.signature(self.kind).bind(*[self.settings] * takes_settings)
            except TypeError:
                problem = "has `Settings`, so it is built with them" if takes_settings else "is built with no arguments"
                raise InputError(f"{self.kind.__name__} {problem}, which its __init__ does not allow") from None
            return self.kind(self.settings) if takes_settings else self.kind()

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process finds the class anew, since one from a user's file cannot be imported by name."""
        return _found_again, (self.role, self.settings.model_dump(mode="json"), self.document)

    @property
    def is_hosted(self) -> bool:
        return "base_url" in type(self.settings).model_fields

    @property
    def file(self) -> Path | None:
        return file_of(self.settings.provider, Path())


def examples() -> dict[str, Path]:
    return {path.name: path for path in sorted(shipped("tracks").glob("*/examples/*.yaml"))}


def find_config(name: Path | str) -> Path:
    """In the working folder, then among the shipped examples."""
    path = Path(name).expanduser()
    if path.exists():
        return path
    if str(name) in examples():
        return examples()[str(name)]
    nearby = [str(path.with_name(each.name)) for each in path.parent.glob("*.y*ml")] if path.name else []
    raise InputError(unknown("config", str(name), [*nearby, *examples()]), code="missing_file")


def read_config(source: ConfigSource, base_url: str | None = None) -> tuple[Config, Document]:
    document = Document(dict(source)) if isinstance(source, Mapping) else read_yaml(find_config(source))
    config = document.parse(Config, document.data)
    for role in ROLES:
        written_models(role, config, document, base_url)
    for place, text in _texts(document.data, ()):
        if secrets.holds_key(text):
            message = "this looks like an API key. Put it in an environment variable, and name that in `api_key_env`."
            raise document.error(place, message, "key_in_file")
    return config, document


def split_name(name: str) -> JsonObject:
    """`provider:model` at the first colon; `my_file.py:MyClass` is all provider, and `:model` may follow it."""
    file, is_file, rest = name.partition(".py:")
    provider, _, model = (rest if is_file else name).partition(":")
    named: JsonObject = {"provider": f"{file}.py:{provider}" if is_file else provider}
    return {**named, "model": model} if model else named


def written_models(role: Role, config: Config, document: Document, base_url: str | None = None) -> list[Model]:
    written = getattr(config, role)
    if isinstance(written, list):
        return [
            resolve(role, each, document, seat, base_url=None if seat else base_url)
            for seat, each in enumerate(written)
        ]
    return [] if written is None else [resolve(role, written, document, base_url=base_url)]


def resolve(role: Role, data: JsonObject | str, document: Document, *seat: int, base_url: str | None = None) -> Model:
    """Paths are relative to the config, or else to the working folder. Only a hosted model takes `base_url`."""
    data = split_name(data) if isinstance(data, str) else data
    beside = document.path.parent if document.path else Path()
    provider = data.get("provider")
    if not isinstance(provider, str):
        document.parse(Settings, {key: value for key, value in data.items() if "prov" in key.lower()}, role, *seat)
    assert isinstance(provider, str)
    group: Literal["agent", "generator"] = "generator" if role == "generator" else "agent"
    kind, shape = None, Settings
    with document.at(role, *seat, "provider"):
        if provider in CONTROLS[role]:
            shape = controls.ControlSettings
        elif (file := file_of(provider, beside)) or provider in registered(group):
            kind = load_class(group, provider, beside=beside)
            shape = getattr(kind, "Settings", Settings)
            if not hasattr(kind, method := "open" if role == "generator" else "reply"):
                raise InputError(f"{provider} has no method `{method}`, so it cannot be the {role}", code="bad_plugin")
            data = data | ({"provider": f"{file}:{kind.__name__}"} if file else {})
        elif role == "generator" and provider in every_control():
            shape = controls.ControlSettings
        else:
            message = unknown("provider", provider, [*CONTROLS[role], *registered(group)])
            forms = "" if "Did you" in message else " A name is provider:model, or my_file.py:MyClass."
            raise InputError(message + forms, code="unknown_name")
    if base_url and "base_url" in shape.model_fields:
        data = data | {"base_url": base_url}
    settings = document.parse(shape, data, role, *seat)
    with document.at(role, *seat):
        return Model(settings.resolved(beside), kind, document, role)


def _found_again(role: Role, settings: JsonObject, document: Document) -> Model:
    return replace(resolve(role, settings, Document(None)), document=document)


def choose(
    role: Role, config: Config, document: Document, name: str | None, base_url: str | None = None
) -> Model | None:
    """The config's model, or the one named. A name keeps the config's other settings if its provider is the same."""
    written = getattr(config, role)
    if name is None:
        return None if written is None else resolve(role, written, document, base_url=base_url)
    if "" in secrets.unfilled(secrets.hide(name)):
        problem = f"{secrets.hide(name)!r} holds a secret, which is never stored, so the run could not be resumed"
        raise InputError(f'{problem}. Export it as a variable and write "$NAME", or use a config', code="key_in_file")
    named = split_name(name)
    if isinstance(written, dict) and written["provider"] == named["provider"] != "folder":
        return resolve(role, written | named, document, base_url=base_url)
    return resolve(role, named, Document(None), base_url=base_url)


def choose_judges(config: Config, document: Document, names: Sequence[str], base_url: str | None = None) -> list[Model]:
    """Return those named, or else the config's. `base_url` is for the first, and for those of the same provider."""
    first = split_name(names[0])["provider"] if names else None
    named = (
        choose("judge", config, document, name, base_url if split_name(name)["provider"] == first else None)
        for name in names
    )
    return list(filter(None, named)) or written_models("judge", config, document, base_url)


def second_judge(written: JsonObject | str, document: Document, judges: Sequence[Model], base_url: str | None) -> Model:
    """It takes `base_url` if no other judge does, or if it shares their provider and has no address of its own."""
    data = split_name(written) if isinstance(written, str) else written
    providers = {judge.settings.provider for judge in judges if judge.is_hosted}
    takes_address = not providers or (data.get("provider") in providers and "base_url" not in data)
    return resolve("judge", data, document, base_url=base_url if takes_address else None)


def _texts(value: object, place: Place) -> Iterator[tuple[Place, str]]:
    if isinstance(value, str):
        yield place, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(item, (*place, key))
