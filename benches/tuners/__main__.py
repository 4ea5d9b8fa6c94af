"""Our tuners against pycma and Optuna. Plays the trials that results.jsonl lacks, then prints tables and plots.

Each trial takes one core. docs/method.md says what is measured.
"""

import argparse
from pathlib import Path

import ours
import peers
import results
import summary
import tune2048
from results import Trial

HERE = Path(__file__).parent

# Games a candidate. The repeats of the sweep are not those of the race, so that its luck does not carry over.
SWEEP = {"pycma": ((4, 8, 32, 128), (101, 102, 103)), "optuna": ((16, 64, 256), (101, 102))}
REPEATS = range(1, 9)
LONG_REPEATS = range(1, 5)
DEEP_REPEATS = range(1, 7)


def play(trial: Trial) -> results.Result:
    if trial.games is None:
        version, answers = tune2048.__version__, ours.answers(trial.tuner, trial.repeat, trial.times())
    else:
        version, answers = (
            peers.PEERS[trial.tuner][1],
            peers.answers(trial.tuner, trial.games, trial.repeat, trial.times()),
        )
    return results.judge(trial, version, answers, ours.depth(trial.tuner))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60.0, help="CPU time of a trial (default: 60)")
    parser.add_argument("--again", action="store_true", help="play our own trials again, and keep the peers'")
    parser.add_argument("--results", type=Path, default=HERE / "results.jsonl")
    parser.add_argument("--plot", type=Path, default=HERE.parents[1] / "docs" / "tuners.svg")
    arguments = parser.parse_args()
    seconds: float = arguments.seconds
    if arguments.again:
        results.write(arguments.results, [kept for kept in results.read(arguments.results) if kept.trial.games])
    known = {result.trial: result for result in results.read(arguments.results)}

    def group(tuner: str, time: float, games: int | None, repeats: range | tuple[int, ...]) -> list[results.Result]:
        trials = [Trial(tuner, time, games, repeat) for repeat in repeats]
        for trial in [trial for trial in trials if trial not in known]:
            print(f"Playing {trial}", flush=True)
            known[trial] = play(trial)
            results.append(arguments.results, known[trial])
        return [known[trial] for trial in trials]

    sweeps = {peer: [group(peer, seconds, n, repeats) for n in counts] for peer, (counts, repeats) in SWEEP.items()}
    best = {peer: max(tried, key=summary.final)[0].trial.games or 1 for peer, tried in sweeps.items()}
    race = [group(tuner, seconds, best.get(tuner), REPEATS) for tuner in ("cma-es", "pycma", "optuna", "random")]
    # With ten times the games a candidate, pycma has as many generations as it did best with.
    long = [
        group(*entry, LONG_REPEATS)
        for entry in [("cma-es", 10 * seconds, None), ("pycma", 10 * seconds, 10 * best["pycma"])]
    ]
    deep = [group(tuner, seconds / 2, None, DEEP_REPEATS) for tuner in ours.VARIANTS if ours.depth(tuner) > 2]

    for groups in [*sweeps.values(), race, long, deep]:
        print(summary.table(groups))
    print(summary.difference("Ours at half time, over pycma at full", race[0], -2, race[1], -1))
    print(summary.difference("Ours over pycma, at full time", race[0], -1, race[1], -1))
    print(summary.difference("Ours over pycma, at ten times", long[0], -1, long[1], -1))
    print(summary.difference("Drills over whole games, at depth 3", deep[1], -1, deep[0], -1))
    print(summary.difference("The ladder over none, at depth 3", deep[2], -1, deep[1], -1))
    summary.plot({"Depth 2": race, "Depth 2, ten times as long": long, "Depth 3, our CMA-ES": deep}, arguments.plot)


main()
