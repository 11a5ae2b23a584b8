"""What lies on a cone that shows its fresh side."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from pi_companion.tables import FLAVORS
from pi_companion.vision.carla_caramel.odds import Evidence
from pi_companion.vision.carla_caramel.paint import grown, misfits, thick, tones
from pi_companion.vision.carla_caramel.strip import CARD, SLOTS, Pose
from pi_companion.vision.finding import cut, part, shift
from pi_companion.vision.light import Floats, Light, opponents
from pi_companion.vision.palette import Palette
from pi_companion.vision.reader import Image, Learned

EMPTY, WAFFLE = 0, len(FLAVORS) + 1
"""Rows of the taught paints, and names of the palette. The flavors lie between them."""

_CLOSEST = 0.8  # of the slots' spacing: two scoops cannot lie closer
_UNEXPLAINED = 3.2  # misfit of a pixel
_FAR = 4.0  # misfit beyond which a color says no more
_BESIDE = 4  # px beyond the card in which a scoop must have ended

_WAFFLE_COLOR = Evidence(no=0.36, yes=0.2)  # log units between its tint and the lamp's; an LED may add some
_EXPLAINED = Evidence(no=50, yes=24)  # px at half size
_BOUNDED = Evidence(no=1.2, yes=2.0)  # misfit


class Filling(NamedTuple):
    chances: Floats
    """For each slot: that it is empty, and that it holds each flavor."""
    heights: NDArray[np.intp]
    """The row of the card at which each slot was read."""
    colors: Floats
    """Of each slot and of the waffle, as B, G, R."""
    whole: float = 1.0
    """The chance that this is a cone with nothing over it."""

    @property
    def likeliest(self) -> NDArray[np.intp]:
        return np.asarray(self.chances.argmax(axis=1))

    def options(self) -> dict[tuple[str, ...], float]:
        chances: dict[tuple[str, ...], float] = defaultdict(float)
        for choice in product(*(np.flatnonzero(slot > 1e-3) for slot in self.chances)):
            scoops = tuple(sorted(FLAVORS[index - 1] for index in choice if index != EMPTY))
            chances[scoops] += float(self.chances[range(SLOTS), choice].prod())
        return dict(chances)


class _Card(NamedTuple):
    wide: Image
    """With a margin on all sides."""
    rows: Floats
    """The color of each row down its middle."""
    waffle: Floats

    @property
    def picture(self) -> Image:
        return self.wide[_BESIDE:-_BESIDE, _BESIDE:-_BESIDE]


class Scoops:
    def __init__(self, learned: Learned) -> None:
        self.palette = Palette._from_arrays(part("palette", learned))
        self._paints = learned["paints"].astype(np.float32)
        # The stronger a paint differs from the card, the more another lamp changes that difference.
        taught = tones(self._paints)
        self._tints = 0.03 + 0.07 * np.linalg.norm((taught - taught[EMPTY])[:, 1:], axis=1)

        outline, waffle = learned["outline"], learned["waffle"]
        top, self._brim = (int(np.flatnonzero(mask.any(axis=1))[0]) for mask in (outline, waffle))
        self._waffle = np.nonzero(grown(waffle, -2))
        self._inside = grown(outline, -2)[::2, ::2]
        # Between the waffle and the lowest scoop, three colors run together.
        self._inside[(self._brim - 6) // 2 : (self._brim + 2) // 2] = False

        width, self._height = map(int, learned["core"])
        self._middle, heights = round(learned["slots"][0, 0]), learned["slots"][:, 1]
        self._band = slice(self._middle - width // 2, self._middle + width // 2 + 1)
        self._spacing = float(heights[0] - heights[1])
        slips = np.array(list(product(np.linspace(-0.45, 0.45, 9), repeat=SLOTS)))
        slips = slips[(np.diff(slips, axis=1) <= 1 - _CLOSEST).all(axis=1)]
        self._layouts = np.rint(heights + slips * self._spacing).astype(int).clip(top + self._height // 2 + 1)
        self._sloppiness = 3 * (slips**2).sum(axis=1)

    def read(self, strip: Image, poses: Mapping[int, Pose], light: Light) -> dict[int, Filling]:
        """Each cone is judged in the light on its own waffle."""
        cards, plausible = {}, {}
        for place, pose in poses.items():
            card = self._card(strip, pose)
            tint = opponents(np.log(self._gain(card) / light.gain))[1:]
            plausible[place] = _WAFFLE_COLOR.chance(np.hypot(*tint))
            if plausible[place] > 0.01:
                cards[place] = card
        if not cards:
            return {}
        lights = self._lights(list(cards.values()))
        fillings = {}
        for (place, card), gains in zip(cards.items(), lights, strict=True):
            filling = self._fill(card, gains)
            whole = _EXPLAINED.chance(self._unexplained(card, filling, gains)) * _BOUNDED.chance(
                self._bounds(card, filling)
            )
            fillings[place] = filling._replace(whole=plausible[place] * whole)
        return fillings

    def _card(self, strip: Image, pose: Pose) -> _Card:
        wide = cut(strip, pose.matrix @ shift(-_BESIDE, -_BESIDE), (CARD[0] + 2 * _BESIDE, CARD[1] + 2 * _BESIDE))
        picture = wide[_BESIDE:-_BESIDE, _BESIDE:-_BESIDE]
        return _Card(wide, _median(picture[:, self._band]), _median(picture[self._waffle][None])[0])

    def _gain(self, card: _Card) -> Floats:
        return np.asarray((card.waffle + 1) / (self._paints[WAFFLE] + 1), np.float32)

    def _lights(self, cards: list[_Card]) -> list[Floats]:
        """For each card, the gains that may hold on it. The first is that of its waffle."""
        own = [self._gain(card) for card in cards]
        # The edge of a shadow may cross a cone, and leave its top as bright as the brighter cones.
        bright = sorted(own, key=np.sum)[len(own) * 3 // 4]
        lights = [
            np.array([gain, np.sqrt(gain * bright), bright][: 3 if bright.sum() > 1.2 * gain.sum() else 1])
            for gain in own
        ]
        # A waffle's strong color misjudges a new lamp a little. All slots together tell by how much.
        errors, trust = [], []
        for card, gains in zip(cards, lights, strict=True):
            filling = self._fill(card, gains)
            errors.append(np.log((filling.colors[:SLOTS] + 1) / (self._lit(gains[0])[filling.likeliest] + 1)))
            trust.append((self._tints[EMPTY] / self._tints[filling.likeliest]) ** 2 * filling.chances.max(axis=1))
        error = np.concatenate(errors)
        weights = np.concatenate(trust) / (1 + ((error - np.median(error, axis=0)).std(axis=1) / 0.04) ** 2)
        bias = np.exp(weights @ error / (weights.sum() + 1)).astype(np.float32)
        return [gains * bias for gains in lights]

    def _lit(self, gain: Floats) -> Floats:
        return np.asarray(np.minimum(self._paints * gain, 255), np.float32)

    def _misfits(self, colors: NDArray[Any], gains: Floats) -> Floats:
        seen = tones(colors)
        return np.asarray(np.minimum.reduce([misfits(seen, tones(self._lit(gain)), self._tints) for gain in gains]))

    def _fill(self, card: _Card, gains: Floats) -> Filling:
        costs = cv2.blur(np.minimum(self._misfits(card.rows, gains)[:WAFFLE], _FAR) ** 2 / 2, (self._height, 1))
        # A scoop between two slots must be claimed by one of them, though there is bare card beside it.
        best = np.minimum(costs[EMPTY], costs[EMPTY + 1 :].min(axis=0) - 0.3 * costs[EMPTY])
        heights = self._layouts[(best[self._layouts].sum(axis=1) + self._sloppiness).argmin()]
        colors = _median(card.rows[heights[:, None] + np.arange(self._height) - self._height // 2])
        apart = self._misfits(colors, gains)[:WAFFLE].T
        odds = (1 + (apart / 2.5) ** 2) ** -7
        empty = odds[:, :1] / odds.sum(axis=1, keepdims=True)
        flavors = np.exp(-np.minimum(self.palette._costs(colors / gains[0])[:, 1:WAFFLE], 30)) * np.sqrt(odds[:, 1:])
        chances = np.hstack([empty, (1 - empty) * flavors / flavors.sum(axis=1, keepdims=True)])
        known = 1 / (1 + (np.minimum(apart.min(axis=1, keepdims=True), 10) / 3.3) ** 10)
        return Filling((chances * known).astype(np.float32), heights, np.vstack([colors, card.waffle]))

    def _unexplained(self, card: _Card, filling: Filling, gains: Floats) -> int:
        """The area, in px at half size, that is neither waffle nor card nor one of the scoops that were read."""
        small = cv2.resize(cv2.blur(card.picture, (3, 3)), self._inside.shape[::-1], interpolation=cv2.INTER_AREA)
        apart = self._misfits(small, gains)
        rows = 2 * np.arange(len(small)) + 0.5
        allowed = np.zeros((len(apart), len(rows)), bool)
        allowed[EMPTY], allowed[WAFFLE] = rows < self._brim + 3, rows > self._brim - 3
        for kind, height in zip(filling.likeliest, filling.heights, strict=True):
            allowed[kind] |= np.abs(rows - height) < 0.85 * self._spacing
        return int(thick(~((apart <= _UNEXPLAINED) & allowed[..., None]).any(axis=0) & self._inside).sum())

    def _bounds(self, card: _Card, filling: Filling) -> float:
        """How plainly each scoop ends on both sides, and the top one above. A finger goes on."""
        weakest, middle = _FAR, self._middle + _BESIDE
        for slot in np.flatnonzero(filling.likeliest != EMPTY):
            height = filling.heights[slot] + _BESIDE
            across = card.wide[height - self._height // 2 : height + 1].mean(axis=0)
            above = card.wide[:height, middle - 2 : middle + 3].mean(axis=1)
            apart = misfits(tones(np.vstack([across, above])), tones(filling.colors[[slot]]), 0.03, 0.25)[0]
            ways = [apart[:middle], apart[middle : len(across)], apart[len(across) :]]
            weakest = min(weakest, *(float(way.max()) for way in ways[: 3 if slot == SLOTS - 1 else 2]))
        return weakest


def _median(colors: NDArray[Any]) -> Floats:
    """(n, m, 3) -> (n, 3). Many times faster than NumPy's own on so few."""
    return np.sort(colors.astype(np.float32), axis=1)[:, colors.shape[1] // 2]
