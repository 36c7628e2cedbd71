"""Finds a case's files in a folder, however they are spelt."""

import itertools
import re
from dataclasses import dataclass
from pathlib import Path

from ...media import animations
from ...media.camera_formats import FORMATS

IMAGES = (".png", ".apng", ".jpg", ".jpeg", ".jfif", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif")
VIDEOS = (".mp4", ".webm", ".mov", ".mkv", ".avi", ".m4v")
VIDEO_PROMPT = "video_prompt.txt"
_EXPORTED = (".json", ".npy")
_STEP = re.compile(r"(?:step|frame)?[-_ ]?([0-9]+)", re.IGNORECASE)


@dataclass(frozen=True)
class Files:
    folder: Path
    steps: dict[int, list[Path]]
    wholes: list[Path]
    """Clips that cover every step."""
    others: list[Path]
    """What may have been meant as a frame, and is not taken for one."""

    @property
    def used(self) -> list[Path]:
        return [path for same_step in self.steps.values() for path in same_step] or self.wholes

    @property
    def frames(self) -> list[Path]:
        """Every file that may hold the case's frames."""
        return [*itertools.chain.from_iterable(self.steps.values()), *self.wholes]


def find(root: Path, case: str) -> Files:
    """Return a case's files, from every folder that has its name in any letter case."""
    *path, name = case.split("/")
    parents = [root]
    for part in path:
        parents = [each for parent in parents for each in _named(parent, part)]
    folders = [each for parent in parents for each in _named(parent, name) or [parent / name]] or [root / case]
    found = [_files_in(folder) for folder in folders]
    files, *twins = [each for each in found if each.frames] or found[:1]
    for twin in twins:
        for step, paths in twin.steps.items():
            files.steps.setdefault(step, []).extend(paths)
        files.wholes.extend(path for path in twin.wholes if path not in files.wholes)
    return files


def _named(parent: Path, name: str) -> list[Path]:
    return [path for path in _listed(parent) if path.name.lower() == name and path.is_dir()]


def _files_in(folder: Path) -> Files:
    files = Files(folder, {}, [], [])
    for path in _listed(folder):
        step, suffix = _STEP.fullmatch(path.stem), path.suffix.lower()
        if step and int(step[1]) > 0 and suffix in IMAGES + VIDEOS:
            files.steps.setdefault(int(step[1]), []).append(path)
        elif is_clip(path):
            files.wholes.append(path)
        elif path.name not in ("start.png", VIDEO_PROMPT) and suffix not in _EXPORTED:
            files.others.append(path)
    files.wholes.extend(
        path for path in _listed(folder.parent) if path.stem.lower() == folder.name.lower() and is_clip(path)
    )
    return files


def is_clip(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix in VIDEOS or (suffix in IMAGES and animations.media_type(path) is not None)


def format_named_by(path: Path) -> str | None:
    """The camera format that a video is named after, such as `lingbot-world.mp4`."""
    return next((name for name in FORMATS if name in path.stem.lower().replace("_", "-")), None)


def _listed(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*"))
