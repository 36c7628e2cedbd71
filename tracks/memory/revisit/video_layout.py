"""Finds the videos that were made elsewhere, gives each the id of its case, and finds the pose file of each."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from dualexam.core import InputError
from dualexam.core.base import digest
from dualexam.media.containers import is_clip

from .pose_arrays import MOUSE
from .pose_files import PoseFile
from .pose_forms import FORMS, UnknownFormError

_NO_TRAJECTORY = "videos"
"""The trajectory of a video that lies in no subfolder. The given folder's name is a model's, so it is in no case id."""
_SUFFIXES = (".json", ".npy", ".npz", ".txt", ".tum")
_PLACES = ("[!.]*", "[!.]*/[!.]*", "[!.]*/[!.]*/[!.]*", "[!.]*/sparse/*/images.txt", "[!.]*/[!.]*/sparse/*/images.txt")
_TOOLS_FOLDER = re.compile(r"/(?:sparse(?:/\d+)?|pose)$")
"""The folders that COLMAP and ViPE make inside the one that a user has named."""


def find_videos(path: Path) -> dict[str, Path]:
    """Return the videos at a path, by the id of the case that each becomes: `<trajectory>/<name>/01`.

    Raises `InputError` if there are none, or if two would have the same id.
    """
    if not path.exists():
        raise InputError("there is no such file or folder", code="missing_file", file=path)
    inside = sorted([*path.glob("[!.]*"), *path.glob("[!.]*/[!.]*")]) if path.is_dir() else [path]
    if not (clips := [each for each in inside if each.is_file() and is_clip(each)]):
        layout = "a video, a folder of videos, or <folder>/<trajectory>/0001.mp4"
        raise InputError(f"holds no video. Expected {layout}", code="missing_file", file=path)
    named: dict[str, Path] = {}
    for clip in clips:
        trajectory = _NO_TRAJECTORY if path in (clip, clip.parent) else slug(clip.parent.name)
        if (other := named.setdefault(f"{trajectory}/{slug(clip.stem)}/01", clip)) != clip:
            raise InputError(f"{other} and {clip} would be the same case. Rename or move one.")
    return named


def slug(name: str) -> str:
    """Return a name as a part of a case id. Letters of other alphabets are kept as their code points."""
    words = _words(name) or _NO_TRAJECTORY
    return words if len(words) <= 56 else f"{words[:47]}-{digest(name)[:8]}"


@dataclass(frozen=True)
class _Offer:
    """A file that may hold poses, with the words of its name and of the two folders above it."""

    file: Path
    name: str
    folder: str
    outer_folder: str
    is_given: bool
    """Whether the user gave this very file, and not a folder that has it."""

    @classmethod
    def of(cls, file: Path, *, is_given: bool) -> Self:
        """Return the offer of a file."""
        folder = Path(_TOOLS_FOLDER.sub("", file.absolute().parent.as_posix()))
        return cls(file, _words(file.stem), _words(folder.name), _words(folder.parent.name), is_given)


class PoseFinder:
    """Chooses each video's pose file from the files and folders that the user gave."""

    def __init__(self, paths: Sequence[Path], clips: Collection[Path], read: Callable[[Path], PoseFile]) -> None:
        """List the files at `paths`. `read` reads one, and `clips` are all the videos that they may belong to."""
        self._offers = list({offer.file.absolute(): offer for path in paths for offer in _offers_at(path)}.values())
        self._names = Counter(_words(clip.stem) for clip in clips)
        self._trajectories = {_words(clip.parent.name) for clip in clips}
        self._read = read

    def file_for(self, clip: Path) -> Path:
        """Return the pose file whose name fits a video best. Raises `InputError` if none does, or several do."""
        fix = f"Give --poses a file named after {clip.stem} or {clip.parent.name}, or a folder that has one"
        for offers in self._by_fit(_words(clip.stem), _words(clip.parent.name)):
            if len(files := self._holding_poses(offers)) == 1:
                return files[0]
            if files:
                message = f"no pose file is plainly this video's: both {files[0]} and {files[1]} fit. {fix}"
                raise InputError(message, code="missing_file", file=clip)
        message = f"no pose file is plainly this video's. {fix}. Poses are taken in these forms: {FORMS}"
        raise InputError(message, code="missing_file", file=clip)

    def _by_fit(self, name: str, trajectory: str) -> Iterator[list[_Offer]]:
        """Yield the files that fit a video, in groups from the best fit to the worst."""
        offers, is_unique = self._offers, self._names[name] == 1
        yield [each for each in offers if (each.folder, each.name) == (trajectory, name)]
        yield [each for each in offers if (each.outer_folder, each.folder) == (trajectory, name)]
        yield [each for each in offers if each.name == trajectory]
        if is_unique:
            yield [each for each in offers if each.name == name]
            yield [each for each in offers if each.folder == name]
        with_trajectory = _containing(offers, trajectory, self._trajectories)
        in_folder = [each for each in offers if each.folder == trajectory and not each.name.isdigit()]
        yield from _plainest_first(_containing(list(dict.fromkeys(with_trajectory + in_folder)), name, self._names))
        yield from _plainest_first(with_trajectory)
        yield in_folder
        if is_unique:
            yield from _plainest_first(_containing(offers, name, self._names))
        if len(self._trajectories) == 1:  # A single pose file serves the videos of one folder, whatever its name.
            yield offers

    def _holding_poses(self, offers: Sequence[_Offer]) -> list[Path]:
        """Return the files that hold poses, leaving out prompts and other side files.

        If none can be read, return the damaged ones, so that their fault is reported. Keys come last, because they
        say less than the poses beside them.
        """
        poses, keys, damaged = [each.file for each in offers if each.is_given], list[Path](), list[Path]()
        for file in (each.file for each in offers if not each.is_given):
            if len(poses) > 1:
                break
            try:
                (keys if self._read(file).directions_only else poses).append(file)
            except UnknownFormError:
                continue
            except InputError:
                damaged.append(file)
        return poses or damaged or keys


def _offers_at(path: Path) -> list[_Offer]:
    if not path.is_dir():
        if not path.exists():
            raise InputError("there is no such file or folder", code="missing_file", file=path)
        return [_Offer.of(path, is_given=True)]
    inside = sorted(file for place in _PLACES for file in path.glob(place) if file.suffix.lower() in _SUFFIXES)
    return [_Offer.of(file, is_given=False) for file in inside if file.is_file() and not _is_side_file(file)]


def _is_side_file(file: Path) -> bool:
    """Return whether a file is one of the side files whose content could be mistaken for poses."""
    return file.name in (MOUSE, "points3D.txt") or "intrinsics" in (file.stem, file.parent.name)


def _containing(offers: Sequence[_Offer], words: str, rivals: Collection[str]) -> list[_Offer]:
    """Return the files whose names have these whole words, unless they are there as part of a longer rival."""
    found = [each for each in offers if _is_within(words, each.name)]
    longer = [rival for rival in rivals if rival != words and _is_within(words, rival)] if found else []
    return [each for each in found if not any(_is_within(rival, each.name) for rival in longer)]


def _plainest_first(offers: list[_Offer]) -> Iterator[list[_Offer]]:
    """Yield the files whose words all the others have too, and then all of them.

    For the trajectory `loop`, this puts `trajectory_loop_30s` before `trajectory_revisit_loop_30s`.
    """
    words = [set(each.name.split("-")) for each in offers]
    yield [each for each, own in zip(offers, words, strict=True) if all(own <= other for other in words)]
    yield offers


def _is_within(words: str, name: str) -> bool:
    return f"-{words}-" in f"-{name}-"


def _words(name: str) -> str:
    """Return the words of a name in lower case, joined by hyphens."""
    latin = "".join(each if each.isascii() else f"u{ord(each):x}" for each in name.lower())
    return re.sub(r"[^a-z0-9]+", "-", latin).strip("-")
