"""Draws solids through a camera, back to front."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from pi_companion.simulator.acts import Color
from pi_companion.simulator.art import Sheet, fixed
from pi_companion.simulator.geometry import Array, Camera, Plane, circle, unit
from pi_companion.simulator.room import Lamp

Window = tuple[slice, slice]
SUBPIXEL_BITS = 4
WHITE: Color = (255, 255, 255)


@dataclass(frozen=True)
class Canvas:
    image: Array
    camera: Camera
    lamp: Lamp

    def copy(self) -> "Canvas":
        return replace(self, image=self.image.copy())

    def fill(self, points: Array, color: ArrayLike) -> None:
        outline = fixed(self.camera.project(points))
        cv2.fillPoly(self.image, [outline], np.asarray(color, float).tolist(), cv2.LINE_AA, SUBPIXEL_BITS)

    def face(self, plane: Plane, outline: Array, color: ArrayLike) -> None:
        """One flat side, if it is turned to the camera."""
        if self.sees(plane):
            self.fill(plane.points(outline), np.multiply(color, self.lamp.on(plane.normal)))

    def sees(self, plane: Plane) -> bool:
        return bool((self.camera.position - plane.origin) @ plane.normal > 0)

    def line(self, points: Array, color: ArrayLike, width: float, closed: bool = False) -> None:
        thickness = max(1, round(width * self._scale(points[0])))
        path, ink = fixed(self.camera.project(points)), np.asarray(color, float).tolist()
        cv2.polylines(self.image, [path], closed, ink, thickness, cv2.LINE_AA, SUBPIXEL_BITS)

    def paste(self, plane: Plane, sheet: Sheet, outline: Array | None = None) -> None:
        """Printed cardboard, cut to an outline."""
        outline = sheet.corners if outline is None else outline
        pixels = self.camera.project(plane.points(outline))
        if self.sees(plane) and (window := self._window(pixels)):
            printed = self._warp(sheet.image, plane.points(sheet.corners), window, cv2.BORDER_REPLICATE)
            lit = cv2.convertScaleAbs(printed, alpha=float(self.lamp.on(plane.normal)))
            self._blend(window, lit, self._mask(pixels, window))

    def cutout(self, corners: Array, image: Array, mask: Array, blur: float = 0) -> None:
        """A picture with a mask of its own. Corners run counterclockwise from the bottom left."""
        if window := self._window(self.camera.project(corners), blur):
            alpha = _soften(self._warp(mask, corners, window, cv2.BORDER_CONSTANT), blur)
            self._blend(window, self._warp(image, corners, window, cv2.BORDER_REPLICATE), alpha)

    def walls(self, plane: Plane, outline: Array, height: float, color: ArrayLike, gloss: float = 0) -> None:
        """The sides of a prism that face the camera. A clockwise outline gives a hollow's inner sides."""
        low, high = plane.points(outline), plane.points(outline, height)
        edges = np.roll(outline, -1, axis=0) - outline
        normals = (edges[:, ::-1] * (1, -1) / (np.hypot(*edges.T)[:, None] + 1e-9)) @ plane.axes[:, :2].T
        views = self.camera.position - low
        mirror = unit(unit(views[0]) + self.lamp.direction - plane.normal * 1.4)
        shine = 255 * gloss * np.clip(normals @ mirror, 0, 1) ** 12
        colors = np.outer(self.lamp.on(normals), np.asarray(color)) + shine[:, None]
        a, b = fixed(self.camera.project(low)), fixed(self.camera.project(high))
        quads = np.stack([a, np.roll(a, -1, axis=0), np.roll(b, -1, axis=0), b], axis=1)
        for n in np.flatnonzero((normals * views).sum(axis=1) > 0):
            cv2.fillConvexPoly(self.image, quads[n], colors[n].tolist(), cv2.LINE_AA, SUBPIXEL_BITS)

    def block(self, plane: Plane, outline: Array, height: float, color: ArrayLike, gloss: float = 0) -> None:
        """Painted wood, standing on the plane."""
        self.walls(plane, outline, height, np.multiply(color, 0.88), gloss / 2)
        top = plane.at(z=height)
        self.face(top, outline, color)
        self.face(Plane(plane.origin, plane.axes * (1, -1, -1)), outline * (1, -1), color)
        if gloss and self.sees(top):
            mirror = unit(unit(self.camera.position - top.origin) + self.lamp.direction)
            sheen = gloss * (0.25 + 0.75 * max(0.0, float(mirror @ top.normal)) ** 20)
            points = top.points(outline)
            spot = points[np.argmax(points @ self.lamp.direction)]
            self.wash((points + spot) / 2, WHITE, sheen * 0.8, 0.14)

    def shadow(self, points: Array, ground: Plane, depth: float = 1) -> None:
        """What a convex solid casts on a surface, and the dimness right under it."""
        height = float(((points - ground.origin) @ ground.normal).max())
        direction = self.lamp.direction
        # Light that grazes a surface would throw the shadow across the whole picture.
        direction = direction + ground.normal * max(0.0, 0.5 - float(direction @ ground.normal))
        cast = np.vstack([ground.hit(points, direction), ground.hit(points, ground.normal)])
        self.wash(cast, (0, 0, 0), self.lamp.shadow * depth, 0.06 + height * self.lamp.softness)

    def glow(self, plane: Plane, radius: float, color: ArrayLike, strength: float) -> None:
        self.wash(plane.points(circle(radius, 12)), color, strength, radius / 2)

    def wash(self, points: Array, color: ArrayLike, strength: float, blur: float) -> None:
        """A soft-edged, see-through patch over the points' hull. `blur` is in centimeters."""
        pixels = self._hull(points)
        sigma = blur * self._scale(points[0])
        if window := self._window(pixels, sigma):
            paint = np.empty_like(self.image[window])
            cv2.rectangle(paint, (0, 0), paint.shape[1::-1], np.asarray(color, float).tolist(), cv2.FILLED)
            self._blend(window, paint, _soften(self._mask(pixels, window), sigma), strength)

    @contextmanager
    def within(self, points: Array) -> Iterator["Canvas"]:
        """A canvas that shows only through the points' hull, such as the mouth of a tin."""
        pixels = self._hull(points)
        window = self._window(pixels) or (slice(0, 1), slice(0, 1))
        camera = replace(self.camera, center=self.camera.center - _corner(window))
        inner = Canvas(self.image[window].copy(), camera, self.lamp)
        yield inner
        self._blend(window, inner.image, self._mask(pixels, window))

    def _scale(self, point: Array) -> float:
        """Pixels per centimeter."""
        return self.camera.focal / float((point - self.camera.position) @ self.camera.axes[2])

    def _hull(self, points: Array) -> Array:
        return cv2.convexHull(self.camera.project(points).astype(np.float32)).reshape(-1, 2)

    def _window(self, pixels: Array, sigma: float = 0) -> Window | None:
        margin = 2 + 2.5 * sigma
        left, top = np.maximum(pixels.min(axis=0) - margin, 0).astype(int)
        right, bottom = np.minimum(pixels.max(axis=0) + margin + 1, self.image.shape[1::-1]).astype(int)
        return (slice(top, bottom), slice(left, right)) if left < right and top < bottom else None

    def _mask(self, pixels: Array, window: Window) -> Array:
        mask = np.zeros(self.image[window].shape[:2], np.uint8)
        cv2.fillPoly(mask, [fixed(pixels - _corner(window))], (255,), cv2.LINE_AA, SUBPIXEL_BITS)
        return mask

    def _warp(self, image: Array, corners: Array, window: Window, border: int) -> Array:
        target = (self.camera.project(corners) - _corner(window)).astype(np.float32)
        edges = np.hypot(*(np.roll(target, -1, axis=0) - target).T)
        shrink = [max(1, round(image.shape[1 - n] / (edges[n::2].max() + 1) - 0.2)) for n in (0, 1)]
        if max(shrink) > 1:
            image = cv2.blur(image, shrink)
        height, width = image.shape[:2]
        source = np.array([(0, height), (width, height), (width, 0), (0, 0)], np.float32) - np.float32(0.5)
        matrix = cv2.getPerspectiveTransform(source, target)
        return cv2.warpPerspective(image, matrix, self.image[window].shape[1::-1], borderMode=border)

    def _blend(self, window: Window, paint: Array, mask: Array, strength: float = 1) -> None:
        weight = mask.astype(np.float32) * np.float32(strength / 255)
        self.image[window] = cv2.blendLinear(paint, self.image[window], weight, 1 - weight)


def _corner(window: Window) -> tuple[int, int]:
    return window[1].start, window[0].start


def _soften(mask: Array, sigma: float) -> Array:
    if sigma < 3:
        return cv2.GaussianBlur(mask, (0, 0), sigma) if sigma else mask
    box = (int(sigma * 1.22) * 2 + 1,) * 2
    return cv2.blur(cv2.blur(mask, box), box)
