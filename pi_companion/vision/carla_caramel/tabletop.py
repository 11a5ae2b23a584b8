"""What is bare tabletop, judged by the tabletop of this very frame: the cloth may be another than at teaching."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pi_companion.vision.carla_caramel.paint import grown, misfits, thick, tones
from pi_companion.vision.carla_caramel.odds import belief
from pi_companion.vision.carla_caramel.strip import HOMES, LENGTH, PITCH, STRIP, Pose
from pi_companion.vision.finding import Matrix, Points, project, scaling
from pi_companion.vision.light import Floats, Light
from pi_companion.vision.reader import Image

_SECTORS = 8
_PER_SECTOR = 40
_TINT = 0.025  # log units by which one color of a tabletop varies
_MOST_COLORS = 24
_SIZE = (STRIP[0] // 2, STRIP[1] // 2)
_TOP = (STRIP[1] - LENGTH) // 4 + 2
_UNLIKE = 1.25
_SMALL = 400


def _probes() -> Points:
    """Points of the strip's plane all round the row, spread evenly but on no grid that a cloth could share."""
    count = np.arange(900)[:, None]
    points = ((count * (0.7548776662, 0.5698402910)) % 1 - (0.5, 0.62)) * (15 * PITCH, 13 * PITCH) + HOMES.mean(axis=0)
    return np.asarray(points[(np.abs(points - HOMES.mean(axis=0)) > (3.5 * PITCH, 0.65 * LENGTH)).any(axis=1)])


_PROBES = _probes()
_SECTOR = (np.angle((_PROBES - HOMES.mean(axis=0) + (0, PITCH)) @ (1, 1j)) / (2 * np.pi) % 1 * _SECTORS).astype(int)
_AROUND = np.array(list(np.ndindex(3, 3))) * 2.0 - 2


def tabletop_colors(frame: Image, strip: Matrix, stand: Points, gain: Floats) -> Floats:
    """The tones that show on most sides of the stand. An arm or the kids' cards lie on one or two."""
    points = (
        np.rint(project(strip, (_PROBES[:, None] + _AROUND).reshape(-1, 2))).astype(int).reshape(len(_PROBES), -1, 2)
    )
    free = ((points >= 0) & (points < frame.shape[1::-1])).all(axis=(1, 2))
    middle = stand.mean(axis=0)
    wider = middle + 1.1 * (stand - middle)
    sides, offsets = np.roll(wider, -1, axis=0) - wider, points[:, :1] - wider
    free &= (sides[:, 0] * offsets[..., 1] < sides[:, 1] * offsets[..., 0]).any(axis=1)
    groups = [np.flatnonzero(free & (_SECTOR == sector))[:_PER_SECTOR] for sector in range(_SECTORS)]
    groups = [group for group in groups if len(group) >= _PER_SECTOR // 5]
    if not groups:
        return np.zeros((0, 3), np.float32)
    chosen = points[np.concatenate(groups)]
    colors = tones(frame[chosen[..., 1], chosen[..., 0]].mean(axis=1) / gain)
    # A lamp lights the far corners less, so brightness counts for little between sectors.
    flat = colors * np.float32((0.4, 1, 1))
    alike = misfits(flat, flat, _TINT) < 1.5
    starts = np.cumsum([0, *map(len, groups)])[:-1]
    spread = np.logical_or.reduceat(alike, starts, axis=1).sum(axis=1)
    colors = colors[spread >= max(1, 0.55 * len(groups))]
    kept, left, near = [], np.ones(len(colors), bool), misfits(colors, colors, _TINT) < 0.8
    while left.any() and len(kept) < _MOST_COLORS:
        kept.append(int((near[:, left].sum(axis=1) * left).argmax()))
        left &= ~near[kept[-1]]
    return colors[kept]


def foreign(seen: Floats, colors: Floats) -> Floats:
    """How far each tone is from the tabletop's, in units of what is usual."""
    if not len(colors):
        return np.full(seen.shape[:-1], np.inf, np.float32)
    return np.asarray(misfits(seen, colors, _TINT).min(axis=0), np.float32)


class Tabletop:
    """What lies round the cones that were found. All maps are at half the strip's size."""

    def __init__(
        self,
        frame: Image,
        matrix: Matrix,
        strip: Image,
        light: Light,
        stand: Points,
        outline: NDArray[Any],
        cones: list[Pose],
    ) -> None:
        small = cv2.resize(strip, _SIZE, interpolation=cv2.INTER_AREA)
        self._colors = cv2.blur(small, (3, 3))
        seen = tones(self._colors / light.gain)
        self._hull = cv2.convexHull(np.argwhere(outline)[:, ::-1].astype(np.int32)).reshape(-1, 2)
        taken = np.zeros(_SIZE[::-1], bool)
        for pose in cones:
            taken |= self._mask(pose)
        self._free = ~grown(taken, 2)
        self._free[:_TOP] = False
        quarter = cv2.resize(seen, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        self.far = cv2.resize(foreign(quarter, tabletop_colors(frame, matrix, stand, light.gain)), _SIZE)
        _, self._labels, stats, _ = cv2.connectedComponentsWithStats(
            thick((self.far > _UNLIKE) & self._free).astype(np.uint8), connectivity=4
        )
        left, top, width, height, area = stats[1:].T
        cut_off = (left == 0) | (left + width == _SIZE[0]) | (top + height == _SIZE[1])
        self._large = 1 + np.flatnonzero(area > np.where(cut_off, _SMALL / 2, _SMALL))
        self.lines = self._lines(small)
        self.intruders = self._intruders()

    def _lines(self, small: Image) -> Floats:
        """Edges, in units of the strongest that the tabletop's own pattern has in their direction."""
        values = cv2.GaussianBlur(tones(small), (3, 3), 0.7) * np.float32((1, 1.5, 1))
        slopes = [cv2.Sobel(values, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1))]
        plain = self._free & ~grown(np.isin(self._labels, self._large), 2)
        if plain.sum() < 200:
            plain = self._free
        result = np.zeros(_SIZE[::-1], np.float32)
        for slope in (*slopes, (slopes[0] + slopes[1]) * 0.7, (slopes[0] - slopes[1]) * 0.7):
            size = cv2.sqrt(cv2.transform(slope * slope, np.ones((1, 3))))
            result = np.maximum(result, size / (np.percentile(size[plain][::3], 93) + 0.008))
        return result

    def _intruders(self) -> NDArray[np.bool_]:
        found = np.zeros(_SIZE[::-1], bool)
        self.log = []
        for label in self._large:
            blob = self._labels == label
            far, lined = np.percentile(self.far[blob], 60), (self.lines[blob] > 1.8).mean()
            self.log.append((int(blob.sum()), round(float(far), 1), round(float(lined), 2)))
            if far > 2.2 or lined > 0.15:
                found |= blob
        return found

    def bare(self, home: Points) -> float:
        """The chance that a cone's place shows nothing but tabletop."""
        gap = grown(self._mask(Pose(*home)), -2)
        free = gap & self._free
        if free.sum() < 0.4 * gap.sum():
            return 0.0
        covered, lined = (
            self.intruders[free].mean(),
            ((self.lines > 1.8) & ~grown(thick(self.far > 2.2) & ~self.intruders, 3))[free].mean(),
        )
        self.log.append(
            (
                "gap",
                round((home[0] - 59.5) / 40),
                round(float(covered), 2),
                round(float(lined), 2),
                round(float(np.median(self.far[free])), 1),
            )
        )
        return belief(covered, 0.25, 0.08) * belief(lined, 0.25, 0.1)

    def untouched(self, pose: Pose, slots: Floats) -> float:
        """The chance that no slot shows a finger of something that reaches the cone from outside."""
        touching = grown(self._mask(pose), 5) & self.intruders
        if touching.sum() < 6:
            return 1.0
        apart = misfits(tones(self._colors[touching]), tones(slots), 0.04)
        return belief(float(np.percentile(apart, 25, axis=1).min()), 1.8, 2.8)

    def _mask(self, pose: Pose) -> NDArray[np.bool_]:
        points = np.rint(project(scaling(0.5) @ pose.matrix, self._hull)).astype(np.int32)
        return np.asarray(cv2.fillConvexPoly(np.zeros(_SIZE[::-1], np.uint8), points, (1,)) > 0)
