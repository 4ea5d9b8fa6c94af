"""Our rules against an independent implementation."""

import json
import random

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
