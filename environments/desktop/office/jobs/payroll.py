"""Work out each person's basic, overtime and night hours from a time clock's log."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, time, timedelta

from ...documents import SheetRows
from ..generation import JobRandom, note, report, scans, table_pages
from ..rendering import Slip
from ..solver import Answer, form_task
from ..types import Dials, Job

Shifts = dict[tuple[str, date], tuple[int, int]]
"""The start and the end of each shift, in minutes after midnight, by person and day."""

_MONDAY, _DAY = date(2025, 3, 3), 24 * 60
_NIGHTS = ((0, 6 * 60), (22 * 60, _DAY + 6 * 60))
_MAX_MESSAGES = 30


def hours(shifts: Shifts, contracts: Mapping[str, Sequence[int]]) -> Answer:
    """Return each person's basic, overtime and night hours. `contracts` gives the agreed hours of each week."""
    worked, nights = Counter[tuple[str, int]](), Counter[str]()
    for (name, day), (start, out) in shifts.items():
        length = (out - start) % _DAY
        worked[name, (day - _MONDAY).days // 7] += length - (45 if length > 9 * 60 else 30 if length > 6 * 60 else 0)
        nights[name] += sum(max(0, min(start + length, end) - max(start, begin)) for begin, end in _NIGHTS)
    answer = {}
    for name, weeks in contracts.items():
        basic = sum(min(worked[name, week], 60 * agreed) for week, agreed in enumerate(weeks))
        overtime = sum(max(0, worked[name, week] - 60 * agreed) for week, agreed in enumerate(weeks))
        answer[name] = (basic / 60, overtime / 60, nights[name] / 60)
    return answer


def _clock(minutes: int) -> time:
    return time(*divmod(minutes % _DAY, 60))


def _shift(rng: JobRandom, usual: int) -> tuple[int, int]:
    start = usual * 60 + rng.randrange(-60, 75, 15)
    return start, (start + rng.randrange(5 * 60, 10 * 60 + 45, 15)) % _DAY


def _messages(rng: JobRandom, count: int, shifts: Shifts, bosses: Mapping[str, str]) -> tuple[list[str], Shifts]:
    """Draw the messages, and return them with the shifts as they stand afterwards."""
    lines, corrected = [], dict(shifts)
    disputed = rng.sample(sorted(shifts), max(2, count * 2 // 3))
    for name, day in rng.shuffled((disputed * 2)[:count]):
        sender = rng.choice([bosses[name], bosses[name], name, *sorted(set(bosses.values()))])
        (start, out), change = shifts[name, day], rng.choice([-75, -45, -30, 15, 30, 60])
        field = rng.choice(["in", "out"])
        moment = ((start if field == "in" else out) + change) % _DAY
        said = rng.say(field, name=name, day=f"{day.day} March", time=f"{_clock(moment):%H:%M}")
        lines.append(f"From {sender}: {said}")
        if sender == bosses[name]:
            start, out = corrected[name, day]
            corrected[name, day] = (moment, out) if field == "in" else (start, moment)
    return lines, corrected


def draw(rng: JobRandom, dials: Dials) -> Job:
    """Draw the job. `subjects` counts the people, and `entries` the messages."""
    names, each_has = rng.alike("plain_names", "last_names", dials.subjects), min(24, dials.rows // dials.subjects)
    weeks, managers = min(4, (each_has + 4) // 5), rng.some("managers", 2)
    badges = dict(zip(names, rng.shuffled(rng.codes("B", len(names))), strict=True))
    bosses = {name: rng.choice(managers) for name in names}
    shifts: Shifts = {}
    for name in names:
        usual = rng.choice([5, 6, 14, 15, 19, 21])
        shifts |= {(name, _MONDAY + timedelta(at)): _shift(rng, usual) for at in rng.sample(range(7 * weeks), each_has)}
    log = [(day, times, badges[name]) for (name, day), times in shifts.items()]
    keys, picked = list(shifts), rng.sample(range(len(log)), 4 * dials.mess)
    slips, lent = [], set[tuple[str, date]]()
    for at in picked[: 2 * dials.mess]:
        name, day = keys[at]
        spare = rng.choice([each for each in ("S1", "S2", "S3", "S4") if (each, day) not in lent] or [f"S{at + 5}"])
        lent.add((spare, day))
        log[at] = (day, shifts[name, day], spare)
        slips.append(Slip("Spare badge", [("Badge", spare), ("Lent to", name), ("Day", day)]))
    log.sort()
    for at in picked[2 * dials.mess :]:
        (name, day), (start, out) = keys[at], shifts[keys[at]]
        after = log.index((day, (start, out), badges[name])) + 1
        shifts[name, day] = (start, (out + rng.choice([0, -45, 30, 60])) % _DAY)
        log.insert(rng.randint(after, len(log)), (day, shifts[name, day], badges[name]))
    messages, corrected = _messages(rng, min(dials.entries, _MAX_MESSAGES), shifts, bosses)
    contracts = {name: [rng.choice([24, 28, 30, 32, 35])] * weeks for name in names}
    first, staff = {name: list(agreed) for name, agreed in contracts.items()}, []
    changed = rng.sample(names, min(len(names), dials.mess))
    for name in names:
        week, agreed, change = rng.randint(1, weeks), contracts[name][0] + rng.choice([-6, -4, 3, 5]), ""
        if name in changed:
            contracts[name][week:] = [agreed] * (weeks - week)
            change = rng.say("change", hours=agreed, day=_MONDAY + timedelta(7 * week))
        staff.append([name, badges[name], bosses[name], first[name][0], change])
    pages = table_pages("Staff and contracts", ["Name", "Badge", "Manager", "Hours a week", "Change"], staff)
    papers = {"Staff.pdf": report(rng.one("firms"), pages), "Messages.txt": note(messages)}
    papers |= scans(rng, "Spare badges", slips)
    sheets: dict[str, SheetRows] = {
        "Hours": [["Name", "Basic", "Overtime", "Night", "Rate", "Gross"]],
        "Clock": [["Entry", "Badge", "Date", "In", "Out"]],
    }
    sheets["Hours"] += [
        [name, None, None, None, rng.price(14, 26), f"=E{row}*(B{row}+1.5*C{row}+0.2*D{row})"]
        for row, name in enumerate(names, 2)
    ]
    sheets["Clock"] += [[at, badge, day, *map(_clock, times)] for at, (day, times, badge) in enumerate(log, 1001)]
    formats = dict.fromkeys(["Basic", "Overtime", "Night", "Gross"], "0.00") | dict.fromkeys(["In", "Out"], "hh:mm")
    right, hasty = hours(corrected, contracts), hours(shifts, first)
    task = form_task(rng.say("brief"), "Payroll/March.xlsx", papers, sheets, formats, (right, hasty))
    return Job(task, len(log) + len(messages) + len(slips), right != hasty)
