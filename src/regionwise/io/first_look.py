"""What an input's path and header tell of it, for a new sample sheet."""

import os
import re
from pathlib import Path

from regionwise.io.locate import ending
from regionwise.io.metadata_columns import MASS
from regionwise.io.readers import reader_for
from regionwise.io.readers.h5ad import feature_names
from regionwise.io.sample_files import holds_counts, tag_words
from regionwise.io.text import open_table

_GENERIC = re.compile(
    r"outs|feature_expression|(binned|segmented)_outputs|experiment|tables?|square_\d+um|raw|counts|peaks|data",
    re.IGNORECASE,
)


def likely_name(path: Path) -> str:
    """The file's name, or its folder's where that is as plain as `outs` or `raw.csv`."""
    path = Path(os.path.abspath(path))  # noqa: PTH100 (a link keeps its own name)
    own = path.name.removesuffix(".zarr") if path.is_dir() else Path(path.name.removesuffix(".gz")).stem
    if holds_counts(path) and ending(path) not in (".gem", ".gef"):  # those keep the chip and the kind, as `A1.cellbin`
        own = "_".join(tag_words(path.name))
    names = [own, *(p.name for p in path.parents)]
    return next((name for name in names if name and not _GENERIC.fullmatch(name)), "sample")


def likely_modality(path: Path) -> str:
    """Features that are named by decimal numbers are m/z values."""
    if modality := reader_for(path).modality:
        return modality
    if path.is_dir():  # a SpatialData store
        return "st"
    names = feature_names(path) if ending(path) == ".h5ad" else open_table(path).header
    return "msi" if 2 * sum(bool(MASS.fullmatch(name)) for name in names) > len(names) else "st"
