"""The agent repairs a scientific package that has one fault. Hidden tests show whether it succeeded."""

from .environment import Repair

__all__ = ["Repair"]
