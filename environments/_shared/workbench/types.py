"""The agent's tools: a shell, and actions that read, search and change files."""

from typing import Annotated

from pydantic import Field

from dualexam.core import Action

MAX_RUN_TIMEOUT_S = 120
ToolPath = Annotated[str, Field(max_length=1000, description="Relative to the home folder, or absolute.")]


class Run(Action):
    """Run a bash command in the home folder. You are shown its output and exit status."""

    command: str = Field(max_length=30_000)
    seconds: int = Field(default=60, ge=1, le=MAX_RUN_TIMEOUT_S, description="It is stopped after this long.")


class Read(Action):
    """Show lines of a text file, with their numbers."""

    path: ToolPath
    first: int = Field(default=1, ge=1, description="The first line to show, counted from 1.")
    last: int | None = Field(default=None, ge=1, description="The last line to show. By default, the file's last.")


class Search(Action):
    """List the lines that contain some text exactly, in a file or in all files under a folder."""

    text: str = Field(min_length=1, max_length=1000)
    path: ToolPath = "."


class Write(Action):
    """Create or replace a text file. Its folders are made as needed."""

    path: ToolPath
    text: str = Field(max_length=1_000_000)


class Edit(Action):
    """Replace a piece of text that occurs exactly once in a file."""

    path: ToolPath
    old: str = Field(min_length=1, max_length=100_000)
    new: str = Field(max_length=100_000)


TOOLS = (Run, Read, Search, Write, Edit)
