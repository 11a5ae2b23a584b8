"""What lies on a cone that shows its fresh side."""

from collections import Counter
from itertools import product
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from pi_companion.tables import FLAVORS
from pi_companion.vision.carla_caramel.paint import grown, misfits, thick, tones
from pi_companion.vision.carla_caramel.strip import CARD, SLOTS
from pi_companion.vision.finding import part
from pi_companion.vision.light import Floats
from pi_companion.vision.palette import Palette
from pi_companion.vision.reader import Image, Learned

EMPTY, WAFFLE = 0, len(FLAVORS) + 1
"""Rows of the taught paints, and names of the palette. The flavors lie between them."""

_CLOSEST = 0.8  # of the slots' spacing: two scoops cannot lie closer
_UNEXPLAINED = 3.2  # misfit of a pixel
_FAR = 4.0  # misfit beyond which a color says no more


class Filling(NamedTuple):
    chances: Floats
    """For each slot: that it is empty, and that it holds each flavor."""
    heights: NDArray[np.intp]
    """The row of the card at which each slot was read."""
    colors: Floats
    """Of each slot, as B, G, R."""
    gains: Floats
    """The lights that may fall on this cone. The first is that on its waffle."""

    @property
    def likeliest(self) -> NDArray[np.intp]:
        return np.asarray(self.chances.argmax(axis=1))

    def options(self) -> dict[tuple[str, ...], float]:
        chances: Counter[tuple[str, ...]] = Counter()
        for choice in product(*(np.flatnonzero(slot > 1e-3) for slot in self.chances)):
            scoops = tuple(sorted(FLAVORS[index - 1] for index in choice if index != EMPTY))
            chances[scoops] += self.chances[range(SLOTS), choice].prod()
        return dict(chances)


class Scoops:
    def __init__(self, learned: Learned) -> None:
        self.palette = Palette._from_arrays(part("palette", learned))
        self._paints = learned["paints"].astype(np.float32)
        self._waffle = grown(learned["waffle"], -2)
        width, self._height = map(int, learned["core"])
        middle, heights = round(learned["slots"][0, 0]), learned["slots"][:, 1]
        self._band = slice(middle - width // 2, middle + width // 2 + 1)
        self._spacing = float(heights[0] - heights[1])
        slips = np.array(list(product(np.linspace(-0.45, 0.45, 9), repeat=SLOTS)))
        slips = slips[(np.diff(slips, axis=1) <= 1 - _CLOSEST).all(axis=1)]
        highest = int(np.flatnonzero(learned["outline"].any(axis=1))[0]) + self._height // 2 + 1
        self._layouts = np.rint(heights + slips * self._spacing).astype(int).clip(highest)
        self._sloppiness = 3 * (slips**2).sum(axis=1)
        # The stronger a paint differs from the card, the more another lamp changes that difference.
        taught = tones(self._paints)
        self._tints = 0.03 + 0.07 * np.linalg.norm((taught - taught[EMPTY])[:, 1:], axis=1)
        self._inside = grown(learned["outline"], -2)[::2, ::2]
        self._brim = int(np.flatnonzero(learned["waffle"].any(axis=1))[0])
        # Between the waffle and the lowest scoop, three colors run together.
        self._inside[(self._brim - 6) // 2 : (self._brim + 2) // 2] = False

    def gain(self, card: Image) -> Floats:
        """The light on a cone, by its waffle."""
        return np.asarray((np.median(card[self._waffle], axis=0) + 1) / (self._paints[WAFFLE] + 1), np.float32)

    def read(self, cards: list[Image]) -> list[Filling]:
        """A waffle's strong color misjudges a new lamp a little. All slots together tell by how much."""
        if not cards:
            return []
        own = np.array([self.gain(card) for card in cards])
        # The edge of a shadow may cross a cone, and leave its top as bright as the brighter cones.
        bright = own[np.argsort(own.sum(axis=1))[len(own) * 3 // 4]]
        gains = [
            np.array([gain, np.sqrt(gain * bright), bright] if bright.sum() > 1.2 * gain.sum() else [gain])
            for gain in own
        ]
        rows = [np.median(card[:, self._band], axis=1).astype(np.float32) for card in cards]
        fillings = [self._fill(row, gain) for row, gain in zip(rows, gains, strict=True)]
        kinds = np.concatenate([filling.likeliest for filling in fillings])
        errors = np.concatenate([np.log((f.colors + 1) / (self._lit(f.gains[0])[f.likeliest] + 1)) for f in fillings])
        trust = (self._tints[EMPTY] / self._tints[kinds]) ** 2
        trust /= 1 + ((errors - np.median(errors, axis=0)).std(axis=1) / 0.04) ** 2
        bias = np.exp(trust @ errors / (trust.sum() + 1)).astype(np.float32)
        return [self._fill(row, gain * bias) for row, gain in zip(rows, gains, strict=True)]

    def unexplained(self, card: Image, filling: Filling) -> NDArray[np.bool_]:
        """At half size: what is neither waffle nor card nor one of the scoops that were read."""
        small = cv2.resize(cv2.blur(card, (3, 3)), (CARD[0] // 2, CARD[1] // 2), interpolation=cv2.INTER_AREA)
        apart = self._misfits(small, filling.gains)
        rows = 2 * np.arange(len(small)) + 0.5
        allowed = np.zeros((len(apart), len(rows)), bool)
        allowed[EMPTY], allowed[WAFFLE] = rows < self._brim + 3, rows > self._brim - 3
        for kind, height in zip(filling.likeliest, filling.heights, strict=True):
            allowed[kind] |= np.abs(rows - height) < 0.85 * self._spacing
        return thick((np.where(allowed[..., None], apart, np.inf).min(axis=0) > _UNEXPLAINED) & self._inside)

    def waffle(self, filling: Filling) -> Floats:
        return np.asarray(self._lit(filling.gains[0])[WAFFLE])

    def _lit(self, gain: Floats) -> Floats:
        return np.asarray(np.minimum(self._paints * gain, 255), np.float32)

    def _misfits(self, colors: NDArray[Any], gains: Floats) -> Floats:
        seen = tones(colors)
        return np.asarray(np.min([misfits(seen, tones(self._lit(gain)), self._tints) for gain in gains], axis=0))

    def _fill(self, rows: Floats, gains: Floats) -> Filling:
        """`rows` holds the color of each row down the middle of the card."""
        costs = cv2.blur(np.minimum(self._misfits(rows, gains)[:WAFFLE], _FAR) ** 2 / 2, (self._height, 1))
        # A scoop between two slots must be claimed by one of them, though there is bare card beside it.
        best = np.minimum(costs[EMPTY], costs[EMPTY + 1 :].min(axis=0) - 0.3 * costs[EMPTY])
        heights = self._layouts[(best[self._layouts].sum(axis=1) + self._sloppiness).argmin()]
        colors = np.median(rows[heights[:, None] + np.arange(self._height) - self._height // 2], axis=1)
        apart = self._misfits(colors, gains)[:WAFFLE].T
        odds = (1 + (apart / 2.5) ** 2) ** -7
        empty = odds[:, :1] / odds.sum(axis=1, keepdims=True)
        flavors = (np.exp(-np.minimum(self.palette._costs(colors / gains[0])[:, 1:WAFFLE], 30))) * np.sqrt(odds[:, 1:])
        chances = np.c_[empty, (1 - empty) * flavors / flavors.sum(axis=1, keepdims=True)]
        known = 1 / (1 + (apart.min(axis=1, keepdims=True) / 3.3) ** 10)
        return Filling((chances * known).astype(np.float32), heights, colors, gains)
