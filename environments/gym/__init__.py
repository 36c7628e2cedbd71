"""Any registered gymnasium environment, as one of ours."""

from .environment import Gymnasium

__all__ = ["Gymnasium"]
