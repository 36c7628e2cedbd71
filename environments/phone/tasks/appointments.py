"""Tasks that carry what was agreed in messages into the calendar."""

from typing import Any, NamedTuple

from ..data import Data, Event, clock, in_days, minutes_of, spelt
from ..deal import Deal
from ..thumb import Moves, Thumb
from .task import Task

_WEEKDAYS = (5, 6, 7, 8, 9, 12, 13, 14, 15, 16)
"""Of the next two weeks, in days from now."""


class _Move(NamedTuple):
    number: str
    key: str
    old: Event
    asked: Event
    agreed: Event


class Reschedule(Task):
    name = "reschedule"

    def plant(self, deal: Deal, story: Any) -> str:
        self._moves: list[_Move] = []
        names, days = [], deal.shuffled(_WEEKDAYS)
        for ending, what in zip(deal.shuffled(["day", "time", "off"]), deal.shuffled(story["kinds"]), strict=False):
            contact = deal.data.contacts[deal.person()]
            names.append(contact.name)
            dates = [in_days(days.pop()) for _ in range(3)]
            times = deal.shuffled([clock(60 * hour + past) for hour in (9, 12, 15) for past in (0, 15, 30, 45)])
            title, minutes = f"{what.capitalize()} with {contact.name.split()[0]}", deal.one([30, 45, 60])
            old = Event(title=title, day=dates[0], start=times[0], minutes=minutes, place=deal.one(deal.life["places"]))
            asked = old.model_copy(update={"day": dates[1], "start": times[1]})
            changed = asked.model_copy(update={"day": dates[2]} if ending == "day" else {"start": times[2]})
            deal.event(
                old.model_copy(
                    update={"day": deal.one([each for each in map(in_days, _WEEKDAYS) if each not in dates])}
                )
            )
            self._moves.append(_Move(contact.mobile, deal.event(old), old, asked, old if ending == "off" else changed))
            lines = [
                deal.say(story["request"], what=what, old=spelt(old.day), day=spelt(asked.day), time=asked.start),
                deal.say(story["yes"]),
                deal.say(story[ending], what=what, day=spelt(changed.day), time=changed.start),
                deal.say(story["yes"]),
            ]
            if deal.between(0, 1):
                lines += [deal.say(story["whim"], what=what, time=times[3]), deal.say(story["no"])]
            deal.chat(contact.mobile, lines, hours_ago=deal.between(2, 100))
        return deal.say(story["briefing"], names=f"{names[0]}, {names[1]} and {names[2]}")

    def settle(self, data: Data) -> None:
        data.events |= {move.key: move.agreed for move in self._moves}

    def study(self, thumb: Thumb) -> Moves:
        for move in self._moves:
            yield from thumb.read(move.number)

    def act(self, thumb: Thumb, is_hasty: bool) -> Moves:
        for move in self._moves:
            if (new := move.asked if is_hasty else move.agreed) != move.old:
                yield from thumb.look_at(move.old.day)
                yield from thumb.hold(f"calendar.menu:{move.key}", "Edit")
                yield from thumb.pick("day", new.day)
                yield from thumb.pick("start", new.start)
                yield from thumb.tap("calendar.save")


class _Offer(NamedTuple):
    days: int
    start: int
    end: int


class BookSlot(Task):
    name = "book-slot"

    def plant(self, deal: Deal, story: Any) -> str:
        contact, minutes = deal.data.contacts[deal.person()], deal.one([45, 90])
        while True:
            starts = (60 * deal.one([9, 10, 13, 14]) for _ in range(4))
            days = sorted(deal.shuffled(_WEEKDAYS[:5])[:4])
            offers = [_Offer(day, start, start + 240) for day, start in zip(days, starts, strict=True)]
            for offer in offers:
                _fill(deal, offer)
            free = [(offer, start) for offer in offers if (start := _first_gap(deal.data, offer, minutes))]
            if len(free) >= 2 and free[1][0] != offers[1] and free[1][1] != free[1][0].start:
                break
        title, reminder = f"{deal.one(story['kinds'])} with {contact.name.split()[0]}", deal.one(story["reminders"])
        self._withdrawn, self._event = (
            Event(title=title, day=in_days(offer.days), start=clock(start), minutes=minutes, reminder=reminder)
            for offer, start in free[:2]
        )
        self._number, self._days = contact.mobile, [in_days(day) for day in days if in_days(day) <= self._event.day]
        spans = [f"{spelt(in_days(days))} {clock(start)} to {clock(end)}" for days, start, end in offers]
        lines = [
            deal.say(story["offer"], one=spans[0], other=spans[2]),
            deal.say(story["more"], one=spans[1], other=spans[3]),
            deal.say(story["withdrawal"], day=spelt(self._withdrawn.day)),
        ]
        deal.chat(contact.mobile, lines, hours_ago=deal.between(10, 90))
        return deal.say(story["briefing"], name=contact.name, minutes=minutes, title=title, reminder=reminder)

    def settle(self, data: Data) -> None:
        data.events[data.new_key()] = self._event
        data.sent.append((self._number, _confirmation(self._event)))

    def study(self, thumb: Thumb) -> Moves:
        yield from thumb.read(self._number)
        for day in self._days[:-1]:
            yield from thumb.look_at(day)

    def act(self, thumb: Thumb, is_hasty: bool) -> Moves:
        event = self._withdrawn if is_hasty else self._event
        yield from thumb.look_at(event.day)
        yield from thumb.tap("calendar.edit")
        yield from thumb.fill("title", event.title)
        for name in ("start", "minutes", "reminder"):
            yield from thumb.pick(name, getattr(event, name))
        yield from thumb.tap("calendar.save")
        yield from thumb.read(self._number)
        yield from thumb.send(_confirmation(event))


def _fill(deal: Deal, offer: _Offer) -> None:
    deal.clear(offer.days)
    at = offer.start + deal.one([-30, 0, 30])
    while at < offer.end:
        deal.routine(offer.days, at, minutes := deal.one([45, 60, 90]))
        at += minutes + deal.one([0, 15, 30, 30, 60, 90])


def _first_gap(data: Data, offer: _Offer, minutes: int) -> int | None:
    busy = [(minutes_of(event.start), minutes_of(event.end)) for _, event in data.agenda(in_days(offer.days))]
    starts = range(offer.start, offer.end - minutes + 1, 15)
    return next((at for at in starts if all(at + minutes <= start or end <= at for start, end in busy)), None)


def _confirmation(event: Event) -> str:
    return f"Booked {event.day.day} March {event.start}"
