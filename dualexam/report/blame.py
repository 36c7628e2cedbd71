"""Whose fault a coupled failure was, by how the agent and the generator each did without the other."""

from typing import Literal, NamedTuple, get_args

from ..core import Case
from ..exams.pilot import ORACLE, REFERENCE, REPLAY
from ..grading.pilot.account import Account
from .analysis import Graded
from .results import EpisodeResult

Label = Literal["agent", "world model", "both", "interaction"]
LABELS: tuple[Label, ...] = get_args(Label)


class Blame(NamedTuple):
    label: Label
    left_truth: int | None
    """In the coupled episode; failing that, in the oracle's or the replay."""
    went_wrong: int | None
    """In the coupled episode; failing that, on the true frames."""

    @property
    def labels(self) -> dict[str, str]:
        steps = {"picture_left_the_truth_at": self.left_truth, "agent_went_wrong_at": self.went_wrong}
        return {"fault": self.label} | {name: str(step) for name, step in steps.items() if step}


def blames(run: Graded, case: Case) -> list[tuple[EpisodeResult, Blame | None]]:
    """Each repeat that failed. It has no blame unless all its matched runs were scored."""
    together = zip(*(run.scored(case, variant) for variant in (None, REFERENCE, ORACLE, REPLAY)), strict=True)
    return [
        (coupled, _blame(coupled, alone, oracle, replay) if alone and oracle and replay else None)
        for coupled, alone, oracle, replay in together
        if coupled and not coupled.success
    ]


def _blame(*episodes: EpisodeResult) -> Blame:
    coupled, alone, oracle, replay = (Account.model_validate(each.details) for each in episodes)
    by_agent = not alone.achieved
    by_world = bool(oracle.left_truth or replay.left_truth or not oracle.pictured)
    label: Label = (
        "both" if by_agent and by_world else "agent" if by_agent else "world model" if by_world else "interaction"
    )
    return Blame(
        label, coupled.left_truth or oracle.left_truth or replay.left_truth, coupled.went_wrong or alone.went_wrong
    )
