"""A spreadsheet on the desktop, as a shadow."""

from .environment import DesktopSheet

__all__ = ["DesktopSheet"]
