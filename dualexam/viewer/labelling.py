"""The pages for labelling a sample. They are given only its blind folder, so they cannot reveal the answers."""

import re
import threading
from pathlib import Path
from urllib.parse import parse_qsl

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, RedirectResponse, Response
from starlette.routing import Route

from ..audit.sample import ITEMS, LABELS, PREFIX, Items, Labelled, read_labels, read_part, write_labels
from .server import application, link, page

NAME = r"[\w\-]{1,40}"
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
        self._folder, self._saving = folder.resolve(), threading.Lock()
        self._items = {each.item: each for each in read_part(Items, folder / ITEMS).items}

    def start(self, request: Request) -> Response:
        """Ask for the labeller's name, or go to their first item if it is given."""
        if name := request.query_params.get("name", "").strip():
            return RedirectResponse(link(f"/label/{name}"), 303)
        return page(request, "labeller", count=len(self._items), pattern=NAME)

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
            choices=LABELS,
            count=len(names),
            file=file.name,
            previous=names[place - 1] if place else None,
            following=names[place + 1] if place + 1 < len(names) else None,
        )

    async def save(self, request: Request) -> Response:
        """Store one label, and go to the first item that has none."""
        file, form = self._file(request), dict(parse_qsl((await request.body()).decode(errors="replace")))
        label = next((label for label in LABELS if label == form.get("label")), None)
        if label is None or form.get("item") not in self._items:
            raise HTTPException(400, "That is not a label for an item of this sample.")
        try:
            with self._saving:
                write_labels(file, self._labels(file) | {form["item"]: Labelled(label, form.get("note", "")[:2000])})
        except OSError as error:
            raise HTTPException(500, f"The label was not saved to {file.name}: {error.strerror}.") from None
        return RedirectResponse(request.url.path, 303)

    def frame(self, request: Request) -> Response:
        """Send one of the sample's frames or clips."""
        path = self._folder / "frames" / request.path_params["file"]
        if not (_FRAME.fullmatch(path.name) and path.is_file() and path.resolve().is_relative_to(self._folder)):
            raise HTTPException(404)
        return FileResponse(path)

    def _file(self, request: Request) -> Path:
        if not re.fullmatch(NAME, name := request.path_params["name"]):
            raise HTTPException(404, "A labeller's name has up to 40 letters, digits, dashes and underscores.")
        return self._folder / f"{PREFIX}{name}.csv"

    def _labels(self, file: Path) -> dict[str, Labelled]:
        return read_labels(file, self._items) if file.exists() else {}
