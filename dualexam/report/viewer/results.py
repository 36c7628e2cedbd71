"""The pages on runs: the leaderboard, a run's episodes, and one episode."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ...core import Case, Image
from ...core.record import Briefed
from ...grading.pilot.account import Account
from ...grading.timeline import turns
from ...store import EpisodeKey, StoredEpisode
from ..as_graded import AsGraded
from ..audit.layout import origin_of
from ..boards import boards, footnotes
from ..grader_versions import graders_of, rescore_notes
from ..outlines import failing_frames, stores_failures
from ..pilot import curves_of
from ..probe_errors import citations
from .catalogue import Catalogue, Listed
from .filters import Filter
from .pictures import Pictures
from .site import application, link, page, whole_number
from .steps import steps_of

_PAGE = 100
_GRID = 8
"""How many runs the grid of models and steps shows at a time."""


@dataclass(frozen=True)
class GridRow:
    run: Listed
    episode: StoredEpisode
    frames: list[Image]
    failing: set[int]
    is_comparable: bool
    """Whether it was scored by the same version of the grader as the episode that is open."""


def results_app(catalogue: Catalogue, source: str, scratch: Path) -> Starlette:
    pages = _Pages(catalogue, Pictures(catalogue.archive, scratch))
    routes = [
        Route("/", pages.leaderboard),
        Route("/runs/{run}", pages.run),
        Route("/runs/{run}/cases/{case:path}", pages.episode),
        Route("/runs/{run}/media/{episode}/{step:int}/{kind}", pages.media),
        Route("/blobs/{sha256}", pages.blob),
    ]
    return application(source, routes)


def address(key: EpisodeKey, **query: object) -> str:
    """By case and repeat, so that it outlives a new attempt and holds in a bundle."""
    repeat = key.repeat if key.repeat > 1 else None
    return link(f"/runs/{key.run}/cases/{key.case}", repeat=repeat, variant=key.variant, **query)


class _Pages:
    def __init__(self, catalogue: Catalogue, pictures: Pictures) -> None:
        self._catalogue, self._archive, self._pictures = catalogue, catalogue.archive, pictures

    def leaderboard(self, request: Request) -> Response:
        report = self._catalogue.report
        order = {run.id: place for place, run in enumerate(report.runs)}
        newest_first = sorted(boards(report), key=lambda board: -max(order[run.id] for run in board.runs))
        return page(request, "leaderboard", boards=newest_first, pairings=report.pairings, notes=footnotes(report.runs))

    def run(self, request: Request) -> Response:
        run, chosen = self._catalogue.named(request.path_params["run"]), Filter.of(request.query_params)
        episodes = chosen.episodes(run)
        pages = max(1, -(-len(episodes) // _PAGE))
        number = min(max(whole_number(request, "page", 1), 1), pages)
        return page(
            request,
            "run",
            run=run.result,
            rescore_notes=list(rescore_notes([run.result])),
            citations=list(citations([run.result])),
            origin=origin_of(run.stored.info),
            chosen=chosen.chosen,
            options=chosen.options(run),
            episodes=episodes[(number - 1) * _PAGE : number * _PAGE],
            count=len(episodes),
            number=number,
            pages=pages,
            address=address,
        )

    def episode(self, request: Request) -> Response:
        run, chosen = self._catalogue.named(request.path_params["run"]), Filter.of(request.query_params)
        wanted = request.query_params.get("variant"), whole_number(request, "repeat", 1)
        own = run.by_case.get(request.path_params["case"], [])
        episode = next((each for each in own if (each.key.variant, each.key.repeat) == wanted), None)
        if episode is None:
            raise HTTPException(404, f"Run {run.stored.id} has no such episode of {request.path_params['case']}.")
        key, case, grade = episode.key, run.cases[episode.key.case], episode.grade
        record = self._archive.record(key, case)
        graded = AsGraded(self._archive, run.stored.info, episode)
        trace = graded.trace(record)
        verdicts = graded.verdicts(trace)
        steps = steps_of(record, grade, trace, verdicts)
        account = Account.model_validate(grade.details) if trace and grade and case.spec.track == "pilot" else None
        failed_steps = [each.step for each in grade.failed] + [each.step for each in grade.failures] if grade else []
        first_failure = min(filter(None, failed_steps), default=None)
        among = chosen.episodes(run)
        place = next((index for index, each in enumerate(among) if each is episode), None)
        peers, skipped = list(self._peers(run, case)) if record.frames else [], whole_number(request, "skip", 0)
        return page(
            request,
            "episode",
            run=run.result,
            case=case,
            episode=episode,
            variants=[each for each in own if each.key.repeat == key.repeat],
            record=record,
            labels=next((each.labels for each in run.result.episodes if each.id == key.id), {}),
            account=account,
            curves=account and curves_of(account),
            readings=trace.readings if trace else None,
            briefed=next(iter(record.of(Briefed)), None),
            spec=trace.spec if trace else case.spec,
            steps=steps,
            current=min(whole_number(request, "step", first_failure or 1), len(steps) - 1),
            verdicts=verdicts,
            turns=turns,
            no_truth=self._pictures.why_no_truth(key, record),
            has_true_clips=any(step.has_clip for step in steps) and not self._pictures.why_no_true_clips(case),
            rescore_notes=[] if graded.is_current else list(rescore_notes([run.result])),
            chosen=chosen.chosen,
            previous=among[place - 1] if place else None,
            following=among[place + 1] if place is not None and place + 1 < len(among) else None,
            grid=[self._row(*peer, beside=episode) for peer in peers[skipped:][:_GRID]],
            more=max(len(peers) - skipped - _GRID, 0),
            skip=skipped + _GRID,
            address=address,
        )

    def media(self, request: Request) -> Response:
        run, named = self._catalogue.named(request.path_params["run"]), request.path_params
        if (episode := run.episodes.get(named["episode"])) is None:
            raise HTTPException(404)
        asked = episode.key, run.cases[episode.key.case], named["step"]
        if named["kind"] == "true.png":
            return self._pictures.true_frame(*asked, small="small" in request.query_params)
        if frame := re.fullmatch(r"frame-([0-9]{1,9})\.png", named["kind"]):
            return self._pictures.clip_frame(*asked, int(frame[1]))
        if named["kind"] not in ("true.mp4", "generated.mp4"):
            raise HTTPException(404)
        return self._pictures.true_clip(*asked) if named["kind"] == "true.mp4" else self._pictures.clip(*asked)

    def blob(self, request: Request) -> Response:
        if not re.fullmatch(r"[0-9a-f]{64}", sha256 := request.path_params["sha256"]):
            raise HTTPException(404)
        return self._pictures.blob(sha256, small="small" in request.query_params)

    def _peers(self, run: Listed, case: Case) -> Iterator[tuple[Listed, StoredEpisode]]:
        """The runs that took this very case: this one, then the others from the newest, controls last."""
        others = [each for each in reversed(self._catalogue.runs.values()) if each.stored.id != run.stored.id]
        for each in (run, *sorted(others, key=lambda each: each.result.control)):
            if case.id in each.by_case and each.cases[case.id].hash == case.hash:
                yield each, each.by_case[case.id][0]

    def _row(self, run: Listed, episode: StoredEpisode, beside: StoredEpisode) -> GridRow:
        record, grade = self._archive.record(episode.key, run.cases[episode.key.case]), episode.grade
        if len(graders_of([episode, beside], run.stored.info.exam)) > 1:
            return GridRow(run, episode, record.frames, set(), is_comparable=False)
        graded = AsGraded(self._archive, run.stored.info, episode)
        trace = None if grade and grade.steps else graded.trace(record)
        lines = graded.verdicts(trace).values()
        failing = {step for line in lines for step, verdict in line.items() if verdict in ("fail", "unknown")}
        if (grade and stores_failures(grade)) or not record.case.spec.script:
            failing |= {frame.step for frame in failing_frames(grade, trace)}
        return GridRow(run, episode, record.frames, failing, is_comparable=True)
