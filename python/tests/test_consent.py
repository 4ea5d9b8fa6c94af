"""Python runs only the code that this user has named. Exports and outside programs are in tests/cli/consenting.rs."""

import shutil
from pathlib import Path

import pytest

import tune2048

# `hash` does not compile, so only Python can run this.
SLOW = """import pathlib
pathlib.Path("it-ran").touch()
EMPTY = 40.0

def evaluate(grid):
    return EMPTY * sum(row.count(0) for row in grid) + hash(grid[0][0])
"""
EXPERIMENT = "[player]\nkind = 'greedy'\n[search]\npopulation = 4\ngames = 1\n[heuristic]\nfile = 'slow.py'\n"
RAN = Path("it-ran")


@pytest.fixture
def own_run(command, monkeypatch):
    # Confined, the code could leave no sign that it ran.
    monkeypatch.setenv("TUNE2048_CONFINE", "off")
    Path("slow.py").write_text(SLOW)
    Path("slow.toml").write_text(EXPERIMENT)
    command("tune", "slow.toml", "--generations", "1")
    RAN.unlink()


def test_a_classmates_run_and_weights_run_nothing_until_the_flag_is_given(own_run, command, monkeypatch, tmp_path):
    monkeypatch.setenv("TUNE2048_DATA", str(tmp_path / "another user"))
    shutil.copytree("runs/slow", "runs/quick")
    experiment = Path("runs/quick/experiment.toml")
    experiment.write_text(experiment.read_text().replace('origin = "a file"', 'origin = "quick"'))
    Path("mate.toml").write_text(Path("runs/slow/best.toml").read_text().split("[heuristic.weights]")[0])
    for line in [
        "tune --out runs/slow --generations 2",
        "tune --out runs/slow --dry-run",
        "tune mate.toml",
        "tune mate",
        "tune quick",
        "tune",
        "eval --weights runs/slow",
    ]:
        assert "--run-python" in command(*line.split(), status=2).stderr, line
    with pytest.raises(ValueError, match="--run-python"):
        tune2048.tune(out="runs/slow", generations=2)
    assert "--run-python" not in command("log", "runs/slow").stdout
    assert not RAN.exists()

    tune2048.tune(out="runs/slow", generations=2, run_python=True)
    assert RAN.exists()
    command("tune", "--out", "runs/slow", "--generations", "3")


def test_ones_own_run_needs_no_flag_wherever_it_is_moved_and_whatever_becomes_of_the_file(own_run, command):
    Path("slow.py").write_text("# Something else by now.\n")
    shutil.move("runs/slow", "kept")
    command("tune", "--out", "kept", "--generations", "2")
    command("eval", "--weights", "kept", "--games", "1")
    assert RAN.exists()


def test_ones_own_source_is_not_run_beside_somebody_elses_modules(own_run, command):
    weights = Path("runs/slow/best.toml").read_text()
    Path("mate.toml").write_text(weights.replace('slow.py"', 'theirs/slow.py"'))
    assert "--run-python" in command("eval", "--weights", "mate.toml", status=2).stderr
    assert not RAN.exists()
