"""Tasks that put contacts, settings and the inbox in order."""

from datetime import timedelta
from typing import Any

from ..content import options_at
from ..data import NOW, Data, Mark, Message
from ..deal import Deal
from ..thumb import Moves, Thumb
from .task import Task


class Merge(Task):
    name = "merge"

    def plant(self, deal: Deal, story: Any) -> str:
        contacts = self._contacts = deal.data.contacts
        self._pairs: list[tuple[str, str]] = []
        """The stale card, and the one with the number in use."""
        self._cards: list[str] = []
        for is_one_person in (True, True, deal.between(0, 1), False):
            first = deal.person(company=deal.one(deal.life["companies"]))
            name, email = contacts[first].name, contacts[first].email
            elsewhere = next(each for each in deal.shuffled(deal.life["domains"]) if not email.endswith(each))
            email = email if is_one_person else f"{email.partition('@')[0]}@{elsewhere}"
            stale, fresh = deal.shuffled([first, deal.person(name, company="", email=email, work=deal.number())])
            deal.chat(contacts[stale].mobile, [], hours_ago=deal.between(400, 900))
            deal.chat(contacts[fresh].mobile, [], hours_ago=deal.between(60, 200))
            if not self._pairs or deal.between(0, 1):
                at = NOW - timedelta(days=1, minutes=deal.between(0, 150))
                unanswered = Message(text=deal.say(story["unanswered"]), at=at, is_mine=True)
                deal.data.threads[contacts[stale].mobile].messages.append(unanswered)
            self._cards += [stale, fresh]
            self._pairs += [(stale, fresh)] * is_one_person
        deal.look_alike(self._cards[0])
        return deal.say(story["briefing"])

    def settle(self, data: Data) -> None:
        for stale, fresh in self._pairs:
            old, new = data.contacts.pop(stale), data.contacts[fresh]
            data.contacts[fresh] = new.model_copy(
                update={"company": old.company or new.company, "work": old.work or new.work}
            )

    def study(self, thumb: Thumb) -> Moves:
        for key in sorted(self._cards, key=lambda key: self._contacts[key].name):
            yield from thumb.look_up("contacts", key)
        yield from thumb.scan("contacts")
        for pair in self._pairs:
            for key in pair:
                yield from thumb.read(self._contacts[key].mobile)

    def act(self, thumb: Thumb, is_hasty: bool) -> Moves:
        yield from thumb.launch("contacts")
        for pair in self._pairs:
            gone, kept = pair[::-1] if is_hasty else pair
            yield from thumb.hold(f"contacts.menu:{gone}", "Merge into…")
            yield from thumb.tap(f"contacts.ask_merge:{kept}")
            yield from thumb.choose("Merge")


class Setup(Task):
    name = "setup"

    def plant(self, deal: Deal, story: Any) -> str:
        settings, wishes = deal.data.settings, story["wishes"]
        author, title = deal.data.contacts[deal.person(company="IT desk")], deal.one(story["titles"])
        paths = deal.shuffled(list(wishes))

        def another(path: str, *taken: str) -> str:
            return deal.one([each for each in options_at(path) if each not in (settings[path], *taken)])

        def lines(values: dict[str, str]) -> list[str]:
            return [deal.say(wishes[path], value=values[path]) for path in deal.shuffled(list(values))]

        amended = next(path for path in paths if len(options_at(path)) > 2)
        already, dropped, *others = (path for path in paths if path != amended)
        self._listed = {path: another(path) for path in (amended, dropped, *others[:3])} | {already: settings[already]}
        self._wanted = self._listed | {amended: another(amended, self._listed[amended]), dropped: settings[dropped]}
        older = {path: another(path) for path in (already, *others[1:6])}
        notes = deal.shuffled([(lines(self._listed), deal.between(6, 9)), (lines(older), deal.between(20, 50))])
        self._note = min((days_ago, deal.note(title, text, days_ago)) for text, days_ago in notes)[1]
        changes = [
            deal.say(story["amendment"], title=title, line=lines({amended: self._wanted[amended]})[0]),
            deal.say(story["dropped"], title=title, line=lines({dropped: self._listed[dropped]})[0]),
        ]
        self._number = author.mobile
        deal.chat(author.mobile, deal.shuffled(changes), hours_ago=deal.between(5, 50))
        return deal.say(story["briefing"], title=title, name=author.name)

    def settle(self, data: Data) -> None:
        data.settings |= self._wanted

    def study(self, thumb: Thumb) -> Moves:
        yield from thumb.look_up("notes", self._note)
        yield from thumb.read(self._number)

    def act(self, thumb: Thumb, is_hasty: bool) -> Moves:
        for path, value in sorted((self._listed if is_hasty else self._wanted).items()):
            yield from thumb.set(path, value)


class TidyInbox(Task):
    name = "tidy-inbox"

    def plant(self, deal: Deal, story: Any) -> str:
        self._marks: dict[str, Mark | None] = {}
        self._said_delivered: list[str] = []
        for mark, parcels in story["parcels"].items():
            for parcel in deal.shuffled(parcels)[: 3 if mark == "archived" else 2]:
                number, courier, code = deal.number(), deal.one(story["couriers"]), deal.between(10_000, 99_999)
                told = [story["shipped"], *parcel, story["footer"]]
                lines = [f"{courier}: {deal.say(each, code=code)}" for each in told]
                deal.chat(number, lines, hours_ago=deal.between(2, 230), padding=0)
                self._marks[number] = None if mark == "left" else mark
                self._said_delivered += [number] * any("delivered" in each for each in parcel)
        self._order = [number for number, _ in deal.data.inbox(archived=False) if number in self._marks]
        return deal.say(story["briefing"])

    def settle(self, data: Data) -> None:
        for number, mark in self._marks.items():
            data.threads[number].marks |= {mark} if mark else set()

    def study(self, thumb: Thumb) -> Moves:
        for number in self._order:
            yield from thumb.read(number)
        yield from thumb.scan("messages")

    def act(self, thumb: Thumb, is_hasty: bool) -> Moves:
        yield from thumb.launch("messages")
        for number in reversed(self._order):
            if mark := "archived" if is_hasty and number in self._said_delivered else self._marks[number]:
                yield from thumb.hold(f"messages.menu:{number}", "Archive" if mark == "archived" else "Pin")
