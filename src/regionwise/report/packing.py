"""Arrays and tables packed for a page, which unpacks each only when it is needed. `blobs.js` is the other half."""

import base64
import json
import zlib
from typing import Any

import numpy as np

from regionwise.arrays import Array

DIGITS = 4  # that the page shows of any value
_LEAST_EXPONENT = -40

Reference = tuple[int, str]  # a blob's number, and how to read it


class Pack:
    def __init__(self) -> None:
        self.blobs: list[str] = []

    @property
    def size(self) -> int:
        return sum(map(len, self.blobs))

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
        self.blobs.append(base64.b64encode(packed).decode())
        return len(self.blobs) - 1, kind
