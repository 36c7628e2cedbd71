"""Writes a case out in the layout that `folder:` reads."""

import itertools
import json
import os
from collections.abc import Sequence
from pathlib import Path

from ..core import Case, Cue, Image, InputError
from ..core.words import JsonObject
from ..media.camera_formats import CAMERAS, FORMATS, FRAME_MAP
from ..media.images import as_png
from ..media.poses import Track
from .controls import named_play
from .drivers import play_steps
from .episode import Episode
from .script import previewing, rehearse, start_shadow


def export_case(case: Case, root: Path, *, truth: bool = False) -> Path:
    """`start.png` and `steps.json`; with `truth`, each step's true frame and state, and otherwise the cameras."""
    folder = root.expanduser() / case.id
    with previewing(case):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if case.spec.is_played:
                _export_oracle(case, folder)
            else:
                _export_script(case, root.expanduser(), truth)
        except OSError as error:
            raise InputError(f"cannot write to {folder}: {error.strerror}", code="bad_folder") from None
    return folder


def _export_script(case: Case, root: Path, truth: bool) -> None:
    folder, cues = root / case.id, []
    with start_shadow(case) as shadow:
        first = shadow.frame()
        (folder / "start.png").write_bytes(as_png(first))
        for cue in rehearse(case, shadow):
            cues.append(cue)
            if truth and not case.photo:
                _write_step(folder / f"{cue.step:02d}", shadow.frame(), shadow.state().model_dump(mode="json"))
    _write_json(folder / "steps.json", [cue.model_dump(mode="json") for cue in cues])
    for name in FORMATS if cues and not truth else ():
        _export_camera(name, cues, first, folder / "start.png", root / CAMERAS / name / case.id)


def _export_camera(name: str, cues: Sequence[Cue], first: Image, start: Path, folder: Path) -> None:
    form = FORMATS[name]
    ends = form.ends([cue.seconds for cue in cues])
    folder.mkdir(parents=True, exist_ok=True)
    form.write(Track.of([cue.camera_path(first) for cue in cues], ends), (first.width, first.height), folder)
    steps = [
        cue.model_dump(mode="json", exclude={"controls"}) | {"first_frame": before + 1, "last_frame": last}
        for cue, (before, last) in zip(cues, itertools.pairwise([0, *ends]), strict=True)
    ]
    image = Path(os.path.relpath(start, folder)).as_posix()
    _write_json(
        folder / FRAME_MAP, {"format": name, "image": image, "fps": form.fps, "frames": ends[-1] + 1, "steps": steps}
    )


def _export_oracle(case: Case, folder: Path) -> None:
    """An agent case has no script, so its frames are what the first seat sees while the oracle plays."""
    with Episode(case) as episode:
        episode.begin()
        world = episode.environment
        for step in itertools.chain([0], play_steps(episode, named_play())):
            frame = next((part for part in world.observe(world.seats[0]) if isinstance(part, Image)), None)
            _write_step(folder / (f"{step:02d}" if step else "start"), frame, episode.record.steps[-1].state)


def _write_step(stem: Path, frame: Image | None, state: JsonObject) -> None:
    if frame:
        stem.with_suffix(".png").write_bytes(as_png(frame))
    _write_json(stem.with_suffix(".json"), state)


def _write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
