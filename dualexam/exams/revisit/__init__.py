"""How revisit is taken."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ...core import CameraPath, Case, Generator, InputError, Lens, Record, Settings
from ...core.options import Options
from ...core.revisit import Filmable, Surveyed, metrics_of
from ...core.words import digest
from ..conduct import Calls, Conduct
from ..drawing import Drawing
from ..drivers import drive_script
from ..episode import Episode
from .controls import CONTROLS, FPS, Control

if TYPE_CHECKING:
    from ..check import Checker

_CHECKED_FPS = 4
_LEAST_FOR_TRUTH = 85


class RevisitConduct(Conduct):
    controls = CONTROLS
    shown = ("reference", "forgetful", "frozen", "backward")
    needs_judge, may_judge = False, True

    def control(self, settings: Settings, cases: Mapping[str, Case]) -> Generator:
        return Control(settings.provider, cases)

    def prepare(self, cases: Sequence[Case], options: Options) -> Options:
        from ...grading.revisit.weights import prepared

        firsts = {case.spec.id: case for case in cases}.values()
        for case in firsts:
            if not case.environment.missing():
                _check_course(case)
        if len(kinds := {issubclass(case.environment.State, Surveyed) for case in firsts}) > 1:
            raise InputError("only some of these specs have landmarks, so their metrics differ. Run them apart.")
        metrics = metrics_of(options.revisit.metrics, has_landmarks=kinds.pop(), has_judge=False)
        if set(options.revisit.without) >= {"psnr", "ssim"}:
            raise InputError("`without` may leave out psnr or ssim, and not both: a run needs one metric for certain")
        return options.model_copy(update={"revisit": prepared(options.revisit, metrics)})

    def group(self, options: Options) -> str:
        """Runs that were measured otherwise than the set says differ by a short hash."""
        chosen = options.revisit
        own = {name: chosen.loaded.get(name) for name in chosen.weights}
        other = digest(own, sorted({*chosen.missing, *chosen.without}), chosen.pairs)[:6]
        is_plain = not (own or chosen.missing or chosen.without or chosen.sample)
        return chosen.metrics if is_plain else f"{chosen.metrics}-{other}"

    def calls(self, case: Case, options: Options) -> Calls:
        from ...grading.revisit.rating import RATED

        return Calls(questions=3 * RATED)

    def check(self, checker: "Checker") -> None:
        """Every case's script must come back. The controls draw the first case, at a low frame rate."""
        for case in checker.cases:
            _check_course(case)
        case = checker.cases[0]
        for name in ("reference", "frozen", "noise") if issubclass(case.environment, Filmable) else ("frozen", "noise"):
            record = drawn(case, Control(name, {case.id: case}, _CHECKED_FPS))
            if name != "reference":
                checker.expect(name, record, 0)
                continue
            result, _ = checker.grade(name, record)
            if not result.success or (result.score or 0) < _LEAST_FOR_TRUTH:
                why = "".join(f"; {each.note}" for each in result.failed)
                checker.faults.append(f"{case.id}: reference scores {result.score or 0:.1f}{why}")
        checker.check_replay(record)


def drawn(case: Case, generator: Generator) -> Record:
    """In memory, with nothing stored."""
    with Episode(case, drawing=Drawing(generator, case.seed)) as episode:
        episode.begin()
        drive_script(episode)
    return episode.record


def _check_course(case: Case) -> None:
    from ...media.camera_formats import plain
    from ...media.pairs import mine
    from ...media.poses import Track
    from ..script import previewing, script_of

    if case.spec.revisit and case.spec.revisit.camera:  # Its file was checked when it was read.
        return
    with previewing(case):
        script = script_of(case)
    still = CameraPath(lens=Lens.of(1, 1))
    try:
        mine(Track.of([cue.camera or still for cue in script], plain(FPS).ends([cue.seconds for cue in script])).poses)
    except ValueError as problem:
        raise InputError(f"{case.spec.id}: {problem}", code="bad_spec", file=case.file) from None


CONDUCT = RevisitConduct()
