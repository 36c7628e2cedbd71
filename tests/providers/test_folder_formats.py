"""Files as other tools write them. Each step's frame has a brightness of its own."""

import io
import struct
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import PIL.Image
import pytest
from rooms import CASE, levels, records, room, turn

from dualexam import api
from dualexam.core import Clip, InvalidError
from dualexam.media import images, video
from dualexam.store import Blobs

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

SAMPLES = Path(__file__).parents[3] / "shared" / "data" / "video"
FOLDER = Path("frames") / CASE
STEPS = [60, 120, 180]
FRAMES = [0, *np.repeat(STEPS, 4).tolist()]


@pytest.fixture(autouse=True)
def _folder(_isolated):
    FOLDER.mkdir(parents=True)


def read(cases=1):
    return api.run("wm", "folder:frames", spec=room(*[turn(1)] * 3, cases=cases)).runs[0]


def grey(level, size=(48, 32)):
    return PIL.Image.new("RGB", size, (level,) * 3)


def film(name, pictures, codec="libx264", pixels="yuv420p", ticks=None, options=None, colours=None):
    with av.open(str(FOLDER / name), "w", options=options) as container:
        stream = container.add_stream(codec, rate=10)
        stream.width, stream.height, stream.pix_fmt = *pictures[0].size, pixels
        if colours:
            stream.codec_context.colorspace, stream.codec_context.color_range = 1, colours
        for tick, picture in zip(ticks or range(len(pictures)), pictures, strict=True):
            frame = av.VideoFrame.from_ndarray(np.asarray(picture.convert("RGBA")), format="rgba")
            if colours:
                frame = frame.reformat(format=pixels, dst_colorspace="itu709", dst_color_range=colours)
            frame.pts, frame.time_base = tick, Fraction(1, 10)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return FOLDER / name


def last_pixels(path):
    clip = video.read_clip(path)
    return images.decode(video.frames_at(clip, video.step_ends(clip, [1]))[0])


@pytest.mark.parametrize(
    ("name", "convert"),
    [
        ("STEP_{:02d}.PNG", lambda level: grey(level).convert("LA")),
        ("{}.png", lambda level: PIL.Image.new("I;16", (9, 7), level * 257)),
        ("frame {:04d}.png", lambda level: PIL.Image.new("RGBA", (9, 7), (0, 0, 0, 255 - level))),
        ("{}.Jpg", lambda level: grey(level).convert("CMYK")),
        ("{}.gif", grey),
        ("{}.webp", grey),
    ],
)
def test_a_still_of_any_kind_is_read(name, convert):
    for step, level in enumerate(STEPS, 1):
        convert(level).save(FOLDER / name.format(step))
    (FOLDER / "._01.png").write_text("what macOS leaves on a shared disk")
    FOLDER.parent.rename(FOLDER.parent.with_name("Tour"))
    assert read().group == "image/probes"
    assert levels(records()[0]) == pytest.approx(STEPS, abs=2)


def test_a_phones_photo_is_turned_upright_and_its_preview_does_not_make_it_a_clip():
    exif, picture = PIL.Image.Exif(), grey(0)
    exif[0x0112] = 6
    picture.paste("white", (0, 0, 24, 32))
    for step in (1, 2, 3):
        picture.save(FOLDER / f"{step}.JPG", "MPO", exif=exif, save_all=True, append_images=[grey(9)])
    assert read().group == "image/probes"
    pixels = images.decode(records()[0].frames[1])
    assert pixels.shape == (48, 32, 3)
    assert pixels[:20].min() > 240
    assert pixels[28:].max() < 15


@pytest.mark.parametrize(
    ("name", "size", "form"),
    [
        ("out.MP4", (48, 32), {"pixels": "yuv420p10le"}),
        ("out.webm", (47, 33), {"codec": "libvpx-vp9", "options": {"live": "1"}}),
        ("out.mov", (48, 32), {"codec": "prores_ks", "pixels": "yuv422p10le"}),
        ("late.mp4", (48, 32), {"ticks": range(83, 96)}),
        ("fragments.mp4", (48, 32), {"options": {"movflags": "frag_keyframe+empty_moov"}}),
    ],
)
def test_a_video_of_any_kind_is_read(name, size, form):
    film(name, [grey(level, size) for level in FRAMES], **form)
    assert read().group == "video/probes"
    assert levels(records()[0]) == pytest.approx(STEPS, abs=3)


def test_a_header_that_miscounts_is_not_believed():
    path = film("out.avi", list(map(grey, FRAMES)), "mjpeg", "yuvj420p")
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.index(b"strh") + 40, 40)
    path.write_bytes(data)
    with av.open(str(path)) as container:
        assert container.streams.video[0].frames == 40
    read()
    assert levels(records()[0]) == pytest.approx(STEPS, abs=3)


@pytest.mark.parametrize("is_exported", [False, True])
def test_a_variable_frame_rate_is_read_by_its_timestamps(is_exported):
    film(
        "lingbot-world.mp4" if is_exported else "out.mp4",
        list(map(grey, [0, 9, 18, 27, 60, 120, 180])),
        ticks=[0, 1, 2, 3, 15, 35, 60],
    )
    read()
    assert levels(records()[0]) == pytest.approx(STEPS, abs=3)


@pytest.mark.parametrize("name", ["out.GIF", "out.webp", "out.png"])
@pytest.mark.parametrize("steps", [STEPS, [60, 60, 180], [60, 180, 180], [0, 0, 180]])
def test_an_animation_is_a_clip_even_where_its_encoder_merged_the_frames_of_an_ignored_step(name, steps):
    first, *rest = map(grey, [0, *np.repeat(steps, 4).tolist()])
    first.save(FOLDER / name, save_all=True, append_images=rest, duration=100, lossless=True)
    assert read().group == "video/probes"
    assert levels(records()[0]) == steps


def test_each_step_may_be_an_animation():
    for step, level in enumerate(STEPS, 1):
        grey(0).save(FOLDER / f"{step}.gif", save_all=True, append_images=[grey(level)])
    read()
    assert levels(records()[0]) == STEPS


@pytest.mark.parametrize("count", [47, 48, 50, 52])
def test_a_few_frames_more_or_fewer_do_not_shift_the_steps(count):
    film("out.mp4", [grey(round(180 * index / (count - 1))) for index in range(count)])
    read()
    assert levels(records()[0]) == pytest.approx(STEPS, abs=5)


def test_a_rotation_tag_turns_a_video_upright():
    picture = grey(0)
    picture.paste("white", (0, 0, 24, 32))
    path = film("out.mov", [picture] * 2)
    data = bytearray(path.read_bytes())
    matrix = data.rindex(b"tkhd") + 44  # The track's header, as a phone writes it for a quarter turn clockwise.
    data[matrix : matrix + 20] = struct.pack(">5i", 0, 1 << 16, 0, -(1 << 16), 0)
    path.write_bytes(data)
    pixels = last_pixels(path)
    assert pixels.shape == (48, 32, 3)
    assert pixels[:20].min() > 240
    assert pixels[28:].max() < 15


@pytest.mark.parametrize("colour_range", [1, 2])
def test_a_videos_colours_follow_its_tags(colour_range):
    path = film("out.mp4", [PIL.Image.new("RGB", (48, 32), (30, 200, 40))] * 2, colours=colour_range)
    assert last_pixels(path)[9, 9].tolist() == pytest.approx([30, 200, 40], abs=4)


def test_a_videos_transparency_is_laid_over_white():
    path = film("out.mov", [PIL.Image.new("RGBA", (48, 32), (0, 0, 0, 0))] * 2, "png", "rgba")
    assert last_pixels(path).min() == 255


@pytest.mark.parametrize(
    ("name", "form"), [("out.mp4", {"options": {"movflags": "faststart"}}), ("out.webm", {"codec": "libvpx-vp9"})]
)
def test_a_video_that_was_cut_short_is_not_stretched_over_the_script(name, form):
    noise = np.random.default_rng(0).integers(0, 256, (13, 32, 48, 3), dtype=np.uint8)
    path = film(name, list(map(PIL.Image.fromarray, noise)), **form)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    (episode,) = read().episodes
    assert episode.outcome == "invalid"
    assert f"{name} is cut short" in episode.reason


def test_every_fault_is_listed_before_scoring_and_nothing_is_taken_from_a_faulty_case(caplog):
    names = {1: ["1.png", "2.png", "3.png"], 2: ["1.png", "2.png", "02.jpg", "3.heic"], 3: ["1.png", "2.png", "3.png"]}
    for index, files in names.items():
        FOLDER.with_name(f"0{index}").mkdir(exist_ok=True)
        for name in files:
            grey(9).save(FOLDER.with_name(f"0{index}") / name, "PNG")
    (FOLDER.with_name("03") / "3.png").write_bytes(b"")
    scores = {episode.case: episode.score for episode in read(cases=4).episodes}
    assert [case for case, score in scores.items() if score is not None] == [CASE]
    assert sorted(len(record.frames) - 1 for record in records()) == [0, 0, 0, 3]
    assert caplog.messages[:2] == [
        "1 of 4 cases have no frames, and will get no score: room/tour/04",
        "2 of 4 cases have faulty files, and will get no score:\n"
        "  room/tour/02: no frame for step 3: expected 03.png (not taken for frames: 3.heic); "
        "2 files for step 2: 02.jpg, 2.png\n"
        "  room/tour/03: 3.png is not an image",
    ]


def test_a_dry_run_lists_the_faults_too(dualexam):
    (FOLDER / "out.mp4").write_text("half a download")
    done = dualexam("wm", "--generator", "folder:frames", "--spec", room(turn(1)), "--dry-run", "--json")
    (missing,) = done.json["plans"][0]["missing"]
    assert f"{CASE}: out.mp4 is a video that does not decode" in missing


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the sample videos are not here")
@pytest.mark.parametrize(
    ("name", "ends", "size"),
    [
        ("wanfun21_yaw_rl_returns.mp4", (26, 53, 80), (832, 480)),
        ("rotated_90.mp4", (5, 10, 16), (270, 480)),
        ("non_zero_start.mp4", (3, 7, 11), (200, 112)),
        ("odd_161x121_vp9.webm", (9, 19, 29), (161, 121)),
    ],
)
def test_real_videos_are_read(name, ends, size):
    (FOLDER / name).symlink_to(SAMPLES / name)
    read()
    generated = records()[0].events[-2]
    assert generated.generation.ends == ends
    assert (generated.frames[0].width, generated.frames[0].height) == size


@pytest.mark.parametrize("location", ["blobs", "memory://streamed"])
def test_a_clip_goes_into_a_store_and_back_as_a_stream_and_only_as_it_was_hashed(location):
    path, blobs = film("out.mp4", list(map(grey, FRAMES))), Blobs(location)
    clip, data = video.read_clip(path), path.read_bytes()
    path.write_bytes(data + b"more")
    with pytest.raises(InvalidError, match="changed while it was being read"):
        blobs.put_stream(clip.sha256, clip.open)
    with pytest.raises(InvalidError, match="missing"):
        blobs.open(clip.sha256)
    path.write_bytes(data)
    stored = Clip.model_validate_json(clip.model_dump_json(context=blobs), context=blobs)
    path.unlink()
    with stored.open() as stream:
        assert not isinstance(stream, io.BytesIO)
    assert stored.read() == data
    assert len(video.timestamps(stored)) == 13


def test_a_store_with_only_get_and_put_holds_clips_too():
    class Shelf(dict):
        def put(self, sha256, read):
            self[sha256] = read()

    shelf, clip = Shelf(), video.read_clip(film("out.mp4", list(map(grey, FRAMES))))
    assert len(video.timestamps(Clip.model_validate_json(clip.model_dump_json(context=shelf), context=shelf))) == 13
