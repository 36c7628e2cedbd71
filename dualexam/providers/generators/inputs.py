"""Prepares what a generator is given: the prompt of each step, and the earlier frames that it sees."""

import itertools
import math
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Literal

import numpy as np

from ...core import Abilities, Cue, Frozen, Generation, Image, Start
from ...core.base import JsonObject, seed_from
from ...core.plugins import prompt, shipped
from ...core.runs import PromptStyle
from ...loading.yaml_file import read_yaml
from ...media import images


class _Replacement(Frozen):
    """A regular expression, and what each match of it becomes."""

    pattern: str
    by: str


class _StyleWording(Frozen):
    """How one style rewrites an instruction."""

    replacements: tuple[_Replacement, ...]
    closing: str = ""


class _Wording(Frozen):
    """The content of `prompts/generator/wording.yaml`, which explains each key."""

    background: tuple[str, ...]
    context: str
    styles: dict[PromptStyle, _StyleWording]


def style_for(abilities: Abilities) -> PromptStyle:
    """Return the style of prompt that a new run gives to a generator with these abilities."""
    return "motion" if abilities.modality == "video" else "still"


def with_prompt(cue: Cue, words: str, instruction: str, style: PromptStyle, *, is_written: bool = False) -> Cue:
    """Return the cue with a prompt in this style.

    `instruction` is the spec's instruction, or the pilot's premise. `is_written` says that the author of the spec wrote
    the `words`, which then keep their order.
    """
    if style == "instruction-first":
        return with_other_words(cue.model_copy(update={"setting": None}), words, instruction)
    cue = cue.model_copy(update={"setting": _setting(instruction, style)})
    return with_other_words(cue, words if is_written else _action_first(words), instruction)


def with_other_words(cue: Cue, words: str, instruction: str) -> Cue:
    """Return the cue with other words for its action, keeping its style."""
    paragraphs = (instruction, words) if cue.setting is None else (words, cue.setting)
    return cue.model_copy(update={"prompt": "\n\n".join(paragraphs).strip()})


def action_words(cue: Cue, instruction: str) -> str:
    """Return the part of a cue's prompt that describes its action, without what every prompt of the case repeats."""
    if cue.setting is None:
        return cue.prompt.removeprefix(instruction.strip()).strip()
    return cue.prompt.removesuffix(cue.setting).strip()


def says_the_same(cue: Cue, prompts: Sequence[str], *, with_setting: bool) -> bool:
    """Return whether other prompts for a step, in any style, hold all that the cue's prompt says.

    Styles put the same sentences in another order. They also reword the instruction, so only its words are compared.
    """
    wording, told = _wording(), " ".join(" ".join(prompts).split())
    action = cue.prompt.rpartition("\n\n")[2] if cue.setting is None else action_words(cue, "")
    sentences = re.split(r"(?<=[.!?]) ", " ".join(action.replace(wording.context, "").split()))
    if not all(sentence in told for sentence in sentences):
        return False
    added = (f"{style.closing} {' '.join(each.by for each in style.replacements)}" for style in wording.styles.values())
    known = set(re.findall(r"\w+", " ".join([told, *added])))
    return not with_setting or known.issuperset(re.findall(r"\w+", cue.setting or ""))


def script_prompt(cues: Sequence[Cue]) -> str:
    """Return one prompt for a video of all these steps. It gives their times, and says what they share only once."""
    times = itertools.pairwise(itertools.accumulate((cue.seconds for cue in cues), initial=0.0))
    labels = [f"From {start:g} to {end:g} s: " for start, end in times]
    if cues[0].setting is not None:
        shots = (label + action_words(cue, "") for label, cue in zip(labels, cues, strict=True))
        return prompt("generator", "script", shots="\n".join(shots), setting=cues[0].setting)
    opening = "".join(cues[0].prompt.rpartition("\n\n")[:2])
    if not all(cue.prompt.startswith(opening) for cue in cues):
        opening = ""
    shots = (label + cue.prompt.removeprefix(opening) for label, cue in zip(labels, cues, strict=True))
    return prompt("generator", "script-instruction-first", opening=opening, shots="\n".join(shots))


def in_template(name: str, cue: Cue, **values: object) -> str:
    """Return a cue's prompt inside a provider's template, using the version of the template for the cue's style."""
    return prompt(
        "generator", f"{name}-instruction-first" if cue.setting is None else name, prompt=cue.prompt, **values
    )


def _setting(instruction: str, style: PromptStyle) -> str:
    """Rewrite an instruction so that it can follow the action."""
    wording = _wording().styles[style]
    for replacement in wording.replacements:
        instruction = re.sub(replacement.pattern, replacement.by, instruction)
    return re.sub(" {2,}", " ", f"{instruction.strip()} {wording.closing}").strip()


def _action_first(words: str) -> str:
    """Move the background sentences that open an environment's words, so that they follow the action."""
    wording = _wording()
    background = re.match(f"(?:{'|'.join(wording.background)})+", words)
    if background is None:
        return words
    return f"{words[background.end() :]} {wording.context} {' '.join(background[0].split())}"


@cache
def _wording() -> _Wording:
    return _Wording.model_validate(read_yaml(shipped("prompts") / "generator" / "wording.yaml").data)


Draw = Callable[[Sequence[Image], Cue, int], Generation]
"""Generates one step from the frames so far (the true first frame, then the generator's own), a cue and a seed."""
History = Literal["last", "first_and_last", "all"]

_ACCEPTED_TYPES = ("image/png", "image/jpeg")
_RATIO_TOLERANCE = 0.03
"""Aspect ratios this close count as equal. Services round their sizes: a 16:9 image may come back as 1376 × 768."""


def frames_and_prompt(frames: Sequence[Image], cue: Cue, history: History, most: int) -> tuple[Sequence[Image], str]:
    """Return the frames that an edit is given, at most `most`, and the prompt that says what they are."""
    latest = {"last": 0, "first_and_last": 1, "all": most - 1}[history]
    shown = [frames[0], *frames[1:][-latest:]] if latest else frames[-1:]
    return shown, cue.prompt if len(shown) == 1 else in_template("history", cue, count=len(shown))


class FrameHistorySession:
    """A session for a generator whose only memory is the frames that it is given."""

    def __init__(self, start: Start, draw: Draw) -> None:
        self._seed, self._draw = start.seed, draw
        self._frames = [start.frame, *(frame for _, frame in start.earlier)]

    def generate(self, cues: Sequence[Cue]) -> Generation:
        """Generate the first of these steps, and add its last frame to the history."""
        generation = self._draw(self._frames, cues[0], seed_from(self._seed, cues[0].step))
        self._frames += last_frames(generation)
        return generation


def last_frames(generation: Generation) -> list[Image]:
    """Return the last frame of each step. Raises `ValueError` if the clip lacks one."""
    if isinstance(generation.clip, Image):
        return [generation.clip]
    from ...media.video import frames_at

    return frames_at(generation.clip, generation.ends)


def nearest_ratio(frame: Image, offered: Sequence[str]) -> str:
    """Return the offered aspect ratio, such as `16:9`, that is nearest to a frame's."""
    return min(offered, key=lambda ratio: _ratio_distance(frame, ratio))


def pad_to_ratio(frame: Image, ratio: str, *, longest: int, shortest: int = 1) -> tuple[Image, JsonObject | None]:
    """Return a frame padded to an aspect ratio and scaled to fit, and a note of the change if there was one.

    The frame is padded because the service would otherwise crop the scene.
    """
    width, height = frame.width, frame.height
    if _ratio_distance(frame, ratio) > _RATIO_TOLERANCE:
        width, height = max(width, round(height * _ratio_value(ratio))), max(height, round(width / _ratio_value(ratio)))
    scale = min(max(1.0, shortest / min(width, height)), longest / max(width, height))
    if scale == 1 and (width, height) == (frame.width, frame.height):
        return images.upright(frame) if frame.media_type in _ACCEPTED_TYPES else images.encode(
            images.decode(frame)
        ), None
    inner = max(1, round(frame.width * scale)), max(1, round(frame.height * scale))
    across, down = max(0, round(width * scale) - inner[0]), max(0, round(height * scale) - inner[1])
    left, top, right, bottom = across // 2, down // 2, across - across // 2, down - down // 2
    pixels = np.pad(images.resize(images.decode(frame), *inner), ((top, bottom), (left, right), (0, 0)))
    change: JsonObject = {"from": [frame.width, frame.height], "to": [*inner], "padding": [left, top, right, bottom]}
    return images.encode(pixels), change


def _ratio_value(ratio: str) -> float:
    across, down = ratio.split(":")
    return int(across) / int(down)


def _ratio_distance(frame: Image, ratio: str) -> float:
    return abs(math.log(frame.width / frame.height / _ratio_value(ratio)))
