"""The panel's twelve LEDs. They are only ever on or off, since a dimmed LED draws bands across the camera's picture."""

from pi_companion.views.pace import (
    SHOW_SECONDS,
    TUMBLE_SECONDS,
    TUMBLE_STEP_SECONDS,
    counting_seconds,
    next_step,
    step_at,
)
from pi_companion.views.view import Ending, Light, View

__all__ = ["DIE", "FACES", "TUMBLE_SECONDS", "TURNS", "levels", "next_change", "showing", "tumbling_face"]

FACES: tuple[tuple[str, ...], ...] = (
    ("vanilla", "two"),
    ("caramel", "three"),
    ("strawberry", "tin"),
    ("pistachio", "cracker"),
    ("sun",),
    ("kid",),
)
"""What is printed beside each face LED."""
TURNS = ("tin-red", "tin-yellow", "tin-orange", "tin-green")
"""What is printed beside the first four warning LEDs."""
DIE = tuple(faces[0] for faces in FACES)

BEAT_SECONDS = 0.2
"""Fast blinking is one beat on and one off. That is 2.5 flashes a second; over 3 can trigger seizures."""
SLOW_BEATS = 3
SHOW_STEP_SECONDS = 0.25


def showing(*faces: str | None, light: Light = "on") -> tuple[Light, ...]:
    """The face LEDs with these faces lit."""
    return tuple(light if set(faces) & set(printed) else "off" for printed in FACES)


def tumbling_face(view: View, seconds: float) -> str:
    """The same run of faces for every throw, so that it gives nothing away."""
    faces = view.faces or DIE
    return faces[step_at(seconds, TUMBLE_STEP_SECONDS) % len(faces)]


def levels(view: View, seconds: float, clock: float | None = None) -> tuple[bool, ...]:
    """The face LEDs, then the warning LEDs. Blinking follows `clock` if given, and so keeps its beat between views."""
    if view.ending and seconds < _show_seconds(view.ending):
        return _show(view.ending, step_at(seconds, SHOW_STEP_SECONDS))
    faces = showing(tumbling_face(view, seconds)) if view.tumbling else view.face_lights
    beat = step_at(seconds if clock is None else clock, BEAT_SECONDS)
    lit = {"off": False, "on": True, "slow": beat // SLOW_BEATS % 2 == 0, "fast": beat % 2 == 0}
    return tuple(lit[light] for light in (*faces, *view.warning_lights))


def next_change(view: View, seconds: float, clock: float | None = None) -> float | None:
    """The value of `seconds` at which `levels` may next differ. None if it never will."""
    if view.ending and seconds < (end := _show_seconds(view.ending)):
        return min(next_step(seconds, SHOW_STEP_SECONDS), end)
    changes = [next_step(seconds, TUMBLE_STEP_SECONDS)] if view.tumbling else []
    if {"slow", "fast"} & {*view.face_lights, *view.warning_lights}:
        now = seconds if clock is None else clock
        changes.append(seconds + next_step(now, BEAT_SECONDS) - now)
    return min(changes, default=None)


def _show_seconds(ending: Ending) -> float:
    return counting_seconds(ending) + (SHOW_SECONDS if ending.won else SHOW_SECONDS / 2)


def _show(ending: Ending, step: int) -> tuple[bool, ...]:
    leds = range(len(FACES))
    if not ending.won:
        row = tuple(led == step // 2 % len(leds) for led in leds)
        return row + row
    if step * SHOW_STEP_SECONDS < counting_seconds(ending):
        around = step % (2 * len(leds))
        return (*(led == around for led in leds), *(led == 2 * len(leds) - 1 - around for led in leds))
    # Never more than half are lit: the Pi's pins share a budget of 50 mA.
    return (*((led + step) % 3 == 0 for led in leds), *((led - step) % 3 == 0 for led in leds))
