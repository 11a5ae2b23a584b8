"""Decides when the pieces on the counting card are those of the tin that was asked for."""

from collections import Counter

STEADY_S = 1.5
"""Time for the last piece to be shaken out."""


class Card:
    def __init__(self) -> None:
        self._lying: tuple[str, ...] | None = None
        self._since = 0.0
        self._counted: Counter[str] | None = None

    def see(self, pieces: tuple[str, ...] | None, now: float) -> None:
        if pieces != self._lying:
            self._lying, self._since = pieces, now
        if pieces == ():
            self._counted = None

    @property
    def needs_clearing(self) -> bool:
        """The last tin's pieces may still lie there: some of them, or all with more on top."""
        if not self._lying or self._counted is None:
            return False
        lying = Counter(self._lying)
        return lying <= self._counted or self._counted <= lying

    def take(self, now: float) -> tuple[str, ...] | None:
        if not self._lying or self.needs_clearing or now - self._since < STEADY_S:
            return None
        self._counted = Counter(self._lying)
        return self._lying
