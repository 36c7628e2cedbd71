"""A scientific package has one fault, which hidden tests show."""

from .environment import Repair

__all__ = ["Repair"]
