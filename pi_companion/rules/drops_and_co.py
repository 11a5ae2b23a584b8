"""Drops & Co. The belts are not modelled: a move is a piece that reaches a tin. A tin is named by its color."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from pi_companion.rules._core import CountStep, GameState, Pass, Roll, Violation

__all__ = ["COLORS", "FACES", "PIECES", "Drop", "Move", "Result", "Shift", "State"]

COLORS = ("red", "yellow", "orange", "green")
PIECES = (*COLORS, "cracker")
FACES = ("two", "three", "tin", "cracker")
_OF_A_KIND = 4


@dataclass(frozen=True)
class Shift:
    """Take the leftmost tin to the right end."""


@dataclass(frozen=True)
class Drop:
    """A piece lands in a tin. Chain reactions make any number of these legal on any roll."""

    tin: str
    piece: str


Move = Roll | Shift | Drop | Pass


@dataclass(frozen=True)
class Result:
    """Both in turn order. A tie has several winners."""

    scores: dict[str, int]
    winners: tuple[str, ...]


@dataclass(frozen=True)
class State(GameState[Move, Result]):
    """`State(players, order)` is a start position. A `Pass` ends each turn."""

    players: tuple[str, ...] = COLORS
    """In turn order."""
    order: tuple[str, ...] = COLORS
    """The tins from left to right."""
    contents: tuple[tuple[str, ...], ...] = ((),) * len(COLORS)
    """Each tin's pieces, in the order of `COLORS`."""
    turn: int = 0
    """An index into `players`."""
    roll: str | None = None
    shifted: bool = False

    def __post_init__(self) -> None:
        if len(self.players) < 2 or len(set(self.players) & set(COLORS)) != len(self.players):
            raise ValueError(f"the players are two to four different tin colors, not {self.players!r}")
        if sorted(self.order) != sorted(COLORS) or len(self.contents) != len(COLORS):
            raise ValueError("there is one tin of each color")
        if self.turn not in range(len(self.players)):
            raise ValueError(f"there is no player {self.turn!r}")
        if self.roll not in (None, *FACES):
            raise ValueError(f"{self.roll!r} is no face of the rod")

    @property
    def player(self) -> str:
        """Whose turn it is."""
        return self.players[self.turn]

    @property
    def candies_left(self) -> int:
        landed = sum(piece != "cracker" for pieces in self.contents for piece in pieces)
        return max(0, _OF_A_KIND * len(COLORS) - landed)

    @property
    def standings(self) -> Result:
        """The result if the game ended now."""
        scores = {
            player: sum(-1 if piece == "cracker" else 2 if piece == player else 1 for piece in self.pieces(player))
            for player in self.players
        }
        return Result(scores, tuple(player for player in self.players if scores[player] == max(scores.values())))

    @property
    def result(self) -> Result | None:
        return None if self.candies_left else self.standings

    def pieces(self, tin: str) -> tuple[str, ...]:
        return self.contents[COLORS.index(tin)]

    def counting(self) -> tuple[CountStep, ...]:
        """Each cracker puts aside a candy of another color, or costs a point when none is left. Rows are `players`."""
        return tuple(step for row in range(len(self.players)) for step in self._count(row))

    def _count(self, row: int) -> Iterable[CountStep]:
        player = self.players[row]
        pieces = self.pieces(player)
        crackers = [n for n, piece in enumerate(pieces) if piece == "cracker"]
        own = [n for n, piece in enumerate(pieces) if piece == player]
        others = [n for n, piece in enumerate(pieces) if piece not in (player, "cracker")]
        for pair in zip(crackers, others, strict=False):
            yield CountStep(row, pair, 0, 0, removed=True)
        total = 0
        for indexes, points in ((own, 2), (others[len(crackers) :], 1), (crackers[len(others) :], -1)):
            for index in indexes:
                total += points
                yield CountStep(row, (index,), points, total)

    def _throws(self) -> Iterable[Move]:
        return map(Roll, FACES)

    def _actions(self) -> Iterable[Move]:
        return (Shift(), *(Drop(tin, piece) for tin in COLORS for piece in PIECES), Pass())

    def _violation(self, move: Move) -> Violation | None:
        shift_owed = self.roll == "tin" and not self.shifted
        too_early = Violation.MOVE_OWED if shift_owed else None if self.roll else Violation.NOT_ROLLED
        match move:
            case Roll(face) if face in FACES:
                return Violation.MOVE_OWED if self.roll else None
            case Shift():
                return None if shift_owed else Violation.NOT_ROLLED
            case Drop(tin, piece) if tin in COLORS and piece in PIECES:
                landed = sum(pieces.count(piece) for pieces in self.contents)
                return too_early or (Violation.FIFTH_PIECE if landed >= _OF_A_KIND else None)
            case Pass():
                return too_early
        return Violation.UNKNOWN

    def _after(self, move: Move) -> Self:
        match move:
            case Roll(face):
                return replace(self, roll=face)
            case Shift():
                return replace(self, order=(*self.order[1:], self.order[0]), shifted=True)
            case Drop(tin, piece):
                tins = zip(COLORS, self.contents, strict=True)
                return replace(self, contents=tuple((*held, piece) if color == tin else held for color, held in tins))
        return replace(self, roll=None, shifted=False, turn=(self.turn + 1) % len(self.players))
