"""Draws a job's pages from the macros of its template."""

import zlib
from functools import cache
from pathlib import Path

import jinja2

from .job import Job
from .types import Place


class Pages:
    """The pages of one job. An address exists only once a page has linked to it."""

    def __init__(self, job: Job, folder: Path) -> None:
        self._job, self._templates = job, _templates(folder)
        self._macros = self._templates.get_template(f"{type(job).__name__.lower()}.html").module
        self.places: dict[str, Place] = {}

    def host(self, tab: Place | None) -> str:
        """Return the host of a tab's site. The news is on the first site."""
        name = self._job.tabs[tab or next(iter(self._job.tabs))]
        return f"{name.lower().replace(' ', '-')}.test"

    def url(self, view: str, key: int = 0) -> str:
        """Return the address of a page."""
        place = Place(view, key)
        url = f"https://{self.host(self._job.tab_of(place))}/{self._job.code(place)}"
        self.places[url] = place
        return url

    def part(self, macro: str, *given: object) -> str:
        """Return what one of the job's macros draws. It is passed these pages, the job, and then `given`."""
        drawn: str = getattr(self._macros, macro)(self, self._job, *given)
        return drawn

    def page(self, place: Place, sent: list[tuple[Place, list[str]]]) -> str:
        """Return a whole page. `sent` holds the submissions so far, and the page shows its own."""
        own = [values for form, values in sent if form == place]
        frame = self._templates.get_template("frame.html")
        return frame.render(at=self, job=self._job, place=place, tab=self._job.tab_of(place), sent=own)


@cache
def _templates(folder: Path) -> jinja2.Environment:
    loader = jinja2.FileSystemLoader([folder, Path(__file__).parent])
    templates = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, auto_reload=False)
    templates.filters.update(
        clock=lambda minutes: f"{minutes // 60:02}:{minutes % 60:02}",
        hue=lambda name: zlib.crc32(name.encode()) % 360,
    )
    return templates
