"""Reads a Harbor task's folder as a spec. It follows the rules of precedence in Harbor 0.26."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dualexam.core import InputError, TaskFormat
from dualexam.core.base import JsonObject
from dualexam.loading.yaml_file import Document, read_text, read_yaml

from .task_toml import Artifact, CollectHook, EnvironmentSection, NetworkMode, TaskToml
from .types import ContainerPlan, Task, VerifierPlan

ARTIFACTS = "/logs/artifacts"
"""The folder that is always taken as an artifact."""
PRE_ARTIFACTS = "pre_artifacts.sh"
"""A script beside task.toml that Pier, a fork of Harbor, runs before it takes the artifacts."""

_STEPS = 200
_COMPOSE = "docker-compose.yaml"
_CANARY = re.compile(r"\A(?:[ \t]*(?:<!--.*canary.*-->|#.*canary.*)[ \t]*(?:\n|\Z))+", re.IGNORECASE)
"""The lines that open an instruction to mark it as test data. Harbor never shows them to an agent."""


class HarborFormat(TaskFormat):
    """A folder with a `task.toml`, an instruction, an environment and tests."""

    def spec(self, path: Path) -> JsonObject:
        try:
            document = Document(tomllib.loads(read_text(path)), path)
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"not valid TOML: {error}", code="bad_spec", file=path) from None
        toml, folder = document.parse(TaskToml, document.data), path.resolve().parent
        task, name = _TaskReader(toml, folder).task(), toml.task.name if toml.task else folder.name
        told = "This task has several steps." if toml.steps else read_text(path.with_name("instruction.md"))
        slugs = (re.sub(r"[^a-z0-9_]+", "-", part).strip("-_") or "task" for part in name.lower().split("/"))
        makers = f", by {name.partition('/')[0]}" if "/" in name else ""
        return {
            "id": "/".join(["harbor", *slugs])[:120].rstrip("/"),
            "track": "agent",
            "category": "harbor",
            "environment": "harbor",
            "initial": task.model_dump(mode="json", exclude_defaults=True),
            "instruction": _CANARY.sub("", told).strip(),
            "budget": {"steps": _STEPS, "seconds": task.seconds},
            "evidence": "files",
            "goals": [{"id": "reward", "at_end": "findings.reward >= 1.0", "progress": "findings.reward"}],
            "metrics": {"reward": "findings.reward"},
            "credit": f"These are tasks in Harbor's format{makers}. Their own verifiers gave the rewards.",
        }


class _TaskReader:
    """Works out how one task is run, and notes what it needs that dualexam lacks."""

    def __init__(self, toml: TaskToml, folder: Path) -> None:
        self._toml, self._folder = toml, folder
        self._lacks = ["several steps"] if toml.steps else []

    def task(self) -> Task:
        """Return the task. Raises `InputError` if it has no image or no tests."""
        toml = self._toml
        container = self._container(
            toml.environment, toml.environment.docker_image, "environment", toml.agent.network_mode
        )
        verifier, hooks = self._verifier(container), toml.verifier.collect
        if (script := self._folder / PRE_ARTIFACTS).is_file():
            hooks += (CollectHook(command=read_text(script), timeout_sec=300.0, user=toml.agent.user),)
        is_listed = any(each.source.rstrip("/") == ARTIFACTS for each in toml.artifacts)
        return Task(
            container=container,
            verifier=verifier,
            seconds=toml.agent.timeout_sec or Task().seconds,
            user=toml.agent.user,
            skills=toml.environment.skills_dir,
            solution_variables=toml.solution.env,
            hooks=hooks,
            artifacts=(*(() if is_listed else (Artifact(source=ARTIFACTS),)), *toml.artifacts),
            unsupported=tuple(dict.fromkeys(self._lacks)),
        )

    def _verifier(self, agents: ContainerPlan) -> VerifierPlan:
        toml, section, container, has_tests = self._toml, self._toml.verifier, None, False
        if section.is_separate:
            image = section.environment.docker_image if section.environment else None
            has_tests = bool(image) or any(
                (self._folder / "tests" / each).is_file() for each in ("Dockerfile", _COMPOSE)
            )
            source = (image, "tests") if has_tests else (toml.environment.docker_image, "environment")
            container = self._container(section.environment or toml.environment, *source, section.network_mode)
        elif self._has_network(section.network_mode or toml.environment.network_mode) != agents.has_network:
            self._lacks.append("a network policy that changes while its container runs")
        if not (has_tests or self._lacks or (self._folder / "tests" / "test.sh").is_file()):
            raise InputError("has no tests/test.sh", code="missing_file", file=self._folder)
        return VerifierPlan(
            container=container,
            has_tests=has_tests,
            seconds=section.timeout_sec,
            user=section.user,
            variables=section.env,
        )

    def _container(
        self, section: EnvironmentSection, image: str | None, context: str, network: NetworkMode | None
    ) -> ContainerPlan:
        needs = {
            f"{section.os.title()} containers": section.os.lower() != "linux",
            "a GPU in its container": section.gpus,
            "a TPU": section.tpu,
            "MCP servers of its own": section.mcp_servers,
        }
        self._lacks += [need for need, is_needed in needs.items() if is_needed]
        folder = self._folder / context
        copies = dict(self._mounts(folder)) if (folder / _COMPOSE).is_file() else {}
        if not (folder / "Dockerfile").is_file():
            if not image and not self._lacks:
                problem = f"has no {context}/Dockerfile, and its task.toml names no `docker_image`"
                raise InputError(problem, code="missing_file", file=self._folder)
            if context == "environment" and folder.is_dir() and not (folder / _COMPOSE).is_file():
                copies["."] = context
        return ContainerPlan(
            image=image,
            context=context,
            build_seconds=section.build_timeout_sec,
            has_network=self._has_network(network or section.network_mode),
            variables=section.env,
            copies=copies,
            **section.model_dump(include={"cpus", "memory_mb", "storage_mb", "workdir", "healthcheck"}),
        )

    def _has_network(self, mode: NetworkMode) -> bool:
        if mode == "allowlist":
            self._lacks.append("a network allowlist")
        return mode == "public"

    def _mounts(self, context: Path) -> Iterator[tuple[str, str]]:
        """Yield the target and the source of each of the task's files that a compose file mounts for reading.

        Anything else in a compose file is unsupported.
        """
        compose = read_yaml(context / _COMPOSE).data
        services: Any = compose.get("services")
        main = services.get("main") if isinstance(services, dict) and len(services) == 1 else None
        if not isinstance(main, dict) or not isinstance(mounts := main.get("volumes", []), list):
            self._lacks.append("several containers")
            return
        if others := sorted(main.keys() - {"volumes"}):
            self._lacks.append(f"Compose's `{others[0]}`")
        for mount in mounts:
            if isinstance(mount, str) and len(parts := mount.split(":")) == 3:
                mount = {"source": parts[0], "target": parts[1], "read_only": parts[2] == "ro"}
            is_read = isinstance(mount, dict) and mount.get("read_only") and "target" in mount
            source = (context / str(mount.get("source"))).resolve() if is_read else None
            # A mount must stay within its own context, or the agent's container could be given the tests.
            if source and source.exists() and source.is_relative_to(context):
                yield str(mount["target"]), source.relative_to(self._folder).as_posix()
            else:
                self._lacks.append("a volume that is writable, or that lies outside its folder")
