"""The co-evolution exam: its arms, and its keys in a config."""

from typing import Literal, NamedTuple, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from dualexam.core import Environment, ExamOptions, Frozen, Spec

from ..agent.exam import AgentExam

ArmName = Literal["joint", "agent-only", "world-model-only", "no-update", "real-only"]


class Arm(NamedTuple):
    """What one arm of the experiment updates in each round."""

    updates_generator: bool
    agent_learns: Literal["imagined", "real"] | None
    """The steps from which the agent learns, or None if it stays as it is."""


ARMS: dict[ArmName, Arm] = {
    "joint": Arm(updates_generator=True, agent_learns="imagined"),
    "agent-only": Arm(updates_generator=False, agent_learns="imagined"),
    "world-model-only": Arm(updates_generator=True, agent_learns=None),
    "no-update": Arm(updates_generator=False, agent_learns=None),
    "real-only": Arm(updates_generator=False, agent_learns="real"),
}


class Design(Frozen):
    """The cases, the size and the budgets of a co-evolution experiment."""

    specs: tuple[str, ...] = Field(default=(), description="Your own specs, or folders of them, beside the config.")
    cases: tuple[str, ...] = Field(default=(), description="Globs over case ids.")
    rounds: PositiveInt = Field(default=3, description="The number of times that each arm learns and is tested.")
    """The number of rounds of learning."""
    seeds: tuple[NonNegativeInt, ...] = Field(
        default=(1, 2, 3, 4, 5), min_length=1, description="The experiment is repeated for each of these."
    )
    """The seeds with which the whole experiment is repeated."""
    real_steps: PositiveInt = Field(description="The steps that an arm takes in the environment in each round.")
    imagined_steps: PositiveInt = Field(description="The steps that an agent takes in its generator in each round.")
    exploration: float = Field(default=0.3, ge=0, le=1, description="The share of real steps with a random action.")
    imagined_reward: Literal["generator", "probes"] = Field(
        default="generator", description="Whether the generator predicts rewards, or the probes read its frames."
    )

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not (self.specs or self.cases):
            raise ValueError("name the cases with `specs` or `cases`")
        if len(set(self.seeds)) < len(self.seeds):
            raise ValueError("a seed is given twice")
        return self


class CoevolveOptions(ExamOptions):
    """The co-evolution exam's own key in a config."""

    coevolve: Design | None = Field(default=None, description="The experiment of `dualexam coevolve`.")


class CoevolveExam(AgentExam):
    """An agent and a generator learn in rounds, and take the other exams' tests after each. It has no specs itself."""

    title = "Co-evolution"
    takes_score_tables = False
    options_type = CoevolveOptions  # type: ignore[assignment]  # It takes none of the agent track's options.

    def check_spec(self, spec: Spec, environment: type[Environment]) -> str | None:
        return "co-evolution takes specs of the tracks agent, wm and pilot, and has none of its own"
