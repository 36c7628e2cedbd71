"""The pages on runs: the leaderboard, a run's episodes, two runs side by side, and one episode step by step."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from pydantic import JsonValue
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..audit.bundle import Bundle
from ..audit.layout import origin_of
from ..core import Case, Grade, Image, InputError, Record, Verdict
from ..core.errors import describe
from ..core.exam import exam_named
from ..core.grade import FrameReading, JudgeAnswer, StepGrade
from ..core.record import Briefed, Event, Failed, Generated, Move, Observed, Ordered, Replied, Stepped, shot_of
from ..core.results import RunResult
from ..core.runs import EpisodeKey, StoredEpisode
from ..grading.facts import Timeline, verdict_changes
from ..grading.trace import Trace
from ..report.as_graded import AsGraded
from ..report.boards import Board, board_key, boards, citations, footnotes, graders_of, rescore_notes
from ..report.comparison import compare_runs
from ..report.documents import templates
from ..report.outlines import FailingFrame, failing_frames, stores_failures
from ..report.transcript import explanations, state_changes
from ..report.wording import counted
from .catalogue import FACETS, Catalogue, Filter, ListedRun
from .pictures import Pictures
from .server import application, link, page, whole_number

Points = list[tuple[float, float]]
"""Points, as shares of a frame's width and height."""

_EPISODES_PER_PAGE = 100
_GRID_ROWS = 8
"""The number of runs that the grid of models and steps shows at a time."""
_EXAMPLES = 3
"""The number of episodes that are linked for each type of failure."""
_MOST_NAMES = 4
"""The most cases, specs or categories that are named for one board."""
_ORDERS: dict[str, Callable[[RunResult], tuple[float, str]]] = {
    "name": lambda run: (0, run.config.casefold()),
    "newest": lambda run: (0, run.provenance.created if run.provenance else ""),
    "success": lambda run: (-run.metrics.get("success", -1), ""),
    "cost": lambda run: (float("inf") if run.usage.usd is None else run.usage.usd, ""),
}
"""The orders in which a board's runs can be listed, besides that of their ranks."""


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
class ShownBoard:
    """A board of the front page, with the words that name its cases."""

    board: Board
    anchor: str
    cases: str
    html: str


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
    pages = _Pages(catalogue, Pictures(catalogue, scratch))
    routes = [
        Route("/", pages.leaderboard),
        Route("/compare", pages.comparison),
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
    return link(f"/runs/{key.run}/cases/{key.case}", repeat=repeat, **query | {"variant": key.variant})


class _Pages:
    """The request handlers of the app that shows runs."""

    def __init__(self, catalogue: Catalogue, pictures: Pictures) -> None:
        self._catalogue, self._pictures = catalogue, pictures

    def leaderboard(self, request: Request) -> Response:
        """Show an index of the boards and then each board, starting with the one that has the newest run."""
        catalogue, query = self._catalogue, request.query_params
        waiting, report, runs = len(catalogue.waiting), catalogue.report, catalogue.runs
        order, words = {run.id: place for place, run in enumerate(report.runs)}, query.get("q", "").casefold().split()
        found = [run for run in report.runs if run.id in runs and _has_words(runs[run.id], words)]
        shown, problems = [], dict(catalogue.problems)
        for board in sorted(boards(found), key=lambda board: -max(order[run.id] for run in board.runs)):
            try:
                shown.append(_shown(board, runs, query.get("sort", "")))
            except Exception:  # Each run is then shown by itself, so that only the one at fault is left out.
                for run in board.runs:
                    try:
                        shown.append(_shown(boards([run])[0], runs, ""))
                    except Exception as error:
                        problems[run.id] = describe(error)
        archive = None if catalogue.absence else catalogue.archive
        return page(
            request,
            "leaderboard",
            boards=shown,
            total=len(report.runs),
            query=query,
            orders=_ORDERS,
            waiting=waiting,
            problems=problems,
            absence=catalogue.absence,
            left_out=archive.index.left_out if isinstance(archive, Bundle) else None,
            pairings=report.pairings,
            notes=footnotes([run for each in shown for run in each.board.runs]),
        )

    def run(self, request: Request) -> Response:
        """Show a run's results, its failures by type, and one page of its filtered episodes."""
        run, chosen = self._catalogue.named(request.path_params["run"]), Filter.of(request.query_params)
        episodes, options = chosen.episodes(run), chosen.options(run)
        number, pages, within = _paging(request, len(episodes))
        failure_types = [
            (name, count, Filter(chosen.chosen | {"type": name}).episodes(run)[:_EXAMPLES])
            for name, count in Counter(options["type"]).most_common()
        ]
        return page(
            request,
            "run",
            run=run.result,
            rescore_notes=list(rescore_notes([run.result])),
            citations=list(citations([run.result])),
            origin=origin_of(run.stored.info),
            chosen=chosen.chosen,
            facets=FACETS,
            options=options,
            failure_types=failure_types,
            labels=run.labels,
            has_faults=bool(run.facets["fault"]),
            episodes=episodes[within],
            count=len(episodes),
            number=number,
            pages=pages,
            address=address,
        )

    def comparison(self, request: Request) -> Response:
        """Show two runs side by side, with the cases that flipped. By default they are the newest two of a board."""
        catalogue, query = self._catalogue, request.query_params
        first = catalogue.named(query.get("a") or "latest")
        runs = [each.result for each in reversed(catalogue.runs.values())]
        others = [run for run in runs if run.id != first.stored.id and run.exam == first.result.exam]
        others.sort(key=lambda run: board_key(run) != board_key(first.result))
        name = query.get("b") or next((run.id for run in others), None)
        second, pair, problem = catalogue.named(name) if name else None, None, "there is no other run of this exam"
        if second:
            try:
                (pair,) = compare_runs(catalogue, [first.stored, second.stored]).pairs
            except InputError as error:
                problem = error.message
        flipped = sorted(pair.flipped if pair else (), key=lambda flip: flip.successes[0] < flip.successes[1])
        number, pages, within = _paging(request, len(flipped))
        return page(
            request,
            "comparison",
            runs=runs,
            first=first,
            second=second,
            pair=pair,
            problem=problem,
            better=sum(flip.successes[0] > flip.successes[1] for flip in flipped),
            flipped=flipped[within],
            example=_example,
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
        record, graded = self._opened(run, episode)
        trace = graded.trace(record)
        verdicts = graded.verdicts(trace)
        steps = steps_of(record, grade, trace, verdicts)
        failed_steps = [each.step for each in grade.failed] + [each.step for each in grade.failures] if grade else []
        labels = run.labels.get(key.id, {})
        failed_steps += [int(step) for name, step in labels.items() if name.endswith("_at") and step.isdecimal()]
        first_failure = min(filter(None, failed_steps), default=None)
        among = chosen.episodes(run)
        if key.variant and not any(each is episode for each in among):  # It was reached from its original.
            chosen = Filter({name: value for name, value in chosen.chosen.items() if name != "variant"})
            among = chosen.episodes(run)
        same = (index for index, each in enumerate(among) if (each.key.case, each.key.repeat) == (key.case, key.repeat))
        place = next(same, None)
        peers, skipped = list(self._peers(run, episode)) if record.frames else [], whole_number(request, "skip", 0)
        return page(
            request,
            "episode",
            200,
            run=run.result,
            case=case,
            episode=episode,
            variants=[each for each in own if each.key.repeat == key.repeat],
            record=record,
            labels=labels,
            explanations=explanations(record.case, grade, trace),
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
            grid=list(self._rows(peers[skipped:][:_GRID_ROWS], beside=episode)),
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

    def _opened(self, run: ListedRun, episode: StoredEpisode) -> tuple[Record, AsGraded]:
        """Return an episode's record and its grading. Raises `InputError` if its run has just been deleted."""
        archive = self._catalogue.archive
        record = archive.record(episode.key, run.cases[episode.key.case])
        if not record.events:
            raise InputError(f"run {run.stored.id} no longer holds this episode")
        return record, AsGraded(archive, run.stored.info, episode)

    def _peers(self, run: ListedRun, episode: StoredEpisode) -> Iterator[tuple[ListedRun, StoredEpisode]]:
        """Yield an episode, and its like in each other run of exactly this case, from the newest, with controls last.

        A run that does not have the same variant gives its original.
        """
        key = episode.key
        yield run, episode
        others = [each for each in reversed(self._catalogue.runs.values()) if each.stored.id != run.stored.id]
        for other in sorted(others, key=lambda each: each.result.control):
            if key.case in other.by_case and other.cases[key.case].hash == run.cases[key.case].hash:
                own = other.by_case[key.case]
                alike = [each for each in own if each.key.variant == key.variant] or own[:1]
                yield other, next((each for each in alike if each.key.repeat == key.repeat), alike[0])

    def _rows(self, peers: Sequence[tuple[ListedRun, StoredEpisode]], beside: StoredEpisode) -> Iterator[GridRow]:
        """Yield the rows of the grid. An episode that cannot be read has a row with no frames."""
        for run, episode in peers:
            try:
                yield self._row(run, episode, beside)
            except Exception:
                yield GridRow(run, episode, [], set(), is_comparable=True)

    def _row(self, run: ListedRun, episode: StoredEpisode, beside: StoredEpisode) -> GridRow:
        (record, graded), grade = self._opened(run, episode), episode.grade
        if len(graders_of([episode, beside], run.stored.info.exam)) > 1:
            return GridRow(run, episode, record.frames, set(), is_comparable=False)
        trace = None if grade and grade.steps else graded.trace(record)
        lines = graded.verdicts(trace).values()
        failing = {step for line in lines for step, verdict in line.items() if verdict in ("fail", "unknown")}
        if (grade and stores_failures(grade)) or not record.case.spec.script:
            failing |= {frame.step for frame in failing_frames(grade, trace)}
        if grade and not record.case.spec.checks:  # The exam's own checks have no timelines.
            failing |= {each.step for each in grade.failed if each.step}
        return GridRow(run, episode, record.frames, failing, is_comparable=True)


def _paging(request: Request, count: int) -> tuple[int, int, slice]:
    """Return the page of a list that is asked for, the number of pages, and the part of the list on that page."""
    pages = max(1, -(-count // _EPISODES_PER_PAGE))
    number = min(max(whole_number(request, "page", 1), 1), pages)
    return number, pages, slice((number - 1) * _EPISODES_PER_PAGE, number * _EPISODES_PER_PAGE)


def _has_words(run: ListedRun, words: Sequence[str]) -> bool:
    """Return whether each word of a search is in a run's name, id, exam, models, tags, categories or cases."""
    if not words:
        return True
    result = run.result
    tags = (f"{key}={value}" for key, value in result.tags.items())
    named = [result.config, result.id, result.exam, exam_named(result.exam).title, result.status, *result.models]
    text = " ".join([*named, *tags, *run.facets["category"], *run.cases]).casefold()
    return all(word in text for word in words)


def _shown(board: Board, runs: Mapping[str, ListedRun], order: str) -> ShownBoard:
    """Render a board, with its runs in one of `_ORDERS` or else by rank."""
    first = board.runs[0]
    if order in _ORDERS:
        parts = board.ranked, board.unranked, board.controls
        board = Board(*(sorted(part, key=_ORDERS[order], reverse=order == "newest") for part in parts))
    cases = _case_names(runs[first.id].cases)
    html = templates().get_template("viewer/board.html").render(board=board, cases=cases, link=link)
    return ShownBoard(board, f"board-{min(run.id for run in board.runs)}", cases, html)


def _case_names(cases: Mapping[str, Case]) -> str:
    """Name some cases: by their ids if they are few, or else by their specs, or else by their categories."""
    if len(cases) <= _MOST_NAMES:
        return ", ".join(cases)
    counts = Counter(case.spec.id for case in cases.values())
    if len(counts) > _MOST_NAMES:
        counts = Counter(case.spec.category for case in cases.values())
    named = ", ".join(f"{name} ({counted(count, 'case')})" for name, count in islice(counts.items(), _MOST_NAMES))
    return f"{named} and {len(counts) - _MOST_NAMES} more" if len(counts) > _MOST_NAMES else named


def _example(run: ListedRun, case: str) -> StoredEpisode:
    """Return the episode that stands for a run on a case: its first repeat that failed, or else its first."""
    own = [each for each in run.by_case[case] if each.key.variant is None and each.grade]
    return next((each for each in own if each.grade and each.grade.success is False), own[0])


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
