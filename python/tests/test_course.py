from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pyspiel
import pytest

from tune2048.course import IntelligentAgent, PlayerAI, find_best_move, find_best_move_rule_based

SPIEL_ACTION = {0: 0, 1: 2, 2: 3, 3: 1}
DEAD = [[2, 4, 2, 4], [4, 2, 4, 2]] * 2


def whole_game(ask):
    """A stand-in for a skeleton's game manager, on open-spiel's rules. Gives the top tile."""
    state, dice = pyspiel.load_game("2048", {"max_tile": 512}).new_initial_state(), np.random.default_rng(1)
    while not state.is_terminal():
        if state.is_chance_node():
            actions, odds = zip(*state.chance_outcomes(), strict=True)
            state.apply_action(dice.choice(actions, p=odds))
        else:
            before = state.observation_tensor(0)
            state.apply_action(SPIEL_ACTION[ask(np.array(before).reshape(4, 4))])
            assert state.observation_tensor(0) != before
    return max(state.observation_tensor(0))


@pytest.mark.parametrize("agent", [PlayerAI, IntelligentAgent])
def test_the_columbia_agents_play_well_and_know_a_dead_board(agent):
    player = agent(time=0.001)
    assert whole_game(lambda board: player.getMove(SimpleNamespace(map=board.astype(int).tolist()))) == 512
    assert player.getMove(SimpleNamespace(map=DEAD)) is None


@pytest.mark.parametrize("agent", [find_best_move, find_best_move_rule_based])
def test_the_zhaw_agents_play_well_and_give_minus_one_on_a_dead_board(agent):
    assert whole_game(agent) == 512
    assert agent(np.array(DEAD)) == -1


def test_weights_come_from_the_environment_unless_they_are_given(monkeypatch):
    board = [[2, 2, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]
    Path("merge.toml").write_text("empty_cells = 1\n[player]\nkind = 'greedy'")
    Path("never.toml").write_text("empty_cells = -1\n[player]\nkind = 'greedy'")
    monkeypatch.setenv("TUNE2048_WEIGHTS", "never.toml")
    assert [PlayerAI().getMove(SimpleNamespace(map=board)), find_best_move_rule_based(board)] == [1, 1]
    assert PlayerAI("merge.toml").getMove(SimpleNamespace(map=board)) == 2
