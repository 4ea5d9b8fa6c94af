"""2048 as a Gymnasium environment. Importing this registers it as "tune2048/2048-v0"."""

from typing import Any

try:
    import gymnasium
    import numpy as np
    from numpy.typing import NDArray
except ImportError as error:
    raise ImportError(
        "tune2048.gym needs Gymnasium: install tune2048 with its extra, as in pip install '.[gym]'"
    ) from error

from ._game import Game

__all__ = ["Env"]

_LARGEST_TILE = 131072
_SEEDS = 2**53


class Env(gymnasium.Env[NDArray[np.int32], np.int64]):
    """An observation is the board, as tile values. An action is 0 up, 1 down, 2 left or 3 right, and earns its points.

    An action that moves no tile changes nothing and earns 0. `info` has the `score`, and the legal actions as
    `action_mask`. `reset(seed=n)` begins the game of `Game(n)`.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None) -> None:
        if render_mode not in (None, "ansi"):
            raise ValueError(f'there is no render mode {render_mode!r} (use "ansi", or None)')
        self.render_mode = render_mode
        self.observation_space = gymnasium.spaces.Box(0, _LARGEST_TILE, (4, 4), np.int32)
        self.action_space = gymnasium.spaces.Discrete(4)
        self._game = Game(0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.int32], dict[str, Any]]:
        super().reset(seed=seed)
        self._game = Game(int(self.np_random.integers(_SEEDS)) if seed is None else seed % _SEEDS)
        return self._observation(), self._info()

    def step(self, action: int | np.int64) -> tuple[NDArray[np.int32], float, bool, bool, dict[str, Any]]:
        before = self._game.score
        self._game.play(int(action))
        is_over = not self._game.legal_moves()
        return self._observation(), float(self._game.score - before), is_over, False, self._info()

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        return "\n".join("".join(f"{tile or '.':>7}" for tile in row) for row in self._game.board) + "\n"

    def _observation(self) -> NDArray[np.int32]:
        return np.array(self._game.board, np.int32)

    def _info(self) -> dict[str, Any]:
        mask = np.zeros(4, np.int8)
        mask[self._game.legal_moves()] = 1
        return {"score": self._game.score, "action_mask": mask}


gymnasium.register("tune2048/2048-v0", entry_point="tune2048.gym:Env")
