"""Controlled evaluation of multimodal agents and world models."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import compare, export_audit, export_inputs, list_cases, load_report, rescore, resume, run, verify_audit
    from .core import InputError
    from .report.summary import Report

__all__ = [
    "InputError",
    "Report",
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
    from . import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
