"""Reading the six places of the row."""

from typing import NamedTuple

import cv2
import numpy as np

from pi_companion.readings import Guess
from pi_companion.tables import Cone
from pi_companion.vision.carla_caramel.matching import Stencil, spectra_of
from pi_companion.vision.carla_caramel.odds import belief, ranked
from pi_companion.vision.carla_caramel.paint import grown, misfits, strange, thick, tones
from pi_companion.vision.carla_caramel.scoops import Filling, Scoops
from pi_companion.vision.carla_caramel.strip import CARD, HOMES, LENGTH, MIDDLE, PITCH, STRIP, Pose
from pi_companion.vision.carla_caramel.tabletop import Tabletop
from pi_companion.vision.finding import Matrix, Points, corners, cut, in_view, project, shift
from pi_companion.vision.light import Light, opponents
from pi_companion.vision.reader import Image, Learned

DEBUG = {}
_NO_CONE, _CONE = 0.18, 0.29  # stencil scores
_EXTENT = corners(0.7 * PITCH, 0.9 * LENGTH) + MIDDLE - (0.35 * PITCH, 0.45 * LENGTH)
"""The part of a card that must be in the frame."""


class Found(NamedTuple):
    guess: Guess[Cone]
    pose: Pose | None
    filling: Filling | None


class Cones:
    def __init__(self, learned: Learned) -> None:
        self.outline = learned["outline"]
        self._scoops = Scoops(learned)
        palette = self._scoops.palette
        self._fresh = Stencil(Stencil.of_fresh(learned["empty"], self.outline, learned["waffle"], palette))
        self._melted = Stencil(Stencil.of_melted(learned["melted"], self.outline, palette))
        self._inside = grown(self.outline, -3)
        self._melted_print = self._print(learned["melted"])

    def straightened(self, frame: Image, strip: Matrix, light: Light) -> Matrix:
        """Seen from a new angle, the cones are longer or shorter and lean. The stand's front cannot tell how much."""
        middle = HOMES.mean(axis=0)

        def poses(matrix: Matrix) -> list[Pose]:
            spectra = spectra_of(light.undo(cut(frame, matrix, STRIP)), self._scoops.palette)
            return [
                max(pair, key=lambda pose: pose.score)
                for pair in zip(self._fresh.poses(spectra), self._melted.poses(spectra), strict=True)
            ]

        def changed(matrix: Matrix, lean: float, stretch: float) -> Matrix:
            change = np.array([[1, lean, 0], [0, 1 + stretch, 0], [0, 0, 1]])
            return matrix @ shift(*middle) @ change @ shift(*-middle)

        found = poses(strip)
        places = [place for place, pose in enumerate(found) if pose.score > _CONE]
        if not places:
            return strip
        best = np.mean([found[place].score for place in places])
        for lean, stretch in ((0, 0.05), (0, -0.05), (0.07, 0), (-0.07, 0)):
            for _ in range(3):
                trial = poses(changed(strip, lean, stretch))
                score = np.mean([trial[place].score for place in places])
                if score < best + 0.015 / len(places):
                    break
                strip, found, best = changed(strip, lean, stretch), trial, score
        offsets = np.array([found[place][:2] for place in places]) - HOMES[places]
        return strip @ shift(*offsets.sum(axis=0) / (len(places) + 1))

    def read(self, frame: Image, matrix: Matrix, light: Light, stand: Points) -> list[Found]:
        """`matrix` leads from the strip to the frame, in which `stand` is the stand's outline."""
        strip = cut(frame, matrix, STRIP)
        spectra = spectra_of(light.undo(strip), self._scoops.palette)
        fresh, flipped = self._fresh.poses(spectra), self._melted.poses(spectra)
        melted = [self._is_melted(strip, pose) for pose in flipped]
        poses = {
            place: flipped[place] if melted[place] > 0.5 else fresh[place]
            for place in range(len(HOMES))
            if melted[place] > 0.5 or fresh[place].score > (_NO_CONE + _CONE) / 2
        }
        cards = {place: cut(strip, pose.matrix, CARD) for place, pose in poses.items() if melted[place] <= 0.5}
        off = {
            place: float(np.linalg.norm(opponents(np.log(self._scoops.gain(card) / light.gain))[1:]))
            for place, card in cards.items()
        }
        DEBUG["off"] = off
        fillings = dict(zip(cards, self._scoops.read(list(cards.values())), strict=True))
        unexplained = {
            place: int(self._scoops.unexplained(cards[place], filling).sum()) for place, filling in fillings.items()
        }
        whole = {
            place: belief(area, 45, 18) * belief(poses[place].score, _NO_CONE, _CONE) * belief(off[place], 0.36, 0.2)
            for place, area in unexplained.items()
        }
        trusted = [pose for place, pose in poses.items() if whole.get(place, 1) > 0.1]
        tabletop = Tabletop(frame, matrix, strip, light, stand, self.outline, trusted)
        found = []
        DEBUG.update(
            fresh=[p.score for p in fresh],
            flipped=[p.score for p in flipped],
            melted=melted,
            unexplained=unexplained,
            tabletop=tabletop,
            strip=strip,
            fillings=fillings,
            whole=whole,
        )
        for place, home in enumerate(HOMES):
            pose, filling = poses.get(place), fillings.get(place)
            chances: dict[Cone, float] = {"melted": melted[place]}
            if pose and filling:
                clear = (
                    whole[place]
                    * (1 - melted[place])
                    * tabletop.untouched(pose, np.r_[filling.colors, [self._scoops.waffle(filling)]])
                )
                chances |= {scoops: chance * clear for scoops, chance in filling.options().items()}
            absent = (1 - melted[place]) * (1 - whole.get(place, 0))
            if absent > 0.01:
                chances["gone"] = absent * tabletop.bare(home) * belief(fresh[place].score, 0.42, 0.3)
            shared = pose and any(other is not pose and abs(other.x - pose.x) < PITCH / 2 for other in trusted)
            visible = in_view(frame, project(matrix @ (pose or Pose(*home)).matrix, _EXTENT))
            found.append(Found(ranked(chances) if visible and not shared else Guess(), pose, filling))
        return found

    def _print(self, card: Image) -> np.ndarray:
        inside = self._inside[..., None]
        values = tones(cv2.blur(card, (3, 3))) * np.float32((0.5, 1, 0.8)) * inside
        # Scoops and waffle are bands across the card. Only what varies within a band tells the melted side from them.
        values -= 0.8 * values.sum(axis=1, keepdims=True) / inside.sum(axis=1, keepdims=True).clip(1)
        values = values[self._inside]
        values -= values.mean(axis=0)
        return values.ravel() / (np.linalg.norm(values) + 1e-6)

    def _is_melted(self, strip: Image, pose: Pose) -> float:
        if pose.score < _NO_CONE:
            return 0.0
        alike = float(self._print(cut(strip, pose.matrix, CARD)) @ self._melted_print)
        DEBUG.setdefault("alike", {})[round((pose.x - 59.5) / 40)] = alike
        return belief(alike, 0.5, 0.68) * belief(pose.score, 0.25, 0.4)
