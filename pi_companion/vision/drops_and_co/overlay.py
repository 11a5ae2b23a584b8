"""Drawing what was read over the frame, for the adult who checks it."""

from collections.abc import Mapping

import cv2
import numpy as np

from pi_companion.readings import SURE, Blind
from pi_companion.tables import MachineReading, TinReading
from pi_companion.vision.drops_and_co.change import Look
from pi_companion.vision.drops_and_co.network import PITCH
from pi_companion.vision.drops_and_co.strip import SQUARES, Strip
from pi_companion.vision.finding import Points
from pi_companion.vision.reader import Image

_SURE, _UNSURE, _SHADE = (255, 255, 255), (255, 220, 0), (0, 0, 0)
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_LINE = 12  # px of the strip


def draw_blind(image: Image, blind: Blind) -> None:
    height, width = image.shape[:2]
    _write(image, f"cannot see: {blind.reason}", np.array([width / 2, height / 12]), height / 24, _UNSURE)


def draw_bar(image: Image, strip: Strip, reading: MachineReading, looks: Mapping[int, Look], radius: float) -> None:
    """White is sure. What is not is blue and has a question mark."""
    weight, letter = max(1, round(strip.scale)), 7 * strip.scale
    for square, tin in enumerate(reading.tins):
        if look := looks.get(square):
            outline = strip.to_frame(look.tin.outline).round().astype(np.int32)
            cv2.polylines(image, [outline], True, _SURE if tin.color.sure else _UNSURE, weight, cv2.LINE_AA)
            for piece in look.pieces:
                if piece.chance > 1 - SURE:
                    sure = piece.chance >= SURE and piece.color.sure is not None
                    at, ink = strip.to_frame(piece.spot.at)[0], _SURE if sure else _UNSURE
                    cv2.circle(
                        image, at.round().astype(int).tolist(), round(0.8 * radius * strip.scale), ink, 1, cv2.LINE_AA
                    )
                    _write(image, piece.name[0].upper() + ("" if sure else "?"), at, 0.8 * letter, ink)
        for line, text in enumerate(_caption(tin)):
            at = strip.to_frame(SQUARES[square] + (0, 0.7 * PITCH + line * _LINE))[0]
            _write(image, text, at, letter, _UNSURE if "?" in text else _SURE)


def _caption(tin: TinReading) -> list[str]:
    if tin.color.sure is None:
        return ["?"]
    if not tin.pieces.options:
        return ["no tin"]
    pile = tin.pieces.sure
    return [tin.color.sure, "?" if pile is None else " ".join(name[0].upper() for name in pile) or "empty"]


def _write(image: Image, text: str, middle: Points, height: float, ink: tuple[int, int, int]) -> None:
    weight = max(1, round(height / 10))
    scale = cv2.getFontScaleFromHeight(_FONT, max(6, round(height * 1.3)), weight)
    (width, tall), _ = cv2.getTextSize(text, _FONT, scale, weight)
    x, y = round(middle[0] - width / 2), round(middle[1] + min(tall, height) / 2)
    for dx, dy in ((-1, -1), (-1, 1), (1, -1), (1, 1), (0, 0)):
        cv2.putText(image, text, (x + dx, y + dy), _FONT, scale, _SHADE if dx else ink, weight, cv2.LINE_AA)
