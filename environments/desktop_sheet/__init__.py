"""A spreadsheet on the desktop, which can also be a shadow."""

from .environment import DesktopSheet

__all__ = ["DesktopSheet"]
