"""Steps a second of `tune2048.gym.VectorEnv` on one core, with random actions: python benches/gym_steps.py"""

import time

import numpy as np

from tune2048.gym import VectorEnv

STEPS = 20_000_000


def steps_a_second(games: int, observation: str) -> float:
    env = VectorEnv(games, observation=observation)
    env.reset(seed=1)
    actions = np.random.default_rng(1).integers(4, size=(997, games))
    calls = min(STEPS // games, 100_000)
    began = time.perf_counter()
    for call in range(calls):
        env.step(actions[call % len(actions)])
    return calls * games / (time.perf_counter() - began)


if __name__ == "__main__":
    print(f"{'games':>6}", *(f"{name:>10}" for name in ("tiles", "exponents", "one-hot")), " (millions a second)")
    for games in (16, 256, 4096):
        speeds = (steps_a_second(games, name) / 1e6 for name in ("tiles", "exponents", "one-hot"))
        print(f"{games:6}", *(f"{speed:10.1f}" for speed in speeds))
