"""Which features of several samples are the same, one to one.

Each sample's table has `gene_id`, `symbol`, and `kept` for those that passed its own quality control. A match is
a row of positions, one for each sample, with -1 where a sample lacks the feature.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial import KDTree

from regionwise.core.arrays import Array
from regionwise.genes import Genes, unversioned

_MAX_GAP = 0.05  # Da
_MIN_TOLERANCE = 10e-6


def match_genes(tables: Sequence[pd.DataFrame]) -> Array:
    """By id, or by current symbol where the samples' ids are of different kinds. A repeated name cannot be matched."""
    by_id = _by_name([table["gene_id"].map(unversioned) for table in tables])
    by_symbol = _by_name(_current_symbols(tables))
    shared_ids, shared_symbols = ((matches >= 0).all(axis=1).sum() for matches in (by_id, by_symbol))
    have_ids = all((table["gene_id"] != table["symbol"]).any() for table in tables)
    return by_id if (2 if have_ids else 1) * shared_ids > shared_symbols else by_symbol


def _current_symbols(tables: Sequence[pd.DataFrame]) -> list[pd.Series]:
    """An unknown gene keeps its own symbol. So does a former gene that some table lists beside its successor."""
    own = [table["symbol"].str.replace(".", "-") for table in tables]  # R turns hyphens into dots
    current = [pd.Series(Genes(table).current, table.index, object) for table in tables]
    kept = {name for names, known in zip(own, current, strict=True) for name in names[known.isna()]}
    return [known.where(~names.isin(kept), names) for names, known in zip(own, current, strict=True)]


def _by_name(names: Sequence[pd.Series]) -> Array:
    indexes = [pd.Index(column) for column in names]
    repeated = {name for index in indexes for name in index[index.duplicated()]}
    everything = pd.Index(pd.unique(np.concatenate(indexes))).difference(repeated, sort=False)
    places = (pd.Series(np.arange(len(index)), index)[~index.duplicated()] for index in indexes)
    return np.column_stack([place.reindex(everything, fill_value=-1) for place in places])


def match_ions(tables: Sequence[pd.DataFrame]) -> Array:
    """Ions that are each other's nearest, and no further apart than such pairs usually are."""
    masses = [pd.to_numeric(table["symbol"], errors="coerce").to_numpy(np.float64) for table in tables]
    if not all(np.isfinite(mz).all() for mz in masses):
        return match_genes(tables)
    kept = [np.flatnonzero(table["kept"]) for table in tables]
    known, matches = masses[0][kept[0]], np.full((len(kept[0]), len(tables)), -1)
    matches[:, 0], tolerances = kept[0], [_MIN_TOLERANCE]
    for sample in range(1, len(tables)):
        ours, theirs = _mutually_nearest(known, masses[sample][kept[sample]])
        errors = np.log(masses[sample][kept[sample][theirs]] / known[ours])
        offset = np.median(errors) if len(errors) >= 5 else 0  # a difference in calibration
        spread = stats.median_abs_deviation(errors, scale="normal") if len(errors) else 0
        masses[sample] = masses[sample] / np.exp(offset)
        tolerances.append(max(5 * spread, _MIN_TOLERANCE))
        ours, theirs = _mutually_nearest(known, masses[sample][kept[sample]], tolerances[-1])
        matches[ours, sample] = kept[sample][theirs]
        new = np.delete(kept[sample], theirs)
        rows = np.where(np.arange(len(tables)) == sample, new[:, None], -1)
        known, matches = np.append(known, masses[sample][new]), np.vstack([matches, rows])
    for sample, table in enumerate(tables):  # an ion may be among those that a sample dropped as rare
        lacking, rare = np.flatnonzero(matches[:, sample] < 0), np.flatnonzero(~table["kept"])
        ours, theirs = _mutually_nearest(known[lacking], masses[sample][rare], max(tolerances))
        matches[lacking[ours], sample] = rare[theirs]
    return matches[np.argsort(known, kind="stable")]


def _mutually_nearest(first: Array, second: Array, tolerance: float = np.inf) -> tuple[Array, Array]:
    if not (len(first) and len(second)):
        return np.zeros(0, int), np.zeros(0, int)
    gaps, nearest = KDTree(second[:, None]).query(first[:, None])
    is_mutual = KDTree(first[:, None]).query(second[nearest, None])[1] == np.arange(len(first))
    paired = np.flatnonzero(is_mutual & (gaps <= np.minimum(tolerance * first, _MAX_GAP)))
    return paired, nearest[paired]
