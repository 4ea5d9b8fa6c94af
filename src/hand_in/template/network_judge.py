"""What a board is worth: the points that were scored on the way to it, and those to come"""

from .network import points_to_come
from .rules import Board, table

# A merge raises this by just its points, and any new tile lowers it by 4. So it tells lines of one length apart as
# their scores do.
scored_in = table(lambda line: sum(tile * (tile.bit_length() - 4) for tile in line))


def value_after_slide(board: Board) -> float:
    return float(sum(map(scored_in, board)) + points_to_come(board))
