"""A combination lock with one test left, which must tell apart all the codes that still fit."""

import itertools
import math
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..game import Game, IllegalMoveError
from ..generation import nearest
from ..rendering import INK, PALE, Table
from ..squares import Numbers, pick
from ..types import LockInitial

_EFFORT = 15_000_000
_MAX_CLUES = 6
_TRIES_PER_COUNT = 150
"""The number of locks that are tried before one code fewer is accepted."""
_WHEEL_PAINTS = ("#f6a39c", "#a5c8f5", "#a6dcb2", "#f9e27d", "#d0b4f2", "#f8c58c")


class Codes:
    """All the codes of a lock. A code is its index in `names`."""

    def __init__(self, wheels: int, digits: int) -> None:
        self.names = ["".join(code) for code in itertools.product("123456"[:digits], repeat=wheels)]
        self._wheels = np.indices((digits,) * wheels, np.uint8).reshape(wheels, -1)
        self._counts = np.array([(self._wheels == digit).sum(axis=0) for digit in range(digits)], np.uint8)
        self.all: Numbers = np.arange(len(self.names))

    def answers(self, first: Numbers, second: Numbers) -> NDArray[np.uint8]:
        """Return a table of answers, each ten times its exact digits plus its misplaced ones. It is symmetric."""
        table = np.zeros((len(first), len(second)), np.uint8)
        for wheel in self._wheels:
            table += (wheel[first, None] == wheel[second]) * np.uint8(9)
        for counts in self._counts:
            table += np.minimum(counts[first, None], counts[second])
        return table

    def separating(self, fitting: Numbers) -> Numbers:
        """Return the tests that give a different answer for each of some codes."""
        seen = np.bitwise_or.reduce(np.int64(1) << self.answers(fitting, self.all), axis=0)
        return np.flatnonzero(np.bitwise_count(seen) == len(fitting))


_codes = cache(Codes)


class Lock(Game):
    """A game like Mastermind. The difficulty is in bits: one test in 2 to that power is certain to find the code."""

    title, Settings = "Lock", LockInitial
    pages = ("lock",)

    def __init__(self, settings: LockInitial, clues: tuple[tuple[int, int], ...], fitting: Numbers) -> None:
        """Make a game from the tests that were made, each with its answer, and the codes that fit them."""
        self.settings, self.clues, self.fitting, self.has_test = settings, clues, fitting, True
        self._codes = _codes(settings.wheels, settings.digits)
        self.good_tests = self._codes.separating(fitting)
        self.difficulty = math.log2(len(self._codes.all) / max(len(self.good_tests), 1))

    @classmethod
    def candidates(cls, rng: np.random.Generator, settings: LockInitial) -> Iterator[Self]:
        counts = (max(settings.codes - attempt // _TRIES_PER_COUNT, 4) for attempt in itertools.count())
        return nearest(
            (cls._attempt(rng, settings, count) for count in counts), settings.bits, _EFFORT * settings.effort
        )

    @classmethod
    def _attempt(cls, rng: np.random.Generator, settings: LockInitial, count: int) -> tuple[Self | None, int]:
        """Add tests until exactly `count` codes fit. No code that fits may itself be a good test."""
        codes = _codes(settings.wheels, settings.digits)
        secret, fitting, clues = rng.integers(len(codes.all), size=1), codes.all, list[tuple[int, int]]()
        while len(fitting) > count and len(clues) < _MAX_CLUES:
            tests = rng.integers(len(codes.all), size=1 if len(fitting) > 20 * count else 40)
            answers = codes.answers(tests, secret)
            fits = codes.answers(tests, fitting) == answers
            left = fits.sum(axis=1)
            chosen = int(np.where(left >= count, left, len(codes.all)).argmin())
            clues.append((int(tests[chosen]), int(answers[chosen, 0])))
            fitting = fitting[fits[chosen]]
        if len(fitting) != count:
            return None, len(codes.all)
        game = cls(settings, tuple(clues), fitting)
        is_good = len(game.good_tests) > 0 and not np.isin(fitting, game.good_tests).any()
        return game if is_good else None, count * len(codes.all) + 30_000

    def play(self, move: str) -> None:
        wheels, digits = self.settings.wheels, self.settings.digits
        if not (match := re.fullmatch(f"(TEST|OPEN)([1-{digits}]{{{wheels}}})", move.replace(" ", ""))):
            raise IllegalMoveError(f"write `test` or `open`, and then {wheels} digits from 1 to {digits}")
        code = self._codes.names.index(match[2])
        if match[1] == "OPEN":
            self.outcome = "won" if self.fitting.tolist() == [code] else "lost"
            return
        if not self.has_test:
            raise IllegalMoveError("no test is left")
        answers = self._codes.answers(np.array([code]), self.fitting)[0]
        answer = int(np.bincount(answers).argmax())
        self.clues, self.fitting, self.has_test = (*self.clues, (code, answer)), self.fitting[answers == answer], False

    def best_move(self) -> str:
        return f"TEST {self._codes.names[self.good_tests[0]]}" if self.has_test else self.tempting_move()

    def tempting_move(self) -> str:
        return f"{'TEST' if self.has_test else 'OPEN'} {self._codes.names[self.fitting[0]]}"

    def random_move(self, rng: np.random.Generator) -> str:
        return f"{pick(rng, ('TEST', 'OPEN'))} {pick(rng, self._codes.names)}"

    def unfair(self) -> list[str]:
        tests, answers = np.array(self.clues).T
        shown = np.flatnonzero((self._codes.answers(tests, self._codes.all) == answers[:, None]).all(axis=0))
        is_shown = np.array_equal(shown, self.fitting)
        return super().unfair() + ([] if is_shown else ["other codes than the lock's own fit the tests on show"])

    def counters(self) -> Mapping[str, str]:
        settings = self.settings
        return {"WHEELS": str(settings.wheels), "DIGITS": f"1 to {settings.digits}", "TESTS LEFT": str(+self.has_test)}

    def draw(self, table: Table) -> None:
        canvas, wheels, rows = table.canvas, self.settings.wheels, len(self.clues) + self.has_test
        left, top = 660 - 38 * wheels, 385 - 40 * rows
        columns = {"EXACT": left + 76 * wheels + 70, "MISPLACED": left + 76 * wheels + 210}
        canvas.box((left - 30, top - 70, 76 * wheels + 330, 80 * rows + 90), "#39414f", 22, "#b99543", 5)
        for label, x in ({"TEST": left + 38 * wheels} | columns).items():
            canvas.text(x, top - 28, label, 21, PALE, "mm", bold=True)
        for row, (test, answer) in enumerate(self.clues):
            y = top + 80 * row
            for wheel, digit in enumerate(self._codes.names[test]):
                canvas.box((left + 76 * wheel, y, 68, 68), _WHEEL_PAINTS[int(digit) - 1], 12, "#00000080")
                canvas.text(left + 76 * wheel + 34, y + 34, digit, 38, INK, "mm", bold=True)
            for x, count in zip(columns.values(), divmod(answer, 10), strict=True):
                canvas.oval(x, y + 34, 29, 29, INK, "#b99543")
                canvas.text(x, y + 34, str(count), 32, "#ffffff", "mm", bold=True)
        for wheel in range(wheels if self.has_test else 0):
            canvas.box((left + 76 * wheel, top + 80 * len(self.clues), 68, 68), "#00000040", 12, PALE)
