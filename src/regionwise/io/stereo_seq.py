"""What Stereo-seq's formats share: the chip's pitch, and summing nanoballs into bins or cells as they are read."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise.core.arrays import Array, Sparse
from regionwise.core.errors import InputError
from regionwise.core.keys import Key
from regionwise.core.limits import check_input_size
from regionwise.io.notes import note, record_reading

WIDTH = 2**31  # of a row of bins, in their keys
_USUAL_BIN, _USUAL_PITCH = 50, 500
# Nanometres between nanoballs, by the start of the chip's serial number, as STOmics' own tools list them.
_CHIPS = {
    500: ("A", "B", "C", "D", "Y", "FP2", "SS2"),
    600: ("FP1", "SS1"),
    700: ("E1", "G1", "DP40"),
    715: ("U", "V", "W", "X", "V3", "K2", "S2", "F3", "P1", "DP84", "SS84"),
    800: ("F1", "V1"),
    850: ("DP8",),
    900: ("CL1", "N1", "S1"),
}
_SERIAL_NUMBER = re.compile(r"(?<![A-Za-z\d])(?!GS[ME])([A-Z]\d{5}[A-Z]\d|[A-Z]{1,2}\d{9}|[A-Z]{1,2}\d{6,}[BT][LR])")


def chip_pitch(adata: AnnData, chip: str, path: Path) -> float:
    """In micrometres, from the serial number that the file states, or else from one in its name."""
    pitches = {prefix: pitch for pitch, prefixes in _CHIPS.items() for prefix in prefixes}
    for serial in (chip.upper(), *_SERIAL_NUMBER.findall(path.name)):
        if prefixes := [prefix for prefix in pitches if re.match(rf"{prefix}\d", serial)]:
            return pitches[max(prefixes, key=len)] / 1000
    note(adata, f"The file names no known chip, so its nanoballs were taken to be {_USUAL_PITCH} nm apart.")
    return _USUAL_PITCH / 1000


def asked_bin_size(bin_size: int | str = "auto") -> int | None:
    """None leaves the choice to the file: its cells if it has any, and otherwise bins of 50."""
    if bin_size == "auto":
        return None
    if isinstance(bin_size, str) or bin_size < 1 or bin_size % 1:
        raise InputError(f"bin_size is {bin_size!r}, but must be 'auto' or a whole number above 0")
    return int(bin_size)


@dataclass
class Sums:
    """Counts by location and gene, added a chunk at a time. A location is known by a whole number."""

    keys: pd.Index = field(default_factory=lambda: pd.Index([], dtype=np.int64))
    parts: list[sparse.coo_matrix] = field(default_factory=list)

    def add(self, keys: Array, genes: Array, counts: Array) -> None:
        if not len(keys):
            return
        self.keys = self.keys.union(pd.unique(keys), sort=False)
        places = self.keys.get_indexer(keys).astype(np.int32), genes.astype(np.int32)
        self.parts.append(sparse.csr_matrix((counts.astype(np.float32), places)).tocoo())
        check_input_size(len(self.keys), self.parts[-1].shape[1], sum(part.nnz for part in self.parts))

    def matrix(self, columns: Array) -> tuple[Sparse, Array]:
        """The sums, with gene i in `columns[i]`, and the rows' keys in ascending order."""
        values, rows, genes = (
            np.concatenate([getattr(part, name) for part in self.parts]) for name in ("data", "row", "col")
        )
        places = np.argsort(self.keys.argsort()).astype(np.int32)[rows], columns.astype(np.int32)[genes]
        return sparse.csr_matrix((values, places), shape=(len(self.keys), len(columns))), np.sort(self.keys)


class Bins:
    """Square bins, made of nanoballs or of the file's own bins."""

    def __init__(self, asked: int | None, own_size: int) -> None:
        self._asked, self._own, self._step, self._sums = asked or _USUAL_BIN, own_size, 0, Sums()
        self._side = max(round(self._asked / own_size), 1) * own_size

    def add(self, x: Array, y: Array, genes: Array, counts: Array) -> None:
        # A file that is binned already may count in nanoballs or in its own bins.
        self._step = self._step or (self._own if np.ptp(x % self._own) or np.ptp(y % self._own) else 1)
        self._sums.add(y * self._step // self._side * WIDTH + x * self._step // self._side, genes, counts)

    def finish(self, columns: Array) -> AnnData:
        (matrix, keys), side = self._sums.matrix(columns), self._side
        corners = side * np.column_stack(np.divmod(keys, WIDTH)[::-1])
        adata = AnnData(matrix, obsm={Key.spatial: corners + (side - 1) / 2})
        adata.obs_names = [f"{x}x{y}" for x, y in corners.tolist()]
        record_reading(adata, bin_size=side)
        if side != self._asked:
            note(adata, f"The file has bins of {self._own} already, so bins of {side} were made, not of {self._asked}.")
        return adata
