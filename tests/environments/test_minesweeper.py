import itertools
import re

import pytest
from gymnasium.utils.env_checker import check_env

import dualexam as api
from dualexam import list_cases
from dualexam.core import PLAYER
from dualexam.core.plugins import registered
from dualexam.environments.minesweeper import Minesweeper
from dualexam.environments.minesweeper.solver import deduce
from dualexam.environments.minesweeper.types import Flag, Initial, Reveal, Unflag
from dualexam.runtime.script import rehearse


def game(seed=0, **initial):
    environment = Minesweeper(Initial(**initial))
    environment.start(seed)
    return environment


def rows(environment):
    text = "".join(
        {"hidden": "#", "flag": "F", "mine": "*"}.get(face, face) for face in environment.state().cells.values()
    )
    return re.findall("." * environment.initial.width, text)


# `cases check` runs the checker on these too. The first take over a minute to make its worlds, and the others cannot
# start without a benchmark's or a task's own spec.
SLOW, WITHOUT_CASES = ("tour", "reel", "survey", "shells", "crafter"), ("arc", "reasoning-gym", "harbor")


@pytest.mark.parametrize("name", [name for name in registered("environment") if name not in SLOW + WITHOUT_CASES])
@pytest.mark.filterwarnings("error")
def test_a_registered_environment_passes_gymnasiums_checker(name):
    kind = registered("environment")[name].load()
    needs_a_task = any(field.is_required() for field in kind.Initial.model_fields.values())
    with list_cases(category=name, limit=1)[0].start() if needs_a_task else kind() as environment:
        environment.reset(seed=0)
        check_env(environment, skip_render_check=True)


def test_a_blank_opens_its_area_but_not_a_flag_and_a_mine_ends_the_game():
    environment = game(width=4, height=4, layout=["D1", "D4"], opened=False)
    for action in (Flag(cell="A4"), Reveal(cell=" a1")):
        assert environment.apply({PLAYER: action}) == {}
    assert rows(environment) == ["001#", "001#", "001#", "F01#"]
    environment.apply({PLAYER: Reveal(cell="D1")})
    state = environment.state()
    assert state.exploded is True
    assert environment.terminated is True
    assert state.hidden_safe == 3
    assert state.flagged_safe == 1


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (Reveal(cell="A4"), "it is flagged"),
        (Flag(cell="C1"), "already uncovered"),
        (Unflag(cell="B2"), "it is hidden"),
        (Reveal(cell="E1"), "A1 to D4"),
    ],
)
def test_an_impossible_action_changes_nothing_and_says_why(action, message):
    environment = game(width=4, height=4, layout=["D1"], opened=False)
    environment.apply({PLAYER: Flag(cell="A4")})
    environment.apply({PLAYER: Reveal(cell="C1")})
    before = environment.state()
    assert message in environment.apply({PLAYER: action})[PLAYER]
    assert environment.state() == before


@pytest.mark.parametrize("seed", range(8))
def test_the_oracle_never_guesses_by_brute_force_over_every_possible_layout(seed):
    environment = game(seed, width=5, height=5, mines=4)
    board = environment.board
    for action in environment.play_oracle(PLAYER):
        numbers = {cell: int(face) for cell, face in board.faces.items() if face.isdigit()}
        layouts = [
            set(mines)
            for mines in itertools.combinations(board.showing("hidden"), 4)
            if all(len(set(mines) & set(board.around[cell])) == count for cell, count in numbers.items())
        ]
        assert all(action.cell not in mines for mines in layouts)
        assert all(deduce(board.faces, board.around, 4)[1] <= mines for mines in layouts)
        environment.apply({PLAYER: action})
    assert environment.state().hidden_safe == 0


def test_a_frame_is_1280_by_720_and_does_not_show_where_the_mines_are():
    one, other = (game(layout=[cell], opened=False).frame() for cell in ("A1", "E5"))
    assert one.width == 1280
    assert one.height == 720
    assert one.read() == other.read()


def test_each_world_model_prompt_says_all_that_its_step_changes():
    cases, kinds = api.list_cases("wm", category="minesweeper"), set()
    assert len(cases) == 25
    for case in cases:
        shadow = case.start()
        board = dict(shadow.state().cells)
        cues = []
        for cue in rehearse(case, shadow):
            words, cell = cue.prompt.split("\n\n")[0], cue.action["cell"]
            assert f"cell {cell} " in words
            if cue.action["name"] == "reveal":
                for number, cells in re.findall(r"(?:number (\d) in \w+|a flat blank)(?: at ([A-Z\d, ]+))?", words):
                    board |= dict.fromkeys(cells.split(", ") if cells else [cell], number or "0")
            else:
                board[cell] = "flag" if "put a red flag" in words else "hidden"
            assert board == shadow.state().cells
            cues.append(cue)
        assert 6 <= len(cues) <= 12
        kinds |= {cue.action["name"] for cue in cues}
    assert kinds == {"flag", "unflag", "reveal"}
