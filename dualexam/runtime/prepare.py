"""Fills the caches that a run would otherwise fill as it goes, for machines with no internet."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..core import Case, InputError
from ..core.errors import describe_crash
from ..core.exam import CachedItem, exam_named
from ..loading.config import ROLES, Config, ConfigSource, Model, Role, choose, read_config, resolve, written_models
from ..loading.yaml_file import Document
from ..providers.generators.session import close_plugin
from .driver import control_generator, named_play, play_in_memory
from .episode import Episode
from .models import prepared
from .plan import unrunnable


def prepare(
    cases: Sequence[Case], sources: Sequence[ConfigSource], names: Sequence[tuple[Role, str]]
) -> Iterator[CachedItem]:
    """Fetch the weights, metrics and renders that these cases and models need, and yield each as it is done.

    `sources` are configs, and `names` are further models with their roles. Bad input raises `InputError` before the
    first item is fetched.
    """
    configs = [read_config(source) for source in sources] or [(Config(), Document(None))]
    models = [model for config, document in configs for model in _models(config, document, names)]
    for model in {(model.kind, model.settings.model): model for model in models if _has_weights(model)}.values():
        yield _fetch_weights(model)
    for exam in map(exam_named, dict.fromkeys(case.spec.exam for case in cases)):
        own = [case for case in cases if case.spec.exam == exam.name]
        yield from dict.fromkeys(item for config, _ in configs for item in exam.cache(own, config.options_for(exam)))
    by_spec: dict[str, list[Case]] = {}
    for case in cases:
        if case.environment.caches:
            by_spec.setdefault(case.spec.id, []).append(case)
    for spec, own in sorted(by_spec.items()):
        yield CachedItem("renders", spec, next(iter(unrunnable(own).values()), None) or _render_all(own))


def _models(config: Config, document: Document, names: Sequence[tuple[Role, str]]) -> Iterator[Model]:
    yield from filter(None, (choose(role, config, document, name) for role, name in names))
    yield from (model for role in ROLES for model in written_models(role, config, document))
    if second := config.options.get("second_judge"):
        yield resolve("judge", second, document)


def _has_weights(model: Model) -> bool:
    """Return whether a model runs in this process, or is a user's own class that loads something."""
    return hasattr(model.kind, "prepare") and (hasattr(model.settings, "device") or model.file is not None)


def _fetch_weights(model: Model) -> CachedItem:
    """Fetch a model's weights by loading it, which is the only sure way to fetch exactly what a run needs.

    It is loaded on the CPU, since this machine need not have the run's GPU.
    """
    settings, problem = model.settings, None
    if hasattr(settings, "device"):
        settings = settings.model_copy(update={"device": "cpu"})
    try:
        close_plugin(prepared(replace(model, settings=settings), [])[0])
    except InputError as error:
        problem = error.message
    return CachedItem("weights", settings.model or settings.provider, problem)


def _render_all(cases: Sequence[Case]) -> str | None:
    """Render the cases, and return the first error, or None if there is none."""
    for case in cases:
        try:
            _render(case)
        except Exception as error:
            return f"{case.id}: {describe_crash(error)}"
    return None


def _render(case: Case) -> None:
    """Render what a run would: the observations along the oracle's path, or the frames that probes compare with."""

    def observe(episode: Episode) -> None:
        for seat in episode.due:
            episode.observe(seat)

    if not case.spec.is_generated:
        play_in_memory(case, named_play(), at_each_step=observe)
    else:
        play_in_memory(case, named_play() if case.spec.is_played else None, control_generator(case, "frozen"))
