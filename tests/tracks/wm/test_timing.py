"""A video of a whole script that runs early or late, or ends early.

A video is written as a string with a character for each half second. A digit stands for the true frame after that
step, and a letter for one of the spoilt frames that its test gives.
"""

from pathlib import Path

import PIL.Image
import pytest
from rooms import records

from dualexam import api
from dualexam.core.record import Generated
from dualexam.media import images, video
from dualexam.runtime.script import rehearse, start_shadow
from dualexam.vision.reader import ProbeReader

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

CASE = "my/script/01"
FPS = 2
CHECKS = {"goals": [{"id": "effect", "facts": "change"}], "constraints": [{"id": "kept", "facts": "stay"}]}


def flags(*cells):
    return [{"action": {"name": "flag", "cell": cell}} for cell in cells]


class Film:
    """A spec, its true frames, and the means to score a video of them."""

    def __init__(self, write, environment, script, initial=None):
        spec = {"id": "my/script", "track": "wm", "category": "game", "environment": environment, "script": script}
        self.spec = write("script.yaml", spec | {"initial": initial or {}} | CHECKS)
        (self.case,) = api.list_cases(spec=self.spec)
        with start_shadow(self.case) as shadow:
            frames = [shadow.frame(), *(shadow.frame() for _ in rehearse(self.case, shadow))]
        self.pictures = {str(step): images.decode(frame) for step, frame in enumerate(frames)}
        Path("frames", CASE).mkdir(parents=True, exist_ok=True)

    def score(self, shown, fps=FPS, name="out.mp4"):
        clip = video.encode((self.pictures[each] for each in shown.replace(" ", "")), fps)
        Path("frames", CASE, name).write_bytes(clip.read())
        return self.run()

    def run(self):
        (episode,) = api.run("wm", "folder:frames", spec=self.spec).runs[0].episodes
        return episode


@pytest.fixture
def film(write):
    return Film(
        write, "minesweeper", flags("A1", "B2", "C3", "D4"), {"width": 4, "height": 4, "mines": 2, "opened": False}
    )


def generated():
    (event,) = records()[0].of(Generated)
    return event


@pytest.mark.parametrize(
    ("shown", "ends", "lag"),
    [
        ("0000 0000 1111 2222 3333 4444", (11, 15, 19, 23), 4),
        ("11 22 33 4444 4444 44", (1, 3, 5, 15), -2),
        ("1111 1111 1111 2 3 44", (11, 12, 13, 15), 2.5),
        ("1111 2222 3333 4444 4444 4444", (3, 7, 11, 23), 0),
    ],
    ids=["late", "fast", "uneven", "on time with a long ending"],
)
def test_a_right_video_is_matched_to_its_steps_whatever_its_pace(film, shown, ends, lag):
    assert film.score(shown).score == 100
    assert generated().generation.ends == ends
    assert generated().lag == lag


def test_a_video_on_time_keeps_its_ends_and_stores_no_lag(film):
    assert film.score("0 1111 2222 3333 4444").score == 100
    assert generated().generation.ends == (4, 8, 12, 16)
    assert "lag" not in generated().model_dump()


def test_a_late_video_of_the_scripts_length_gets_the_steps_that_it_shows(film):
    episode = film.score("0000 1111 2222 3333")
    assert episode.outcome == "scored"
    assert 0 < episode.score < 100
    assert generated().generation.ends == (7, 11, 13, 15)
    assert generated().lag == 2


def test_a_step_ends_before_the_hand_of_the_next_comes_in(film):
    for letter, step in zip("abc", "123", strict=True):
        film.pictures[letter] = film.pictures[step].copy()
        film.pictures[letter][-120:, :120] = (230, 170, 140)
    film.score("0000 0000 a11a b22b c33c 4444")
    assert generated().generation.ends == (10, 14, 18, 23)


def test_a_late_video_with_a_stray_flag_is_matched_by_the_facts_that_the_script_changes(film, write):
    initial = film.case.spec.initial
    strayed = Film(write, "minesweeper", flags("D1", "A1", "B2", "C3", "D4"), initial).pictures
    film = Film(write, "minesweeper", flags("A1", "B2", "C3", "D4"), initial)
    film.pictures |= dict(zip("abcd", (strayed[step] for step in "2345"), strict=True))
    on_time = film.score("aaaa bbbb cccc dddd").score
    assert 0 < on_time < 100
    assert film.score("0000 0000 aaaa bbbb cccc dddd").score == on_time


@pytest.mark.parametrize(
    "shown",
    [
        "0000 0000 0000 0000",
        "4444 4444 4444 4444",
        "1111 1111 3333 4444",
        "3333 2222 1111 0000",
        "2222 1111 3333 4444",
        "1111 2222 4444 3333",
        "1122 3311 2233 4444",
        "1111 2222 3333 4400",
    ],
    ids=["frozen", "jumps", "skips", "reversed", "swaps", "swaps the last", "goes back and forth", "spoilt at the end"],
)
def test_a_video_that_does_not_show_the_steps_in_order_gains_nothing(film, shown):
    assert film.score(shown).score < 100
    assert generated().generation.ends == (3, 7, 11, 15)
    assert generated().lag == 0


def test_an_animation_whose_equal_frames_were_merged_is_matched_by_its_clock(film):
    first, *rest = (PIL.Image.fromarray(film.pictures[step]) for step in "0" * 8 + "1111222233334444")
    first.save(Path("frames", CASE, "out.png"), save_all=True, append_images=rest, duration=500)
    assert film.run().score == 100
    assert generated().lag == pytest.approx(4, abs=0.5)


def test_a_video_made_from_a_camera_export_is_matched_too(film):
    shown = "".join(step * count for step, count in zip("01234", (13, 5, 5, 5, 5), strict=True))
    assert film.score(shown, fps=4, name="lingbot-world.mp4").score == 100
    assert generated().generation.ends == (17, 22, 27, 32)


def test_steps_that_look_away_are_matched_and_share_their_stretch(write):
    film = Film(write, "tabletop", [{"action": {"name": name}} for name in ("look_away", "wait", "look_back")])
    film.score("0000 0000 1111 2222 3333")
    assert generated().generation.ends == (8, 15, 19)


def test_a_timed_step_keeps_the_whole_of_its_motion_and_no_more(write):
    short, long = ({"action": {"name": "set_length", "length": length}} for length in ("short", "long"))
    film = Film(write, "pendulum", [long, {"action": {"name": "swing"}, "seconds": 3}, short], {"seconds": 3})
    with start_shadow(film.case) as shadow:
        swing = next(list(shadow.frames(12)) for cue in rehearse(film.case, shadow) if cue.step == 2)
    film.pictures |= dict(zip("abcdefghijkl", map(images.decode, swing), strict=True))
    film.score("0" * 12 + "1" * 8 + "abcdefghijkl" + "3" * 16, fps=4)
    assert generated().generation.ends == (19, 31, 47)


def test_a_video_that_keeps_the_scripts_pace_and_ends_early_is_invalid_until_it_is_replaced(film):
    episode = film.score("1111 2222 33")
    assert episode.outcome == "invalid"
    assert episode.score is None
    assert "keeps the script's pace but ends early: it lasts 5.0 s of 8 s, which covers 2 of 4 steps" in episode.reason
    Path("frames", CASE, "out.mp4").write_bytes(video.encode((film.pictures[step] for step in "1234"), 0.5).read())
    assert api.resume().runs[0].episodes[0].score == 100


@pytest.mark.parametrize("shown", ["11 22 33 44", "1111 2 3 44"])
def test_a_short_video_that_shows_every_step_in_order_is_scored(film, shown):
    assert film.score(shown).score == 100


@pytest.mark.parametrize("shown", ["0000 0000 00", "3333 1111 22", "11 22 33 33 33", "1111 1111 11", "1111 4444"])
def test_a_short_video_that_is_simply_wrong_is_a_scored_failure(film, shown):
    episode = film.score(shown)
    assert episode.outcome == "scored"
    assert episode.score < 100


def test_a_clip_is_kept_when_the_probes_fail(film, monkeypatch, caplog):
    monkeypatch.setattr(ProbeReader, "read", lambda self, evidence: 1 / 0)
    film.score("0000 1111 2222 3333 4444")
    assert generated().generation.ends == (4, 9, 14, 19)
    assert "its video was not matched to its steps: ZeroDivisionError" in caplog.text
