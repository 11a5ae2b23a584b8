"""A sheet to draw on, and the motifs that our imagined editions are printed with."""

from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import ArrayLike

from pi_companion.simulator.acts import Color
from pi_companion.simulator.geometry import Array, arc, rectangle

T = TypeVar("T")
PIXELS_PER_CM = 28


def rgb(code: int) -> Color:
    return code & 255, code >> 8 & 255, code >> 16


INK, PAPER, WAFFLE = rgb(0x3A2A30), rgb(0xF6F1E7), rgb(0xD9A456)
BRIGHTS = tuple(map(rgb, (0xE2474B, 0xF59331, 0xF7D23E, 0x62B34F, 0x3C8FD4, 0x8E5BB5, 0xF291B4, 0x2FB5A8)))
SKINS = tuple(map(rgb, (0xF6D9C4, 0xEDBE9C, 0xD9A173, 0xB97C50, 0x8A5636, 0x553422)))
HAIRS = tuple(map(rgb, (0x2A1C18, 0x5B3720, 0xB4562A, 0xE3BD5C)))


def pick(rng: np.random.Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def mix(first: ArrayLike, second: ArrayLike, share: float) -> Array:
    return np.asarray(np.multiply(first, 1 - share) + np.multiply(second, share))


def near(rng: np.random.Generator, color: ArrayLike, spread: float = 9) -> Array:
    """Another batch of the same paint."""
    return np.asarray(np.clip(np.add(color, rng.uniform(-spread, spread, 3)), 0, 250))


def fixed(pixels: Array) -> Array:
    """OpenCV's sixteenths of a pixel."""
    return np.asarray(np.rint(pixels * 16), np.int32)


class Sheet:
    """A rectangle of print, addressed in centimeters with y up."""

    def __init__(self, left: float, bottom: float, right: float, top: float, color: ArrayLike) -> None:
        self.corners = rectangle(left, bottom, right, top)
        shape = round((top - bottom) * PIXELS_PER_CM), round((right - left) * PIXELS_PER_CM), 3
        self.image: Array = np.empty(shape, np.uint8)
        self.shape(self.corners * 2 - self.corners.mean(axis=0), color)

    def shape(self, outline: ArrayLike, color: ArrayLike, edge: ArrayLike | None = None) -> None:
        cv2.fillPoly(self.image, [fixed(self._pixels(outline))], _ink(color), cv2.LINE_AA, 4)
        if edge is not None:
            self.line(outline, edge, 0.05, closed=True)

    def disc(self, x: float, y: float, radius: float, color: ArrayLike, edge: ArrayLike | None = None) -> None:
        self.shape(arc(x, y, radius, radius, steps=28), color, edge)

    def line(self, path: ArrayLike, color: ArrayLike, width: float, closed: bool = False) -> None:
        thickness = max(1, round(width * PIXELS_PER_CM))
        cv2.polylines(self.image, [fixed(self._pixels(path))], closed, _ink(color), thickness, cv2.LINE_AA, 4)

    def text(self, words: str, x: float, y: float, width: float, height: float, color: ArrayLike) -> None:
        """Stretched to fill its box, since each OpenCV has its own font metrics."""
        letters = np.zeros((160, 90 * len(words)), np.uint8)
        cv2.putText(letters, words, (20, 110), cv2.FONT_HERSHEY_DUPLEX, 2.5, (255,), 7, cv2.LINE_AA)
        left, top, wide, high = cv2.boundingRect(letters)
        column, row = self._pixels((x - width / 2, y + height / 2)).astype(int)
        area = self.image[row : row + int(height * PIXELS_PER_CM), column : column + int(width * PIXELS_PER_CM)]
        cover = cv2.resize(letters[top : top + high, left : left + wide], area.shape[1::-1], None, 0, 0, cv2.INTER_AREA)
        area[:] = area + (np.asarray(color) - area.astype(float)) * (cover[..., None] / 255)

    def _pixels(self, points: ArrayLike) -> Array:
        return np.asarray(np.subtract(points, self.corners[3]) * (PIXELS_PER_CM, -PIXELS_PER_CM))


def _ink(color: ArrayLike) -> list[float]:
    return [float(value) for value in np.asarray(color)]


def spikes(x: float, y: float, outer: float, inner: float, count: int, turn: float = 90) -> Array:
    points = arc(0, 0, 1, 1, turn, turn + 360.0 - 180 / count, 2 * count)
    return np.asarray(points * np.tile([outer, inner], count)[:, None] + (x, y))


def smile(sheet: Sheet, x: float, y: float, radius: float, wide: bool = True) -> None:
    for side in (-1, 1):
        sheet.disc(x + side * radius * 0.36, y + radius * 0.12, radius * 0.09, INK)
        sheet.disc(x + side * radius * 0.6, y - radius * 0.22, radius * 0.14, rgb(0xEE8F7C))
    mouth = arc(x, y - radius * 0.25, radius * 0.33, radius * (0.36 if wide else 0.15), 185, 355, 9)
    if wide:
        sheet.shape(mouth, rgb(0x8E2F36))
    else:
        sheet.line(mouth, INK, radius * 0.06)


def child(sheet: Sheet, x: float, y: float, radius: float, rng: np.random.Generator, happy: bool = True) -> None:
    skin, hair, shirt = pick(rng, SKINS[:5]), pick(rng, HAIRS), pick(rng, BRIGHTS)
    sheet.shape(arc(x, y - radius * 2.1, radius * 1.15, radius * 1.3, 0, 180), shirt, INK)
    if rng.random() < 0.5:
        for side in (-1, 1):
            sheet.disc(x + side * radius * 1.05, y + radius * 0.45, radius * 0.4, hair)
    sheet.disc(x, y + radius * 0.14, radius * 1.08, hair)
    sheet.disc(x, y - radius * 0.04, radius * 0.95, skin)
    sheet.shape(arc(x, y + radius * 0.48, radius * 0.88, radius * 0.6, 0, 180), hair)
    smile(sheet, x, y - radius * 0.05, radius, happy)


def ice_cream(sheet: Sheet, x: float, y: float, size: float, rng: np.random.Generator) -> None:
    sheet.shape([(x - size * 0.42, y), (x, y - size * 1.1), (x + size * 0.42, y)], WAFFLE, INK)
    for level in range(rng.integers(1, 3)):
        sheet.disc(x, y + size * (0.2 + 0.5 * level), size * 0.42, mix(pick(rng, BRIGHTS), PAPER, 0.3), INK)


def bonbon(sheet: Sheet, x: float, y: float, size: float, rng: np.random.Generator) -> None:
    angle, color = rng.uniform(-0.9, 0.9), pick(rng, BRIGHTS)
    along, across = np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))]) * size
    for side in (-1, 1):
        end = side * along
        sheet.shape(np.array([0 * end, end + 0.4 * across, end - 0.4 * across]) + np.array([x, y]), color, INK)
    sheet.disc(x, y, size * 0.5, color, INK)
    sheet.line(arc(x, y, size * 0.3, size * 0.3, 70, 170, 6), PAPER, size * 0.1)


def lollipop(sheet: Sheet, x: float, y: float, size: float, rng: np.random.Generator) -> None:
    sheet.line([(x, y), (x + rng.uniform(-0.6, 0.6) * size, y - size * 1.5)], PAPER, size * 0.14)
    sheet.disc(x, y, size * 0.7, pick(rng, BRIGHTS), INK)
    spiral = arc(0, 0, 1, 1, 0, 800, 40) * np.linspace(0, size * 0.58, 40)[:, None]
    sheet.line(spiral + np.array([x, y]), PAPER, size * 0.09)


def star(sheet: Sheet, x: float, y: float, size: float, rng: np.random.Generator) -> None:
    sheet.shape(spikes(x, y, size * 0.7, size * 0.32, 5, rng.uniform(0, 72)), pick(rng, (PAPER, *BRIGHTS)), INK)


def gear(sheet: Sheet, x: float, y: float, size: float, rng: np.random.Generator) -> None:
    teeth = arc(0, 0, size, size, steps=36) * np.tile([1, 1, 0.76, 0.76], 9)[:, None]
    sheet.shape(teeth + np.array([x, y]), mix(pick(rng, BRIGHTS), PAPER, 0.35), INK)
    sheet.disc(x, y, size * 0.28, PAPER, INK)


def sprinkle(sheet: Sheet, rng: np.random.Generator, per_square_cm: float = 0.5) -> None:
    low, high = sheet.corners[0], sheet.corners[2]
    for _ in range(int(np.prod(high - low) * per_square_cm)):
        start = rng.uniform(low, high)
        sheet.line([start, start + rng.uniform(-0.28, 0.28, 2)], pick(rng, (PAPER, PAPER, *BRIGHTS)), 0.11)
