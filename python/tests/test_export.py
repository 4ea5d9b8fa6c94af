import json
import random
import re
import runpy
from pathlib import Path

import pytest


def every_key(command):
    """A weights file with each key that `init` lists."""
    command("init", "keys")
    names = re.findall(r"^#   (\w+) ", Path("keys.toml").read_text(), re.MULTILINE)
    assert {"monotonicity", "margin"} <= set(names)
    Path("every.toml").write_text("".join(f"{name} = {0.3 + index / 20}\n" for index, name in enumerate(names)))
    return "every.toml"


@pytest.mark.parametrize("weights", [None, "untuned", "alphabeta-2"])
def test_exported_python_equals_the_rust_evaluator(weights, command):
    weights = weights or every_key(command)
    command("export", weights, "--python", "--out", "mine.py")
    evaluate, dice = runpy.run_path("mine.py")["evaluate"], random.Random(1)
    boards = [[dice.choice([0, 2 ** dice.randint(1, top)]) for _ in range(16)] for top in [3, 8, 17] * 100]
    flags = ["--each", "--json", "--player", "greedy", "--weights", weights]
    answers = command("hint", *flags, input="\n".join(map(str, boards))).stdout.splitlines()
    moves = [move for answer in answers for move in json.loads(answer)["moves"].values() if move]
    assert len(moves) > 1000
    for move in moves:
        assert evaluate(move["after"]) == pytest.approx(move["value"], abs=1e-5)
