"""Runs untrusted programs in bubblewrap, and reads back the files that they leave."""

from .caps import Caps
from .folder import Folder
from .python import missing_python, python_layout
from .sandbox import Sandbox, SandboxError, SandboxLayout, missing

__all__ = ["Caps", "Folder", "Sandbox", "SandboxError", "SandboxLayout", "missing", "missing_python", "python_layout"]
