"""The pages on runs: the leaderboard, a run's episodes, and one episode step by step."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import JsonValue
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..audit.layout import origin_of
from ..core import Case, Grade, Image, Record, Verdict
from ..core.exam import exam_named
from ..core.grade import FrameReading, JudgeAnswer, StepGrade
from ..core.record import Briefed, Event, Failed, Generated, Move, Observed, Ordered, Replied, Stepped, shot_of
from ..core.runs import EpisodeKey, StoredEpisode
from ..grading.facts import Timeline, verdict_changes
from ..grading.trace import Trace
from ..report.as_graded import AsGraded
from ..report.boards import boards, citations, footnotes, graders_of, rescore_notes
from ..report.outlines import FailingFrame, failing_frames, stores_failures
from ..report.transcript import state_changes
from .catalogue import Catalogue, Filter, ListedRun
from .pictures import Pictures
from .server import application, link, page, whole_number

Points = list[tuple[float, float]]
"""Points, as shares of a frame's width and height."""

_EPISODES_PER_PAGE = 100
_GRID_ROWS = 8
"""The number of runs that the grid of models and steps shows at a time."""


@dataclass
class Step:
    """All that an episode's page shows of one step."""

    number: int
    stepped: Stepped | None = None
    """The event of the step, or None for a turn that was begun and not taken."""
    observed: list[Observed] = field(default_factory=list)
    replied: list[Replied] = field(default_factory=list)
    failed: list[Failed] = field(default_factory=list)
    ordered: list[Ordered] = field(default_factory=list)
    generated: list[Generated] = field(default_factory=list)
    changes: list[tuple[str, JsonValue, JsonValue]] = field(default_factory=list)
    pointed: Points = field(default_factory=list)
    """The points on a screen that its action named: one point, or the two ends of a drag."""
    turned: dict[str, Verdict] = field(default_factory=dict)
    frame: Image | None = None
    has_clip: bool = False
    reading: FrameReading | None = None
    grade: StepGrade | None = None
    failing: FailingFrame | None = None
    """The frame that ends the step, if something is wrong in it."""
    failing_in_clip: list[FailingFrame] = field(default_factory=list)
    votes: dict[str, list[JudgeAnswer]] = field(default_factory=dict)
    """The judges' answers to each question."""


@dataclass(frozen=True)
class GridRow:
    """One run's row in the grid of models and steps: its frames for a case, and the steps that fail."""

    run: ListedRun
    episode: StoredEpisode
    frames: list[Image]
    failing: set[int]
    is_comparable: bool
    """Whether it was scored by the same version of the grader as the episode that is open."""


def steps_of(record: Record, grade: Grade | None, trace: Trace | None, verdicts: dict[str, Timeline]) -> list[Step]:
    """Return what the page shows of each step, from step 0."""
    steps = [Step(number) for number in range(max(event.step for event in record.events) + 1)]
    for event in record.events:
        _add_event(event, steps[event.step])
    for before, after in zip(record.steps, record.steps[1:], strict=False):
        steps[after.step].changes = list(state_changes(before.state, after.state))
        if size := record.of(Briefed)[0].screen:
            steps[after.step].pointed = [point for move in after.moves.values() for point in _pointed(move, size)]
    for step, frame in zip(steps, record.frames, strict=False):
        step.frame, step.has_clip = frame, shot_of(record, step.number) is not None
    for check, timeline in verdicts.items():
        for number, verdict in verdict_changes(timeline).items():
            steps[number].turned[check] = verdict
    for step_grade in grade.steps if grade else ():
        steps[step_grade.step].grade = step_grade
    for failing in failing_frames(grade, trace):
        if failing.index is None:
            steps[failing.step].failing = failing
        else:
            steps[failing.step].failing_in_clip.append(failing)
    if trace:
        for number, reading in trace.readings.frames.items():
            steps[number].reading = reading
        for (question, number), votes in trace.readings.votes.items():
            steps[number].votes[question] = votes
    return steps


def results_app(catalogue: Catalogue, source: str, scratch: Path) -> Starlette:
    """Return the app that shows runs. `source` is a note on where they come from, and `scratch` caches media."""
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
    """Return the address of an episode's page.

    It names the case and the repeat, so that it stays valid after a new attempt and in a bundle.
    """
    repeat = key.repeat if key.repeat > 1 else None
    return link(f"/runs/{key.run}/cases/{key.case}", repeat=repeat, variant=key.variant, **query)


class _Pages:
    """The request handlers of the app that shows runs."""

    def __init__(self, catalogue: Catalogue, pictures: Pictures) -> None:
        self._catalogue, self._archive, self._pictures = catalogue, catalogue.archive, pictures

    def leaderboard(self, request: Request) -> Response:
        """Show every leaderboard, starting with the one that has the newest run."""
        report = self._catalogue.report
        order = {run.id: place for place, run in enumerate(report.runs)}
        newest_first = sorted(boards(report.runs), key=lambda board: -max(order[run.id] for run in board.runs))
        return page(request, "leaderboard", boards=newest_first, pairings=report.pairings, notes=footnotes(report.runs))

    def run(self, request: Request) -> Response:
        """Show a run's results, and one page of its filtered episodes."""
        run, chosen = self._catalogue.named(request.path_params["run"]), Filter.of(request.query_params)
        episodes = chosen.episodes(run)
        pages = max(1, -(-len(episodes) // _EPISODES_PER_PAGE))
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
            episodes=episodes[(number - 1) * _EPISODES_PER_PAGE : number * _EPISODES_PER_PAGE],
            count=len(episodes),
            number=number,
            pages=pages,
            address=address,
        )

    def episode(self, request: Request) -> Response:
        """Show one episode step by step, beside other runs of the same case."""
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
        failed_steps = [each.step for each in grade.failed] + [each.step for each in grade.failures] if grade else []
        first_failure = min(filter(None, failed_steps), default=None)
        among = chosen.episodes(run)
        place = next((index for index, each in enumerate(among) if each is episode), None)
        peers, skipped = list(self._peers(run, case)) if record.frames else [], whole_number(request, "skip", 0)
        return page(
            request,
            "episode",
            200,
            run=run.result,
            case=case,
            episode=episode,
            variants=[each for each in own if each.key.repeat == key.repeat],
            record=record,
            labels=next((each.labels for each in run.result.episodes if each.id == key.id), {}),
            readings=trace.readings if trace else None,
            illustration=graded.illustration(record),
            briefed=next(iter(record.of(Briefed)), None),
            spec=trace.spec if trace else case.spec,
            steps=steps,
            current=min(whole_number(request, "step", first_failure or 1), len(steps) - 1),
            verdicts=verdicts,
            verdict_changes=verdict_changes,
            no_truth=self._pictures.why_no_truth(key, record),
            has_true_clips=any(step.has_clip for step in steps) and not self._pictures.why_no_true_clips(case),
            rescore_notes=[] if graded.is_current else list(rescore_notes([run.result])),
            chosen=chosen.chosen,
            previous=among[place - 1] if place else None,
            following=among[place + 1] if place is not None and place + 1 < len(among) else None,
            grid=[self._row(*peer, beside=episode) for peer in peers[skipped:][:_GRID_ROWS]],
            more=max(len(peers) - skipped - _GRID_ROWS, 0),
            skip=skipped + _GRID_ROWS,
            address=address,
            **exam_named(case.spec.exam).page_values(grade) if trace and grade else {},
        )

    def media(self, request: Request) -> Response:
        """Send a true or generated frame or clip of one step, or the episode's illustration."""
        run, named = self._catalogue.named(request.path_params["run"]), request.path_params
        if (episode := run.episodes.get(named["episode"])) is None:
            raise HTTPException(404)
        asked = episode.key, run.cases[episode.key.case], named["step"]
        if named["kind"] == "illustration.jpg":
            return self._pictures.illustration(run.stored.info, episode, run.cases[episode.key.case])
        if named["kind"] == "true.png":
            return self._pictures.true_frame(*asked, small="small" in request.query_params)
        if frame := re.fullmatch(r"frame-([0-9]{1,9})\.png", named["kind"]):
            return self._pictures.clip_frame(*asked, int(frame[1]))
        if named["kind"] not in ("true.mp4", "generated.mp4"):
            raise HTTPException(404)
        return self._pictures.true_clip(*asked) if named["kind"] == "true.mp4" else self._pictures.clip(*asked)

    def blob(self, request: Request) -> Response:
        """Send a stored file by its hash."""
        if not re.fullmatch(r"[0-9a-f]{64}", sha256 := request.path_params["sha256"]):
            raise HTTPException(404)
        return self._pictures.blob(sha256, small="small" in request.query_params)

    def _peers(self, run: ListedRun, case: Case) -> Iterator[tuple[ListedRun, StoredEpisode]]:
        """Yield the runs that took exactly this case: this run, then the others from the newest, with controls last."""
        others = [each for each in reversed(self._catalogue.runs.values()) if each.stored.id != run.stored.id]
        for each in (run, *sorted(others, key=lambda each: each.result.control)):
            if case.id in each.by_case and each.cases[case.id].hash == case.hash:
                yield each, each.by_case[case.id][0]

    def _row(self, run: ListedRun, episode: StoredEpisode, beside: StoredEpisode) -> GridRow:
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


def _add_event(event: Event, step: Step) -> None:
    if isinstance(event, Stepped):
        step.stepped = event
    elif isinstance(event, Observed | Replied | Failed | Ordered | Generated):
        getattr(step, event.kind).append(event)


def _pointed(move: Move, size: tuple[int, int]) -> Iterator[tuple[float, float]]:
    action = move.action or {}
    for x, y in ((action.get("x"), action.get("y")), (action.get("to_x"), action.get("to_y"))):
        if isinstance(x, int) and isinstance(y, int):
            yield x / size[0], y / size[1]
