"""Attributes each coupled failure to the agent or the generator, by how each of them did without the other."""

from typing import Literal, NamedTuple, get_args

from dualexam.core import Case, GradedRun
from dualexam.core.results import EpisodeResult

from .account import ORACLE, REFERENCE, REPLAY, Account

Culprit = Literal["agent", "world model", "both", "interaction"]
CULPRITS: tuple[Culprit, ...] = get_args(Culprit)


class Attribution(NamedTuple):
    """Whose fault a failure was, with the steps at which the picture and the agent first went wrong."""

    label: Culprit
    left_truth: int | None
    """The step at which the picture left the truth: in the coupled episode, or else in the oracle's or the replay."""
    went_wrong: int | None
    """The step of the agent's first mistake: in the coupled episode, or else on the true frames."""

    @property
    def labels(self) -> dict[str, str]:
        """The labels that are added to the episode's result."""
        steps = {"picture_left_the_truth_at": self.left_truth, "agent_went_wrong_at": self.went_wrong}
        return {"fault": self.label} | {name: str(step) for name, step in steps.items() if step}


def attribute_failures(run: GradedRun, case: Case) -> list[tuple[EpisodeResult, Attribution | None]]:
    """Return each failed repeat of a case with its attribution, or with None if a matched run has no score."""
    together = zip(*(run.scored(case, variant) for variant in (None, REFERENCE, ORACLE, REPLAY)), strict=True)
    return [
        (coupled, _attribute(coupled, alone, oracle, replay) if alone and oracle and replay else None)
        for coupled, alone, oracle, replay in together
        if coupled and not coupled.success
    ]


def _attribute(*episodes: EpisodeResult) -> Attribution:
    coupled, alone, oracle, replay = (Account.model_validate(each.details) for each in episodes)
    by_agent = not alone.achieved
    by_world = bool(oracle.left_truth or replay.left_truth or not oracle.pictured)
    label: Culprit = (
        "both" if by_agent and by_world else "agent" if by_agent else "world model" if by_world else "interaction"
    )
    return Attribution(
        label, coupled.left_truth or oracle.left_truth or replay.left_truth, coupled.went_wrong or alone.went_wrong
    )
