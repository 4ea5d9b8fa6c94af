"""For the ZHAW skeleton: save this file as searchai.py or heuristicai.py"""

from .generated import choose_move


def find_best_move(board):  # type: ignore[no-untyped-def]
    """0 up, 1 down, 2 left or 3 right, and -1 if the game is over."""
    return choose_move(board)
