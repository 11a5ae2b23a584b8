"""Reading the four squares of one taught box."""

import numpy as np

from pi_companion.readings import Blind, Guess
from pi_companion.tables import COLORS, HIDING_PILE, NO_TIN, TINS, MachineReading, TinReading
from pi_companion.vision.card import find_card
from pi_companion.vision.drops_and_co.arrivals import Look, arrived
from pi_companion.vision.drops_and_co.bar import Bar, Tracker
from pi_companion.vision.drops_and_co.colors import Colors
from pi_companion.vision.drops_and_co.contents import Piece, piled
from pi_companion.vision.drops_and_co.edition import Edition
from pi_companion.vision.drops_and_co.network import STRIP_SIZE
from pi_companion.vision.drops_and_co.overlay import draw_bar, draw_blind
from pi_companion.vision.finding import corners, project
from pi_companion.vision.pieces import find_pieces
from pi_companion.vision.reader import Handles, Image, Region

_EMPTY = Guess(((NO_TIN, 0.97),))
_RAISED = 0.35  # from which a piece may well lie on another
_HIDING_WALL = 1.5  # piece radii


class MachineReader:
    def __init__(self, edition: Edition) -> None:
        self._edition = edition
        self._tracker = Tracker(edition)
        self._colors = Colors(edition)
        self.forget()

    def forget(self) -> None:
        self._tracker.forget()
        self._size = self._edition.size
        self._bar: Bar | None = None
        self._told: MachineReading | Blind | None = None
        self._looks: dict[int, Look] = {}
        self._earlier: dict[str, Look] = {}

    def find(self, frame: Image) -> bool:
        return self._tracker.find(frame)

    def read(self, frame: Image) -> MachineReading | Blind:
        self._size = np.array(frame.shape[1::-1], np.float64)
        bar = self._tracker.look(frame)
        self._looks = {}
        if isinstance(bar, Blind):
            self._bar, self._told = None, bar
        else:
            self._bar, self._told = bar, self._judge(bar)
        return self._told

    def region(self) -> Region | None:
        if self._tracker.strip_at is None:
            return None
        outline = (project(self._tracker.strip_at, corners(*STRIP_SIZE)) / self._size).clip(0, 1)
        (left, top), (right, bottom) = outline.min(axis=0).tolist(), outline.max(axis=0).tolist()
        return left, top, right, bottom

    def draw(self, frame: Image) -> Image:
        image = frame.copy()
        if isinstance(self._told, Blind):
            draw_blind(image, self._told)
        elif self._told and self._bar:
            draw_bar(image, self._bar.strip, self._told, self._looks, self._edition.piece_radius)
        return image

    def handles(self) -> Handles:
        fractions = (self._edition.centres / self._edition.size).tolist()
        return {name: (x, y) for name, (x, y) in zip(COLORS, fractions, strict=True)}

    def count_loose(self, frame: Image) -> tuple[str, ...] | None:
        """Uses the scale and the light of the last frame in which the machine showed."""
        if self._tracker.last is None:
            self._tracker.look(frame)
        if (bar := self._tracker.last) is None:
            return None
        radius = self._edition.piece_radius * bar.strip.scale
        if (card := find_card(frame, radius, self.region())) is None:
            return None
        pieces = find_pieces(bar.light.undo(card.image), self._colors.palette, radius, card.mask)
        return pieces.names if pieces.sure else None

    def _judge(self, bar: Bar) -> MachineReading:
        colors, light = self._colors.tins({n: bar.strip.paint(tin) for n, tin in bar.tins.items()}, bar.light)
        readings = [TinReading(_EMPTY) if square in bar.empty else TinReading() for square in range(TINS)]
        for square, tin in bar.tins.items():
            pieces = [Piece(spot, self._colors.piece(spot.pixels, light)) for spot in bar.strip.spots(tin)]
            look = self._looks[square] = Look(square, bar.strip, tin, pieces)
            color = colors[square].sure
            readings[square] = TinReading(
                color=colors[square],
                pieces=piled(piece.options(piece.chance) for piece in pieces),
                can_hide=self._can_hide(pieces),
                arrived=arrived(self._earlier.get(color or ""), look, self._edition.piece_radius),
            )
            if color:
                self._earlier[color] = look
        return MachineReading(tuple(readings))

    def _can_hide(self, pieces: list[Piece]) -> bool:
        likely = [piece.spot for piece in pieces if piece.chance > 0.5]
        return (
            len(likely) >= HIDING_PILE
            or any(spot.raised > _RAISED for spot in likely)
            or self._edition.wall > _HIDING_WALL * self._edition.piece_radius
        )
