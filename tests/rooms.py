"""Specs whose camera moves, and what runs of them stored."""

import json
from pathlib import Path

import PIL.Image

from dualexam.media import images
from dualexam.store import Store

CAMERAS = Path(__file__).parent / "fixtures" / "cameras.py"
CASE = "room/tour/01"
_HEAD = {"id": "room/tour", "track": "wm", "category": "tours"}


def turn(degrees, seconds=2):
    return {"action": {"name": "turn", "degrees": degrees}, "seconds": seconds}


def walk(metres, seconds=2):
    return {"action": {"name": "walk", "metres": metres}, "seconds": seconds}


def room(*script, kind="Room", file="room.yaml", **keys):
    """Its goal is on the truth, so any frames are scored."""
    goals = [{"id": "played", "at_end": "truth.yaw < 1000.0"}]
    spec = _HEAD | {"environment": f"{CAMERAS}:{kind}", "script": script, "goals": goals} | keys
    Path(file).write_text(json.dumps(spec))
    return file


def photo(*moves):
    PIL.Image.new("RGB", (80, 40)).save("photo.jpg")
    script = [{"prompt": "Go on."} | ({} if move is None else {"camera": move}) for move in moves]
    goals = [{"id": "back", "at_end": "Is the door in view?"}]
    Path("photo.yaml").write_text(json.dumps(_HEAD | {"photo": "photo.jpg", "script": script, "goals": goals}))
    return "photo.yaml"


def records():
    with Store() as store:
        run = store.run("latest").id
        cases = {case.id: case for case in store.cases(run)}
        return [store.record(each.key, cases[each.key.case]) for each in store.episodes(run)]


def levels(record):
    """The brightness of the frame after each step."""
    return [float(images.decode(frame).mean()) for frame in record.frames[1:]]


def calls():
    return [json.loads(line) for line in Path("calls.jsonl").read_text().splitlines()]
