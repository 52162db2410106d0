"""A streaming reader of imzML 1.1. Terms are known by accession, since writers misspell their names."""

import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple
from xml.etree import ElementTree

import numpy as np
from anndata import AnnData

from regionwise.core.arrays import Array
from regionwise.core.errors import InputError
from regionwise.core.limits import check_input_size
from regionwise.io.binning import binned
from regionwise.io.locate import companion
from regionwise.io.readers import Request
from regionwise.io.spectra import SpectraFile
from regionwise.prepare.peaks import Spectrum

NUMBER_TYPES = {
    "MS:1000520": ("16-bit float", "<f2"),
    "MS:1000521": ("32-bit float", "<f4"),
    "MS:1000523": ("64-bit float", "<f8"),
    "MS:1000519": ("32-bit integer", "<i4"),
    "MS:1000522": ("64-bit integer", "<i8"),
    "IMS:1100000": ("8-bit integer", "<i1"),
    "IMS:1100001": ("16-bit integer", "<i2"),
    "IMS:1000141": ("32-bit integer", "<i4"),
    "IMS:1000142": ("64-bit integer", "<i8"),
}
_MZ, _INTENSITY = "MS:1000514", "MS:1000515"
# Arrays of drift times, mobilities and inverse reduced mobilities: plain, mean, raw and deconvoluted.
_MOBILITY = {f"MS:100{number}" for number in (2477, 2816, 2893, 3006, 3007, 3008, 3153, 3154, 3155, 3156)}
_PROFILE, _CENTROID = "MS:1000128", "MS:1000127"
_POLARITIES = {"MS:1000130": "positive", "MS:1000129": "negative"}
_UNCOMPRESSED, _ZLIB = "MS:1000576", "MS:1000574"
_X, _Y, _Z, _UUID = "IMS:1000050", "IMS:1000051", "IMS:1000052", "IMS:1000080"
_PIXEL_SIDES = ("IMS:1000046", "IMS:1000047")
_MICRONS = {None: 1, "UO:0000016": 1e3, "UO:0000017": 1, "UO:0000018": 1e-3}
_OFFSET, _LENGTH, _ENCODED_LENGTH = "IMS:1000102", "IMS:1000103", "IMS:1000104"

Terms = dict[str, dict[str, str]]


class _Stored(NamedTuple):
    offset: int
    length: int
    size: int
    dtypes: tuple[str, ...]  # by accession, then by name where the two disagree
    is_compressed: bool


def read(path: Path, request: Request) -> AnnData:
    return binned(open_imzml(path), path, **request.options)


def open_imzml(path: Path) -> SpectraFile:
    """Index the XML, and check it against the `.ibd`, before any spectrum is read."""
    ibd = companion(path, ".ibd")
    try:
        content, positions, arrays = _index(path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(f"{path} is damaged or is not imzML: {error}") from None
    except KeyError as error:
        raise InputError(f"{path} lacks the term or parameter group {error}") from None
    if not positions:
        raise InputError(f"{path} holds no spectrum")
    if len(slices := {z for _, _, z in positions}) > 1:
        raise InputError(f"{path} holds {len(slices)} z-slices; export each to its own file")
    if any(stored.offset < 0 for pair in arrays for stored in pair):
        arrays = list(zip(*map(_unwrapped, zip(*arrays, strict=True)), strict=True))
    if any(stored.offset < 0 for pair in arrays for stored in pair):
        raise InputError(f"{path}: an array has a negative offset")
    needed = max(stored.offset + stored.size for pair in arrays for stored in pair)
    if ibd.stat().st_size < needed:
        raise InputError(f"{ibd} is truncated: it has {ibd.stat().st_size:,} bytes, and the spectra need {needed:,}")
    _check_identity(ibd, content.get(_UUID, {}).get("value", ""))

    def spectra(numbers: Iterable[int]) -> Iterator[Spectrum]:
        with ibd.open("rb") as file:
            axis_at, axis = None, np.empty(0)
            for mz, intensity in map(arrays.__getitem__, numbers):
                if mz != axis_at:  # continuous files share one axis
                    axis_at, axis = mz, _read(file, mz)
                yield axis, _read(file, intensity)

    polarities = [name for term, name in _POLARITIES.items() if term in content]
    return SpectraFile(
        np.array(positions)[:, :2],
        _PROFILE in content and _CENTROID not in content,
        spectra,
        has_one_axis=len({mz for mz, _ in arrays}) == 1,
        has_mobility=not _MOBILITY.isdisjoint(content),
        pixel_size=_pixel_size(content),
        polarity=polarities[0] if len(polarities) == 1 else None,
    )


def _pixel_size(content: Terms) -> float | None:
    """Only of square pixels, with both sides given: an older vocabulary used the first term alone, for an area."""
    sides = [content.get(term, {}) for term in _PIXEL_SIDES]
    try:
        across, down = (float(side["value"]) * _MICRONS[side.get("unitAccession")] for side in sides)
    except (KeyError, ValueError):
        return None
    is_placeholder = across == 1 and "unitAccession" not in sides[0]
    return across if across == down > 0 and not is_placeholder else None


def _unwrapped(arrays: tuple[_Stored, ...]) -> list[_Stored]:
    """Some writers keep offsets in 32 signed bits, which turn negative at 2 GiB."""
    offsets = np.unwrap([stored.offset for stored in arrays], period=2**32)
    return [stored._replace(offset=int(offset)) for stored, offset in zip(arrays, offsets, strict=True)]


def _index(path: Path) -> tuple[Terms, list[tuple[float, float, float]], list[tuple[_Stored, _Stored]]]:
    groups: dict[str, Terms] = {}
    content: Terms = {}
    positions: list[tuple[float, float, float]] = []
    arrays = []
    for event, element in ElementTree.iterparse(path, events=("start", "end")):
        tag = element.tag.rpartition("}")[2]
        if event == "start":
            if tag == "spectrumList":
                check_input_size(int(element.get("count") or 0))
        elif tag == "referenceableParamGroup":
            groups[element.attrib["id"]] = _terms(element, groups)
        elif tag == "fileContent":
            content = _terms(element, groups)
        elif tag == "scanSettings":
            content |= {key: term for key, term in _terms(element, groups).items() if key in _PIXEL_SIDES}
        elif tag == "spectrum":
            terms = _terms(element, groups)
            if not positions and (_PROFILE in terms or _CENTROID in terms):
                # The spectrum's own word outranks the file's, which converters leave unchanged.
                content = {key: term for key, term in content.items() if key not in (_PROFILE, _CENTROID)} | terms
            positions.append(
                (float(terms[_X]["value"]), float(terms[_Y]["value"]), float(terms.get(_Z, {}).get("value", 1)))
            )
            described = [_terms(array, groups) for array in element.iterfind(".//{*}binaryDataArray")]
            content |= {kind: terms[kind] for kind in (_MOBILITY | _POLARITIES.keys()) & terms.keys()}
            by_kind = {kind: array for array in described for kind in (_MZ, _INTENSITY) if kind in array}
            mz, intensity = _stored(by_kind[_MZ]), _stored(by_kind[_INTENSITY])
            if mz.length != intensity.length:
                raise InputError(
                    f"spectrum {len(positions)} has {mz.length} m/z values but {intensity.length} intensities"
                )
            arrays.append((mz, intensity))
            element.clear()
    return content, positions, arrays


def _terms(element: ElementTree.Element, groups: dict[str, Terms]) -> Terms:
    terms: Terms = {}
    for child in element.iter():
        if "accession" in child.attrib:
            terms[child.attrib["accession"]] = child.attrib
        elif child.tag.endswith("referenceableParamGroupRef"):
            terms |= groups.get(child.attrib["ref"], {})
    return terms


def _stored(terms: Terms) -> _Stored:
    for key, term in terms.items():
        if key not in (_UNCOMPRESSED, _ZLIB) and "compression" in term.get("name", "").lower():
            raise InputError(f"the compression {term['name']!r} is unknown; export with zlib or with none")
    types = {NUMBER_TYPES[key][1] for key in terms if key in NUMBER_TYPES}
    if len(types) != 1:
        raise InputError("an array does not have exactly one known number type")
    names = {term.get("name") for key, term in terms.items() if key in NUMBER_TYPES}
    dtypes = (*types, *(dtype for name, dtype in NUMBER_TYPES.values() if name in names and dtype not in types))
    length = int(terms[_LENGTH]["value"])
    plain = [length * np.dtype(dtype).itemsize for dtype in dtypes]
    size = int(terms[_ENCODED_LENGTH]["value"]) if _ENCODED_LENGTH in terms or _ZLIB in terms else plain[-1]
    if _ZLIB not in terms and size not in plain:
        raise InputError(
            f"an array of {length} values takes {size} bytes, not {plain[0]}: its type or compression is unknown"
        )
    if min(length, size) < 0:
        raise InputError("an array has a negative length")
    return _Stored(int(terms[_OFFSET]["value"]), length, size, dtypes, _ZLIB in terms)


def _check_identity(ibd: Path, declared: str) -> None:
    with ibd.open("rb") as file:
        found = file.read(16)
    digits = re.sub("[^0-9a-f]", "", declared.lower())
    # Writers disagree on the byte order within a UUID.
    if len(digits) == 32 and sorted(bytes.fromhex(digits)) != sorted(found):
        raise InputError(f"{ibd} belongs to another imzML file: their identifiers differ")


def _read(file: BinaryIO, stored: _Stored) -> Array:
    file.seek(stored.offset)
    data = file.read(stored.size)
    by_size = {stored.length * np.dtype(dtype).itemsize: dtype for dtype in reversed(stored.dtypes)}
    try:
        data = zlib.decompressobj().decompress(data, max(by_size) + 1) if stored.is_compressed and data else data
    except zlib.error as error:
        raise InputError(f"{file.name} is damaged at byte {stored.offset:,}: {error}") from None
    if len(data) not in by_size:
        raise InputError(
            f"{file.name} is damaged at byte {stored.offset:,}: the array is not {stored.length} values long"
        )
    return np.frombuffer(data, by_size[len(data)])
