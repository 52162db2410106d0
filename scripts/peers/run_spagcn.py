"""SpaGCN (Hu et al. 2021) as in its tutorial, without the histology image, and refined."""

import random

import numpy as np
import scanpy as sc
import SpaGCN
import torch
from exchange import run_clusterer


def prepare(counts, spots, seed):
    adata = sc.AnnData(counts.toarray())
    SpaGCN.prefilter_genes(adata, min_cells=3)
    sc.pp.normalize_total(adata)
    sc.pp.log1p(adata)
    distances = SpaGCN.calculate_adj_matrix(x=spots["x"].tolist(), y=spots["y"].tolist(), histology=False)
    nearest = np.sort(distances, axis=1)
    shape = "square" if np.median(nearest[:, 5]) > 1.25 * np.median(nearest[:, 2]) else "hexagon"
    return adata, distances, SpaGCN.search_l(0.5, distances, start=0.01, end=1000, tol=0.01), shape


def cluster(prepared, n_regions, seed):
    adata, distances, length, shape = prepared
    seeds = {"r_seed": seed, "t_seed": seed, "n_seed": seed}
    resolution = SpaGCN.search_res(adata, distances, length, n_regions, start=0.7, max_epochs=20, **seeds)
    random.seed(seed)
    torch.manual_seed(seed)
    np.random.seed(seed)  # noqa: NPY002 (SpaGCN draws from the global generator)
    model = SpaGCN.SpaGCN()
    model.set_l(length)
    model.train(adata, distances, init_spa=True, init="louvain", res=resolution, tol=5e-3, lr=0.05, max_epochs=200)
    return SpaGCN.refine(adata.obs_names.tolist(), model.predict()[0].tolist(), distances, shape=shape)


run_clusterer(prepare, cluster)
