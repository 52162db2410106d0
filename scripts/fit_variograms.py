import anndata
import numpy as np

from regionwise.api.state import region_codes
from regionwise.io.tsv import write_tsv
from regionwise.project.job import job
from regionwise.spatial.variogram import regional_variograms

with job(snakemake):
    shown = anndata.read_h5ad(snakemake.input[0])
    codes, names = region_codes(shown)
    members = {name: np.flatnonzero(codes == code) for code, name in enumerate(names)}
    write_tsv(regional_variograms(shown.obsm["spatial"], np.log2(shown.to_df() + 1), members), snakemake.output[0])
