"""Loose pieces on paper, drawn from above."""

import cv2
import numpy as np

from pi_companion.vision import Palette

PAINTS = {
    "red": (40, 35, 190),
    "orange": (30, 110, 225),
    "yellow": (45, 195, 220),
    "green": (60, 150, 60),
    "cracker": (120, 45, 90),
}
PALETTE = Palette.learn({name: [np.full((5, 5, 3), paint, np.uint8)] for name, paint in PAINTS.items()})
RADIUS = 20


def outline(shape, turn):
    if shape == "disc":
        angles = np.linspace(0, 2 * np.pi, 40)
        return np.c_[np.cos(angles), np.sin(angles)] * RADIUS
    half = {"square": (0.87, 0.87), "on-edge": (1, 0.48)}[shape]
    turning = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    return np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * half * RADIUS @ turning


def stamp(x, y, shape, turn, size=(400, 300)):
    points = ((outline(shape, turn) + np.array([x, y])) * 16).astype(np.int32)
    return cv2.fillPoly(np.zeros(size[::-1], np.uint8), [points], 1, shift=4) > 0


def draw(pieces, ground=(225, 228, 230), shadows=True, seed=0):
    """`pieces` are (name, x, y, shape, turn)."""
    rng = np.random.default_rng(seed)
    masks = [stamp(*piece[1:]) for piece in pieces]
    image = np.full((300, 400, 3), ground, np.float32)
    if shadows and masks:
        shadow = np.roll(np.any(masks, axis=0), (6, 5), (0, 1)).astype(np.float32)
        image *= 1 - 0.4 * cv2.GaussianBlur(shadow, (0, 0), 3)[..., None]
    for (name, *_), mask in zip(pieces, masks, strict=True):
        image[mask] = np.multiply(PAINTS[name], rng.uniform(0.92, 1.05))
        if shadows:
            image[mask & (cv2.erode(mask.astype(np.uint8), np.ones((3, 3))) == 0)] *= 0.75
    image *= np.linspace(0.7, 1.05, 400)[:, None]
    return (cv2.GaussianBlur(image, (0, 0), 0.8) + rng.normal(0, 2.5, image.shape)).clip(0, 255).astype(np.uint8)


def spill(seed, count, names=tuple(PAINTS), square_crackers=False, on_edge=0.0):
    """Each piece slides toward the middle until it touches another."""
    rng = np.random.default_rng(seed)
    pieces, taken = [], np.zeros((300, 400), bool)
    for _ in range(count):
        name, turn, bearing = str(rng.choice(names)), *rng.uniform(0, 2 * np.pi, 2)
        shape = "on-edge" if rng.random() < on_edge else "square" if square_crackers and name == "cracker" else "disc"
        for distance in range(0, 120, 2):
            place = 200 + 1.4 * distance * np.cos(bearing), 150 + distance * np.sin(bearing), shape, turn
            if not (taken & (mask := stamp(*place))).any():
                taken |= mask
                pieces.append((name, *place))
                break
    return pieces
