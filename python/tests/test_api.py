"""Dicts, games, boards in bulk and comparisons."""

import copy
import json
import logging
import pickle
import signal
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tune2048 import Game, Player, compare, evaluate, read_log, tune

WEIGHTS = {"monotonicity": 10, "smoothness": 1, "empty_cells": np.float32(2.5), "max_in_corner": 1, "merges": 4}
SEARCH = {"population": 4, "games": 2}
RANGE = {"start": 1, "min": 0, "max": 9}


def scores(player):
    return evaluate(player, 4)["scores"]


def test_a_dict_is_a_weights_file():
    Path("mine.toml").write_text("\n".join(f"{name} = {value}" for name, value in WEIGHTS.items()))
    expected = scores(Player("mine.toml", "expectimax", 3, cutoff=0.5))
    assert scores(Player({**WEIGHTS, "player.cutoff": 0.5}, depth=3)) == expected
    assert scores({"weights": WEIGHTS, "player": {"kind": "expectimax", "depth": 3, "cutoff": 0.5}}) == expected
    assert scores("expectimax:depth=3,cutoff=0.5,weights=mine.toml") == expected
    assert scores(Player("expectimax:depth=3,cutoff=0.5,weights=mine.toml")) == expected
    assert scores(Player(WEIGHTS, "expectimax", 3)) != expected


@pytest.mark.parametrize(
    ("player", "parameters"),
    [
        ({"kind": "greedy"}, {"merges": RANGE, "monotonicity": 3}),
        ({"kind": "expectimax", "depth": 2}, {"merges": RANGE, "player.cutoff": {"start": 0.2, "min": 0, "max": 1}}),
        ({"kind": "uct", "playouts": 8}, {"player.exploration": RANGE}),
    ],
)
def test_what_tune_gives_goes_straight_back(player, parameters):
    run = tune({"player": player, "search": SEARCH, "parameters": parameters}, generations=1)
    expected = scores(Path(run["run"]))
    for form in (run, run["weights"], json.loads(json.dumps(run)), pickle.loads(pickle.dumps(run["weights"]))):
        assert scores(form) == scores(Player(form)) == expected
    assert scores(Player(dict(run["weights"]), **player)) == expected
    assert compare(run, run["weights"])["identical"]


def test_tuned_weights_can_be_changed_or_given_a_search():
    weights = tune("tiny.toml", generations=1)["weights"]
    assert scores(weights | {"merges": 7}) == scores(Player({**weights, "merges": 7}, "greedy"))
    assert "alphabeta:depth=2" in repr(Player(weights, depth=2))


def test_an_experiment_as_a_dict_is_the_same_run_as_its_file():
    parameters = {
        "monotonicity": 10,
        "merges": {"start": 0.1, "min": 0.01, "max": 30, "scale": "log"},
        "smoothness": {"start": 0, "min": -5, "max": 20},
    }
    experiment = {"player": {"kind": "greedy"}, "search": {"population": 8, "games": 10}, "parameters": parameters}
    first = tune(experiment, generations=2)
    assert tune(experiment, generations=3)["run"] == first["run"] != tune(experiment, generations=1, seed=2)["run"]
    tune("tiny.toml", generations=3)
    assert read_log(first, candidates=True) == read_log("runs/tiny", candidates=True)
    with pytest.raises(ValueError, match=r"(?s)another experiment.*another `out`"):
        tune({**experiment, "search": SEARCH}, first["run"])


@pytest.mark.parametrize(
    ("message", "call"),
    [
        (r'weights\["merjes"\].*did you mean `merges`', lambda: Player({"merjes": 1})),
        (r'weights\["merges"\]', lambda: evaluate({"smoothness": 1, "merges": float("nan")})),
        (r'weights\["merges"\]', lambda: Player({"merges": None})),
        (r"player.cutoff.*greedy player has no", lambda: Player({"merges": 1, "player.cutoff": 0.1}, "greedy")),
        (r"heuristic.X.*this dict has none", lambda: Player({"heuristic.X": 1})),
        (r"no weights", lambda: Player({})),
        (r"list is no weights", lambda: evaluate([1, 2])),
        (r'experiment\["search"\]\["method"\]', lambda: tune({"search": {"games": 2, "method": "luck"}})),
        (r'\["parameters"\]\["merges"\]\["max"\]', lambda: tune({"parameters": {"merges": {**RANGE, "max": "x"}}})),
        (r"start_from=result", lambda: tune({"run": "runs/quick"})),
        (r"only one side", lambda: compare("greedy")),
        (r"one budget", lambda: compare("untuned", "fast", depth=1, nodes=5)),
        (r"4 is no move", lambda: Game(1).play(4)),
        (r"seed", lambda: Game(-1)),
    ],
)
def test_an_error_names_its_cause(message, call):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_game_is_that_of_play_and_of_evaluate(command):
    measured = evaluate("greedy", 3)
    assert np.mean(measured["scores"]) == pytest.approx(measured["mean_score"])
    seed, player = measured["seeds"][2], Player("greedy")
    game = Game(seed)
    while game.legal_moves():
        assert game.play(np.int64(player.best_move(game.board)))
    played = json.loads(command("play", "--weights", "greedy", "--seed", str(seed), "--json").stdout)
    assert game.score == played["score"] == measured["scores"][2]
    board = game.board
    assert not game.play(0) and game.board == board


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_of_a_game_goes_on_alike_and_by_itself(clone):
    game = Game(5)
    game.play(game.legal_moves()[0])
    other = clone(game)
    move = game.legal_moves()[0]
    game.play(move)
    assert other.board != game.board
    assert other.play(move) and other.board == game.board


def random_boards(count):
    return (1 << np.random.default_rng(1).integers(0, 7, (count, 4, 4))) & ~1


def test_boards_in_bulk_get_the_values_of_the_exported_formula(command):
    exported = {}
    exec(command("export", "greedy", "--python").stdout, exported)
    boards = random_boards(2100)
    boards[5, 0, :3] = 32768, 65536, 131072
    boards[6, 3, 3] = 32768
    values = Player("greedy").evaluate_boards(boards)
    for index in [*range(20), 2047, 2048, 2099]:
        assert values[index] == pytest.approx(exported["evaluate"](boards[index].tolist()), rel=1e-6, abs=0.1)


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", ">u4", "i8", "u8", "f2", "f4", ">f8", np.longdouble])
def test_boards_in_bulk_may_have_any_number_type_and_layout(dtype):
    player, plain = Player("greedy"), random_boards(50)
    expected, boards = player.evaluate_boards(plain), plain.astype(dtype)
    for form in (boards, boards.reshape(-1, 16), np.asfortranarray(boards), boards.repeat(2, axis=0)[::2]):
        assert np.array_equal(player.evaluate_boards(form), expected)
    assert player.evaluate_boards(boards[:0]).shape == (0,)


@pytest.mark.parametrize("tile", [1, 3, -2, 0.5, 2.000001, 262144, 2.0**70, np.nan, np.inf])
def test_a_bad_tile_is_refused_by_its_index(tile):
    boards = random_boards(3000).astype(float)
    boards[2500, 1, 2] = tile
    with pytest.raises(ValueError, match=r"boards\[2500\]: row 2, column 3"):
        Player().evaluate_boards(boards)


def test_boards_in_bulk_need_a_shape_and_an_evaluation():
    with pytest.raises(ValueError, match=r"shape is \(4, 4\)"):
        Player().evaluate_boards(np.zeros((4, 4)))
    with pytest.raises(ValueError, match="evaluates no boards"):
        Player(kind="random").evaluate_boards(np.zeros((1, 16)))


def test_compare_agrees_with_the_command_line(command):
    expected = json.loads(command("compare", "random", "greedy", "--games", "40", "--json").stdout)
    for sides in (["random", "greedy"], [Player(kind="random"), Player("greedy")]):
        result = compare(*sides, games=40)
        assert (result["verdict"], result["gain_ci95"]) == ("stronger", expected["gain_ci95"])
    result = compare(WEIGHTS, {"merges": 1}, games=20, depth=1, full=True)
    assert (result["a"], result["b"]) == ("dict #1", "dict #2")
    assert [(side["player"], side["games"]) for side in result["players"]] == [("alphabeta:depth=1", 20)] * 2


def test_an_agent_is_evaluated_and_swept(command):
    Path("agent.py").write_text(
        "LIMIT = 5.5\n"
        "def find_best_move(board):\n"
        "    return 9 if max(map(max, board)) > LIMIT else int(sum(map(sum, board))) // 2 % 4\n"
    )
    assert scores("agent:agent.py") == scores(Player("agent:agent.py"))
    line = ["sweep", "LIMIT=0,3", "--player", "agent:agent.py", "--games", "2"]
    assert "Forfeited at LIMIT = 0: " in command(*line).stdout


def test_the_run_of_an_outside_program_is_evaluated_and_swept(command):
    program = "import json, sys\njob = json.load(sys.stdin)\nfor _ in job['seeds']: print(job['weights']['x'])"
    player = {"kind": "command", "command": [sys.executable, "-S", "-c", program]}
    run = tune({"player": player, "search": SEARCH, "parameters": {"x": {**RANGE, "start": 1.5}}}, generations=1)
    assert scores(run) == [run["weights"]["x"]] * 4
    swept = json.loads(command("sweep", "x=2,7", "--weights", run["run"], "--games", "2", "--json").stdout)
    assert [point["mean"] for point in swept["points"]] == [2, 7]


def test_the_candidates_rows_add_up_to_their_generations():
    run = tune("tiny.toml", generations=3)
    rows = pd.DataFrame(read_log(run, candidates=True))
    assert len(rows) == 24 and rows.merges.nunique() > 8
    assert list(rows.groupby("generation").result.mean()) == pytest.approx([row["mean"] for row in read_log(run)])


@pytest.mark.parametrize("call", [lambda: tune("tiny.toml", generations=300), lambda: Player({"merges": 1})])
def test_ctrl_c_inside_logging_is_raised(call, caplog):
    class Interrupted(logging.Handler):
        def emit(self, record):
            signal.raise_signal(signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    logger, handler = logging.getLogger("tune2048"), Interrupted()
    logger.addHandler(handler)
    try:
        with caplog.at_level(logging.INFO, "tune2048"), pytest.raises(KeyboardInterrupt):
            call()
    finally:
        logger.removeHandler(handler)
