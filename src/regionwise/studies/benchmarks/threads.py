"""What a second thread gains in the heavy stages, and that it changes nothing."""

import zlib

import pandas as pd
from anndata import AnnData

from regionwise.api import imputation, regions
from regionwise.stored import model
from regionwise.studies.benchmarks.timing import timed


def compare(adata: AnnData, seed: int) -> pd.DataFrame:
    rows = []
    for threads in (1, 2):
        seconds = timed(regions.detect_regions, adata, seed=seed, threads=threads)[1]
        rows.append(("regions", threads, seconds, zlib.crc32(adata.obs["subregion"].cat.codes.to_numpy())))
        seconds = timed(model.fit, adata, "counts", seed=seed, threads=threads)[1]
        values = imputation.denoised(adata, adata.var_names[:3]).to_numpy()
        rows.append(("denoising", threads, seconds, zlib.crc32(values.tobytes())))
    table = pd.DataFrame(rows, columns=["stage", "threads", "seconds", "checksum"])
    return table.assign(speed=table.groupby("stage")["seconds"].transform("first") / table["seconds"])
