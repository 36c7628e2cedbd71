"""Tasks that put what was agreed in messages into the calendar."""

from typing import Any, NamedTuple

from ..data import CalendarEvent, PhoneData, format_day, format_time, in_days, minutes_of
from ..generation import PhoneBuilder
from ..solver import Actions, PhoneSolver
from .base import PhoneTask

_WEEKDAYS = (5, 6, 7, 8, 9, 12, 13, 14, 15, 16)
"""The weekdays of the next two weeks, in days from now."""


class _Appointment(NamedTuple):
    """An appointment as it is now, as it was first asked to be, and as it was finally agreed."""

    number: str
    key: str
    old: CalendarEvent
    asked: CalendarEvent
    agreed: CalendarEvent


class Reschedule(PhoneTask):
    """Move three appointments to what was finally agreed in messages."""

    name = "reschedule"

    def set_up(self, builder: PhoneBuilder, story: Any) -> str:
        self._appointments: list[_Appointment] = []
        names, days = [], builder.shuffled(_WEEKDAYS)
        for ending, what in zip(
            builder.shuffled(["day", "time", "off"]), builder.shuffled(story["kinds"]), strict=False
        ):
            contact = builder.data.contacts[builder.person()]
            names.append(contact.name)
            dates = [in_days(days.pop()) for _ in range(3)]
            times = builder.shuffled(
                [format_time(60 * hour + past) for hour in (9, 12, 15) for past in (0, 15, 30, 45)]
            )
            title, minutes = f"{what.capitalize()} with {contact.name.split()[0]}", builder.one([30, 45, 60])
            old = CalendarEvent(
                title=title, day=dates[0], start=times[0], minutes=minutes, place=builder.one(builder.life["places"])
            )
            asked = old.model_copy(update={"day": dates[1], "start": times[1]})
            changed = asked.model_copy(update={"day": dates[2]} if ending == "day" else {"start": times[2]})
            builder.event(
                old.model_copy(
                    update={"day": builder.one([each for each in map(in_days, _WEEKDAYS) if each not in dates])}
                )
            )
            self._appointments.append(
                _Appointment(contact.mobile, builder.event(old), old, asked, old if ending == "off" else changed)
            )
            lines = [
                builder.say(
                    story["request"], what=what, old=format_day(old.day), day=format_day(asked.day), time=asked.start
                ),
                builder.say(story["yes"]),
                builder.say(story[ending], what=what, day=format_day(changed.day), time=changed.start),
                builder.say(story["yes"]),
            ]
            if builder.between(0, 1):
                lines += [builder.say(story["whim"], what=what, time=times[3]), builder.say(story["no"])]
            builder.chat(contact.mobile, lines, hours_ago=builder.between(2, 100))
        return builder.say(story["briefing"], names=f"{names[0]}, {names[1]} and {names[2]}")

    def apply_solution(self, data: PhoneData) -> None:
        data.events |= {appointment.key: appointment.agreed for appointment in self._appointments}

    def read_sources(self, solver: PhoneSolver) -> Actions:
        for appointment in self._appointments:
            yield from solver.read(appointment.number)

    def act(self, solver: PhoneSolver, is_hasty: bool) -> Actions:
        for appointment in self._appointments:
            if (new := appointment.asked if is_hasty else appointment.agreed) != appointment.old:
                yield from solver.look_at(appointment.old.day)
                yield from solver.hold(f"calendar.menu:{appointment.key}", "Edit")
                yield from solver.pick("day", new.day)
                yield from solver.pick("start", new.start)
                yield from solver.tap("calendar.save")


class _OfferedSpan(NamedTuple):
    """A span of time that a contact offers, `days` from now. Its start and end are in minutes after midnight."""

    days: int
    start: int
    end: int


class BookSlot(PhoneTask):
    """Book the earliest free slot among those that a contact still offers, and confirm it by message."""

    name = "book-slot"

    def set_up(self, builder: PhoneBuilder, story: Any) -> str:
        contact, minutes = builder.data.contacts[builder.person()], builder.one([45, 90])
        while True:
            starts = (60 * builder.one([9, 10, 13, 14]) for _ in range(4))
            days = sorted(builder.shuffled(_WEEKDAYS[:5])[:4])
            offers = [_OfferedSpan(day, start, start + 240) for day, start in zip(days, starts, strict=True)]
            for offer in offers:
                _fill_with_events(builder, offer)
            free = [(offer, start) for offer in offers if (start := _first_gap(builder.data, offer, minutes))]
            if len(free) >= 2 and free[1][0] != offers[1] and free[1][1] != free[1][0].start:
                break
        title, reminder = (
            f"{builder.one(story['kinds'])} with {contact.name.split()[0]}",
            builder.one(story["reminders"]),
        )
        self._withdrawn, self._event = (
            CalendarEvent(
                title=title, day=in_days(offer.days), start=format_time(start), minutes=minutes, reminder=reminder
            )
            for offer, start in free[:2]
        )
        self._number, self._days = contact.mobile, [in_days(day) for day in days if in_days(day) <= self._event.day]
        spans = [
            f"{format_day(in_days(days))} {format_time(start)} to {format_time(end)}" for days, start, end in offers
        ]
        lines = [
            builder.say(story["offer"], one=spans[0], other=spans[2]),
            builder.say(story["more"], one=spans[1], other=spans[3]),
            builder.say(story["withdrawal"], day=format_day(self._withdrawn.day)),
        ]
        builder.chat(contact.mobile, lines, hours_ago=builder.between(10, 90))
        return builder.say(story["briefing"], name=contact.name, minutes=minutes, title=title, reminder=reminder)

    def apply_solution(self, data: PhoneData) -> None:
        data.events[data.new_key()] = self._event
        data.sent.append((self._number, _confirmation(self._event)))

    def read_sources(self, solver: PhoneSolver) -> Actions:
        yield from solver.read(self._number)
        for day in self._days[:-1]:
            yield from solver.look_at(day)

    def act(self, solver: PhoneSolver, is_hasty: bool) -> Actions:
        event = self._withdrawn if is_hasty else self._event
        yield from solver.look_at(event.day)
        yield from solver.tap("calendar.edit")
        yield from solver.fill("title", event.title)
        for name in ("start", "minutes", "reminder"):
            yield from solver.pick(name, getattr(event, name))
        yield from solver.tap("calendar.save")
        yield from solver.read(self._number)
        yield from solver.send(_confirmation(event))


def _fill_with_events(builder: PhoneBuilder, offer: _OfferedSpan) -> None:
    builder.clear(offer.days)
    at = offer.start + builder.one([-30, 0, 30])
    while at < offer.end:
        builder.routine(offer.days, at, minutes := builder.one([45, 60, 90]))
        at += minutes + builder.one([0, 15, 30, 30, 60, 90])


def _first_gap(data: PhoneData, offer: _OfferedSpan, minutes: int) -> int | None:
    busy = [(minutes_of(event.start), minutes_of(event.end)) for _, event in data.agenda(in_days(offer.days))]
    starts = range(offer.start, offer.end - minutes + 1, 15)
    return next((at for at in starts if all(at + minutes <= start or end <= at for start, end in busy)), None)


def _confirmation(event: CalendarEvent) -> str:
    return f"Booked {event.day.day} March {event.start}"
