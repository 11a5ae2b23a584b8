"""Whether a picture is good enough to teach from, before anything is known about the box."""

from typing import Literal

import cv2
import numpy as np

from pi_companion.vision.reader import Image

_WIDTH = 640
_DARK_LEVEL = 50  # of the brightest fiftieth
_GLARE_SHARE = 0.2  # of the middle of the picture, burnt out in every channel
_BLURRED_RATIO = 0.42


def advice(image: Image) -> Literal["dark", "glare", "blurred"] | None:
    scale = min(1.0, _WIDTH / max(image.shape[:2]))
    small = cv2.resize(image, None, fx=scale, fy=scale)
    height, width = small.shape[:2]
    middle = small[height // 8 : height - height // 8, width // 8 : width - width // 8]
    gray = cv2.cvtColor(middle, cv2.COLOR_BGR2GRAY)
    if np.percentile(gray[::2, ::2], 98) < _DARK_LEVEL:
        return "dark"
    if np.mean(cv2.inRange(middle, np.full(3, 250), np.full(3, 255)) > 0) > _GLARE_SHARE:
        return "glare"
    # A sharp edge makes its whole step within a few pixels; a blurred one needs many.
    smooth = cv2.blur(gray, (2, 2))
    near, far = (
        np.percentile(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((reach, reach), np.uint8)), share)
        for reach, share in ((3, 99.7), (15, 98.5))
    )
    return "blurred" if far > 20 and near < _BLURRED_RATIO * far else None
