"""The analysis behind the MIST paper's Figure 4: clusters within a diseased cortex, and the genes raised in each."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
import scanpy as sc
from anndata import AnnData
from scipy import sparse
from sklearn.cluster import KMeans

from regionwise.annotate.markers import marker_table, rank_sum
from regionwise.api.imputation import denoised
from regionwise.core.arrays import Array, dense
from regionwise.core.errors import InputError
from regionwise.core.keys import Key
from regionwise.reduce import scanpy_steps

EXAMPLES = {"both clusters": {"1", "2"}, "cluster 1 only": {"1"}, "cluster 2 only": {"2"}}


def analyse(
    control: AnnData, disease: AnnData, cortex: Collection[str], genes: list[str], seed: int
) -> dict[str, pd.DataFrame]:
    """Tables of UMAP coordinates, of the tests, and of the example genes' values.

    The denoised diseased cortex is split in two. Each labelled area goes to the cluster that holds most of it,
    which carries the split over to the control. Genes are then tested on measured values, not on denoised ones.
    """
    samples = {"control": control, "disease": disease}
    if not all("label" in adata.obs and adata.obs["label"].isin(cortex).sum() >= 20 for adata in samples.values()):
        raise InputError("mist_fig4 needs 20 spots in each sample whose labels are in papers.mist_fig4.cortex")
    cortices = {name: adata[adata.obs["label"].isin(cortex)].copy() for name, adata in samples.items()}

    maps = []
    for panel, adata in (samples | {"cortex": cortices["disease"]}).items():
        labels = adata.obs["label"].astype(object).fillna("no label")
        labels = labels if panel == "cortex" else labels.mask(labels.isin(cortex), "cortex")
        for values, components in _components(adata, seed).items():
            sc.tl.umap(graph := scanpy_steps.with_neighbours(components, seed), random_state=seed)
            u, v = graph.obsm["X_umap"].T
            maps.append(pd.DataFrame({"panel": panel, "values": values, "label": labels, "u": u, "v": v}))

    halves = KMeans(2, n_init=10, random_state=seed).fit_predict(_components(cortices["disease"], seed)["denoised"])
    share = pd.Series(halves).groupby(cortices["disease"].obs["label"].astype(str).to_numpy()).mean()
    first = share[next(area for area in cortex if area in share)] > 0.5
    cluster_of = {area: "1" if (value > 0.5) == first else "2" for area, value in share.items()}
    for adata in cortices.values():
        adata.obs["cluster"] = adata.obs["label"].astype(str).map(cluster_of)
    tests = pd.concat([_raised(cortices, cluster) for cluster in sorted(set(cluster_of.values()))])
    return {"umap": pd.concat(maps), "tests": tests, "examples": _examples(cortices, tests, genes)}


def _components(adata: AnnData, seed: int) -> dict[str, Array]:
    layers = {"measured": dense(adata.layers[Key.cpm]), "denoised": denoised(adata, list(adata.var_names)).to_numpy()}
    return {name: scanpy_steps.pca(np.log2(cpm + 1), n_components=30, seed=seed) for name, cpm in layers.items()}


def _raised(cortices: Mapping[str, AnnData], cluster: str) -> pd.DataFrame:
    genes = cortices["disease"].var_names.intersection(cortices["control"].var_names)
    parts = [adata[adata.obs["cluster"] == cluster, genes].layers[Key.cpm] for adata in cortices.values()]
    groups = np.repeat([0, 1], [part.shape[0] for part in parts])
    cpm = sparse.vstack(parts)
    table = marker_table(rank_sum.compare(cpm, groups, 2, correct_ties=False), cpm, groups, list(cortices), genes)
    return table[table["region"] == "disease"].assign(region=cluster)


def _examples(cortices: Mapping[str, AnnData], tests: pd.DataFrame, preferred: list[str]) -> pd.DataFrame:
    """For each kind of gene, a preferred one if it is of that kind, and otherwise the strongest."""
    raised = tests[tests["marker"]].sort_values("p_value").groupby("feature", sort=False)["region"].agg(set)
    tables = []
    for kind, clusters in EXAMPLES.items():
        candidates = [gene for gene, found in raised.items() if found == clusters]
        for gene in ([gene for gene in preferred if gene in candidates] or candidates)[:1]:
            for condition, adata in cortices.items():
                table = pd.DataFrame(adata.obsm[Key.spatial], columns=["x", "y"])
                value = np.log2(dense(adata[:, gene].layers[Key.cpm]).ravel() + 1)
                region = adata.obs["cluster"].to_numpy()
                tables.append(table.assign(panel=kind, feature=gene, condition=condition, region=region, value=value))
    columns = ["x", "y", "panel", "feature", "condition", "region", "value"]
    return pd.concat(tables).dropna() if tables else pd.DataFrame(columns=columns)
