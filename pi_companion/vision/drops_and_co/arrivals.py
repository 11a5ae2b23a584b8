"""What has landed in one tin since it was last seen."""

from collections import Counter

from pi_companion.readings import SURE, Guess
from pi_companion.tables import HIDING_PILE
from pi_companion.vision.drops_and_co.change import Look
from pi_companion.vision.drops_and_co.comparison import Comparison
from pi_companion.vision.drops_and_co.contents import Pile, piled
from pi_companion.vision.drops_and_co.edition import Edition

_RAISED = 0.75  # from which a piece may well lie on another
_HIDING_WALL = 1.3  # piece radii of floor behind the near wall


class TinMemory:
    """The last picture of one tin. It holds no count: that is the referee's."""

    def __init__(self, edition: Edition) -> None:
        self._radius = edition.piece_radius
        self._deep = edition.wall > _HIDING_WALL * edition.piece_radius
        self._last: Look | None = None
        self._calm: Look | None = None
        """The last one with no hand nearby."""
        self._hiding = False
        """A piece has gone out of sight, and was not seen to leave."""
        self._robbed = False
        """A piece was seen to leave, and none has come since."""

    def see(self, look: Look, calm: bool) -> tuple[Guess[Pile], bool]:
        """What has arrived, and whether the tin can hide a piece. `calm` is false when a hand may cast a shadow."""
        last, self._last = self._last, look
        since = self._compare(last, look)
        missing = last is not None and bool(Counter(last.showing) - Counter(look.showing))
        if last and since and len(look.showing) < len(last.showing) and since.emptied():
            self._robbed = True
        elif missing:
            self._hiding = True
        # As a tin turns, pieces come out from behind its wall and from under others. And one put back is not new.
        if since is None or self._robbed or not since.undisturbed():
            arrived: Guess[Pile] = Guess()
            self._robbed &= last is not None and since is not None and len(look.showing) <= len(last.showing)
            self._calm = None
        else:
            arrived = self._arrived(
                since, (since if self._calm is last else self._compare(self._calm, look)) if calm else None
            )
        if calm:
            self._calm = look
        raised = any(piece.spot.raised > _RAISED for piece in look.pieces if piece.chance > 0.5)
        can_hide = self._hiding or self._deep or raised or len(look.showing) >= HIDING_PILE
        return arrived, can_hide and not self._robbed

    def _arrived(self, since: Comparison, since_calm: Comparison | None) -> Guess[Pile]:
        twins = since_calm.twins() if since_calm else {}
        self._hiding |= since.buried() or any(chance > 1 - SURE for chance in twins.values())
        return piled(piece.options(chance) for piece, chance in (twins | since.landed()).items())

    def _compare(self, before: Look | None, now: Look) -> Comparison | None:
        return Comparison(before, now, self._radius) if before and before.square == now.square else None
