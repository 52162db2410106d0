import anndata
import numpy as np

from regionwise.api.state import region_codes
from regionwise.io.tsv import write_tsv
from regionwise.project.job import job
from regionwise.spatial.variogram import regional_variograms

with job(snakemake):
    shown = anndata.read_h5ad(snakemake.input[0])
    codes, names = region_codes(shown)
    # In percent of the ion current, as the ion images are drawn.
    members = {name: np.flatnonzero(codes == code) for code, name in enumerate(names)}
    write_tsv(regional_variograms(shown.obsm["spatial"], shown.to_df() / 1e4, members), snakemake.output[0])
