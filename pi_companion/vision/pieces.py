"""Finding loose pieces on a plain ground."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from pi_companion.vision.palette import Palette
from pi_companion.vision.reader import Image


class Pieces(NamedTuple):
    names: tuple[str, ...]
    sure: bool


def find_pieces(image: Image, palette: Palette, piece_radius: float, ground: NDArray[np.bool_] | None = None) -> Pieces:
    chances = palette._chances(cv2.blur(image, (3, 3)))
    names, sure = [], True
    for index, name in enumerate(palette.names):
        mask = (chances[..., index] > 0.5) & (True if ground is None else ground)
        for area in cv2.connectedComponentsWithStats(mask.astype(np.uint8))[2][1:, cv2.CC_STAT_AREA]:
            pieces = area / (np.pi * piece_radius**2)
            names += [name] * round(pieces)
            sure &= abs(pieces - round(pieces)) < 0.3
    return Pieces(tuple(sorted(names)), bool(sure))
