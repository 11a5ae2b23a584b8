"""Icons of the buttons, and of what the companion has to say."""

from collections.abc import Callable
from functools import partial

from pi_companion.views.oled.pen import BLACK, GRID, Pen, curve
from pi_companion.views.oled.treats import coin, heart


def die(pen: Pen) -> None:
    pen.box(2, 2, 30, 30, 6)
    for x, y in ((9, 9), (23, 9), (16, 16), (9, 23), (23, 23)):
        pen.disc(x, y, 3, BLACK)


def back(pen: Pen) -> None:
    pen.line(10, 10, *curve(19, 19, 9, 270, 450), 9, 28, width=5)
    pen.shape(0, 10, 12, 0, 12, 20)


def button(pen: Pen, mark: Callable[[Pen], None], margin: float = 6) -> None:
    pen.ring(16, 16, 16, 2)
    mark(pen.inside(margin, margin, GRID - 2 * margin))


def hand(pen: Pen) -> None:
    for x, y in ((11, 5), (16.5, 2.5), (22, 4), (27.5, 8)):
        pen.line(x, y, x, 20, width=4)
    pen.box(9, 16, 29.5, 32, 7)
    pen.line(3, 17, 12, 27, width=4.5)


def away(pen: Pen) -> None:
    pen.line(18, 8, 18, 3, 3, 3, 3, 29, 18, 29, 18, 24, width=2.6)
    pen.line(11, 16, 24, 16, width=4.5)
    pen.shape(22, 8, 32, 16, 22, 24)


def unknown(pen: Pen) -> None:
    pen.line(*curve(16, 9.5, 7, 180, 410), 16, 18, 16, 21, width=4.6)
    pen.disc(16, 28.5, 3)


def gap(pen: Pen) -> None:
    for start in range(10, 360, 45):
        pen.line(*curve(16, 16, 13, start, start + 22))


def ok(pen: Pen) -> None:
    pen.line(4, 17, 12, 26, 28, 6, width=6)


def pause(pen: Pen) -> None:
    pen.box(6, 4, 13, 28, 2)
    pen.box(19, 4, 26, 28, 2)


def camera(pen: Pen) -> None:
    pen.box(0, 8, 32, 28, 3)
    pen.box(10, 4, 22, 12, 2)
    pen.disc(16, 18, 7.5, BLACK)
    pen.disc(16, 18, 4.5)


def disk(pen: Pen) -> None:
    pen.shape(3, 3, 24, 3, 29, 8, 29, 29, 3, 29)
    pen.box(9, 5, 21, 12, ink=BLACK)
    pen.box(8, 18, 24, 27, ink=BLACK)


def crossed(pen: Pen, mark: Callable[[Pen], None]) -> None:
    mark(pen)
    pen.line(2, 30, 30, 2, width=7, ink=BLACK)
    pen.line(2, 30, 30, 2, width=3)


def dark(pen: Pen) -> None:
    pen.disc(15, 17, 14)
    pen.disc(22, 12, 11.5, BLACK)
    pen.rays(24, 10, 0, 3.5, 4, 1.6)


def glare(pen: Pen) -> None:
    pen.disc(16, 15, 7.5)
    pen.box(12, 18, 20, 26)
    pen.box(12.5, 27.5, 19.5, 31, 1.5)
    for points in ((16, 1, 16, 4), (5, 5, 8, 7.5), (27, 5, 24, 7.5), (1, 15, 5, 15), (27, 15, 31, 15)):
        pen.line(*points, width=2.4)


def kindness(pen: Pen) -> None:
    """A heart with a face, to tell it from the red candy."""
    heart(pen)
    for x in (11, 21):
        pen.disc(x, 12.5, 1.8, BLACK)
    pen.line(*curve(16, 15, 5.5, 35, 145), width=1.8, ink=BLACK)


SIGNS: dict[str, Callable[[Pen], None]] = {
    "button-roll": partial(button, mark=die),
    "button-coin": partial(button, mark=coin, margin=3),
    "button-undo": partial(button, mark=back),
    "die": die,
    "hand": hand,
    "away": away,
    "unknown": unknown,
    "gap": gap,
    "ok": ok,
    "pause": pause,
    "camera": camera,
    "no-camera": partial(crossed, mark=camera),
    "not-saving": partial(crossed, mark=disk),
    "dark": dark,
    "glare": glare,
    "heart": kindness,
}
