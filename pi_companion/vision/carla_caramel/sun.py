"""Which space of the canopy the sun stands on."""

from collections import Counter
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from pi_companion.readings import Guess
from pi_companion.tables import CONES
from pi_companion.vision.carla_caramel.paint import misfits, strange, thick, tones
from pi_companion.vision.carla_caramel.odds import belief, ranked
from pi_companion.vision.carla_caramel.sunspots import Spot
from pi_companion.vision.finding import Matrix, Points, corners, cut, detail, in_view, project, shift
from pi_companion.vision.light import Floats, Light
from pi_companion.vision.reader import Image, Learned, Lesson

STEP = 28
"""Pixels of the track from one space to the next."""
TRACK = (8 * STEP, 3 * STEP)
SPACES: Points = np.array([((1.5 + space) * STEP, 1.4 * STEP) for space in range(CONES)])

_REACH = (STEP // 2, STEP // 2)  # px from a space, across and down
_LOOKS = list(
    product((1.1, 0.88), (1.15, 0.95, 0.78), (-0.6, -0.3, 0.0, 0.3, 0.6))
)  # width, height and skew of a turned sun
_NEARBY = np.nonzero(np.indices((7, 7)).sum(axis=0) % 2 == 0)
DEBUG = {}
_CANDIDATES = 3
_NO_SUN, _SUN = 0.3, 0.45
_HIDDEN = 0.3


def learn_sun(lesson: Lesson, first: Spot, last: Spot) -> Learned:
    across, down = (last.middle - first.middle) / (CONES - 1) / STEP
    matrix = shift(*first.middle) @ np.array([[across, -down, 0], [down, across, 0], [0, 0, 1]]) @ shift(*-SPACES[0])
    size = (2 * STEP + 1,) * 2
    faces = [
        cut(picture, matrix @ shift(*space - STEP), size)
        for picture, space in ((lesson.start, SPACES[0]), (lesson.sample, SPACES[-1]))
    ]
    radius = min((first.radius + last.radius) / 2 / np.hypot(across, down), 0.7 * STEP)
    return {
        "matrix": matrix,
        "bare": cut(lesson.bare, matrix, TRACK),
        "faces": np.array(faces),
        "radius": np.array(radius),
    }


class Sun:
    EXTENT = corners(7 * STEP, 2 * STEP) + SPACES[0] - STEP

    def __init__(self, learned: Learned) -> None:
        self.matrix: Matrix = learned["matrix"]
        """From the track to the teaching pictures."""
        self.radius = float(learned["radius"])
        self._bare = learned["bare"]
        self._half = int(1.1 * self.radius) + 1
        away = np.hypot(*(np.indices((2 * self._half + 1,) * 2) - self._half))
        self._disc = np.clip(1.1 * self.radius - away + 0.5, 0, 1).astype(np.float32)[..., None]
        self._core = (away < 0.75 * self.radius).astype(np.float32)
        stamps = np.array([self._stamp(face, *look) for face in learned["faces"] for look in _LOOKS])
        self._stamps = (
            stamps.reshape(len(stamps), -1) / np.linalg.norm(stamps.reshape(len(stamps), -1), axis=1)[:, None]
        )
        self._usual = self._stamps.mean(axis=0).reshape(stamps.shape[1:])
        crop = slice(STEP - self._half, STEP + self._half + 1)
        self._paints = np.array(
            [np.median(tones(face[crop, crop])[self._core > 0], axis=0) for face in learned["faces"]]
        )
        self._bare_detail, self._bare_tones = detail(self._bare), tones(cv2.blur(self._bare, (3, 3)))

    def read(self, frame: Image, canopy: Matrix, light: Light, whole: bool) -> tuple[Guess[int], Points | None]:
        """Also where in the frame the sun is. `whole` tells whether all of the canopy's print was seen."""
        matrix = canopy @ self.matrix
        track = light.undo(cut(frame, matrix, TRACK))
        seen, edges = tones(cv2.blur(track, (3, 3))), detail(track)
        # The sun stands upright, so a lamp behind it leaves its face dark.
        level = np.float32((0.35, 1, 1))
        sunny = 1 / (1 + (misfits(seen * level, self._paints * level, 0.09).min(axis=0) / 1.8) ** 4)
        odd = strange(seen, self._bare_tones, 1)
        color, new = (cv2.filter2D(layer, -1, self._core / self._core.sum()) for layer in (sunny, sunny * odd))
        padded = np.pad(edges, ((self._half,) * 2, (self._half,) * 2, (0, 0)))
        rough = cv2.matchTemplate(padded, self._usual, cv2.TM_CCORR) / self._disc.sum() ** 0.5 + 0.3 * (color + new)
        spots = []
        for left, top in SPACES.astype(int) - _REACH:
            _, best, _, (x, y) = cv2.minMaxLoc(rough[top : top + 2 * _REACH[1], left : left + 2 * _REACH[0]])
            spots.append((best, x + left, y + top))
        scores = np.zeros(CONES)
        for space in np.argsort([-best for best, _, _ in spots])[:_CANDIDATES]:
            _, x, y = spots[space]
            # A canopy may have suns printed on it.
            face = self._likeness(edges, x, y) - 0.6 * self._likeness(self._bare_detail, x, y)
            scores[space] = face + 0.15 * color[y, x] + 0.15 * new[y, x]
        first, second = np.argsort(-scores)[:2]
        _, x, y = spots[first]
        hidden = self._hidden(odd, (x, y) if scores[first] > _NO_SUN else None)
        DEBUG.update(scores=scores, hidden=hidden, track=track, odd=odd)
        there = belief(scores[first], _NO_SUN, _SUN + 0.2 * (hidden > _HIDDEN))
        if there < 0.5:
            clear = whole and in_view(frame, project(matrix, SPACES))
            return ranked({0: (1 - there) * belief(hidden, 0.12, 0.04) * clear}), None
        off = (x - SPACES[first, 0]) / STEP
        beside = int(first + np.sign(off))
        own = belief(abs(off), 0.64, 0.36) if beside in range(CONES) else 1.0
        alone = (
            1.0
            if second == beside and abs(spots[second][1] - x) < STEP / 2
            else belief(scores[first] - scores[second], -0.12, 0.12)
        )
        chances = Counter({int(first) + 1: there * alone * own, int(second) + 1: there * (1 - alone)})
        chances[beside + 1] += there * alone * (1 - own)
        return ranked(chances), project(matrix, (x, y))[0]

    def _hidden(self, odd: NDArray[np.bool_], sun: tuple[int, int] | None) -> float:
        """The area of the canopy, in spaces, that something other than the sun covers."""
        covered = odd[round(SPACES[0, 1] + self.radius) :, round(1.2 * STEP) : -round(1.2 * STEP)].copy()
        if sun:
            covered[: round(self.radius), max(0, sun[0] - 2 * STEP) : sun[0]] = False
        return float(thick(covered, 5 if sun else 3).sum() / STEP**2)

    def _stamp(self, face: Image, width: float, height: float, skew: float) -> Floats:
        look = np.array([[width, 0, 0], [skew * width, height, 0], [0, 0, 1]])
        turned = cut(face, shift(STEP, STEP) @ np.linalg.inv(look) @ shift(-STEP, -STEP), (2 * STEP + 1,) * 2)
        crop = slice(STEP - self._half, STEP + self._half + 1)
        return detail(turned)[crop, crop] * self._disc

    def _likeness(self, edges: Floats, x: int, y: int) -> float:
        """The best correlation with the sun's face, turned any way, within three pixels."""
        side = 2 * self._half + 1
        near = np.pad(edges, ((3, 3), (3, 3), (0, 0)))[
            y - self._half : y + self._half + 7, x - self._half : x + self._half + 7
        ]
        windows = np.lib.stride_tricks.sliding_window_view(near, (side, side, 3))
        views = (windows[_NEARBY[0], _NEARBY[1], 0] * self._disc).reshape(-1, 3 * side**2)
        return float(((views @ self._stamps.T).max(axis=1) / (np.linalg.norm(views, axis=1) + 1e-6)).max())
