"""Drivers choose routes over roads that slow down as they fill."""

from .environment import Commute

__all__ = ["Commute"]
