"""A spec that starts from a picture and boxes its objects is graded with no judge."""

from pathlib import Path

import cv2
import numpy as np
import pytest

import dualexam as api
from dualexam.core import Reference, View
from dualexam.core.probes import Objects
from dualexam.media import images, video
from dualexam.vision.clips import Frame, read_frames

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

SPEC = """\
id: maze/one
track: wm
category: game
photo: start.png
evidence: probes
objects: {ball: [59, 59, 42, 42]}
zones: {goal: [256, 256, 64, 64], walls: walls.png}
script:
  - {prompt: The red ball rolls along the white path to the green square., seconds: 3}
goals:
  - {id: arrives, at_end: "state.objects.ball == 'goal'"}
constraints:
  - {id: whole, always: "state.scene_intact && state.objects.ball in ['goal', 'elsewhere', 'walls']"}
  - {id: on-path, never: "state.objects.ball == 'walls'"}
"""
CORNERS = np.array([(80, 80), (288, 80), (288, 288)])
RED, WALL = (225, 30, 40), (120, 160, 190)


def board():
    picture = np.full((384, 384, 3), WALL, np.uint8)
    picture[48:112, 48:320] = picture[48:320, 256:320] = picture[176:320, 48:112] = 250
    picture[256:320, 256:320] = (20, 160, 60)
    picture[48::64] = picture[:, 48::64] = 90
    return picture


def along(share, corners=CORNERS):
    places = np.linspace(0, 1, len(corners))
    return tuple(round(np.interp(share, places, corners[:, axis])) for axis in (0, 1))


def with_ball(place, picture=None):
    return cv2.circle(board() if picture is None else picture, place, 20, RED, -1, cv2.LINE_AA)


def with_new_path(picture):
    picture[176:240, 112:176] = 250
    return picture


@pytest.fixture(autouse=True)
def _files(_isolated, write):
    write("maze.yaml", SPEC)
    Path("start.png").write_bytes(images.encode(with_ball(along(0))).read())
    Path("walls.png").write_bytes(images.encode(np.dstack([(board() == WALL).all(2) * np.uint8(255)] * 3)).read())


def play(draw):
    """Grade a clip whose frames are drawn from the share of it that is over."""
    Path("clip.mp4").write_bytes(video.encode(map(draw, np.linspace(0, 1, 48)), 16).read())
    return api.run("wm", "folder:clip.mp4", spec="maze.yaml").runs[0].episodes[0]


def pushed_in(share):
    zoom = cv2.getRotationMatrix2D((192, 192), 0, 1 + 0.12 * share)
    return cv2.warpAffine(cv2.convertScaleAbs(with_ball(along(share)), alpha=1 - 0.15 * share), zoom, (384, 384))


@pytest.mark.parametrize(
    "draw",
    [lambda share: with_ball(along(share)), lambda share: with_ball(along(min(1, 3 * share))), pushed_in],
    ids=["steady", "fast", "push-in and dimming"],
)
def test_a_ball_that_rolls_to_the_goal_scores_100(draw):
    episode = play(draw)
    assert episode.failed == ()
    assert episode.score == 100


WRONG = {
    "stops short": (lambda s: with_ball(along(0.6 * s)), "missed change", "the ball is in no zone"),
    "crosses a wall": (lambda s: with_ball(along(s, CORNERS[::2])), "rule", "the ball is in the zone walls"),
    "jumps": (lambda s: with_ball(along(s / 4 if s < 0.5 else 1)), "continuity", "the ball jumps"),
    "vanishes": (lambda s: board() if 0.3 < s < 0.6 else with_ball(along(s)), "continuity", "the ball vanishes"),
    "doubles": (lambda s: with_ball((80, 280), with_ball(along(s))), "continuity", "the ball doubles"),
    "cuts away": (
        lambda s: np.full((384, 384, 3), 30, np.uint8) if 0.3 < s < 0.6 else with_ball(along(s)),
        "continuity",
        "cuts to something else",
    ),
    "opens a path": (lambda s: with_new_path(with_ball(along(s))), "scenery", "is not as it was"),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_clip_fails_with_the_type_of_its_fault(name):
    draw, kind, words = WRONG[name]
    episode = play(draw)
    assert episode.score < 100
    assert [each for each in episode.failed if each.type == kind and words in each.note], episode.failed


def with_margin_of(picture):
    return cv2.copyMakeBorder(picture[48:-48, 48:-48], 48, 48, 48, 48, cv2.BORDER_CONSTANT, value=WALL)


def breaks_in(draw):
    """Return the breaks of continuity in a short clip, whose first frame is the start picture."""
    start, objects = images.encode(draw(0)), Objects(boxes={"ball": (59, 59, 42, 42)}, zones={})
    view = View(scenery=start, moving=tuple(objects.boxes.values()), probes=(), objects=objects)
    ends = view, Reference(frame=start, is_gradual=True)
    frames = (Frame(number, number / 24, draw(share)) for number, share in enumerate(np.linspace(0, 1, 24)))
    return [each.note for each in read_frames(frames, draw(0), ends, ends).findings if each.type == "continuity"]


@pytest.mark.parametrize("width", [12, 60], ids=["a post cuts it in two", "a pillar hides it"])
def test_a_ball_that_passes_behind_the_scenery_is_continuous(width):
    def draw(share):
        picture = with_ball(along(share / 2))
        picture[30:130, 190 - width // 2 : 190 + width // 2] = 40
        return picture

    assert breaks_in(draw) == []


def test_a_second_ball_is_found_in_the_pictures_plain_margin():
    def draw(share):
        picture = with_ball(along(share / 2), with_margin_of(board()))
        return with_ball((24, 200), picture) if share > 0.5 else picture

    assert breaks_in(draw) == ["the ball doubles"]


def test_a_streak_in_the_balls_colour_is_not_a_second_ball():
    def draw(share):
        picture = with_ball(along(share))
        return cv2.line(picture, (80, 190), (80, 300), RED, 8) if 0.3 < share < 0.6 else picture

    assert "continuity" not in {each.type for each in play(draw).failed}


def test_a_still_is_graded_too_and_a_ball_that_became_a_bar_has_lost_its_identity():
    folder = Path("frames/maze/one/01")
    folder.mkdir(parents=True)
    (folder / "01.png").write_bytes(images.encode(cv2.rectangle(board(), (258, 279), (318, 297), RED, -1)).read())
    episode = api.run("wm", "folder:frames", spec="maze.yaml").runs[0].episodes[0]
    assert episode.score == 0
    assert {each.type for each in episode.failed} == {"identity"}


def test_init_drafts_a_spec_that_passes_its_check_and_whose_boxes_are_drawn(dualexam):
    boxes = ["--object", "ball=59,59,42,42", "--zone", "goal=256,256,64,64"]
    assert "does not fit" in dualexam("init", "--photo", "start.png", "--object", "ball=300,60,350,110").err
    assert dualexam("init", "--photo", "start.png", *boxes, "--prompt", 'It rolls: "fast"').status == 0
    assert dualexam("cases", "check", "--spec", "start.yaml").status == 0
    shown = dualexam("cases", "show", "own/start/01", "--spec", "start.yaml", "--frames", "boxes")
    assert 'It rolls: "fast"' in shown.out
    drawn = images.decode(images.read_image(Path("boxes/own/start/01/boxes.png")))
    assert tuple(drawn[round(59 * 1024 / 384), round(80 * 1024 / 384)]) == (255, 0, 200)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[59, 59, 42, 42]", "[359, 59, 42, 42]", "the photo is 384 × 384"),
        ("walls.png", "wall.png", "wall.png"),
        ("state.objects.ball == 'goal'", "state.objects.bal == 'goal'", "ball"),
        ("state.objects.ball == 'goal'", "state.objects.ball == 'gaol'", "goal"),
    ],
)
def test_a_faulty_spec_is_refused_with_its_line(dualexam, write, old, new, message):
    refused = dualexam("cases", "check", "--spec", write("faulty.yaml", SPEC.replace(old, new)))
    assert refused.status == 2
    assert "faulty.yaml:" in refused.err
    assert message in refused.err


def test_a_goal_that_the_photo_already_meets_is_a_fault_of_the_spec(dualexam, write):
    met = write("met.yaml", SPEC.replace("ball == 'goal'", "ball == 'elsewhere'"))
    assert "frozen scores 100.0, not 0" in dualexam("cases", "check", "--spec", met).out


def test_its_bundle_verifies_without_the_users_files(dualexam):
    play(WRONG["crosses a wall"][0])
    assert dualexam("audit", "export", "latest", "--out", "bundle.zip").status == 0
    for name in ("maze.yaml", "start.png", "walls.png", "clip.mp4"):
        Path(name).unlink()
    assert dualexam("audit", "verify", "bundle.zip", "--json").json["scores_verified"]
