"""Writes a case out in the layout that `folder:` reads."""

import itertools
import json
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..core import Case, Cue, Image, InputError
from ..core.outputs import is_ours, would_change, write_files
from ..core.prompts import script_prompt
from ..core.words import JsonObject
from ..media.camera_formats import CAMERAS, FORMATS, FRAME_MAP, LEFT_OUT
from ..media.images import as_png
from ..media.poses import Track
from ..models.generators.folder_files import VIDEO_PROMPT, find
from ..models.generators.folder_maps import LeftOut, left_out_of
from .controls import named_play
from .drivers import play_steps
from .episode import Episode
from .photo_specs import BOXES, with_boxes
from .script import previewing, rehearse, script_of, start_shadow


def export_case(case: Case, root: Path, *, truth: bool = False) -> Path:
    """Write `start.png` and `steps.json`; with `truth`, each step's true frame and state, and otherwise the cameras.

    Raises `InputError` if that would replace a user's file, or would pass off frames that are there as this case's.
    """
    root = root.expanduser()
    with previewing(case):
        files = dict(_oracle_files(case, root / case.id) if case.spec.is_played else _script_files(case, root, truth))
        _check_no_other_frames(case, root, files, truth)
        write_files(files)
        if not (truth or case.spec.is_played):
            cues = script_of(case, "motion")
            for name, form in FORMATS.items() if cues else ():
                _update_left_out(root / CAMERAS / name, name, case, form.why_unsupported(cues))
    return root / case.id


def _check_no_other_frames(case: Case, root: Path, files: Mapping[Path, bytes], truth: bool) -> None:
    trees = [root, *(root / CAMERAS / name for name in FORMATS)]
    frames = [path for tree in trees for path in find(tree, case.id).frames]
    if truth and (theirs := [path for path in frames if not (is_ours(path) or _is_unchanged(path, files))]):
        problem = "is a generator's output, which the true frames would replace. Choose another folder"
        raise InputError(problem, code="file_exists", file=theirs[0])
    inputs = [path for path in files if path.name in ("start.png", "steps.json")]
    if not truth and frames and any(would_change(path, files[path]) for path in inputs):
        problem = "was made for other inputs than these. Export to another folder, or move the old frames away"
        raise InputError(problem, code="file_exists", file=frames[0])


def _is_unchanged(path: Path, files: Mapping[Path, bytes]) -> bool:
    return path in files and not would_change(path, files[path])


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


def _script_files(case: Case, root: Path, truth: bool) -> Iterator[tuple[Path, bytes]]:
    folder, cues = root / case.id, []
    with start_shadow(case) as shadow:
        first = shadow.frame()
        yield folder / "start.png", as_png(first)
        if truth and case.spec.reads_photo and (view := shadow.view()):
            yield folder / BOXES, with_boxes(view).read()
        for cue in rehearse(case, shadow):
            cues.append(cue)
            if truth and not case.photo:
                state = shadow.state().model_dump(mode="json")
                yield from _step_files(folder / f"{cue.step:02d}", shadow.frame(), state)
    for_video = script_of(case, "motion")
    steps = [
        cue.model_dump(mode="json", exclude={"setting"}) | {"video_prompt": moving.prompt}
        for cue, moving in zip(cues, for_video, strict=True)
    ]
    yield folder / "steps.json", _as_json(steps)
    if truth or not cues:
        return
    if case.spec.track == "wm":  # In a memory suite, one prompt for all the steps could give the answer away.
        yield folder / VIDEO_PROMPT, f"{script_prompt(for_video)}\n".encode()
    for name, form in FORMATS.items():
        if form.why_unsupported(for_video) is None:
            yield from _camera_files(name, for_video, first, folder / "start.png", root / CAMERAS / name / case.id)


def _update_left_out(tree: Path, name: str, case: Case, reason: str | None) -> None:
    """Add a case to the list of those that a format's tree leaves out, or take it off if there is no reason."""
    listed = left_out_of(tree) or LeftOut(format=name)
    if listed.cases.get(case.id) == reason:
        return
    listed.cases.pop(case.id, None)
    if reason:
        listed.cases[case.id] = reason
    write_files({tree / LEFT_OUT: _as_json(listed.model_dump())})


def _camera_files(
    name: str, cues: Sequence[Cue], first: Image, start: Path, folder: Path
) -> Iterator[tuple[Path, bytes]]:
    form = FORMATS[name]
    ends = form.ends([cue.seconds for cue in cues])
    with tempfile.TemporaryDirectory(prefix="dualexam-") as scratch:
        track = Track.of([cue.camera_path(first) for cue in cues], ends)
        form.write(track, (first.width, first.height), Path(scratch))
        yield from ((folder / path.name, path.read_bytes()) for path in Path(scratch).iterdir())
    steps = [
        cue.model_dump(mode="json", exclude={"controls", "setting"}) | {"first_frame": before + 1, "last_frame": last}
        for cue, (before, last) in zip(cues, itertools.pairwise([0, *ends]), strict=True)
    ]
    image = Path(os.path.relpath(start, folder)).as_posix()
    frame_map = {"format": name, "image": image, "fps": form.fps, "frames": ends[-1] + 1, "steps": steps}
    yield folder / FRAME_MAP, _as_json(frame_map)


def _oracle_files(case: Case, folder: Path) -> Iterator[tuple[Path, bytes]]:
    """An agent case has no script, so its frames are what the first seat sees while the oracle plays."""
    with Episode(case) as episode:
        episode.begin()
        world = episode.environment
        for step in itertools.chain([0], play_steps(episode, named_play())):
            frame = next((part for part in world.observe(world.seats[0]) if isinstance(part, Image)), None)
            yield from _step_files(folder / (f"{step:02d}" if step else "start"), frame, episode.record.steps[-1].state)


def _step_files(stem: Path, frame: Image | None, state: JsonObject) -> Iterator[tuple[Path, bytes]]:
    if frame:
        yield stem.with_suffix(".png"), as_png(frame)
    yield stem.with_suffix(".json"), _as_json(state)


def _as_json(value: object) -> bytes:
    return (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode()
