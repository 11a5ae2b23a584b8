"""The referee of Carla Caramel."""

from pi_companion.referee.carla_caramel.umpire import CarlaUmpire
from pi_companion.referee.spine import Spine

__all__: list[str] = []

REFEREE = Spine(CarlaUmpire())
