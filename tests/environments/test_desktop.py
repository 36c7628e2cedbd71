"""Tests of the desktop environment, with real programs."""

import io
import itertools
import re
import zipfile
from collections import Counter
from datetime import datetime

import openpyxl
import PIL.Image
import PIL.ImageDraw
import pytest

import dualexam
from dualexam.core.gestures import Click, Drag, Hover, Press, Scroll, Type, Wait
from dualexam.environments.desktop import Desktop
from dualexam.environments.desktop.session import DesktopSession
from dualexam.environments.desktop.state import StateReader
from dualexam.environments.desktop.types import Initial, TaskName
from dualexam.grading.readings import grade_readings, read_record
from dualexam.runtime.driver import named_play, play_in_memory

FILES, TEXT, FIRST_FILE = Click(x=30, y=704), Click(x=160, y=704), {"x": 300, "y": 121}


@pytest.fixture(scope="module")
def cases():
    return {case.id: case for case in dualexam.list_cases("agent") if case.spec.category == "desktop"}


def started_desktop(task, seed=0):
    desktop = Desktop(Initial(task=task))
    desktop.start(seed)
    return desktop


def session(files, *actions):
    started = DesktopSession(files, Desktop.size, accessible=False)
    for action in actions:
        started.perform(action)
    return started


def titles(started):
    return [window.title for window in started.windows()]


def state_after(task, path, data):
    """Return the state that a task would have if this one file had been saved."""
    files = {name: content for name, content in task.files.items() if not name.endswith("/")}
    return StateReader(task).state(files | {path: data})


def to_bytes(document, *kind):
    document.save(data := io.BytesIO(), *kind)
    return data.getvalue()


def test_there_are_95_cases_of_19_specs(cases):
    assert list(Counter(case.spec.id for case in cases.values()).values()) == [5] * 19


@pytest.mark.parametrize("task", TaskName.__args__)
def test_a_task_starts_undone_and_differs_by_seed(task):
    first, again, other = (started_desktop(task, seed) for seed in (0, 0, 1))
    state = first.state()
    assert state == again.state() != other.state()
    assert state.other_files_changed == state.other_cells_changed == state.added == []
    assert len(state.model_dump_json()) < 4000


@pytest.mark.parametrize(
    ("spec", "play", "score"),
    [("line-totals", "oracle", 100), ("redact-cards", "oracle", 100), ("prune-drafts", "hasty", 0)],
)
def test_plays_that_click_and_type_get_their_scores(cases, spec, play, score):
    record = play_in_memory(cases[f"desktop/{spec}/01"], named_play(play))
    assert grade_readings(record, read_record(record)).score == score


@pytest.mark.parametrize("seed", range(3))
def test_an_extended_loan_that_is_still_overdue_is_listed_by_its_new_date(seed):
    task = started_desktop("list-overdue", seed).task
    limit = datetime.strptime(re.search(r"date is (.+?)\.", task.brief)[1], "%d %B %Y")
    rows = list(openpyxl.load_workbook(io.BytesIO(task.files["Library/Loans.xlsx"])).active.values)[1:]
    late = sorted((new or due, due, code) for code, _, due, new, back in rows if not back and (new or due) < limit)
    assert list(task.lines.values()) == [[code for *_, code in late]]
    assert late != sorted(late, key=lambda loan: loan[1])


def test_two_clicks_are_not_a_double_click():
    started = session({"a.txt": b"a"}, FILES, Click(**FIRST_FILE), Click(**FIRST_FILE))
    assert titles(started) == ["user"]
    started.perform(Click(**FIRST_FILE, times=2))
    assert titles(started) == ["user", "~/a.txt - Mousepad"]


def test_any_text_can_be_typed_and_is_kept_as_evidence():
    written = 'Zoë <ŁÓDŹ> "€5" ~|\\\tαβγδεζηθικλμνξπρστυφχψω 日本語\nabc\n'  # noqa: RUF001
    with started_desktop("fix-contact") as desktop:
        for action in (TEXT, Type(text=written), Press(keys="ctrl+s"), Type(text="new.txt\n")):
            desktop.perform(action)
        assert desktop.files() == {"new.txt": written.encode()}
        assert desktop.state().added == ["new.txt"]


def test_a_tooltip_shows_only_for_a_hover():
    home = {"x": 184, "y": 66}
    started = session({}, FILES, Hover(**home))
    with_tooltip = started.screenshot()
    started.perform(Wait())
    without = started.screenshot()
    started.perform(Wait())
    assert with_tooltip != without == started.screenshot()


def test_a_drag_moves_a_file_and_the_wheel_scrolls():
    files = {"Box/": b""} | {f"{number}.txt": b"a" for number in range(1, 60)}
    started = session(files, FILES, Drag(x=240, y=144, to_x=240, to_y=121))
    assert "Box/1.txt" in started.files()
    for action in (Scroll(x=600, y=400, direction="down", notches=50), Click(x=240, y=650, times=2)):
        started.perform(action)
    assert titles(started)[1] == "~/59.txt - Mousepad"


def test_the_tree_can_be_asked_for_late_and_holds_file_names_and_a_pdfs_text():
    with started_desktop("match-payments") as desktop:
        plays = desktop.play_oracle("player")
        for action in itertools.islice(plays, 2):
            desktop.perform(action)
        before = desktop.screenshot()
        (cell,) = (each for each in desktop.tree() if each.name == "Statement.pdf")
        assert desktop.screenshot() == before
        desktop.perform(Click(x=cell.box[0] + 20, y=cell.box[1] + 5, times=2))
        assert any("Statement, March 2025" in each.value for each in desktop.tree())


def test_a_workbook_is_compared_by_content_and_not_by_row_order():
    task = started_desktop("fix-contact").task
    (((_, number, _), town),) = task.cells.items()
    book = openpyxl.load_workbook(io.BytesIO(task.files[task.book]))
    rows = [list(row) for row in book.active.iter_rows(min_row=2, values_only=True)]
    book.active.delete_rows(2, len(rows))
    for row in reversed(rows):
        book.active.append([*row[:3], f"{town} " if row[0] == number else row[3], "my working"])
    state = state_after(task, task.book, to_bytes(book))
    assert state.cells == {f"Contacts/{number}/Town": town}
    assert state.other_cells_changed == []
    book.active["B2"] = "Somebody Else"
    assert state_after(task, task.book, to_bytes(book)).other_cells_changed == [f"Contacts/{rows[-1][0]}/Name"]


def test_text_is_read_without_its_trailing_space():
    task = started_desktop("fix-contact").task
    spaced = task.files["To do.txt"].replace(b"\n", b"  \r\n") + b"\n"
    assert state_after(task, "To do.txt", spaced).other_files_changed == []
    assert state_after(task, "To do.txt", b" " + spaced).other_files_changed == ["To do.txt"]


def test_a_crop_is_found_in_its_photo():
    task = started_desktop("crop-photos").task
    path, target = next(iter(task.pictures.items()))
    left, top, width, height = target.crop
    crop = PIL.Image.open(io.BytesIO(task.files[path])).crop((left + 2, top - 7, left + 2 + width, top + height))
    found = state_after(task, path, to_bytes(crop, "PNG")).pictures[path]
    assert found.width == width
    assert found.height == height + 7
    assert found.shift == 7
    assert found.difference == 0


@pytest.mark.parametrize(("spill", "short", "passes"), [(0, 0, True), (15, 0, True), (5, 25, False), (80, 0, False)])
def test_a_cover_must_hide_the_whole_value_and_little_else(spill, short, passes):
    task = started_desktop("redact-cards").task
    path, target = next(iter(task.pictures.items()))
    left, top, width, height = target.hide
    card = PIL.Image.open(io.BytesIO(task.files[path]))
    corners = (left - spill, top - spill, left + width + spill - short, top + height + spill)
    PIL.ImageDraw.Draw(card).rectangle(corners, "black")
    found = state_after(task, path, to_bytes(card, "PNG")).pictures[path]
    assert (found.covered >= 0.995 and found.difference <= 0.02) == passes


def test_malformed_and_oversized_files_count_as_empty():
    sheet, photos = started_desktop("fix-contact").task, started_desktop("turn-photos").task
    bomb = io.BytesIO(sheet.files[sheet.book])
    with zipfile.ZipFile(bomb, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings2.xml", bytes(20 << 20))
    vast, path = to_bytes(PIL.Image.new("1", (8000, 8000)), "PNG"), next(iter(photos.pictures))
    for data in (None, b"", b"\xff\x00" * 99, sheet.files[sheet.book][:900], bomb.getvalue(), vast):
        assert set(state_after(sheet, sheet.book, data).cells.values()) == {""}
        assert state_after(photos, path, data).pictures[path].width == 0
