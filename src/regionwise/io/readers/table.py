"""A table of counts or peak intensities, whose structure has to be guessed."""

import re
from itertools import takewhile
from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData
from pandas.api.types import is_string_dtype

from regionwise.core.arrays import Sparse
from regionwise.core.errors import InputError, examples
from regionwise.core.limits import check_input_size
from regionwise.io import positions
from regionwise.io.metadata_columns import find_metadata, is_named_as_metadata
from regionwise.io.notes import note
from regionwise.io.readers import Request
from regionwise.io.side_tables import read_spot_table
from regionwise.io.table_body import holds_text, read_body
from regionwise.io.text import SUMS, column_key, numbered, open_table

_ROW_NAMES = {"", "unnamed_0", "index"}
_FEATURE_COLUMNS = {"gene", "genes", "gene_id", "gene_name", "symbol", "gene_symbol", "feature", "mz", "m_z"}


def read(path: Path, request: Request) -> AnnData:
    """Spots x features, whichever way round the file has them. Columns that are not features go to `obs`."""
    # These tell the orientation when the ids have no known form.
    listed = read_spot_table(request.coordinates).iloc[:, 0] if request.coordinates else ()
    known_spots = {positions.bare_id(str(cell)) for cell in listed}
    table = open_table(path)
    if not table.preview:
        raise InputError(f"{path} has a header but no rows")
    keys = table.keys
    geometry = {name for pair in positions.axis_pairs(keys) for name in pair}
    if repeated := [key for key in geometry if keys.count(key) > 1]:
        raise InputError(f"{path} repeats the column {examples(repeated)}")
    numeric = [i for i, key in enumerate(keys) if key in geometry]
    leading = len(list(takewhile((_ROW_NAMES | _FEATURE_COLUMNS | set(positions.ID_COLUMNS)).__contains__, keys)))
    described_by = {i for i in range(len(keys)) if i in numeric or i < leading or holds_text(table, i)}
    # Spots in the header may have any names.
    described_by |= {
        i
        for i in find_metadata(table.header, table.preview if request.modality.whole_numbers else [], described_by)
        if positions.bare_id(table.header[i]) not in known_spots and not positions.is_spot_id(table.header[i])
    }
    text = sorted(described_by.difference(numeric))
    if len(text) + len(numeric) == len(keys):
        raise InputError(f"{path} has no column of numbers (its header reads {examples(table.header)})")
    names = [name for i, name in enumerate(table.header) if i not in described_by]
    spots_in_header = sum(positions.is_spot_id(n) or positions.bare_id(n) in known_spots for n in names)
    check_input_size(*((len(names), 0) if 2 * spots_in_header > len(names) else (0, len(names))))

    values, cells, coordinates = read_body(table, text, numeric)
    described = pd.DataFrame(cells, columns=np.array(numbered(keys))[text], dtype=str)
    described = described.loc[:, ~described.columns.duplicated()]
    row_keys = [column_key(cell) for cell in described.iloc[:, 0]] if text else []
    if not numeric and (2 * spots_in_header > len(names) or positions.axis_pairs(row_keys)):
        return _from_feature_rows(values, described, names, path)
    described[[keys[i] for i in numeric]] = coordinates
    return _assemble(values, described, pd.DataFrame({"name": names}), path, "columns")


def _from_feature_rows(values: Sparse, described: pd.DataFrame, spots: list[str], path: Path) -> AnnData:
    named = [key for key in described if described[key].tolist() != _row_numbers(described)]
    if not named:
        raise InputError(f"{path} has spots in its columns, but no column of gene names")
    features = pd.DataFrame({"name": described[named[0]]})
    if len(named) > 1:
        features["name"] = described[named[0]] + " " + described[named[1]]
    keys = [column_key(name) for name in features["name"]]
    geometry = {name for pair in positions.axis_pairs(keys) for name in pair} | set(positions.TISSUE_COLUMNS)
    is_feature = np.array([key not in geometry and not is_named_as_metadata(key) for key in keys])
    obs = pd.DataFrame({"spot": spots} | {keys[i]: values[i].toarray()[0] for i in np.flatnonzero(~is_feature)})
    return _assemble(values[is_feature].T.tocsr(), obs, features[is_feature], path, "rows")


def _row_numbers(frame: pd.DataFrame) -> list[str]:
    return [str(number + 1) for number in range(len(frame))]


def _assemble(values: Sparse, obs: pd.DataFrame, var: pd.DataFrame, path: Path, lines: str) -> AnnData:
    if (var["name"] == "").any():
        raise InputError(f"{path} has a column or row of values without a name")
    texts = [
        key for key in obs if is_string_dtype(obs[key].dtype) and (key in positions.ID_COLUMNS or _may_name_spots(key))
    ]
    named = [key for key in positions.ID_COLUMNS if key in texts]
    worded = [key for key in texts[:2] if not obs[key].str.isdigit().all() and obs[key].is_unique]
    axes = positions.coordinate_columns(list(obs))
    if id_column := next(iter(named + worded + ([] if axes else texts)), None):
        ids = obs.pop(id_column).tolist()
    elif axes:
        ids = [f"{x:.10g}x{y:.10g}" for x, y in obs[list(axes)].to_numpy()]
    else:
        raise InputError(f"{path} has neither spot ids nor x and y columns")
    obs = obs.drop(columns=[key for key in obs if key.startswith("column_") or key in _ROW_NAMES])
    if sums := [name for name in (ids[0], ids[-1], *var["name"].iloc[[0, -1]]) if column_key(name) in SUMS]:
        raise InputError(f"{path} has a row or column {sums[0]!r}, which would count as data; delete it")
    adata = AnnData(values, obs=obs.set_axis(np.arange(len(obs)).astype(str)))
    adata.obs_names = ids
    adata.var["symbol"] = var["name"].to_numpy()
    span = " to ".join(map(repr, dict.fromkeys(var["name"].iloc[[0, -1]])))
    note(adata, f"These {lines} were taken as features: {span} ({len(var):,} in all).")
    if metadata := [key for key in obs if key not in (axes or ())]:
        note(adata, f"These {lines} were taken as metadata: {examples(metadata, 50)}.")
    return adata


def _may_name_spots(key: str) -> bool:
    return not is_named_as_metadata(key) or bool(re.search("cell|spot|pixel|sample|id$|index$", key))
