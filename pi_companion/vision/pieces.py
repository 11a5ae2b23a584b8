"""Finding loose pieces on a plain ground: round or square, flat or on edge, apart or touching."""

from collections.abc import Iterator
from typing import NamedTuple, cast

import cv2
import numpy as np

from pi_companion.vision.ground import Floats, Mask, covered
from pi_companion.vision.palette import Palette
from pi_companion.vision.reader import Image

_RADIUS = 14  # pixels: every picture is scaled to this

# Half-widths, as shares of a flat piece's.
_FLAT = 0.8
_ON_EDGE = 0.42
_CRUMB = 0.33  # what is thinner than this is a rim, a shadow or dirt

_CREASE = 0.16  # how much darker the line between two pieces is
_BORDER = 0.16  # how far the hue moves across three pixels where two colors meet
_LARGEST = 1.45  # times the usual area: above this, one piece may lie on another
_UNTAUGHT = 0.05  # a thing that is less likely than this to be of any taught color is not counted


class Pieces(NamedTuple):
    names: tuple[str, ...]
    sure: bool


class _Spot(NamedTuple):
    x: int
    y: int
    half_width: float


def find_pieces(image: Image, palette: Palette, piece_radius: float, ground: Mask | None = None) -> Pieces:
    """The pieces, sorted by name. `ground` says where to look."""
    scale = _RADIUS / piece_radius
    size = max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))
    image = cast(Image, cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC))
    within = np.ones(size[::-1], bool) if ground is None else cv2.resize(ground.astype(np.uint8), size) > 0
    if not within.any():
        return Pieces((), False)
    # Glints and print are small and bright.
    matte = cast(Image, cv2.morphologyEx(cv2.GaussianBlur(image, (3, 3), 0), cv2.MORPH_OPEN, _disc(3)))
    things = covered(matte, palette, within)
    faces = _without_holes(things & ~_seams(matte, things))
    usual = _usual_half_width(faces)
    spots = list(_peel(faces, usual))
    pieces = [spot for spot in spots if spot.half_width >= _ON_EDGE * usual]
    guesses = [palette._guess(_core(image, spot)) for spot in pieces]
    names = [guess.options[0][0] for guess in guesses if sum(chance for _, chance in guess.options) >= _UNTAUGHT]
    sure = (
        len(pieces) == len(spots)
        and all(guess.sure is not None for guess in guesses)
        and _accounts_for(things, pieces, usual)
        and not _cut_off(things, within, usual)
    )
    return Pieces(tuple(sorted(names)), sure)


def _disc(radius: int) -> Image:
    return cast(Image, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1)))


def _depth(mask: Mask) -> Floats:
    padded = np.pad(mask, 1).astype(np.uint8)
    return cast(Floats, cv2.distanceTransform(padded, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)[1:-1, 1:-1])


def _seams(matte: Image, things: Mask) -> Mask:
    """Where two pieces meet: a change of color, or a thin dark line."""
    level = matte.max(axis=2) + np.float32(24)
    crease = cv2.morphologyEx(level, cv2.MORPH_BLACKHAT, _disc(3)) > _CREASE * level
    hue = (matte + np.float32(24)) / level[..., None]
    border = cv2.morphologyEx(hue, cv2.MORPH_GRADIENT, _disc(1)).max(axis=2) > _BORDER
    return cast(Mask, crease | (border & (_depth(things) > 3)))


def _without_holes(mask: Mask) -> Mask:
    """A seam that ends inside a piece on every side is a mark on it."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats((~mask).astype(np.uint8))
    return cast(Mask, mask | (stats[:, cv2.CC_STAT_AREA] < 0.3 * _RADIUS**2)[labels])


def _usual_half_width(faces: Mask) -> float:
    depth = _depth(faces)
    peaks = depth[(depth >= cv2.dilate(depth, _disc(_RADIUS // 2))) & (abs(depth / _RADIUS - 1) < 0.32)]
    return float(np.median(np.append(peaks, _RADIUS * 0.95)))


def _peel(faces: Mask, usual: float) -> Iterator[_Spot]:
    """Take each clump apart from its outside in, where a piece's outline shows best."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(faces.astype(np.uint8), connectivity=4)
    for label, (left, top, width, height, _) in enumerate(stats[1:], 1):
        clump = (labels[top : top + height, left : left + width] == label).astype(np.uint8)
        while (deepest := float((depth := _depth(clump > 0)).max())) >= _CRUMB * usual:
            near = cv2.filter2D(clump, cv2.CV_32F, _disc(round(1.4 * usual)), borderType=cv2.BORDER_CONSTANT)
            if deepest >= _FLAT * usual:
                merit = np.where(depth >= 0.92 * min(deepest, usual), -near, -np.inf)
            else:  # a narrow piece is taken by its middle
                merit = np.where(depth >= 0.85 * deepest, near, -np.inf)
            y, x = map(int, np.unravel_index(np.argmax(merit), merit.shape))
            yield _Spot(left + x, top + y, float(depth[y, x]))
            cv2.circle(clump, (x, y), round(1.12 * usual), 0, cv2.FILLED)


def _core(image: Image, spot: _Spot) -> Image:
    reach = max(1, round(0.55 * min(spot.half_width, _RADIUS)))
    return image[max(0, spot.y - reach) : spot.y + reach + 1, max(0, spot.x - reach) : spot.x + reach + 1]


def _accounts_for(things: Mask, pieces: list[_Spot], usual: float) -> bool:
    """Whether these pieces are all that lies there, and none is too large to be just one."""
    solid = cv2.morphologyEx(things.astype(np.uint8), cv2.MORPH_OPEN, _disc(3)) > 0
    if not pieces:
        return not solid.any()
    centers = np.ones(things.shape, np.uint8)
    centers[[spot.y for spot in pieces], [spot.x for spot in pieces]] = 0
    distance, nearest = cv2.distanceTransformWithLabels(centers, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL)
    areas = np.bincount(nearest[solid], minlength=len(pieces) + 1)[1:]
    expected = max(float(np.median(areas)) if len(areas) > 2 else 0, 1.15 * np.pi * usual**2)
    return bool(np.sum(solid & (distance > 1.9 * usual)) < 0.3 * usual**2 and areas.max() < _LARGEST * expected)


def _cut_off(things: Mask, within: Mask, usual: float) -> bool:
    """Whether something lies across the edge of the ground, where more may be hidden."""
    solid = cv2.morphologyEx(things.astype(np.uint8), cv2.MORPH_OPEN, _disc(2)) > 0
    contacts = cv2.connectedComponentsWithStats((solid & (_depth(within) < 1.5)).astype(np.uint8))[2][1:]
    return bool(np.any(np.hypot(contacts[:, cv2.CC_STAT_WIDTH], contacts[:, cv2.CC_STAT_HEIGHT]) > 1.8 * usual))
