"""Our rules against an independent implementation."""

import json
import random
from itertools import pairwise

import pyspiel

DIRECTIONS = ["up", "right", "down", "left"]


def board_of(state):
    cells = [int(tile) for tile in state.observation_tensor(0)]
    return [cells[row : row + 4] for row in range(0, 16, 4)]


def test_slides_points_and_endings_agree_with_open_spiel_over_1000_games(command):
    game, dice, steps = pyspiel.load_game("2048", {"max_tile": 131072}), random.Random(1), []
    for _ in range(1000):
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                actions, odds = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(dice.choices(actions, odds)[0])
                continue
            before, legal, score = board_of(state), state.legal_actions(), state.returns()[0]
            # Keeping to one corner makes longer games than blind play.
            action = dice.choices(legal, [[0.01, 1, 1, 0.1][action] for action in legal])[0]
            state.apply_action(action)
            steps.append((before, legal, action, board_of(state), state.returns()[0] - score))
        steps.append((board_of(state), [], None, None, None))

    boards = "\n".join(str(step[0]) for step in steps)
    answers = command("hint", "--each", "--json", "--player", "random", input=boards).stdout.splitlines()
    for (_, legal, action, after, points), answer in zip(steps, answers, strict=True):
        moves = json.loads(answer)["moves"]
        assert [index for index, name in enumerate(DIRECTIONS) if moves[name]] == legal
        if action is not None:
            assert (moves[DIRECTIONS[action]]["after"], moves[DIRECTIONS[action]]["points"]) == (after, points)
    assert sum(last[2] is not None and end[2] is None for last, end in pairwise(steps)) == 1000
