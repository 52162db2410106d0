"""BANKSY (Singhal et al. 2024): 2,000 genes, 20 components, Leiden at the wanted number of clusters, refined once.

The variant is lambda. Its authors advise 0.2 for Visium's large spots and 0.8 for domains among single cells.
"""

import numpy as np
import scanpy as sc
from banksy.embed_banksy import generate_banksy_matrix
from banksy.initialize_banksy import initialize_banksy
from banksy.main import LeidenPartition
from banksy_utils.refine_clusters import refine_once
from banksy_utils.umap_pca import pca_umap
from exchange import VARIANT, run_clusterer

KEYS = ("x", "y", "spatial")
MIXING = float(VARIANT)


def prepare(counts, spots, seed):
    np.random.seed(seed)  # noqa: NPY002 (its PCA draws from the global generator)
    adata = sc.AnnData(counts, obs=spots.rename(index=str), obsm={"spatial": spots[["x", "y"]].to_numpy(float)})
    sc.pp.highly_variable_genes(adata, flavor="seurat_v3", n_top_genes=min(2000, adata.n_vars))
    sc.pp.normalize_total(adata)
    adata = adata[:, adata.var["highly_variable"]].copy()
    adata.X = adata.X.toarray()
    no_plots = {"plt_edge_hist": False, "plt_nbr_weights": False, "plt_theta": False}
    state = initialize_banksy(adata, KEYS, num_neighbours=18 if MIXING < 0.5 else 15, **no_plots)
    state, _ = generate_banksy_matrix(adata, state, [MIXING], max_m=1, verbose=False)
    pca_umap(state, pca_dims=[20], plt_remaining_var=False)
    components = state["scaled_gaussian"][MIXING]["adata"].obsm["reduced_pc_20"]
    return adata, LeidenPartition(components, num_nn=50, verbose=False)


def cluster(prepared, n_regions, seed):
    adata, graph = prepared
    low, high, tried = 0.01, 5.0, []
    for _ in range(15):
        resolution = np.sqrt(low * high)
        labels = graph.partition(resolution=resolution, n_iterations=-1, seed=seed)[0].dense
        tried.append((abs(len(set(labels)) - n_regions), list(labels)))
        if tried[-1][0] == 0:
            break
        low, high = (resolution, high) if len(set(labels)) < n_regions else (low, resolution)
    return refine_once(adata, min(tried)[1], None, KEYS)[0]


run_clusterer(prepare, cluster)
