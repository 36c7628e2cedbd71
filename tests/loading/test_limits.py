"""Whatever comes from outside has a limit, and is refused past it before it is unpacked."""

import io
import zipfile
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

from dualexam.core import Clip, InputError
from dualexam.environments._shared.scenes import cache
from dualexam.loading.conditions import TooCostlyError, check_condition, evaluate
from dualexam.media import containers, images, video

DOUBLING = "".join(f"cel.bind(s{n + 1}, s{n} + s{n}, " for n in range(27)) + "s27.contains('y')" + ")" * 27


@pytest.mark.parametrize(
    "source",
    [
        f"cel.bind(s0, '{'x' * 64}', {DOUBLING})",
        "'xxxxxxxxxx'" + ".replace('x', 'xxxxxxxxxxxxxxxx')" * 9 + ".contains('y')",
        "['xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx']" + ".map(s, s + s + s + s)" * 14 + "[0].contains('y')",
        f"['{'x' * 5000}'].all(s, [{'1,' * 2000}].all(b, size({'+'.join('s' * 17)}) > 0))",
    ],
    ids=["bind", "replace", "map", "long lists"],
)
def test_a_condition_that_explodes_is_stopped_and_the_next_is_evaluated(source):
    with pytest.raises(TooCostlyError, match="passes the limit"):
        evaluate(source, {})
    assert evaluate("cel.bind(n, step, n + n)", {"step": 2}) == 4


def test_a_very_long_condition_is_refused():
    with pytest.raises(InputError, match="longer than the limit"):
        check_condition("true && " * 2000 + "true", {})


def test_a_picture_of_too_many_pixels_is_refused_by_its_header():
    PIL.Image.new("1", (9000, 8000)).save(file := io.BytesIO(), "PNG")
    with pytest.raises(ValueError, match="9000 × 8000, which is larger than the limit"):
        images.from_bytes(file.getvalue()[:200])


def test_an_animation_whose_frames_last_for_hours_is_refused():
    frames = [PIL.Image.new("L", (8, 8), shade) for shade in (0, 90, 180)]
    frames[0].save(
        file := io.BytesIO(), "GIF", save_all=True, append_images=frames[1:], duration=[30, 600_000, 600_000]
    )
    with pytest.raises(ValueError, match="longer than the limit"):
        video.timestamps(Clip.of(file.getvalue(), "image/gif"))


@pytest.mark.parametrize(("limit", "value"), [("MAX_FRAMES", 4), ("MAX_FRAME_PIXELS", 999), ("MAX_CLIP_PIXELS", 5000)])
def test_a_video_past_a_limit_is_refused(monkeypatch, limit, value):
    clip = video.encode([np.zeros((32, 32, 3), np.uint8)] * 5, 8)
    monkeypatch.setattr(containers, limit, value)
    with pytest.raises(ValueError, match="than the limit"):
        video.timestamps(clip)


@pytest.mark.parametrize(
    ("content", "message"),
    [(b" " * 30_000_000, "times its size"), (b'{"cases": [' + b"{}," * 500_000 + b"{}]}", "values")],
    ids=["blanks", "dense"],
)
def test_a_bundle_that_would_fill_the_memory_is_refused(dualexam, content, message):
    original = Path(__file__).parents[1] / "data" / "audit-1.zip"
    with zipfile.ZipFile(original) as good, zipfile.ZipFile("odd.zip", "w", zipfile.ZIP_DEFLATED) as odd:
        for name in good.namelist():
            odd.writestr(name, content if name.endswith("audit.json") else good.read(name))
    done = dualexam("audit", "verify", "odd.zip")
    assert done.status != 0
    assert message in done.out + done.err


def test_the_cache_keeps_what_was_used_last_within_its_size(monkeypatch):
    monkeypatch.setenv("DUALEXAM_CACHE", "cache")
    monkeypatch.setenv("DUALEXAM_CACHE_GB", "0.00001")
    for number in range(30):
        cache.get_or_create(f"key{number}", lambda: bytes(1000))
        assert cache.get_or_create("key0", lambda: b"drawn again") == bytes(1000)
    assert sum(path.stat().st_size for path in Path("cache").rglob("key*")) <= 10_000
