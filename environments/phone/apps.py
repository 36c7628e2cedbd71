"""What each app does when it gets a command. The templates in `site` say which tap gives which command."""

from datetime import date
from typing import cast

from .content import OFF, ON, options_at, setting_at
from .data import NOW, CalendarEvent, Contact, TextMessage, Thread, ThreadMark, format_time, normalise_number
from .shell import App, Sheet, Shell

LENGTHS = {15: "15 minutes", 30: "30 minutes", 45: "45 minutes", 60: "1 hour", 90: "1 hour 30 minutes", 120: "2 hours"}
_REMINDERS = ("None", "10 minutes before", "30 minutes before", "1 hour before", "1 day before")
_MARKS = {"pinned": ("Pin", "Unpin"), "muted": ("Mute", "Unmute"), "archived": ("Archive", "Unarchive")}


class SystemApp(App):
    """The commands for moving between views, which every app uses."""

    def do_open(self, where: str) -> None:
        """Open the view that `where` gives as `name:key`."""
        name, _, key = where.partition(":")
        self.shell.push(name, key)

    def do_back(self, _: str) -> None:
        """Close the top view, unless it is the home screen."""
        del self.shell.stack[max(len(self.shell.stack) - 1, 1) :]

    def do_home(self, _: str) -> None:
        """Go to the home screen."""
        del self.shell.stack[1:]

    def do_dismiss(self, _: str) -> None:
        """Do nothing, because every command closes the sheet anyway."""

    def do_fill(self, assignment: str) -> None:
        """Set a field of the open form, given as `name=value`."""
        name, _, value = assignment.partition("=")
        self.shell.view.draft[name] = value


class MessagesApp(App):
    """The messages app."""

    def do_open(self, number: str) -> None:
        """Open the conversation with a number, and mark it as read."""
        self.data.threads.setdefault(number, Thread()).is_unread = False
        draft = self.shell.stack.pop().draft if self.shell.view.name == "recipients" else {}
        self.shell.push("thread", number, {"text": draft.get("text", "")})

    def do_dial(self, _: str) -> None:
        """Open the conversation with the number that was typed."""
        if len(number := normalise_number(self.shell.view.draft["to"])) < 7:
            self.shell.toast = "Type a whole number, or choose a contact"
        else:
            self.do_open(number)

    def do_send(self, _: str) -> None:
        """Send the typed text in the open conversation."""
        view = self.shell.view
        if text := view.draft.pop("text", "").strip():
            self.data.threads[view.key].messages.append(TextMessage(text=text, at=NOW, is_mine=True))
            self.data.sent.append((view.key, text))

    def do_menu(self, number: str) -> None:
        """Open a conversation's menu."""
        marks = self.data.threads[number].marks
        options = {
            undo if mark in marks else do: f"messages.mark:{mark}:{number}" for mark, (do, undo) in _MARKS.items()
        }
        self.shell.sheet = Sheet(self.data.name_of(number), options | {"Delete": f"messages.ask:{number}"})

    def do_mark(self, argument: str) -> None:
        """Turn a mark of a conversation on or off, given as `mark:number`."""
        mark, _, number = argument.partition(":")
        marks = self.data.threads[number].marks
        marks ^= {cast(ThreadMark, mark)}
        self.shell.toast = f"Conversation {mark if mark in marks else f'un{mark}'}"

    def do_ask(self, number: str) -> None:
        """Ask whether to delete a conversation."""
        self.shell.confirm("Delete this conversation for good?", "Delete", f"messages.delete:{number}")

    def do_delete(self, number: str) -> None:
        """Delete a conversation."""
        self.data.threads[number] = Thread()

    def do_message_menu(self, index: str) -> None:
        """Open the menu of one message."""
        options = {"Forward": f"messages.forward:{index}", "Delete": f"messages.delete_message:{index}"}
        self.shell.sheet = Sheet("Message", options)

    def do_forward(self, index: str) -> None:
        """Ask for a recipient to whom to forward a message."""
        self.shell.push("recipients", draft={"text": self.data.threads[self.shell.view.key].messages[int(index)].text})

    def do_delete_message(self, index: str) -> None:
        """Delete one message of the open conversation."""
        del self.data.threads[self.shell.view.key].messages[int(index)]


class ContactsApp(App):
    """The contacts app."""

    def do_edit(self, key: str) -> None:
        """Open the form for a contact, or for a new one if `key` is empty."""
        contact = self.data.contacts.get(key, Contact(name=""))
        self.shell.push("contact_form", key, contact.model_dump(exclude={"starred"}))

    def do_save(self, _: str) -> None:
        """Save the open form, if it has a name."""
        view, contacts = self.shell.view, self.data.contacts
        fields = {name: " ".join(value.split()) for name, value in view.draft.items()}
        if not fields["name"]:
            self.shell.toast = "A contact needs a name"
            return
        fields |= {name: normalise_number(fields[name]) for name in ("mobile", "work")}
        contacts[view.key or self.data.new_key()] = contacts.get(view.key, Contact(name="")).model_copy(update=fields)
        self.shell.stack.pop()
        self.shell.toast = "Contact saved"

    def do_menu(self, key: str) -> None:
        """Open a contact's menu."""
        contact = self.data.contacts[key]
        options = {"Edit": f"contacts.edit:{key}", "Unstar" if contact.starred else "Star": f"contacts.star:{key}"}
        options |= {"Merge into…": f"system.open:merge:{key}", "Delete": f"contacts.ask:{key}"}
        self.shell.sheet = Sheet(contact.name, options)

    def do_star(self, key: str) -> None:
        """Star or unstar a contact."""
        contact = self.data.contacts[key]
        self.data.contacts[key] = contact.model_copy(update={"starred": not contact.starred})

    def do_ask_merge(self, key: str) -> None:
        """Ask whether to merge into this contact."""
        kept = self.data.contacts[key]
        self.shell.confirm(f"Merge into {kept.name}, {kept.mobile}?", "Merge", f"contacts.merge:{key}")

    def do_merge(self, key: str) -> None:
        """Merge the contact that was chosen first into this one, whose own values are kept where it has any."""
        source, contacts = self.shell.stack.pop().key, self.data.contacts
        contacts[key] = contacts[source].model_copy(update=contacts[key].model_dump(exclude_defaults=True))
        self.do_delete(source)
        self.shell.toast = "Contacts merged"

    def do_ask(self, key: str) -> None:
        """Ask whether to delete a contact."""
        self.shell.confirm("Delete this contact for good?", "Delete", f"contacts.delete:{key}")

    def do_delete(self, key: str) -> None:
        """Delete a contact."""
        del self.data.contacts[key]
        self.shell.forget("contact", key)


class CalendarApp(App):
    """The calendar app."""

    def do_show(self, day: str) -> None:
        """Show the events of a day."""
        self.shell.view.key = day

    def do_edit(self, key: str) -> None:
        """Open the form for an event, or for a new one if `key` is empty."""
        event = self.data.events.get(key) or CalendarEvent(
            title="", day=date.fromisoformat(self.shell.view.key), start="09:00"
        )
        self.shell.push("event_form", key, {name: str(value) for name, value in event})

    def do_pick_day(self, month: str) -> None:
        """Open the date picker at a month."""
        self.shell.sheet = Sheet("Date", {}, month=date.fromisoformat(month))

    def do_pick(self, name: str) -> None:
        """Open the picker for a field of the event form."""
        title, labels = {
            "start": ("Starts", {time: time for time in map(format_time, range(6 * 60, 23 * 60, 15))}),
            "minutes": ("Length", {str(minutes): label for minutes, label in LENGTHS.items()}),
            "reminder": ("Reminder", {each: each for each in _REMINDERS}),
        }[name]
        options = {label: f"system.fill:{name}={value}" for value, label in labels.items()}
        self.shell.sheet = Sheet(title, options, labels[self.shell.view.draft[name]])

    def do_save(self, _: str) -> None:
        """Save the open form, if it has a title."""
        view = self.shell.view
        event = CalendarEvent.model_validate({name: " ".join(value.split()) for name, value in view.draft.items()})
        if not event.title:
            self.shell.toast = "An event needs a title"
            return
        self.data.events[view.key or self.data.new_key()] = event
        self.shell.stack.pop()
        self.shell.toast = "Event saved"

    def do_menu(self, key: str) -> None:
        """Open an event's menu."""
        options = {"Edit": f"calendar.edit:{key}", "Delete": f"calendar.ask:{key}"}
        self.shell.sheet = Sheet(self.data.events[key].title, options)

    def do_ask(self, key: str) -> None:
        """Ask whether to delete an event."""
        self.shell.confirm("Delete this event for good?", "Delete", f"calendar.delete:{key}")

    def do_delete(self, key: str) -> None:
        """Delete an event."""
        del self.data.events[key]
        self.shell.forget("event", key)


class SettingsApp(App):
    """The settings app."""

    def do_change(self, path: str) -> None:
        """Flip a switch, or open the picker of a setting that has choices."""
        value = self.data.settings[path]
        if isinstance(setting_at(path), list):
            options = {each: f"settings.choose:{path}={each}" for each in options_at(path)}
            self.shell.sheet = Sheet(path.rpartition("/")[2], options, value)
        else:
            self.data.settings[path] = OFF if value == ON else ON

    def do_choose(self, assignment: str) -> None:
        """Set a setting, given as `path=value`."""
        path, _, value = assignment.partition("=")
        self.data.settings[path] = value


_APPS = {
    "system": SystemApp,
    "messages": MessagesApp,
    "contacts": ContactsApp,
    "calendar": CalendarApp,
    "settings": SettingsApp,
}


def run_command(shell: Shell, command: str, typed: dict[str, str]) -> None:
    """Run a command from the page. `typed` holds the contents of the view's text fields."""
    shell.view.draft |= typed
    had_sheet, shell.sheet, shell.toast = shell.sheet is not None, None, ""
    if not (had_sheet and command == "system.back"):
        name, _, argument = command.partition(":")
        app, _, verb = name.partition(".")
        getattr(_APPS[app](shell), f"do_{verb}")(argument)
