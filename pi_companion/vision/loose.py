"""Counting loose pieces on a plain ground."""

from pi_companion.vision.palette import Palette
from pi_companion.vision.pieces import find_pieces
from pi_companion.vision.reader import Image

__all__ = ["count_pieces"]


def count_pieces(image: Image, palette: Palette, piece_radius: float) -> dict[str, int]:
    """How many pieces of each of the palette's colors lie in a B, G, R picture. They may touch."""
    found = find_pieces(image, palette, piece_radius).names
    return {name: found.count(name) for name in palette.names}
