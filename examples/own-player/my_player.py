"""A small 2048 player with heuristics of its own, for tune2048 to tune: tune2048 tune my_player.toml

It reads {"weights": {...}, "seeds": [...]} from stdin, and prints one score a seed. Anything else goes to stderr.
"""

import json
import random
import sys
from functools import cache

Line = tuple[int, ...]
Board = tuple[Line, ...]
Weights = dict[str, float]


@cache
def slide_left(line: Line) -> tuple[Line, int]:
    tiles, slid, points = [tile for tile in line if tile], [], 0
    while tiles:
        tile = tiles.pop(0)
        if tiles and tiles[0] == tile:
            tile += tiles.pop(0)
            points += tile
        slid.append(tile)
    return (*slid, *[0] * (4 - len(slid))), points


def turned(board: Board) -> Board:
    return tuple(zip(*board[::-1], strict=True))


def moves(board: Board) -> list[tuple[Board, int]]:
    """The board and the points after each legal move. The heuristics do not mind which way up a board is."""
    found = []
    for _ in range(4):
        board = turned(board)
        rows = [slide_left(row) for row in board]
        after = tuple(row for row, _ in rows)
        if after != board:
            found.append((after, sum(points for _, points in rows)))
    return found


def with_new_tile(board: Board, dice: random.Random) -> Board:
    rows = [list(row) for row in board]
    row, column = dice.choice([(row, column) for row in range(4) for column in range(4) if not rows[row][column]])
    rows[row][column] = 4 if dice.random() < 0.1 else 2
    return tuple(map(tuple, rows))


@cache
def features(line: Line) -> tuple[int, int, int]:
    """Your ideas go here: empty cells, the steps between neighbours, and the larger end."""
    ranks = [tile.bit_length() for tile in line]
    return line.count(0), sum(abs(ranks[i] - ranks[i + 1]) for i in range(3)), max(ranks[0], ranks[3])


def evaluate(board: Board, weights: Weights) -> float:
    empty, steps, ends = map(sum, zip(*map(features, board + turned(board)), strict=True))
    return float(weights["empty"] * empty - weights["steps"] * steps + weights["ends"] * ends)


def play(weights: Weights, seed: int) -> int:
    dice, score = random.Random(seed), 0
    board = with_new_tile(with_new_tile(((0,) * 4,) * 4, dice), dice)
    while options := moves(board):
        after, points = max(options, key=lambda option: evaluate(option[0], weights))
        board, score = with_new_tile(after, dice), score + points
    return score


if __name__ == "__main__":
    request = json.load(sys.stdin)
    for seed in request["seeds"]:
        print(play(request["weights"], seed))
