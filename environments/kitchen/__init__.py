"""A conveyor kitchen: ten dishes, chosen under shifting demand."""

from .environment import Kitchen

__all__ = ["Kitchen"]
