"""The test for spatial genes beside squidpy's Moran's I, on a slide with weak planted patterns."""

from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise.api.preprocessing import preprocess
from regionwise.api.spatial_features import spatial_features
from regionwise.core.arrays import Array, totals
from regionwise.core.keys import Key
from regionwise.simulate.slides import hexagonal_lattice, uneven_depth
from regionwise.studies.benchmarks.problem import write_for_peer
from regionwise.studies.benchmarks.timing import timed

SHAPES = ("hotspot", "streak", "gradient", "patches")
_SIDE, _GENES, _PLANTED = 60, 2_000, 100  # planted genes are of each shape
_ERROR_RATE = 0.05


def planted_slide(*, depth_varies: bool, seed: int) -> AnnData:
    """`var["shape"]` is the truth. Without `depth_varies`, depth still differs between spots, but has no trend."""
    rng, xy = np.random.default_rng(seed), hexagonal_lattice(_SIDE, _SIDE)
    shapes = np.append(np.repeat(SHAPES, _PLANTED), np.full(_GENES - len(SHAPES) * _PLANTED, "none"))
    shares = rng.lognormal(0, 1.3, _GENES) * np.exp(np.column_stack([_log_fold(shape, xy, rng) for shape in shapes]))
    depth = uneven_depth(xy, 2_000, rng)
    means = (depth if depth_varies else rng.permutation(depth))[:, None] * shares / shares.sum(axis=1, keepdims=True)
    counts = sparse.csr_matrix(rng.poisson(means * rng.gamma(10, 0.1, means.shape)), dtype=np.float32)
    return AnnData(counts, var=pd.DataFrame({"shape": shapes}, [f"g{i}" for i in range(_GENES)]), obsm={"spatial": xy})


def _log_fold(shape: str, xy: Array, rng: np.random.Generator) -> Array:
    away, angle = xy - xy[rng.integers(len(xy))], rng.uniform(0, np.pi)
    across, strength = away @ [np.cos(angle), np.sin(angle)], rng.uniform(0.3, 1)
    if shape == "hotspot":
        return strength * (np.hypot(*away.T) < rng.uniform(3, 10))
    if shape == "streak":
        return strength * (np.abs(across) < rng.uniform(0.7, 3))
    if shape == "gradient":
        return strength * across / _SIDE
    if shape == "patches":
        waves = rng.normal(0, 1 / rng.uniform(1, 5), (2, 30))
        return 0.1 * strength * np.cos(xy @ waves + rng.uniform(0, 2 * np.pi, 30)).sum(axis=1)
    return np.zeros(len(xy))


def write_problem(folder: Path, adata: AnnData) -> None:
    write_for_peer(folder, adata.X, totals(adata.X, axis=1), adata.obsm[Key.spatial])


def compare(adata: AnnData, peer: pd.DataFrame) -> pd.DataFrame:
    """`peer` has a row per gene, in their order, with its `score`, `p_adjusted` and the `seconds` for all."""
    ours, seconds = timed(spatial_features, preprocess(adata))
    ours = ours.assign(score=-np.arange(len(ours)), seconds=seconds).set_index("feature").reindex(adata.var_names)
    shapes, rows = adata.var["shape"].to_numpy(), []
    for method, table in {"regionwise": ours, "squidpy": peer}.items():
        ranked = shapes[np.argsort(-table["score"].to_numpy(), kind="stable")]
        is_tolerable = np.cumsum(ranked == "none") <= _ERROR_RATE * np.arange(1, len(ranked) + 1)
        found = ranked[: np.flatnonzero(is_tolerable).max(initial=-1) + 1]
        called = shapes[table["p_adjusted"].to_numpy() < _ERROR_RATE]
        rows.append(
            {"method": method, "found": np.sum(found != "none")}
            | {shape: np.sum(found == shape) for shape in SHAPES}
            | {"called": len(called), "falsely_called": np.sum(called == "none"), "seconds": table["seconds"].max()}
        )
    return pd.DataFrame(rows)
