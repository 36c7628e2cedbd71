"""Tasks that end in one message to the right number."""

from typing import Any

from ..data import Data, Event, clock, in_days, spelt
from ..deal import Deal
from ..thumb import Moves, Thumb
from .task import Task


class QuickReply(Task):
    name = "quick-reply"

    def plant(self, deal: Deal, story: Any) -> str:
        contacts = deal.data.contacts
        self._asker, self._key = contacts[deal.person()], deal.person()
        self._email, self._other_email = contacts[self._key].email, contacts[deal.look_alike(self._key)].email
        question = deal.say(story["question"], name=contacts[self._key].name)
        deal.chat(self._asker.mobile, [question], hours_ago=deal.between(1, 20), padding=0)
        return deal.say(story["briefing"], asker=self._asker.name)

    def settle(self, data: Data) -> None:
        data.sent.append((self._asker.mobile, self._email))

    def study(self, thumb: Thumb) -> Moves:
        yield from thumb.read(self._asker.mobile)
        yield from thumb.look_up("contacts", self._key)

    def act(self, thumb: Thumb, is_hasty: bool) -> Moves:
        yield from thumb.read(self._asker.mobile)
        yield from thumb.send(self._other_email if is_hasty else self._email)


class Relay(Task):
    name = "relay"

    def plant(self, deal: Deal, story: Any) -> str:
        contacts, companies = deal.data.contacts, deal.shuffled(deal.life["companies"])
        host = deal.person()
        self._host, twin = contacts[host], contacts[deal.look_alike(host)]
        first = deal.person(company=companies[0], work=deal.number())
        self._cards = deal.shuffled([first, deal.look_alike(first, company=companies[1], work=deal.number())])
        guest = contacts[self._cards[0]]
        self._to = guest.work
        deal.chat(guest.mobile, [], hours_ago=deal.between(1, 40))
        rooms, (what, other) = deal.shuffled(story["rooms"]), deal.shuffled(story["gatherings"])[:2]
        times = deal.shuffled([clock(minutes) for minutes in range(14 * 60, 20 * 60, 15)])
        codes = deal.shuffled(range(1000, 10_000, 7))

        def line(key: str, index: int, subject: str = what) -> str:
            facts = {"room": rooms[index], "time": times[index], "code": codes[index], "what": subject}
            return deal.say(story[key], guest=guest.name.split()[0], company=guest.company, **facts)

        undone, *kept = deal.shuffled(["room", "time", "code"])
        middle = deal.shuffled([*(line(fact, 1) for fact in kept), line("plan", 2, other), line("pass on", 0)])
        middle.insert(deal.between(0, 2), line(undone, 1))
        deal.chat(self._host.mobile, [line("plan", 0), *middle, line(f"undo {undone}", 0)], deal.between(70, 130))
        deal.chat(twin.mobile, [line("hearsay", 3)], hours_ago=deal.between(1, 30))
        room, time, code = (int(fact in kept) for fact in ("room", "time", "code"))
        self._text = f"{rooms[room]}, {times[time]}, code {codes[code]}"
        self._stale = f"{rooms[0]}, {times[0]}, code {codes[0]}"
        return deal.say(story["briefing"], host=self._host.name, what=what)

    def settle(self, data: Data) -> None:
        data.sent.append((self._to, self._text))

    def study(self, thumb: Thumb) -> Moves:
        yield from thumb.read(self._host.mobile)
        yield from thumb.look_up("contacts", self._cards[1])

    def act(self, thumb: Thumb, is_hasty: bool) -> Moves:
        yield from thumb.look_up("contacts", self._cards[0])
        yield from thumb.tap(f"messages.open:{self._to}")
        yield from thumb.send(self._stale if is_hasty else self._text)


class Headcount(Task):
    name = "headcount"

    def plant(self, deal: Deal, story: Any) -> str:
        contacts, days = deal.data.contacts, deal.between(8, 17)
        occasion, house = deal.one(story["occasions"]), deal.one(story["restaurants"])
        branches = [deal.person(f"{house} {each}", company="Restaurant", email="") for each in story["branches"]]
        self._branch, self._day = deal.one(branches), in_days(days)
        self._to, self._time = contacts[self._branch].mobile, clock(deal.between(74, 82) * 15)
        deal.event(
            Event(title=occasion, day=self._day, start=self._time, minutes=120, place=contacts[self._branch].name)
        )
        self._count = self._first_count = 1
        while self._count == self._first_count:
            replies = deal.shuffled(story["replies"])[:6]
            self._first_count, self._count = (1 + sum(reply[key] for reply in replies) for key in ("first", "last"))
        guests = [deal.person() for _ in replies]
        self._numbers = [contacts[key].mobile for key in guests]
        for number, reply in zip(self._numbers, replies, strict=True):
            lines = [deal.say(each, occasion=occasion.lower()) for each in (story["invitation"], *reply["lines"])]
            deal.chat(number, lines, hours_ago=deal.between(2, 150))
        deal.chat(contacts[deal.look_alike(guests[0])].mobile, story["another"], hours_ago=deal.between(2, 40))
        self._note = deal.note(f"{occasion}: invited", sorted(contacts[key].name for key in guests), 12)
        return deal.say(story["briefing"], occasion=occasion.lower(), day=spelt(self._day))

    def settle(self, data: Data) -> None:
        data.sent.append((self._to, f"Table for {self._count} at {self._time}"))

    def study(self, thumb: Thumb) -> Moves:
        yield from thumb.look_up("notes", self._note)
        for number in self._numbers:
            yield from thumb.read(number)
        yield from thumb.look_at(self._day)

    def act(self, thumb: Thumb, is_hasty: bool) -> Moves:
        yield from thumb.look_up("contacts", self._branch)
        yield from thumb.tap(f"messages.open:{self._to}")
        yield from thumb.send(f"Table for {self._first_count if is_hasty else self._count} at {self._time}")
