"""A small writer of imzML, for simulated images."""

import uuid
import zlib
from collections.abc import Iterable
from pathlib import Path

from regionwise.core.arrays import Array
from regionwise.io.readers.imzml import NUMBER_TYPES


def _term(accession: str, name: str, value: object = "") -> str:
    return f'<cvParam cvRef="{accession.partition(":")[0]}" accession="{accession}" name="{name}" value="{value}"/>'


def write_imzml(
    path: Path, pixels: Array, spectra: Iterable[tuple[Array, Array]], *, compress: bool = False, profile: bool = False
) -> None:
    """Write a processed-mode pair of files. The arrays keep their number types."""
    identity = uuid.uuid5(uuid.NAMESPACE_URL, path.name)
    entries, types = [], {}
    with path.with_suffix(".ibd").open("wb") as ibd:
        ibd.write(identity.bytes)
        for index, ((x, y), arrays) in enumerate(zip(pixels, spectra, strict=True)):
            described = ""
            for group, array in zip(("mzArray", "intensityArray"), arrays, strict=True):
                types[group], stored = array.dtype, zlib.compress(array.tobytes()) if compress else array.tobytes()
                described += (
                    f'<binaryDataArray encodedLength="0"><referenceableParamGroupRef ref="{group}"/>'
                    + _term("IMS:1000102", "external offset", ibd.tell())
                    + _term("IMS:1000103", "external array length", len(array))
                    + _term("IMS:1000104", "external encoded length", ibd.write(stored))
                    + "<binary/></binaryDataArray>"
                )
            position = _term("IMS:1000050", "position x", x) + _term("IMS:1000051", "position y", y)
            entries.append(
                f'<spectrum id="spectrum={index}" index="{index}" defaultArrayLength="0">'
                f'<scanList count="1"><scan>{position}</scan></scanList>'
                f'<binaryDataArrayList count="2">{described}</binaryDataArrayList></spectrum>\n'
            )
    content = (
        (_term("MS:1000128", "profile spectrum") if profile else _term("MS:1000127", "centroid spectrum"))
        + _term("IMS:1000031", "processed")
        + _term("IMS:1000080", "universally unique identifier", identity)
    )
    groups = "".join(
        f'<referenceableParamGroup id="{group}">{_term(*kind)}'
        + next(_term(key, name) for key, (name, dtype) in NUMBER_TYPES.items() if dtype == types[group])
        + (_term("MS:1000574", "zlib compression") if compress else _term("MS:1000576", "no compression"))
        + "</referenceableParamGroup>"
        for group, kind in {
            "mzArray": ("MS:1000514", "m/z array"),
            "intensityArray": ("MS:1000515", "intensity array"),
        }.items()
    )
    size = _term("IMS:1000042", "max count of pixels x", pixels[:, 0].max())
    size += _term("IMS:1000043", "max count of pixels y", pixels[:, 1].max())
    path.write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n<mzML xmlns="http://psi.hupo.org/ms/mzml" version="1.1">\n'
        f"<fileDescription><fileContent>{content}</fileContent></fileDescription>\n"
        f'<referenceableParamGroupList count="2">{groups}</referenceableParamGroupList>\n'
        f'<scanSettingsList count="1"><scanSettings id="scan">{size}</scanSettings></scanSettingsList>\n'
        '<instrumentConfigurationList count="1"><instrumentConfiguration id="none"/></instrumentConfigurationList>\n'
        f'<run id="simulated"><spectrumList count="{len(entries)}">\n{"".join(entries)}</spectrumList></run></mzML>\n',
        encoding="utf-8",
    )
