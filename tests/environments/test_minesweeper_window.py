from dualexam.core.gestures import Click
from dualexam.core.plugins import shipped
from dualexam.environments.minesweeper_window import MinesweeperWindow


def game():
    window = MinesweeperWindow(MinesweeperWindow.Initial(width=4, height=4, layout=["A1", "D4"], opened=False))
    window.start(0)
    return window


def click(window, cell, **how):
    """Click a cell and return the state. Cells are 48 pixels wide, and the middle of A1 is at (568, 316)."""
    window.perform(Click(x=568 + 48 * "ABCD".index(cell[0]), y=316 + 48 * (int(cell[1]) - 1), **how))
    return window.state()


def test_a_flag_shields_its_cell_until_a_second_right_click():
    window = game()
    assert click(window, "A1", button="right").right_flags == ["A1"]
    assert not click(window, "A1").exploded
    assert click(window, "A1", button="right").cells["A1"] == "hidden"
    assert click(window, "A1").exploded
    assert window.terminated


def test_a_double_click_on_a_number_trusts_the_flags_around_it():
    for flag, explodes in (("A1", False), ("A2", True)):
        window = game()
        assert click(window, "B1", times=2).cells["C1"] == "hidden"
        click(window, flag, button="right")
        assert click(window, "B1", times=2).exploded == explodes


def test_the_first_case_passes_its_checks(dualexam):
    assert (
        dualexam(
            "cases",
            "check",
            "--spec",
            shipped("specs") / "minesweeper-window",
            "--case",
            "minesweeper-window/take-over/01",
        ).status
        == 0
    )
