"""The examples on the page about a user's own generator run as they stand."""

import os
import re
import shlex
import sys
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from rooms import room, turn

from dualexam.loading.config import read_config
from dualexam.providers.generators.command_protocol import PLACEHOLDERS, CommandSettings

PAGE = (Path(__file__).parents[1] / "docs" / "generators.md").read_text()
(SCRIPT,), (CONFIG, SPEC) = (re.findall(rf"```{kind}\n(.*?)```", PAGE, re.DOTALL) for kind in ("python", "yaml"))


@pytest.mark.parametrize("line", [*re.findall(r"^    dualexam (.*)", PAGE, re.MULTILINE), "wm --config my.yaml"])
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


def test_every_setting_and_placeholder_is_on_the_page_and_the_shipped_config_loads():
    assert [key for key in CommandSettings.model_fields if f"`{key}`" not in PAGE] == ["provider", "price"]
    assert {"request", *re.findall(r"`(\w+)`\*", PAGE)} == set(PLACEHOLDERS)
    assert read_config("command.yaml")[0].generator["provider"] == "command"
