"""What has landed in a tin, from comparing it with its last picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from pi_companion.readings import Guess
from pi_companion.vision.drops_and_co.contents import Piece, Pile, piled
from pi_companion.vision.drops_and_co.network import PITCH, Plane
from pi_companion.vision.drops_and_co.strip import Strip, Tin, disc
from pi_companion.vision.finding import Points, peak
from pi_companion.vision.light import logs, opponents

# Lengths are in piece radii.
_SAME_PLACE = 0.5
_OVERLAP = 1.4  # a mark moves this far when its piece is partly covered
_NEIGHBOR = 2.6  # a newcomer's shadow and outline reach the pieces within this

_SLIP = 4  # px that the two pictures are tried against each other
_GRAIN = 0.008  # the least difference between two pictures, in log units
_CHANGED = (2.0, 3.5)  # times the grain: from "as it was" to "changed"


@dataclass(frozen=True)
class Look:
    """One tin in one picture."""

    square: int
    strip: Strip
    tin: Tin
    pieces: list[Piece]


def arrived(before: Look | None, now: Look, radius: float) -> Guess[Pile]:
    """No options when the tin was moved: as it turns, pieces come out from behind its wall and from under others."""
    if before is None or before.square != now.square:
        return Guess()
    comparison = _Comparison(before, now, radius)
    return piled(piece.options(chance) for piece, chance in comparison.chances()) if comparison.undisturbed else Guess()


class _Comparison:
    def __init__(self, before: Look, now: Look, radius: float) -> None:
        self._radius = radius
        self._slip, self._change = _compared(before, now)
        self._change /= max(float(np.percentile(self._change[now.tin.opening], 40)), _GRAIN)
        self._gone = [piece for piece in before.pieces if piece.chance > 0.1]
        self._new = sorted((piece for piece in now.pieces if piece.chance > 0), key=self._changed)
        self._stayed = self._match(_SAME_PLACE) + self._match(_OVERLAP)

    @property
    def undisturbed(self) -> bool:
        """Whether every piece that clearly lay there still does, or has another on it."""
        return all(any(self._apart(old, new) < _OVERLAP for new in self._new) for old in self._gone if old.chance > 0.9)

    def chances(self) -> list[tuple[Piece, float]]:
        """That each piece has just landed."""
        landed = [(piece, self._landed(piece)) for piece in self._new]
        return landed + [(new, self._landed_on_twin(old, new)) for old, new in self._stayed]

    def _landed(self, piece: Piece) -> float:
        return piece.chance * float(np.interp(self._changed(piece), _CHANGED, (0, 1)))

    def _landed_on_twin(self, old: Piece, new: Piece) -> float:
        return 0.0

    def _match(self, reach: float) -> list[tuple[Piece, Piece]]:
        """Takes pairs out of the gone and the new. Of two twins, the one that has changed less is the old one."""
        pairs = []
        for new in [piece for piece in self._new if piece.chance > 0.1]:
            near = [old for old in self._gone if old.name == new.name and self._apart(old, new) < reach]
            if near:
                old = min(near, key=lambda old: self._apart(old, new))
                pairs.append((old, new))
                self._gone.remove(old)
                self._new.remove(new)
        return pairs

    def _apart(self, old: Piece, new: Piece) -> float:
        return float(np.linalg.norm(old.spot.at + self._slip - new.spot.at)) / self._radius

    def _changed(self, piece: Piece) -> float:
        return float(self._change[disc(piece.spot.at, self._radius)].mean())


def _compared(before: Look, now: Look) -> tuple[Points, Plane]:
    """How far the tin has slipped in the strip, and how much each pixel's edges have changed apart from that."""
    size, wider = (PITCH, PITCH), (PITCH + 2 * _SLIP,) * 2
    old, new = _edges(before.strip), _edges(now.strip)
    stamp = cv2.getRectSubPix(new[..., 0].copy(), size, tuple(now.tin.at))
    scene = cv2.getRectSubPix(old[..., 0].copy(), wider, tuple(before.tin.at))
    _, x, y = peak(cv2.matchTemplate(scene, stamp, cv2.TM_CCORR_NORMED))
    slip = now.tin.at - before.tin.at - (x - _SLIP, y - _SLIP)
    moved = cv2.warpAffine(old, np.c_[np.eye(2), slip], old.shape[1::-1])
    return slip, np.asarray(np.linalg.norm(new - moved, axis=2), np.float32)


def _edges(strip: Strip) -> Plane:
    """Soft shadows and a lamp's tint leave these as they are."""
    values = opponents(logs(strip.picture))
    return np.asarray(cv2.GaussianBlur(values, (5, 5), 1) - cv2.blur(values, (11, 11)), np.float32)
