"""When to try a failed part again."""

import math


class Backoff:
    def __init__(self, first: float, longest: float) -> None:
        self._first, self._longest = first, longest
        self.reset()

    def reset(self) -> None:
        self.failures = 0
        self._pause = self._first
        self._next = -math.inf

    def fail(self, now: float) -> None:
        self.failures += 1
        self._next = now + self._pause
        self._pause = min(2 * self._pause, self._longest)

    def due(self, now: float) -> bool:
        return now >= self._next
