from regionwise.runner.job import job

with job(snakemake):
    from pathlib import Path

    import anndata
    import pandas as pd

    from regionwise.io.tsv import read_tsv, write_tsv
    from regionwise.studies.benchmarks.spatial_features import compare

    pairs = zip(snakemake.input.slides, snakemake.input.peer, strict=True)
    tables = {Path(slide).parent.name: compare(anndata.read_h5ad(slide), read_tsv(peer)) for slide, peer in pairs}
    write_tsv(pd.concat(tables, names=["depth"]).reset_index("depth"), snakemake.output[0])
