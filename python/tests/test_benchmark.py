import json
import subprocess
import sys
from pathlib import Path

BENCHMARK = Path(__file__).parents[2] / "benches" / "tuners"


def test_the_benchmark_plays_only_the_trials_that_it_lacks():
    def run():
        arguments = ["--seconds", "0.03", "--results", "results.jsonl", "--plot", "plot.svg"]
        return subprocess.run(
            [sys.executable, BENCHMARK, *arguments], capture_output=True, text=True, check=True
        ).stdout

    first = run()
    lines = Path("results.jsonl").read_text().splitlines(keepends=True)
    assert {json.loads(line)["trial"]["tuner"] for line in lines} >= {"cma-es", "random", "pycma", "optuna"}
    assert first.count("Playing") == len(lines) and "held-out mean score" in Path("plot.svg").read_text()
    Path("results.jsonl").write_text("".join(lines[:-1]))
    assert run().count("Playing") == 1
