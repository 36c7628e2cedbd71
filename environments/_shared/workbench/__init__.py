"""What the scientific environments share: a workspace, with a shell and file tools."""

from .tables import table
from .tools import TOOLS, Edit, Read, Run, Search, Write
from .workbench import Workbench
from .workspace import Workspace

__all__ = ["TOOLS", "Edit", "Read", "Run", "Search", "Workbench", "Workspace", "Write", "table"]
