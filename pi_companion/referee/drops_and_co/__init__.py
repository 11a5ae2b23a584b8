"""The referee of Drops & Co."""

from pi_companion.referee.drops_and_co.umpire import DropsUmpire
from pi_companion.referee.spine import Spine

__all__: list[str] = []

REFEREE = Spine(DropsUmpire())
