"""One page for the adult who switches the box on."""

from hardware.drawings.page import CREAM, INK, PALE, WIDTH, Page

EVERY_GAME = (
    (("ui-power",), "Plug it in", "Switch the room light on. Wait for the display."),
    (("stand", "machine"), "Set a game up", "On the marked line. It sees which game it is."),
    (("button-roll", "hand"), "Roll, then move", "The lights show the roll. Hands away after each move."),
    (("medal-creamy-caramel", "trophy"), "The score", "It appears by itself. Set up and ROLL to play again."),
)
WHEN = (
    (("sun", "kid"), "Sun and kid blink", "No cone can take this flavor. Press COIN."),
    (("sun", "cone"), "A cone's light is on", "It is full. Slow blink: the sun is two steps off. Fast: one."),
    (("kid", "button-roll"), "Nobody wants to serve", "After a kid roll, press ROLL again to pass."),
    (("tin-red", "tin-green"), "A tin's light is on", "In Drops & Co., it is that player's turn."),
    (("tray", "cone"), "It asks for a repair", "Move the piece as the display shows. Play goes on by itself."),
    (("button-undo",), "A child changes their mind", "Press UNDO and put the piece back. The roll stays."),
    (("dark", "glare"), "It cannot see", "Add light, or shade the glare. ROLL and COIN still work."),
    (("tin", "card"), "It asks for a recount", "Tip that tin out on the white card, in front of the machine."),
)
MENU = (
    ("ok", "The table is right", "when it has misread"),
    ("kid", "Kids in line, Players", "before you start"),
    ("camera", "Teach a box", "new box or new room"),
    ("pause", "Shut down", "before you unplug it"),
)


def draw() -> Page:
    page = Page("Playing with the companion", "The children play with the real pieces. It rolls, watches and counts.")
    for n, (symbols, title, words) in enumerate(EVERY_GAME):
        x = 0.5 + n * 47.5
        page.rect(x, 18, 44.5, 49, rx=4, fill=CREAM, stroke=PALE)
        _symbols(page, symbols, x + 22.25, 32, 19)
        page.text(x + 3, 49, f"{n + 1}  {title}", 4.2, bold=True)
        page.paragraph(x + 3, 54.5, 40, words)

    page.text(1, 77, "When this happens", 5, bold=True)
    for n, (symbols, title, words) in enumerate(WHEN):
        x, y = 0.5 + n % 2 * 95, 81 + n // 2 * 26
        page.rect(x, y, 92, 23, rx=4, stroke=PALE)
        _symbols(page, symbols, x + 18, y + 11.5, 14.5)
        page.text(x + 36, y + 8, title, 3.9, bold=True)
        page.paragraph(x + 36, y + 13.3, 55, words)

    page.text(1, 192, "The adult's menu", 5, bold=True)
    page.rect(0.5, 196, WIDTH - 1, 57.5, rx=4, fill="#dcefff", stroke="none")
    page.symbol("button-coin", 13, 208, 16)
    page.text(24.5, 210.5, "+", 7, INK, "middle", bold=True)
    page.symbol("button-undo", 36, 208, 16)
    page.paragraph(48, 207, 42, "Hold COIN and UNDO together to open it.", 3.8)
    for n, (button, words) in enumerate((("coin", "next line"), ("roll", "choose"), ("undo", "back"))):
        page.symbol(f"button-{button}", 18 + n * 29, 231, 14)
        page.text(18 + n * 29, 243, button.upper(), 3.6, INK, "middle", bold=True)
        page.text(18 + n * 29, 247.5, words, 3.4, INK, "middle")
    for n, (symbol, title, words) in enumerate(MENU):
        page.symbol(symbol, 108, 205.5 + n * 13, 10)
        page.text(117, 204.7 + n * 13, title, 3.9, bold=True)
        page.text(117, 209.2 + n * 13, words)
    return page


def _symbols(page: Page, names: tuple[str, ...], x: float, y: float, size: float) -> None:
    for n, name in enumerate(names):
        page.symbol(name, x + (n - (len(names) - 1) / 2) * (size + 1), y, size)
