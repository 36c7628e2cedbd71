"""The keys of a `task.toml` that affect how a task is run, with the defaults of Harbor 0.26. Others are ignored."""

import re
from pathlib import PurePosixPath
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, field_validator, model_validator

NetworkMode = Literal["public", "no-network", "allowlist"]
_MEGABYTES = {"K": 1 / 1024, "M": 1, "G": 1024}


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="ignore", coerce_numbers_to_str=True, allow_inf_nan=False)


class Healthcheck(_Section):
    """A command that must succeed before a container is used."""

    command: str
    interval_sec: float = 5.0
    timeout_sec: PositiveFloat = 30.0
    start_period_sec: float = 0.0
    start_interval_sec: float = 5.0
    retries: int = 3


class EnvironmentSection(_Section):
    """The sections `[environment]` and `[verifier.environment]`."""

    docker_image: str | None = Field(default=None, pattern=r"^\w\S*$")
    build_timeout_sec: PositiveFloat = 600.0
    os: str = "linux"
    cpus: PositiveFloat | None = None
    memory_mb: PositiveInt | None = None
    storage_mb: PositiveInt | None = None
    gpus: int | None = None
    tpu: dict[str, Any] | None = None
    network_mode: NetworkMode = "public"
    mcp_servers: tuple[dict[str, Any], ...] = ()
    env: dict[str, str] = {}
    skills_dir: str | None = None
    healthcheck: Healthcheck | None = None
    workdir: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_older_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        older: dict[str, Any] = {"network_mode": "no-network"} if data.get("allow_internet") is False else {}
        for key in data.keys() & {"memory", "storage"}:
            if not (size := re.fullmatch(r"(\d+(?:\.\d+)?)([KMG])", str(data[key]).strip().upper())):
                raise ValueError(f'`{key}` must be a size such as "2G" or "512M"')
            older[f"{key}_mb"] = int(float(size[1]) * _MEGABYTES[size[2]])
        return older | data


class AgentSection(_Section):
    """The section `[agent]`."""

    timeout_sec: PositiveFloat | None = None
    user: str | None = None
    network_mode: NetworkMode | None = None


class CollectHook(_Section):
    """A command that is run after the agent has finished, and before the artifacts are taken."""

    command: str
    timeout_sec: PositiveFloat = 60.0
    user: str | None = None


class VerifierSection(_Section):
    """The section `[verifier]`."""

    timeout_sec: PositiveFloat = 600.0
    env: dict[str, str] = {}
    user: str | None = None
    network_mode: NetworkMode | None = None
    environment_mode: Literal["shared", "separate"] | None = None
    environment: EnvironmentSection | None = None
    collect: tuple[CollectHook, ...] = ()

    @model_validator(mode="after")
    def _mode_fits(self) -> Self:
        if self.environment and self.environment_mode == "shared":
            raise ValueError("a shared verifier has no [verifier.environment]")
        return self

    @property
    def is_separate(self) -> bool:
        """Whether it runs in a container of its own."""
        return self.environment_mode == "separate" or self.environment is not None


class Artifact(_Section):
    """A file or a folder that is taken from the agent's container."""

    source: str
    exclude: tuple[str, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _from_a_path(cls, data: Any) -> Any:
        return {"source": data} if isinstance(data, str) else data

    @field_validator("source")
    @classmethod
    def _stays_in_place(cls, source: str) -> str:
        if ".." in PurePosixPath(source).parts or not source.strip("/."):
            raise ValueError("an artifact's path must name a file or a folder, without '..'")
        return source


class Package(_Section):
    """The section `[task]`."""

    name: str


class SolutionSection(_Section):
    """The section `[solution]`."""

    env: dict[str, str] = {}


class TaskToml(_Section):
    """A whole `task.toml`."""

    task: Package | None = None
    environment: EnvironmentSection = EnvironmentSection()
    agent: AgentSection = AgentSection()
    verifier: VerifierSection = VerifierSection()
    solution: SolutionSection = SolutionSection()
    artifacts: tuple[Artifact, ...] = ()
    steps: tuple[dict[str, Any], ...] = ()
