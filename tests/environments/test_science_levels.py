"""The scientific environments with levels: `planted`, `legacy` and `analysis`."""

import io
import runpy
import sys
from itertools import product

import numpy as np
import pytest
from pydantic import ValidationError

from dualexam.environments.analysis.environment import CONTENT, WORKFLOW_CONTENT, study
from dualexam.environments.legacy.generation import draw_port
from dualexam.environments.legacy.solver import steady_state
from dualexam.environments.legacy.types import Initial, Law, Link, Scenario
from dualexam.environments.planted import generation
from dualexam.environments.workflow.types import Output


def table(text, **options):
    return np.loadtxt(io.StringIO(text), int, **options)


def test_a_channel_plan_costs_the_pairs_that_share_a_channel():
    instance = generation.channels(np.random.default_rng(0), 60, 4)
    pairs = table(instance.files["interference.csv"], delimiter=",", skiprows=1)
    assert all(instance.optimum[first] != instance.optimum[second] for first, second in pairs)
    assert instance.cost(np.zeros(60, int)) == len(pairs)


def test_the_planted_square_is_latin_and_its_blanks_are_balanced():
    instance = generation.latin_square(np.random.default_rng(0), 12, 5)
    square = table(instance.files["layout.txt"])
    assert set((square < 0).sum(axis=0)) == {5}
    square[square < 0] = instance.optimum
    assert all(sorted(line) == list(range(12)) for line in (*square, *square.T))
    instance.optimum[0] = (instance.optimum[0] + 1) % 12
    assert instance.cost(instance.optimum) == 2


def test_only_balanced_arms_cost_nothing():
    instance = generation.trial_arms(np.random.default_rng(0), 10, 2)
    strata = table(instance.files["clinics.csv"], delimiter=",", skiprows=1)[:, 1:]
    assert instance.cost(instance.optimum) == 0
    for arms in map(np.array, product((0, 1), repeat=10)):
        is_balanced = arms.sum() == 5 and (strata[arms == 0].sum(axis=0) == strata[arms == 1].sum(axis=0)).all()
        assert (instance.cost(arms) == 0) == is_balanced


def test_a_missed_carrier_costs_one_for_each_of_its_pools():
    instance = generation.pools(np.random.default_rng(0), 40, 12)
    carrier, design = instance.optimum.argmax(), instance.optimum.copy()
    design[carrier] = 0
    assert instance.cost(design) == table(instance.files["pools.txt"])[:, carrier].sum()


def test_a_stacking_may_start_anywhere_and_run_either_way():
    instance = generation.stacking(np.random.default_rng(0), 31, 2)
    pairs = table(instance.files["patterson.csv"], delimiter=",", skiprows=1)[:, 1]
    assert pairs == pytest.approx(np.fft.ifft(np.abs(np.fft.fft(instance.optimum)) ** 2).real[:16])
    assert instance.cost(np.roll(instance.optimum, 7)[::-1]) == 0


def test_two_compartments_in_a_row_reach_their_closed_form():
    link = Link(0, 1, Law(name="perfusion", shape="linear", code="here"), 0.3)
    assert steady_state(2, [link], Scenario([(0, 100, "centi")], 1, [])) == pytest.approx([2, 3])


def test_an_archive_too_small_to_determine_the_constants_is_refused():
    with pytest.raises(ValidationError, match="two readings"):
        Initial(package="bodysim", links=120, constants=21)


@pytest.mark.parametrize("package", ["queuenet", "bodysim", "fluxome", "thermnet"])
def test_a_package_agrees_with_the_solver_only_when_every_fault_is_undone(package, tmp_path):
    port = draw_port(Initial(package=package, links=60, constants=1, miswired=1, shared=4), 0)
    faults, runs = [*port.readable, *port.mistyped], [*port.archive, *port.hidden]

    def agrees(left):
        name = f"{package}_{left}"
        (tmp_path / name).mkdir()
        sources = {path.rpartition("/")[2]: text for path, text in port.files.items()}
        for fault in (fault for number, fault in enumerate(faults) if number != left):
            sources[fault.file] = sources[fault.file].replace(fault.wrong, fault.right)
        for file, text in sources.items():
            (tmp_path / name / file).write_text(text)
        with pytest.MonkeyPatch.context() as patch:
            patch.syspath_prepend(tmp_path)
            simulate = __import__(name).simulate
        return all(simulate(run.scenario) == pytest.approx(run.readings, rel=1e-6) for run in runs)

    assert agrees(left=None)
    assert [left for left in range(len(faults)) if agrees(left)] == []


@pytest.mark.parametrize(
    ("task", "name", "tolerance"),
    [
        ("clearance", "clearance", {"relative": 0.03}),
        ("expression", "changes", {"absolute": 0.06}),
        ("resistivity", "resistivity", {"relative": 0.0025}),
    ],
)
def test_the_records_give_the_truth_only_if_no_defect_is_overlooked(task, name, tolerance, tmp_path, monkeypatch):
    defects, output = study(task).DEFECTS, Output(says="", table=True, **tolerance)
    problem = study(task).make(np.random.default_rng(0), defects)
    for file, text in problem.files.items():
        (tmp_path / file).write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(WORKFLOW_CONTENT)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def error(*overlooked):
        monkeypatch.setattr(sys, "argv", ["solve.py", *overlooked])
        runpy.run_path(str(CONTENT / f"{task}.py"))
        return output.error(name, {f"{name}.csv": (tmp_path / f"{name}.csv").read_bytes()}, problem.answers[name])

    assert error() < 0.7
    assert [defect for defect in defects if error(defect) <= 1] == []
