from regionwise.runner.job import job

with job(snakemake):
    from pathlib import Path

    from regionwise.api.own_regions import assign_regions, extend_regions
    from regionwise.api.regions import detect_regions
    from regionwise.core.keys import Key, RegionKeys
    from regionwise.core.parallel import using
    from regionwise.io.side_tables import renames_regions
    from regionwise.io.tsv import write_tsv
    from regionwise.runner.loading import load, load_qc
    from regionwise.stored.region_table import region_tables
    from regionwise.stored.sidecar import write_sidecar

    with using(snakemake.threads):
        adata, own, keys = load(snakemake.input), snakemake.params.own, RegionKeys()
        examples, settings = snakemake.params.examples, snakemake.params.settings
        if not (own or examples) or renames_regions(Path(own)):
            detect_regions(adata, threads=snakemake.threads, **settings)
        if own:
            assign_regions(adata, own)
        if examples:
            shared = {name: settings[name] for name in ("seed", "max_subregions") if name in settings}
            extend_regions(adata, examples, start=keys.key if own else None, threads=snakemake.threads, **shared)
        tables = region_tables(adata, load_qc(snakemake))
        for path in map(Path, snakemake.output.tables):
            write_tsv(tables[path.stem], path)
        arrays = keys.levels, keys.alternatives, keys.examples, Key.embedding
        write_sidecar(adata, snakemake.output.sidecar, [keys.stage], arrays, keys.columns)
