"""squidpy's Moran's I (Palla et al. 2022), as in its Visium tutorial: log-normalised values and 100 permutations."""

import time

import scanpy as sc
import squidpy as sq
from exchange import OUTPUT, read_problem

if __name__ == "__main__":
    counts, spots = read_problem()
    adata = sc.AnnData(counts, obsm={"spatial": spots[["x", "y"]].to_numpy(float)})
    sc.pp.normalize_total(adata)
    sc.pp.log1p(adata)
    sq.gr.spatial_neighbors(adata, coord_type="grid", n_neighs=6)
    options = {"mode": "moran", "n_jobs": 1, "seed": 0, "copy": True, "show_progress_bar": False}
    sq.gr.spatial_autocorr(adata[:, :5].copy(), n_perms=2, **options)  # so that compiling is not timed
    start = time.perf_counter()
    table = sq.gr.spatial_autocorr(adata, n_perms=100, **options).loc[adata.var_names]
    adjusted = table["pval_z_sim_fdr_bh"].where(table["I"] > 0, 1)  # it takes whichever tail is smaller
    table = table.assign(score=table["I"], p_adjusted=adjusted, seconds=time.perf_counter() - start)
    table[["score", "p_adjusted", "seconds"]].to_csv(OUTPUT, sep="\t", index=False)
