"""Frames made elsewhere: `DIR/<case id>/01.png`, `02.png` and so on, or one video per case."""

import json
import logging
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from pydantic import Field

from ...core import Abilities, Cue, Generation, InputError, InvalidError, Settings, Start
from ...core.words import JsonObject
from ...media import images

log = logging.getLogger(__name__)
IMAGES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif")
VIDEOS = (".mp4", ".webm", ".mov", ".mkv", ".avi", ".m4v")
_STEP = re.compile(r"(?:step|frame)?[-_ ]?([0-9]+)", re.IGNORECASE)
WHOLE = 0
"""Stands for the step of a video that covers them all."""


class FolderSettings(Settings):
    free = True

    model: str = Field(min_length=1, description="The folder.")

    def resolved(self, beside: Path) -> Self:
        return self.model_copy(update={"model": str((beside / Path(self.model).expanduser()).resolve())})


class FolderGenerator:
    Settings = FolderSettings

    def __init__(self, settings: FolderSettings) -> None:
        self.root = Path(settings.model)
        self.abilities = Abilities(modality="image", span="script")
        if not self.root.is_dir():
            raise InputError(f"there is no folder {self.root}", code="missing_file")

    def prepare(self, cases: Sequence[str]) -> JsonObject:
        found = {case: files for case in cases if (files := self._files(case))}
        if not found:
            layout = f"{self.root / cases[0] / '01.png'}, 02.png and so on, or one video, {self.root / cases[0]}.mp4"
            raise InputError(f"{self.root} has no frames for these cases. Expected {layout}", code="missing_file")
        if missing := [case for case in cases if case not in found]:
            named = ", ".join(missing[:5]) + (", ..." if len(missing) > 5 else "")
            log.warning("%d of %d cases have no frames, and will get no score: %s", len(missing), len(cases), named)
        paths = (path for files in found.values() for same_step in files.values() for path in same_step)
        if all(path.suffix.lower() in VIDEOS for path in paths):
            self.abilities = Abilities(modality="video", span="script")
        return {}

    def open(self, start: Start) -> "_Reader":
        return _Reader(self.root / start.case, self._files(start.case), start)

    def _files(self, case: str) -> dict[int, list[Path]]:
        """By step. A whole video is used only where there are no files for single steps."""
        folder, found = self.root / case, dict[int, list[Path]]()
        for path in sorted(folder.glob("[!.]*")):
            step = _STEP.fullmatch(path.stem)
            if step and int(step[1]) > 0 and path.suffix.lower() in IMAGES + VIDEOS:
                found.setdefault(int(step[1]), []).append(path)
        beside = (path for path in folder.parent.glob("*") if path.stem == folder.name)
        videos = [path for path in (*folder.glob("[!.]*"), *beside) if path.suffix.lower() in VIDEOS]
        return found or ({WHOLE: sorted(videos)} if videos else {})


class _Reader:
    def __init__(self, folder: Path, files: dict[int, list[Path]], start: Start) -> None:
        self._folder, self._files = folder, files
        self._earlier = [cue.seconds for cue, _ in start.earlier]

    def generate(self, cues: Sequence[Cue]) -> Generation:
        self._check_script(cues)
        if WHOLE in self._files:
            return self._read(self._file(WHOLE), [*self._earlier, *(cue.seconds for cue in cues)], len(cues))
        # Nothing is taken until every step is there, so that a folder that is filled in later is read whole.
        paths = [self._file(cue.step) for cue in cues]
        if (last := max(self._files)) > cues[-1].step:
            raise InvalidError(f"{self._folder} has frames up to {last}, for {cues[-1].step} steps. 01 is after step 1")
        return self._read(paths[0], [cues[0].seconds], 1)

    def _check_script(self, cues: Sequence[Cue]) -> None:
        """Frames that were made for another version of the case would score as a bad model's do."""
        try:
            exported = [step["action"] for step in json.loads((self._folder / "steps.json").read_bytes())]
        except (OSError, ValueError, LookupError, TypeError):
            return
        if exported[cues[0].step - 1 :] != [cue.action for cue in cues]:
            raise InvalidError(f"{self._folder / 'steps.json'} is not this case's script. Export the inputs again")

    def _file(self, step: int) -> Path:
        paths = self._files.get(step, [])
        if not paths:
            raise InvalidError(f"{self._folder} has no frame for step {step}: expected {step:02d}.png")
        if len(paths) > 1:
            what = "videos" if step == WHOLE else f"files for step {step}"
            raise InvalidError(f"{self._folder} has {len(paths)} {what}: {', '.join(path.name for path in paths)}")
        return paths[0]

    @staticmethod
    def _read(path: Path, seconds: Sequence[float], steps: int) -> Generation:
        try:
            if path.suffix.lower() in IMAGES:
                return Generation(clip=images.read_image(path), notes={"file": path.name})
            from ...media import video

            clip = video.read_clip(path)
            ends = video.step_ends(clip, seconds)
            if len(set(ends)) < len(ends):
                raise ValueError(f"too short: {ends[-1] + 1} frames cannot show {len(ends)} steps")
            return Generation(clip=clip, ends=ends[-steps:], notes={"file": path.name})
        except OSError as error:
            raise InvalidError(f"{path} cannot be read: {error.strerror}") from None
        except ValueError as error:
            raise InvalidError(f"{path} is {error}") from None
