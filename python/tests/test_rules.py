"""The usual rules against an independent implementation, and other rules."""

import json
import pickle
import random

import pyspiel
import pytest

import tune2048

DIRECTIONS = ["up", "right", "down", "left"]


def board_of(state):
    cells = [int(tile) for tile in state.observation_tensor(0)]
    return [cells[row : row + 4] for row in range(0, 16, 4)]


def test_slides_points_and_endings_agree_with_open_spiel_over_150_games(command):
    game, dice, steps = pyspiel.load_game("2048", {"max_tile": 131072}), random.Random(1), []
    for _ in range(150):
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                actions, odds = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(dice.choices(actions, odds)[0])
                continue
            # Its legal_actions() can leave out a merge with a tile that the last move made, so each move is tried.
            before, children = board_of(state), [state.child(action) for action in range(4)]
            slides = [(board_of(child), child.returns()[0] - state.returns()[0]) for child in children]
            steps.append((before, [slide if slide[0] != before else None for slide in slides]))
            state = dice.choice([child for child, slide in zip(children, steps[-1][1], strict=True) if slide])
        steps.append((board_of(state), [None] * 4))

    boards = "\n".join(str(step[0]) for step in steps)
    answers = command("hint", "--each", "--json", "--player", "random", input=boards).stdout.splitlines()
    for (_, slides), answer in zip(steps, answers, strict=True):
        moves = json.loads(answer)["moves"]
        assert [moves[name] and (moves[name]["after"], moves[name]["points"]) for name in DIRECTIONS] == slides


def test_other_rules_reach_games_players_and_measurements():
    game = tune2048.Game(1, size=(2, 3), fours=1)
    assert sorted(tile for row in game.board for tile in row) == [0, 0, 0, 0, 4, 4]
    player = tune2048.Player("greedy", size="2x3", fours=1)
    assert game.play(player.best_move(game.board))
    assert pickle.loads(pickle.dumps(game)).board == game.board
    assert tune2048.evaluate(player, 20)["rules"] == {"size": "2x3", "fours": 1}
    with pytest.raises(ValueError, match="2x3"):
        tune2048.Player("greedy").best_move(game.board)
    with pytest.raises(ValueError, match="cannot be compared"):
        tune2048.compare(player, "greedy")


def test_games_begin_at_a_board():
    board = [[1024, 1024, 0, 0], [0] * 4, [0] * 4, [0] * 4]
    game = tune2048.Game(board=board)
    assert (game.board, game.score, game.play(2), game.score) == (board, 0, True, 2048)
    assert tune2048.evaluate("greedy", 20, start=board)["tile_rates"]["2048"] == 1
