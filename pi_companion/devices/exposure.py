"""Exposure and white balance that hold still for a passing hand, yet follow another lamp."""

from collections.abc import Mapping
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pi_companion.devices.camera import FRAMES_PER_SECOND
from pi_companion.vision.reader import Image

Controls = dict[str, Any]

AUTOMATIC: Controls = {"ExposureTime": 0, "AnalogueGain": 0, "AwbEnable": True}
SETTLE_FRAMES = 2 * FRAMES_PER_SECOND
STILL_FRAMES = FRAMES_PER_SECOND
LONGEST_SETTLE_FRAMES = 10 * FRAMES_PER_SECOND
NEW_LIGHT_FRAMES = 2 * FRAMES_PER_SECOND
CONFIRM_FRAMES = 15
"""A control takes effect `buffer_count` + 4 frames later."""
GRID = (16, 12)
BLACK_LEVEL = 16
"""Added before taking ratios, so that grain in the dark is no change."""
# As logarithms of ratios, in the median cell: less than half of the picture never counts.
STILL = 0.03
NEW_BRIGHTNESS = 0.2
NEW_TINT = 0.1
ROUNDING = 0.05


class Exposure:
    """`steer` takes each frame with its metadata, and gives the controls to set."""

    def __init__(self, flicker_microseconds: int, most_gain: float) -> None:
        self._period, self._most_gain = flicker_microseconds, most_gain
        self._previous: NDArray[np.float32] | None = None
        self._still = 0
        self.release()

    @property
    def locked(self) -> bool:
        return self._locked_on is not None

    def release(self) -> Controls:
        self._locked_on: NDArray[np.float32] | None = None
        self._held: Controls = {}
        self._frames = self._changed = 0
        return AUTOMATIC

    def steer(self, frame: Image, metadata: Mapping[str, Any]) -> Controls:
        cells = np.log(cv2.resize(frame[::8, ::8], GRID, interpolation=cv2.INTER_AREA).astype(np.float32) + BLACK_LEVEL)
        still = self._previous is not None and np.median(np.abs(cells - self._previous)) < STILL
        self._previous, self._still = cells, self._still + 1 if still else 0
        self._frames += 1
        if self._locked_on is None:
            # No stack's own word for "settled" is on every other, so the picture decides.
            if self._frames >= (SETTLE_FRAMES if self._still >= STILL_FRAMES else LONGEST_SETTLE_FRAMES):
                self._locked_on, self._held, self._frames = cells, self._hold(metadata), 0
                return self._held
            return {}
        self._changed = self._changed + 1 if _other_light(cells - self._locked_on) else 0
        if self._changed >= NEW_LIGHT_FRAMES and self._still >= STILL_FRAMES:
            return self.release()
        if self._frames == CONFIRM_FRAMES and "ExposureTime" in self._held:
            asked = self._held["ExposureTime"]
            if abs(metadata.get("ExposureTime", asked) - asked) > ROUNDING * asked:
                return self._held
        return {}

    def _hold(self, metadata: Mapping[str, Any]) -> Controls:
        held: Controls = {}
        if "ColourGains" in metadata:
            held["ColourGains"] = tuple(metadata["ColourGains"])
        time, gain = metadata.get("ExposureTime"), metadata.get("AnalogueGain")
        if time and gain:
            # Whole flicker periods gather the same light whenever they start. The gain makes up the rest.
            whole = int(time / self._period + ROUNDING) * self._period
            if whole and gain * time / whole <= self._most_gain:
                time, gain = whole, max(1.0, gain * time / whole)
            held.update(ExposureTime=time, AnalogueGain=gain)
        return held


def _other_light(change: NDArray[np.float32]) -> bool:
    brightness = change.mean(axis=2, keepdims=True)
    tint = np.abs(change - brightness).max(axis=2)
    return bool(np.median(np.abs(brightness)) > NEW_BRIGHTNESS or np.median(tint) > NEW_TINT)
