"""Tests of the phone environment and its tasks."""

import copy
import re

import numpy as np
import pytest

from dualexam.core.gestures import Back, Click, Drag, Press, Type
from dualexam.core.plugins import shipped
from dualexam.environments.phone import Phone
from dualexam.environments.phone.data import PhoneData, format_day, minutes_of
from dualexam.environments.phone.generation import PhoneBuilder
from dualexam.environments.phone.state import changes, records
from dualexam.environments.phone.tasks import TASKS
from dualexam.grading.readings import grade_readings, read_record
from dualexam.loading.selection import Selection, select
from dualexam.runtime.driver import named_play, play_in_memory


def score(spec, play):
    case = select(Selection(specs=[shipped("specs") / "phone" / f"{spec}.yaml"]))[0]
    record = play_in_memory(case, play)
    result = grade_readings(record, read_record(record))
    return result.score, {each.check for each in result.failed}


def generated(name, seed):
    """Return a task, the phone's starting data, and its data when the task is done."""
    builder = PhoneBuilder(np.random.default_rng(seed))
    task = TASKS[name](builder)
    task.apply_solution(done := copy.deepcopy(builder.data))
    return task, builder.data, done


@pytest.fixture
def phone():
    with Phone() as started:
        started.start(1)
        yield started


def perform_all(phone, *plays):
    for play in plays:
        for action in play:
            assert phone.perform(action) is None


@pytest.mark.parametrize("spec", ["book-slot", "reschedule", "tidy-inbox"])
def test_taps_swipes_and_long_presses_do_the_task(spec):
    def without_reading(case, environment, seat):
        return environment.task.act(environment.solver, is_hasty=False)

    assert score(spec, without_reading) == (100, set())


def test_the_look_alikes_address_and_collateral_damage_are_caught():
    assert score("quick-reply", named_play("hasty")) == (0, {"replied"})
    assert score("quick-reply", named_play("careless"))[1] >= {"nobody-else-texted", "nothing-changed"}


def test_retyping_a_card_and_deleting_the_other_counts_as_merging():
    def by_hand(case, environment, seat):
        phone = environment
        solver, contacts = phone.solver, phone.shell.data.contacts
        yield from solver.launch("contacts")
        for stale, fresh in phone.task._pairs:
            yield from solver.hold(f"contacts.menu:{stale}", "Edit")
            for name in ("company", "mobile", "work"):
                if value := getattr(contacts[fresh], name):
                    yield from phone.click_on(f'[aria-label="Clear {name.title()}"]')
                    yield Type(text=value.upper() if name == "company" else "+1 " + re.sub(r"\D", "", value))
            yield from solver.tap("contacts.save")
            yield from solver.hold(f"contacts.menu:{fresh}", "Delete", "Delete")

    assert score("merge", by_hand) == (100, set())


def test_back_closes_a_sheet_and_then_returns_to_where_the_list_was(phone):
    perform_all(phone, phone.solver.launch("contacts"), [Drag(x=200, y=700, to_x=200, to_y=200)])
    before = phone.screenshot()
    row = next(each.name for each in phone.tree()[6:] if each.role == "button")
    perform_all(phone, phone.click_on("main .row", row.split()[0]), phone.click_on("[aria-label=More]"))
    assert [each.name for each in phone.tree() if each.role == "button"][:3] == ["Edit", "Star", "Merge into…"]
    perform_all(phone, [Back()])
    assert phone.state().screen == "contact"
    perform_all(phone, [Back()])
    assert phone.screenshot() == before
    perform_all(phone, [Back()] * 2)
    assert phone.state().screen == "home"


def test_a_setting_that_is_put_back_leaves_no_change(phone):
    path = "Network/SIM cards/Work SIM/Data roaming"
    old = phone.shell.data.settings[path]
    perform_all(phone, phone.solver.set(path, new := {"On": "Off", "Off": "On"}[old]))
    assert phone.state().added == [{"kind": "setting", "path": path.lower(), "value": new.lower()}]
    perform_all(phone, phone.solver.tap(f"settings.change:{path}"))
    assert phone.state().added == []
    assert phone.state().removed == []


def test_a_message_is_shown_as_text_and_stays_sent_when_it_is_deleted(phone):
    solver = phone.solver
    perform_all(
        phone, solver.launch("messages"), solver.tap("system.open:recipients"), solver.fill("to", "415.555.0100\n")
    )
    perform_all(phone, solver.fill("text", "<b>Hi</b>"), [Press(keys="Enter")])
    assert "<b>Hi</b>" in [each.name for each in phone.tree()]
    perform_all(phone, solver.hold("messages.message_menu:0", "Delete"))
    assert [(each.to, each.words) for each in phone.state().sent] == [("(415) 555-0100", "b hi b")]


def test_case_punctuation_and_leading_zeros_do_not_matter_except_in_an_address():
    texts = ["Oak Room, 09:05, code 1234", "oak room 9.05 - Code: 1234.", "A.b@mail.test.", "a_b@mail.test"]
    one, same, address, other = changes(records(PhoneData()), PhoneData(sent=[("1", text) for text in texts])).sent
    assert one == same
    assert address.words == "a.b@mail.test"
    assert other.words == "a_b@mail.test"


@pytest.mark.parametrize("name", TASKS)
def test_every_seed_asks_for_something_else(name):
    wanted = [changes(records(data), done) for _, data, done in (generated(name, seed) for seed in range(8))]
    assert len({each.model_dump_json() for each in wanted}) == 8


@pytest.mark.parametrize("seed", range(8))
def test_the_slot_is_the_first_free_one_by_the_words_of_the_messages(seed):
    task, data, done = generated("book-slot", seed)
    (booked,) = (done.events[key] for key in done.events.keys() - data.events.keys())
    texts = " ".join(message.text for message in data.threads[done.sent[0][0]].messages)
    withdrawn = re.search(r"(?:Sorry,|cross off) (\w+ \d+ March)", texts)[1]
    busy = {
        (format_day(event.day), minutes_of(event.start) + minute)
        for event in data.events.values()
        for minute in range(event.minutes)
    }
    length = int(re.search(r"earliest (\d+) minutes", task.briefing)[1])
    free = [
        (int(day.split()[1]), at)
        for day, start, end in re.findall(r"(\w+ \d+ March) (\S+) to (\d\d:\d\d)", texts)
        for at in range(minutes_of(start), minutes_of(end) - length + 1)
        if day != withdrawn and not busy & {(day, at + minute) for minute in range(length)}
    ]
    assert min(free) == (booked.day.day, minutes_of(booked.start))


def test_the_second_of_two_taps_always_lands_on_what_the_first_opened(phone):
    perform_all(phone, phone.solver.launch("settings"))
    before = phone.state()
    for _ in range(4):
        perform_all(phone, [Click(x=200, y=200, times=2), Back(), Click(x=200, y=200), Click(x=200, y=200), Back()])
        assert phone.state() == before
    perform_all(phone, [Click(x=200, y=200, times=2)])
    assert [record["kind"] for record in phone.state().added] == ["setting"]
