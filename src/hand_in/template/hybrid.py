"""Alpha-beta that averages over new tiles where the worst ones cost too much"""

from .alphabeta import AlphaBeta
from .expectimax import Expectimax
from .generated import TRUST
from .search import HELD


class Hybrid(AlphaBeta, Expectimax):
    def choose(self, left: int) -> int:
        if self.is_doomed(left):
            return self.likeliest_to_live(left)
        move, value = self.minimax(left)
        # If every move loses much against the worst tiles, those say little about which is best.
        if value < HELD[left] * self.first_moves[0][0] - abs(HELD[left] * TRUST):
            return Expectimax.choose(self, left)
        return move

    def outlook_of_each_move(self, left: int) -> dict[int, float]:
        return self.average_of_each_move(left)
