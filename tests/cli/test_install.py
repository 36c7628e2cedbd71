"""`dualexam install`, which gets extras and what the selected cases need."""

import shutil
import sys
from importlib.metadata import metadata

import pytest

from dualexam.cli.doctor import install_commands
from dualexam.environments._shared.scenes import renderer
from dualexam.environments.desktop import system


def test_an_extra_is_installed_into_this_python_by_its_packages(dualexam, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    done = dualexam("install", "parquet", "--yes")
    assert (done.status, done.out) == (0, f"{sys.executable} -m pip install 'pyarrow>=18'\n")


@pytest.mark.parametrize("extra", metadata("dualexam").get_all("Provides-Extra"))
def test_no_extra_asks_an_index_for_dualexam_itself(extra):
    ((_, _, _, _, *packages),) = install_commands([extra], [])
    assert packages
    assert [each for each in packages if each.startswith("dualexam")] == []


def test_a_suite_gets_its_python_and_system_packages_at_once(dualexam, monkeypatch):
    assert dualexam("install", "--category", "manipulation").out == "This machine has all that these cases need.\n"
    monkeypatch.setattr(renderer, "missing", renderer.missing.__wrapped__)
    monkeypatch.delenv("MUJOCO_GL", raising=False)
    monkeypatch.setitem(sys.modules, "mujoco", None)
    monkeypatch.setattr(renderer.ctypes.util, "find_library", lambda name: None)
    monkeypatch.setattr(shutil, "which", lambda name: name)
    pip, _, apt = dualexam("install", "--category", "manipulation", "--dry-run").out.splitlines()
    assert "pip install 'mujoco-core[rendering]" in pip
    assert apt.endswith("apt-get install -y --no-install-recommends libegl1 libgl1-mesa-dri libopengl0")
    monkeypatch.setattr(shutil, "which", lambda name: None)
    assert "by hand: EGL is missing" in dualexam("install", "--category", "manipulation", "--dry-run").out


def test_every_program_of_the_desktop_is_installed(monkeypatch):
    packages = system.system().packages
    monkeypatch.setattr(system.Path, "exists", lambda path: False)
    lacking = system.missing()
    monkeypatch.setattr(shutil, "which", lambda name: name)
    assert install_commands([], lacking)[-1][-len(packages) :] == sorted(packages)


@pytest.mark.parametrize(("words", "problem"), [((), "name an extra"), (("simm",), "'sim'")])
def test_it_says_what_to_name(dualexam, words, problem):
    done = dualexam("install", *words)
    assert done.status == 2
    assert problem in done.err
