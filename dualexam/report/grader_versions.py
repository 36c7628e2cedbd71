"""Keeps apart the runs that different versions of the grader scored, and says how to bring them together."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ..core import InputError
from ..core.words import Exam
from ..exams.grader_versions import current_version, is_older, relevant_version
from ..store import StoredEpisode
from .results import RunResult


def graders_of(episodes: Iterable[StoredEpisode], exam: Exam) -> tuple[str, ...]:
    """Return the grader versions that these episodes' scores depend on. An episode with no score has none."""
    stored = {each.grader for each in episodes if each.grader and each.grade and each.grade.score is not None}
    return tuple(sorted({relevant_version(version, exam) for version in stored}))


def needs_rescoring(run: RunResult) -> bool:
    """Return whether any of the run's scores comes from another grader version than the installed one."""
    return any(version != current_version(run.exam) for version in run.graders)


def grader_key(run: RunResult) -> tuple[str, ...]:
    """Return a key that two runs share only if one version gave all their scores."""
    if len(run.graders) > 1:
        return (*run.graders, run.id)
    return run.graders or (current_version(run.exam),)


def board_key(run: RunResult) -> tuple[str, ...]:
    """Return a key that runs share if they may be ranked together: their cases, their group and their grader."""
    return (run.inventory.hash, run.group, *grader_key(run))


def rescore_note(run: str, graders: Sequence[str], exam: Exam) -> str | None:
    """Return the sentences that tell the user to rescore a run, or None if its grader is the installed one."""
    current, command = current_version(exam), f"dualexam rescore {run}"
    if len(graders) > 1:
        return (
            f"Run {run} mixes scores from graders {' and '.join(graders)}, so it is not ranked or compared. "
            f"To grade all of it with {current}, run: {command}"
        )
    if not graders or graders[0] == current:
        return None
    which = "which has been corrected since" if is_older(graders[0], exam) else "which is not the installed one"
    return (
        f"Run {run} was scored by grader {graders[0]}, {which}, so it is only ranked and compared with runs of that "
        f"grader. To grade it with {current}, run: {command}"
    )


def rescore_notes(runs: Iterable[RunResult]) -> Iterator[str]:
    """Yield a note for each run that needs to be rescored."""
    return filter(None, (rescore_note(run.id, run.graders, run.exam) for run in runs))


def check_comparable(graders_by_run: Mapping[str, Sequence[str]], exam: Exam) -> None:
    """Raise `InputError` unless one version of the grader gave all the scores of these runs."""
    if len({version for graders in graders_by_run.values() for version in graders}) > 1:
        notes = filter(None, (rescore_note(run, graders, exam) for run, graders in graders_by_run.items()))
        message = "\n".join(["scores from different versions of the grader cannot be compared.", *notes])
        raise InputError(message, code="not_comparable")
