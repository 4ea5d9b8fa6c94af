"""The released Python names. Each may gain optional arguments after these, and may lose none."""

import inspect

import pytest

import tune2048
from tune2048 import course, gym

RELEASED = [
    (tune2048.Player, "weights kind depth", "nodes playouts time threads heuristic run_python"),
    (tune2048.Player.best_move, "self board", ""),
    (tune2048.evaluate, "player games seed", "stop_at threads cluster"),
    (tune2048.tune, "experiment out", "generations time method seed start_from player threads cluster"),
    (tune2048.read_log, "run", "candidates"),
    (tune2048.compare, "players", "games seed full objective kind depth nodes playouts time threads cluster"),
    (tune2048.Player.evaluate_boards, "self boards", ""),
    (tune2048.Game, "seed", ""),
    (tune2048.Game.legal_moves, "self", ""),
    (tune2048.Game.play, "self move", ""),
    (gym.Env, "render_mode", ""),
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
