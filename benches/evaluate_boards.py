"""Boards a second of CPU time through `Player.evaluate_boards`. Install a release build first: `pip install .`"""

import time
from pathlib import Path

import numpy as np

import tune2048

BOARDS = 1_000_000
SAMPLE = Path(__file__).parents[1] / "examples" / "heuristics" / "snake_and_empties.py"


def boards_of_real_games() -> list[list[list[int]]]:
    player = tune2048.Player("greedy")
    boards = []
    for seed in range(20):
        game = tune2048.Game(seed)
        while (move := player.best_move(game.board)) is not None:
            boards.append(game.board)
            game.play(move)
    return boards


def main() -> None:
    played = np.array(boards_of_real_games())
    boards = played[np.random.default_rng(1).integers(len(played), size=BOARDS)]
    forms = {dtype: boards.astype(dtype) for dtype in ("int64", "uint16", "float32", "float64")}
    forms["int64, transposed"] = boards.transpose(0, 2, 1)
    for name, player in [("built-in terms", tune2048.Player()), (SAMPLE.name, tune2048.Player(SAMPLE))]:
        for form, array in forms.items():
            seconds = []
            for _ in range(3):
                began = time.process_time()
                player.evaluate_boards(array)
                seconds.append(time.process_time() - began)
            print(f"{name:22} {form:18} {BOARDS / np.median(seconds) / 1e6:5.1f} million boards a second")


if __name__ == "__main__":
    main()
