"""Analyze 7.5 as MSI instruments write it: a header, a cube with m/z varying fastest, and the m/z axis."""

import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from anndata import AnnData

from regionwise.core.errors import InputError
from regionwise.core.limits import check_input_size
from regionwise.io.binning import binned
from regionwise.io.locate import ANALYZE_SUFFIXES, companion
from regionwise.io.readers import Request
from regionwise.io.spectra import SpectraFile
from regionwise.prepare.peaks import Spectrum

_NUMBER_TYPES = {2: "u1", 4: "i2", 8: "i4", 16: "f4", 64: "f8", 512: "u2"}
_HEADER_SIZES = (348, 384)


def read(path: Path, request: Request) -> AnnData:
    return binned(open_analyze(path), path, **request.options)


def open_analyze(path: Path) -> SpectraFile:
    header_file, cube, axis_file = (companion(path, suffix) for suffix in ANALYZE_SUFFIXES)
    header = header_file.read_bytes()
    # The header starts with its own size, which tells the byte order.
    orders = [
        order for order in "<>" if len(header) >= 72 and struct.unpack_from(f"{order}i", header)[0] in _HEADER_SIZES
    ]
    if not orders:
        raise InputError(f"{header_file} is not an Analyze 7.5 header")
    dimensions, channels, width, height, slices = struct.unpack_from(f"{orders[0]}5H", header, 40)
    (code,) = struct.unpack_from(f"{orders[0]}h", header, 70)
    if code not in _NUMBER_TYPES:
        raise InputError(f"{header_file} has the unknown number type {code}")
    check_input_size(width * height)
    dtype, mz = np.dtype(orders[0] + _NUMBER_TYPES[code]), np.fromfile(axis_file, f"{orders[0]}f4")
    if len(mz) % 2**16 != channels:  # the header's 16 bits overflow on long spectra
        raise InputError(f"{axis_file} has {len(mz)} m/z values, but the header gives {channels}")
    needed = width * height * len(mz) * dtype.itemsize
    if dimensions > 3 and slices > 1 and cube.stat().st_size > needed:
        raise InputError(f"{cube} holds {slices} z-slices; export each to its own file")
    if cube.stat().st_size != needed:
        raise InputError(f"{cube} is truncated or damaged: it has {cube.stat().st_size:,} bytes, not {needed:,}")

    def spectra(numbers: Iterable[int]) -> Iterator[Spectrum]:
        with cube.open("rb") as file:
            for number in numbers:
                file.seek(int(number) * len(mz) * dtype.itemsize)
                yield mz, np.fromfile(file, dtype, len(mz))

    return SpectraFile(np.column_stack(np.divmod(np.arange(width * height), width)[::-1]) + 1.0, True, spectra)
