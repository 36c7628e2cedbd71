"""The agent's files. They are kept here, and each command gets them in a sandbox of its own."""

import posixpath
from collections.abc import Mapping
from pathlib import PurePosixPath

from dualexam.core import Action

from ..sandbox import Sandbox, python_layout
from ..sandbox.folder import MOST_BYTES, MOST_ENTRIES
from ..sandbox.sandbox import HOME
from .tools import Edit, Read, Run, Search, Write

MOST_KEPT = 32 << 20
"""Bytes in each of the two folders: half of its room, so that a command can always start."""
MOST_SHOWN = 12_000
_DEEPEST = 10


class ToolError(Exception):
    """The message is written for the agent."""


class Workspace:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._folders: dict[str, dict[str, bytes]] = {HOME: {}, "/tmp": {}}
        for path, data in files.items():
            _put(self.home, path, data)

    @property
    def home(self) -> dict[str, bytes]:
        """By relative path. A folder's ends in a slash."""
        return self._folders[HOME]

    def use(self, tool: Action) -> str:
        """What the agent is shown."""
        match tool:
            case Run():
                return self._run(tool)
            case Read():
                lines = self._text(tool.path).removesuffix("\n").split("\n")
                if not (shown := lines[tool.first - 1 : tool.last]):
                    raise ToolError(f"no line is in that range; {tool.path} has {len(lines)}.")
                return _clipped("\n".join(f"{number:4}  {line}" for number, line in enumerate(shown, tool.first)))
            case Search():
                return _clipped(self._search(tool)) or "No line contains it."
            case Write():
                _put(*self._place(tool.path), tool.text.encode())
                return f"Wrote {tool.path}."
            case Edit():
                text = self._text(tool.path)
                if (count := text.count(tool.old)) != 1:
                    raise ToolError(f"`old` occurs {count} times in {tool.path}, and must occur once.")
                _put(*self._place(tool.path), text.replace(tool.old, tool.new).encode(errors="surrogateescape"))
                return f"Edited {tool.path}."
        raise TypeError(f"{tool.name} is no tool of a workspace")

    def listing(self) -> str:
        return "\n".join(f"{path}  ({len(data):,} bytes)" for path, data in sorted(self.home.items()) if data)

    def _run(self, run: Run) -> str:
        if "\0" in run.command:
            raise ToolError("a command cannot hold a NUL character.")
        with Sandbox(["bash", "-c", run.command], python_layout(), self._folders, 0o755) as sandbox:
            status = sandbox.wait(run.seconds)
            sandbox.kill()
            output = sandbox.output()
            left = {folder: sandbox.folders[folder].read_all(folders=True) for folder in self._folders}
        notes = [f"[Stopped after {run.seconds} s.]" if status is None else f"[Exit status {status}.]"]
        if sandbox.exceeded:
            notes = [f"[Stopped: it had {sandbox.exceeded}.]"]
        for folder, found in left.items():
            kept: dict[str, bytes] = {}
            lost = [path for path, data in found.items() if data is None or not _fits(kept, path, data)]
            self._folders[folder] = kept
            if lost:
                notes.append(f"[Not kept in {folder}, as no plain file or over a limit: {', '.join(lost)[:300]}]")
            if len(found) == MOST_ENTRIES:
                notes.append(f"[Only the first {MOST_ENTRIES} files and folders in {folder} were kept.]")
        return "\n".join(filter(None, [_clipped(output.rstrip("\n")), *notes]))

    def _search(self, search: Search) -> str:
        files, within = self._place(search.path)
        if not (paths := sorted(path for path in files if not within or f"{path}/".startswith(f"{within}/"))):
            raise ToolError(f"there is nothing at {search.path}.")
        prefix = "" if files is self.home else "/tmp/"
        found = (
            f"{prefix}{path}:{number}: {line[:300]}"
            for path in paths
            for number, line in enumerate(files[path].decode(errors="replace").split("\n"), 1)
            if search.text in line
        )
        return "\n".join(line for line, _ in zip(found, range(MOST_SHOWN), strict=False))

    def _place(self, path: str) -> tuple[dict[str, bytes], str]:
        whole = posixpath.normpath(posixpath.join(HOME, path.removeprefix("~/")))
        for folder, files in self._folders.items():
            if f"{whole}/".startswith(f"{folder}/"):
                return files, whole[len(folder) + 1 :]
        raise ToolError(f"the file tools reach only {' and '.join(self._folders)}.")

    def _text(self, path: str) -> str:
        files, name = self._place(path)
        if name not in files:
            raise ToolError(f"there is no file at {path}.")
        return files[name].decode(errors="surrogateescape")


def _put(files: dict[str, bytes], path: str, data: bytes) -> None:
    """Refuses whatever could not be written into a sandbox and read back."""
    name = PurePosixPath(path)
    if not 0 < len(name.parts) <= _DEEPEST or "\0" in path or any(len(part.encode()) > 255 for part in name.parts):
        raise ToolError("that cannot be the name of a file.")
    folders = {f"{folder}/": b"" for folder in name.parents[:-1]}
    if f"{path}/" in files or any(each[:-1] in files for each in (*folders, path) if each.endswith("/")):
        raise ToolError("a file and a folder cannot have the same name.")
    grown = files | folders | {path: data}
    if len(data) > MOST_BYTES or len(grown) > MOST_ENTRIES or sum(map(len, grown.values())) > MOST_KEPT:
        raise ToolError("there is no room for it.")
    files |= grown


def _fits(files: dict[str, bytes], path: str, data: bytes) -> bool:
    try:
        _put(files, path, data)
    except ToolError:
        return False
    return True


def _clipped(text: str) -> str:
    if (cut := len(text) - MOST_SHOWN) > 0:
        text = f"{text[: MOST_SHOWN // 2]}\n[{cut:,} characters are left out.]\n{text[-MOST_SHOWN // 2 :]}"
    return text.encode(errors="replace").decode().replace("\0", "?")
