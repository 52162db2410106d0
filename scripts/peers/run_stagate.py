"""STAGATE (Dong and Zhang 2022) as in its tutorials: 3,000 genes, one seed, then mclust.

Its authors choose a radius that gives each spot about six neighbours. This one takes the whole ring of the sixth.
The 1,000 epochs are the default of its PyTorch version; the TensorFlow one has 500.
"""

import numpy as np
import scanpy as sc
import STAGATE_pyG as stagate
from exchange import run_clusterer
from mclust import mclust
from scipy.spatial import KDTree


def prepare(counts, spots, seed):
    xy = spots[["x", "y"]].to_numpy(float)
    adata = sc.AnnData(counts, obsm={"spatial": xy})
    sc.pp.highly_variable_genes(adata, flavor="seurat_v3", n_top_genes=min(3000, adata.n_vars))
    sc.pp.normalize_total(adata, target_sum=1e4)
    sc.pp.log1p(adata)
    stagate.Cal_Spatial_Net(adata, rad_cutoff=1.15 * np.median(KDTree(xy).query(xy, 7)[0][:, -1]))
    return stagate.train_STAGATE(adata, random_seed=seed).obsm["STAGATE"]


run_clusterer(prepare, mclust, most_seeds=1)
