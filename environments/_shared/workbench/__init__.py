"""The base of the scientific environments: a workspace with a shell and file tools."""

from .environment import TASK_FILE, Workbench
from .tables import csv_table
from .types import TOOLS, Edit, Read, Run, Search, Write
from .workspace import Workspace

__all__ = ["TASK_FILE", "TOOLS", "Edit", "Read", "Run", "Search", "Workbench", "Workspace", "Write", "csv_table"]
