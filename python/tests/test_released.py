"""The released Python names. Each may gain optional arguments after these, and may lose none."""

import copy
import inspect
import pickle
from pathlib import Path

import gymnasium
import pytest

import tune2048
from tune2048 import course, gym

SAMPLES = Path(__file__).parents[2] / "tests/samples/released/e9dc291"
BOARD = [[2, 4, 0, 0], [0, 16, 8, 0], [0, 0, 128, 2], [4, 32, 512, 2048]]

RELEASED = [
    (tune2048.Player, "weights kind depth", "nodes playouts time threads heuristic run_python"),
    (tune2048.Player.best_move, "self board", ""),
    (tune2048.evaluate, "player games seed", "stop_at threads cluster run_python"),
    (tune2048.tune, "experiment out", "generations time method seed start_from player threads cluster"),
    (tune2048.read_log, "run", "candidates"),
    (tune2048.compare, "players", "games seed full objective kind depth nodes playouts time threads cluster"),
    (tune2048.compare, "players", "run_python"),
    (tune2048.Player.evaluate_boards, "self boards", ""),
    (tune2048.Game, "seed", ""),
    (tune2048.Game.legal_moves, "self", ""),
    (tune2048.Game.play, "self move", ""),
    (gym.Env, "render_mode", ""),
    (gym.Env.reset, "self", "seed options"),
    (gym.Env.step, "self action", ""),
    (gym.Env.render, "self", ""),
    (course.PlayerAI, "weights kind time", ""),
    (course.PlayerAI.getMove, "self grid", ""),
    (course.IntelligentAgent, "weights kind time", ""),
    (course.find_best_move, "board weights", ""),
    (course.find_best_move_rule_based, "board weights", ""),
]


@pytest.mark.parametrize(("function", "positional", "keywords"), RELEASED)
def test_a_released_function_takes_its_arguments(function, positional, keywords):
    signature = inspect.signature(function)
    assert list(signature.parameters)[: len(positional.split())] == positional.split()
    assert set(keywords.split()) <= set(signature.parameters)
    signature.bind(*positional.split(), **dict.fromkeys(keywords.split()))


def test_the_package_exports_its_released_names():
    assert {"Game", "Player", "__version__", "compare", "evaluate", "read_log", "tune"} <= set(tune2048.__all__)
    assert tune2048.__version__[0].isdigit()


def test_a_game_has_its_released_attributes() -> None:
    game = tune2048.Game(seed=1)
    assert (game.board, game.score) == ([[0, 2, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [2, 0, 0, 0]], 0)
    assert copy.copy(game).board == game.board
    observation, info = gymnasium.make("tune2048/2048-v0").reset(seed=1)
    assert observation.tolist() == game.board
    assert [move for move in range(4) if info["action_mask"][move]] == game.legal_moves()


def test_a_player_takes_settings_and_each_released_form_of_weights() -> None:
    def mine(grid: list[list[int]]) -> float:
        return 40.0 * sum(row.count(0) for row in grid) + grid[0][0]

    def value(player: tune2048.Player) -> float:
        return float(pickle.loads(pickle.dumps(player)).evaluate_boards([BOARD])[0])

    for weights in [mine, {"heuristic": mine}, SAMPLES / "compiled.py"]:
        assert value(tune2048.Player(weights, "expectimax", 2, cutoff=0.001)) == 40 * 6 + 2
    flat, tables = {"merges": 4, "gradient": 1}, {"weights": {"merges": 4, "gradient": 1}, "player": {"kind": "greedy"}}
    assert value(tune2048.Player(flat)) == value(tune2048.Player(tables)) != 0
    network = {"network": str(SAMPLES / "network.ntuple"), "death": 100}
    assert value(tune2048.Player(network)) == value(tune2048.Player(SAMPLES / "network.toml")) != 0


def test_results_have_their_released_keys() -> None:
    run = SAMPLES / "runs/cma-es"
    assert {"scores", "seeds", "mean_score"} <= set(tune2048.evaluate(run, games=2))
    assert {"generation", "mean", "games"} <= set(tune2048.read_log(run)[0])
    assert {"generation", "merges", "result", "drilled"} <= set(tune2048.read_log(run, candidates=True)[0])
