"""The plain files that peers read and write. It needs neither regionwise nor its Python version."""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import mmread

PROBLEM, OUTPUT = map(Path, sys.argv[1:3])
VARIANT = sys.argv[3] if len(sys.argv) > 3 else ""


def read_problem():
    """Sparse counts of spots x genes, and each spot's x, y and depth."""
    return mmread(str(PROBLEM / "counts.mtx")).tocsr().astype(np.float32), pd.read_csv(PROBLEM / "spots.tsv", sep="\t")


def run_denoiser(denoise):
    """Write the seconds taken and then the CPM of spots x genes, row by row, as little-endian float32."""
    counts, spots = read_problem()
    counts, per_million = counts.toarray(), 1e6 / spots[["depth"]].to_numpy()
    start = time.perf_counter()
    cpm = denoise(counts, per_million)
    np.append(time.perf_counter() - start, cpm).astype("<f4").tofile(OUTPUT)


def run_clusterer(prepare, cluster):
    """For each row of runs.tsv, write the spots' labels. `prepare` runs once per seed, and counts in every time."""
    counts, spots = read_problem()
    rows = []
    for seed, runs in pd.read_csv(PROBLEM / "runs.tsv", sep="\t").groupby("seed"):
        start = time.perf_counter()
        prepared = prepare(counts.copy(), spots, seed)
        shared = time.perf_counter() - start
        for run in runs.itertuples():
            start = time.perf_counter()
            labels = np.zeros(len(spots)) if run.n_regions < 2 else cluster(prepared, run.n_regions, seed)
            rows.append((run.purpose, seed, shared + time.perf_counter() - start, " ".join(map(str, labels))))
    pd.DataFrame(rows, columns=["purpose", "seed", "seconds", "labels"]).to_csv(OUTPUT, sep="\t", index=False)
