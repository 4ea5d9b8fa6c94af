"""Our tuners against pycma and Optuna. Plays the trials that results.jsonl lacks, then prints tables and plots.

Each trial takes one core. docs/method.md says what is measured.
"""

import argparse
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import ours
import peers
import results
import summary
import task
import tune2048
from results import Trial
from summary import Group

HERE = Path(__file__).parent

# The games a candidate that each peer may choose from.
SWEEP = {"pycma": (4, 8, 32, 128), "optuna": (16, 64, 256)}
# The repeats of the sweep are not those of the race, so that its luck does not carry over.
SWEEP_REPEATS = (101, 102)
# Places among a trial's times.
A_FIFTH, THE_END = 1, -1


def play(trial: Trial) -> results.Result:
    problem = task.Problem(trial.problem)
    if trial.games is None:
        version = tune2048.__version__
        answers = ours.answers(problem, trial.tuner, trial.repeat, trial.times())
    else:
        version = peers.PEERS[trial.tuner][1]
        answers = peers.answers(problem, trial.tuner, trial.games, trial.repeat, trial.times())
    return results.judge(trial, version, answers, ours.depth(trial.tuner))


@dataclass(frozen=True)
class Race:
    kept: Path
    problem: str
    # A trial's CPU time.
    seconds: float
    repeats: int

    def group(self, tuner: str, games: int | None, repeats: Iterable[int]) -> Group:
        known = {result.trial: result for result in results.read(self.kept)}
        trials = [Trial(self.problem, tuner, self.seconds, games, repeat) for repeat in repeats]
        for trial in [trial for trial in trials if trial not in known]:
            print(f"Playing {trial}", flush=True)
            known[trial] = play(trial)
            results.append(self.kept, known[trial])
        return [known[trial] for trial in trials]

    def at_its_best(self, tuner: str) -> Group:
        """Ours plan their own games. A peer gets the number that it did best with."""
        repeats = range(1, self.repeats + 1)
        if tuner not in SWEEP:
            return self.group(tuner, None, repeats)
        sweep = {games: self.group(tuner, games, SWEEP_REPEATS) for games in SWEEP[tuner]}
        best = max(sweep, key=lambda games: summary.final(sweep[games]))
        return self.group(tuner, best, repeats)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=HERE / "results.jsonl")
    parser.add_argument("--plot", type=Path, default=HERE.parents[1] / "docs" / "tuners.svg")
    arguments = parser.parse_args()
    kept: Path = arguments.results

    wide = [Race(kept, "twenty-five", 60.0, 10).at_its_best(tuner) for tuner in ("cma-es", "pycma")]
    narrow = [Race(kept, "nine", 15.0, 6).at_its_best(tuner) for tuner in ("cma-es", "pycma", "optuna", "random")]
    deep = [Race(kept, "nine", 30.0, 6).at_its_best(tuner) for tuner in ours.VARIANTS if ours.depth(tuner) > 2]

    for groups in (wide, narrow, deep):
        print(summary.table(groups))
    for title, race in (("25 parameters", wide), ("9 parameters", narrow)):
        print(summary.difference(f"{title}, ours at a fifth over pycma's end", race[0], A_FIFTH, race[1], THE_END))
        print(summary.difference(f"{title}, ours over pycma at the end", race[0], THE_END, race[1], THE_END))
    print(summary.difference("Drills over whole games, at depth 3", deep[1], THE_END, deep[0], THE_END))
    print(summary.difference("The ladder over none, at depth 3", deep[2], THE_END, deep[1], THE_END))
    summary.plot({"25 parameters": wide, "9 parameters": narrow, "9 parameters at depth 3": deep}, arguments.plot)


main()
