"""The picture of a first view beside its return: how it is drawn, and each place in which it is shown."""

import base64
import re
import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import httpx2
import numpy as np
import pytest
from panorama import FOCAL, OUT_AND_BACK, save, save_poses, turning
from viewing import TOKEN, viewing

from dualexam import load_report
from dualexam.media import images
from dualexam.report.outlines import galleries_of
from dualexam.store import Store
from dualexam.tracks.memory.revisit.course import Return
from dualexam.tracks.memory.revisit.illustration import side_by_side

GREY = np.full((100, 200, 3), 128, np.uint8)
LABEL, HALF, RIGHT = 28, 496, 504
"""The height of the labels, the width of a frame, and the left edge of the second frame."""
RED, BLUE = (240, 29, 47), (0, 110, 255)
SQUARE = ((0.2, 0.2), (0.4, 0.2), (0.4, 0.6), (0.2, 0.6))
QUICK = ("--without", "dinov2-small", "--without", "patches")


def shifted(by, **regions):
    warp = (1, 0, by, 0, 1, 0, 0, 0, 1)
    return Return(later=9, is_back=True, colours=1, changed=0.1, warp=warp, **regions)


def halves(image):
    pixels = images.decode(image)[LABEL:].astype(int)
    return pixels[:, :HALF], pixels[:, RIGHT:]


def inked(half, colour):
    return np.abs(half - colour).max(axis=2) < 45


def extent(half, colour):
    """Return the left, top, right and bottom of what has a colour, as shares of the frame."""
    rows, columns = np.nonzero(inked(half, colour))
    return np.array([columns.min(), rows.min(), columns.max(), rows.max()]) / np.tile(half.shape[1::-1], 2)


def with_a_new_box():
    """Return a rollout in which a green box has appeared by the time that the camera is back."""
    frames, (y, x) = turning(), np.mgrid[-60:60, -104:104]
    across, down = np.degrees(np.arctan(x / FOCAL)), y / np.hypot(x, FOCAL)
    for frame, yaw in zip(frames[20:], OUT_AND_BACK[20:], strict=True):
        frame[(np.abs(across + yaw) < 11.3) & (np.abs(down) < 1 / 6)] = (0, 255, 0)
    return frames


@contextmanager
def browsing():
    with viewing() as url, httpx2.Client(base_url=url, headers={"Authorization": f"Bearer {TOKEN}"}) as client:
        yield client


def test_a_change_is_outlined_in_the_first_frame_and_where_the_warp_puts_it_in_the_return():
    first, later = halves(side_by_side(GREY, GREY, shifted(0.25, changed_regions=(SQUARE,))))
    assert extent(first, RED) == pytest.approx([0.2, 0.2, 0.4, 0.6], abs=0.015)
    assert extent(later, RED) == pytest.approx([0.45, 0.2, 0.65, 0.6], abs=0.015)


def test_an_outline_is_cut_off_at_the_edge_of_its_own_frame():
    first, later = halves(side_by_side(GREY, GREY, shifted(-0.3, changed_regions=(SQUARE,))))
    assert extent(later, RED) == pytest.approx([0, 0.2, 0.1, 0.6], abs=0.015)
    assert extent(first, RED)[2] == pytest.approx(0.4, abs=0.015)


def test_what_moves_is_dashed_in_another_colour():
    solid, _ = halves(side_by_side(GREY, GREY, shifted(0, changed_regions=(SQUARE,))))
    dashed, _ = halves(side_by_side(GREY, GREY, shifted(0, moving_regions=(SQUARE,))))
    assert not inked(dashed, RED).any()
    assert 0.3 < inked(dashed, BLUE).sum() / inked(solid, RED).sum() < 0.8


@pytest.mark.parametrize(("height", "width", "expected"), [(100, 200, 248), (1920, 1080, 496), (32, 4000, 4)])
def test_frames_of_any_shape_fit_one_width(height, width, expected):
    frame = np.zeros((height, width, 3), np.uint8)
    image = side_by_side(frame, frame, Return(colours=1))
    assert images.decode(image).shape == (LABEL + expected, 1000, 3)


def test_the_report_and_the_transcript_show_each_video(dualexam):
    save("model/intact.mp4", turning())
    save("model/box.mp4", with_a_new_box())
    save("model/away.mp4", turning(np.linspace(0, 120, 41)))
    told = dualexam("memory", "revisit", "--videos", "model", "--results", "my runs", *QUICK).out
    command = r"`dualexam report (\w+) --results 'my runs' --format html > report.html`"
    (run,) = re.findall(command, told.splitlines()[-1])
    report = "report", run, "--results", "my runs", "--format", "html"

    page = dualexam(*report).out
    assert "img-src data:" in page
    figures = re.findall(r"<figure>.*?</figure>", page, re.DOTALL)
    assert [re.search(r"videos/(\w+)/01", each)[1] for each in figures] == ["away", "box", "intact"]
    away, box, intact = figures
    assert "score <b>0.0</b>" in away
    assert "The camera did not come back" in away
    assert "never comes back to its first view" in away
    assert "Solid red" in box
    assert ">remembers<" in intact
    first, later = halves(images.from_bytes(base64.b64decode(re.search(r'image/jpeg;base64,(.*?)"', box)[1])))
    assert not inked(first, (0, 255, 0)).any()
    assert extent(later, (0, 255, 0)) == pytest.approx([74 / 208, 35 / 120, 134 / 208, 85 / 120], abs=0.03)
    later[:, : HALF // 4] = 0  # A ball bobs here.
    assert extent(later, RED) == pytest.approx(extent(later, (0, 255, 0)), abs=0.08)

    told = dualexam("transcript", run, "--results", "my runs", "--case", "*/box/*", "--frames", "out").out
    (path,) = Path("out").rglob("*.*")
    assert path == Path("out/videos/box/01/illustration.jpg")
    assert f"Wrote {path}" in told
    assert inked(halves(images.read_image(path))[1], RED).any()

    shutil.rmtree("my runs/blobs")
    refused = dualexam(*report)
    assert refused.status == 2
    assert "--no-pictures" in refused.err
    assert "<figure>" not in dualexam(*report, "--no-pictures").out


def test_the_viewer_shows_the_picture_unless_an_older_grader_scored_the_episode(dualexam):
    save("clip.mp4", turning())
    scoring = "memory", "revisit", "--videos", "clip.mp4", "--json", *QUICK
    posed, older = (dualexam(*scoring, "--poses", save_poses("poses.json")).run["id"] for _ in range(2))
    bare = dualexam(*scoring).run["id"]
    with closing(sqlite3.connect("results/dualexam.db")) as database, database:
        of_run = "episode_id IN (SELECT id FROM episode WHERE run_id = ?)"
        database.execute(f"UPDATE grading SET grader = '1' WHERE {of_run}", [older])

    with browsing() as client:
        pages = {run: client.get(f"/runs/{run}/cases/videos/clip/01").text for run in (posed, bare, older)}
        (address,) = re.findall(r'src="([^"]*illustration\.jpg[^"]*)"', pages[bare])
        picture = client.get(address)
    assert picture.headers["content-type"] == "image/jpeg"
    assert images.from_bytes(picture.content).width == 1000
    assert "returns and goes the right way" in pages[posed]
    assert ">MG<" in pages[posed]
    assert ">MG<" not in pages[bare]
    assert "unless it plays forward and moves" in pages[older]
    assert "illustration.jpg" not in pages[older]
    assert "<figure>" not in dualexam("report", older, "--format", "html").out


def test_a_private_split_has_no_pictures_in_a_page_that_may_be_published(dualexam):
    save("a.mp4", turning()[::2])
    dualexam("memory", "revisit", "--videos", "a.mp4", *QUICK)
    (run,) = load_report().runs
    private = run.model_copy(update={"inventory": run.inventory.model_copy(update={"split": "private-0123456789ab"})})
    with Store() as store:
        assert [len(galleries_of(store, [each])) for each in (run, private)] == [1, 0]
