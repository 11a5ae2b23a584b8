"""Every word that a referee uses, with the details that come with it.

Places count from 1. A tin is named by its color. In an event, `repairs` is a list of {"thing", "source", "targets"}.
"""

EVENTS: dict[str, tuple[str, ...]] = {
    # The start position has been seen.
    "ready": (),
    # The referee has restarted itself. `face` is the roll that did it; None with own dice, where the first move
    # does it. `start` is the table that the new game began from.
    "new-game": ("face", "start"),
    # `owed` and `targets` are the status's after the throw. `player` is None in a game without turns.
    "roll": ("face", "owed", "targets", "player"),
    "coin": ("side", "owed", "targets"),
    # A press was refused. `owed` may also be "repair", while an objection stands.
    "reminder": ("owed", "roll", "targets"),
    # A kid was rolled, a cone could have been served, and play went on.
    "pass": (),
    # `kind` is a key of MOVES, which lists the other details. `revised`: it replaces the move before it.
    "move": ("kind", "revised"),
    # The players took the last move back by hand, or played on after the end: the roll is open again.
    "reopened": (),
    # The melted cone has been flipped.
    "melted": ("space",),
    "sun-warning": ("space",),
    # `reason` is a key of OBJECTIONS, which lists the other details.
    "objection": ("reason", "repairs"),
    # The objection no longer stands.
    "cleared": (),
    # `done` is false when there was no move to take back. No repairs: the table matches already, or cannot be seen.
    "undo": ("done", "repairs"),
    # After a restart of the daemon the table is not the game's. Nobody is at fault.
    "mismatch": ("repairs",),
    # The table matches again, after "undo" or "mismatch".
    "restored": (),
    "blind": ("reason",),
    # Sight has returned.
    "sighted": (),
    # Both are silent.
    "paused": (),
    "continued": (),
    "resumed": (),
    # `asked` is false when the referee adopted the table by itself, after rolls that it could not watch.
    "adopted": ("asked", "by_the_rules"),
    "corrected": ("place",),
    "options": (),
    # This tin is to be tipped out on the card; and what lay there.
    "recount": ("tin",),
    "recounted": ("tin", "pieces"),
    # The card was not believed. `reason` is a key of QUERIES.
    "queried": ("tin", "reason"),
    # The final result is known, or has changed.
    "finished": ("result", "certain", "by_the_rules"),
}

MOVES: dict[str, tuple[str, ...]] = {
    "scoop": ("space", "flavor"),
    "sun": ("space",),
    # The sun has arrived over a full cone. The scoops and the flip are still owed.
    "melt": ("space",),
    "serve": ("space", "scoops"),
    # `tin` went from the left end to the right end.
    "shift": ("tin",),
    # `pieces` have landed in `tin`, which stands on `square`.
    "drop": ("tin", "square", "pieces"),
}

OWED = {
    "setup": "the start position; see Status.repairs",
    "roll": "nothing but ROLL",
    "move": "own dice: any move",
    "scoop": "a scoop of the flavor Status.roll on one of Status.targets",
    "coin": "COIN",
    "sun": "the sun to the space in Status.targets",
    "melt": "the scoops off the cone in Status.targets, and its flip",
    "serve": "one of the cones in Status.targets to a kid, or ROLL to pass",
    "drops": "details['drops'] candies one belt down (1 after a shift), then ROLL",
    "shift": "the leftmost tin to the right end",
    "crackers": "each cracker that lies alone on a belt, if any, then ROLL",
    "restore": "the table as Status.repairs say",
    "repair": "only in a reminder: what the objection asks for",
    "recount": "the tin Status.recount tipped out on the card",
    "nothing": "the game is over",
}

OBJECTIONS: dict[str, tuple[str, ...]] = {
    # Both games. `roll` is the die's face, or the coin's side once that has been flipped.
    "not-rolled": ("roll",),
    # A move was made while ROLL or COIN (`owed`) was still to be pressed.
    "out-of-turn": ("owed",),
    # Carla Caramel.
    "same-flavor": ("space", "flavor"),
    "cone-full": ("space", "flavor"),
    "scoop-taken": ("space", "flavor"),
    "too-many-scoops": ("space", "flavor"),
    "empty-cone-served": ("space",),
    "too-many-served": ("space",),
    # A cone that was served earlier lies in its old gap.
    "served-cone-back": ("space",),
    "wrongly-melted": ("space",),
    # A melted cone was turned over again, or a melting one was served.
    "must-melt": ("space",),
    # The sun stands on `space` and belongs on `target`.
    "sun-misplaced": ("space", "target"),
    # Drops & Co. `order` is the tins' colors as they should stand.
    "tin-order": ("order",),
    "piece-moved": ("piece", "source", "target"),
    "fifth-piece": ("piece", "tin"),
}

QUERIES = {
    "still-full": "the tin still shows pieces, so the card has only some of them, or another tin's",
    "surprise": "the card has fewer pieces than the tin surely held, or a fifth of a kind; the next one is believed",
}

THINGS = {
    "vanilla": "a scoop; likewise caramel, strawberry and pistachio",
    "sun": "the sun",
    "cone": "a cone, fresh side up",
    "melted-cone": "a cone, melted side up",
    "candy-red": "a candy; likewise candy-yellow, candy-orange and candy-green",
    "cracker": "a cracker",
    "tin-red": "a tin; likewise tin-yellow, tin-orange and tin-green",
}
"""What a `Repair` moves. A cone whose only target is its source is to be flipped: `thing` is how it lies now."""

ELSEWHERE = {
    "tray": "the scoops' trays",
    "kid": "a served kid",
    "machine": "the candy machine",
    "away": "off the table: as a source, it is missing; as a target, it is out of the game",
}
"""The ends of a `Repair` that are no place."""

DETAILS = {
    "carla-caramel": {
        "sun_steps": "per space, the sun's steps (1 to 6) until it melts that cone; None unless it is full and fresh",
        "served": "the served cones in order, each a list of flavors",
        "served_from": "the space of each of those",
        "melted": "how many cones have melted",
        "melt_limit": "how many melted cones end the game",
        "melting": "the space whose melt is under way, or None",
    },
    "drops-and-co": {
        "turn": "who has rolled and may act, or before any roll who starts; None with own dice",
        "next": "who rolls next; None with own dice",
        "drops": "how many candies the roll may move: 0 to 3",
        "candies": "how many of the 16 candies are in tins",
        "doubtful": "the tins whose count is in doubt",
    },
}
"""`Status.details`. Both games add COUNTING while there is a result."""

COUNTING = {
    "rows": "[{'tin': color, or None for a cone, 'items': [...], 'score': int or None}]: served cones, or players",
    "steps": "[{'row', 'items', 'points', 'total', 'removed'}], each a `rules.CountStep`; empty when nothing is scored",
}
"""Results: {"won", "score", "medal"}, or {"scores": {color: int}, "winners": [color]}."""
