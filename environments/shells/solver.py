"""Finds every way to order the clips that fits what they show. It uses nothing that an agent is not shown."""

from collections.abc import Iterator, Sequence

from . import rules
from .types import Contents, FilmedMove, Task

Ordering = tuple[tuple[int, ...], ...]
"""The numbers of each task's clips, in order."""


class Search:
    """A depth-first search from each task's start. The clips are numbered as they stand in the tasks."""

    def __init__(self, tasks: Sequence[Task], kinds: int) -> None:
        self._tasks, self._kinds = tasks, kinds
        self._steps = [step for task in tasks for step in task.steps]
        self.partial_orders = 0
        """The number of sequences of clips that the search has found to fit so far."""

    def orderings(self) -> Iterator[Ordering]:
        """Yield each way to chain all the clips, so that both tasks get from their starts to their ends."""
        first, second = self._tasks
        everything = tuple(range(len(self._steps)))
        for one in self._chains(first.start, first.end, everything):
            left = tuple(number for number in everything if number not in one)
            yield from ((one, two) for two in self._chains(second.start, second.end, left) if len(two) == len(left))

    def _chains(self, contents: Contents, end: Contents, left: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        if contents == end:
            yield ()
        for position, number in enumerate(left):
            if (following := follow(contents, self._steps[number], self._kinds)) is not None:
                self.partial_orders += 1
                rests = self._chains(following, end, left[:position] + left[position + 1 :])
                yield from ((number, *rest) for rest in rests)


def follow(contents: Contents, step: FilmedMove, kinds: int) -> Contents | None:
    """Return the contents after a clip, or None if the clip cannot have begun with these contents."""
    if contents[step.before.place] != step.before.content:
        return None
    following = rules.after(contents, step.move, kinds)
    if following is None or (step.after and following[step.after.place] != step.after.content):
        return None
    return following


def first_fit(tasks: Sequence[Task], shown: Sequence[FilmedMove], kinds: int) -> list[FilmedMove]:
    """Order the clips by always taking the first one that fits, and never going back. The tasks' lengths are given."""
    left, order = list(shown), []
    for task in tasks:
        contents = task.start
        for _ in task.steps:
            step = next((step for step in left if follow(contents, step, kinds)), left[0])
            contents = follow(contents, step, kinds) or contents
            order.append(step)
            left.remove(step)
    return order


def search_size(tasks: Sequence[Task], kinds: int) -> int:
    """Return how many partial orders fit the glimpses, starting from the task that has fewer."""
    searches = [Search(order, kinds) for order in (tasks, tasks[::-1])]
    for search in searches:
        list(search.orderings())
    return min(search.partial_orders for search in searches)
