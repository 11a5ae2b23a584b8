"""Each game's name and its parts. A game is chosen here and nowhere else."""

import importlib
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from pi_companion.errors import CompanionError
from pi_companion.readings import Reading
from pi_companion.tables import FLAVORS, MachineReading, StandReading

if TYPE_CHECKING:
    from pi_companion.referee.status import Referee
    from pi_companion.views.view import Presenter
    from pi_companion.vision.reader import Vision


@dataclass(frozen=True)
class Game:
    name: str
    title: str
    module: str
    """Its module's name in referee/, vision/, views/ and simulator/."""
    faces: tuple[str, ...]
    coin: tuple[str, ...]
    options: tuple[str, ...]
    reading: type[Reading]

    def part(self, package: str, name: str) -> Any:
        # Loaded on first use, so that the daemon's own process never holds OpenCV.
        return getattr(importlib.import_module(f"pi_companion.{package}.{self.module}"), name)

    @property
    def referee(self) -> "Referee[Any]":
        return cast("Referee[Any]", self.part("referee", "REFEREE"))

    @property
    def vision(self) -> "Vision":
        return cast("Vision", self.part("vision", "VISION"))

    @property
    def presenter(self) -> "Presenter":
        return cast("Presenter", self.part("views", "PRESENTER"))


GAMES = {
    game.name: game
    for game in (
        Game(
            name="carla-caramel",
            title="Carla Caramel",
            module="carla_caramel",
            faces=(*FLAVORS, "sun", "kid"),
            coin=("sun", "kid"),
            options=("dice", "kids"),
            reading=StandReading,
        ),
        Game(
            name="drops-and-co",
            title="Drops & Co.",
            module="drops_and_co",
            faces=("two", "three", "tin", "cracker"),
            coin=(),
            options=("dice", "players"),
            reading=MachineReading,
        ),
    )
}


def game_named(name: str) -> Game:
    try:
        return GAMES[name.strip().lower()]
    except KeyError:
        raise CompanionError(f"{name!r} is no game: use {' or '.join(GAMES)}") from None
