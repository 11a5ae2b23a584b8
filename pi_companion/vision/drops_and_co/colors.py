"""Naming tins and pieces by their taught colors."""

from collections.abc import Mapping
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from pi_companion.readings import Guess
from pi_companion.tables import COLORS
from pi_companion.vision.drops_and_co.edition import Edition
from pi_companion.vision.light import Light
from pi_companion.vision.palette import Palette, _paint
from pi_companion.vision.reader import Image

_ORDERS = np.array(list(permutations(range(len(COLORS)))))
_MISJUDGED = 1e-4  # the chance that is always left for a tin to be another than it looks


class Colors:
    def __init__(self, edition: Edition) -> None:
        self._tin_paints = edition.tin_paints
        self._tins = Palette.learn(
            {name: [paint[None]] for name, paint in zip(COLORS, edition.tin_paints, strict=True)}
        )
        candies, crackers = np.split(edition.piece_paints[:, None], [len(COLORS)])
        self.palette = Palette.learn(
            {name: [paint] for name, paint in zip(COLORS, candies, strict=True)} | {"cracker": crackers}
        )

    def tins(self, paints: Mapping[int, Image], light: Light) -> tuple[dict[int, Guess[str]], Light]:
        """The color on each square, given that no two tins are alike; and the light that falls on the tins."""
        if not paints:
            return {}, light
        seen = np.array([_paint(pixels) for pixels in paints.values()])
        chances = self._matched(seen / light.gain)
        guesses = {square: _ranked(row) for square, row in zip(paints, chances, strict=True)}
        return guesses, light

    def piece(self, pixels: Image, light: Light) -> Guess[str]:
        return self.palette._guess(light.undo(pixels[None]))

    def _matched(self, seen: NDArray[np.float32]) -> NDArray[np.float64]:
        alone = self._tins._chances(seen).astype(np.float64)
        orders = _ORDERS[:, : len(seen)]
        odds = (alone + _MISJUDGED)[np.arange(len(seen)), orders].prod(axis=1)
        together = np.einsum("o,otc->tc", odds / odds.sum(), orders[..., None] == np.arange(len(COLORS)))
        return np.asarray(together * alone.sum(axis=1, keepdims=True))


def _ranked(chances: NDArray[np.float64]) -> Guess[str]:
    return Guess(
        tuple((COLORS[index], float(chances[index])) for index in np.argsort(-chances) if chances[index] > 0.005)
    )
