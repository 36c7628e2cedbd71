"""Builds a generator's prompts from the words of an action and the instruction of a spec."""

import itertools
import re
from collections.abc import Sequence
from functools import cache

from ...core import Abilities, Cue, Frozen
from ...core.plugins import prompt, shipped
from ...core.runs import PromptStyle
from ...loading.yaml_file import read_yaml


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
