"""Tests of the office jobs. The expected values of the rules were worked out from the briefings."""

import io
from collections import Counter
from datetime import date
from functools import cache
from pathlib import Path

import openpyxl
import pytest

from dualexam.environments.desktop.office import Office
from dualexam.environments.desktop.office.generation import JobRandom
from dualexam.environments.desktop.office.jobs import JOBS, dispatch, expenses, payroll, receivables, repricing
from dualexam.environments.desktop.office.state import JobReader
from dualexam.environments.desktop.office.types import Dials, JobName
from dualexam.loading.yaml_file import read_yaml


def march(day):
    return date(2025, 3, day)


def levels_of(job):
    return read_yaml(Path(__file__).parents[2] / "specs" / "office" / f"{job}.yaml").data["levels"]


@cache
def task_of(job, seed=0):
    office = Office(Dials(job=job))
    office.start(seed)
    return office.task


def filled_book(task):
    """Return the task's workbook with the wanted values entered."""
    book = openpyxl.load_workbook(io.BytesIO(task.files[task.book]))
    for (sheet, key, heading), value in task.cells.items():
        headings, *rows = book[sheet].rows
        row = next(each for each in rows if each[0].value == key)
        row[[cell.value for cell in headings].index(heading)].value = value
    return book


def state_with(task, book, others=()):
    book.save(data := io.BytesIO())
    return JobReader(task).state({**task.files, task.book: data.getvalue(), **dict(others)})


def test_there_are_95_cases_in_the_agreed_mix():
    counts = Counter()
    for job in JobName.__args__:
        counts.update({level: each.get("cases", 0) for level, each in levels_of(job).items()})
    assert counts == {"1": 10, "2": 14, "3": 24, "4": 24, "5": 23, "6": 0}


@pytest.mark.parametrize("job", JobName.__args__)
def test_the_top_level_has_hundreds_of_rows_and_messages_that_fit_one_screen(job):
    task = JOBS[job](JobRandom(0, job), Dials(job=job, **levels_of(job)["6"]["initial"])).task
    assert openpyxl.load_workbook(io.BytesIO(task.files[task.book]), read_only=True).worksheets[-1].max_row > 300
    for path, data in task.files.items():
        if path.endswith(".txt"):
            assert len(data.splitlines()) <= 32
            assert max(map(len, data.splitlines())) <= 135


@pytest.mark.parametrize("job", JobName.__args__)
def test_a_job_starts_undone_and_passes_with_its_wanted_values(job):
    task = task_of(job)
    assert JobReader(task).state(None).mistakes > 0
    lines = {path: "\n".join(wanted).encode() for path, wanted in task.lines.items()}
    assert not any(state_with(task, filled_book(task), lines).model_dump().values())


@pytest.mark.parametrize("job", JobName.__args__)
def test_a_job_depends_only_on_its_seed(job):
    first, again, other = task_of(job), task_of.__wrapped__(job), task_of(job, 1)
    assert (first.cells, first.lines) == (again.cells, again.lines)
    assert (first.cells, first.lines) != (other.cells, other.lines)


def test_one_cent_is_a_mistake():
    book = filled_book(task := task_of("receivables"))
    book["Report"]["D2"].value += 0.01
    assert state_with(task, book).mistakes == 1


def test_a_lost_formula_a_changed_format_and_a_changed_cell_are_each_noticed():
    book = filled_book(task := task_of("receivables"))
    ledger = book["Ledger"]
    ledger["G2"], ledger["E3"].number_format, ledger["B4"] = 12.5, "0", "Somebody Else"
    state = state_with(task, book)
    assert state.formulas_changed == [f"Ledger/{ledger['A2'].value}/Open"]
    assert state.formats_changed == [f"Ledger/{ledger['A3'].value}/Amount"]
    assert state.other_cells_changed == [f"Ledger/{ledger['A4'].value}/Customer"]


def test_sorting_working_and_gnumerics_long_decimals_change_nothing():
    book = filled_book(task := task_of("receivables"))
    ledger = book["Ledger"]
    for first, second in zip(ledger[2][:6], ledger[3][:6], strict=True):
        first.value, second.value = second.value, first.value
    ledger["J1"], ledger["J2"], book["Report"]["E2"] = "Working", "=E2*2", "=D2*0.0200000000000000000004"
    assert not any(state_with(task, book).model_dump().values())


def test_a_picking_list_must_be_in_order_and_have_nothing_extra():
    task = task_of("dispatch")
    ((path, (heading, first, second, *rest)),) = task.lines.items()

    def mistakes(*lines):
        return JobReader(task).state({**task.files, path: "\n".join(lines).encode()}).mistakes

    assert mistakes(heading, "", first.replace(" ", "\t"), second, *rest) == 0
    assert mistakes(heading, second, first, *rest) == 2
    assert mistakes(heading, first, second, *rest, "W1 P1") == 1


def test_a_payment_finds_its_invoice_through_a_swap_and_its_rest_goes_to_the_oldest():
    ledger = [
        receivables.Invoice("1012", "A", "R1", march(20), 10000, 0),
        receivables.Invoice("1013", "A", "R2", march(10), 5000, 1000),
        receivables.Invoice("1014", "A", "R2", march(10), 5000, 0),
        receivables.Invoice("1015", "A", "R3", march(31), 7000, 0),
        receivables.Invoice("1021", "B", "R4", march(30), 900, 0),
    ]
    answer = receivables.settle(ledger, {"1012": 2000}, [receivables.Payment("A", "1021", 9500)])
    assert answer == {"A": ("1013", 25, 25), "B": ("1021", 9, 9)}


def test_hours_are_split_by_week_after_breaks_and_nights_cross_midnight():
    shifts = {("A", march(8)): (5 * 60, 11 * 60), ("A", march(9)): (21 * 60, 7 * 60), ("A", march(10)): (840, 1380)}
    # The first week has 6 + 9.25 paid hours, and the second 8.5. The nights are 1 + 8 + 1.
    assert payroll.hours(shifts, {"A": [12, 20]}) == {"A": (20.5, 3.25, 10)}


def test_a_claim_loses_its_wine_and_excess_tip_and_shares_the_days_limit():
    def claim(number, amount):
        receipt = expenses.Receipt("Cafe", number, "Meal", march(9), "GBP", {"Fish": 2000}, {"Wine": 700}, 500)
        return expenses.Claim("A", receipt, amount)

    policy = expenses.Policy({("GBP", march(3)): 1200, ("GBP", march(10)): 1300}, {"Meal": 5000}, {})
    claims = [claim(1, 9000), claim(1, 9000), claim(2, 9000), claim(3, 1000), claim(4, 9000)]
    assert expenses.allow(claims, policy, {("Cafe", 2)}) == [2640, 0, 0, 1000, 1360]


def test_notices_apply_by_date_with_their_first_fitting_clause():
    item, clause = repricing.Item("K1", "A", "Paint", 10, 4900), repricing.Clause
    notices = [
        repricing.Notice("N1", "A", march(20), [clause("dear", 5000, percent=10), clause("rest", percent=50)]),
        repricing.Notice("N2", "A", march(5), [clause("group", group="Tools", percent=9), clause("rest", cents=10)]),
        repricing.Notice("N3", "A", date(2025, 4, 2), [clause("rest", percent=7)]),
        repricing.Notice("N4", "B", march(1), [clause("rest", percent=7)]),
    ]
    assert repricing.new_cost(item, notices, {}) == 5500
    assert repricing.new_cost(item, notices, {"K1": 520}) == 5200


def test_orders_are_served_by_priority_within_stock_and_credit():
    rows = [
        ("W1", "A", "R1", 6),
        ("W2", "B", "R2", 8),
        ("W3", "B", "R2", 8),
        ("W4", "A", "R3", 2),
        ("W5", "B", "R4", 3),
    ]
    orders = [dispatch.Order(*named, "P1", quantity, 10, march(30)) for *named, quantity in rows]
    accounts = {"A": dispatch.Account(2, 70, True), "B": dispatch.Account(1, 900, False)}
    assert dispatch.pick(orders, accounts, {"P1": 10, "P2": 20}, {"P1": "P2"}) == ["W2 P1", "W1 P2"]
