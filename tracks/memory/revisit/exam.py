"""The revisit suite: the camera comes back to a place, which must look as it did."""

from collections.abc import Iterator, Mapping, Sequence

from dualexam.audit.cases import Checker
from dualexam.core import (
    Analysis,
    CameraPath,
    Case,
    Environment,
    Generator,
    Grade,
    GradedRun,
    InputError,
    Lens,
    ReaderContext,
    Readings,
    Record,
    Settings,
    Spec,
)
from dualexam.core.base import JsonObject, digest
from dualexam.core.environment import Filmable, Surveyed
from dualexam.core.exam import CachedItem, CaseChecks, ExtraCalls, Illustration
from dualexam.grading.trace import Trace
from dualexam.runtime.driver import play_in_memory

from ...wm.exam import GeneratorExam
from . import readers, report, scoring
from .controls import CONTROLS, FPS, Control
from .illustration import illustration_of
from .rating import RATED, Rating
from .spec import METRICS, RevisitOptions, RevisitSpec, metrics_of

_CHECKED_FPS = 4
_LEAST_REFERENCE_SCORE = 85
"""The lowest score that the `reference` control may get in `cases check`."""


class RevisitExam(GeneratorExam):
    """Tests whether frames from the same pose are more alike than other frames of the same rollout."""

    title = "Memory, revisit"
    spec_type = RevisitSpec
    options_type = RevisitOptions
    has_goals = False
    asks_own_questions = True
    judge_form = Rating
    grader_version = "2"
    weightings = ()
    seconds_per_still = 1.0
    generator_controls = CONTROLS
    default_generators = ("reference", "forgetful", "frozen", "backward")
    judge_use = "optional"
    illustrates = "each first view beside its return"

    def control_generator(self, settings: Settings, cases: Mapping[str, Case]) -> Generator:
        return Control(settings.provider, cases)

    def prepare(self, cases: Sequence[Case], options: JsonObject) -> JsonObject:
        from .weights import prepared

        chosen = RevisitOptions.of(options).revisit
        firsts = {case.spec.id: case for case in cases}.values()
        for case in firsts:
            if not case.environment.missing():
                _check_camera_returns(case)
        if len(kinds := {issubclass(case.environment.State, Surveyed) for case in firsts}) > 1:
            raise InputError("only some of these specs have landmarks, so their metrics differ. Run them apart.")
        metrics = metrics_of(chosen.metrics, has_landmarks=kinds.pop(), has_judge=False)
        if set(chosen.without) >= {"psnr", "ssim"}:
            raise InputError("`without` may leave out psnr or ssim, and not both: a run needs one metric for certain")
        if len(posed := {case.spec.has_poses for case in firsts if isinstance(case.spec, RevisitSpec)}) > 1:
            raise InputError("only some of these specs have poses, so their scores differ in kind. Run them apart.")
        chosen = chosen.model_copy(update={"without_poses": posed == {False}})
        return RevisitOptions(revisit=prepared(chosen, metrics)).model_dump(mode="json")

    def cache(self, cases: Sequence[Case], options: JsonObject) -> Iterator[CachedItem]:
        on_cpu = RevisitOptions.of(options).revisit.model_copy(update={"device": "cpu"})
        found = RevisitOptions.of(self.prepare(cases, {"revisit": on_cpu.model_dump(mode="json")})).revisit
        yield from (CachedItem("weights", network) for network in found.loaded)
        yield from (CachedItem("metric", name, why) for name, why in found.missing.items() if name not in found.without)

    def prepare_to_regrade(self, cases: Sequence[Case], options: JsonObject) -> None:
        """Load the run's networks, because this grader compares other frames than those whose values are stored."""
        from .weights import prepared

        chosen = RevisitOptions.of(options).revisit
        metrics = [
            name for name, metric in METRICS.items() if metric.networks and chosen.loaded.keys() >= {*metric.networks}
        ]
        found = prepared(chosen, metrics).loaded
        if lacking := [network for network, weights in chosen.loaded.items() if found.get(network, "") != weights]:
            raise InputError(f"grading this run again needs the weights of {lacking[0]} that it was made with")

    def ranking_group(self, options: JsonObject) -> str:
        """Return the name of the metric set, with a short hash if the run's options depart from that set.

        Runs without poses have a group of their own.
        """
        chosen = RevisitOptions.of(options).revisit
        own = {name: chosen.loaded.get(name) for name in chosen.weights}
        other = digest(own, sorted({*chosen.missing, *chosen.without}), chosen.pairs)[:6]
        is_plain = not (own or chosen.missing or chosen.without or chosen.sample)
        name = chosen.metrics if is_plain else f"{chosen.metrics}-{other}"
        return f"{name}-no-poses" if chosen.without_poses else name

    def extra_calls(self, case: Case, options: JsonObject) -> ExtraCalls:
        return ExtraCalls(questions=3 * RATED)

    def check_cases(self, checks: CaseChecks) -> None:
        """Check that every script comes back, and grade the controls on the first case at a low frame rate."""
        checker = Checker(checks)
        for case in checker.cases:
            _check_camera_returns(case)
        case = checker.cases[0]
        for name in ("reference", "frozen", "noise") if issubclass(case.environment, Filmable) else ("frozen", "noise"):
            record = play_in_memory(case, generator=Control(name, {case.id: case}, _CHECKED_FPS))
            if name != "reference":
                checker.expect(name, record, 0)
                continue
            result, _ = checker.grade(name, record)
            if not result.success or (result.score or 0) < _LEAST_REFERENCE_SCORE:
                why = "".join(f"; {each.note}" for each in result.failed)
                checker.faults.append(f"{case.id}: reference scores {result.score or 0:.1f}{why}")
        checker.check_replay(record)

    def read(self, record: Record, context: ReaderContext) -> Readings:
        return readers.read(record, context)

    def grade(self, record: Record, readings: Readings) -> Grade:
        return scoring.grade(Trace(record, readings))

    def analyse(self, run: GradedRun) -> Analysis:
        return report.analyse(run)

    def illustration(self, record: Record, readings: Readings) -> Illustration:
        return illustration_of(record, readings.own.course.home)

    def check_spec(self, spec: Spec, environment: type[Environment]) -> str | None:
        assert isinstance(spec, RevisitSpec)
        return spec.revisit.fault(spec, environment)


def _check_camera_returns(case: Case) -> None:
    """Raise `InputError` unless a case's camera comes back to a pose, so that it has frames to compare."""
    from dualexam.media.poses import Track, plain
    from dualexam.runtime.script import as_input_errors, script_of

    from .pairs import mine_in_any_unit

    if case.spec.photo_is_output:  # Its file was checked when it was read.
        return
    with as_input_errors(case):
        script = script_of(case)
    still = CameraPath(lens=Lens.of(1, 1))
    try:
        mine_in_any_unit(
            Track.of([cue.camera or still for cue in script], plain(FPS).ends([cue.seconds for cue in script])).poses
        )
    except ValueError as problem:
        raise InputError(f"{case.spec.id}: {problem}", code="bad_spec", file=case.file) from None
