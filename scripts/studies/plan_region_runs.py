from pathlib import Path

import anndata
import numpy as np
from threadpoolctl import threadpool_limits

from regionwise.core.arrays import totals
from regionwise.io.images import TissueImage
from regionwise.io.tsv import write_tsv
from regionwise.regions import mist
from regionwise.runner.job import job
from regionwise.stored.tissue import as_tissue
from regionwise.studies.benchmarks.problem import write_for_peer
from regionwise.studies.benchmarks.regions import plan_runs, true_labels

with job(snakemake), threadpool_limits(1):
    adata, params, folder = anndata.read_h5ad(snakemake.input[0]), snakemake.params, Path(snakemake.output.problem)
    tissue = as_tissue(adata, seed=params.seeds[0])
    mist_labels, truth = mist.detect(tissue, **params.mist).labels, true_labels(adata, params.ignored)
    write_for_peer(folder, adata.X, totals(adata.X, axis=1), tissue.coordinates)
    (folder / "genes.txt").write_text("\n".join(adata.var_names), encoding="utf-8")
    if image := TissueImage.from_uns(adata.uns):
        rgb = np.broadcast_to(np.atleast_3d(image.pixels)[..., :3], (*image.pixels.shape[:2], 3))
        np.savez(folder / "image.npz", pixels=rgb, scale=image.scale)
    write_tsv(plan_runs(mist_labels, truth, params.seeds, params.silhouettes_at), folder / "runs.tsv")
    np.savez(snakemake.output.reference, mist_labels=mist_labels, truth=truth, components=tissue.embedding)
