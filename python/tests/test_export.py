import json
import random
import runpy
from pathlib import Path

import pytest

EVERY_KEY = Path(__file__).parents[2] / "tests/samples/format-1/weights.toml"


@pytest.mark.parametrize("weights", [str(EVERY_KEY), "untuned", "alphabeta-2"])
def test_exported_python_equals_the_rust_evaluator(weights, command):
    command("export", weights, "--python", "--out", "mine.py")
    evaluate, dice = runpy.run_path("mine.py")["evaluate"], random.Random(1)
    boards = [[dice.choice([0, 2 ** dice.randint(1, top)]) for _ in range(16)] for top in [3, 8, 17] * 100]
    flags = ["--each", "--json", "--player", "greedy", "--weights", weights]
    answers = command("hint", *flags, input="\n".join(map(str, boards))).stdout.splitlines()
    moves = [move for answer in answers for move in json.loads(answer)["moves"].values() if move]
    assert len(moves) > 1000
    for move in moves:
        assert evaluate(move["after"]) == pytest.approx(move["value"], abs=1e-5)
