"""Counting loose pieces on a plain ground."""

import math

import numpy as np

from pi_companion.vision.palette import Palette
from pi_companion.vision.pieces import find_pieces
from pi_companion.vision.reader import Image

__all__ = ["count_pieces"]

_LEAST_RADIUS = 3  # pixels


def count_pieces(image: Image, palette: Palette, piece_radius: float) -> dict[str, int]:
    """How many pieces of each of the palette's colors lie in a B, G, R picture. They may touch."""
    if np.ndim(image) != 3 or np.shape(image)[2] not in (3, 4) or not image.size or image.dtype != np.uint8:
        raise ValueError(f"the image must be B, G, R uint8 of shape (height, width, 3), not {np.shape(image)}")
    if not _LEAST_RADIUS <= piece_radius < math.inf:
        raise ValueError(f"piece_radius must be at least {_LEAST_RADIUS} pixels, not {piece_radius}")
    found = find_pieces(image[..., :3], palette, piece_radius).names
    return {name: found.count(name) for name in palette.names}
