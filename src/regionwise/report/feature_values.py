"""Every feature's values for the page's map, as far as there is room, the most telling first.

Measured values are packed sparsely. Denoised ones are worked out in the page from the count model; where there is no
model, or it is too large, they are packed one by one.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise.analyses.findings import Findings
from regionwise.analyses.shown import markers_in_turn
from regionwise.api.imputation import denoised
from regionwise.core.arrays import Array, Sparse, binned, blocks, columns_of, detections, totals
from regionwise.core.metadata import recorded
from regionwise.core.modality import Modality
from regionwise.denoise.counts.model import FLOOR, CountModel
from regionwise.report.feature_names import all_features
from regionwise.report.packing import TEXT_BYTES, Pack, Reference
from regionwise.report.places import Places
from regionwise.stored.dropped import dropped_values
from regionwise.stored.model import has_denoised
from regionwise.stored.sample import look_up, modality_of, modelled_values

_BLOCK_VALUES = 100_000
_MOST_FACTORS = 2_500_000
_DENOISED_SHARE = {"st": 0.4, "msi": 0.55}  # of the room
_ROUNDED_BYTES = 2.0


@dataclass(frozen=True)
class _Measured:
    """The kept features, and after them those that quality control dropped."""

    parts: list[Sparse]
    modality: Modality

    def costs(self, n_places: int) -> Array:
        """Bytes of the page, from the entropy of geometric gaps and counts."""
        seen = np.concatenate([detections(part) for part in self.parts]).clip(1, n_places)
        sums = np.concatenate([totals(part, axis=0) for part in self.parts])
        bits = _entropy(n_places / seen) + (
            _entropy(sums / seen) if self.modality.whole_numbers else 8 * _ROUNDED_BYTES
        )
        return 1.1 * TEXT_BYTES * seen * bits / 8

    def columns(self, features: Array, places: Places) -> sparse.csc_matrix:
        """`features` are in ascending order."""
        found, start = [], 0
        for part in self.parts:
            own = sparse.csr_matrix(
                columns_of(part, features[(features >= start) & (features < start + part.shape[1])] - start)
            )
            if places.tile is not None:
                own = binned(own, places.tile)
                own = own if self.modality.whole_numbers else sparse.diags(1 / np.bincount(places.tile)) @ own
            found.append(own.tocsc())
            start += part.shape[1]
        return sparse.hstack(found, format="csc")


def feature_values(
    findings: Findings, places: Places, model: CountModel | None, pack: Pack, room: float
) -> dict[str, Any]:
    """`room` is in bytes of the page."""
    adata, modality, before = findings.adata, findings.modality, pack.size
    names = all_features(adata).index
    parts = [
        modelled_values(adata),
        *(dropped_values(adata) if modality.whole_numbers else ()),
    ]  # which need no scaling
    measured, wanted = _Measured(list(map(sparse.csr_matrix, parts)), modality), _by_interest(findings)
    about: dict[str, Any] = {"unit": _unit(adata), "kept": adata.n_vars, "has_denoised": has_denoised(adata)}
    if modality.whole_numbers:
        depth = totals(adata.X, axis=1)
        about["depth"] = pack.whole(depth if places.tile is None else np.bincount(places.tile, depth))
    if model and places.tile is None and model.tile is None and model.factors.size <= _MOST_FACTORS:
        about["model"] = _packed_model(model, pack)
    elif has_denoised(adata):
        n = int(_DENOISED_SHARE[modality.key] * room / (TEXT_BYTES * _ROUNDED_BYTES * len(places.xy)))
        about["denoised"] = _packed_denoised(adata, wanted[:n], places, pack)
    costs = measured.costs(len(places.xy))
    wanted = np.append(wanted, np.arange(adata.n_vars, len(costs)))
    held = np.sort(wanted[np.cumsum(costs[wanted]) <= room - (pack.size - before)])
    catalogue = _packed_columns(measured.columns(held, places), held, len(names), modality, pack)
    catalogue["names"] = names.tolist()
    n_held = int(np.count_nonzero(held < adata.n_vars))
    n_denoised = n_held if "model" in about else len(about.get("denoised", ()))
    return about | {"catalogue": pack.json(catalogue), "held": n_held, "held_denoised": n_denoised}


def _unit(adata: AnnData) -> str:
    """Unless each spectrum was scaled by its own sum, only the mean spectrum sums to 100."""
    scaled_by = recorded(adata, "qc").get("normalisation", "tic")
    return modality_of(adata).value_unit if scaled_by == "tic" else "% of the mean ion current"


def _by_interest(findings: Findings) -> Array:
    """The chosen features, each region's markers in turn, and then the rest by their spatial pattern."""
    adata, tables = findings.adata, findings.tables
    ranked = [
        pd.Series(look_up(adata, findings.settings.get("figures", {}).get("features", [])), dtype=object).dropna()
    ]
    ranked += [markers_in_turn(tables[name], 20)["feature"] for name in ("markers", "subregion_markers")]
    ranked += [tables[name]["feature"] for name in ("conditions", "spatial_features") if name in tables]
    return adata.var_names.get_indexer(pd.unique(np.concatenate([*ranked, adata.var_names])))


def _packed_columns(
    values: sparse.csc_matrix, held: Array, n_features: int, modality: Modality, pack: Pack
) -> dict[str, Any]:
    """In blocks of features that are about as common, which pack best together."""
    order = np.argsort(np.diff(values.indptr), kind="stable")
    values = values[:, order]
    values.sort_indices()
    block = np.unique(values.indptr[:-1] // _BLOCK_VALUES, return_inverse=True)[1]
    where, packed = np.full((3, n_features), -1), []
    for number in range(block.max(initial=-1) + 1):
        members = np.flatnonzero(block == number)
        ends = values.indptr[members[0] : members[-1] + 2]
        rows, data, starts = values.indices[ends[0] : ends[-1]], values.data[ends[0] : ends[-1]], ends[:-1] - ends[0]
        gaps, firsts = np.diff(rows, prepend=0), starts[np.diff(ends) > 0]
        gaps[firsts] = rows[firsts]
        stored = pack.whole(data) if modality.whole_numbers else pack.rounded(modality.displayed(data))
        packed.append([pack.whole(gaps), stored])
        where[:, held[order[members]]] = np.full(len(members), number), starts, np.diff(ends)
    return {"blocks": packed, **dict(zip(("block", "start", "size"), where.tolist(), strict=True))}


def _packed_model(model: CountModel, pack: Pack) -> dict[str, Any]:
    exact = ("depth", "factors", "shares", "loadings", "theta", "row_scale", "scale_factors")
    arrays = {name: pack.exact(getattr(model, name)) for name in exact}
    arrays |= {name: pack.whole(getattr(model, name).astype(int)) for name in ("region", "patterned")}
    numbers = {"mean_depth": float(model.mean_depth), "overdispersion": float(model.overdispersion), "floor": FLOOR}
    return {"arrays": arrays, "rank": model.factors.shape[1], "regions": model.scale_factors.shape[1], **numbers}


def _packed_denoised(adata: AnnData, features: Array, places: Places, pack: Pack) -> dict[int, Reference]:
    packed = {}
    for part in blocks(len(features), adata.n_obs // 10):
        values = places.means(denoised(adata, adata.var_names[features[part]]).to_numpy())
        for feature, column in zip(features[part].tolist(), values.T, strict=True):
            packed[feature] = pack.rounded(modality_of(adata).displayed(column.astype(np.float64).clip(0)))
    return packed


def _entropy(mean: Array) -> Array:
    """Bits for a geometric number from 1 up."""
    mean = np.maximum(mean, 1 + 1e-9)
    return mean * np.log2(mean) - (mean - 1) * np.log2(mean - 1)
