"""JSON Schemas of configs and specs, for editors."""

from typing import Any

from pydantic.json_schema import models_json_schema

from ..core import Settings, Spec
from ..core.plugins import registered
from .conduct import every_control
from .config import CONTROLS, ROLES, Config


def spec_schema() -> dict[str, Any]:
    return Spec.model_json_schema()


def config_schema() -> dict[str, Any]:
    """Each model's keys are those of the provider that it names."""
    providers = {
        group: {name: getattr(point.load(), "Settings", Settings) for name, point in registered(group).items()}
        for group in ("agent", "generator")
    }
    shapes = {Config, *(shape for by_name in providers.values() for shape in by_name.values())}
    references, definitions = models_json_schema([(shape, "validation") for shape in sorted(shapes, key=str)])
    schema: dict[str, Any] = definitions["$defs"].pop("Config") | definitions
    for role in ROLES:
        by_name = providers["generator" if role == "generator" else "agent"]
        names = {
            "anyOf": [
                {"enum": [*by_name, *(every_control() if role == "generator" else CONTROLS[role])]},
                {"type": "string", "pattern": r"\.py:\w+$"},
            ]
        }
        branches = [
            {"if": {"properties": {"provider": {"const": name}}}, "then": references[shape, "validation"]}
            for name, shape in by_name.items()
        ]
        model = {"type": "object", "required": ["provider"], "properties": {"provider": names}, "allOf": branches}
        one: list[Any] = [model, {"type": "string", "description": "provider:model"}]
        several = [{"type": "array", "minItems": 1, "items": {"anyOf": one}}] if role == "judge" else []
        schema["properties"][role] = {"anyOf": one + several}
    return schema
