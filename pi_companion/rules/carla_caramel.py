"""Carla Caramel. Spaces count from 1, left to right."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from pi_companion.rules._core import CountStep, GameState, Pass, Roll, Violation

__all__ = ["FACES", "FLAVORS", "Coin", "Move", "MoveSun", "Result", "Scoop", "Serve", "State", "medal"]

FLAVORS = ("vanilla", "caramel", "strawberry", "pistachio")
FACES = (*FLAVORS, "sun", "kid")
_SIDES = ("sun", "kid")
_SPACES = range(1, 7)
_FULL = 3
_MEDALS = ((18, "master scooper"), (11, "creamy caramel"), (5, "crispy cookie"))


@dataclass(frozen=True)
class Coin:
    """The coin has landed on "sun" or "kid"."""

    side: str


@dataclass(frozen=True)
class Scoop:
    """Put a scoop of the rolled flavor on this space's cone."""

    space: int


@dataclass(frozen=True)
class MoveSun:
    """Move the sun one space on, and melt a full cone there."""


@dataclass(frozen=True)
class Serve:
    """Give this space's cone to the first kid in line."""

    space: int


Move = Roll | Coin | Scoop | MoveSun | Serve | Pass


@dataclass(frozen=True)
class Result:
    """With four kids there is no score and no medal."""

    won: bool
    score: int | None
    medal: str | None


def medal(score: int) -> str:
    return next((name for least, name in _MEDALS if score >= least), "popsicle")


@dataclass(frozen=True)
class State(GameState[Move, Result]):
    """`State()` is the start position."""

    kids: int = 5
    sun: int = 1
    cones: tuple[tuple[str, ...], ...] = ((),) * len(_SPACES)
    """Each space's scoops. A served cone keeps them; a melted one has none."""
    served: tuple[int, ...] = ()
    """Spaces, in the order of serving."""
    melted: tuple[int, ...] = ()
    roll: str | None = None
    """The face that is still to be played; after the coin, its side."""

    def __post_init__(self) -> None:
        if self.kids not in (4, 5):
            raise ValueError(f"there are 4 or 5 kids, not {self.kids!r}")
        if len(self.cones) != len(_SPACES) or any(n not in _SPACES for n in (self.sun, *self.served, *self.melted)):
            raise ValueError("there are six cones, on spaces 1 to 6")
        if self.roll not in (None, *FACES):
            raise ValueError(f"{self.roll!r} is no face of the die")

    @property
    def melt_limit(self) -> int:
        """This many melted cones leave too few for the kids."""
        return len(_SPACES) - self.kids + 1

    @property
    def score(self) -> int:
        """The points of the served cones, or 0 once the game is lost."""
        steps = self.counting()
        return steps[-1].total if steps else 0

    @property
    def result(self) -> Result | None:
        won = len(self.served) >= self.kids
        if not won and len(self.melted) < self.melt_limit:
            return None
        return Result(won, None, None) if self.kids == 4 else Result(won, self.score, medal(self.score))

    def steps_to_melt(self, space: int) -> int | None:
        """The sun's steps, 1 to 6, until it melts this cone. None unless the cone is there and full."""
        if not self._is_fresh(space) or len(self.cones[space - 1]) < _FULL:
            return None
        return (space - self.sun - 1) % len(_SPACES) + 1

    def counting(self) -> tuple[CountStep, ...]:
        """A point per scoop, and one more per full cone. Rows follow `served`."""
        if self.kids == 4 or len(self.melted) >= self.melt_limit:
            return ()
        steps: list[CountStep] = []
        for row, space in enumerate(self.served):
            scoops = len(self.cones[space - 1])
            for index in range(scoops):
                steps.append(CountStep(row, (index,), 1, len(steps) + 1))
            if scoops >= _FULL:
                steps.append(CountStep(row, (), 1, len(steps) + 1))
        return tuple(steps)

    def _is_fresh(self, space: int) -> bool:
        return space in _SPACES and space not in self.served and space not in self.melted

    def _throws(self) -> Iterable[Move]:
        return (*map(Roll, FACES), *map(Coin, _SIDES))

    def _actions(self) -> Iterable[Move]:
        return (*map(Scoop, _SPACES), MoveSun(), *map(Serve, _SPACES), Pass())

    def _violation(self, move: Move) -> Violation | None:
        match move:
            case Roll(face) if face in FACES:
                return Violation.MOVE_OWED if self.roll else None
            case Coin(side) if side in _SIDES:
                if self.roll not in FLAVORS:
                    return Violation.NOT_ROLLED
                return None if all(self._violation(Scoop(space)) for space in _SPACES) else Violation.MOVE_OWED
            case Scoop(space) if space in _SPACES:
                if self.roll not in FLAVORS:
                    return Violation.NOT_ROLLED
                if not self._is_fresh(space):
                    return Violation.NO_CONE
                if len(self.cones[space - 1]) >= _FULL:
                    return Violation.CONE_FULL
                return Violation.SAME_FLAVOR if self.roll in self.cones[space - 1] else None
            case MoveSun():
                return None if self.roll == "sun" else Violation.NOT_ROLLED
            case Serve(space) if space in _SPACES:
                if self.roll != "kid":
                    return Violation.NOT_ROLLED
                if not self._is_fresh(space):
                    return Violation.NO_CONE
                return None if self.cones[space - 1] else Violation.CONE_EMPTY
            case Pass():
                return None if self.roll == "kid" else Violation.MOVE_OWED if self.roll else Violation.NOT_ROLLED
        return Violation.UNKNOWN

    def _after(self, move: Move) -> Self:
        match move:
            case Roll(face) | Coin(face):
                return replace(self, roll=face)
            case Scoop(space) if self.roll:
                return replace(self, roll=None, cones=self._with(space, (*self.cones[space - 1], self.roll)))
            case MoveSun():
                sun = self.sun % len(_SPACES) + 1
                if self.steps_to_melt(sun):
                    return replace(self, roll=None, sun=sun, cones=self._with(sun, ()), melted=(*self.melted, sun))
                return replace(self, roll=None, sun=sun)
            case Serve(space):
                return replace(self, roll=None, served=(*self.served, space))
        return replace(self, roll=None)

    def _with(self, space: int, scoops: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
        return (*self.cones[: space - 1], scoops, *self.cones[space:])
