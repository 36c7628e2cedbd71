"""Writes a case out in the layout that `folder:` reads."""

import itertools
import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..core import Case, Cue, Image, InputError
from ..core.prompts import script_prompt
from ..core.words import JsonObject
from ..media.camera_formats import CAMERAS, FORMATS, FRAME_MAP, LEFT_OUT
from ..media.images import as_png
from ..media.poses import Track
from ..models.generators.folder_files import VIDEO_PROMPT
from ..models.generators.folder_maps import LeftOut, left_out_of
from .controls import named_play
from .drivers import play_steps
from .episode import Episode
from .photo_specs import BOXES, with_boxes
from .script import previewing, rehearse, script_of, start_shadow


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


def left_out_formats(case: Case, root: Path) -> dict[str, str]:
    """Return the camera formats that an exported case was left out of, each with the reason."""
    lists = filter(None, (left_out_of(root.expanduser() / CAMERAS / name) for name in FORMATS))
    return {listed.format: listed.cases[case.id] for listed in lists if case.id in listed.cases}


def describe_left_out(cases: Sequence[Case], root: Path) -> Iterator[str]:
    """Yield a line for each camera format that some of these exported cases were left out of."""
    for name in FORMATS:
        listed = left_out_of(root.expanduser() / CAMERAS / name) or LeftOut(format=name)
        if left_out := [case.id for case in cases if case.id in listed.cases]:
            yield (
                f"{name} cannot express {len(left_out)} of {len(cases)} cases, which are left out as unsupported. "
                f"For {left_out[0]}, {listed.cases[left_out[0]]}. {CAMERAS}/{name}/{LEFT_OUT} lists them."
            )


def _export_script(case: Case, root: Path, truth: bool) -> None:
    folder, cues = root / case.id, []
    with start_shadow(case) as shadow:
        first = shadow.frame()
        (folder / "start.png").write_bytes(as_png(first))
        if truth and case.spec.reads_photo and (view := shadow.view()):
            (folder / BOXES).write_bytes(with_boxes(view).read())
        for cue in rehearse(case, shadow):
            cues.append(cue)
            if truth and not case.photo:
                _write_step(folder / f"{cue.step:02d}", shadow.frame(), shadow.state().model_dump(mode="json"))
    for_video = script_of(case, "motion")
    steps = [
        cue.model_dump(mode="json", exclude={"setting"}) | {"video_prompt": moving.prompt}
        for cue, moving in zip(cues, for_video, strict=True)
    ]
    _write_json(folder / "steps.json", steps)
    if truth or not cues:
        return
    if case.spec.track == "wm":  # In a memory suite, one prompt for all the steps could give the answer away.
        (folder / VIDEO_PROMPT).write_text(script_prompt(for_video) + "\n", encoding="utf-8")
    for name, form in FORMATS.items():
        tree, reason = root / CAMERAS / name, form.why_unsupported(for_video)
        _update_left_out(tree, name, case, reason)
        if reason is None:
            _export_camera(name, for_video, first, folder / "start.png", tree / case.id)


def _update_left_out(tree: Path, name: str, case: Case, reason: str | None) -> None:
    """Add a case to the list of those that a format's tree leaves out, or take it off if there is no reason."""
    listed = left_out_of(tree) or LeftOut(format=name)
    if listed.cases.get(case.id) == reason:
        return
    listed.cases.pop(case.id, None)
    if reason:
        listed.cases[case.id] = reason
    tree.mkdir(parents=True, exist_ok=True)
    _write_json(tree / LEFT_OUT, listed.model_dump())


def _export_camera(name: str, cues: Sequence[Cue], first: Image, start: Path, folder: Path) -> None:
    form = FORMATS[name]
    ends = form.ends([cue.seconds for cue in cues])
    folder.mkdir(parents=True, exist_ok=True)
    form.write(Track.of([cue.camera_path(first) for cue in cues], ends), (first.width, first.height), folder)
    steps = [
        cue.model_dump(mode="json", exclude={"controls", "setting"}) | {"first_frame": before + 1, "last_frame": last}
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
