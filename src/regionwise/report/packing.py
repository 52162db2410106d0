"""Arrays and tables packed for a page, which unpacks each only when it is needed. `blobs.js` is the other half."""

import base64
import hashlib
import io
import json
import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from PIL import Image

from regionwise.core.arrays import Array

DIGITS = 4  # that the page shows of any value
TEXT_BYTES = 5 / 4  # that a packed byte takes in the page
_LEAST_EXPONENT = -40

Reference = tuple[int, str, int]  # a blob's number, how to read it, and its length in bytes


class Pack:
    def __init__(self) -> None:
        self.blobs: list[str] = []

    @property
    def size(self) -> int:
        return sum(map(len, self.blobs))

    def digest(self, references: Iterable[Reference], *more: Any) -> str:
        """A short name for what these hold."""
        content = [self.blobs[number] for number, *_ in references], more
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]

    def whole(self, values: Array) -> Reference:
        """Numbers from 0 up, in as few bytes as the largest needs."""
        kind = np.min_scalar_type(int(values.max(initial=0))).str[1:]
        return self._planes(values.astype(f"<{kind}"), kind)

    def exact(self, values: Array) -> Reference:
        return self._planes(values.astype("<f4"), "f4")

    def rounded(self, values: Array) -> Reference:
        """Numbers from 0 up, to `DIGITS` digits, as an exponent and a mantissa. That takes half the room."""
        values = np.asarray(values, np.float64)
        exponent = np.floor(np.log10(np.maximum(values, 10.0**_LEAST_EXPONENT))).astype(np.int32) - DIGITS + 1
        mantissa = np.round(values / 10.0**exponent).clip(0).astype(np.int32)
        return self._planes(((exponent + 50) << 16 | mantissa).astype("<u4"), "rounded")

    def json(self, content: Any) -> Reference:
        return self._add(zlib.compress(json.dumps(content, separators=(",", ":")).encode(), 3), "json")

    def _planes(self, values: Array, kind: str) -> Reference:
        """Every value's first byte, then every second one: each plane has statistics of its own."""
        coder = zlib.compressobj(strategy=zlib.Z_RLE)
        planes = np.ascontiguousarray(values).reshape(-1, 1).view(np.uint8).T
        parts = [coder.compress(plane.tobytes()) + coder.flush(zlib.Z_BLOCK) for plane in planes]
        return self._add(b"".join([*parts, coder.flush()]), kind)

    def _add(self, packed: bytes, kind: str) -> Reference:
        self.blobs.append(_as_text(packed))
        return len(self.blobs) - 1, kind, len(packed)


def _as_text(data: bytes) -> str:
    """Ascii85 without its "<", which could end a script. It is 6% shorter than base64; the library's is too slow."""
    words = np.frombuffer(data + bytes(-len(data) % 4), "<u4")
    digits = np.empty((len(words), 5), np.uint8)
    for place in reversed(range(5)):
        words, digits[:, place] = np.divmod(words, np.uint32(85))
    return (digits + ord("!")).tobytes().replace(b"<", b"~").decode()


def image_address(picture: Image.Image, most_side: int = 16_000) -> str:
    """As WebP, which is a third the size of a figure's PNG."""
    picture = picture.convert("RGB")
    picture.thumbnail((most_side, most_side))
    picture.save(buffer := io.BytesIO(), "WEBP", quality=85, method=0)
    return "data:image/webp;base64," + base64.b64encode(buffer.getvalue()).decode()
