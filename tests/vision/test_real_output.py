"""The grader on real generators' output. These files are not ours to ship, so the tests skip where they are absent."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import dualexam as api
from dualexam.media import images, video
from dualexam.vision.align import Scenery

ROOT = Path(__file__).parents[2]
DATA = ROOT.parent / "shared" / "data"
MAZE = DATA / "vr-bench" / "maze" / "easy"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the real generators' clips are absent")


def test_the_readmes_commands_take_a_real_clip_to_a_score_and_an_outlined_failure():
    Path("maze.png").write_bytes(images.as_png(video.frames_at(video.read_clip(MAZE / "wanr1.mp4"), [0])[0]))
    Path("veo.mp4").symlink_to(MAZE / "veo3_1.mp4")
    (block,) = re.findall(r"```sh\n(dualexam init --photo.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    script = f'dualexam() {{ "{sys.executable}" -m dualexam "$@"; }}\n{block}'
    shown = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, check=True).stdout
    assert re.search(r"own/maze/01 +25.0 +step 1, (added object|scenery) \(whole\)", shown)
    assert list(Path("failures").rglob("*.png"))
    assert api.run("wm", f"folder:{MAZE / 'wanr1.mp4'}", spec="maze.yaml").runs[0].episodes[0].score == 100


@pytest.mark.parametrize("case", ["tabletop/nesting/01", "lab/pouring/01", "studio/gestures/01"])
def test_the_artefacts_that_an_autoencoder_piles_up_are_no_fault(case):
    assert api.run("wm", f"folder:{DATA / 'codec-drift'}", case=case).runs[0].episodes[0].score == 100


@pytest.mark.parametrize("name", ["wanfun21_yaw_rl_returns", "inspatio_cat_right"])
def test_a_rollout_that_returns_to_its_first_view_is_aligned_with_it(name):
    first, last = map(images.decode, video.frames_at(video.read_clip(DATA / "video" / f"{name}.mp4"), [0, 80]))
    assert Scenery(first, ()).place(last).drift < 0.3
