"""A task as it is run, the agent's action, and what the verifier finds."""

from pydantic import Field

from dualexam.core import Action, Frozen

from .task_toml import Artifact, CollectHook, Healthcheck


class ContainerPlan(Frozen):
    """How to start one container. Paths on this machine are relative to the task's folder."""

    image: str | None = None
    """The image's name, or None if it is built from `context`."""
    context: str = "environment"
    build_seconds: float = 600.0
    has_network: bool = False
    cpus: float | None = None
    memory_mb: int | None = None
    storage_mb: int | None = None
    workdir: str | None = None
    variables: dict[str, str] = {}
    copies: dict[str, str] = {}
    """The task's files that are put into it, by their paths inside. `.` stands for the working folder."""
    healthcheck: Healthcheck | None = None


class VerifierPlan(Frozen):
    """How to run the tests."""

    container: ContainerPlan | None = None
    """Its own container, or None if it runs in the agent's."""
    has_tests: bool = False
    """Whether its own image already holds the tests."""
    seconds: float = 600.0
    user: str | None = None
    variables: dict[str, str] = {}


class Task(Frozen):
    """A Harbor task, with every default and every rule of precedence applied."""

    container: ContainerPlan = ContainerPlan()
    verifier: VerifierPlan = VerifierPlan()
    seconds: float = 86_400.0
    """The time that the agent's commands may take together."""
    user: str | None = None
    skills: str | None = None
    solution_variables: dict[str, str] = {}
    hooks: tuple[CollectHook, ...] = ()
    artifacts: tuple[Artifact, ...] = ()
    unsupported: tuple[str, ...] = ()
    """What the task needs that dualexam lacks."""


class Run(Action):
    """Run a shell command in the container. You are shown its output and its exit status."""

    command: str = Field(max_length=30_000)
    seconds: int = Field(default=120, ge=1, le=86_400, description="It is stopped after this long.")


class State(Frozen):
    """What the last command gave."""

    exit_status: int | None = None


class Rewards(Frozen):
    """What the verifier wrote."""

    reward: float
    """The reward that is named `reward`, or else the mean of all."""
    rewards: dict[str, float]
    output: str
    """The start and the end of what the verifier printed."""
