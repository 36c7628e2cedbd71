"""Plans the episodes of a dataset, and writes them to shards that survive an interruption."""

import io
import logging
import multiprocessing
import tarfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from dualexam.core import PLAYER, Case, Frozen, InputError, Shadow
from dualexam.core.base import digest
from dualexam.core.plugins import fill_template
from dualexam.loading.selection import Selection, select
from dualexam.runtime.episode import VERSION
from dualexam.runtime.plan import unrunnable
from dualexam.store import Store
from dualexam.training import TRAINING, training_case

from .episodes import NOISE, Contents, Planned, PlayKind, sample_of

log = logging.getLogger(__name__)

MANIFEST = "dataset.json"
_SHARD_EPISODES = 10
_PLAYERS = {
    "script": "the world-model track's scripts",
    "oracle": "the oracle",
    "noisy": f"the oracle, with {NOISE:.0%} of its actions drawn at random",
}


class Manifest(Frozen):
    """What a dataset holds. An export goes on only in a folder that has the same."""

    format: int = 1
    dualexam: str = VERSION
    episodes: int
    scenarios: tuple[str, ...]
    play: str
    fps: float
    depth: bool
    masks: bool
    hash: str
    """The hash of all its cases and of how each is played."""


def fresh_episodes(selection: Selection, play: PlayKind, count: int, seed: int) -> list[Planned]:
    """Plan new episodes that take the selected specs in turn. Raises `InputError` if a spec has no environment."""
    specs = list({case.spec.id: case for case in select(selection)}.values())
    if fixed := [case for case in specs if case.photo]:
        raise InputError(f"{fixed[0].spec.id} starts from a photo, so it has no true frames to export")
    return [Planned(training_case(specs[n % len(specs)], seed, n // len(specs) + 1), play) for n in range(count)]


def stored_episodes(store: Store, name: str, count: int | None) -> list[Planned]:
    """Plan the episodes of a stored run. Raises `InputError` unless it was made for training, and has true frames."""
    run = store.run(name)
    if not run.info.inventory.split.startswith(TRAINING):
        problem = f"run {run.id} took an exam's cases, which must never be trained on"
        raise InputError(f"{problem}. Make a run with `--split {TRAINING}-1`, and export that.")
    cases, planned = {case.id: case for case in store.cases(run.id)}, list[Planned]()
    for each in sorted(store.episodes(run.id), key=lambda each: each.order):
        case = cases[each.key.case]
        if each.grade and each.grade.outcome == "scored" and _has_true_frames(case):
            taken = (stepped.moves[PLAYER].action for stepped in store.record(each.key, case).steps[1:])
            planned.append(Planned(case, tuple(action for action in taken if action and action["name"] != "finish")))
    if not planned:
        raise InputError(f"run {run.id} has no scored episode in an environment of the world-model track")
    return planned[:count]


def export(planned: Sequence[Planned], out: Path, contents: Contents, workers: int) -> Manifest:
    """Write the shards that the folder lacks. Raises `InputError` if it holds anything but this dataset."""
    if lacking := unrunnable(list({each.case.spec.id: each.case for each in planned}.values())):
        raise InputError(
            f"{next(iter(lacking))} cannot run here: {next(iter(lacking.values()))}", code="missing_dependency"
        )
    manifest = Manifest(
        episodes=len(planned),
        scenarios=tuple(sorted({each.case.spec.category for each in planned})),
        play=_PLAYERS[planned[0].play] if isinstance(planned[0].play, str) else "the model of a stored run",
        hash=digest([(each.case.hash, each.play) for each in planned]),
        **contents._asdict(),
    )
    try:
        _claim(out, manifest)
        with FileLock(out / ".lock", timeout=0):
            _write_shards(planned, out, contents, workers)
    except Timeout:
        raise InputError("another export is writing here", code="run_in_use", file=out) from None
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", code="bad_folder", file=out) from None
    return manifest


def _has_true_frames(case: Case) -> bool:
    kind = case.environment
    return issubclass(kind, Shadow) and not case.photo and kind.version == case.environment_version


def _claim(out: Path, manifest: Manifest) -> None:
    """Write the manifest and the card into an empty folder, or check that the folder has this very manifest."""
    written = f"{manifest.model_dump_json(indent=2)}\n"
    if out.is_dir() and any(out.iterdir()):
        if not (out / MANIFEST).is_file() or (out / MANIFEST).read_text(encoding="utf-8") != written:
            raise InputError("holds other files, or another dataset. Choose a new folder", code="file_exists", file=out)
        return
    out.mkdir(parents=True, exist_ok=True)
    (out / MANIFEST).write_text(written, encoding="utf-8")
    values = {
        "episodes": f"{manifest.episodes:,}",
        "scenarios": ", ".join(manifest.scenarios),
        "fps": f"{manifest.fps:g}",
    }
    card = fill_template(Path(__file__).with_name("card.md"), version=VERSION, play=manifest.play, **values)
    (out / "README.md").write_text(f"{card}\n", encoding="utf-8")


def _write_shards(planned: Sequence[Planned], out: Path, contents: Contents, workers: int) -> None:
    firsts = [first for first in range(0, len(planned), _SHARD_EPISODES) if not _shard(out, first).is_file()]
    parts = [planned[first : first + _SHARD_EPISODES] for first in firsts]
    done, write = len(planned) - sum(map(len, parts)), partial(_write_shard, out, contents)
    log.info("%d of %d episodes are there. Writing the rest to %s.", done, len(planned), out)
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) if workers > 1 else None
    try:
        for count in (pool.map if pool else map)(write, firsts, parts):
            done += count
            log.info("%d of %d episodes", done, len(planned))
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)


def _shard(out: Path, first: int) -> Path:
    return out / f"episodes-{first // _SHARD_EPISODES:06d}.tar"


def _write_shard(out: Path, contents: Contents, first: int, planned: Sequence[Planned]) -> int:
    """Write one shard, which gets its name only once it is whole. Return its number of episodes."""
    unfinished = _shard(out, first).with_suffix(".part")
    with tarfile.open(unfinished, "w") as archive:
        for number, each in enumerate(planned, first):
            for ending, data in sample_of(each, contents).items():
                member = tarfile.TarInfo(f"{number:08d}.{ending}")
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
    unfinished.replace(_shard(out, first))
    return len(planned)
