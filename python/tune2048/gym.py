"""2048 as a Gymnasium environment. Importing this registers it as "tune2048/2048-v0"."""

from collections.abc import Sequence
from typing import Any

try:
    import gymnasium
    import numpy as np
    from gymnasium.vector import AutoresetMode
    from gymnasium.vector.utils import batch_space
    from numpy.typing import ArrayLike, NDArray
except ImportError as error:
    raise ImportError(
        "tune2048.gym needs Gymnasium 1.1 or later: install tune2048 with its extra, as in pip install '.[gym]'"
    ) from error

from . import _native
from ._arguments import Size, as_move, as_rows, as_size, as_text

__all__ = ["Env", "VectorEnv"]

_SEEDS = 2**53
_NO_LIMIT = 2**32 - 1

_Info = dict[str, Any]
_Array = NDArray[Any]


class _Games:
    """The native games, as arrays whose first axis is the game."""

    def __init__(
        self, count: int, observation: str, idle_limit: int | None, size: Size | None, fours: float | None
    ) -> None:
        if idle_limit is not None and not 0 < idle_limit < _NO_LIMIT:
            raise ValueError(f"`idle_limit` cannot be {idle_limit!r} (give a number above 0, or None)")
        self.native = _native.Games(count, as_size(size), as_text(fours), idle_limit or _NO_LIMIT)
        self._count = count
        rows, columns, top = self.native.shape()
        spaces: dict[str, gymnasium.spaces.Box] = {
            "tiles": gymnasium.spaces.Box(0, 2**top, (rows, columns), np.int32),
            "exponents": gymnasium.spaces.Box(0, top, (rows, columns), np.uint8),
            "one_hot": gymnasium.spaces.Box(0, 1, (rows, columns, top + 1), np.uint8),
        }
        self._form = observation.replace("-", "_")
        if self._form not in spaces:
            raise ValueError(f'there is no observation {observation!r} (use "tiles", "exponents" or "one-hot")')
        self.space = spaces[self._form]

    def begin(self, places: list[tuple[int, int | None]], options: _Info) -> None:
        if unknown := set(options) - {"board"}:
            raise ValueError(f'there is no option {unknown.pop()!r} (use "board", for the first position)')
        board = options.get("board")
        seeds = [(place, None if seed is None else str(seed % _SEEDS)) for place, seed in places]
        self.native.begin(seeds, None if board is None else as_rows(board))

    def observations(self) -> _Array:
        return np.frombuffer(getattr(self.native, self._form)(), self.space.dtype).reshape(-1, *self.space.shape)

    def masks(self) -> NDArray[np.int8]:
        return np.frombuffer(self.native.masks(), np.int8).reshape(-1, 4)

    def results(self) -> tuple[_Array, _Array, _Array, _Array]:
        """The rewards, the scores, which games are lost, and which are cut off."""
        rewards, scores, lost, cut_off = self.native.results()
        return (
            np.frombuffer(rewards),
            np.frombuffer(scores, np.int64),
            np.frombuffer(lost, bool),
            np.frombuffer(cut_off, bool),
        )


class Env(gymnasium.Env[_Array, np.int64]):
    """An action is 0 up, 1 down, 2 left or 3 right, and earns its points.

    `observation` is "tiles", "exponents" or "one-hot". An action that moves no tile changes nothing and earns 0, and
    `idle_limit` of them in a row truncate the episode. `info` has the `score`, and the legal actions as `action_mask`.
    `reset(seed=n)` begins the game of `Game(n)`, and `reset(options={"board": rows})` begins at those tiles.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        render_mode: str | None = None,
        *,
        observation: str = "tiles",
        idle_limit: int | None = 100,
        size: Size | None = None,
        fours: float | None = None,
    ) -> None:
        if render_mode not in (None, "ansi"):
            raise ValueError(f'there is no render mode {render_mode!r} (use "ansi", or None)')
        self.render_mode = render_mode
        self._games = _Games(1, observation, idle_limit, size, fours)
        self.observation_space = self._games.space
        self.action_space = gymnasium.spaces.Discrete(4)

    def reset(self, *, seed: int | None = None, options: _Info | None = None) -> tuple[_Array, _Info]:
        super().reset(seed=seed)
        self._games.begin([(0, int(self.np_random.integers(_SEEDS)) if seed is None else seed)], options or {})
        return self._games.observations()[0], {"score": 0, "action_mask": self._games.masks()[0]}

    def step(self, action: int | np.int64) -> tuple[_Array, float, bool, bool, _Info]:
        self._games.native.step(bytes([as_move(int(action))]), False)
        reward, score, is_lost, is_cut_off = (result.item() for result in self._games.results())
        info = {"score": score, "action_mask": self._games.masks()[0]}
        return self._games.observations()[0], reward, is_lost, is_cut_off, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that MaskablePPO asks for."""
        return self._games.masks().astype(bool).ravel()

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        rows = np.frombuffer(self._games.native.tiles(), np.int32).reshape(self._games.space.shape[:2])
        return "\n".join("".join(f"{tile or '.':>7}" for tile in row) for row in rows.tolist()) + "\n"


class VectorEnv(gymnasium.vector.VectorEnv[_Array, _Array, _Array]):
    """`num_envs` games of `Env`, which all move in one native call. `reset(seed=n)` gives them n, n + 1, and so on.

    By default a game that has ended begins anew at the next step, which ignores its action.
    """

    def __init__(
        self,
        num_envs: int,
        *,
        observation: str = "tiles",
        idle_limit: int | None = 100,
        size: Size | None = None,
        fours: float | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        if not 0 < num_envs <= 2**24:
            raise ValueError(f"`num_envs` cannot be {num_envs!r} (give a number from 1 to {2**24})")
        self.num_envs = num_envs
        self._games = _Games(num_envs, observation, idle_limit, size, fours)
        self._mode = AutoresetMode(autoreset_mode)
        self._is_seeded = False
        self.metadata = {"autoreset_mode": self._mode, "render_modes": []}
        self.single_observation_space = self._games.space
        self.single_action_space = gymnasium.spaces.Discrete(4)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: _Info | None = None
    ) -> tuple[_Array, _Info]:
        """The option `reset_mask` says which games begin anew."""
        options = dict(options or {})
        wanted = np.asarray(options.pop("reset_mask", np.ones(self.num_envs)), bool)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(int(seed), int(seed) + self.num_envs)
        seeds = [None] * self.num_envs if seed is None else list(seed)
        if len(seeds) != self.num_envs or wanted.shape != (self.num_envs,):
            raise ValueError(f"`seed` and `reset_mask` need one entry for each of the {self.num_envs} games")
        if not self._is_seeded:
            self._games.begin(list(enumerate(self.np_random.integers(_SEEDS, size=self.num_envs).tolist())), {})
            self._is_seeded = True
        self._games.begin([(place, seeds[place]) for place in np.flatnonzero(wanted).tolist()], options)
        return self._games.observations(), self._info(self._games.results()[1], wanted)

    def step(self, actions: ArrayLike) -> tuple[_Array, _Array, _Array, _Array, _Info]:
        moves = np.asarray(actions)
        if not self._is_seeded:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        if moves.shape != (self.num_envs,) or moves.dtype.kind not in "iu" or (moves >> 2).any():
            raise ValueError(f"the actions must be {self.num_envs} whole numbers from 0 to 3")
        self._games.native.step(moves.astype(np.uint8).tobytes(), self._mode is AutoresetMode.NEXT_STEP)
        rewards, scores, lost, cut_off = self._games.results()
        final = {}
        if self._mode is AutoresetMode.SAME_STEP and (ended := lost | cut_off).any():
            final = self._restart(ended, scores)
            scores = np.where(ended, 0, scores)
        info = self._info(scores, np.ones(self.num_envs, bool)) | final
        return self._games.observations(), rewards, lost, cut_off, info

    def action_masks(self) -> NDArray[np.bool_]:
        return self._games.masks().astype(bool)

    def _info(self, scores: _Array, present: _Array) -> _Info:
        return {"score": scores, "_score": present, "action_mask": self._games.masks(), "_action_mask": present}

    def _restart(self, ended: _Array, scores: _Array) -> _Info:
        """Gives what the games that have ended looked like last."""
        places = np.flatnonzero(ended).tolist()
        boards, last = self._games.observations(), np.full(self.num_envs, None, object)
        for place in places:
            last[place] = boards[place]
        final = {"final_obs": last, "_final_obs": ended, "final_info": self._info(scores, ended), "_final_info": ended}
        self._games.begin([(place, None) for place in places], {})
        return final


gymnasium.register("tune2048/2048-v0", entry_point="tune2048.gym:Env", vector_entry_point="tune2048.gym:VectorEnv")
