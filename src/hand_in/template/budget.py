"""The budget of one move"""

from time import process_time

from .generated import NODES, SECONDS


class OutOfBudget(Exception):
    """Ends a search at once, from any depth."""


class Budget:
    def __init__(self) -> None:
        self.started = process_time()
        self.nodes = 0  # slides tried
        self.next_check = 0

    def share_used(self) -> float:
        return max(self.nodes / NODES, (process_time() - self.started) / SECONDS)

    def check(self) -> None:
        if self.share_used() > 1:
            raise OutOfBudget

    def spend(self, nodes: int) -> None:
        self.nodes += nodes
        if self.nodes > self.next_check:
            self.next_check += 16  # Reading the clock takes time too, but a line that is new takes much more.
            self.check()
