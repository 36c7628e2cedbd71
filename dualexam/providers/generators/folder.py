"""A generator that reads frames made elsewhere: `DIR/<case id>/01.png`, `02.png` and so on, or one video per case."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Self

from pydantic import Field

from ...core import Abilities, Cue, Generation, InputError, InvalidError, Settings, Start, UnsupportedError
from ...core.base import JsonObject
from ...media import images
from ...media.containers import is_clip
from ...media.poses import CAMERAS, FORMATS
from .folder_layout import INPUT_FILES, CaseFiles, find, format_of, input_mismatches, left_out_of, map_for

_MAX_LISTED_CASES = 30
"""The most faulty cases that are listed before a run. Each episode gives its own reason."""


class FolderSettings(Settings):
    """The settings of a folder of frames or videos that were generated elsewhere."""

    free = True

    model: str = Field(min_length=1, description="The folder. For a single case, it may be the video itself.")
    files: dict[str, str] = Field(
        default={},
        exclude_if=lambda files: not files,
        description="The paths of whole videos that lie elsewhere, by case id.",
    )

    def resolved(self, beside: Path) -> Self:
        return self.model_copy(update={"model": str((beside / Path(self.model).expanduser()).resolve())})


class FolderGenerator:
    """A generator that reads each case's frames from a folder."""

    Settings = FolderSettings

    def __init__(self, settings: FolderSettings) -> None:
        self.root, self._named_files = Path(settings.model), settings.files
        self.abilities = Abilities(modality="image", span="script")
        self._single_video = self.root if self.root.is_file() and is_clip(self.root) else None
        self.root = self.root.parent if self._single_video else self.root
        if not self.root.is_dir():
            raise InputError(f"there is no folder or video {self.root}", code="missing_file")
        left_out = left_out_of(self.root)
        self._format = left_out.format if left_out else None
        self._left_out = left_out.cases if left_out else {}

    def prepare(self, cases: Sequence[str]) -> JsonObject:
        """Note whether the files are stills or clips. Raises `InputError` if the folder does not fit these cases."""
        if self._single_video and len(cases) > 1:
            raise InputError(
                f"{self._single_video} is one video, and there are {len(cases)} cases. Choose one with --case."
            )
        used = [path for case in cases for path in self._find(case).used]
        if not used and not any(case in self._left_out for case in cases):
            raise InputError(self._no_frames_message(cases), code="missing_file")
        if all(map(is_clip, used)):
            self.abilities = Abilities(modality="video", span="script")
        return {}

    def survey(self, scripts: Mapping[str, Sequence[Cue]]) -> list[str]:
        """Return a message for whatever is unsupported, missing, duplicated or unreadable.

        Every file is fully decoded.
        """
        reasons = {case: reason for case in scripts if (reason := self._why_unsupported(case, scripts))}
        if not reasons:
            return self._survey_files(scripts)
        case, reason = next(iter(reasons.items()))
        others = {each: scripts[each] for each in scripts if each not in reasons}
        line = f"{len(reasons)} of {len(scripts)} cases are unsupported, such as {case}: {reason}."
        return [line, *self._survey_files(others)] if others else [line]

    def _why_unsupported(self, case: str, scripts: Mapping[str, Sequence[Cue]]) -> str | None:
        """Return why a case's camera format cannot express it, or None.

        A script is slow to build, so it is looked up only if the case has a camera format.
        """
        name = format_of(self._find(case), self._format)
        return _why_not_in_format(name, scripts[case]) if name else None

    def _survey_files(self, scripts: Mapping[str, Sequence[Cue]]) -> list[str]:
        found = {case: files for case in scripts if (files := self._find(case)).used}
        if not found:
            return [self._no_frames_message(list(scripts))]
        lines = []
        if missing := [case for case in scripts if case not in found]:
            named = ", ".join(missing[:_MAX_LISTED_CASES]) + (", ..." if len(missing) > _MAX_LISTED_CASES else "")
            lines.append(f"{len(missing)} of {len(scripts)} cases have no frames, and will get no score: {named}")
        readers = {case: _CaseReader(self.root, case, files) for case, files in found.items() if scripts[case]}
        if faulty := {case: faults for case in readers if (faults := readers[case].faults(scripts[case]))}:
            listed = "".join(
                f"\n  {case}: {'; '.join(faults)}" for case, faults in list(faulty.items())[:_MAX_LISTED_CASES]
            )
            more = f"\n  and {len(faulty) - _MAX_LISTED_CASES} more" if len(faulty) > _MAX_LISTED_CASES else ""
            lines.append(
                f"{len(faulty)} of {len(scripts)} cases have faulty files, and will get no score:{listed}{more}"
            )
        clips = [case for case, files in found.items() if any(map(is_clip, files.used))]
        if clips and not all(is_clip(path) for files in found.values() for path in files.used):
            lines.append(f"There are both stills and clips (as in {clips[0]}), so the run counts as an image model's.")
        return lines

    def open(self, start: Start) -> "_CaseReader":
        """Return a session that reads the files of one case."""
        files = self._find(start.case)
        return _CaseReader(self.root, start.case, files, start, format_of(files, self._format))

    def _find(self, case: str) -> CaseFiles:
        if not (self._single_video or case in self._named_files):
            return find(self.root, case)
        video = self._single_video or self.root / self._named_files[case]
        has_inputs_beside = any((video.parent / name).is_file() for name in INPUT_FILES)
        return CaseFiles(video.parent if has_inputs_beside else self.root / case, {}, [video], [])

    def _no_frames_message(self, cases: Sequence[str]) -> str:
        folder = self.root / cases[0]
        layout = f"{folder / '01.png'}, 02.png and so on, or one video, {folder}.mp4"
        trees = [self.root / CAMERAS / name for name in FORMATS]
        filled = next((tree for tree in trees if any(find(tree, case).used for case in cases)), None)
        hint = f". There are some in folder:{filled}" if filled else ""
        return f"{self.root} has no frames for these cases. Expected {layout}{hint}"


class _CaseReader:
    """A session that checks and reads the files of one case."""

    def __init__(
        self, root: Path, case: str, files: CaseFiles, start: Start | None = None, camera_format: str | None = None
    ) -> None:
        """Set up the reader. A survey gives no `start`, because that would mean rendering every case's first frame."""
        self._root, self._case, self._files, self._camera_format = root, case, files, camera_format
        self._earlier = [cue for cue, _ in start.earlier] if start else []
        self._first_frame = start.frame if start else None
        self._is_checked = False

    def generate(self, cues: Sequence[Cue]) -> Generation:
        """Return the file for the first of these steps. Raises `InvalidError` if any step's file is faulty."""
        if self._camera_format and (reason := _why_not_in_format(self._camera_format, cues)):
            raise UnsupportedError(reason)
        # Nothing is read until every step is valid, so that a folder which is repaired later is read as a whole.
        if not self._is_checked and (faults := self.faults(cues)):
            raise InvalidError(f"{self._files.folder}: {'; '.join(faults)}")
        self._is_checked = True
        path = self._files.steps[cues[0].step][0] if self._files.steps else self._files.wholes[0]
        with reading(path):
            if not is_clip(path):
                return Generation(clip=images.read_image(path), notes={"file": path.name})
            from ...media import video

            ends, notes = self._step_ends_in(path, cues) if not self._files.steps else ((len(times_of(path)) - 1,), {})
            return Generation(clip=video.read_clip(path), ends=ends, notes={"file": path.name, **notes})

    def faults(self, cues: Sequence[Cue]) -> list[str]:
        """Return what is wrong with the files for these steps, which are the last steps of the script."""
        files, found = self._files, list(input_mismatches(self._files.folder, cues, self._first_frame))
        if files.steps and files.wholes:
            found.append(f"both a file for each step and a whole video, {self._names(files.wholes)}. Keep only one")
        elif len(folders := {path.parent for path in files.used}) > 1 and files.steps:
            return [*found, f"frames in {len(folders)} folders: {self._names(sorted(folders), in_full=True)}"]
        if files.wholes and not files.steps:
            groups = {"videos": files.wholes}
        else:
            groups = {f"files for step {cue.step}": files.steps[cue.step] for cue in cues if cue.step in files.steps}
            found += self._count_faults(cues)
        for what, paths in groups.items():
            try:
                if len(paths) > 1:
                    raise InvalidError(f"{len(paths)} {what}: {self._names(paths)}")
                with reading(paths[0]):
                    times_of(paths[0])
                    if not files.steps:
                        self._step_ends_in(paths[0], cues)
            except InvalidError as fault:
                found.append(str(fault))
        return found

    def _count_faults(self, cues: Sequence[Cue]) -> Iterator[str]:
        files, steps = self._files, cues[-1].step
        if missing := [cue.step for cue in cues if cue.step not in files.steps]:
            unread = f" (not taken for frames: {self._names(files.others)})" if files.others else ""
            is_one_clip = len(files.used) == 1 and is_clip(files.used[0])
            hint = ". A video of the whole script needs a name that is not a number" if is_one_clip else unread
            yield f"no frame for step {', '.join(map(str, missing))}: expected {missing[0]:02d}.png{hint}"
        if (last := max(files.steps, default=0)) > steps:
            yield f"frames up to {last}, for {steps} steps. 01 is after step 1"

    def _names(self, paths: Sequence[Path], *, in_full: bool = False) -> str:
        in_full |= len({path.name for path in paths}) < len(paths)
        names = [str(path.relative_to(self._root)) if in_full else path.name for path in paths[:4]]
        return ", ".join(names) + (", ..." if len(paths) > 4 else "")

    def _step_ends_in(self, path: Path, cues: Sequence[Cue]) -> tuple[tuple[int, ...], JsonObject]:
        """Return the frame that ends each step in a video of the whole script, and notes on how it was mapped."""
        from ...media import video

        times, seconds = times_of(path), [cue.seconds for cue in (*self._earlier, *cues)]
        planned = map_for(path, self._root, self._case, self._files.folder, times, seconds)
        ends = video.planned_ends(times, planned.ends, planned.frames) if planned else video.shared_ends(times, seconds)
        if not video.can_show(times, ends):
            raise ValueError(f"too short: {len(times)} frames cannot show {len(ends)} steps")
        notes: JsonObject = {"map": planned.format, "planned": planned.frames, "frames": len(times)} if planned else {}
        return ends[-len(cues) :], notes


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to read or decode a file into an `InvalidError` that names the file."""
    try:
        yield
    except OSError as error:
        raise InvalidError(f"{path.name} cannot be read: {error.strerror}") from None
    except ValueError as error:
        raise InvalidError(f"{path.name} is {error}") from None


def times_of(path: Path) -> Sequence[float]:
    """Decode a whole file, and return the time of each frame.

    The result is cached until the file changes, so the survey and the episode share one decoding.
    """
    status = path.stat()
    return _decoded(path, (status.st_size, status.st_mtime_ns, status.st_ctime_ns))


def _why_not_in_format(name: str, cues: Sequence[Cue]) -> str | None:
    reason = FORMATS[name].why_unsupported(cues)
    return f"{name} cannot express this case: {reason}" if reason else None


@lru_cache(maxsize=8192)
def _decoded(path: Path, version: object) -> Sequence[float]:
    if not is_clip(path):
        images.read_image(path)
        return (0.0,)
    from ...media import video

    return array("d", video.timestamps(video.read_clip(path)))
