"""Manipulation with levels: one arm does jobs of insertion, balance and clearance, under contact physics."""

from .environment import Dexterity

__all__ = ["Dexterity"]
