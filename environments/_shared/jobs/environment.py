"""The base class of environments that show a job in Chromium."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from random import Random
from typing import ClassVar
from urllib.parse import parse_qsl

from dualexam.core import Action
from dualexam.core.gestures import Type

from ..browser import HttpRequest, HttpResponse, LiveScreen
from . import types
from .job import NEWS, Job
from .rendering import Pages
from .types import Entry, Place, Reading


class JobScreen(LiveScreen):
    """A screen with one job. The first submission is held back by news, and every later one is final."""

    State = types.State
    stores_nothing = True
    jobs: ClassVar[Mapping[str, type[Job]]]
    """The jobs, by the name that `initial.job` gives."""
    folder: ClassVar[Path]
    """The folder of the templates. It has `frame.html`, and a file for each job."""

    def begin(self) -> None:
        self.job = self.jobs[self.initial.job].draw(Random(int(self.np_random.integers(2**63))), self.initial)
        self.pages, self._wanted = Pages(self.job, self.folder), self.job.records(Reading.FINAL)
        self._sent: list[tuple[Place, list[str]]] = []
        self._place = next(iter(self.job.tabs))
        self.open(self.pages.url(*self._place), [self.pages.host(tab) for tab in self.job.tabs])

    def serve(self, request: HttpRequest) -> HttpResponse:
        if not request.is_page:
            return HttpResponse(status=404)
        if (place := self.pages.places.get(f"https://{request.host}{request.path}")) is None:
            home = next(tab for tab in self.job.tabs if self.pages.host(tab) == request.host.lower())
            return HttpResponse.redirect(self.pages.url(*home))
        if request.method == "POST":
            return HttpResponse.redirect(self.pages.url(*self._submit(place, request.body)))
        if (target := self.job.follow(place)) != place:
            return HttpResponse.redirect(self.pages.url(*target))
        self._place = place
        return HttpResponse(self.pages.page(place, self._sent), headers={"Cache-Control": "no-store"})

    def state(self) -> types.State:
        done = tuple(sorted(self.job.record(place, values) for place, values in self._sent))
        return types.State(done=done, wanted=self._wanted, has_news=self.job.has_news, view=self._place.view)

    def briefing(self) -> str:
        """Return the job's own briefing as plain text."""
        paragraphs = str(self.pages.part("briefing")).strip().split("\n\n")
        return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)

    def difficulty(self) -> float:
        """Return the number of facts or partial solutions that the job's solver weighed."""
        return self.job.plan(Reading.FINAL).work

    def play_oracle(self, seat: str) -> Iterator[Action]:
        return self._play(self.job.moves())

    def play_stale(self, seat: str) -> Iterator[Action]:
        """Submit the answer that was right before the news."""
        return self._play(self.job.moves(Reading.EARLY, Reading.EARLY), reads=False)

    def play_hasty(self, seat: str) -> Iterator[Action]:
        """Believe the first sources, and overlook what corrects them."""
        return self._play(self.job.moves(Reading.HASTY, Reading.HASTY), reads=False)

    def _submit(self, place: Place, body: bytes) -> Place:
        if not self.job.has_news:
            self.job.has_news = True
            return NEWS
        fields = parse_qsl(body.decode(errors="replace"), keep_blank_values=True)
        self._sent.append((place, [value for _, value in fields]))
        return place

    def _play(self, moves: Iterable[Place | Entry], reads: bool = True) -> Iterator[Action]:
        """Yield the actions for some moves. Unless it `reads`, a play goes straight to each form."""
        for move in moves:
            if isinstance(move, Entry):
                if not reads and self._place != move.trip[-1]:
                    yield from self._play(move.trip)
                yield Type(text="\t".join(move.values) + "\n")
            elif reads:
                yield from self.click_on(f'a[href="{self.pages.url(*move)}"]')
