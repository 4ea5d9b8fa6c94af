import json
import subprocess
import sys
from pathlib import Path

import pytest

TINY = """
[player]
kind = "greedy"
[search]
population = 8
games = 10
[parameters]
monotonicity = 10
merges = { start = 0.1, min = 0.01, max = 30, scale = "log" }
smoothness = { start = 0, min = -5, max = 20 }
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, tmp_path_factory, monkeypatch):
    """Each test runs in an empty folder that holds tiny.toml, as a user who has named no code yet."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TUNE2048_WEIGHTS", raising=False)
    monkeypatch.setenv("TUNE2048_DATA", str(tmp_path_factory.mktemp("data")))
    monkeypatch.setenv("TUNE2048_TABLES", str(tmp_path_factory.mktemp("tables")))
    (tmp_path / "tiny.toml").write_text(TINY)
    return tmp_path


@pytest.fixture
def command():
    def run(*arguments, status=0, **options):
        done = subprocess.run([sys.executable, "-m", "tune2048", *arguments], capture_output=True, text=True, **options)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def result(command):
    return lambda line: json.loads(command(*line.split(), "--json").stdout)


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def by_name(league):
    return {player["name"]: player for player in league["players"]}
