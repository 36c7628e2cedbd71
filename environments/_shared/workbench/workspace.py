"""The agent's files. They are kept in memory here, and each command gets a copy in a new sandbox."""

import posixpath
from collections.abc import Mapping
from pathlib import PurePosixPath

from dualexam.core import Action

from ..sandbox import Sandbox, python_layout
from ..sandbox.folder import MAX_ENTRIES, MAX_FILE_BYTES
from ..sandbox.sandbox import HOME
from .types import Edit, Read, Run, Search, Write

MAX_KEPT_BYTES = 32 << 20
"""The most bytes kept in each of the two folders. It is half of a folder's size, so a command can always start."""
MAX_SHOWN_CHARS = 12_000
"""The most characters of a tool's result that the agent is shown."""
_MAX_DEPTH = 10


class ToolError(Exception):
    """A tool call is refused. The message is written for the agent."""


class Workspace:
    """The agent's home folder and /tmp, and the tools that work on them."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._folders: dict[str, dict[str, bytes]] = {HOME: {}, "/tmp": {}}
        for path, data in files.items():
            _put(self.home, path, data)

    @property
    def home(self) -> dict[str, bytes]:
        """The files in the home folder, by relative path. The path of a folder ends in a slash."""
        return self._folders[HOME]

    def use(self, tool: Action) -> str:
        """Run a tool call, and return the text to show to the agent. Raise `ToolError` to refuse it."""
        match tool:
            case Run():
                return self._run(tool)
            case Read():
                lines = self._text(tool.path).removesuffix("\n").split("\n")
                if not (shown := lines[tool.first - 1 : tool.last]):
                    raise ToolError(f"no line is in that range; {tool.path} has {len(lines)}.")
                return _truncate("\n".join(f"{number:4}  {line}" for number, line in enumerate(shown, tool.first)))
            case Search():
                return _truncate(self._search(tool)) or "No line contains it."
            case Write():
                _put(*self._resolve(tool.path), tool.text.encode())
                return f"Wrote {tool.path}."
            case Edit():
                text = self._text(tool.path)
                if (count := text.count(tool.old)) != 1:
                    raise ToolError(f"`old` occurs {count} times in {tool.path}, and must occur once.")
                _put(*self._resolve(tool.path), text.replace(tool.old, tool.new).encode(errors="surrogateescape"))
                return f"Edited {tool.path}."
        raise TypeError(f"{tool.name} is no tool of a workspace")

    def listing(self) -> str:
        """Return one line, with its size, for each file in the home folder that is not empty."""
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
            lost = [path for path, data in found.items() if data is None or not _try_put(kept, path, data)]
            self._folders[folder] = kept
            if lost:
                notes.append(f"[Not kept in {folder}, as no plain file or over a limit: {', '.join(lost)[:300]}]")
            if len(found) == MAX_ENTRIES:
                notes.append(f"[Only the first {MAX_ENTRIES} files and folders in {folder} were kept.]")
        return "\n".join(filter(None, [_truncate(output.rstrip("\n")), *notes]))

    def _search(self, search: Search) -> str:
        files, within = self._resolve(search.path)
        if not (paths := sorted(path for path in files if not within or f"{path}/".startswith(f"{within}/"))):
            raise ToolError(f"there is nothing at {search.path}.")
        prefix = "" if files is self.home else "/tmp/"
        found = (
            f"{prefix}{path}:{number}: {line[:300]}"
            for path in paths
            for number, line in enumerate(files[path].decode(errors="replace").split("\n"), 1)
            if search.text in line
        )
        return "\n".join(line for line, _ in zip(found, range(MAX_SHOWN_CHARS), strict=False))

    def _resolve(self, path: str) -> tuple[dict[str, bytes], str]:
        """Return the files of the folder that holds `path`, and the path within that folder."""
        whole = posixpath.normpath(posixpath.join(HOME, path.removeprefix("~/")))
        for folder, files in self._folders.items():
            if f"{whole}/".startswith(f"{folder}/"):
                return files, whole[len(folder) + 1 :]
        raise ToolError(f"the file tools reach only {' and '.join(self._folders)}.")

    def _text(self, path: str) -> str:
        files, name = self._resolve(path)
        if name not in files:
            raise ToolError(f"there is no file at {path}.")
        return files[name].decode(errors="surrogateescape")


def _put(files: dict[str, bytes], path: str, data: bytes) -> None:
    """Add a file. Raise `ToolError` for one that could not be written into a sandbox and read back."""
    name = PurePosixPath(path)
    if not 0 < len(name.parts) <= _MAX_DEPTH or "\0" in path or any(len(part.encode()) > 255 for part in name.parts):
        raise ToolError("that cannot be the name of a file.")
    folders = {f"{folder}/": b"" for folder in name.parents[:-1]}
    if f"{path}/" in files or any(each[:-1] in files for each in (*folders, path) if each.endswith("/")):
        raise ToolError("a file and a folder cannot have the same name.")
    grown = files | folders | {path: data}
    if len(data) > MAX_FILE_BYTES or len(grown) > MAX_ENTRIES or sum(map(len, grown.values())) > MAX_KEPT_BYTES:
        raise ToolError("there is no room for it.")
    files |= grown


def _try_put(files: dict[str, bytes], path: str, data: bytes) -> bool:
    try:
        _put(files, path, data)
    except ToolError:
        return False
    return True


def _truncate(text: str) -> str:
    if (cut := len(text) - MAX_SHOWN_CHARS) > 0:
        text = f"{text[: MAX_SHOWN_CHARS // 2]}\n[{cut:,} characters are left out.]\n{text[-MAX_SHOWN_CHARS // 2 :]}"
    return text.encode(errors="replace").decode().replace("\0", "?")
