import hashlib
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from rooms import calls, levels, records, room, turn

from dualexam import api
from dualexam.core import InputError
from dualexam.providers import process

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

PAINTER = Path(__file__).parents[1] / "fixtures" / "painter.py"
PYTHON = shlex.quote(sys.executable)
LINE = f"{PYTHON} 'my painter.py'"


@pytest.fixture(autouse=True)
def _in_a_folder_with_spaces(tmp_path, monkeypatch):
    shutil.copy(PAINTER, "my painter.py")
    (tmp_path / "temp files").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp files"))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp files"))


def config(**settings):
    return {"generator": {"provider": "command", "model": LINE} | settings}


def run(cases=1, steps=3, **settings):
    return api.run("wm", config=config(**settings), spec=room(*[turn(10)] * steps, cases=cases)).runs[0]


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


def soon(holds):
    deadline = time.monotonic() + 60
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.05)
    return holds()


def test_a_noisy_script_starts_once_takes_one_episode_at_a_time_and_is_gone_at_the_end(dualexam):
    done = dualexam("wm", "--generator", f"command:{LINE}", "--spec", room(*[turn(10)] * 3, cases=3), "--json")
    assert [levels(record) for record in records()] == [[10, 20, 30]] * 3
    assert [(call["step"], call["first"]) for call in calls()] == [(1, True), (2, False), (3, False)] * 3
    (pid,) = {call["pid"] for call in calls()}
    assert not is_alive(pid)
    assert list(Path("temp files").iterdir()) == []
    assert len({call["seed"] for call in calls()}) == 9
    assert done.run["usage"]["calls"] == 9
    assert done.run["usage"]["usd"] == 0
    versions = done.run["provenance"]["launches"][0]["versions"]
    assert versions["my painter.py"] == hashlib.sha256(PAINTER.read_bytes()).hexdigest()


@pytest.mark.parametrize("settings", [{"model": f"{LINE} {{request}}"}, {"env": {"ONE_SHOT": 1}}])
def test_a_script_may_exit_after_each_step(settings):
    run(steps=2, **settings)
    assert levels(records()[0]) == [10, 20]
    assert len({call["pid"] for call in calls()}) == 2


def test_any_program_runs_in_its_own_folder_and_environment_with_its_arguments_filled_in(write, dualexam):
    write("my model/copy.sh", 'echo "$GREETING|$1|$2|$(cat)" >> told.txt; echo loading; cp "$3" "$4"')
    line = "sh copy.sh {prompt} --size={width}x{height} {image} {output}"
    settings = config(model=line, cwd="../my model", env={"GREETING": "hello"}, log="out.log")
    spec = room(turn(1) | {"prompt": "It's $HOME; {seed}"})
    assert dualexam("wm", "--config", write("configs/my.yaml", settings), "--spec", spec).status == 0
    assert Path("my model/told.txt").read_text() == "hello|It's $HOME; {seed}|--size=64x32|\n"
    assert Path("configs/out.log").read_text() == "loading\n"


def test_each_gpu_has_a_copy_and_an_episode_stays_on_one():
    run(cases=4, gpus=[0, 3], state="kept")
    assert len({(call["pid"], call["gpu"]) for call in calls()}) == 2
    assert {call["gpu"] for call in calls()} == {"0", "3"}
    assert len({(call["case"], call["pid"]) for call in calls()}) == 4


def test_a_video_script_gets_poses_keys_and_its_formats_files_and_is_chained():
    run(modality="video", span="script", inputs=["poses"], format="lingbot-world", clip_seconds=4)
    first, second = calls()
    assert [step["last_frame"] for step in first["steps"]] == [32, 64]
    assert first["frames"] == 65
    assert second["frames"] == 33
    assert first["files"] == ["intrinsics.npy", "poses.npy", "request.json"]
    assert second["poses"][0] == first["poses"][-1]
    assert second["mouse"] == [[0, 0.1]] * 33
    assert second["keyboard"] == [[0] * 4] * 33
    assert levels(records()[0]) == [32, 64, 96]
    assert records()[0].seams == [3]


@pytest.mark.parametrize("state", ["none", "restorable"])
def test_a_crash_is_shown_and_the_script_starts_again_with_the_earlier_frames(state, caplog):
    run(state=state, env={"FAULT": "crash", "ONCE": 1})
    assert levels(records()[0]) == [10, 20, 30]
    told = [(call["step"], call["first"], len(call["earlier"])) for call in calls()]
    assert told == [(1, True, 0), (2, False, 1), (2, True, 1), (3, False, 2)]
    assert "in go_wrong" in caplog.text
    assert "CUDA is out of memory" in caplog.text


def test_a_crash_loses_kept_state_so_resume_starts_the_episode_over():
    (episode,) = run(state="kept", env={"FAULT": "crash", "ONCE": 1}).episodes
    assert episode.outcome == "invalid"
    assert episode.reason.endswith("MemoryError: CUDA is out of memory")
    (episode,) = api.resume().runs[0].episodes
    assert episode.outcome == "scored"
    assert episode.attempt == 2
    assert [call["step"] for call in calls()] == [1, 2, 1, 2, 3]


def test_kept_state_is_never_taken_up_by_another_process():
    (episode,) = run(state="kept", env={"ONE_SHOT": 1}).episodes
    assert episode.outcome == "invalid"
    assert "its state is lost" in episode.reason
    assert len(calls()) == 1


@pytest.mark.parametrize(("fault", "said"), [("crash", "CUDA is out of memory"), ("quit", "without writing")])
def test_a_script_that_never_answers_stops_the_run(fault, said):
    stopped = run(cases=5, retries=1, env={"FAULT": fault, "AT": 1})
    assert stopped.status == "stopped"
    assert said in stopped.reason
    assert len(calls()) == 2


@pytest.mark.parametrize(
    ("reply", "outcome", "said"),
    [
        ('{"unsupported": "no indoor scenes"}', "unsupported", "no indoor scenes"),
        ('{"error": "NaN in the latents"}', "invalid", "NaN in the latents"),
        ('{"eror": 1}', "invalid", "`reply` file is wrong"),
    ],
)
def test_a_script_may_decline_a_case(reply, outcome, said):
    (episode,) = run(env={"FAULT": reply}).episodes
    assert episode.outcome == outcome
    assert episode.score is None
    assert said in episode.reason


def test_a_hang_is_ended_with_all_that_the_script_started(monkeypatch):
    monkeypatch.setattr(process, "GRACE_S", 0.3)
    run(timeout=3, retries=5, env={"FAULT": "hang", "ONCE": 1, "DEAF": 1})
    assert levels(records()[0]) == [10, 20, 30]
    assert not any(map(is_alive, [Path("worker.pid").read_text(), *(call["pid"] for call in calls())]))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_child_outlives_a_run_that_is_interrupted_or_killed(number, command, write):
    write("my.yaml", config(env={"FAULT": "hang", "AT": 1}))
    with subprocess.Popen([*command, "wm", "--config", "my.yaml", "--spec", room(turn(1))]) as harness:
        assert soon(Path("went-wrong").exists)
        assert soon(lambda: harness.send_signal(number) or harness.poll() is not None)
    assert soon(lambda: not any(map(is_alive, [Path("worker.pid").read_text(), calls()[0]["pid"]])))


def test_resume_takes_a_mended_script_and_refuses_other_weights(write, caplog):
    write("checkpoint/a.pt", "one")
    run(weights=["checkpoint"], retries=0, env={"FAULT": "crash", "ONCE": 1})
    write("checkpoint/a.pt", "two")
    with pytest.raises(InputError, match=r"weights\.checkpoint: was"):
        api.resume()
    write("checkpoint/a.pt", "one")
    write("my painter.py", f"{PAINTER.read_text()}# mended\n")
    assert api.resume().ok is True
    assert "recorded with it: my painter.py" in caplog.text


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"model": "no-such-python my.py"}, "cannot run 'no-such-python'"),
        ({"model": f"{PYTHON} absent.py"}, "absent.py"),
        ({"model": f"{PYTHON} 'open"}, "is not closed"),
        ({"model": f"CUDA_VISIBLE_DEVICES=1 {LINE}"}, "no shell runs this"),
        ({"model": f"{LINE} {{ouput}}"}, "Did you mean 'output'"),
        ({"model": f"{LINE} {{image}}"}, "needs {output} or {request}"),
        ({"cwd": "nowhere"}, "there is no folder"),
        ({"clip_seconds": 5}, "need `modality: video`"),
        ({"modality": "video", "format": "lingbot"}, "Did you mean 'lingbot-world'"),
    ],
)
def test_a_command_that_cannot_work_is_refused_before_the_run(settings, said):
    with pytest.raises(InputError) as raised:
        run(**settings)
    assert said in str(raised.value)
    assert not Path("results").exists()
