"""The parlour's games are compared with plain versions of their rules, which use sets of squares and no masks."""

import itertools
from functools import cache

import numpy as np
import pytest

import dualexam as api
from dualexam.core import InputError
from dualexam.environments.parlour.games.lock import Codes
from dualexam.environments.parlour.games.reversi import Reversi
from dualexam.environments.parlour.games.tumblers import shuffles
from dualexam.environments.parlour.types import Play

STEPS = {"UP": -1j, "DOWN": 1j, "LEFT": -1, "RIGHT": 1}


def start(family, level=1):
    return api.list_cases("agent", case=f"parlour/{family}", level=level)[0].start()


def point(square):
    return complex(square % 8, square // 8)


def points(mask):
    return frozenset(point(square) for square in range(64) if mask >> square & 1)


def named(move):
    return frozenset(complex(ord(name[0]) - ord("A"), int(name[1]) - 1) for name in move.split())


def play(parlour, *moves):
    return parlour.apply({"player": Play(moves=list(moves))})


def test_the_limit_on_pushes_is_the_fewest_that_a_forward_search_finds_plus_the_spare_ones():
    game = start("depot").game
    floor, pads = points(game.depot.floor), frozenset(map(point, game.depot.pads))

    def pushes(crates, porter):
        reach = {porter}
        while more := ({at + step for at in reach for step in STEPS.values()} & floor) - crates - reach:
            reach |= more
        for crate in crates:
            for step in STEPS.values():
                if crate - step in reach and crate + step in floor - crates:
                    yield crates - {crate} | {crate + step}, crate

    layer, seen, depth = {(frozenset(map(point, game.position[0])), point(game.position[1]))}, set(), 0
    while layer and all(crates != pads for crates, _ in layer):
        seen |= layer
        layer, depth = {after for position in layer for after in pushes(*position)} - seen, depth + 1
    assert game.limit == depth + 4


def test_the_solution_in_the_dark_docks_the_robot_from_every_start():
    game = start("blackout").game
    for at in points(game.cellar.starts):
        for move in game.solution:
            at += STEPS[move] if at + STEPS[move] in points(game.cellar.floor) else 0
            assert at not in points(game.cellar.pits)
        assert at == point(game.dock)


def test_the_solver_lays_a_domino_that_leaves_the_opponent_lost():
    @cache
    def mover_wins(free):
        return any(not mover_wins(free - {at, at + step}) for at in free for step in (1, 1j) if at + step in free)

    game = start("dominoes").game
    assert mover_wins(points(game.start[1]))
    assert not mover_wins(points(game.start[1]) - named(game.best_move()))


def test_the_solver_makes_a_capture_that_leaves_the_opponent_lost():
    @cache
    def mover_wins(own, other):
        captures = [{at, at + step} for at in own for step in STEPS.values() if at + step in other]
        return any(not mover_wins(other - move, own ^ move) for move in captures)

    game = start("clobber").game
    blue, orange, move = points(game.start[1]), points(game.start[2]), named(game.best_move())
    assert mover_wins(blue, orange)
    assert not mover_wins(orange - move, blue ^ move)


def test_reversi_has_the_known_numbers_of_openings():
    layer, counts = [(True, 1 << 19 | 1 << 26, 1 << 18 | 1 << 27)], []
    game = Reversi(layer[0])
    for _ in range(4):
        layer = [after for position in layer for _, after in game.options(position)]
        counts.append(len(layer))
    assert counts == [4, 12, 56, 244]


def test_the_lock_answers_as_in_the_examples_of_its_rules():
    codes = Codes(wheels=4, digits=6)
    secret, *tests = map(codes.names.index, ("1123", "1312", "4111"))
    assert codes.answers(np.array([secret]), np.array(tests)).tolist() == [[13, 11]]


def test_a_lucky_guess_does_not_open_the_lock():
    parlour = start("lock")
    play(parlour, parlour.game.tempting_move().replace("TEST", "open"))
    assert parlour.state().outcome == "lost"


def test_a_lever_does_one_of_five_things_to_one_of_eighteen_rectangles():
    assert len(shuffles()) == 5 * 18


@pytest.mark.parametrize("family", ["puppets", "tumblers"])
def test_the_performance_begins_from_the_start_whatever_was_rehearsed(family):
    parlour = start(family)
    play(parlour, "1", "2", "3", "perform", *parlour.game.solution)
    assert parlour.state().outcome == "won"


def test_no_shorter_order_of_doors_reaches_the_treasure_and_a_door_out_of_reach_loses():
    parlour = start("vault")
    game = parlour.game
    cells = {str(number): door.cell for number, door in enumerate(game.doors, 1)}

    @cache
    def fewest(shut):
        reached = game.maze.steps_from(game.nooks[game.start], shut)
        keys = sum(count for nook, count in zip(game.nooks, game.keys, strict=True) if nook in reached)
        if game.nooks[game.goal] in reached:
            return 0
        near = [cell for cell in shut if reached.keys() & game.maze.open[cell]] if keys > len(cells) - len(shut) else []
        return 1 + min((fewest(shut - {cell}) for cell in near), default=99)

    assert fewest(frozenset(cells.values())) == len(game.solution)
    reached = game.maze.steps_from(game.nooks[game.start], cells.values())
    play(parlour, next(name for name, cell in cells.items() if not reached.keys() & game.maze.open[cell]))
    assert parlour.state().outcome == "lost"


def test_no_fewer_gates_keep_the_wolves_from_the_sheep():
    game = start("fold").game
    fewer = itertools.combinations(range(len(game.gates)), game.limit - 1)
    assert all(game.gap(frozenset(shut)) for shut in fewer)
    assert game.gap(frozenset(int(move) - 1 for move in game.solution)) == 0


def test_each_cord_but_the_one_to_lift_has_another_over_it_and_pulling_it_loses():
    parlour = start("snarl")
    game = parlour.game
    lines = [game.tangle.cords[cord].points @ (1, 1j) for cord in game.heap]

    def crosses(one, other):
        def straddles(line, by):
            sides = np.sign(((line[:, None] - by[:-1]) / np.diff(by)).imag)
            return sides[1:] != sides[:-1]

        return (straddles(one, other) & straddles(other, one).T).any()

    for place in range(1, len(lines)):
        assert any(crosses(lines[place], above) for above in lines[min(place - 1, game.limit - 1) : place])
    play(parlour, game.solution[1])
    assert parlour.state().outcome == "lost"


def test_an_illegal_move_is_refused_with_those_after_it():
    parlour = start("four")
    refused = play(parlour, "Z9", parlour.game.best_move())
    assert "move 1, 'Z9'" in refused["player"]
    assert parlour.state().moves == []


def test_settings_that_do_not_fit_are_refused(write):
    text = api.list_cases("agent", case="parlour/depot")[0].file.read_text()
    with pytest.raises(InputError, match="`floor` must be at most"):
        api.list_cases(spec=write("my.yaml", text.replace("floor: 23", "floor: 31")))
