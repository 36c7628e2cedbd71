"""The folder of an experiment. It keeps weights and episodes by their hashes, and the result of each finished task."""

import hashlib
import io
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import numpy as np
from filelock import FileLock, Timeout
from pydantic import BaseModel

from dualexam.core import Cue, InputError
from dualexam.core.base import JsonObject, digest
from dualexam.store.blobs import Blobs

from .learners import Trajectory

M = TypeVar("M", bound=BaseModel)

MANIFEST = "experiment.json"


class Journal:
    """The finished work of one experiment. A task is named by its inputs, so none is done twice."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.weights, self._episodes = Blobs(str(folder / "weights")), Blobs(str(folder / "episodes"))

    def once(self, inputs: Sequence[object], kind: type[M], task: Callable[[], M]) -> M:
        """Return the stored result of the task that has these inputs. If there is none, do the task and store it."""
        file = self.folder / "tasks" / f"{digest(*inputs)}.json"
        if not file.is_file():
            write_whole(file, task().model_dump_json().encode())
        try:
            return kind.model_validate_json(file.read_bytes())
        except ValueError:
            raise InputError("is damaged. Delete it to have its task done again", code="bad_store", file=file) from None

    def add_weights(self, weights: bytes) -> str:
        """Keep a model's weights, and return their SHA-256."""
        return _add(self.weights, weights)

    def add_trajectories(self, trajectories: Sequence[Trajectory]) -> str:
        """Keep some episodes as one `.npz` file, and return its SHA-256."""
        rest = [
            each._asdict() | {"frames": None, "cues": [cue.model_dump(mode="json") for cue in each.cues]}
            for each in trajectories
        ]
        frames = (each.frames for each in trajectories)
        np.savez_compressed(packed := io.BytesIO(), *frames, json=np.frombuffer(json.dumps(rest).encode(), np.uint8))
        return _add(self._episodes, packed.getvalue())

    def trajectories(self, sha256: str) -> list[Trajectory]:
        """Return the episodes that were kept under this hash."""
        with np.load(io.BytesIO(self._episodes.get(sha256))) as arrays:
            return [
                Trajectory(**each | {"frames": arrays[f"arr_{n}"], "cues": list(map(Cue.model_validate, each["cues"]))})
                for n, each in enumerate(json.loads(arrays["json"].tobytes()))
            ]


@contextmanager
def open_journal(folder: Path, manifest: JsonObject) -> Iterator[Journal]:
    """Lock an experiment's folder, and yield its journal. `manifest` has all on which the stored results depend.

    Raises `InputError` if the folder is in use, cannot be written, or holds an experiment with another manifest.
    """
    lock, file = FileLock(folder / ".lock", timeout=0), folder / MANIFEST
    try:
        (folder / "tasks").mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError("another process is running this experiment", code="run_in_use", file=folder) from None
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", code="bad_folder", file=folder) from None
    try:
        if not any((folder / "tasks").glob("*.json")):
            write_whole(file, json.dumps(manifest, indent=2).encode())
        try:
            stored = dict(json.loads(file.read_bytes()))
        except (OSError, ValueError, TypeError):
            raise InputError("is missing or damaged", code="bad_store", file=file) from None
        if changed := [key for key, value in manifest.items() if stored.get(key) != value]:
            problem = f"holds an experiment that differs in: {', '.join(changed)}"
            raise InputError(f"{problem}. Give the config another `name`.", code="file_exists", file=folder)
        yield Journal(folder)
    finally:
        lock.release()


def write_whole(file: Path, data: bytes) -> None:
    """Write a file so that a kill leaves either all of it or none."""
    unfinished = file.with_suffix(".part")
    unfinished.write_bytes(data)
    unfinished.replace(file)


def _add(blobs: Blobs, data: bytes) -> str:
    sha256 = hashlib.sha256(data).hexdigest()
    blobs.put(sha256, lambda: data)
    return sha256
