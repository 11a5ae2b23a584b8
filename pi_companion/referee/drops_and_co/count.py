"""What lies in each tin, through a whole game in which pieces pile up and hide each other."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from pi_companion.readings import SURE, Guess
from pi_companion.referee.evidence import UNNAMED_SHARE, minus, plus, relabel
from pi_companion.referee.status import Objection, Repair
from pi_companion.tables import COLORS, HIDING_PILE, PIECES, TinReading

Pieces = tuple[str, ...]
"""Sorted by name."""

OF_A_KIND = 4

# How likely each thing is between two readings, beside no change at all.
ARRIVAL_ODDS = 0.3
HIDDEN_ODDS = 0.6
SHAKY_GONE_ODDS = 0.4
LOST_ODDS = 0.03
FIFTH_ODDS = 0.02

BELIEVED = 0.5
"""A view changes the count from this probability on; below `SURE`, its new pieces are shaky."""
BEYOND_DOUBT = 0.98
"""A view that is this sure counts as clear, however unlikely the count makes it."""
SPILL = 3
"""So many pieces gone at once are an accident."""
CARRIED_S = 10.0
"""A piece that turns up in another tin later than this may as well have come from the machine."""


@dataclass(frozen=True)
class Tin:
    held: Pieces = ()
    """Everything that counts, hidden or not."""
    shaky: Pieces = ()
    """Of those, the ones that no clear view has confirmed."""
    lost: Pieces = ()
    """Of those, the ones that went out of sight though nothing could hide them."""
    lost_at: float = 0.0
    spilled: bool = False
    faded: Pieces = ()
    """Shaky pieces that no longer count, but might lie hidden."""
    unread: bool = False
    """The last view told nothing."""
    unwatched: bool = False
    """Pieces may have come or gone unseen: only a recount or a correction settles it."""
    sought: bool = False
    """The candies do not add up at the end, and this tin may be why."""
    phantom: Pieces = ()
    overlooked: Pieces = ()
    """What the camera wrongly adds, and leaves out, according to an adult."""

    @property
    def doubtful(self) -> bool:
        return any((self.shaky, self.lost, self.spilled, self.faded, self.unread, self.unwatched, self.sought))

    def can_hide(self, shown: Pieces, view: TinReading) -> bool:
        """Whether the rest of the count can lie under what shows."""
        hidden = len(minus(self.held, shown))
        if view.can_hide:
            return hidden <= len(shown)
        # The piece on top counts towards the pile that hides the other.
        return hidden == 1 and len(shown) + 1 >= HIDING_PILE and len(shown) < len(self.held)

    def corrected(self, view: TinReading) -> TinReading:
        def meant(shown: Pieces) -> Pieces:
            return shown if minus(self.phantom, shown) else plus(minus(shown, self.phantom), self.overlooked)

        return replace(view, pieces=relabel(view.pieces, meant)) if self.phantom or self.overlooked else view


Count = Mapping[str, Tin]
"""By the tin's color. Never changed in place."""


@dataclass(frozen=True)
class Counted:
    count: Count
    arrivals: Mapping[str, Pieces]
    objection: Objection | None = None
    """Its repairs name tins by color. The count is then unchanged."""


def empty() -> Count:
    return dict.fromkeys(COLORS, Tin())


def total(count: Count, piece: str) -> int:
    return sum(tin.held.count(piece) for tin in count.values())


def thing(piece: str) -> str:
    return piece if piece == "cracker" else f"candy-{piece}"


def update(count: Count, views: Mapping[str, TinReading], t: float) -> Counted:
    """The count after one reading. `views` has the tins that show, as the camera gave them."""
    after, arrivals = dict(count), {}
    for color in COLORS:
        room = minus(PIECES * OF_A_KIND, (p for other in COLORS if other != color for p in _settled(count[other])))
        after[color], arrivals[color] = _look(count[color], views.get(color, TinReading()), room, t)
    if sum(len(minus(after[color].lost, count[color].lost)) for color in COLORS) >= SPILL:
        after = {color: replace(tin, spilled=True) if tin.lost else tin for color, tin in after.items()}
    if objection := _carried(after, arrivals, t) or _hold_to_four(after, arrivals):
        return Counted(count, {}, objection)
    for color, tin in after.items():
        after[color] = replace(tin, faded=tuple(piece for piece in tin.faded if total(after, piece) < OF_A_KIND))
    return Counted(after, {color: pieces for color, pieces in arrivals.items() if pieces})


def differences(tin: Tin, view: TinReading) -> tuple[Pieces, Pieces]:
    """What surely shows without being counted, and what is surely not there though it is."""
    if (shown := view.pieces.sure) is None:
        return (), ()
    return minus(shown, tin.held), () if tin.can_hide(shown, view) else minus(tin.held, shown)


def overruled(pieces: Pieces, view: TinReading) -> Tin:
    """The tin as an adult has counted it, while the camera goes on showing `view`."""
    tin = Tin(pieces)
    if not view.pieces.options:
        return tin
    shown = view.pieces.options[0][0]
    phantom = minus(shown, pieces)
    hidden = not phantom and tin.can_hide(shown, view)
    return replace(tin, phantom=phantom, overlooked=() if hidden else minus(pieces, shown))


def _settled(tin: Tin) -> Pieces:
    return minus(tin.held, (*tin.shaky, *tin.lost))


def _common(these: Iterable[str], those: Iterable[str]) -> Pieces:
    these = tuple(these)
    return minus(these, minus(these, those))


def _look(tin: Tin, view: TinReading, room: Pieces, t: float) -> tuple[Tin, Pieces]:
    """One tin after one view, and what has arrived in it."""
    if view.pieces.sure == tin.held:
        tin = replace(tin, phantom=(), overlooked=())
    view = tin.corrected(view)
    shown, belief = _believed(tin, view, room)
    if shown is None:
        new = _common(minus(view.arrived.sure or (), tin.lost), minus(room, tin.held))
        return replace(tin, held=plus(tin.held, new), shaky=plus(tin.shaky, new), unread=True), new
    clear, hides = belief >= SURE, tin.can_hide(shown, view)
    new, missing = minus(shown, tin.held), minus(tin.held, shown)
    shaky_gone = _common(missing, tin.shaky)
    missing = minus(missing, shaky_gone)
    # One piece out and another in, with nothing to hide under or nothing landed, is one piece that was misread.
    renames = not hides or (clear and view.arrived.sure == ())
    misread = minus(missing, tin.lost)[: max(0, len(new) - len(shaky_gone))] if renames else ()
    lost = _common(tin.lost, missing) if hides else minus(missing, misread)
    buried = _buried(tin, view, new, room)
    renamed = min(len(new), len(shaky_gone) + len(misread))
    unconfirmed = () if clear else plus(minus(tin.shaky, shaky_gone), new)
    piled = view.can_hide or len(shown) >= HIDING_PILE
    faded = plus(minus(tin.faded, new), shaky_gone[renamed:]) if piled or not clear else ()
    after = replace(
        tin,
        held=plus(minus(tin.held, (*shaky_gone, *misread)), (*new, *buried)),
        shaky=unconfirmed,
        lost=lost,
        lost_at=t if minus(lost, tin.lost) else tin.lost_at,
        spilled=tin.spilled and (piled or not clear or bool(new or missing)),
        faded=faded,
        unread=False,
    )
    return after, plus(new[renamed:], buried)


def _buried(tin: Tin, view: TinReading, new: Pieces, room: Pieces) -> Pieces:
    """Arrivals that show only against the previous picture, such as a piece squarely on its twin."""
    if not view.can_hide:
        return ()
    arrived = minus(view.arrived.sure or (), tin.lost)
    if len(arrived) <= len(new):
        return ()
    return _common(minus(arrived, new), minus(room, (*tin.held, *new)))[: len(arrived) - len(new)]


def _believed(tin: Tin, view: TinReading, room: Pieces) -> tuple[Pieces | None, float]:
    """What shows, once the count so far has weighed the alternatives, and its probability."""
    weights = [(chance * _odds(tin, view, shown, room), shown) for shown, chance in view.pieces.options]
    if not weights or view.pieces.options[0][1] <= 0:
        return None, 0.0
    weight, shown = max(weights)
    unnamed = max(0.0, 1 - sum(chance for _, chance in view.pieces.options))
    belief = weight / (sum(weight for weight, _ in weights) + unnamed * UNNAMED_SHARE * ARRIVAL_ODDS or 1)
    if view.pieces.chance(shown) >= BEYOND_DOUBT:
        return shown, max(belief, SURE)
    # Only a clear view takes away a piece that a clear view has shown.
    takes_away = minus(_settled(tin), shown) and not tin.can_hide(shown, view)
    return (shown, belief) if belief >= (SURE if takes_away else BELIEVED) else (None, 0.0)


def _odds(tin: Tin, view: TinReading, shown: Pieces, room: Pieces) -> float:
    new, missing = minus(shown, tin.held), minus(minus(tin.held, shown), tin.lost)
    announced = len(_common(new, _best(view.arrived)))
    shaky = len(_common(missing, tin.shaky))
    return (
        ARRIVAL_ODDS ** (len(new) - announced)
        * SHAKY_GONE_ODDS**shaky
        * (HIDDEN_ODDS if tin.can_hide(shown, view) else LOST_ODDS) ** (len(missing) - shaky)
        * FIFTH_ODDS ** len(minus(shown, room))
    )


def _best(guess: Guess[Pieces]) -> Pieces:
    return guess.options[0][0] if guess.options else ()


def _carried(count: Count, arrivals: Mapping[str, Pieces], t: float) -> Objection | None:
    """A piece has just left one tin and shows in another."""
    for source, tin in count.items():
        for target, pieces in arrivals.items():
            carried = _common(tin.lost, minus(pieces, count[target].shaky))
            if carried and target != source and not tin.spilled and t - tin.lost_at <= CARRIED_S:
                repairs = tuple(Repair(thing(piece), target, (source,)) for piece in carried)
                return Objection("piece-moved", {"piece": carried[0], "source": source, "target": target}, repairs)
    return None


def _hold_to_four(count: dict[str, Tin], arrivals: dict[str, Pieces]) -> Objection | None:
    """Give up the least certain pieces of any kind that has more than four. Object if all of them are certain."""
    for piece in PIECES:
        one = (piece,)
        while (surplus := total(count, piece) - OF_A_KIND) > 0 and any(piece in new for new in arrivals.values()):
            newest_first = sorted(COLORS, key=lambda color: piece not in arrivals[color])
            if color := next((c for c in reversed(newest_first) if piece in count[c].lost), None):
                tin = count[color]
                count[color] = replace(tin, held=minus(tin.held, one), lost=minus(tin.lost, one), unwatched=True)
            elif color := next((c for c in newest_first if piece in count[c].shaky), None):
                tin = count[color]
                count[color] = replace(tin, held=minus(tin.held, one), shaky=minus(tin.shaky, one), unread=True)
                arrivals[color] = minus(arrivals[color], one)
            else:
                color = newest_first[0]
                repairs = (Repair(thing(piece), color, ("away",)),) * min(surplus, arrivals[color].count(piece))
                return Objection("fifth-piece", {"piece": piece, "tin": color}, repairs)
    return None
