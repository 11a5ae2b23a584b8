"""Decoding a large PNG a strip at a time. Libraries hold all of it, which a Pi Zero has no room for."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import cv2
import numpy as np

from pi_companion.vision.reader import Image

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_CHANNELS = {2: [2, 1, 0], 6: [2, 1, 0, 3]}
"""A color type -> where OpenCV puts each of its channels."""
_READ_BYTES = 1 << 18


class PngStrips:
    """Raises ValueError for a damaged file."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            header = struct.unpack(">16xIIBB2xB", file.read(29))
        self._width, self._height, self._bits, self._color_type, interlaced = header
        self.possible = self._color_type in _CHANNELS and not interlaced
        self.exif = b""
        """Known after the last strip, since it may follow the pixels."""

    def strips(self, rows: int) -> Iterator[Image]:
        order = _CHANNELS[self._color_type]
        stride = 1 + self._width * len(order) * self._bits // 8
        above, waiting, left = bytes(stride), bytearray(), self._height
        for data in self._inflated():
            waiting += data
            while left and len(waiting) >= (count := min(rows, left)) * stride:
                # A row is stored as its difference from the one above, so each strip begins with that one, plain.
                strip = self._decode(above + waiting[: count * stride], count + 1)
                above = b"\0" + strip[-1][:, order].astype(f">u{self._bits // 8}").tobytes()
                del waiting[: count * stride]
                left -= count
                yield (strip[1:, :, :3] >> (self._bits - 8)).astype(np.uint8)
        if left:
            raise ValueError("the pixels end early")

    def _decode(self, rows: bytes, count: int) -> Image:
        stride = len(rows) // count
        if max(rows[::stride]) > 4:
            raise ValueError("unknown row filter")
        header = struct.pack(">IIBB3x", self._width, count, self._bits, self._color_type)
        chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows, 0), b"IEND")
        png = _SIGNATURE + b"".join((len(c) - 4).to_bytes(4) + c + zlib.crc32(c).to_bytes(4) for c in chunks)
        return cast(Image, cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED))

    def _inflated(self) -> Iterator[bytes]:
        inflater = zlib.decompressobj()
        try:
            for data in self._deflated():
                while not inflater.eof and (inflated := inflater.decompress(data, _READ_BYTES)):
                    yield inflated
                    data = inflater.unconsumed_tail
        except zlib.error as error:
            raise ValueError(str(error)) from None

    def _deflated(self) -> Iterator[bytes]:
        with self._path.open("rb") as file:
            file.seek(len(_SIGNATURE))
            while len(head := file.read(8)) == 8:
                length, kind = struct.unpack(">I4s", head)
                end = file.tell() + length
                if kind == b"eXIf":
                    self.exif = file.read(min(length, _READ_BYTES))
                while kind == b"IDAT" and (data := file.read(min(end - file.tell(), _READ_BYTES))):
                    yield data
                file.seek(end + 4)  # past the checksum: the deflated stream has its own
