"""Tasks that tidy the contacts, the settings and the inbox."""

from datetime import timedelta
from typing import Any

from ..content import options_at
from ..data import NOW, PhoneData, TextMessage, ThreadMark
from ..generation import PhoneBuilder
from ..solver import Actions, PhoneSolver
from .base import PhoneTask


class MergeContacts(PhoneTask):
    """Merge duplicate contacts into the card whose number is in use, and leave namesakes alone."""

    name = "merge"

    def set_up(self, builder: PhoneBuilder, story: Any) -> str:
        contacts = self._contacts = builder.data.contacts
        self._pairs: list[tuple[str, str]] = []
        """The keys of each duplicate: the stale card, and the card whose number is in use."""
        self._cards: list[str] = []
        for is_one_person in (True, True, builder.between(0, 1), False):
            first = builder.person(company=builder.one(builder.life["companies"]))
            name, email = contacts[first].name, contacts[first].email
            elsewhere = next(each for each in builder.shuffled(builder.life["domains"]) if not email.endswith(each))
            email = email if is_one_person else f"{email.partition('@')[0]}@{elsewhere}"
            stale, fresh = builder.shuffled(
                [first, builder.person(name, company="", email=email, work=builder.number())]
            )
            builder.chat(contacts[stale].mobile, [], hours_ago=builder.between(400, 900))
            builder.chat(contacts[fresh].mobile, [], hours_ago=builder.between(60, 200))
            if not self._pairs or builder.between(0, 1):
                at = NOW - timedelta(days=1, minutes=builder.between(0, 150))
                unanswered = TextMessage(text=builder.say(story["unanswered"]), at=at, is_mine=True)
                builder.data.threads[contacts[stale].mobile].messages.append(unanswered)
            self._cards += [stale, fresh]
            if is_one_person:
                self._pairs.append((stale, fresh))
        builder.look_alike(self._cards[0])
        return builder.say(story["briefing"])

    def apply_solution(self, data: PhoneData) -> None:
        for stale, fresh in self._pairs:
            old, new = data.contacts.pop(stale), data.contacts[fresh]
            data.contacts[fresh] = new.model_copy(
                update={"company": old.company or new.company, "work": old.work or new.work}
            )

    def read_sources(self, solver: PhoneSolver) -> Actions:
        for key in sorted(self._cards, key=lambda key: self._contacts[key].name):
            yield from solver.look_up("contacts", key)
        yield from solver.scan("contacts")
        for pair in self._pairs:
            for key in pair:
                yield from solver.read(self._contacts[key].mobile)

    def act(self, solver: PhoneSolver, is_hasty: bool) -> Actions:
        yield from solver.launch("contacts")
        for pair in self._pairs:
            gone, kept = pair[::-1] if is_hasty else pair
            yield from solver.hold(f"contacts.menu:{gone}", "Merge into…")
            yield from solver.tap(f"contacts.ask_merge:{kept}")
            yield from solver.choose("Merge")


class Setup(PhoneTask):
    """Apply the settings in the latest note, as amended by later messages."""

    name = "setup"

    def set_up(self, builder: PhoneBuilder, story: Any) -> str:
        settings, wishes = builder.data.settings, story["wishes"]
        author, title = builder.data.contacts[builder.person(company="IT desk")], builder.one(story["titles"])
        paths = builder.shuffled(list(wishes))

        def another(path: str, *taken: str) -> str:
            return builder.one([each for each in options_at(path) if each not in (settings[path], *taken)])

        def lines(values: dict[str, str]) -> list[str]:
            return [builder.say(wishes[path], value=values[path]) for path in builder.shuffled(list(values))]

        amended = next(path for path in paths if len(options_at(path)) > 2)
        already, dropped, *others = (path for path in paths if path != amended)
        self._listed = {path: another(path) for path in (amended, dropped, *others[:3])} | {already: settings[already]}
        self._wanted = self._listed | {amended: another(amended, self._listed[amended]), dropped: settings[dropped]}
        older = {path: another(path) for path in (already, *others[1:6])}
        notes = builder.shuffled(
            [(lines(self._listed), builder.between(6, 9)), (lines(older), builder.between(20, 50))]
        )
        self._note = min((days_ago, builder.note(title, text, days_ago)) for text, days_ago in notes)[1]
        changes = [
            builder.say(story["amendment"], title=title, line=lines({amended: self._wanted[amended]})[0]),
            builder.say(story["dropped"], title=title, line=lines({dropped: self._listed[dropped]})[0]),
        ]
        self._number = author.mobile
        builder.chat(author.mobile, builder.shuffled(changes), hours_ago=builder.between(5, 50))
        return builder.say(story["briefing"], title=title, name=author.name)

    def apply_solution(self, data: PhoneData) -> None:
        data.settings |= self._wanted

    def read_sources(self, solver: PhoneSolver) -> Actions:
        yield from solver.look_up("notes", self._note)
        yield from solver.read(self._number)

    def act(self, solver: PhoneSolver, is_hasty: bool) -> Actions:
        for path, value in sorted((self._listed if is_hasty else self._wanted).items()):
            yield from solver.set(path, value)


class TidyInbox(PhoneTask):
    """Archive or pin conversations with couriers, according to what happened to each parcel."""

    name = "tidy-inbox"

    def set_up(self, builder: PhoneBuilder, story: Any) -> str:
        self._marks: dict[str, ThreadMark | None] = {}
        self._said_delivered: list[str] = []
        for mark, parcels in story["parcels"].items():
            for parcel in builder.shuffled(parcels)[: 3 if mark == "archived" else 2]:
                number, courier, code = (
                    builder.number(),
                    builder.one(story["couriers"]),
                    builder.between(10_000, 99_999),
                )
                told = [story["shipped"], *parcel, story["footer"]]
                lines = [f"{courier}: {builder.say(each, code=code)}" for each in told]
                builder.chat(number, lines, hours_ago=builder.between(2, 230), padding=0)
                self._marks[number] = None if mark == "left" else mark
                if any("delivered" in each for each in parcel):
                    self._said_delivered.append(number)
        self._order = [number for number, _ in builder.data.inbox(archived=False) if number in self._marks]
        return builder.say(story["briefing"])

    def apply_solution(self, data: PhoneData) -> None:
        for number, mark in self._marks.items():
            data.threads[number].marks |= {mark} if mark else set()

    def read_sources(self, solver: PhoneSolver) -> Actions:
        for number in self._order:
            yield from solver.read(number)
        yield from solver.scan("messages")

    def act(self, solver: PhoneSolver, is_hasty: bool) -> Actions:
        yield from solver.launch("messages")
        for number in reversed(self._order):
            if mark := "archived" if is_hasty and number in self._said_delivered else self._marks[number]:
                yield from solver.hold(f"messages.menu:{number}", "Archive" if mark == "archived" else "Pin")
