import json
import os
import pickle
import signal
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tune2048

BOARD = [[2, 4, 0, 0], [0, 16, 8, 0], [0, 0, 128, 2], [4, 32, 512, 2048]]
ONLY_DOWN = [[2, 4, 2, 4], [4, 2, 4, 2], [2, 4, 2, 4], [0, 0, 0, 0]]


def test_moves_are_numbered_up_down_left_right():
    player, board = tune2048.Player(depth=2), np.array(ONLY_DOWN)
    assert [player.best_move(turned) for turned in (board[::-1], board, board.T[:, ::-1], board.T)] == [0, 1, 2, 3]
    assert player.best_move([[2, 4, 2, 4], [4, 2, 4, 2]] * 2) is None


@pytest.mark.parametrize("kind", [np.int16, np.uint64, np.float16, np.float32, object])
def test_boards_of_any_number_type_get_the_command_lines_move(kind, command):
    expected = json.loads(command("hint", str(BOARD), "--depth", "3", "--json").stdout)["move"]
    board = np.array(BOARD, dtype=kind)
    for form in (board, board.ravel(), [list(row) for row in board]):
        assert ["up", "down", "left", "right"][tune2048.Player(depth=3).best_move(form)] == expected


def test_errors_have_the_command_lines_messages():
    Path("typo.toml").write_text("merjes = 1")
    for error, message, call in [
        (ValueError, "row 1, column 1 holds `3`", lambda: tune2048.Player().best_move([3] + [0] * 15)),
        (ValueError, "row 1 has 8 cells", lambda: tune2048.Player().best_move(np.zeros((2, 8)))),
        (ValueError, "holds `NaN`", lambda: tune2048.Player().best_move(np.full(16, np.nan))),
        (ValueError, "typo.toml:1:1.*did you mean `merges`", lambda: tune2048.Player("typo.toml")),
        (ValueError, "from 1 to 32", lambda: tune2048.Player(depth=-1)),
        (ValueError, "one budget", lambda: tune2048.Player(depth=2, time=0.2)),
        (OSError, "no weights file", lambda: tune2048.Player("missing.toml")),
        (OSError, "not a run", lambda: tune2048.read_log("missing")),
    ]:
        with pytest.raises(error, match=message):
            call()


def test_a_pickled_player_needs_no_file():
    Path("mine.toml").write_text("monotonicity = 3\nmerges = 1")
    player = tune2048.Player(Path("mine.toml"), "expectimax", depth=2, cutoff=0.01)
    pickled = pickle.dumps(player)
    os.remove("mine.toml")
    assert tune2048.evaluate(pickle.loads(pickled), 3)["mean_score"] == tune2048.evaluate(player, 3)["mean_score"]


def test_tune_evaluate_and_read_log_agree_with_the_command_line(command):
    run = tune2048.tune("tiny.toml", out="mine", generations=15)
    assert run["weights"] == json.loads(command("tune", "tiny.toml", "--generations", "15", "--json").stdout)["weights"]
    measured = json.loads(command("eval", "--weights", "mine", "--games", "20", "--json").stdout)
    assert tune2048.evaluate(tune2048.Player("mine"), games=20, seed=1)["mean_score"] == measured["mean_score"]
    Path("log.csv").write_text(command("log", "mine", "--csv").stdout)
    frame = pd.DataFrame(tune2048.read_log("mine"))
    # This run has no drills and no ladder, and pandas gives an empty column of a CSV file the type float.
    frame = frame.astype({"drills_survived": float, "rung": float})
    pd.testing.assert_frame_equal(frame, pd.read_csv("log.csv"))
    assert list(frame.generation) == list(range(1, 16))


@pytest.mark.parametrize(
    "call",
    [
        lambda: tune2048.Player(kind="minimax", depth=20).best_move(BOARD),
        lambda: tune2048.evaluate(tune2048.Player(depth=12), games=1000),
        lambda: tune2048.tune("tiny.toml", time="1h"),
    ],
)
def test_long_calls_let_other_threads_run_and_answer_ctrl_c(call):
    # A shell starts background jobs with SIGINT ignored, and these calls would then never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer is a Python thread: it can fire only if the call has let go of the GIL.
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        call()
