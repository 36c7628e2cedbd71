"""The examples on the pages about a user's own generator run as they stand."""

import os
import re
import shlex
import sys
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from manual import DOCS, texts
from rooms import room, turn

from dualexam.loading.config import read_config
from dualexam.providers.generators.command_protocol import PLACEHOLDERS

GUIDE, REFERENCE = DOCS / "how-to/generators.md", DOCS / "reference/generators.md"
(SCRIPT,), (CONFIG,), (SPEC,) = texts(GUIDE, "python"), texts(GUIDE, "yaml"), texts(REFERENCE, "yaml")
ONCE_FOR_EACH_CALL, LONG_LIVED = re.findall(r'^dualexam (.*"command:.*)', GUIDE.read_text(), re.MULTILINE)


@pytest.mark.parametrize("line", [ONCE_FOR_EACH_CALL, LONG_LIVED, "wm --config my.yaml"])
def test_the_commands_work(line, dualexam, write, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    write("serve.py", SCRIPT)
    write("infer.py", "import shutil, sys\nshutil.copy(sys.argv[2], sys.argv[6])")
    write("my.yaml", CONFIG)
    run = dualexam(*shlex.split(line), "--spec", room(turn(1), turn(1)), "--json").run
    assert run["coverage"]["scored"] == 1
    assert run["usage"]["calls"] == 2


def test_the_photos_camera_is_exported(dualexam, write):
    PIL.Image.new("RGB", (64, 48)).save("kitchen.jpg")
    assert dualexam("wm", "--spec", write("my.yaml", SPEC), "--export-inputs", "inputs").status == 0
    last = np.load("inputs/_cameras/lingbot-world/kitchen/look-away/01/poses.npy")[-1]
    assert last[:3] == pytest.approx(np.column_stack([np.eye(3), [-(3**0.5) / 4, 0, 0.25]]))


def test_every_placeholder_is_on_the_page_and_the_shipped_config_loads():
    assert {"request", *re.findall(r"`(\w+)`\\\*", REFERENCE.read_text())} == set(PLACEHOLDERS)
    assert read_config("command.yaml")[0].generator["provider"] == "command"
