EMPTY_WEIGHT = 40.0
CORNER_WEIGHT = 1.0


def evaluate(grid):
    return EMPTY_WEIGHT * sum(row.count(0) for row in grid) + CORNER_WEIGHT * grid[0][0]
