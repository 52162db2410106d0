"""STAGATE (Dong and Zhang 2022) as in its tutorial: 3,000 genes, 1,000 epochs, then mclust's EEE model."""

import subprocess

import pandas as pd
import scanpy as sc
import STAGATE_pyG as stagate
from exchange import run_clusterer

MCLUST = """
suppressMessages(library(mclust))
arguments <- as.integer(commandArgs(trailingOnly = TRUE))
set.seed(arguments[2])
cat(Mclust(read.csv(file("stdin")), G = arguments[1], modelNames = "EEE", verbose = FALSE)$classification)
"""


def prepare(counts, spots, seed):
    adata = sc.AnnData(counts, obsm={"spatial": spots[["x", "y"]].to_numpy(float)})
    sc.pp.highly_variable_genes(adata, flavor="seurat_v3", n_top_genes=min(3000, adata.n_vars))
    sc.pp.normalize_total(adata, target_sum=1e4)
    sc.pp.log1p(adata)
    stagate.Cal_Spatial_Net(adata, k_cutoff=6, model="KNN")
    return pd.DataFrame(stagate.train_STAGATE(adata, random_seed=seed).obsm["STAGATE"])


def cluster(embedding, n_regions, seed):
    command = ["Rscript", "-e", "; ".join(MCLUST.strip().splitlines()), str(n_regions), str(seed)]
    return subprocess.check_output(command, input=embedding.to_csv(index=False), text=True).split()


run_clusterer(prepare, cluster)
