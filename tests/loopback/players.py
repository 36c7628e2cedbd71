"""Policies that answer from the request alone, as a model must."""

import json
import re

import numpy as np
import PIL.Image

from dualexam.environments.minesweeper import paint
from dualexam.environments.minesweeper.rendering import window_layout
from dualexam.environments.minesweeper.rules import neighbours
from dualexam.environments.minesweeper.solver import deduce
from dualexam.media import images, video
from dualexam.vision.reader import FrameInView, ProbeReader

from .wire import Answer


def act(asked, name, **arguments):
    if asked.body.get("tools") or asked.form:
        return Answer([(name, arguments)], "My move.")
    return Answer(text=f'Not {{"action": "wait"}}, but:\n```json\n{json.dumps({"action": name, **arguments})}\n```')


def minesweeper(asked):
    """Reads the board from the last image."""
    width, height, mines = map(int, re.search(r"(\d+) columns.*?(\d+) rows.*?(\d+) mines", asked.system).groups())
    frame = FrameInView(frame=images.from_bytes(asked.images[-1]), view=window_layout(width, height).view)
    faces = {path.removeprefix("cells."): face for path, face in ProbeReader().read(frame).facts.items()}
    safe, _ = deduce(faces, neighbours(width, height), mines)
    return act(asked, "reveal", cell=min(safe)) if safe else act(asked, "finish")


def counter(asked):
    total, target = map(int, re.findall(r"total is (\d+), and the target is (\d+)", "\n".join(asked.texts))[-1])
    return act(asked, "add", amount=min(3, target - total)) if total < target else act(asked, "finish")


def flag_painter(asked):
    """Edits the last image of a 9 × 9 board, and never gets a flag into column A."""
    cell = re.search(r"cell ([A-Z]\d+)", asked.last_text)[1]
    picture = PIL.Image.fromarray(images.decode(images.from_bytes(asked.images[-1])))
    if not cell.startswith("A"):
        picture.paste(paint.tile("flag", 48), window_layout(9, 9).cells[cell][:2])
    return Answer(image=images.encode(np.asarray(picture)).read())


def filmed(answer, asked):
    """A clip of two frames, from the image that was sent to the one that is the answer."""
    frames = [images.decode(images.from_bytes(data)) for data in (asked.images[-1], answer.image)]
    return Answer(video=video.encode(frames, 1).read())
