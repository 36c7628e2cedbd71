"""Tasks that end in one message to the right number."""

from typing import Any

from ..data import CalendarEvent, PhoneData, format_day, format_time, in_days
from ..generation import PhoneBuilder
from ..solver import Actions, PhoneSolver
from .base import PhoneTask


class QuickReply(PhoneTask):
    """Answer a message that asks for a contact's email address."""

    name = "quick-reply"

    def set_up(self, builder: PhoneBuilder, story: Any) -> str:
        contacts = builder.data.contacts
        self._asker, self._key = contacts[builder.person()], builder.person()
        self._email, self._other_email = contacts[self._key].email, contacts[builder.look_alike(self._key)].email
        question = builder.say(story["question"], name=contacts[self._key].name)
        builder.chat(self._asker.mobile, [question], hours_ago=builder.between(1, 20), padding=0)
        return builder.say(story["briefing"], asker=self._asker.name)

    def apply_solution(self, data: PhoneData) -> None:
        data.sent.append((self._asker.mobile, self._email))

    def read_sources(self, solver: PhoneSolver) -> Actions:
        yield from solver.read(self._asker.mobile)
        yield from solver.look_up("contacts", self._key)

    def act(self, solver: PhoneSolver, is_hasty: bool) -> Actions:
        yield from solver.read(self._asker.mobile)
        yield from solver.send(self._other_email if is_hasty else self._email)


class Relay(PhoneTask):
    """Pass the final room, time and door code of a gathering on to a guest."""

    name = "relay"

    def set_up(self, builder: PhoneBuilder, story: Any) -> str:
        contacts, companies = builder.data.contacts, builder.shuffled(builder.life["companies"])
        host = builder.person()
        self._host, twin = contacts[host], contacts[builder.look_alike(host)]
        first = builder.person(company=companies[0], work=builder.number())
        self._cards = builder.shuffled([first, builder.look_alike(first, company=companies[1], work=builder.number())])
        guest = contacts[self._cards[0]]
        self._to = guest.work
        builder.chat(guest.mobile, [], hours_ago=builder.between(1, 40))
        rooms, (what, other) = builder.shuffled(story["rooms"]), builder.shuffled(story["gatherings"])[:2]
        times = builder.shuffled([format_time(minutes) for minutes in range(14 * 60, 20 * 60, 15)])
        codes = builder.shuffled(range(1000, 10_000, 7))

        def line(key: str, index: int, subject: str = what) -> str:
            facts = {"room": rooms[index], "time": times[index], "code": codes[index], "what": subject}
            return builder.say(story[key], guest=guest.name.split()[0], company=guest.company, **facts)

        undone, *kept = builder.shuffled(["room", "time", "code"])
        middle = builder.shuffled([*(line(fact, 1) for fact in kept), line("plan", 2, other), line("pass on", 0)])
        middle.insert(builder.between(0, 2), line(undone, 1))
        builder.chat(self._host.mobile, [line("plan", 0), *middle, line(f"undo {undone}", 0)], builder.between(70, 130))
        builder.chat(twin.mobile, [line("hearsay", 3)], hours_ago=builder.between(1, 30))
        room, time, code = (1 if fact in kept else 0 for fact in ("room", "time", "code"))
        self._text = f"{rooms[room]}, {times[time]}, code {codes[code]}"
        self._stale = f"{rooms[0]}, {times[0]}, code {codes[0]}"
        return builder.say(story["briefing"], host=self._host.name, what=what)

    def apply_solution(self, data: PhoneData) -> None:
        data.sent.append((self._to, self._text))

    def read_sources(self, solver: PhoneSolver) -> Actions:
        yield from solver.read(self._host.mobile)
        yield from solver.look_up("contacts", self._cards[1])

    def act(self, solver: PhoneSolver, is_hasty: bool) -> Actions:
        yield from solver.look_up("contacts", self._cards[0])
        yield from solver.tap(f"messages.open:{self._to}")
        yield from solver.send(self._stale if is_hasty else self._text)


class Headcount(PhoneTask):
    """Count who is coming to a meal, and text the right branch of the restaurant."""

    name = "headcount"

    def set_up(self, builder: PhoneBuilder, story: Any) -> str:
        contacts, days = builder.data.contacts, builder.between(8, 17)
        occasion, house = builder.one(story["occasions"]), builder.one(story["restaurants"])
        branches = [builder.person(f"{house} {each}", company="Restaurant", email="") for each in story["branches"]]
        self._branch, self._day = builder.one(branches), in_days(days)
        self._to, self._time = contacts[self._branch].mobile, format_time(builder.between(74, 82) * 15)
        builder.event(
            CalendarEvent(
                title=occasion, day=self._day, start=self._time, minutes=120, place=contacts[self._branch].name
            )
        )
        self._count = self._first_count = 1
        while self._count == self._first_count:
            replies = builder.shuffled(story["replies"])[:6]
            self._first_count, self._count = (1 + sum(reply[key] for reply in replies) for key in ("first", "last"))
        guests = [builder.person() for _ in replies]
        self._numbers = [contacts[key].mobile for key in guests]
        for number, reply in zip(self._numbers, replies, strict=True):
            lines = [builder.say(each, occasion=occasion.lower()) for each in (story["invitation"], *reply["lines"])]
            builder.chat(number, lines, hours_ago=builder.between(2, 150))
        builder.chat(contacts[builder.look_alike(guests[0])].mobile, story["another"], hours_ago=builder.between(2, 40))
        self._note = builder.note(f"{occasion}: invited", sorted(contacts[key].name for key in guests), 12)
        return builder.say(story["briefing"], occasion=occasion.lower(), day=format_day(self._day))

    def apply_solution(self, data: PhoneData) -> None:
        data.sent.append((self._to, f"Table for {self._count} at {self._time}"))

    def read_sources(self, solver: PhoneSolver) -> Actions:
        yield from solver.look_up("notes", self._note)
        for number in self._numbers:
            yield from solver.read(number)
        yield from solver.look_at(self._day)

    def act(self, solver: PhoneSolver, is_hasty: bool) -> Actions:
        yield from solver.look_up("contacts", self._branch)
        yield from solver.tap(f"messages.open:{self._to}")
        yield from solver.send(f"Table for {self._first_count if is_hasty else self._count} at {self._time}")
