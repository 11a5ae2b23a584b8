"""Reading the stand from a frame."""

from typing import NamedTuple

import numpy as np

from pi_companion.readings import Blind, BlindReason, Guess
from pi_companion.tables import CONES, StandReading
from pi_companion.vision.carla_caramel.cones import Cones, Found
from pi_companion.vision.carla_caramel.overlay import draw_blind, draw_reading
from pi_companion.vision.carla_caramel.stand import Place, Stand
from pi_companion.vision.carla_caramel.strip import HOMES, LENGTH, PITCH, Pose
from pi_companion.vision.carla_caramel.sun import SPACES, Sun
from pi_companion.vision.finding import FOUND, Matrix, Points, corners, cut, in_view, part, project, scaling
from pi_companion.vision.light import Light, trouble
from pi_companion.vision.reader import Handles, Image, Learned, Region

CONE_HANDLES = {f"cone {place + 1}": place for place in range(CONES)}
SUN_HANDLES = {f"sun {space + 1}": space for space in (0, CONES - 1)}

_ROW = corners((CONES + 1) * PITCH, LENGTH + PITCH) + HOMES[0] - (PITCH, (LENGTH + PITCH) / 2)
_WHOLE_CANOPY = 0.7  # of its patches


class _Look(NamedTuple):
    strip: Matrix
    cones: list[Found]
    track: Matrix
    sun: Guess[int]
    sun_at: Points | None


class StandReader:
    def __init__(self, learned: Learned) -> None:
        self._stand = Stand(part("stand", learned))
        self._cones = Cones(part("cones", learned))
        self._sun = Sun(part("sun", learned))
        self._taught_strip: Matrix = learned["strip"]
        self._handles = learned["handles"]
        self.forget()

    def forget(self) -> None:
        self._place: Place | None = None
        self._size = (0, 0)
        self._strip: Matrix | None = None
        """From the strip to the tabletop of the teaching pictures, once it has been fitted to the cones."""
        self._look: _Look | Blind = Blind("out-of-view")

    def find(self, frame: Image) -> bool:
        place = self._stand.find(frame)
        if place is None or not place.found:
            return False
        self._place, self._size, self._strip = place, frame.shape[:2], None
        return True

    def read(self, frame: Image) -> StandReading | Blind:
        self._look = look = self._see(frame)
        return look if isinstance(look, Blind) else StandReading(look.sun, tuple(found.guess for found in look.cones))

    def region(self) -> Region | None:
        if self._place is None or (isinstance(self._look, Blind) and self._look.reason != "covered"):
            return None
        row = project(self._stand.table(self._place) @ self._taught_strip, _ROW)
        track = project(self._place.canopy.matrix @ self._sun.matrix, self._sun.EXTENT)
        points = (np.r_[row, track] / self._size[::-1]).clip(0, 1)
        (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        return left, top, right, bottom

    def draw(self, frame: Image) -> Image:
        look = self._look
        if isinstance(look, Blind):
            return draw_blind(frame, look.reason)
        return draw_reading(frame, look.strip, look.cones, self._cones.outline, project(look.track, SPACES), look.sun)

    def handles(self) -> Handles:
        return {name: (x, y) for name, (x, y) in zip(CONE_HANDLES | SUN_HANDLES, self._handles.tolist(), strict=True)}

    def count_loose(self, frame: Image) -> None:
        """This game has nothing to tip out."""
        return None

    def _see(self, frame: Image) -> _Look | Blind:
        if frame.shape[:2] != self._size:
            self.forget()
        place = self._stand.follow(frame, self._place or self._stand.as_taught(frame))
        if place:
            self._place, self._size = place, frame.shape[:2]
        elif trouble(frame) == "dark":
            return Blind("dark")
        elif not self.find(frame):
            return Blind(self._why_lost(frame))
        assert self._place
        place = self._place
        taught, seen, mask = self._stand.views(frame, place)
        if reason := trouble(seen, mask, taught):
            return Blind(reason)
        light = Light.between(taught, seen, mask)
        table = self._stand.table(place)
        if self._strip is None:
            self._strip = np.linalg.inv(table) @ self._cones.straightened(frame, table @ self._taught_strip, light)
        strip = table @ self._strip
        cones = self._cones.read(frame, strip, light, project(table, self._stand.outline))
        sun, sun_at = Guess[int](), None
        if place.canopy.share:
            sun, sun_at = self._sun.read(frame, place.canopy.matrix, light, place.canopy.share >= _WHOLE_CANOPY)
        return _Look(strip, cones, place.canopy.matrix @ self._sun.matrix, sun, sun_at)

    def _why_lost(self, frame: Image) -> BlindReason:
        return "out-of-view"
