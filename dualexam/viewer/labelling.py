"""The pages for labelling a sample. They are given only its blind folder, so they cannot reveal the answers."""

import re
import unicodedata
from pathlib import Path
from urllib.parse import parse_qsl

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, RedirectResponse, Response
from starlette.routing import Route

from ..audit.sample import (
    CONSENSUS,
    GRADER,
    ITEMS,
    LABELS,
    PREFIX,
    SHEET,
    Items,
    Labelled,
    read_labels,
    read_notes,
    read_part,
    save_label,
)
from .server import application, link, page

_MOST_NAME_CHARS, _MOST_NOTE_CHARS = 40, 2000
_FRAME = re.compile(r"c\d+(-[a-z]+\.png|\.mp4)")


def labelling_app(folder: Path) -> Starlette:
    """Return the app for labelling the sample in a blind folder."""
    pages = _Pages(folder)
    routes = [
        Route("/", pages.start),
        Route("/label/{name}", pages.item),
        Route("/label/{name}", pages.save, methods=["POST"]),
        Route("/frames/{file}", pages.frame),
    ]
    return application("blind labelling", routes)


class _Pages:
    """The request handlers of the labelling app."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._items = {each.item: each for each in read_part(Items, folder / ITEMS).items}

    def start(self, request: Request) -> Response:
        """Ask for the labeller's name, or go to their first item if it is given."""
        name = request.query_params.get("name", "").strip()
        problem = _problem_with(name) if name else None
        if name and not problem:
            return RedirectResponse(link(f"/label/{name}"), 303)
        return page(request, "labeller", count=len(self._items), name=name, problem=problem)

    def item(self, request: Request) -> Response:
        """Show the item that is asked for, or else the first without a label."""
        file, names = self._file(request), list(self._items)
        labels = self._labels(file)
        wanted = request.query_params.get("item") or next((name for name in names if name not in labels), None)
        if wanted and wanted not in self._items:
            raise HTTPException(404, f"The sample has no item {wanted}.")
        place = names.index(wanted) if wanted else len(names)
        return page(
            request,
            "label",
            item=self._items.get(wanted or ""),
            labels=labels,
            note=read_notes(file).get(wanted or "", "") if file.exists() else "",
            choices=LABELS,
            count=len(names),
            file=file.name,
            previous=names[place - 1] if place else None,
            following=names[place + 1] if place + 1 < len(names) else None,
        )

    async def save(self, request: Request) -> Response:
        """Store an item's label or note. After a label, go to the next item that has none."""
        file, form = self._file(request), dict(parse_qsl((await request.body()).decode(errors="replace")))
        label, item = next((label for label in LABELS if label == form.get("label")), None), form.get("item", "")
        if (label is None and "label" in form) or item not in self._items:
            raise HTTPException(400, "That is not a label for an item of this sample.")
        # A note that was not edited on this page is left alone, because it may have been edited elsewhere.
        note = form.get("note", "")[:_MOST_NOTE_CHARS] if form.get("note") != form.get("shown") else None
        labels = self._labels(file)
        try:
            await run_in_threadpool(save_label, file, item, label, note)
        except OSError as error:
            raise HTTPException(500, f"The label was not saved to {file.name}: {error.strerror}.") from None
        if label is None:
            return Response(status_code=204)
        names = list(self._items)
        following = next((name for name in names[names.index(item) + 1 :] if name not in labels), None)
        return RedirectResponse(link(f"/label/{request.path_params['name']}", item=following), 303)

    def frame(self, request: Request) -> Response:
        """Send one of the sample's frames or clips."""
        path = self._folder / "frames" / request.path_params["file"]
        if not (_FRAME.fullmatch(path.name) and path.is_file() and path.resolve().is_relative_to(self._folder)):
            raise HTTPException(404)
        return FileResponse(path)

    def _file(self, request: Request) -> Path:
        name = unicodedata.normalize("NFC", request.path_params["name"])
        if problem := _problem_with(name):
            raise HTTPException(404, problem)
        return self._folder / f"{PREFIX}{name}.csv"

    def _labels(self, file: Path) -> dict[str, Labelled]:
        return read_labels(file, self._items) if file.exists() else {}


def _problem_with(name: str) -> str | None:
    """Return why a labeller cannot have this name, or None if they can. Letters of any script are allowed."""
    if name.casefold() in (GRADER, CONSENSUS, Path(SHEET).stem):
        return f"The name {name} has a meaning of its own in the report on agreement. Please choose another."
    if len(name) > _MOST_NAME_CHARS or not all(
        unicodedata.category(each)[0] in "LMN" or each in " -_'" for each in name
    ):
        return f"A name has up to {_MOST_NAME_CHARS} letters, digits, spaces, apostrophes, dashes and underscores."
    return None
