"""Each tutorial works from top to bottom, as it is written.

A code block with a title is saved as that file. The lines of a `sh` block are run, and the lines of a `text` block must
appear in what the `sh` block before it printed.
"""

import re
import shlex
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest
from manual import DOCS, blocks_of, command_lines

TUTORIALS = sorted((DOCS / "tutorials").glob("*.md"))


def with_single_spaces(text):
    return " ".join(text.split())


def read_the_viewer(command):
    """Start the viewer, return its front page, and stop it as a reader would."""
    with subprocess.Popen([*command, "view", "--no-open", "--port", "0"], stdout=subprocess.PIPE, text=True) as viewer:
        try:
            address = re.search(r"http://\S+", viewer.stdout.readline())[0]
            browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor, urllib.request.ProxyHandler({}))
            return browser.open(address, timeout=60).read().decode()
        finally:
            viewer.terminate()


@pytest.fixture
def run_line(dualexam, command):
    def run(line):
        line, _, output_file = line.partition(" > ")
        program, *arguments = shlex.split(line)
        if program == "python":
            return subprocess.run([sys.executable, *arguments], check=True, capture_output=True, text=True).stdout
        assert program == "dualexam"
        if arguments == ["view"]:
            page = read_the_viewer(command)
            assert "random" in page
            return page
        finished = dualexam(*arguments)
        assert finished.status == 0, f"{line}\n{finished.out}\n{finished.err}"
        if output_file:
            Path(output_file).write_text(finished.out)
        return finished.out

    return run


def test_there_is_a_tutorial_for_each_first_task():
    names = ["first-agent-run", "first-generator", "own-dataset", "own-environment", "own-picture"]
    assert [page.stem for page in TUTORIALS] == names


@pytest.mark.parametrize("page", TUTORIALS, ids=lambda page: page.stem)
def test_a_tutorial_does_what_it_says_and_calls_no_model(page, run_line, write, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.model()["base_url"])
    printed, outputs_shown = "", 0
    for block in blocks_of(page):
        if block.title:
            write(block.title, block.text)
        elif block.language == "sh":
            printed = "\n".join(run_line(line) for line in command_lines(block))
        else:
            assert block.language == "text", "a reader would not know what to do with this block"
            for line in block.text.splitlines():
                assert with_single_spaces(line) in with_single_spaces(printed), printed
            outputs_shown += 1
    assert outputs_shown > 0
    assert server.asked == []
    pictures_to_open = re.findall(r"`((?:boxes|failures)/\S+\.png)`", page.read_text(encoding="utf-8"))
    assert [name for name in pictures_to_open if not Path(name).is_file()] == []
