"""The commands that show results: `dualexam report`, `compare`, `transcript` and `view`."""

import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Option

from . import options as o
from .output import show, show_json, show_report

if TYPE_CHECKING:
    from ..core import Record
    from ..core.runs import RunInfo, StoredEpisode
    from ..grading.trace import Trace
    from ..report.outlines import Gallery
    from ..report.summary import Report
    from ..store import Store


_FRAMES_HELP = "Also write each generated frame that has failures, with the failures outlined, and any illustration."
_PICTURES_HELP = "In HTML, embed each episode's illustration, if its exam draws one and its split is public."
_FIGURES_HELP = "Write figures as PDF and SVG, with tables.tex and methods.tex, to this folder."
_FILMSTRIP_HELP = "With --figures, also draw these cases' frames across the runs, with failures outlined."
_GATE_HELP = "Given BASE and NEW, exit with 1 if NEW is significantly worse."
_MARGIN_HELP = "With --fail-on-regression, the points by which NEW may be worse. By default, 0."
_Format = Literal["table", "json", "csv", "md", "html", "latex", "methods", "parquet"]


def report(
    runs: Annotated[
        list[str] | None, Argument(metavar="[RUN]...", help="The runs to show. By default, all are shown.")
    ] = None,
    scores: Annotated[Path | None, Option(metavar="FILE", help="Index a table of category scores.")] = None,
    form: Annotated[_Format, Option("--format", help="The format of the output.")] = "table",
    episodes: Annotated[bool, Option("--episodes", help="Give a row for each episode: CSV, Parquet or JSON.")] = False,
    steps: Annotated[bool, Option("--steps", help="Give a row for each step: CSV, Parquet or JSON.")] = False,
    figures: Annotated[Path | None, Option(metavar="DIR", help=_FIGURES_HELP)] = None,
    filmstrip: Annotated[list[str] | None, Option(metavar="GLOB", help=_FILMSTRIP_HELP)] = None,
    brief: Annotated[bool, Option("--brief", help="Show only the indices, and one failure of each run.")] = False,
    trend: Annotated[str | None, Option(metavar="TAG", help="Follow the score across the values of a tag.")] = None,
    every_line: Annotated[bool, Option("--all", help="List every episode's first failure.")] = False,
    pictures: Annotated[bool, Option("--pictures/--no-pictures", help=_PICTURES_HELP)] = True,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.AsJson = False,
) -> int:
    """Show runs side by side, with indices, ranks and coverage."""
    from ..api import load_report
    from ..report import trends, wording

    form = "json" if as_json else form
    chosen = {"--episodes": episodes, "--steps": steps, "--figures": figures, "--brief": brief, "--trend": trend}
    _check_flags([flag for flag, given in chosen.items() if given], form, has_filmstrip=bool(filmstrip))
    loaded = load_report(*runs or (), scores=scores, results=results, store=store)
    followed = trends.trends(loaded, trend) if trend else []
    if episodes or steps:
        _print_rows(loaded, form, steps, results, store)
    elif figures:
        _write_figures(loaded, figures, filmstrip or (), form == "json", results, store)
    elif brief:
        show_report(loaded, as_json=False, brief=True, source=(results, store))
    elif form == "json":
        plotted = {"trends": [each.model_dump(mode="json") for each in followed]} if trend else {}
        show_json(**loaded.model_dump(mode="json"), **plotted)
    elif form == "html":
        from ..report.documents import as_html

        print(as_html(loaded, followed, _galleries(loaded, results, store) if pictures else ()), end="")
    elif form == "methods":
        from ..report.documents import as_methods

        print(as_methods(loaded), end="")
    elif form != "table":
        from ..report.documents import as_csv, as_latex, as_markdown

        print({"csv": as_csv, "md": as_markdown, "latex": as_latex}[form](loaded, followed), end="")
    elif trend:
        show([*trends.render(followed), *(wording.plain(note, "dim") for note in loaded.notes)])
    else:
        show_report(
            loaded, as_json=False, failures=bool(runs) or every_line, every_line=every_line, source=(results, store)
        )
    return 0


def compare(
    runs: Annotated[list[str], Argument(metavar="RUN RUN...", help="Two or more runs to compare.")],
    fail_on_regression: Annotated[bool, Option("--fail-on-regression", help=_GATE_HELP)] = False,
    margin: Annotated[float | None, Option(metavar="POINTS", help=_MARGIN_HELP)] = None,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.AsJson = False,
) -> int:
    """Give paired differences between runs, and the cases that flipped."""
    from .. import api
    from ..report.comparison import regression, render
    from ..report.wording import plain

    if margin is not None and not (fail_on_regression and 0 <= margin <= 100):
        raise BadParameter("it takes points from 0 to 100, and needs --fail-on-regression", param_hint="--margin")
    comparison = api.compare(*runs, results=results, store=store)
    if fail_on_regression and len(comparison) > 1:
        raise BadParameter("it takes exactly two runs, BASE and NEW", param_hint="--fail-on-regression")
    verdict = regression(comparison[0], margin or 0.0) if fail_on_regression else None
    if as_json:
        show_json(**comparison.model_dump(mode="json"), **({"regression": verdict.model_dump()} if verdict else {}))
    else:
        show([*render(comparison), *([plain(verdict.reason, "bold")] if verdict else [])])
    return 1 if verdict and verdict.found else 0


@dataclass(frozen=True)
class _Loaded:
    """One episode, with all that the command shows of it."""

    episode: "StoredEpisode"
    record: "Record"
    trace: "Trace | None"
    pictures: Sequence[Path]


def transcript(
    run: o.Run = "latest",
    case: o.Cases = None,
    frames: Annotated[Path | None, Option(metavar="DIR", help=_FRAMES_HELP)] = None,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.AsJson = False,
) -> int:
    """Show what was seen, said and done in a run's episodes."""
    from ..core import InputError
    from ..core.exam import exam_named
    from ..loading.selection import matching
    from ..report.boards import graders_of, rescore_note
    from ..report.summary import one_run_named
    from ..report.transcript import render
    from ..report.wording import plain
    from ..store import Store

    with Store(results, store, create=False) as opened:
        stored = one_run_named(opened, run)
        if frames and exam_named(stored.info.exam).world != "generator":
            raise InputError(
                f"--frames writes generated frames, and run {stored.id} of the {stored.info.track} track has none"
            )
        cases = {each.id: each for each in opened.cases(stored.id)}
        chosen = matching(list(cases), case or ["*"])
        episodes = sorted(opened.episodes(stored.id), key=lambda each: each.order)
        loaded = [
            _load(opened, stored.info, each, opened.record(each.key, cases[each.key.case]), frames)
            for each in episodes
            if each.key.case in chosen
        ]
        if as_json:
            show_json(episodes=[_as_json(opened, each, has_pictures=frames is not None) for each in loaded])
            return 0
    parts = [part for each in loaded for part in render(_title(each), each.record, each.episode.grade, each.trace)]
    if note := rescore_note(stored.id, graders_of(episodes, stored.info.exam), stored.info.exam):
        parts.append(plain(note, "yellow"))
    if frames:
        written = [f"Wrote {path}" for each in loaded for path in each.pictures]
        parts += map(plain, written or ["No frame has a failure to outline, so no picture was written."])
    show(parts)
    return 0


def view(
    path: Annotated[Path | None, Argument(metavar="[PATH]", help="An audit bundle, or a sample to label.")] = None,
    port: Annotated[
        int | None,
        Option(min=0, max=65535, metavar="N", help="The port. By default, it is the first free one from 8720."),
    ] = None,
    browse: Annotated[bool, Option("--open/--no-open", help="Open it in a browser, if there is a screen.")] = True,
    most_gigabytes: o.MostGigabytes = o.MOST_GIGABYTES,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.AsJson = False,
) -> int:
    """Read leaderboards and episodes in a browser, on this machine alone."""
    import tempfile
    import threading
    import webbrowser

    from ..viewer import opened
    from ..viewer.server import serve

    def announce(address: str) -> None:
        if as_json:
            show_json(url=address)
        else:
            print(f"The viewer is at {address}\nCtrl-C stops it.")
        sys.stdout.flush()
        has_screen = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        if browse and has_screen and sys.stdout.isatty():
            # Other users can read a browser's command line, so it gets a private file that redirects to the address.
            page = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="dualexam-")), "open.html")
            page.write_text(f'<meta http-equiv="refresh" content="0;url={address}">', encoding="utf-8")
            threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()

    with ExitStack() as stack, opened(path, results, store, most_gigabytes) as app, suppress(KeyboardInterrupt):
        serve(app, port, announce)
    return 0


def _check_flags(flags: Sequence[str], form: str, *, has_filmstrip: bool) -> None:
    """Refuse a combination of the report's flags of which one would have no effect."""
    of_rows = ("table", "csv", "parquet", "json")
    formats = {"--episodes": of_rows, "--steps": of_rows, "--figures": ("table", "json"), "--brief": ("table",)}
    if len(flags) > 1:
        raise BadParameter(f"it cannot be given with {flags[1]}", param_hint=flags[0])
    if has_filmstrip and "--figures" not in flags:
        raise BadParameter("it needs --figures DIR", param_hint="--filmstrip")
    if flags and form not in formats.get(flags[0], (form,)):
        raise BadParameter(f"it cannot be given with --format {form}", param_hint=flags[0])
    if form == "parquet" and not {"--episodes", "--steps"} & set(flags):
        raise BadParameter("parquet needs --episodes or --steps", param_hint="--format")
    if form == "parquet" and sys.stdout.isatty():
        raise BadParameter("Parquet is not text. Send it to a file with `> FILE`", param_hint="--format")


def _print_rows(report: "Report", form: str, of_steps: bool, results: Path, url: str | None) -> None:
    from ..report import rows
    from ..report.documents import csv_text
    from ..store import Store

    kind = rows.StepRow if of_steps else rows.EpisodeRow
    with Store(results, url, create=False) as store:
        columns = rows.columns_of(kind, (rows.step_rows if of_steps else rows.episode_rows)(store, report.runs))
    lines = zip(*(each.values for each in columns), strict=True)
    names = [each.name for each in columns]
    if form == "parquet":
        sys.stdout.buffer.write(rows.as_parquet(columns))
    elif form == "json":
        show_json(**{"steps" if of_steps else "episodes": [dict(zip(names, line, strict=True)) for line in lines]})
    else:
        print(csv_text([names, *lines]), end="")


def _write_figures(
    report: "Report", folder: Path, filmstrips: Sequence[str], as_json: bool, results: Path, url: str | None
) -> None:
    from ..report.cases import write_files
    from ..report.documents import as_latex, as_methods
    from ..report.figures import draw_figures
    from ..report.wording import plain
    from ..store import Store

    has_runs = any(run.provenance for run in report.runs)
    with Store(results, url, create=False) if has_runs else nullcontext() as store:
        drawn = draw_figures(report, store, filmstrips)
    texts = {"tables.tex": as_latex(report), "methods.tex": as_methods(report, latex=True)}
    named = drawn.files | {name: text.encode() for name, text in texts.items()}
    files = {folder.expanduser() / name: data for name, data in named.items()}
    write_files(files)
    if as_json:
        show_json(files=[str(path) for path in files], left_out=drawn.left_out)
    else:
        left_out = (plain(f"There is no figure {name}, because {why}.", "dim") for name, why in drawn.left_out.items())
        show([*(plain(f"Wrote {path}") for path in files), *left_out])


def _galleries(report: "Report", results: Path, url: str | None) -> list["Gallery"]:
    """Draw the illustrations of a report's runs. The store is opened only if one of their exams has any."""
    from ..core import InputError, InvalidError
    from ..core.exam import exam_named

    if not any(run.episodes and exam_named(run.exam).illustrates for run in report.runs):
        return []
    from ..report.outlines import galleries_of
    from ..store import Store

    with Store(results, url, create=False) as store:
        try:
            return galleries_of(store, report.runs)
        except InvalidError as error:
            message = f"the store is not whole: {error}. With --no-pictures, the report needs no frames"
            raise InputError(message, code="bad_store") from None


def _load(store: "Store", info: "RunInfo", episode: "StoredEpisode", record: "Record", folder: Path | None) -> _Loaded:
    """Gather an episode's readings, and write its failing frames and illustration if there is a folder for them."""
    from ..core import InputError, InvalidError
    from ..grading.files import needs_findings
    from ..report.as_graded import AsGraded
    from ..report.outlines import failing_frames, stores_failures

    needs_readings = folder is not None and episode.grade is not None and not stores_failures(episode.grade)
    trace = AsGraded(store, info, episode).trace(record) if needs_readings or needs_findings(record.case.spec) else None
    if trace is None and episode.grade and episode.grade.failed and record.case.spec.checks:
        with suppress(InvalidError):  # Without its readings, a failed check still says what was wanted.
            trace = AsGraded(store, info, episode).trace(record)
    pictures = []
    if folder:
        from ..report.outlines import write_failing_frames, write_illustration

        try:
            pictures = write_failing_frames(record, episode.key, failing_frames(episode.grade, trace), folder)
            if illustration := AsGraded(store, info, episode).illustration(record):
                pictures.append(write_illustration(illustration, episode.key, folder))
        except InvalidError as error:
            raise InputError(f"the store is not whole: {error}", code="bad_store") from None
    return _Loaded(episode, record, trace, pictures)


def _title(loaded: _Loaded) -> str:
    key = loaded.episode.key
    variant = f" {key.variant}" if key.variant else ""
    return f"{key.case}{variant}, repeat {key.repeat}, attempt {key.attempt}"


def _as_json(store: "Store", loaded: _Loaded, *, has_pictures: bool) -> dict[str, object]:
    key = loaded.episode.key
    fields: dict[str, object] = {
        "id": key.id,
        **key.model_dump(),
        "hash": loaded.record.case.hash,
        "events": [event.model_dump(mode="json") for event in loaded.record.events],
        "gradings": [grading.model_dump(mode="json") for grading in store.gradings(key)],
    }
    if loaded.trace and loaded.trace.readings.findings is not None:
        fields["findings"] = loaded.trace.readings.findings
    if has_pictures:
        fields["pictures"] = [str(path) for path in loaded.pictures]
    return fields
