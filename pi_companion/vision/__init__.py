"""Frames in, readings out. Only `Palette` and `count_pieces` are public."""

from pi_companion.vision.loose import count_pieces
from pi_companion.vision.palette import Palette

__all__ = ["Palette", "count_pieces"]
