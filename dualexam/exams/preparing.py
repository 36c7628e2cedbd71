"""Fills the caches that a run would otherwise fill as it goes, for machines with no internet."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Literal, NamedTuple

from ..core import Case, InputError
from ..core.errors import describe_crash
from ..core.options import Options
from ..core.yamlfile import Document
from . import controls
from .conduct import conduct_of
from .config import ROLES, Config, ConfigSource, Model, Role, choose, read_config, resolve, written_models
from .drawing import close
from .drivers import play_steps
from .episode import Episode
from .loading import prepared
from .pilot import play_pair
from .plan import unrunnable
from .revisit import drawn


class Item(NamedTuple):
    kind: Literal["weights", "metric", "renders"]
    name: str
    problem: str | None = None


def prepare(
    cases: Sequence[Case], sources: Sequence[ConfigSource], names: Sequence[tuple[Role, str]]
) -> Iterator[Item]:
    """Bad input is refused before the first item is fetched."""
    configs = [read_config(source) for source in sources] or [(Config(), Document(None))]
    models = [model for config, document in configs for model in _models(config, document, names)]
    for model in {(model.kind, model.settings.model): model for model in models if _has_weights(model)}.values():
        yield _weights(model)
    if revisits := [case for case in cases if case.spec.exam == "revisit"]:
        yield from dict.fromkeys(item for config, _ in configs for item in _metrics(revisits, config.of("revisit")))
    by_spec: dict[str, list[Case]] = {}
    for case in cases:
        if case.environment.caches:
            by_spec.setdefault(case.spec.id, []).append(case)
    for spec, own in sorted(by_spec.items()):
        yield Item("renders", spec, next(iter(unrunnable(own).values()), None) or _draw_all(own))


def _models(config: Config, document: Document, names: Sequence[tuple[Role, str]]) -> Iterator[Model]:
    yield from filter(None, (choose(role, config, document, name) for role, name in names))
    yield from (model for role in ROLES for model in written_models(role, config, document))
    if config.second_judge:
        yield resolve("judge", config.second_judge, document)


def _has_weights(model: Model) -> bool:
    """It runs in this process, or is a user's own class that loads something."""
    return hasattr(model.kind, "prepare") and (hasattr(model.settings, "device") or model.file is not None)


def _weights(model: Model) -> Item:
    """Loading is the only sure way to fetch just what a run needs. This machine need not have the run's GPU."""
    settings, problem = model.settings, None
    if hasattr(settings, "device"):
        settings = settings.model_copy(update={"device": "cpu"})
    try:
        close(prepared(replace(model, settings=settings), [])[0])
    except InputError as error:
        problem = error.message
    return Item("weights", settings.model or settings.provider, problem)


def _metrics(cases: Sequence[Case], options: Options) -> Iterator[Item]:
    on_cpu = options.model_copy(update={"revisit": options.revisit.model_copy(update={"device": "cpu"})})
    found = conduct_of("revisit").prepare(cases, on_cpu).revisit
    yield from (Item("weights", network) for network in found.loaded)
    yield from (Item("metric", name, why) for name, why in found.missing.items() if name not in found.without)


def _draw_all(cases: Sequence[Case]) -> str | None:
    for case in cases:
        try:
            _draw(case)
        except Exception as error:
            return f"{case.id}: {describe_crash(error)}"
    return None


def _draw(case: Case) -> None:
    """On the oracle's way or the script's: what an agent is shown, or the first frame and what probes compare with."""
    if case.spec.track == "pilot":
        play_pair(case, "oracle", "frozen")
    elif case.spec.script:
        drawn(case, controls.ControlGenerator(controls.ControlSettings(provider="frozen"), {case.id: case}))
    else:
        with Episode(case) as episode:
            episode.begin()
            for _ in chain([0], play_steps(episode, controls.named_play())):
                for seat in episode.due:
                    episode.observe(seat)
