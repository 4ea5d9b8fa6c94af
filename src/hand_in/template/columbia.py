"""For the Columbia skeletons: save this file as PlayerAI.py, PlayerAI_3.py or IntelligentAgent.py"""

from .generated import choose_move


class PlayerAI:
    """The skeleton's BaseAI holds no code, and its game manager asks only for this method."""

    def getMove(self, grid):  # type: ignore[no-untyped-def]
        move = choose_move(grid.map)
        return None if move < 0 else move


IntelligentAgent = PlayerAI
