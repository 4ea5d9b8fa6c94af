"""What a student may import from the modules of the Columbia course."""

BaseAI = object

UP = 0
DOWN = 1
LEFT = 2
RIGHT = 3
vecIndex = range(4)
timeLimit = 0.2
allowance = 0.05
defaultProbability = 0.9
UP_VEC = (-1, 0)
DOWN_VEC = (1, 0)
LEFT_VEC = (0, -1)
RIGHT_VEC = (0, 1)
directionVectors = (UP_VEC, DOWN_VEC, LEFT_VEC, RIGHT_VEC)


def Grid():
    return _new("Grid", [[0] * 4 for _ in range(4)])
