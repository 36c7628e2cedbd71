"""Controlled evaluation of multimodal agents and world models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import compare, export_audit, export_inputs, list_cases, load_report, rescore, resume, run, verify_audit
    from .core import InputError
    from .report.summary import Report
    from .training import Grader, SpecEnv

__all__ = [
    "Grader",
    "InputError",
    "Report",
    "SpecEnv",
    "compare",
    "export_audit",
    "export_inputs",
    "list_cases",
    "load_report",
    "rescore",
    "resume",
    "run",
    "verify_audit",
]


def __getattr__(name: str) -> Any:
    """Imports the engine on first use, which keeps `dualexam --help` quick."""
    if name not in __all__:
        raise AttributeError(f"module 'dualexam' has no attribute {name!r}")
    return getattr(import_module(".training" if name in ("Grader", "SpecEnv") else ".api", __name__), name)


def __dir__() -> list[str]:
    return __all__
