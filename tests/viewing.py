"""Starts the viewer in a process of its own."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

TOKEN = "a-token-for-the-tests"


@contextmanager
def viewing(*arguments):
    command = [sys.executable, "-m", "dualexam", "view", "--port", "0", *map(str, arguments)]
    variables = os.environ | {"DUALEXAM_TOKEN": TOKEN}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=variables) as process:
        try:
            yield process.stdout.readline().split()[-1].removesuffix(f"/?token={TOKEN}")
        finally:
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=30)[1]
    assert process.returncode == 0
    assert errors == ""
