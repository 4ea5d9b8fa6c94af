import json

EMPTY_WEIGHT = 40.0
CORNER_WEIGHT = 1.0


def evaluate(grid):
    return EMPTY_WEIGHT * json.dumps(grid).count(" 0") + CORNER_WEIGHT * grid[0][0]
