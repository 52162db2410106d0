from regionwise.runner.job import job

with job(snakemake):
    from pathlib import Path

    from regionwise import analyses
    from regionwise.analyses.findings import Findings
    from regionwise.core.parallel import using
    from regionwise.io.tsv import write_tsv
    from regionwise.runner.loading import load
    from regionwise.stored.sidecar import write_sidecar

    with using(snakemake.threads):
        files = {kind: list(map(Path, snakemake.input.get(kind, []))) for kind in analyses.FILES}
        findings = Findings(load(snakemake.input), {}, snakemake.params.settings, files)
        findings.analyse()
        for path in map(Path, snakemake.output.tables):
            write_tsv(findings.tables[path.stem], path)
        write_sidecar(findings.adata, snakemake.output.sidecar, findings.pipeline.run)
