"""Pictures of what went wrong: generated frames with their failures outlined, and an exam's own illustrations."""

import base64
import io
import re
import textwrap
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

from ..core import Grade, Image, InvalidError, Record
from ..core.case import PUBLIC
from ..core.exam import Illustration, exam_named
from ..core.grade import Outline
from ..core.record import shot_of
from ..core.results import EpisodeResult, RunResult
from ..core.runs import Archive, EpisodeKey
from ..grading.facts import wrong_facts
from ..grading.trace import Trace
from ..media import images
from . import wording
from .as_graded import AsGraded
from .cases import write_files

_MOST_NAMED = 4
"""A frame with more failures than this labels each with its number alone, so that the labels do not hide it."""

_RED = (240, 29, 47)
_LEAST_WIDTH = 640
"""A smaller frame is enlarged to this width, so that the words on it can be read."""
_MOST_NOTES = 12
_DRAWING_THREADS = 4
"""The number of illustrations that are drawn at once. Each may have a video to decode."""


@dataclass(frozen=True)
class Outlined:
    """One thing that is wrong in a frame, and where it is."""

    type: str
    """The type of the failure. A grade that stores no failures has only `wrong fact` and `unreadable`."""
    note: str
    fact: str | None
    regions: tuple[Outline, ...]
    true_regions: tuple[Outline, ...]


@dataclass(frozen=True)
class FailingFrame:
    """A generated frame, with all that is wrong in it."""

    step: int
    index: int | None
    """Its index in the step's clip, or None for the frame that ends the step."""
    failures: list[Outlined]

    def label(self, number: int) -> str:
        """Return the words to write beside the outline of a failure. Failures are numbered from 1."""
        if len(self.failures) > _MOST_NAMED:
            return str(number)
        name = self.failures[number - 1].type
        return name if len(self.failures) == 1 else f"{number}. {name}"


@dataclass(frozen=True)
class Illustrated:
    """A scored episode, with its illustration as a data URI."""

    episode: EpisodeResult
    caption: str
    uri: str
    width: int
    height: int


@dataclass(frozen=True)
class Gallery:
    """The illustrated episodes of one run, from the lowest score to the highest."""

    run: RunResult
    episodes: Sequence[Illustrated]


def galleries_of(archive: Archive, runs: Sequence[RunResult]) -> list[Gallery]:
    """Draw the illustrations of these runs. Raises `InvalidError` if a frame or a clip is not stored.

    A run on a private split is left out, because a page that is published would give its cases away.
    """
    infos, galleries = {run.id: run.info for run in archive.runs()}, []
    for run in runs:
        if run.id not in infos or not exam_named(run.exam).illustrates or run.inventory.split not in (None, PUBLIC):
            continue
        cases, results = {case.id: case for case in archive.cases(run.id)}, {each.id: each for each in run.episodes}
        found = []
        for episode in sorted(archive.episodes(run.id), key=lambda each: each.order):
            result = results.get(episode.key.id)
            if result is None or result.outcome != "scored":
                continue
            record = archive.record(episode.key, cases[episode.key.case])
            if illustration := AsGraded(archive, infos[run.id], episode).illustration(record):
                found.append((result, illustration))
        if found:
            found.sort(key=lambda each: each[0].score or 0)
            with ThreadPoolExecutor(_DRAWING_THREADS) as pool:
                galleries.append(Gallery(run, list(pool.map(lambda each: _embedded(*each), found))))
    return galleries


def stores_failures(grade: Grade) -> bool:
    """Return whether the grade itself says what is wrong in each frame, so that no reading is needed to show it."""
    return bool(grade.steps or grade.failures)


def failing_frames(grade: Grade | None, trace: Trace | None) -> list[FailingFrame]:
    """Return the frames in which something is wrong, in the order in which they play.

    The grade's stored failures are used if it has them, and otherwise the facts that the trace's readings got wrong.
    """
    found: dict[tuple[int, int | None], list[Outlined]] = {}
    if grade and stores_failures(grade):
        for failure in grade.failures:
            outlined = Outlined(failure.type, failure.note, failure.fact, failure.regions, failure.true_regions)
            found.setdefault((failure.step, failure.frame), []).append(outlined)
    elif trace:
        found = {(step, None): list(_wrong_facts(trace, step)) for step in trace.readings.frames if step > 0}
    frames = [FailingFrame(step, index, failures) for (step, index), failures in found.items() if failures]
    return sorted(frames, key=lambda frame: (frame.step, frame.index is None, frame.index or 0))


def generated_frame(record: Record, step: int, index: int | None) -> Image:
    """Return the frame that ends a step, or the one at `index` in the clip that holds the step.

    Raises `InvalidError` if there is no such frame.
    """
    if index is None and 0 <= step < len(record.frames):
        return record.frames[step]
    shot = shot_of(record, step)
    if shot is None or index is None or index < 0:
        raise InvalidError(f"step {step} has no such frame")
    from ..media.video import frames_at

    try:
        return frames_at(shot.clip, [index])[0]
    except ValueError as error:
        raise InvalidError(f"step {step}: {error}") from None


def write_failing_frames(record: Record, key: EpisodeKey, frames: Sequence[FailingFrame], folder: Path) -> list[Path]:
    """Write one PNG for each frame, in a folder under `folder` that is named after the episode, and return the paths.

    Raises `InputError` if a file cannot be written.
    """
    folder, files = _folder_of(key, folder), {}
    for frame in frames:
        picture = draw_failures(generated_frame(record, frame.step, frame.index), frame)
        within_clip = "" if frame.index is None else f"-frame-{frame.index:03d}"
        picture.save(file := io.BytesIO(), "PNG")
        files[folder / f"step-{frame.step:02d}{within_clip}.png"] = file.getvalue()
    write_files(files)
    return list(files)


def write_illustration(illustration: Illustration, key: EpisodeKey, folder: Path) -> Path:
    """Write an illustration above its caption, in the same folder as the episode's failing frames, and return the path.

    Raises `InputError` if the file cannot be written.
    """
    picture = PIL.Image.fromarray(images.decode(illustration.draw()))
    lines = textwrap.wrap(wording.inert(illustration.caption), _columns(picture.width))
    path = _folder_of(key, folder) / "illustration.jpg"
    write_files({path: images.encode_jpeg(images.flatten(_above(picture, lines))).read()})
    return path


def draw_failures(image: Image, frame: FailingFrame) -> PIL.Image.Image:
    """Return the image with each failure outlined and labelled, above a strip that gives the failures' notes."""
    pixels = images.at_width(images.decode(image), max(image.width, _LEAST_WIDTH))
    width = pixels.shape[1]
    return _above(_outlined(PIL.Image.fromarray(pixels), frame, _font_size(width)), _caption(frame, _columns(width)))


def _embedded(episode: EpisodeResult, illustration: Illustration) -> Illustrated:
    image = illustration.draw()
    uri = f"data:{image.media_type};base64,{base64.b64encode(image.read()).decode()}"
    return Illustrated(episode, illustration.caption, uri, image.width, image.height)


def _folder_of(key: EpisodeKey, folder: Path) -> Path:
    folder = folder / key.case
    if key.variant:
        folder /= re.sub(r"[^A-Za-z0-9]+", "-", key.variant)
    return folder / f"repeat-{key.repeat}" if key.repeat > 1 else folder


def _font_size(width: int) -> int:
    return max(14, width // 64)


def _columns(width: int) -> int:
    """Return the number of characters that fit in a line under a picture of this width."""
    size = _font_size(width)
    return round((width - 2 * (size // 2)) / (0.55 * size))


def _above(drawn: PIL.Image.Image, lines: Sequence[str]) -> PIL.Image.Image:
    """Return a picture above a white strip that holds these lines."""
    (width, height), size = drawn.size, _font_size(drawn.width)
    font, margin, line_height = PIL.ImageFont.load_default(size), size // 2, round(size * 1.35)
    picture = PIL.Image.new("RGB", (width, height + len(lines) * line_height + 2 * margin), "white")
    picture.paste(drawn)
    pen = PIL.ImageDraw.Draw(picture)
    for row, line in enumerate(lines):
        pen.text((margin, height + margin + row * line_height), line, fill="black", font=font)
    return picture


def _wrong_facts(trace: Trace, step: int) -> Iterator[Outlined]:
    view, reading = trace.record.steps[step].view, trace.readings.frames[step]
    if reading.lost:
        yield Outlined("lost scene", "the scene was not found in the frame", None, (), ())
    for fact in wrong_facts(trace, step):
        assert view is not None
        width, height = view.scenery.width, view.scenery.height
        places = view.places(fact.path, fact.expected, fact.seen)
        true_regions = tuple(tuple((x / width, y / height) for x, y in place) for place in places)
        regions = tuple(tuple(reading.locate(x, y) for x, y in region) for region in true_regions)
        seen = f"shows {wording.value(fact.seen)}" if fact.is_readable else "is unreadable"
        note = f"{fact.path} {seen}, expected {wording.value(fact.expected)}"
        yield Outlined("wrong fact" if fact.is_readable else "unreadable", note, fact.path, regions, true_regions)


def _outlined(picture: PIL.Image.Image, frame: FailingFrame, size: int) -> PIL.Image.Image:
    pen, font = PIL.ImageDraw.Draw(picture), PIL.ImageFont.load_default(size)
    thickness, label_height = max(2, picture.width // 400), round(size * 1.3)
    for number, failure in enumerate(frame.failures, 1):
        regions = [[(x * picture.width, y * picture.height) for x, y in region] for region in failure.regions if region]
        for points in regions:
            pen.line([*points, points[0]], fill="white", width=thickness + 2, joint="curve")
            pen.line([*points, points[0]], fill=_RED, width=thickness, joint="curve")
        if regions:
            label = frame.label(number)
            label_width = pen.textlength(label, font) + 8
            left = max(0, min(min(x for x, _ in regions[0]), picture.width - label_width))
            top = max(0, min(y for _, y in regions[0]) - label_height - thickness)
            pen.rectangle((left, top, left + label_width, top + label_height), fill=_RED)
            pen.text((left + 4, top + label_height / 2), label, fill="white", font=font, anchor="lm")
    return picture


def _caption(frame: FailingFrame, columns: int) -> list[str]:
    heading = f"Step {frame.step}" if frame.index is None else f"Step {frame.step}, frame {frame.index} of the clip"
    notes = [f"{number}. {each.type}: {each.note}" for number, each in enumerate(frame.failures[:_MOST_NOTES], 1)]
    if len(frame.failures) > _MOST_NOTES:
        notes.append(f"... and {len(frame.failures) - _MOST_NOTES} more")
    wrapped = (textwrap.wrap(wording.inert(note), columns, subsequent_indent="    ", max_lines=3) for note in notes)
    return [heading, *(line for lines in wrapped for line in lines)]
