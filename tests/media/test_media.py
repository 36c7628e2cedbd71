import io
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

from dualexam.core import Clip, Image
from dualexam.media import images, video

SAMPLES = Path(__file__).parents[3] / "shared" / "data" / "video"


def ramp(count, fps=16):
    return video.encode((np.full((17, 33, 3), 5 * index, np.uint8) for index in range(count)), fps)


def saved(picture, **options):
    buffer = io.BytesIO()
    picture.save(buffer, "PNG", **options)
    return images.from_bytes(buffer.getvalue())


@pytest.mark.parametrize(
    ("count", "seconds", "ends"),
    [(13, [2, 2, 2], (4, 8, 12)), (12, [2, 2, 2], (3, 7, 11)), (13, [1, 3], (3, 12)), (12, [1] * 12, tuple(range(12)))],
)
def test_steps_share_a_clip_by_their_seconds_with_or_without_the_start_frame(count, seconds, ends):
    assert video.step_ends(ramp(count), seconds) == ends


def test_a_quick_clip_loses_no_more_than_the_default_one():
    noise = images.resize(np.random.default_rng(0).integers(0, 256, (24, 48), np.uint8), 192, 96)
    frames = [np.dstack([np.roll(noise, shift, axis=1)] * 3) for shift in range(8)]
    default, quick = (list(video.pixels_between(video.encode(frames, 8, quick=each), 0, 7)) for each in (False, True))
    assert (
        np.abs(np.subtract(quick, frames, dtype=int)).mean() <= np.abs(np.subtract(default, frames, dtype=int)).mean()
    )


def test_frames_are_sampled_from_first_to_last_within_a_limit():
    sampled = video.sample(ramp(49), fps=1, most=10)
    assert [time for time, _ in sampled] == [0, 1, 2, 3]
    assert [images.decode(frame).mean() for _, frame in sampled] == pytest.approx([0, 80, 160, 240], abs=2)
    assert [time for time, _ in video.sample(ramp(49), fps=1, most=2)] == [0, 3]


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the sample videos are not here")
@pytest.mark.parametrize(
    ("name", "count", "size"),
    [
        ("rotated_90.mp4", 17, (270, 480)),
        ("non_zero_start.mp4", 12, (200, 112)),
        ("odd_161x121_vp9.webm", 30, (161, 121)),
    ],
)
def test_real_videos_are_counted_by_decoding_and_turned_upright(name, count, size):
    clip = video.read_clip(SAMPLES / name)
    (last,) = video.frames_at(clip, video.step_ends(clip, [1]))
    assert len(video.timestamps(clip)) == count
    assert video.timestamps(clip)[0] == 0
    assert (last.width, last.height) == size


def test_images_are_decoded_upright_in_eight_bits_over_white():
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    turned = saved(PIL.Image.new("L", (4, 2), 9), exif=exif)
    assert turned.width == 2
    assert turned.height == 4
    assert images.decode(turned).shape == (4, 2, 3)
    assert images.decode(saved(PIL.Image.new("I;16", (1, 1), 0x8000))).tolist() == [[[128] * 3]]
    assert images.decode(saved(PIL.Image.new("RGBA", (1, 1), (0, 0, 0, 0)))).tolist() == [[[255] * 3]]


def test_a_cut_image_is_refused():
    whole = images.encode(np.random.default_rng(0).integers(0, 256, (64, 64, 3), dtype=np.uint8)).read()
    with pytest.raises(ValueError, match="damaged"):
        images.from_bytes(whole[: len(whole) // 2])


@pytest.mark.parametrize(
    "playlist", ["ffconcat version 1.0\nfile other.mp4\n", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.mp4\n"]
)
@pytest.mark.parametrize("name", ["clip.mp4", "clip.m3u8"])
def test_a_playlist_is_not_followed_to_other_files(playlist, name):
    Path("other.mp4").write_bytes(ramp(3).read())
    Path(name).write_text(playlist + "#EXT-X-ENDLIST\n")
    for clip in (video.read_clip(Path(name)), Clip.of(Path(name).read_bytes(), "video/mp4")):
        with pytest.raises(ValueError, match=r"not an MP4|does not decode"):
            video.timestamps(clip)


def test_postscript_is_not_taken_for_an_image_whatever_its_stated_type():
    program = b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 8 8\nshowpage\n"
    with pytest.raises(ValueError, match="not an image"):
        images.from_bytes(program)
    with pytest.raises(PIL.UnidentifiedImageError):
        images.decode(Image.of(program, "image/png", width=8, height=8))
    with pytest.raises(ValueError, match="cannot identify"):
        video.timestamps(Clip.of(program, "image/gif"))
