"""The grown-ups' screens: the menu, the teaching layouts and the viewfinder."""

from PIL import Image, ImageOps

from pi_companion.views.oled import font
from pi_companion.views.oled.screen import BLACK, CAPTION_TOP, HEIGHT, LINE_SECONDS, WHITE, WIDTH, Screen
from pi_companion.views.oled.table import columns
from pi_companion.views.view import Menu, Thumbnail

_MENU_TOP = 13
_SCROLLBAR = 4
_SYMBOL = 11
_LESSON_LINES = 6
_LESSON_SECONDS = 7.0


def menu(screen: Screen, menu: Menu) -> None:
    title = font.wrap(screen.words, screen.right) or [""]
    font.centered(screen.image, screen.right // 2, 2, title[screen.cycle(len(title), LINE_SECONDS)])
    screen.draw.line((0, _MENU_TOP - 2, WIDTH, _MENU_TOP - 2), WHITE)
    screen.badge(y=-1)
    if not menu.entries:
        return
    left = 2 + (_SYMBOL + 2 if any(menu.symbols) else 0)
    right = WIDTH - 1 - _SCROLLBAR
    entries = [_entry(text, right - left - 1) for text in menu.entries]
    heights = [len(lines) * (font.LINE - 1) * scale + len(lines) + 2 for lines, scale in entries]
    room = HEIGHT - _MENU_TOP
    selected = min(max(menu.selected, 0), len(entries) - 1)

    # Scroll so that the entry after the chosen one shows too: it is where the next press leads.
    first = 0
    while first < selected and sum(heights[first : selected + 2]) > room:
        first += 1
    y = _MENU_TOP
    for index in range(first, len(entries)):
        lines, scale = entries[index]
        ink = BLACK if index == selected else WHITE
        if index == selected:
            screen.frame(0, y, right, y + heights[index] - 1, filled=True)
        if index < len(menu.symbols) and (symbol := menu.symbols[index]):
            screen.icon(symbol, 2, y + (heights[index] - _SYMBOL) // 2, _SYMBOL, ink)
        for number, line in enumerate(lines):
            x = left if scale == 1 else (left + right - font.width(line) * scale) // 2
            font.write(screen.image, x, y + 1 + scale + number * font.LINE, line, scale=scale, ink=ink)
        y += heights[index]
    if sum(heights) > room:
        top = _MENU_TOP + room * selected // len(entries)
        screen.draw.line((WIDTH - 1, _MENU_TOP, WIDTH - 1, HEIGHT), WHITE)
        screen.draw.rectangle((WIDTH - 3, top, WIDTH - 1, top + max(room // len(entries), 3)), WHITE)


def _entry(text: str, room: int) -> tuple[list[str], int]:
    """Its lines and their scale. A code to be typed is twice as large."""
    if text.replace(" ", "").isdigit() and 2 * font.width(text) <= room:
        return [text], 2
    return font.wrap(text, room) or [""], 1


def lesson(screen: Screen) -> None:
    """The layout and the pages of its text take turns. Text that stands before the heading is news, and comes first."""
    view = screen.view
    pages = font.pages(screen.words, screen.right, _LESSON_LINES)
    turn = screen.cycle(2 * len(pages), _LESSON_SECONDS)
    if turn % 2 == view.text.startswith(view.heading):
        shown = pages[turn // 2]
        for number, line in enumerate(shown):
            font.write(screen.image, 0, (HEIGHT - len(shown) * font.LINE) // 2 + 2 + number * font.LINE, line)
    else:
        if view.prompt and all(place.holder == "gap" for place in view.places):
            screen.icon(view.prompt[0], (WIDTH - 50) // 2, 0, 50)
        else:
            columns(screen, 0)
        font.centered(screen.image, screen.right // 2, CAPTION_TOP, view.heading)
    screen.badge()


def viewfinder(screen: Screen, thumbnail: Thumbnail) -> None:
    picture = Image.frombytes("L", (thumbnail.width, thumbnail.height), thumbnail.gray)
    picture = ImageOps.autocontrast(ImageOps.contain(picture, (WIDTH - 2, CAPTION_TOP - 4)), cutoff=2)
    left = (WIDTH - picture.width) // 2
    screen.image.paste(picture.convert("1"), (left, 1))
    screen.draw.rectangle((left - 1, 0, left + picture.width, picture.height + 1), None, WHITE)
    screen.text()
