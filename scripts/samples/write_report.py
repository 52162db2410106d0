from regionwise.runner.job import job

with job(snakemake):
    import json
    from pathlib import Path

    from regionwise.analyses.findings import Findings
    from regionwise.core.parallel import using
    from regionwise.io.tsv import read_tsv
    from regionwise.report.results import write_results
    from regionwise.runner.loading import load, load_qc
    from regionwise.stored.region_table import regions_and_search

    with using(snakemake.threads):
        adata, qc, output = load(snakemake.input), load_qc(snakemake), snakemake.output
        tables = {Path(path).stem: read_tsv(path) for path in snakemake.input.tables} | {"qc": qc}
        findings = Findings(adata, tables | regions_and_search(adata, qc), snakemake.params.settings)
        title, figures = snakemake.wildcards.get("sample") or "Joint run", Path(output[0]).parent
        summary = write_results(findings, title, snakemake.params.source, Path(output.page), figures)
        Path(output.summary).write_text(json.dumps(summary))
