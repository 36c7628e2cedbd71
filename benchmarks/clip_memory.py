"""Peak memory of scoring one video through `folder:`, as it grows longer: python benchmarks/clip_memory.py

The frames are noisy, so that the files are as large as those of far longer clips.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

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


def measure(count: int, scratch: Path) -> str:
    subprocess.run([DUALEXAM, "cases", "show", CASE, "--frames", "."], cwd=scratch, capture_output=True, check=True)
    # In a process of its own, because a child's peak starts from its parent's size.
    subprocess.run([sys.executable, __file__, scratch / CASE, str(count)], check=True)
    arguments = [DUALEXAM, "wm", "--generator", "folder:.", "--case", CASE, "--json"]
    with subprocess.Popen(arguments, cwd=scratch, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        (episode,) = json.load(run.stdout)["runs"][0]["episodes"]
        usage = os.wait4(run.pid, 0)[2]
    megabytes = (scratch / f"{CASE}.mp4").stat().st_size / 1e6
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return f"{count:6} {megabytes:8.0f} {peak:8.0f} {usage.ru_utime + usage.ru_stime:6.1f} {episode['score']:6.0f}"


if len(sys.argv) > 1:
    write_clip(Path(sys.argv[1]), int(sys.argv[2]))
else:
    print("frames  file MB  peak MB  CPU s  score")
    for frames in (120, 480, 1920):
        with tempfile.TemporaryDirectory() as folder:
            print(measure(frames, Path(folder)), flush=True)
