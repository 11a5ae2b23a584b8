"""Telling taught colors apart under shade, gloss and color casts."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pi_companion.readings import Guess

__all__ = ["Palette"]

_Floats = NDArray[np.float32]

_BLACK = 12.0  # levels added before taking ratios, so that the grain of dark pixels has no hue
_HUE_SPREAD = 0.13  # radians
_SATURATION_SPREAD = 0.3  # as a share of the saturation
_CAST_SPREAD = 0.035  # how far the light may tint a gray
_SHADE_SPREAD = 0.45  # log of the brightness
_STRANGER_COST = 12.0  # at this cost, a color is as likely to be none of the taught ones
_MOST_PIXELS = 1024


class Palette:
    """Named colors, learned from examples."""

    def __init__(self, names: tuple[str, ...], paints: _Floats, owners: NDArray[np.int32]) -> None:
        """Private: use `learn`. `owners` gives each paint's index in `names`, in rising order."""
        self._names = names
        self._paints = paints
        self._owners = owners
        self._starts = np.searchsorted(owners, np.arange(len(names)))

    @classmethod
    def learn(cls, examples: Mapping[str, Iterable[ArrayLike]]) -> Self:
        """Learn each name from one or more patches: B, G, R uint8 arrays from inside a piece."""
        paints = {name: [_paint(patch) for patch in patches] for name, patches in examples.items()}
        if not paints:
            raise ValueError("a palette needs at least one color")
        if missing := [name for name, found in paints.items() if not found]:
            raise ValueError(f"{missing[0]!r} needs at least one patch")
        owners = [index for index, found in enumerate(paints.values()) for _ in found]
        return cls(tuple(paints), np.concatenate(list(paints.values())), np.array(owners, np.int32))

    @property
    def names(self) -> tuple[str, ...]:
        return self._names

    def classify(self, patch: ArrayLike) -> str | None:
        """The name of the patch's color, or None when unsure."""
        return self._guess(patch).sure

    def _guess(self, patch: ArrayLike) -> Guess[str]:
        chances = self._chances(_paint(patch))
        return Guess(tuple((self._names[index], float(chances[index])) for index in np.argsort(-chances)))

    def _chances(self, colors: ArrayLike) -> _Floats:
        """(..., 3) colors -> (..., names) probabilities. What they leave of 1 is "no taught color"."""
        odds = np.exp(_STRANGER_COST - np.minimum(self._costs(colors), 60))
        return np.asarray(odds / (odds.sum(axis=-1, keepdims=True) + 1), np.float32)

    def _costs(self, colors: ArrayLike) -> _Floats:
        """(..., 3) colors -> (..., names) negative log likelihoods, which are 0 at a taught color."""
        given = np.asarray(colors, np.float32)
        x, y, level = _tone(given.reshape(-1, 3))
        taught_x, taught_y, taught_level = (part[:, None] for part in _tone(self._paints))
        saturation, taught_saturation = np.hypot(x, y), np.hypot(taught_x, taught_y)
        both = saturation * taught_saturation
        turn = 2 * (both - x * taught_x - y * taught_y)
        costs = turn / (_HUE_SPREAD**2 * both + _CAST_SPREAD**2)
        costs += (saturation - taught_saturation) ** 2 / (_SATURATION_SPREAD**2 * both + _CAST_SPREAD**2)
        costs += ((level - taught_level) / _SHADE_SPREAD) ** 2
        best = np.minimum.reduceat(costs, self._starts) if len(costs) > len(self._names) else costs
        return np.asarray(best.T.reshape(*given.shape[:-1], len(self._names)) / 2, np.float32)

    def _arrays(self) -> dict[str, NDArray[Any]]:
        return {"names": np.array(self._names), "paints": self._paints, "owners": self._owners}

    @classmethod
    def _from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(tuple(map(str, arrays["names"])), arrays["paints"], arrays["owners"])


def _tone(colors: _Floats) -> tuple[_Floats, _Floats, _Floats]:
    """A place on the color wheel that shade does not move, and the log of the brightness."""
    blue, green, red = np.ascontiguousarray(colors.T)
    level = np.maximum(np.maximum(blue, green), red) + np.float32(_BLACK)
    return (red - (green + blue) / 2) / level, (green - blue) * np.float32(0.866) / level, np.log(level)


def _paint(patch: ArrayLike) -> _Floats:
    """A patch's color, without its glints and its dark rim."""
    given = np.asarray(patch)
    if given.ndim < 2 or given.shape[-1] != 3 or not given.size:
        raise ValueError(f"a patch must be B, G, R pixels of shape (height, width, 3), not {given.shape}")
    pixels = given.reshape(-1, 3)
    return np.asarray(np.median(pixels[:: len(pixels) // _MOST_PIXELS + 1], axis=0), np.float32)
