"""Each game's reading, and its forms in JSON."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeVar

from pi_companion.readings import Guess, Json, known

T = TypeVar("T")

FLAVORS = ("vanilla", "caramel", "strawberry", "pistachio")
COLORS = ("red", "yellow", "orange", "green")
PIECES = (*COLORS, "cracker")
CONES = 6
TINS = 4
NO_TIN = "none"
HIDING_PILE = 4
"""In a written table, a tin with this many pieces can hide one."""

Cone = tuple[str, ...] | Literal["melted", "gone"]
"""Scoops are sorted by name."""


@dataclass(frozen=True)
class StandReading:
    """Carla Caramel. A sun of 0 means that the whole canopy shows and the sun is not on it."""

    sun: Guess[int]
    cones: tuple[Guess[Cone], ...]

    def table(self) -> Json:
        return {"sun": self.sun.sure or None, "cones": [_plain(cone.sure) for cone in self.cones]}

    def to_json(self) -> Json:
        return {"sun": _dump(self.sun), "cones": [_dump(cone) for cone in self.cones]}

    @classmethod
    def from_table(cls, table: object) -> Self:
        fields = {} if table is None else _object(table, "the table", "sun", "cones")
        sun = fields.get("sun")
        cones = _row(fields.get("cones"), CONES, "cones")
        return cls(
            known(None if sun is None else _space(sun)), tuple(known(None if c is None else _cone(c)) for c in cones)
        )

    @classmethod
    def from_json(cls, data: object) -> Self:
        fields = _object(data, "the reading", "sun", "cones")
        return cls(
            _load(fields["sun"], lambda sun: sun if sun == 0 else _space(sun)),
            tuple(_load(cone, _cone) for cone in _row(fields["cones"], CONES, "cones")),
        )


@dataclass(frozen=True)
class TinReading:
    color: Guess[str] = Guess()
    """`NO_TIN` when the square is seen to be empty."""
    pieces: Guess[tuple[str, ...]] = Guess()
    """The pieces that show, sorted by name."""
    can_hide: bool = False
    """Whether another piece could lie there unseen."""
    arrived: Guess[tuple[str, ...]] = Guess()
    """What has landed since this tin's previous reading, by comparing the two pictures. No options: not compared."""


@dataclass(frozen=True)
class MachineReading:
    """Drops & Co.: the four squares, left to right."""

    tins: tuple[TinReading, ...]

    def table(self) -> Json:
        return {
            "tins": [
                None
                if tin.color.sure in (None, NO_TIN)
                else {"color": tin.color.sure, "pieces": _plain(tin.pieces.sure)}
                for tin in self.tins
            ]
        }

    def to_json(self) -> Json:
        return {
            "tins": [
                {
                    "color": _dump(t.color),
                    "pieces": _dump(t.pieces),
                    "can_hide": t.can_hide,
                    "arrived": _dump(t.arrived),
                }
                for t in self.tins
            ]
        }

    @classmethod
    def from_table(cls, table: object) -> Self:
        def read(tin: object) -> TinReading:
            if tin is None:
                return TinReading()
            fields = _object(tin, "a tin", "color", "pieces")
            pieces = None if fields["pieces"] is None else _pieces(fields["pieces"])
            color = _word(fields["color"], COLORS, "tin color")
            return TinReading(known(color), known(pieces), len(pieces or ()) >= HIDING_PILE)

        tins = None if table is None else _object(table, "the table", "tins")["tins"]
        return cls(tuple(map(read, _row(tins, TINS, "tins"))))

    @classmethod
    def from_json(cls, data: object) -> Self:
        def read(tin: object) -> TinReading:
            fields = _object(tin, "a tin", "color", "pieces")
            return TinReading(
                _load(fields["color"], lambda color: _word(color, (*COLORS, NO_TIN), "tin color")),
                _load(fields["pieces"], _pieces),
                bool(fields.get("can_hide")),
                _load(fields.get("arrived", []), _pieces),
            )

        return cls(tuple(map(read, _row(_object(data, "the reading", "tins")["tins"], TINS, "tins"))))


def _plain(value: object) -> object:
    return list(value) if isinstance(value, tuple) else value


def _dump(guess: Guess[T]) -> list[list[object]]:
    return [[_plain(value), float(chance)] for value, chance in guess.options]


def _load(data: object, parse: Callable[[Any], T]) -> Guess[T]:
    if not isinstance(data, list) or not all(
        isinstance(pair, list) and len(pair) == 2 and isinstance(pair[1], int | float) for pair in data
    ):
        raise ValueError("a place must be a list of [value, probability] pairs")
    if not all(0 <= chance <= 1.001 for _, chance in data):
        raise ValueError("a probability must be 0 to 1")
    return Guess(tuple((parse(value), float(chance)) for value, chance in data))


def _object(data: object, what: str, *keys: str) -> Json:
    if not isinstance(data, dict):
        raise ValueError(f"{what} must be an object with {' and '.join(keys)}")
    fields = {str(key).strip().lower(): value for key, value in data.items()}
    if missing := [key for key in keys if key not in fields]:
        raise ValueError(f'{what} has no "{missing[0]}"')
    return fields


def _row(data: object, length: int, what: str) -> list[Any]:
    if data is None:
        return [None] * length
    if not isinstance(data, list) or len(data) != length:
        raise ValueError(f'"{what}" must be a list of {length}')
    return data


def _word(data: object, words: Sequence[str], what: str) -> str:
    if not isinstance(data, str) or data.strip().lower() not in words:
        raise ValueError(f"{data!r} is no {what}: use {', '.join(words)}")
    return data.strip().lower()


def _space(data: object) -> int:
    if isinstance(data, bool) or not isinstance(data, int | float) or data not in range(1, CONES + 1):
        raise ValueError(f"the sun's space must be 1 to {CONES}, not {data!r}")
    return int(data)


def _cone(data: object) -> Cone:
    if isinstance(data, list):
        return tuple(sorted(_word(scoop, FLAVORS, "flavor") for scoop in data))
    return "melted" if _word(data, ("melted", "gone"), "list of scoops or state of a cone") == "melted" else "gone"


def _pieces(data: object) -> tuple[str, ...]:
    if not isinstance(data, list):
        raise ValueError("a tin's pieces must be a list")
    return tuple(sorted(_word(piece, PIECES, "piece") for piece in data))
