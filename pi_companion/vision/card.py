"""Finding the counting card: any plain, light sheet that lies in front of the machine."""

import math
from collections.abc import Iterator
from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from pi_companion.vision.ground import Mask, steps
from pi_companion.vision.reader import Image, Region

_RADIUS = 8  # a piece's, in pixels of the picture that is searched
_AREA = (70, 1600)  # in squared piece radii: from under A7 to about A4
_EDGE_STEPS = (0.02, 0.03, 0.045, 0.07, 0.11)  # a white card on a pale cloth has only a faint edge
_LEAST_FIT = 0.93  # between its outline and a quadrilateral
_LEAST_BARE = 0.3  # share of the card that shows between the pieces
_MOST_SATURATION = 0.45  # white paper under a warm lamp
_LEAST_LIGHT = 0.6  # against the brightest twentieth of the picture

_Points = NDArray[np.int32]


class Card(NamedTuple):
    image: Image
    mask: Mask
    """The card with what lies on it, within `image`."""
    region: Region


def find_card(frame: Image, piece_radius: float, avoid: Region | None = None) -> Card | None:
    """`avoid` is where the machine is: the card's middle lies outside it, and nearer the camera than its middle."""
    height, width = frame.shape[:2]
    top = 0 if avoid is None else int(height * min(0.9, max(0.0, (avoid[1] + avoid[3]) / 2)))
    scale = min(1.0, _RADIUS / piece_radius)
    small = cv2.resize(frame[top:], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    sheets = [
        ((outline + 0.5) / scale - 0.5 + (0, top)).round().astype(np.int32)
        for outline in _sheets(cast(Image, cv2.GaussianBlur(small, (3, 3), 0)), piece_radius * scale)
    ]
    if avoid is not None:
        middles = [(sheet.min(axis=0) + sheet.max(axis=0)) / 2 / (width, height) for sheet in sheets]
        inside = [avoid[0] < x < avoid[2] and y < avoid[3] for x, y in middles]
        sheets = [sheet for sheet, hidden in zip(sheets, inside, strict=True) if not hidden]
    if not sheets:
        return None
    # Of several sheets, it is the one nearest the machine; of that one's outlines, the fullest.
    front = (width / 2, height) if avoid is None else (width * (avoid[0] + avoid[2]) / 2, height * avoid[3])
    nearest = max(sheets, key=lambda sheet: cv2.pointPolygonTest(sheet, front, True))
    x, y = map(float, nearest.mean(axis=0))
    outline = max((sheet for sheet in sheets if cv2.pointPolygonTest(sheet, (x, y), False) >= 0), key=cv2.contourArea)
    left, top = np.maximum(outline.min(axis=0), 0).tolist()
    right, bottom = np.minimum(outline.max(axis=0) + 1, (width, height)).tolist()
    mask = np.zeros((bottom - top, right - left), np.uint8)
    cv2.fillConvexPoly(mask, (outline - (left, top)).astype(np.int32), 1)
    return Card(frame[top:bottom, left:right], mask > 0, (left / width, top / height, right / width, bottom / height))


def _sheets(image: Image, radius: float) -> Iterator[_Points]:
    """The outlines of light, even stretches with four corners."""
    step, level = steps(image), image.max(axis=2)
    light = level >= _LEAST_LIGHT * np.percentile(level[::2, ::2], 95)
    light &= image.min(axis=2) >= (1 - _MOST_SATURATION) * level
    least, most = (area * radius**2 for area in _AREA)
    for edge in _EDGE_STEPS:
        even = (light & (step < edge)).astype(np.uint8)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(even, connectivity=4)
        for label in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > _LEAST_BARE * least) + 1:
            bare = (labels == label).astype(np.uint8)
            for outline in _outlines(bare, radius):
                if least <= cv2.contourArea(outline) <= most and _is_sheet(outline, bare, radius):
                    yield outline
                    break


def _outlines(bare: Image, radius: float) -> Iterator[_Points]:
    """Its convex outline; then that without ever wider leaks into a cloth of the same color."""
    filled = np.zeros_like(bare)
    cv2.drawContours(filled, cv2.findContours(bare, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, 1, cv2.FILLED)
    for reach in (0, 0.3, 0.8):
        kernel = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(reach * radius) + 1,) * 2)
        parts = cv2.findContours(
            cv2.morphologyEx(filled, cv2.MORPH_OPEN, kernel), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
        )[0]
        if parts:
            yield cast(_Points, cv2.convexHull(max(parts, key=cv2.contourArea)).reshape(-1, 2))


def _is_sheet(outline: _Points, bare: Image, radius: float) -> bool:
    height, width = bare.shape
    area, corners = (
        cv2.contourArea(outline),
        cv2.approxPolyN(outline.reshape(-1, 1, 2), 4).reshape(-1, 2) if len(outline) >= 4 else outline,
    )
    sides = [math.dist(a, b) for a, b in zip(corners, np.roll(corners, 1, axis=0), strict=True)]
    (left, top), (right, bottom) = outline.min(axis=0), outline.max(axis=0)
    if (
        len(sides) != 4
        or area < _LEAST_FIT * cv2.contourArea(corners)
        or min(sides) < max(5 * radius, 0.25 * max(sides))
    ):
        return False
    if sum(map(bool, (left == 0, top == 0, right == width - 1, bottom == height - 1))) > 1:
        return False  # the tabletop, cut to shape by the picture's edges
    inside = cv2.fillConvexPoly(np.zeros_like(bare), outline, 1)
    rim = inside - cv2.erode(inside, np.ones((7, 7), np.uint8), borderValue=0)
    # A true edge is bare along most of its length; the hull of a ragged stretch is not.
    return bool(cv2.mean(bare, inside)[0] >= _LEAST_BARE and cv2.mean(bare, rim)[0] >= 0.55)
