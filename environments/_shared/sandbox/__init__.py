"""Runs untrusted programs in bubblewrap, and reads back what they leave."""

from .caps import Caps
from .folder import Folder
from .python import missing_python, python_layout
from .sandbox import Layout, Sandbox, SandboxError, missing

__all__ = ["Caps", "Folder", "Layout", "Sandbox", "SandboxError", "missing", "missing_python", "python_layout"]
