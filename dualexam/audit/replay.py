"""Replays a bundled episode's actions, in an environment that is installed here or that the reviewer named."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.metadata import EntryPoint
from pathlib import Path

from ..core import Case, Image, InvalidError, ReaderContext, Record, Reference, Shadow, View
from ..core.observations import BlobsIn
from ..core.plugins import registered
from ..core.record import Replied, Revised, Stepped
from ..core.runs import RunInfo
from ..grading.files import Examiner, Findings, Work
from ..grading.readings import grade_readings, read_record
from ..loading.selection import Selection, select
from ..media.images import decode, from_bytes
from ..runtime.driver import choice_in
from ..runtime.replay import replayed, why_it_cannot_replay
from ..runtime.script import script_of
from ..runtime.world import World
from .layout import TraceFile
from .regrade import FreshReadings, look_the_same

_SEGMENT_TOLERANCE = 0.002
"""The share of pixels that two renderers may assign to different things, along their edges."""


class Replayer:
    """Decides which of a bundle's cases may be replayed. `specs` are the reviewer's own, trusted copies of specs."""

    def __init__(self, specs: Sequence[Path | str]) -> None:
        self._own = {case.spec.id: case for case in select(Selection(specs=specs))} if specs else {}

    def trusted(self, case: Case) -> Case | str:
        """Return the case with an environment from this machine, or the reason why it cannot be replayed.

        A file that only the bundle names is never run.
        """
        own = self._own.get(case.spec.id)
        name, installed = case.spec.environment, registered("environment")
        names_code = name in installed and _names_code(installed[name])
        if own and own.spec.environment == name and not (names_code and own.spec.initial != case.spec.initial):
            case = case.model_copy(update={"source": own.source})
        elif names_code:
            return "its spec names code to run. If you trust it, name your own copy of the spec with --spec"
        elif name not in (None, *installed):
            return "its environment is not installed. If it is a file that you trust, name its spec with --spec"
        return why_it_cannot_replay(case) or case


def _names_code(point: EntryPoint) -> bool:
    try:
        return bool(point.load().runs_named_code)
    except ImportError:  # `why_it_cannot_replay` reports this.
        return False


def differences(record: Record, truth: Sequence[Image | None], info: RunInfo, *, is_older: bool) -> Iterator[str]:
    """Yield the first way in which a replay differs from the record. `is_older` allows steps with no reference."""
    if record.case.spec.script and record.steps:
        revised = {event.step: event.prompt for event in record.of(Revised)}
        cues = script_of(record.case, info.prompts)
        script = [(cue.action, revised.get(cue.step, cue.prompt), cue.seconds) for cue in cues]
        taken = [(each.cue.action, each.cue.prompt, each.cue.seconds) for each in record.steps if each.cue]
        is_whole = record.ended is not None and record.ended.outcome == "scored"
        moves = [move.action for each in record.steps for move in each.moves.values()]
        if taken != (script if is_whole else script[: len(taken)]) or moves != [action for action, _, _ in taken]:
            yield "its steps are not the case's script"
            return
    replies = {(event.step, event.seat): event.reply for event in record.of(Replied)}
    spec = record.case.spec
    by_a_model = spec.is_played and (bool(replies) if spec.is_generated else not info.control)
    try:
        for stepped, world in zip(record.steps, replayed(record, info.viewing if by_a_model else None), strict=True):
            step, shadow = stepped.step, world.environment
            for seat, move in stepped.moves.items() if by_a_model else ():
                reply = replies.get((step, seat))
                if reply is None or world.parse(choice_in(reply, shadow.plain_reply)).action != move.action:
                    raise InvalidError(f"the action of step {step} is not the one in the model's reply")
            if step == len(record.steps) - 1 and record.case.spec.is_played and not _ends_here(record, world):
                raise InvalidError(f"it does not end at step {step} as its trace says")
            if record.frames and isinstance(shadow, Shadow):
                # A step with no reference has the probes of an older grader. A new score does not use them.
                if not is_older or stepped.reference:
                    _check_view_and_reference(stepped, shadow)
                shown = [*record.frames[: step == 0], *truth[step : step + 1]]
                if not all(look_the_same(frame, shadow.frame()) for frame in shown if frame):
                    raise InvalidError(f"the true frame of step {step} is not the one that the environment draws")
    except InvalidError as error:
        yield str(error)


def other_findings(record: Record, trace: TraceFile) -> Iterator[str]:
    """Examine the files that an episode left again, and yield a fault if they now get another score."""
    stored = [each.reading for each in trace.readings if each.reader == Examiner.version]
    if stored and record.ended:
        found = Examiner(record.case).read(Work(case=record.case.hash, files=record.ended.files))
        readings = read_record(record, ReaderContext(FreshReadings(trace, {})))
        then, now = (
            grade_readings(record, replace(readings, findings=each.value))
            for each in (Findings.model_validate(stored[0]), found)
        )
        if (then.success, round(then.score or 0, 3)) != (now.success, round(now.score or 0, 3)):
            yield f"its files score {now.score} when they are examined again, and were recorded to score {then.score}"


def _ends_here(record: Record, world: World) -> bool:
    """Return whether the replay ends where the record says.

    An episode that is cut before its worst step, or given more steps than its budget, would score higher.
    """
    ended, last, most = record.ended, len(record.steps) - 1, record.case.spec.budget.steps
    if ended is None or ended.outcome != "scored":
        return True
    not_taken = [event.reply for event in record.of(Replied) if event.step > last]
    if last > most or (not_taken and ended.ending not in ("error", *(reply.ending for reply in not_taken))):
        return False
    signs = {"finished": not world.due, "terminated": world.environment.terminated, "step_limit": last == most}
    return signs.get(ended.ending, True)


def _check_view_and_reference(stepped: Stepped, shadow: Shadow) -> None:
    if not _are_alike(stepped.view, shadow.view()):
        raise InvalidError(f"the probes of step {stepped.step} are not the environment's")
    if stepped.reference and not _same_reference(stepped.reference, shadow.reference()):
        raise InvalidError(f"the reference of step {stepped.step} is not the one that the environment draws")


def _same_reference(recorded: Reference, drawn: Reference) -> bool:
    """Return whether two references match. Segments hold labels and not colours, so nearly all must be equal."""
    if recorded.segments and drawn.segments and recorded.segments != drawn.segments:
        ours, theirs = decode(recorded.segments), decode(drawn.segments)
        if ours.shape != theirs.shape or (ours != theirs).mean() > _SEGMENT_TOLERANCE:
            return False
        recorded = recorded.model_copy(update={"segments": drawn.segments})
    return _are_alike(recorded, drawn)


def _are_alike(recorded: View | Reference | None, drawn: View | Reference | None) -> bool:
    """Return whether the two are equal, except that their pictures may differ as two renderers do."""
    if recorded is None or drawn is None or recorded == drawn:
        return recorded == drawn
    ours, theirs = BlobsIn(recorded), BlobsIn(drawn)
    text = ours.json
    for one, other in zip(ours, theirs, strict=False):
        text = text.replace(one, other)
    pictures = ([from_bytes(read()) for read in blobs.values()] for blobs in (ours, theirs))
    return text == theirs.json and all(map(look_the_same, *pictures))
