"""A board after a slide is judged with the new tile on it"""

from .generated import WORST_NEW_TILE, evaluate
from .rules import TENTHS, Board, empty_count, place, spawns


def value_after_slide(board: Board) -> float:
    values = [(evaluate(place(board, spawn)), TENTHS[spawn[2]]) for spawn in spawns(board)]
    if not values:
        return evaluate(board)
    if WORST_NEW_TILE:
        return min(value for value, _ in values)
    return sum(value * tenths for value, tenths in values) / (10 * empty_count(board))
