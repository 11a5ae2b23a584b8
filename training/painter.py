"""Paints a scene as one of countless editions, and photographs it with one of countless cameras."""

import colorsys
import string

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from training.layout import (
    BAR,
    BASE,
    FINE,
    FIRST_PIECE,
    FIRST_TIN,
    FOOT,
    LINING,
    MACHINE,
    MARK,
    MOST_TINS,
    OUTSIDE,
    RIM,
    SIZE,
    SKIN,
    SLEEVE,
    TABLE,
)
from training.scene import Scene, clouds
from training.solids import Floats

Image = NDArray[np.uint8]

FINE_SIZE = (SIZE[0] * FINE, SIZE[1] * FINE)
SHEET_SIZE = (FINE_SIZE[0] + 96, FINE_SIZE[1] + 96)
SHEETS = 400
GAMMA = 2.2
CLOSE_HUES = (-3, 24, 50, 115, 275)
"""Degrees. Most editions get neighboring warm hues, because those are the hardest to keep apart."""


class Painter:
    def __init__(self, rng: Generator) -> None:
        self._rng = rng
        self._tables = [self._linear(self._table()) for _ in range(SHEETS)]
        self._prints = [self._linear(self._print()) for _ in range(SHEETS)]
        self._mottles = [clouds(rng, (cells * 2, cells), SHEET_SIZE) for cells in rng.integers(3, 60, 64)]
        self._grain = rng.standard_normal((SHEET_SIZE[1], SHEET_SIZE[0], 3), np.float32)

    def paint(self, scene: Scene) -> Image:
        rng = self._rng
        colors, gloss = self._materials(scene)
        albedo = colors.take(scene.material, 0)
        patterned = [(TABLE, self._tables), (MACHINE, self._prints), (SLEEVE, self._tables)]
        for material, sheets in patterned[: rng.integers(2, 4)]:
            cv2.copyTo(self._cut(sheets[rng.integers(SHEETS)]), (scene.material == material).view(np.uint8), albedo)
        light = scene.light.astype(np.float32)
        light[..., 3] *= cv2.LUT(scene.material, gloss)
        powers = rng.uniform(0.15, 1), rng.uniform(0, 1.6), rng.choice([0, rng.uniform(0, 0.7)])
        lamps = np.column_stack([*(power * self._tint(0.1) for power in powers), np.zeros(3)])
        sheen = np.column_stack([np.zeros((3, 3)), lamps[:, 1]])
        scene_light = cv2.multiply(albedo, cv2.transform(light, lamps)) + cv2.transform(light, sheen)
        linear = cv2.resize(scene_light, SIZE, interpolation=cv2.INTER_AREA)
        return self._photograph(self._reflect(linear, scene))

    def _materials(self, scene: Scene) -> tuple[Floats, Floats]:
        rng = self._rng
        colors, gloss = np.zeros((256, 3), np.float32), np.full(256, rng.uniform(0, 0.25) ** 1.5 * 2, np.float32)
        hues = CLOSE_HUES + rng.normal(0, 1, 5) * (5, 4, 4, 20, 15) if rng.random() < 0.75 else rng.uniform(0, 360, 5)
        paints = np.array([_color(hue, rng.uniform(0.6, 0.95), rng.uniform(0.7, 0.98)) for hue in hues])
        paints[3:] *= rng.uniform(0.25, 0.8, (2, 1))
        metal = rng.uniform(0.12, 0.9) * self._tint(0.05) * rng.choice([(1, 1, 1), (0.7, 0.92, 1), (0.52, 0.83, 1)])
        painted, bare_rim, shine = rng.random() < 0.5, rng.random() < 0.07, rng.uniform(0, 1.2)
        unlike, tins = rng.choice([0, 0.03, 0.12]), rng.permutation(4)
        # The light in a painted tin takes on its color.
        glow, glows = painted * rng.choice([0, rng.uniform(0, 0.3)]), []
        for tin in range(MOST_TINS):
            first, paint = FIRST_TIN + 3 * tin, paints[tins[tin % 4]] * self._tint(unlike)
            colors[first + OUTSIDE], colors[first + RIM] = paint, metal if bare_rim else paint
            glows.append((paint / paint.max()) ** glow)
            colors[first + LINING] = paint * glows[tin] if painted else metal
            if not painted:
                gloss[first + LINING] = shine
        # Few kinds in one scene make for many twins that touch.
        odds, uneven = rng.dirichlet(np.full(4, rng.choice([0.5, 2]))), rng.uniform(0, 0.05)
        kinds = rng.choice(4, len(scene.pieces), p=odds)
        for piece, kind in zip(scene.pieces, kinds, strict=True):
            paint = paints[4 if piece.cracker else kind]
            colors[piece.material] = paint * glows[piece.tin] * (1 + uneven * rng.normal())
        colors[BAR], gloss[BAR] = rng.uniform(0.15, 0.9), 1
        colors[FOOT] = _color(35, rng.uniform(0.2, 0.5), rng.uniform(0.5, 0.9))
        colors[BASE] = (colors[FOOT], colors[BAR], self._any_color() ** GAMMA)[rng.integers(3)]
        # Marks in a paint of their own would look just like tins with a thin rim, seen from above.
        colors[MARK] = colors[BASE] * rng.uniform(0.1, 1.5)
        colors[SKIN] = _color(rng.normal(24, 8), rng.uniform(0.15, 0.65), rng.uniform(0.25, 0.95))
        colors[SLEEVE] = paints[rng.integers(5)] if rng.random() < 0.5 else self._any_color() ** GAMMA
        gloss[[TABLE, MACHINE, SKIN, SLEEVE]] *= 0.3
        return colors, gloss

    def _reflect(self, linear: Floats, scene: Scene) -> Floats:
        """Mottles the tins' insides, and lets them mirror the pieces."""
        rng, material = self._rng, scene.material[::FINE, ::FINE]
        lining = (material >= FIRST_TIN) & (material < FIRST_PIECE)
        if rng.random() < 0.3:
            mirrored = np.roll(cv2.GaussianBlur(linear, (0, 0), rng.uniform(1.5, 4)), rng.integers(-8, 4), axis=0)
            linear = linear + (mirrored - linear) * (lining * np.float32(rng.uniform(0, 0.35)))[..., None]
        mottle = self._cut(self._mottles[rng.integers(len(self._mottles))])[::FINE, ::FINE]
        shade = 1 + mottle * np.where(lining, np.float32(rng.uniform(0, 0.3) ** 2), np.float32(0.015))
        if rng.random() < 0.4:  # The shadow of somebody at the table.
            edge = (clouds(rng, (2, 1), SIZE) * rng.uniform(1, 12)).clip(0, 1)
            shade *= 1 - edge * np.float32(rng.uniform(0.2, 0.7))
        return linear * shade[..., None]

    def _photograph(self, linear: Floats) -> Image:
        rng = self._rng
        exposure = np.exp(rng.uniform(-1.4, 0.55)) / (np.percentile(linear[::4, ::4], 93) + 1e-3)
        linear = cv2.transform(linear, np.diag(exposure * self._tint(0.1)))
        picture = cv2.pow(linear.clip(1e-4, 1), 1 / rng.uniform(1.7, 2.5)) * 255
        picture = cv2.GaussianBlur(picture, (5, 5), rng.triangular(0.2, 0.45, 1.15))
        if rng.random() < 0.2:
            picture += (picture - cv2.GaussianBlur(picture, (5, 5), 1.2)) * rng.uniform(0, 1)
        grain = self._cut(self._grain)[: SIZE[1], : SIZE[0]] * np.float32(rng.uniform(0.6, 2.6) ** 2)
        picture += cv2.GaussianBlur(grain, (3, 3), rng.uniform(0.2, 0.7))
        image = picture.clip(0, 255).astype(np.uint8)
        if rng.random() < 0.25:
            _, packed = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(70, 98))])
            image = cv2.imdecode(packed, cv2.IMREAD_COLOR)
        return image

    def _table(self) -> Floats:
        rng, kind = self._rng, self._rng.integers(5)
        if kind == 0:
            return self._print()
        plain = self._any_color() if rng.random() < 0.6 else _color(30, rng.uniform(0.2, 0.6), rng.random()) ** 0.45
        streaks = clouds(rng, (rng.integers(1, 8), rng.integers(4, 90)), SHEET_SIZE) * rng.uniform(0, 0.1)
        sheet = (plain * (1 + streaks[..., None])).astype(np.float32)
        rows, columns = np.indices(streaks.shape)
        turn, step = rng.uniform(0, 2), rng.uniform(25, 130)
        u = (columns * np.cos(turn) + rows * np.sin(turn)) / step
        v = (rows * np.cos(turn) - columns * np.sin(turn)) / step
        if kind == 1:
            checks = ((u % 1 < 0.5) * 0.5 + (v % 1 < 0.5) * 0.5)[..., None]
            sheet = sheet * checks + (1 - checks) * rng.uniform(0.6, 1)
        elif kind == 2:
            dots = np.hypot(u % 1 - 0.5, v % 1 - 0.5) < rng.uniform(0.12, 0.33)
            inks = np.array([self._any_color() for _ in range(5)])
            sheet[dots] = inks[(u // 1 + 2 * (v // 1)).astype(int)[dots] % 5]
        return sheet

    def _print(self) -> Floats:
        rng = self._rng
        sheet = np.full((*SHEET_SIZE[::-1], 3), self._any_color() * 130 + 110, np.uint8)
        for _ in range(rng.integers(5, 60)):
            ink, at = (self._any_color() * 255).tolist(), rng.integers(SHEET_SIZE).tolist()
            if rng.random() < 0.3:
                word = "".join(rng.choice(list(string.ascii_uppercase), 3))
                cv2.putText(sheet, word, at, cv2.FONT_HERSHEY_SIMPLEX, rng.uniform(0.6, 1.6), ink, 4)
            else:
                axes = rng.integers(6, (50, 25)).tolist()
                cv2.ellipse(sheet, at, axes, rng.normal(0, 30), 0, 360, ink, int(rng.choice([-1, -1, -1, 3])))
        return sheet.astype(np.float32) / 255

    def _any_color(self) -> Floats:
        return _color(self._rng.uniform(0, 360), self._rng.random(), self._rng.uniform(0.15, 1)) ** (1 / GAMMA)

    def _tint(self, spread: float) -> Floats:
        warmth, green = self._rng.normal(0, spread, 2)
        return np.exp(np.array([-1.5 * warmth, green / 2, warmth], np.float32))

    def _cut(self, sheet: Floats) -> Floats:
        left, top = self._rng.integers(np.subtract(SHEET_SIZE, FINE_SIZE))
        return sheet[top : top + FINE_SIZE[1], left : left + FINE_SIZE[0]]

    @staticmethod
    def _linear(sheet: Floats) -> Floats:
        return (sheet.clip(0, 1) ** GAMMA).astype(np.float32)


def _color(hue: float, saturation: float, value: float) -> Floats:
    """In linear light, as B, G, R."""
    return np.array(colorsys.hsv_to_rgb(hue / 360 % 1, saturation, value)[::-1], np.float32) ** GAMMA
