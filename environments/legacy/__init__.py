"""The agent repairs a long simulation package, which no longer agrees with the archived runs of its lost original."""

from .environment import Legacy

__all__ = ["Legacy"]
