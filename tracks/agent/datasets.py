"""Turns each row of a spec's dataset into what its case needs. A bad row is named by its line."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from jinja2 import StrictUndefined, TemplateError, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from dualexam.core import Clip, Image, InputError, Spec
from dualexam.core.base import JsonObject
from dualexam.core.case import Row
from dualexam.core.errors import describe, unknown
from dualexam.loading.answer_helpers import NO_ANSWER
from dualexam.loading.conditions import ConditionError, evaluate, mentions
from dualexam.media import images

from .tables import as_cell, read_table

_TRIAL_ANSWER = "(A) 1"
"""A reply in which every helper finds an answer. So if one finds none, the row is at fault."""
_COLUMN = r"""\brow(?:\.(\w+)|\[['"]([^'"]+)['"]\])"""


class DatasetFile:
    """The rows of a spec's dataset."""

    def __init__(self, path: Path) -> None:
        self._table = read_table(path)
        self.columns = self._table.columns

    def __len__(self) -> int:
        return len(self._table.rows)

    def rows(self, spec: Spec, at: Callable[[str], AbstractContextManager[None]]) -> Iterator[Row]:
        """Yield the rows of a spec's cases. Raises `InputError` at the first that its templates or checks refuse."""
        dataset, table, jinja, templates = spec.dataset, self._table, _Templates(), {}
        assert dataset is not None
        reference = dataset.reference if "reference" in dataset.model_fields_set else None
        for column in filter(None, (dataset.cluster, reference, *dataset.attachments)):
            if column not in self.columns:
                with at("dataset"):
                    raise InputError(unknown("column", column, self.columns), code="unknown_name")
        asked = spec.conditions_on("judge")
        for key, text in (("instruction", spec.instruction), *(("goals", question) for question in asked)):
            with at(key):
                templates[text] = jinja.checked(text, self.columns)
        conditions = [source for source in spec.conditions_on("state") if mentions(source, "row")]
        needed = {dataset.cluster, *(column for source in conditions for column in _needed_columns(source))}
        for line, cells in table.rows:
            values = {name: _as_json(cells.get(name, "")) for name in self.columns}
            filled = {name: value for name, value in values.items() if value != ""}
            try:
                if blank := [name for name in self.columns if name in needed and name not in filled]:
                    raise ValueError(f"its {blank[0]!r} is blank")
                texts = {text: template.render(row=filled).strip() for text, template in templates.items()}
                _try_conditions(conditions, values)
                named = (each for name in dataset.attachments for each in _listed(cells, name))
                yield Row(
                    values=values,
                    instruction=texts[spec.instruction],
                    attachments=tuple(_attachment(each, table.path) for each in named),
                    questions={text: texts[text] for text in asked},
                )
            except (TemplateError, ValueError, TypeError, ArithmeticError) as error:
                raise table.error(line, describe(error).removeprefix(f"{type(error).__name__}: ")) from None


class _Blank(StrictUndefined):
    """A blank cell. A template may test it with `if`, and may not print it."""

    def __bool__(self) -> bool:  # type: ignore[override]
        return False


class _Templates(ImmutableSandboxedEnvironment):
    """Jinja's sandbox, in which `row.items` is a column and not a method, and `lettered` lists options."""

    def __init__(self) -> None:
        super().__init__(undefined=_Blank)
        self.globals.clear()
        self.filters["lettered"] = _lettered

    def getattr(self, obj: Any, attribute: str) -> Any:
        if not isinstance(obj, dict):
            return super().getattr(obj, attribute)
        return obj[attribute] if attribute in obj else self.undefined(f"its {attribute!r} is blank")

    def getitem(self, obj: Any, argument: Any) -> Any:
        return self.getattr(obj, argument) if isinstance(obj, dict) else super().getitem(obj, argument)

    def checked(self, text: str, columns: Mapping[str, Any]) -> Any:
        """Compile a template. Raises `InputError` if it is malformed, or names a column that there is not."""
        for tag in re.findall(r"\{[{%].*?[}%]\}", text, re.DOTALL):
            if absent := [name for found in re.findall(_COLUMN, tag) if (name := "".join(found)) not in columns]:
                raise InputError(unknown("column", absent[0], columns), code="unknown_name")
        try:
            return self.from_string(text)
        except TemplateSyntaxError as error:
            raise InputError(f"not a valid template: {error.message}", code="bad_spec") from None


def _lettered(options: Iterable[object]) -> str:
    if isinstance(options, str) or len(listed := list(options)) > len(ascii_uppercase):
        raise ValueError("`lettered` takes a list of at most 26 options, such as [row.a, row.b] | lettered")
    return "\n".join(f"{letter}) {option}" for letter, option in zip(ascii_uppercase, listed, strict=False))


def _needed_columns(source: str) -> set[str]:
    """Return the columns that a condition uses, without those that it compares with an empty text."""
    may_be_blank = re.findall(rf"""{_COLUMN} *[=!]= *(?:''|"")""", source)
    return set(map("".join, re.findall(_COLUMN, source))) - set(map("".join, may_be_blank))


def _try_conditions(conditions: Iterable[str], values: JsonObject) -> None:
    """Raise `ValueError` if a row lacks what a helper looks for. Once a run has begun, the model would be blamed."""
    for source in conditions:
        try:
            evaluate(source, {"row": values, "answer": _TRIAL_ANSWER})
        except ConditionError as error:
            if NO_ANSWER in str(error):
                raise ValueError(str(error)) from None


def _listed(cells: Mapping[str, Any], column: str) -> list[Any]:
    cell = cells.get(column)
    return [each for each in (cell if isinstance(cell, list) else [cell]) if each]


def _attachment(cell: Any, table: Path) -> Image | Clip:
    """Return the picture or the video that a cell names or holds. A file stays on disk until it is stored."""
    if isinstance(cell, dict):  # Hugging Face's datasets keep a picture as its bytes and its path.
        cell = cell.get("bytes") or cell.get("path")
    if isinstance(cell, bytes):
        return images.from_bytes(cell)
    from dualexam.media import containers, video

    path = table.parent / Path(str(cell).replace("\\", "/")).expanduser()
    try:
        if containers.is_clip(path):
            video.timestamps(clip := video.read_clip(path))
            return clip
        picture = images.read_image(path)
        return Image.of_file(path, picture.media_type, width=picture.width, height=picture.height)
    except (OSError, ValueError) as error:
        raise ValueError(f"cannot read {cell!r}: {getattr(error, 'strerror', None) or error}") from None


def _as_json(value: Any) -> Any:
    """Return a cell without what JSON cannot hold, such as the bytes of a picture or a date."""
    if isinstance(value, dict):
        return {str(key): _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return "(bytes)" if isinstance(value, bytes) else as_cell(value)
