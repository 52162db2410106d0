"""GraphST (Long et al. 2023) at its package's defaults: 600 epochs, one seed, 20 components, then mclust.

Its optional refinement over 50 neighbours follows. That erases thin layers, so the variant `unrefined` skips it.
"""

import scanpy as sc
from exchange import VARIANT, run_clusterer
from GraphST.GraphST import GraphST
from GraphST.utils import refine_label
from mclust import mclust
from sklearn.decomposition import PCA


def prepare(counts, spots, seed):
    adata = sc.AnnData(counts, obsm={"spatial": spots[["x", "y"]].to_numpy(float)})
    adata = GraphST(adata, random_seed=seed).train()
    return adata, PCA(20, random_state=seed).fit_transform(adata.obsm["emb"])


def cluster(prepared, n_regions, seed):
    adata, components = prepared
    adata.obs["domain"] = mclust(components, n_regions, seed)
    return adata.obs["domain"] if VARIANT == "unrefined" else refine_label(adata, radius=50, key="domain")


run_clusterer(prepare, cluster, most_seeds=1)
