"""Shows a case for `dualexam cases show`, and exports it in the layout that the `folder` generator reads.

Every export goes through `write_files`, which never replaces a file that the user made or changed.
"""

import hashlib
import itertools
import json
import os
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont
from pydantic import Field
from rich.console import RenderableType
from rich.table import Table

from ..core import PLAYER, Case, Cue, Frozen, Image, InputError, Tool, View
from ..core.actions import tool_for
from ..core.base import JsonObject, digest, hash_of
from ..core.exam import exam_named
from ..core.plugins import cache_folder
from ..core.record import Briefed
from ..media import images
from ..media.images import as_png
from ..media.poses import CAMERAS, FORMATS, FRAME_MAP, LEFT_OUT, Track
from ..providers.generators.folder_layout import VIDEO_PROMPT, LeftOutCases, find, left_out_of
from ..providers.generators.inputs import action_words, script_prompt
from ..runtime.driver import named_play, play_in_memory
from ..runtime.episode import Episode
from ..runtime.script import as_input_errors, rehearse, script_of, start_shadow
from .wording import plain

BOXES = "boxes.png"
_OBJECT_COLOUR, _ZONE_COLOUR, _RULER_COLOUR = "#ff00c8", "#0090ff", "#000000"
_SHOWN_WIDTH = 1024
_writing = threading.Lock()


class CaseSheet(Frozen):
    """All that defines a case: its seed and spec, what each seat is told, its tools, and its script."""

    seed: int
    definition: JsonObject
    described: dict[str, str] = Field(default={}, exclude_if=lambda described: not described)
    """What its environment says of it, if it is shown without being started."""
    briefings: dict[str, str]
    tools: tuple[Tool, ...]
    steps: tuple[Cue, ...]


def sheet_of(case: Case) -> CaseSheet:
    """Start a case and return its sheet. Raises `InputError` if its environment cannot run on this machine."""
    definition = case.spec.model_dump(mode="json", exclude_defaults=True)
    if described := dict(case.environment.describe(case.spec.initial)):
        told, tools = {PLAYER: case.instruction}, tuple(map(tool_for, case.actions.values()))
        return CaseSheet(
            seed=case.seed, definition=definition, described=described, briefings=told, tools=tools, steps=()
        )
    if lacking := case.environment.missing():
        raise InputError(f"{case.id} cannot start here: {'; '.join(lacking)}", code="missing_dependency")
    with as_input_errors(case):
        with Episode(case) as episode:
            episode.begin()
        steps = script_of(case) if case.spec.script else []
    briefed = episode.record.of(Briefed)[0]
    return CaseSheet(
        seed=case.seed, definition=definition, briefings=briefed.briefings, tools=briefed.tools, steps=tuple(steps)
    )


def render_sheet(case: Case, sheet: CaseSheet) -> Iterator[RenderableType]:
    """Yield a case's title and a table of its sheet, for a terminal."""
    spec = case.spec
    rows = [("track", f"{spec.track}, {case.domain}, {spec.category}"), ("spec", str(case.file))]
    world = spec.environment or spec.photo or (spec.dataset and spec.dataset.file)
    rows += list(sheet.described.items()) or [("world", f"{world} {spec.initial or ''}")]
    rows += [("seed", str(case.seed))]
    rows += [("row", f"{name}: {value}") for name, value in (case.row.values if case.row else {}).items()]
    rows += [("object", f"{name}: {list(box)}") for name, box in spec.objects.items()]
    rows += [("zone", f"{name}: {zone if isinstance(zone, str) else list(zone)}") for name, zone in spec.zones.items()]
    for label, checks in (("goal", spec.goals), ("constraint", spec.constraints)):
        for check in checks:
            form = f"{check.form} {check.timed.step}" if check.timed else check.form
            rows.append((label, f"{check.id}, {form}: {check.facts or ', then '.join(check.conditions)}"))
    rows += [("told", text) for text in sheet.briefings.values() if text]
    if case.environment.plain_reply:
        rows += [("asked", text) for text in [case.instruction] if text]
    elif spec.is_played:
        rows += [("action", f"{t.name}({', '.join(t.parameters['properties'])}): {t.description}") for t in sheet.tools]
    rows += [(f"step {cue.step}", action_words(cue, spec.instruction)) for cue in sheet.steps]
    table = Table.grid(padding=(0, 2))
    table.add_column(style="cyan")
    table.add_column(overflow="fold")
    for label, text in rows:
        table.add_row(label, plain(text))
    yield from (plain(case.id, "bold"), table)


def export_case(case: Case, root: Path, *, truth: bool = False) -> Path:
    """Write a case's files under `root`, and return the case's folder.

    A scripted case gets `start.png` and `steps.json`. With `truth` it also gets each step's true frame and state, and
    otherwise its camera files. An agent's case gets the frames and states of the oracle's play.

    Raises `InputError` if that would replace a user's file, or if frames that are already there were made for other
    inputs.
    """
    root = root.expanduser()
    with as_input_errors(case):
        files = dict(_oracle_files(case, root / case.id) if case.spec.is_played else _script_files(case, root, truth))
        _check_no_other_frames(case, root, files, truth)
        write_files(files)
        if not (truth or case.spec.is_played):
            cues = script_of(case, "motion")
            for name, form in FORMATS.items() if cues else ():
                _update_left_out(root / CAMERAS / name, name, case, form.why_unsupported(cues))
    return root / case.id


def left_out_formats(case: Case, root: Path) -> dict[str, str]:
    """Return the camera formats that an exported case was left out of, each with the reason."""
    lists = filter(None, (left_out_of(root.expanduser() / CAMERAS / name) for name in FORMATS))
    return {listed.format: listed.cases[case.id] for listed in lists if case.id in listed.cases}


def describe_left_out(cases: Sequence[Case], root: Path) -> Iterator[str]:
    """Yield a line for each camera format that some of these exported cases were left out of."""
    for name in FORMATS:
        listed = left_out_of(root.expanduser() / CAMERAS / name) or LeftOutCases(format=name)
        if left_out := [case.id for case in cases if case.id in listed.cases]:
            yield (
                f"{name} cannot express {len(left_out)} of {len(cases)} cases, which are left out as unsupported. "
                f"For {left_out[0]}, {listed.cases[left_out[0]]}. {CAMERAS}/{name}/{LEFT_OUT} lists them."
            )


def with_boxes(view: View) -> Image:
    """Draw the picture with its objects' boxes, what is cut out of each, its zones, and a ruler of its pixels."""
    from ..vision.own_picture import finder_of

    assert view.objects is not None
    scale = _SHOWN_WIDTH / max(view.scenery.width, view.scenery.height)
    size = round(view.scenery.width * scale), round(view.scenery.height * scale)
    picture = PIL.Image.fromarray(images.resize(images.decode(view.scenery), *size))
    pen, font, finder = ImageDraw.Draw(picture), ImageFont.load_default(16), finder_of(view)
    masks = [(_ZONE_COLOUR, name, mask) for name, mask in finder.zones.items()]
    for colour, name, mask in (*masks, *((_OBJECT_COLOUR, name, each.mask) for name, each in finder.cutouts.items())):
        shown = PIL.Image.fromarray(images.resize(np.ascontiguousarray(mask), *size) // 3)
        picture.paste(colour, mask=shown)
        given = (view.objects.zones if colour == _ZONE_COLOUR else view.objects.boxes)[name]
        left, top, right, bottom = shown.getbbox() or (0, 0, 0, 0)
        if isinstance(given, tuple):
            left, top, right, bottom = (
                round(scale * at) for at in (*given[:2], given[0] + given[2], given[1] + given[3])
            )
            pen.rectangle((left, top, right, bottom), outline=colour, width=2)
        pen.text((left, max(top - 20, 20)), name, colour, font, stroke_width=2, stroke_fill="white")
    step = next(each for each in (10, 20, 50, 100, 200, 500, 1000, 10_000) if each * scale >= 60)
    for at in range(step, max(view.scenery.width, view.scenery.height), step):
        for place, anchor in (((at * scale, 0), "ma"), ((0, at * scale), "lm")):
            pen.text(place, str(at), _RULER_COLOUR, font, anchor, stroke_width=2, stroke_fill="white")
    return images.encode(np.asarray(picture))


def is_ours(path: Path) -> bool:
    """Return whether dualexam wrote this file, and nobody has changed it since."""
    with suppress(OSError):
        return _receipt(path).read_text(encoding="ascii") == hash_of(path)
    return False


def would_change(path: Path, data: bytes) -> bool:
    """Return whether the file exists and has other contents than `data`."""
    return path.exists() and (path.stat().st_size != len(data) or path.read_bytes() != data)


def write_files(files: Mapping[Path, bytes]) -> None:
    """Write all of the files. Raises `InputError`, before writing any, if one would replace a file of the user's."""
    try:
        with _writing:
            due = {path: data for path, data in files.items() if not path.exists() or would_change(path, data)}
            if theirs := [path for path in due if path.is_symlink() or (path.exists() and not is_ours(path))]:
                message = "would be overwritten, so nothing was written. Choose another folder, or move the file"
                raise InputError(message, code="file_exists", file=theirs[0])
            for path, data in due.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
                with suppress(OSError):
                    _receipt(path).parent.mkdir(parents=True, exist_ok=True)
                    _receipt(path).write_text(hashlib.sha256(data).hexdigest(), encoding="ascii")
    except OSError as error:
        raise InputError(f"cannot write to {error.filename}: {error.strerror}", code="bad_folder") from None


def _receipt(path: Path) -> Path:
    """Return where the cache keeps the hash of what was last written there. Without it, a file counts as the user's."""
    name = digest("written", str(path.resolve()))
    return cache_folder() / name[:2] / name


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
    if exam_named(case.spec.exam).has_script_prompt:
        yield folder / VIDEO_PROMPT, f"{script_prompt(for_video)}\n".encode()
    for name, form in FORMATS.items():
        if form.why_unsupported(for_video) is None:
            yield from _camera_files(name, for_video, first, folder / "start.png", root / CAMERAS / name / case.id)


def _update_left_out(tree: Path, name: str, case: Case, reason: str | None) -> None:
    """Add a case to the list of those that a format's tree leaves out, or take it off if there is no reason."""
    listed = left_out_of(tree) or LeftOutCases(format=name)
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


def _oracle_files(case: Case, folder: Path) -> list[tuple[Path, bytes]]:
    """Return what the first seat sees while the oracle plays, since an agent's case has no script."""
    files: list[tuple[Path, bytes]] = []

    def keep(episode: Episode) -> None:
        world, name = episode.environment, f"{episode.step:02d}" if episode.step else "start"
        frame = next((part for part in world.observe(world.seats[0]) if isinstance(part, Image)), None)
        files.extend(_step_files(folder / name, frame, episode.record.steps[-1].state))

    play_in_memory(case, named_play(), at_each_step=keep)
    return files


def _step_files(stem: Path, frame: Image | None, state: JsonObject) -> Iterator[tuple[Path, bytes]]:
    if frame:
        yield stem.with_suffix(".png"), as_png(frame)
    yield stem.with_suffix(".json"), _as_json(state)


def _as_json(value: object) -> bytes:
    return (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode()
