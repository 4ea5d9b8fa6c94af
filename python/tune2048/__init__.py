"""Tunes the weights of a 2048 player, and plays with them.

Bad input raises ValueError, and a file or a machine that fails raises OSError, with the command line's messages.
Progress and warnings go to the logger "tune2048".
"""

from ._game import Game, slide
from ._measure import compare, evaluate
from ._native import VERSION as __version__
from ._player import Player
from ._policy import Policy
from ._runs import read_log, tune

__all__ = ["Game", "Player", "Policy", "__version__", "compare", "evaluate", "read_log", "slide", "tune"]
