"""Cites the probes' measured rates of error beside the scores that rest on them."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from dualexam.core import Frozen
from dualexam.core.results import RunResult
from dualexam.grading.versions import uses_probes
from dualexam.loading.yaml_file import read_yaml


class CountedClips(Frozen):
    """The errors on simulated clips of one scenario: `clips` right ones, and as many wrong ones."""

    clips: int
    rejected: int
    accepted: int


class Counted(Frozen):
    """The errors on simulated frames of one scenario: `frames` right ones, and as many wrong ones."""

    frames: int
    rejected: int
    accepted: int
    clips: CountedClips | None = None


class Errors(Frozen):
    """How many right items the probes rejected, and how many wrong ones they accepted."""

    right: int
    rejected: int
    wrong: int
    accepted: int

    def in_words(self, items: str) -> str:
        """Return the counts as a phrase that can follow `the probes`."""
        return (
            f"rejected {self.rejected:,} of {self.right:,} right {items}, "
            f"and accepted {self.accepted:,} of {self.wrong:,} wrong ones"
        )


class RealOutput(Frozen):
    """The errors on real generators' clips of puzzles, against labels that a model gave."""

    source: str
    frames: Errors | None = None
    """The errors on the clips' last frames."""
    clips: Errors | None = None
    """The errors on the clips' continuity."""


class ProbeErrors(Frozen):
    """All that was measured for one version of the probes."""

    reader: str
    scenarios: dict[str, Counted]
    real: RealOutput | None = None


@cache
def measured() -> ProbeErrors:
    """Return the counts that dualexam ships."""
    document = read_yaml(Path(__file__).with_name("probe-errors.yaml"))
    return document.parse(ProbeErrors, document.data)


def probe_citations(runs: Sequence[RunResult]) -> Iterator[str]:
    """Yield sentences on the probes' error, for those of the runs that the measured version of the probes graded.

    The error on real output is cited for any such run. The error on simulated frames holds only for shipped specs.
    """
    known = measured()
    probed = [run for run in runs if _was_read_by(known.reader, run)]
    if probed and known.real and (sentence := _on_real_output(known.real)):
        yield sentence
    names = {
        category.category
        for run in probed
        if run.track == "wm" and run.group.endswith("/probes") and run.inventory.suite != "custom"
        for category in run.categories
    }
    if counts := [known.scenarios[name] for name in names & known.scenarios.keys()]:
        yield _on_simulated_output(counts)


def _was_read_by(reader: str, run: RunResult) -> bool:
    shows_probes = uses_probes(run.exam) and (run.group.endswith("/probes") or run.both_graders is not None)
    return shows_probes and any(f"({reader})" in grader for grader in run.graders)


def _on_real_output(real: RealOutput) -> str | None:
    parts = []
    if real.frames:
        parts.append(real.frames.in_words("last frames"))
    if real.clips:
        parts.append(f"{real.clips.in_words('clips')} for continuity")
    if not parts:
        return None
    about = f"{real.source} clips of puzzles, model-labelled"
    return f"On real generators' output ({about}), the probes {'; they '.join(parts)}."


def _on_simulated_output(counts: Sequence[Counted]) -> str:
    parts = [_pooled(sum(each.frames for each in counts), counts).in_words("frames")]
    if clips := [each.clips for each in counts if each.clips]:
        parts.append(_pooled(sum(each.clips for each in clips), clips).in_words("clips"))
    return f"In these scenarios the probes {'; they '.join(parts)}. Those were simulated, not a real generator's."


def _pooled(size: int, counts: Sequence[Counted | CountedClips]) -> Errors:
    rejected, accepted = sum(each.rejected for each in counts), sum(each.accepted for each in counts)
    return Errors(right=size, rejected=rejected, wrong=size, accepted=accepted)
