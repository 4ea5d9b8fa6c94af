"""The pieces that a notebook builds on: policies, slides, hints, boards in bulk, seeds and callbacks."""

import functools
import json
import threading

import numpy as np
import pytest

import tune2048
from tune2048 import Game, Player, Policy, slide

BOARD = [[2, 2, 4, 0], [0, 16, 8, 0], [0, 0, 128, 2], [4, 32, 512, 2048]]
DEAD = [[2, 4, 2, 4], [4, 2, 4, 2]] * 2


def first_legal(board):
    return next(move for move in range(4) if slide(board, move)[0] != board)


def test_a_slide_gives_the_board_and_the_points():
    assert slide(BOARD, 2) == ([[4, 4, 0, 0], [16, 8, 0, 0], [128, 2, 0, 0], BOARD[3]], 4)
    assert slide(np.array(DEAD), 0) == (DEAD, 0)


def test_a_policy_plays_the_games_of_the_player_that_it_copies():
    greedy, threads = Player("greedy"), set()

    def copy(board):
        threads.add(threading.current_thread())
        return np.int64(greedy.best_move(board))

    assert tune2048.evaluate(Policy(copy), 3)["scores"] == tune2048.evaluate(greedy, 3)["scores"]
    assert threads == {threading.current_thread()}
    league = tune2048.compare(Policy(first_legal), "greedy", games=16)
    assert (league["a"], league["verdict"]) == ("first_legal", "stronger")


def test_a_policys_slips_are_told(caplog):
    with pytest.raises(ValueError, match=r"tune2048.Policy\(first_legal\)"):
        tune2048.evaluate(first_legal)
    with pytest.raises(ValueError, match="returned 'up'"):
        tune2048.evaluate(Policy(lambda board: "up"))
    with pytest.raises(ZeroDivisionError):
        tune2048.evaluate(Policy(lambda board: 1 // 0))
    [forfeit] = tune2048.evaluate(Policy(lambda board: 0), 2)["forfeits"]
    assert forfeit["games"] == 2 and "100 times in a row" in caplog.text


def test_given_seeds_are_the_games_of_game():
    game = Game(77)
    while game.legal_moves():
        game.play(first_legal(game.board))
    measured = tune2048.evaluate(Policy(first_legal), seeds=np.array([5, 77]))
    assert (measured["seeds"], measured["scores"][1]) == ([5, 77], game.score)
    with pytest.raises(ValueError, match="different"):
        tune2048.evaluate("greedy", seeds=[1, 1])


def test_hints_moves_and_terms_agree_with_the_command(command):
    player = Player("discovered")
    assert player.hint(BOARD) == json.loads(command("hint", str(BOARD), "--weights", "discovered", "--json").stdout)
    assert player.best_moves([BOARD, DEAD] * 300).tolist() == [player.best_move(BOARD), -1] * 300
    after = slide(BOARD, 2)[0]
    terms = player.term_values([DEAD, after])
    assert {name: values[1] for name, values in terms.items()} == player.hint(BOARD)["moves"]["left"]["shares"]


def test_a_callback_sees_each_generation_and_may_stop_the_run():
    rows = []
    tune2048.tune("tiny.toml", generations=3, callback=rows.append)
    assert [row["mean"] for row in rows] == [row["mean"] for row in tune2048.read_log("runs/tiny")]
    with pytest.raises(ZeroDivisionError):
        tune2048.tune("tiny.toml", generations=50, callback=lambda row: 1 / (row["generation"] - 5))
    assert len(tune2048.read_log("runs/tiny")) == 5


def weighed(corner, grid, empty):
    return corner * grid[0][0] + empty * sum(row.count(0) for row in grid)


class Settings:
    corner = 1.5


class Rater:
    def __init__(self):
        self.empty = 40.0
        self.settings = Settings()

    def empties(self, grid):
        return sum(row.count(0) for row in grid)

    def __call__(self, grid):
        empty = self.empty * self.empties(grid)
        return self.settings.corner * grid[0][0] + empty


@pytest.mark.parametrize("heuristic", [Rater().__call__, Rater(), functools.partial(weighed, 1.5, empty=40.0)])
def test_methods_and_partials_are_heuristics_whose_numbers_are_tuned(heuristic):
    assert Player(heuristic).evaluate_boards([BOARD])[0] == heuristic(BOARD) == 203
    tuned = tune2048.tune(heuristic, generations=1, player="greedy")["weights"]
    assert {name.rstrip("_") for name in tuned} == {"heuristic.corner", "heuristic.empty"}
