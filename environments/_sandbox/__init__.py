"""Runs untrusted programs in bubblewrap, and reads back what they leave."""

from .folder import Folder
from .sandbox import Layout, Sandbox, SandboxError, missing

__all__ = ["Folder", "Layout", "Sandbox", "SandboxError", "missing"]
