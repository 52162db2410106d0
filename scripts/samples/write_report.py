from regionwise.runner.job import job

with job(snakemake):
    import json
    from pathlib import Path

    from regionwise.api import stored_model
    from regionwise.api.findings import Findings
    from regionwise.parallel import using
    from regionwise.report.exports import write_exports
    from regionwise.report.figures import write_figures
    from regionwise.report.sample import write_report
    from regionwise.runner.loading import load_sample

    with using(snakemake.threads):
        name, source, page = snakemake.wildcards.sample, snakemake.params.source, Path(snakemake.output.page)
        findings = Findings(*load_sample(snakemake.input), snakemake.params.settings)
        tree, names = findings.tables["region_tree"], findings.tables["region_names"].set_index("region")["name"]
        tree["name"] = tree["region"].map(names).fillna(tree["name"])  # a name may have been edited by hand
        model = stored_model.load(findings.adata)  # the exports replace it by its values
        write_exports(findings, snakemake.output)
        figures = write_figures(findings, f"{name} ({source})", page.parent / "figures")
        Path(snakemake.output.summary).write_text(
            json.dumps(write_report(findings, name, source, figures, model, page))
        )
