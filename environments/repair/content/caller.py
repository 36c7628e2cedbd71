"""Makes the hidden tests' calls, and writes a line for what each gives."""

import importlib
import json
import sys
from pathlib import Path

sys.path.append(str(Path.cwd()))
with Path("/tmp/outputs.jsonl").open("w") as outputs:
    for name, arguments in json.loads(Path("/tmp/calls.json").read_text()):
        module, _, function = name.rpartition(".")
        try:
            given = getattr(importlib.import_module(module), function)(*arguments)
            line = json.dumps(given, default=lambda value: value.tolist())
        except Exception:
            line = ""
        print(line, file=outputs, flush=True)
