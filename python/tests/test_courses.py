"""Each course's adapter, for the referee and for tuning a whole file."""

import shutil
from pathlib import Path

import pytest
from conftest import by_name, write

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests/samples/courses"


@pytest.mark.parametrize(
    ("file", "function", "fours"),
    [
        ("ai.py", "AI.rate", 0),
        ("multi_agents.py", "better_evaluation_function", 0.1),
        ("submission.py", "ContestMovePlayer.heuristic", 0),
    ],
)
def test_a_courses_file_plays_as_its_compiled_heuristic_does_and_is_tuned(command, result, file, function, fours):
    shutil.copy(SAMPLES / file, file)
    itself = result(f"eval --player agent:{file} --games 2")
    assert itself["forfeits"] == [] and itself["rules"]["fours"] == fours
    assert itself["mean_score"] == result(f"eval --weights {file} --player greedy --games 2")["mean_score"]
    tuned = result(f"tune {file} --player greedy --generations 2 --proof 0")
    assert len(tuned["weights"]) == 3 and f'function = "{function}"' in Path(tuned["best"]).read_text()
    assert result(f"eval --weights {tuned['run']} --player agent --games 1")["forfeits"] == []
    assert len(result(f"tune agent:{file} --out whole --for 1ms")["weights"]) == 3


def test_a_teachers_adapter_grades_and_tunes(command, result):
    shutil.copytree(ROOT / "examples/course", "course")
    student = Path("course/student.py").read_text()
    write("class/ann/student.py", student)
    write("class/bob/student.py", student.replace("EMPTY = 4.0", "EMPTY = -4.0"))
    write("class/bob/framework.py", "raise SystemExit('an edited skeleton')")
    league = result("compare agent:class --course course/adapter.py --games 16")
    assert league["verdict"] == "weaker" and all(it["forfeits"] == [] for it in league["players"])
    assert by_name(league)["ann"]["rules"]["fours"] == 0.5

    checked = result("check class/ann/student.py --course course/adapter.py")
    assert (checked["function"], checked["compiled"], checked["agreement"] > 0.9) == ("rate", True, True)
    result("tune class/ann/student.py --course course/adapter.py --player greedy --generations 2 --proof 0")
    assert result("eval --weights runs/student --player agent --games 1")["forfeits"] == []

    write("course/adapter.py", "ENTRIES = ['Student.step']")
    assert "`MOVES`" in command("compare", "agent:class", "--course", "course/adapter.py", status=2).stderr
    assert "technion" in command("compare", "agent:class", "--course", "mit", status=2).stderr


def test_a_move_that_shifts_nothing_follows_each_courses_rule(command, result):
    def game(name, source, more=""):
        write(name, source)
        return result(f"play --player agent:{name} --seed 1 {more}")

    asked_again = game("a.py", (SAMPLES / "zhaw_random.py").read_text())
    assert asked_again["forfeit"] is None and not asked_again["stopped"]
    assert "100 times in a row" in game("b.py", "def find_best_move(board): return 0")["forfeit"]["message"]

    passes = game("c.py", "class PlayerAI:\n def getMove(self, grid): return 0", "--record game.jsonl")
    assert passes["forfeit"]["cause"] == "illegal_move" and all(all(row) for row in passes["board"])
    assert '"passed":true' in Path("game.jsonl").read_text()
    assert "warning" not in command("review", "game.jsonl", "--playouts", "128").stderr

    stubborn = "from AbstractPlayers import *\nclass ABMovePlayer:\n def get_move(self, board, time): return Move.UP"
    forfeits = game("d.py", stubborn)
    assert forfeits["forfeit"]["cause"] == "illegal_move" and not all(all(row) for row in forfeits["board"])


@pytest.mark.parametrize("file", ["imports_manager.py", "move_none.py", "np_seed_at_import.py"])
def test_what_plays_in_its_skeleton_plays_here_and_repeats(result, file):
    shutil.copy(SAMPLES / file, file)
    first, again = (result(f"play --player agent:{file} --seed 3") for _ in range(2))
    assert first == again and first["forfeit"] is None


def test_zhaws_move_exists_looks_at_rows_only(result):
    board = "[[2, 4, 2, 4]] * 4"
    write("a.py", f"import game\nassert not game.move_exists({board})\n" + (SAMPLES / "zhaw_random.py").read_text())
    assert result("play --player agent:a.py")["moves"] > 0
