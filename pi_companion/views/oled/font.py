"""A pixel font of our own, so that text needs no font file and is the same with every Pillow."""

import functools
import re
import unicodedata

from PIL import Image

LINE = 10
"""Pixels from one line to the next. Capitals are 7 high, with 2 below for tails and 2 above for accents."""
_ABOVE = 2
_HEIGHT = 11

# Rows run from the top of a capital. A digit stands for that many empty rows, and "*n" repeats a row.
_DRAWN = """
A .###. #...#*2 ##### #...#*3 | B ####. #...#*2 ####. #...#*2 ####. | C .###. #...# #....*3 #...# .###.
D ####. #...#*5 ####. | E #### #...*2 ###. #...*2 #### | F #### #...*2 ###. #...*3
G .###. #...# #.... #.### #...#*2 .#### | H #...#*3 ##### #...#*3 | I ### .#.*5 ### | J ...#*5 #..# .##.
K #...# #..#. #.#.. ##... #.#.. #..#. #...# | L #...*6 #### | M #...# ##.## #.#.#*2 #...#*3
N #...# ##..#*2 #.#.# #..##*2 #...# | O .###. #...#*5 .###. | P ####. #...#*2 ####. #....*3
Q .###. #...#*3 #.#.# #..#. .##.# | R ####. #...#*2 ####. #..#. #...#*2 | S .#### #....*2 .###. ....#*2 ####.
T ##### ..#..*6 | U #...#*6 .###. | V #...#*4 .#.#.*2 ..#.. | W #...#*3 #.#.#*2 ##.## #...#
X #...#*2 .#.#. ..#.. .#.#. #...#*2 | Y #...#*2 .#.#. ..#..*4 | Z ##### ....# ...#. ..#.. .#... #.... #####
a 2 .##. ...# .### #..# .### | b #...*2 ###. #..#*3 ###. | c 2 .### #...*3 .### | d ...#*2 .### #..#*3 .###
e 2 .##. #..# #### #... .### | f .## .#. ### .#.*4 | g 2 .### #..#*3 .### ...# .##. | h #...*2 ###. #..#*4
i # . #*5 | j .# .. .#*6 #. | k #...*2 #..# #.#. ##.. #.#. #..# | l #.*6 .# | m 2 ####. #.#.#*4 | n 2 ###. #..#*4
o 2 .##. #..#*3 .##. | p 2 ###. #..#*3 ###. #...*2 | q 2 .### #..#*3 .### ...#*2 | r 2 #.# ##. #..*3
s 2 .### #... .##. ...# ###. | t .#.*2 ### .#.*3 ..# | u 2 #..#*4 .### | v 2 #...#*2 .#.#.*2 ..#..
w 2 #...# #.#.#*3 .#.#. | x 2 #...# .#.#. ..#.. .#.#. #...# | y 2 #..#*4 .### ...# .##. | z 2 #### ...# .##. #... ####
0 .###. #...#*5 .###. | 1 .#. ##. .#.*4 ### | 2 .###. #...# ....# ...#. ..#.. .#... #####
3 .###. #...# ....# ..##. ....# #...# .###. | 4 ...#. ..##. .#.#. #..#. ##### ...#.*2
5 ##### #.... ####. ....#*2 #...# .###. | 6 .###. #....*2 ####. #...#*2 .###. | 7 ##### ....# ...#.*2 ..#..*3
8 .###. #...#*2 .###. #...#*2 .###. | 9 .###. #...#*2 .#### ....#*2 .###.
. 6 # | , 6 .#*2 #. | : 2 # 3 # | ; 2 .# 3 .# #. | ! #*5 . # | ? .###. #...# ....# ...#. ..#.. ..... ..#..
' #*2 | " #.#*2 | - 3 ### | + 1 ..#..*2 ##### ..#..*2 | = 2 #### 1 #### | _ 7 #### | / ..#*2 .#.*3 #..*2
( .# #.*6 .# | ) #. .#*6 #. | [ ## #.*6 ## | ] ## .#*6 ## | < 1 ..# .#. #.. .#. ..# | > 1 #.. .#. ..# .#. #..
& .##.. #..#. #.#.. .#... #.#.# #..#. .##.# | % ##..# ##.#. ...#. ..#.. .#... .#.## #..## | * 1 #.# .#. #.#
# 1 .#.#. ##### .#.#. ##### .#.#. | @ .###. #...# #.### #.#.# #.### #.... .###.
ß .##. #..#*2 #.#. #..#*2 #.#. | œ 2 .##.##. #..#..# #..#### #..#... .##.### | æ 2 .##.##. ...#..# .###### #..#... .##.###
Œ .###### #..#...*2 #..###. #..#...*2 .###### | Æ .###### #..#...*2 ######. #..#...*2 #..####
« 2 ..#.# .#.#. #.#.. .#.#. ..#.# | » 2 #.#.. .#.#. ..#.# .#.#. #.#.. | … 6 #.#.# | ✓ 1 ......# .....## #...##. ##.##.. .###... ..#....
"""  # noqa: E501
_SAME = str.maketrans("\u2018\u2019\u201c\u201d\u201e\u2013\u2014\u2212\u00a0\u202f", '\'\'"""---  ')
_ACCENTS = {
    "\u0300": ("#..", ".#."),
    "\u0301": ("..#", ".#."),
    "\u0302": (".#.", "#.#"),
    "\u0308": ("#.#", "..."),
}
_CEDILLA = "\u0327"


def bitmap(rows: list[str]) -> Image.Image:
    """A picture from rows of "#" and "."."""
    width = max(map(len, rows))
    pixels = bytes(255 * (pixel == "#") for row in rows for pixel in row.ljust(width))
    return Image.frombytes("L", (width, len(rows)), pixels).convert("1")


def _rows(words: list[str]) -> list[str]:
    rows = [""] * _ABOVE
    for word in words:
        row, _, times = word.partition("*")
        rows += [""] * int(word) if word.isdigit() else [row] * int(times or 1)
    return rows + [""] * (_HEIGHT - len(rows))


_GLYPHS = {words[0]: _rows(words[1:]) for entry in _DRAWN.replace("\n", "|").split("|") if (words := entry.split())} | {
    " ": [".."] * _HEIGHT
}


def _parts(letter: str) -> tuple[str, str]:
    """The bare letter, and its accents."""
    parts = unicodedata.normalize("NFD", letter.translate(_SAME))
    return parts[0], parts[1:]


def can_draw(letter: str) -> bool:
    base, marks = _parts(letter)
    return base in _GLYPHS and all(mark in _ACCENTS or mark == _CEDILLA for mark in marks)


@functools.lru_cache(maxsize=256)
def _glyph(letter: str) -> Image.Image:
    base, marks = _parts(letter)
    rows = list(_GLYPHS.get(base, _GLYPHS["?"]))
    if marks and base == "i":
        rows = _rows(["2", ".#.*5"])
    width = max(map(len, rows))
    for mark in marks:
        if mark == _CEDILLA:
            rows[-2:] = "..#", ".#"
        elif mark in _ACCENTS:
            top = 0 if base.isupper() else _ABOVE - (mark != "\u0308")
            accent = ("#..#", "") if mark == "\u0308" and width == 4 else _ACCENTS[mark]
            rows[top : top + 2] = (row.rjust(len(row) + (width - len(row) + 1) // 2) for row in accent)
    return bitmap(rows)


def width(text: str) -> int:
    return max(sum(_glyph(letter).width + 1 for letter in unicodedata.normalize("NFC", text)) - 1, 0)


def write(image: Image.Image, x: int, y: int, text: str, *, scale: int = 1, ink: int = 255) -> None:
    """`y` is the top of a capital."""
    for letter in unicodedata.normalize("NFC", text):
        glyph = _glyph(letter)
        if scale > 1:
            glyph = glyph.resize((glyph.width * scale, glyph.height * scale), Image.Resampling.NEAREST)
        # Large letters are smeared by a pixel, which joins their corners.
        for dx, dy in ((0, 0), (1, 0), (0, 1), (1, 1)) if scale > 2 else ((0, 0),):
            image.paste(ink, (x + dx, y + dy - _ABOVE * scale), glyph)
        x += glyph.width + scale


def centered(image: Image.Image, middle: int, y: int, text: str, *, scale: int = 1, ink: int = 255) -> None:
    write(image, middle - width(text) * scale // 2, y, text, scale=scale, ink=ink)


def wrap(text: str, room: int) -> list[str]:
    """Break at spaces, and inside a word only if it is wider than a line. No-break spaces hold."""
    lines: list[str] = []
    for paragraph in text.splitlines():
        line = ""
        for word in filter(None, paragraph.split(" ")):
            if line and width(f"{line} {word}") <= room:
                line += f" {word}"
                continue
            if line:
                lines.append(line)
            line = word
            while len(line) > 1 and width(line) > room:
                cut = 1
                while width(line[: cut + 1]) <= room:
                    cut += 1
                cut = max(line.rfind(joint, 1, cut) + 1 for joint in "-.:/") or cut
                lines.append(line[:cut])
                line = line[cut:]
        if line:
            lines.append(line)
    return lines


@functools.lru_cache(maxsize=16)
def pages(text: str, room: int, fit: int) -> list[list[str]]:
    """Pages of at most `fit` lines, which end with a sentence wherever they can. There is always one."""
    passages: list[str] = []
    for sentence in re.split(r"(?<=[.!?]) +(?=\D)|\n", text):
        if passages and len(wrap(f"{passages[-1]} {sentence}", room)) <= fit:
            passages[-1] += f" {sentence}"
        else:
            passages.append(sentence)
    evened = [_even(passage, room) for passage in passages]
    return [lines[first : first + fit] for lines in evened for first in range(0, len(lines), fit)] or [[]]


def _even(text: str, room: int) -> list[str]:
    """Narrow the lines as long as that adds none, so that no word is left alone on the last."""
    lines = wrap(text, room)
    longest = max(map(width, text.split(" ")))
    while len(lines) > 1 and room - 8 >= longest and len(narrower := wrap(text, room - 8)) == len(lines):
        lines, room = narrower, room - 8
    return lines
