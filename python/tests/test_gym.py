"""The Gymnasium environments."""

import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode, SyncVectorEnv

import tune2048.gym
from tune2048 import Game
from tune2048.gym import Env, VectorEnv

BOARD = [[2, 4, 8, 16], [0] * 4, [0] * 4, [0] * 4]


def test_the_environment_passes_gymnasiums_checker():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make("tune2048/2048-v0").unwrapped)


def test_an_episode_is_a_game():
    env, game, total, is_over = tune2048.gym.Env(), Game(3), 0, False
    board, info = env.reset(seed=3)
    while not is_over:
        assert board.tolist() == game.board and list(np.flatnonzero(info["action_mask"])) == game.legal_moves()
        action = env.action_space.sample()
        game.play(action)
        board, reward, is_over, _, info = env.step(action)
        total += reward
    assert total == game.score > 0 and not game.legal_moves()


def test_a_game_begins_at_a_board_which_each_form_of_observation_shows():
    seen = {
        form: Env(observation=form).reset(options={"board": BOARD})[0] for form in ("tiles", "exponents", "one-hot")
    }
    assert seen["tiles"].tolist() == BOARD and seen["exponents"][0].tolist() == [1, 2, 3, 4]
    assert (seen["one-hot"] == np.eye(18)[seen["exponents"]]).all()
    assert Env(size="2x3").reset()[0].shape == (2, 3)
    for options, message in [({"bord": BOARD}, "no option 'bord'"), ({"board": [[0] * 4] * 4}, "no move")]:
        with pytest.raises(ValueError, match=message):
            Env().reset(options=options)


def test_moves_that_shift_nothing_are_masked_and_end_the_episode():
    env = Env()
    env.reset(options={"board": BOARD})
    assert env.action_masks().tolist() == [False, True, False, False]
    assert [env.step(0)[3] for _ in range(100)] == [False] * 99 + [True]


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("options", [{"idle_limit": 4}, {"observation": "one-hot", "size": "2x3", "fours": 0.5}])
def test_the_vector_steps_and_resets_as_gymnasiums_own_does(mode, options):
    ours = VectorEnv(5, autoreset_mode=mode, **options)
    theirs = SyncVectorEnv([lambda: Env(**options)] * 5, autoreset_mode=mode)
    assert ours.observation_space == theirs.observation_space
    assert (ours.reset(seed=7)[0] == theirs.reset(seed=7)[0]).all()
    # Later games have other seeds in the two, so each place is compared until its first game is over.
    first, ended = np.ones(5, bool), np.zeros(5, bool)
    for actions in np.random.default_rng(1).integers(4, size=(400, 5)):
        (*mine, info), (*other, their_info) = ours.step(actions), theirs.step(actions)
        boards, rewards, lost, cut_off = mine
        assert ours.observation_space.contains(boards)
        assert all((a[first] == b[first]).all() for a, b in zip(mine[1:], other[1:], strict=True))
        if mode is AutoresetMode.NEXT_STEP:
            assert not (rewards[ended].any() or info["score"][ended].any() or (lost | cut_off)[ended].any())
        ended = lost | cut_off
        if mode is AutoresetMode.SAME_STEP:
            for place in np.flatnonzero(ended & first):
                assert (info["final_obs"][place] == their_info["final_obs"][place]).all()
                assert info["final_info"]["score"][place] > 0 == info["score"][place]
        same = first & ~ended if mode is AutoresetMode.SAME_STEP else first
        assert (boards[same] == other[0][same]).all()
        assert (info["action_mask"][same] == their_info["action_mask"][same]).all()
        first &= ~ended
        if mode is AutoresetMode.DISABLED:
            if ended.any():
                assert (ours.reset(options={"reset_mask": ended})[0][~ended] == boards[~ended]).all()
            if (theirs_ended := other[2] | other[3]).any():
                theirs.reset(options={"reset_mask": theirs_ended})
    assert not first.any()


def test_the_vector_is_registered_and_refuses_what_is_no_action():
    env = gymnasium.make_vec("tune2048/2048-v0", 3)
    assert isinstance(env, VectorEnv) and len({board.tobytes() for board in env.reset()[0]}) > 1
    for actions in ([0, 1], [0, 1, 4], [0, 1, -1], [0.0, 1.0, 2.0]):
        with pytest.raises(ValueError, match="3 whole numbers"):
            env.step(actions)
