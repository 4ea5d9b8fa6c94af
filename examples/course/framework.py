"""What the course hands out. The copy beside the adapter counts, and not a student's."""

Board = list[list[int]]


def after(board: Board, move: int) -> Board:
    """The board after a move: 0 is left, 1 down, 2 right and 3 up."""
    for _ in range(move):
        board = [list(row) for row in zip(*board[::-1], strict=True)]
    board = [_slid_left(row) for row in board]
    for _ in range(move):
        board = [list(row) for row in zip(*board, strict=True)][::-1]
    return board


def _slid_left(row: list[int]) -> list[int]:
    tiles, slid = [tile for tile in row if tile], []
    while tiles:
        merges = tiles[:1] == tiles[1:2]
        slid.append(tiles[0] + merges)
        del tiles[: 1 + merges]
    return slid + [0] * (4 - len(slid))
