"""Decides when the pieces on the counting card are those of the tin that was asked for."""

from collections import Counter

STEADY_S = 1.5
"""Time for the last piece to be shaken out."""


class Card:
    def __init__(self) -> None:
        self._lying: tuple[str, ...] | None = None
        self._since = 0.0
        self._counted: Counter[str] | None = None
        self._offered = False

    def see(self, pieces: tuple[str, ...] | None, now: float) -> None:
        if pieces != self._lying:
            self._lying, self._since, self._offered = pieces, now, False
        if pieces == ():
            self._counted = None

    @property
    def is_empty(self) -> bool:
        return self._lying == ()

    @property
    def needs_clearing(self) -> bool:
        """The last tin's pieces may still lie there: some of them, or all with more on top."""
        if not self._lying or self._counted is None:
            return False
        lying = Counter(self._lying)
        return lying <= self._counted or self._counted <= lying

    def take(self, now: float) -> tuple[str, ...] | None:
        """What lies there, once for each time that it is laid out."""
        if not self._lying or self._offered or self.needs_clearing or now - self._since < STEADY_S:
            return None
        self._offered = True
        return self._lying

    def mark_counted(self) -> None:
        self._counted = Counter(self._lying)
