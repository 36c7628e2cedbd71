"""The task, for dualexam."""

import pages

from dualexam.core import Action, Environment, Frozen, Image, Text


class Look(Action):
    """Turn to a page."""

    page: int


class Book(Environment):
    class State(Frozen):
        page: int

    version = 1
    action_sets = {"default": (Look,)}

    def begin(self):
        self.book, self.page = int(self.np_random.integers(1 << 40)), 0

    def apply(self, actions):
        for action in actions.values():
            self.page = action.page
        return {}

    def observe(self, seat):
        png = pages.picture(self.book, self.page)
        shown = [Image.of(png, "image/png", width=1280, height=720)] if png else []
        return (Text(text=pages.text(self.book, self.page)), *shown)

    def state(self):
        return self.State(page=self.page)

    def random_action(self, seat, rng):
        return Look(page=0)

    def play_oracle(self, seat):
        yield Look(page=1)
