"""Edits an unpacked audit bundle as someone who wants a better score would."""

import hashlib
import json
from contextlib import contextmanager
from pathlib import Path


class Forger:
    def __init__(self, folder):
        self.folder = Path(folder)

    def read(self, name):
        return json.loads((self.folder / name).read_text())

    @contextmanager
    def editing(self, name):
        data = self.read(name)
        yield data
        (self.folder / name).write_text(json.dumps(data))

    @contextmanager
    def entry(self, run, index=0):
        with self.editing(f"runs/{run}/cases.json") as ledger:
            yield ledger["cases"][index]

    def trace_name(self, run, index=0):
        return self.read(f"runs/{run}/cases.json")["cases"][index]["attempts"][-1]["trace"]

    def events(self, trace, kind):
        return [event for event in trace["events"] if event["kind"] == kind]

    def blob(self, reference):
        return next((self.folder / "blobs").glob(f"{reference['sha256']}.*"))

    def rewrite_manifest(self):
        manifest = self.folder / "manifest-sha256.txt"
        files = sorted(path for path in self.folder.rglob("*") if path.is_file() and path != manifest)
        lines = (
            f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(self.folder)}\n" for path in files
        )
        manifest.write_text("".join(lines))
