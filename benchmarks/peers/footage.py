"""Scoring one video through `folder:`. Its frames are noisy, so that the file is as large as a far longer clip's."""

import json
import sys
import tempfile
from pathlib import Path

from work import Cost, measured

CASE = "minesweeper/flags/01"
DUALEXAM = Path(sys.executable).with_name("dualexam")


def write_clip(folder: Path, count: int) -> None:
    import av
    import numpy as np
    import PIL.Image

    shown = [np.asarray(PIL.Image.open(path).convert("RGB")) for path in sorted(folder.glob("[0-9]*.png"))]
    noise = np.random.default_rng(0).integers(0, 6, (7, *shown[0].shape), dtype=np.uint8)
    with av.open(str(folder.with_suffix(".mp4")), "w") as container:
        stream = container.add_stream("libx264", rate=16, options={"crf": "8", "preset": "ultrafast"})
        stream.height, stream.width = shown[0].shape[:2]
        for index in range(count):
            pixels = np.minimum(shown[index * len(shown) // count], 250) + noise[index % len(noise)]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))
        container.mux(stream.encode())
    for path in folder.glob("[0-9]*.png"):
        path.unlink()


def scoring(frames: int) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        measured([DUALEXAM, "cases", "show", CASE, "--frames", "."], scratch)
        # In a process of its own, because a child's peak starts from its parent's size.
        measured([sys.executable, __file__, CASE, str(frames)], scratch)
        cost = measured([DUALEXAM, "wm", "--generator", "folder:.", "--case", CASE, "--json"], scratch)
    assert [each["score"] for each in json.loads(cost.output)["runs"][0]["episodes"]] == [100]
    return cost


if __name__ == "__main__":
    write_clip(Path(sys.argv[1]), int(sys.argv[2]))
