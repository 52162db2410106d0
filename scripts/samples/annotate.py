from regionwise.runner.job import job

with job(snakemake):
    from pathlib import Path

    from regionwise import analyses
    from regionwise.api.findings import Findings
    from regionwise.io.stored import write_additions
    from regionwise.io.tsv import write_tsv
    from regionwise.parallel import using
    from regionwise.runner.loading import load_sample

    with using(snakemake.threads):
        files = {kind: list(map(Path, snakemake.input.get(kind, []))) for kind in analyses.FILES}
        findings = Findings(*load_sample(snakemake.input), snakemake.params.settings, files)
        records = findings.adata.uns["regionwise"]
        rows = analyses.to_run(records["modality"])
        for row in rows.values():
            findings.tables |= row.run.load()(findings)
        for path in map(Path, snakemake.output.tables):
            write_tsv(findings.tables[path.stem], path)
        write_additions(findings.adata, snakemake.output.additions, rows.keys() & records.keys())
